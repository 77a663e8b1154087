import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { testContentKinds, withMarkers } from '../support/content-kinds.mjs';
import { hooksHaveEnded, newRepository, read, succeed } from '../support/installed.mjs';
import { newMachine, ROOT, tracedMachine, write } from '../support/machine.mjs';
import { assertMatchesOpenCode } from '../support/opencode.mjs';
import { assertPrivate, replayed, valuesOf } from '../support/recorded.mjs';
import { replayRows } from '../support/replays.mjs';
import { assertSentOnce, ofScope, parentOf, recording, scenariosOf } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

const APP = 'opencode';
const SENDING = { FI_HOOK_DESTINATION: 'futureagi' };
const BY_TURN = { FI_HOOK_TRACE_SCOPE: 'turn' };
const userPlugin = ({ home }) => path.join(home, '.config/opencode/plugins/hook-to-otlp.js');
const projectPlugin = (root) => path.join(root, '.opencode/plugins/hook-to-otlp.js');
const rowsOf = (scenario) => recording(APP, scenario).rows;
const propertiesOf = ({ payload }) => payload.event?.properties ?? {};
const isIdle = ({ payload }) => payload.event?.type === 'session.idle';

/** Plays rows to installed plugins as if they had just happened, and waits until the script has read them. */
async function host(machine, rows, { plugins = [userPlugin(machine)], signal, env } = {}) {
  const timed = rows.find((row) => propertiesOf(row).time);
  const startedAt = Date.now() - rows.at(-1).t_ms;
  const shift = startedAt - (propertiesOf(timed).time - timed.t_ms);
  const moved = JSON.stringify(rows).replace(/\b179\d{10}\b/g, (time) => Number(time) + shift);
  write(path.join(machine.home, 'package.json'), '{"type":"module"}');
  const input = JSON.stringify({ rows: JSON.parse(moved), startedAt, signal });
  const script = path.join(ROOT, 'test/support/opencode-host.mjs');
  const result = await machine.exec(process.execPath, [script, ...plugins], { input, env });
  assert.deepEqual(result, { code: signal ? null : 0, stdout: '', stderr: '' });
  await hooksHaveEnded(machine);
}

async function traceRows(t, rows, { settings, ...how } = {}) {
  const { machine, receiver } = await tracedMachine(t, { ...SENDING, ...settings });
  await succeed(machine, ['install', APP]);
  await host(machine, rows, how);
  await machine.flush();
  assertSentOnce(receiver.received());
  return { machine, receiver, spans: receiver.spans().sort((a, b) => a.start - b.start) };
}

describe('recordings match their truth', { concurrency: 3 }, () => {
  for (const scenario of scenariosOf(APP)) {
    const { rows, truth } = recording(APP, scenario);

    test(`${scenario}: through the plugin`, async (t) => {
      const { spans, machine, receiver } = await traceRows(t, rows);
      assertMatchesOpenCode(spans, truth);
      assertPrivate(machine.disk(machine.state) + receiver.requests.map(({ body }) => body).join(), truth, '/home/dev');
    });

    test(`${scenario}: replay, a trace for each turn`, async (t) => {
      assertMatchesOpenCode(await replayed(t, APP, scenario, BY_TURN), truth);
    });
  }
});

test('counts: retries, the first token, the window, lines and the title', async (t) => {
  const settings = { FI_HOOK_CAPTURE_CONTENT: 'prompts' };
  const [retried, edited] = await Promise.all(
    ['api-retry', 'basic'].map((name) => traceRows(t, rowsOf(name), { settings })),
  );
  const counts = (span, ...keys) => keys.map((key) => span.attributes[`coding_agent.${key}`]);
  // The try failed at 1765 ms, the next was sent at 4090, and its text began at 4159.
  assert.deepEqual(
    counts(
      ofScope(retried.spans, 'llm')[0],
      'retry.count',
      'retry.wait_ms',
      'time_to_first_token_ms',
      'context.window_tokens',
    ),
    [1, 2325, 69, 200_000],
  );
  assert.deepEqual(counts(ofScope(retried.spans, 'session')[0], 'session.title'), ['Mock title']);
  assert.deepEqual(
    ofScope(edited.spans, 'tool').map((span) => counts(span, 'lines.added', 'lines.removed')),
    [
      [undefined, undefined],
      [undefined, undefined],
      [1, 1],
    ],
  );
});

const STRUCTURE = /(^|\.)(id|\w+I[Dd]|type|role|tool|status|agent|finish|version|name)$/;

function kindOf(keys, { event }) {
  const { tool, time } = event?.properties.part ?? {};
  const isFileTool = ['read', 'edit'].includes(tool);
  if (STRUCTURE.test(keys)) return undefined;
  if (keys === 'event.properties.info.title') return 'prompts';
  if (/^output\.parts\.\d\.text$/.test(keys)) return 'prompts';
  if (keys.endsWith('part.text') && time) return 'responses';
  if (keys.includes('state.input.')) return isFileTool && !keys.endsWith('filePath') ? 'files' : 'tool-input';
  if (/state\.(output|error)$/.test(keys)) return isFileTool ? 'files' : 'tool-output';
  return 'never';
}

testContentKinds(async (machine, look) => {
  Object.assign(machine.env, SENDING);
  await succeed(machine, ['install', APP]);
  for (const scenario of ['failing', 'api-error']) {
    const marked = (payload) => withMarkers(payload, (keys) => kindOf(keys, payload));
    await host(
      machine,
      rowsOf(scenario).map((row) => ({ ...row, payload: marked(row.payload) })),
    );
    look();
  }
});

describe('the plugin', { concurrency: 3 }, () => {
  test('starts one process, and passes it no key, header, error body or chunk', async (t) => {
    const machine = newMachine(t);
    await succeed(machine, ['install', APP]);
    const seen = path.join(machine.folder, 'seen');
    write(
      path.join(machine.data, 'emit.js'),
      `fs = require('fs'); fs.appendFileSync('${seen}', 'START' + fs.readFileSync(0))`,
    );
    write(path.join(machine.data, 'package.json'), '{}');
    const rows = rowsOf('api-error').concat(rowsOf('api-retry').slice(1));
    const unwanted = [/dummy-key/, /responseHeaders/, /Scripted failure/, /part\.delta/, /"metadata":\{"output":""/];
    await host(machine, rows);
    assert.equal(read(seen).match(/START/g).length, 1);
    for (const pattern of unwanted) {
      assert.match(JSON.stringify(rows), pattern);
      assert.doesNotMatch(read(seen), pattern);
    }
  });

  test('never throws, without Node, without the script or with events of another shape', async (t) => {
    const machine = newMachine(t);
    await succeed(machine, ['install', APP]);
    const odd = ['event', 'chat.message', 'chat.params'].map((event) => ({ t_ms: 9000, event, payload: {} }));
    const rows = [...rowsOf('basic'), ...odd];
    fs.rmSync(path.join(machine.data, 'emit.js'));
    await host(machine, rows);
    fs.rmSync(path.join(machine.data, 'node-link'), { recursive: true });
    await host(machine, rows, { env: { PATH: machine.folder } });
  });

  test('loses nothing to a kill, and the open work ends as incomplete', async (t) => {
    const rows = rowsOf('basic');
    const cut = rows.findIndex((row) => propertiesOf(row).part?.tool === 'read' && propertiesOf(row).part.state.time);
    const { spans } = await traceRows(t, rows.slice(0, cut + 1), { signal: 'SIGKILL' });
    assert.deepEqual(
      spans.filter(({ scope }) => scope !== 'session').map((span) => `${span.name} ${outcomeOf(span)}`),
      ['OpenCode turn incomplete', 'Agent response ok', 'bash ok', 'Agent response incomplete', 'read incomplete'],
    );
  });

  test('is installed for the user and the project, serves once, passes status and is removed', async (t) => {
    const { machine, receiver } = await tracedMachine(t, SENDING);
    const cwd = newRepository(machine);
    const plugins = [projectPlugin(cwd), userPlugin(machine)];
    for (const flags of [[], ['--project']]) await succeed(machine, ['install', APP, ...flags], { cwd });
    assert.ok(!read(plugins[0]).includes(machine.home));

    const { rows, truth } = recording(APP, 'basic');
    const log = path.join(machine.folder, 'log');
    await host(machine, rows, { plugins, env: { FI_HOOK_LOG_FILE: log } });
    await machine.flush();
    assertMatchesOpenCode(receiver.spans(), truth);
    assert.equal(read(log).match(/event=chat\.message/g).length, 1);
    const { agents } = JSON.parse(await succeed(machine, ['status', '--json'], { cwd }));
    const { installs } = agents.find(({ app }) => app === APP);
    assert.deepEqual(
      installs.map(({ selfTest }) => selfTest),
      ['passed', 'passed'],
    );
    for (const flags of [[], ['--project']]) await succeed(machine, ['uninstall', APP, ...flags], { cwd });
    assert.deepEqual(plugins.filter(fs.existsSync), []);
  });

  test("obeys the workspace's opt-out", async (t) => {
    const { machine, receiver } = await tracedMachine(t, SENDING);
    await succeed(machine, ['install', APP]);
    const root = newRepository(machine);
    write(path.join(root, '.fi-hook.env'), 'FI_HOOK_DISABLED=1\n');
    await host(machine, JSON.parse(JSON.stringify(rowsOf('basic')).replaceAll('/home/dev/project', root)));
    await machine.flush();
    assert.deepEqual(receiver.requests, []);
  });
});

describe('events that no recording has', { concurrency: 3 }, () => {
  test('a queued prompt cuts nothing short', async (t) => {
    const { rows, truth } = recording(APP, 'interactive');
    const [queued] = rows.splice(
      rows.findLastIndex(({ event }) => event === 'chat.message'),
      1,
    );
    rows.splice(rows.findIndex(isIdle), 1);
    const during = rows.findIndex((row) => propertiesOf(row).part?.state?.status === 'running');
    queued.payload.output.message.time.created = propertiesOf(rows[during]).time + 1;
    rows.splice(during + 1, 0, queued);
    assertMatchesOpenCode(await replayRows(t, APP, rows, BY_TURN), truth);
  });

  test('messages that a fork copies, and parts that are pruned, are not counted again', async (t) => {
    const { rows, truth } = recording(APP, 'basic');
    const finished = rows.filter(
      (row) => propertiesOf(row).info?.time.completed || propertiesOf(row).part?.state?.output,
    );
    const copies = JSON.parse(JSON.stringify(finished).replace(/"(msg|prt)_/g, '$&copy'));
    assertMatchesOpenCode(await replayRows(t, APP, [...rows, ...copies], BY_TURN), truth);
  });

  test('a child session that is given a second task is a second subagent', async (t) => {
    const rows = rowsOf('subagent');
    const later = JSON.stringify(rows.slice(1).map((row) => ({ ...row, t_ms: row.t_ms + 10_000 })))
      .replace(/"(msg|prt|call)_/g, '$&again')
      .replace(/\b179\d{10}\b/g, (time) => Number(time) + 10_000);
    const spans = await replayRows(t, APP, [...rows, ...JSON.parse(later)]);
    const subagents = ofScope(spans, 'subagent');
    const spawners = subagents.map((span) => parentOf(spans, span));
    assert.deepEqual(valuesOf(spawners, 'gen_ai.tool.call.id'), ['call_1', 'call_again1']);
    assert.deepEqual(valuesOf(subagents, 'opencode.subagent.tool_call_count'), [2, 2]);
  });

  test('a command that is first announced with output is seen to start', async (t) => {
    const rows = rowsOf('basic');
    const index = rows.findIndex((row) => propertiesOf(row).part?.state?.status === 'running');
    const { spans } = await traceRows(t, [
      ...rows.slice(0, index),
      rows.find((row) => propertiesOf(row).part?.state?.metadata),
    ]);
    assert.deepEqual(ofScope(spans, 'tool').map(outcomeOf), ['incomplete']);
  });

  test('a prompt keeps its line separators, and leaves out the files that it mentions', async (t) => {
    const rows = rowsOf('api-retry');
    const { parts } = rows.find(({ event }) => event === 'chat.message').payload.output;
    parts[0].text += '\u2028and more';
    parts.push({ type: 'text', synthetic: true, text: 'the body of a file' });
    const { spans } = await traceRows(t, rows, { settings: { FI_HOOK_CAPTURE_CONTENT: 'prompts' } });
    assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'input.value'), [parts[0].text]);
  });
});
