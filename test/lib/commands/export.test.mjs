import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { parseEnv } from 'node:util';
import { dumpingMachine, replay, settingsFor, variablesFor } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { imported, leaveTranscripts } from '../../support/history.mjs';
import { newMachine, write } from '../../support/machine.mjs';
import { loadRecording } from '../../support/playback.mjs';
import { managedMachine, writePolicy } from '../../support/policy.mjs';
import { current, startReceiver, until } from '../../support/receiver.mjs';
import { snowflakeMachine } from '../../support/snowflake.mjs';
import { storeSession, usage } from '../../support/store.mjs';
import { assertTrees, ofScope, sumOf } from '../../support/traces.mjs';
import { assertRecords, TABLES } from '../../support/trulens.mjs';

const sqlite = process.getBuiltinModule('node:sqlite');
const T0 = Date.UTC(2026, 2, 1, 10);
const DAY_MS = 86_400_000;
const JSON_BODIES = { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' };

const work = (scope, name, at, attributes, more) => ({ scope, name, start: at, end: at + 5, attributes, ...more });
const turn = (at, children, attributes, more) => work('turn', 'Turn', at, attributes, { children, ...more });
const simpleTurn = (at, attributes) => turn(at, [work('tool', 'Read', at + 1)], attributes);

async function backend(t, name = 'otlp', settings = {}, answer = 200) {
  const receiver = await startReceiver(t, answer);
  const machine = newMachine(t, { ...variablesFor(name, receiver.url), ...JSON_BODIES, TZ: 'UTC', ...settings });
  return { receiver, machine };
}

async function exported(machine, name, args = [], env = {}) {
  const { code, stdout, stderr } = await machine.run(['export', '--to', name, '--yes', ...args], { env });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  return stdout;
}

/** But for when each replay began, and the last digits of a sum of costs. */
function assertSameSpans(...both) {
  const [actual, expected] = both.map((copies) => current(copies).sort((a, b) => a.spanId.localeCompare(b.spanId)));
  const steady = (key, value) => {
    if (/^(start|end)$|UnixNano$/.test(key)) return undefined;
    return /cost/.test(key) && typeof value === 'number' ? value.toFixed(9) : value;
  };
  assert.deepEqual(...[actual, expected].map((spans) => JSON.parse(JSON.stringify(spans, steady))));
  const shifts = actual.flatMap(({ start, end }, index) => [start - expected[index].start, end - expected[index].end]);
  assert.ok(Math.max(...shifts) - Math.min(...shifts) < 1, 'times');
}

describe('export', { concurrency: 4 }, () => {
  for (const [name, app, scenario, content] of [
    ['futureagi', 'claude-code', 'subagent', '1'],
    ['langfuse', 'claude-code', 'failing-tool', '1'],
    ['otlp', 'codex', 'basic', 'prompts,tool-input'],
    ['introspection', 'cursor', 'failures', 'responses,files'],
    ['snowflake', 'claude-code', 'subagent', '1'],
  ]) {
    test(`${name} gets what it would have got live (${app}, ${content}), and only once`, async (t) => {
      const { url } = await startReceiver(t);
      const live = dumpingMachine(t, { ...settingsFor(name, url), FI_HOOK_CAPTURE_CONTENT: content });
      const later = dumpingMachine(t, variablesFor(name, url));
      const whileLocal = { ...later, run: (args) => later.run(args, { env }), flush: (args) => later.flush(args, env) };
      const env = { FI_HOOK_DESTINATION: 'local', FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_DUMP_FILE: '' };
      await Promise.all([replay(live, scenario, app), replay(whileLocal, scenario, app)]);

      const said = await exported(later, name, [], { FI_HOOK_CAPTURE_CONTENT: content });
      assertSameSpans(later.dumped(), live.dumped());
      assert.match(said, new RegExp(`^To send to ${name} at 127.0.0.1:\\d+: \\d+ spans of 1 session`));
      const bodies = later.bodies().length;
      assert.match(await exported(later, name), /spans already sent\.\nNothing to send/);
      assert.equal(later.bodies().length, bodies);
    });
  }

  test('TruLens gets a whole record for each turn', { skip: !sqlite }, async (t) => {
    const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
    const file = path.join(machine.folder, 'default.sqlite');
    const database = new sqlite.DatabaseSync(file);
    t.after(() => database.close());
    database.exec(TABLES);
    await replay(machine, 'subagent');
    await exported(machine, 'trulens', [], { TRULENS_DATABASE_URL: `sqlite:///${file}` });
    const rowsOf = (table) => database.prepare(`SELECT * FROM ${table}`).all();
    const parsed = ([column, value]) => [column, value.startsWith('{') ? JSON.parse(value) : value];
    const events = rowsOf('trulens_events').map((row) => Object.fromEntries(Object.entries(row).map(parsed)));
    assertRecords(events, rowsOf('trulens_apps'));
  });

  test("Snowflake's CLI gets a run for the session, and each turn once", async (t) => {
    const { machine, account } = snowflakeMachine(t);
    storeSession(machine.data, 'codex', 'one', [simpleTurn(T0), simpleTurn(T0 + DAY_MS)]);
    await exported(machine, 'snowflake');
    assert.match(await exported(machine, 'snowflake'), /4 spans already sent/);
    const { runs, uploads, starts } = account();
    assert.deepEqual([runs, uploads.length, starts.length], [['one'], 2, 2]);
  });

  test('what went there live is not sent again, but goes to another account', async (t) => {
    const { machine, receiver } = await backend(t);
    const chat = cursorSession();
    for (const [id, FI_HOOK_DESTINATION] of Object.entries({ before: 'local', both: 'local,otlp' })) {
      await machine.play('cursor', chat.turn(id), { FI_HOOK_DESTINATION });
      await machine.flush([], { FI_HOOK_DESTINATION });
    }
    await machine.play('cursor', chat.turn('running').slice(0, 2), { FI_HOOK_DESTINATION: 'local' });
    await machine.flush([], { FI_HOOK_DESTINATION: 'local' });
    assert.match(await exported(machine, 'otlp'), /2 spans already sent\.\n.* 1 span in turns that are still running/);
    const turnsAt = ({ received }) => received().map(({ attributes }) => attributes['coding_agent.turn.id']);
    assert.deepEqual(turnsAt(receiver), ['both', 'both', 'before', 'before']);
    const other = await startReceiver(t);
    await exported(machine, 'otlp', [], variablesFor('otlp', other.url));
    assert.deepEqual(turnsAt(other), ['before', 'before', 'both', 'both']);
  });

  test('imported sessions need --imported, and nothing goes without a yes', async (t) => {
    const { machine, receiver } = await backend(t);
    leaveTranscripts(machine, loadRecording('claude-code', 'basic'));
    await imported(machine);
    assert.match(await exported(machine, 'otlp'), /spans from import.*--imported.*\nNothing to send/);
    const { code, stdout, stderr } = await machine.run(['export', '--to', 'OTLP', '--imported']);
    assert.match(stderr, /nothing was sent.*add --yes/);
    assert.deepEqual([code, receiver.requests], [1, []]);
    const barring = write(path.join(machine.home, '.fi-hook.env'), 'FI_HOOK_TRANSCRIPTS=0');
    assert.match(await exported(machine, 'otlp', ['--imported']), /\.fi-hook\.env leaves out\.\nNothing to send/);
    fs.rmSync(barring);
    await exported(machine, 'otlp', ['--imported']);
    assert.match(stdout, new RegExp(`: ${receiver.received().length} spans of 1 session.*\nContent: none`));
    assertTrees(receiver.received());
    assert.doesNotMatch(JSON.stringify(receiver.received()), /vcs\./);
  });

  test("version 0.1's store is priced, filtered by turn, and held to today's content settings", async (t) => {
    const { machine, receiver } = await backend(t, 'futureagi');
    const said = (name) => ({ 'input.value': `${name}-in`, 'output.value': `${name}-out` });
    const children = [
      work('tool', 'Read', T0 + DAY_MS, said('tool')),
      work('llm', 'Reply', T0 + DAY_MS, { ...usage('claude-haiku-4-5', 1e6, 0), 'output.value': 'reply-out' }),
    ];
    const attributes = { 'input.value': 'second-in for PROJECT-X', 'vcs.repository.name': 'shop' };
    storeSession(machine.data, 'codex', 'one', [
      simpleTurn(T0, said('first')),
      turn(T0 + DAY_MS, children, attributes),
    ]);
    storeSession(machine.data, 'cursor', 'other', [simpleTurn(T0 + DAY_MS)]);
    await exported(machine, 'futureagi', ['--app', 'codex', '--since', '2026-03-02'], {
      // A tool's input may have been a file's, and a reply may have held a tool's input.
      FI_HOOK_CAPTURE_CONTENT: 'prompts,tool-output,responses',
      FI_HOOK_REDACT_FILE: write(path.join(machine.folder, 'patterns'), 'PROJECT-X\n'),
    });
    const spans = receiver.received();
    assertTrees(spans);
    assert.deepEqual(spans.map(({ scope }) => scope).sort(), ['llm', 'session', 'tool', 'turn']);
    assert.deepEqual(JSON.stringify(spans).match(/\w+-(in|out)\b|shop|PROJECT-X/g), ['second-in']);
    assert.equal(sumOf(spans, 'gen_ai.cost.total'), 1);
  });

  test('after an outage a second run sends the rest, and doubles nothing', async (t) => {
    const { machine, receiver } = await backend(t, 'otlp', {}, () => (receiver.requests.length > 1 ? 503 : 200));
    const calls = (at) => Array.from({ length: 700 }, (_, index) => work('tool', 'Read', at + index));
    storeSession(
      machine.data,
      'codex',
      'large',
      [1, 2, 3, 4].map((n) => turn(T0 + n * 1000, calls(T0 + n * 1000))),
    );
    // A slow machine may run out of time before it meets the outage.
    await until('the outage', async () => {
      const { code, stderr } = await machine.run(['export', '--to', 'otlp', '--yes', '--timeout', '1']);
      assert.equal(code, 1);
      assert.match(stderr, /still queued[^]*Run export again/);
      return stderr.includes('503');
    });
    receiver.answer = 200;
    await exported(machine, 'otlp');
    assertTrees(receiver.received(), 4);
    assert.equal(ofScope(receiver.received(), 'tool').length, 2800);
  });

  test("today's folder lists judge stored sessions, which hold no path", async (t) => {
    const { machine, receiver } = await backend(t, 'otlp', { FI_HOOK_CAPTURE_CONTENT: '1' });
    const [clients, link] = ['clients', 'link'].map((name) => path.join(machine.folder, name));
    fs.mkdirSync(clients);
    fs.symlinkSync(clients, link);
    const env = { FI_HOOK_DESTINATION: 'local' };
    const folders = { open: [`${clients}-not`], linked: [`${link}/acme`], mixed: [`${clients}-not`, clients] };
    for (const [id, workspace_roots] of Object.entries(folders)) {
      const chat = cursorSession(id, { workspace_roots });
      const reach = { tool_input: { command: `cat ${clients}/plan` }, tool_output: 'hush' };
      await machine.play('cursor', [chat.tool('one', 'call', reach), chat.stop('one')], env);
    }
    await machine.flush([], env);
    assert.doesNotMatch(machine.disk(machine.data), /clients-not|acme/);
    storeSession(machine.data, 'codex', 'old', [simpleTurn(T0)]);
    const sessionsSent = () => [...new Set(receiver.received().map(({ attributes }) => attributes['session.id']))];

    assert.match(await exported(machine, 'otlp', [], { FI_HOOK_ONLY_PATHS: '/elsewhere' }), /Nothing to send/);
    const said = await exported(machine, 'otlp', [], { FI_HOOK_EXCLUDE_PATHS: clients });
    assert.match(said, /2 spans in unknown folders.*\n.* 4 spans in folders that a folder list leaves out/);
    assert.deepEqual(sessionsSent(), ['open']);
    assert.doesNotMatch(JSON.stringify(receiver.received()), /hush|plan|coding_agent.folders/);
    await exported(machine, 'otlp', ['--unknown-folders'], { FI_HOOK_EXCLUDE_PATHS: clients });
    assert.deepEqual(sessionsSent(), ['open', 'old']);
  });

  test('a .fi-hook.env that came later keeps sessions and content here', async (t) => {
    const { machine, receiver } = await backend(t, 'otlp', { FI_HOOK_CAPTURE_CONTENT: '1' });
    const place = (name) => path.join(machine.folder, 'work', name);
    const folders = { off: 'off/src', deleted: 'off/gone', narrow: 'narrow', open: 'open', locked: 'locked/src' };
    const env = { FI_HOOK_DESTINATION: 'local' };
    for (const [id, folder] of Object.entries(folders)) {
      write(path.join(place(folder), 'vault/plan'), '');
      const chat = cursorSession(id, { workspace_roots: [place(folder)] });
      const call = { tool_input: { command: 'cat vault/plan' }, tool_output: `${id}-result` };
      const steps = folder.startsWith('off') ? [] : [chat.prompt('t', `${id}-prompt`), chat.tool('t', 'c', call)];
      await machine.play('cursor', [...steps, chat.stop('t')], env);
    }
    await machine.flush([], env);
    fs.rmSync(place('off/gone'), { recursive: true });
    write(place('off/.fi-hook.env'), 'FI_HOOK_DISABLED=1');
    write(place('open/vault/.fi-hook.env'), 'FI_HOOK_DISABLED=1');
    write(place('narrow/.fi-hook.env'), 'FI_HOOK_CAPTURE_CONTENT=tool-output');
    // The tests may run as root, whom no mode keeps out.
    const locked = machine.preload(
      'locked',
      `const fs = require('node:fs');
      const { readdirSync } = fs;
      fs.readdirSync = (folder, ...more) => {
        if (folder.endsWith('/locked')) throw Object.assign(new Error(), { code: 'EACCES' });
        return readdirSync(folder, ...more);
      };`,
    );
    const textsSent = () => [...new Set(JSON.stringify(receiver.received()).match(/\w+-(prompt|result)/g))].sort();

    const said = await exported(machine, 'otlp', [], locked);
    assert.match(said, /2 spans in folders that a \.fi-hook\.env leaves out\.\n.* 2 spans .* cannot be searched/);
    assert.deepEqual([receiver.spans('turn').length, textsSent()], [2, ['narrow-result', 'open-prompt']]);
    assert.match(await exported(machine, 'otlp', ['--unknown-folders'], locked), /2 spans of 1 session/);
    assert.deepEqual(textsSent(), ['locked-prompt', 'locked-result', 'narrow-result', 'open-prompt']);
  });

  test('the nearest .fi-hook.env gives the labels, as it does live', async (t) => {
    const { machine, receiver } = await backend(t);
    const env = { FI_HOOK_DESTINATION: 'local' };
    const chat = cursorSession('chat', { workspace_roots: [path.join(machine.home, 'work/shop')] });
    await machine.play('cursor', [chat.prompt('t'), chat.stop('t')], env);
    await machine.flush([], env);
    write(path.join(machine.home, 'work/.fi-hook.env'), 'FI_HOOK_USER_ID=outer');
    write(path.join(machine.home, 'work/shop/.fi-hook.env'), 'FI_HOOK_USER_ID=inner');
    await exported(machine, 'otlp');
    assert.equal(receiver.spans('turn')[0].attributes['user.id'], 'inner');
  });

  test("an app that Introspection's consent does not list is left out", async (t) => {
    const { machine } = await backend(t, 'introspection');
    const consent = { version: 1, enabled: true, content: 'on', targets: ['codex'] };
    write(path.join(machine.home, '.introspection/telemetry.json'), JSON.stringify(consent));
    for (const app of ['codex', 'cursor']) storeSession(machine.data, app, 'one', [simpleTurn(T0)]);
    assert.match(
      await exported(machine, 'introspection'),
      /^Left out: cursor is not among the targets.*\n.* of 1 session/,
    );
  });

  test('a policy decides the destination, content and labels, and its folder list keeps back unknown folders', async (t) => {
    const { machine, receiver, etc, file } = await managedMachine(t);
    const values = { ...parseEnv(fs.readFileSync(file, 'utf8')), FI_PROJECT_NAME: 'company' };
    writePolicy(etc, { ...values, FI_HOOK_EXCLUDE_PATHS: '/clients' });
    storeSession(machine.data, 'codex', 'one', [simpleTurn(T0, { 'input.value': 'private' })], {
      project_name: 'mine',
    });
    const { stderr } = await machine.run(['export', '--to', 'otlp', '--yes'], {
      env: variablesFor('otlp', receiver.url),
    });
    assert.match(stderr, /otlp is not among the destinations in \/etc/);
    assert.match(
      await exported(machine, 'futureagi', ['--unknown-folders']),
      /2 spans .* policy's .*\nNothing to send/,
    );
    writePolicy(etc, values);
    await exported(machine, 'futureagi', [], { FI_HOOK_CAPTURE_CONTENT: '1' });
    assert.deepEqual(
      receiver.received().map(({ resource }) => resource.project_name),
      ['company', 'company', 'company'],
    );
    assert.doesNotMatch(JSON.stringify(receiver.received()), /private/);
  });

  test('bad input is refused with its cause', async (t) => {
    const { machine, receiver } = await backend(t);
    storeSession(machine.data, 'codex', 'one', [simpleTurn(T0)]);
    for (const [args, message, env] of [
      [[], /--to must be one of futureagi/],
      [['--to', 'local'], /--to must be one of/],
      [['--to', 'langfuse'], /LANGFUSE_PUBLIC_KEY/],
      [['--to', 'otlp', '--repo', 'shop'], /No session matches/],
      [['--to', 'otlp'], /FI_HOOK_DISABLED/, { FI_HOOK_DISABLED: '1' }],
    ]) {
      const { code, stderr } = await machine.run(['export', '--yes', ...args], { env });
      assert.equal(code, 1);
      assert.match(stderr, message);
    }
    assert.deepEqual(receiver.requests, []);
  });
});
