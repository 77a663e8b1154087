import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { readCache } from '../../../lib/store/cache.ts';
import { imported, leaveTranscripts, storedCopies, WEEK_MS } from '../../support/history.mjs';
import { EMIT, filesIn, newMachine, ROOT, tracedMachine, write } from '../../support/machine.mjs';
import { loadRecording, playRecording } from '../../support/playback.mjs';
import { managedMachine, writePolicy } from '../../support/policy.mjs';
import { current, spansIn } from '../../support/receiver.mjs';
import { assertPrivate } from '../../support/recorded.mjs';
import { shownJson, storeOf } from '../../support/store.mjs';
import { assertTrees, ofScope, sumOf } from '../../support/traces.mjs';
import { assertMatchesTruth, CONVENTIONS, outcomeOf } from '../../support/truth.mjs';

const APPS = ['claude-code', 'codex'];
const ALL_APPS = [...APPS, 'copilot', 'gemini', 'qwen'];

function countsOf(machine) {
  const spans = current(storedCopies(machine));
  const count = (scope) => ofScope(spans, scope).length;
  return {
    sessions: new Set(spans.map(({ attributes }) => attributes['session.id'])).size,
    turns: count('turn'),
    tools: count('tool'),
    failedTools: ofScope(spans, 'tool').filter((span) => outcomeOf(span) === 'failed').length,
    subagents: count('subagent'),
    unfinished: spans.filter((span) => span.scope !== 'session' && outcomeOf(span) === 'incomplete').length,
    inputTokens: sumOf(spans, 'gen_ai.usage.input_tokens'),
    outputTokens: sumOf(spans, 'gen_ai.usage.output_tokens'),
  };
}

const localMachine = (t, settings) => newMachine(t, { FI_HOOK_DESTINATION: 'local', ...settings });
const asRows = (lines, change) => lines.map((line) => `${JSON.stringify(change(JSON.parse(line)))}\n`);

const IMPORTED = 'coding_agent.imported';

/** A store's text, with another span id for each model call. */
function withOtherIds(text) {
  const calls = ofScope(text.trim().split('\n').flatMap(spansIn), 'llm');
  return calls.reduce((all, { spanId }) => all.replaceAll(spanId, [...spanId].reverse().join('')), text);
}

async function importedAlone(t, recorded, how) {
  const machine = newMachine(t);
  leaveTranscripts(machine, recorded, how);
  await imported(machine);
  return machine;
}

const countsAlone = new Map();

/** The counts of a recording as it is, imported by itself. Tests share each run. */
function wholeCounts(t, app, scenario) {
  const key = `${app} ${scenario}`;
  if (!countsAlone.has(key)) countsAlone.set(key, importedAlone(t, loadRecording(app, scenario)).then(countsOf));
  return countsAlone.get(key);
}

// The soak tests import every recording.
describe('every agent', { concurrency: 4 }, () => {
  for (const app of ALL_APPS) {
    test(`${app}: equals the truth, keeps no text, and a second import adds nothing`, async (t) => {
      const recorded = loadRecording(app, 'basic');
      const machine = await importedAlone(t, recorded);
      const copies = storedCopies(machine);
      assert.equal(current(copies).length, copies.length);
      assert.ok(copies.every(({ resource }) => resource['coding_agent.imported']));
      assertMatchesTruth(copies, recorded.truth, CONVENTIONS[app]);
      assertPrivate(machine.disk(machine.data), recorded.truth, machine.home);

      fs.rmSync(`${storeOf(machine.data)}-cache`, { recursive: true });
      assert.match(await imported(machine, [app]), /0 with new work, 0 spans stored/);
      assert.deepEqual(storedCopies(machine), copies);
    });
  }

  test('leaves the summaries that show would make', async (t) => {
    const machine = newMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    for (const app of ALL_APPS) leaveTranscripts(machine, loadRecording(app, 'subagent'));
    await imported(machine);
    const store = storeOf(machine.data);
    const left = readCache(store);
    assert.equal(Object.keys(left).length, filesIn(store).length);
    fs.rmSync(`${store}-cache`, { recursive: true });
    await shownJson(machine);
    assert.deepEqual(left, readCache(store));
  });
});

describe('a large import', { concurrency: 2 }, () => {
  const SCENARIOS = ['basic', 'parallel', 'resume', 'subagent'];
  /** The main thread begins only when the helper has taken two sessions. The helper then runs `thirdTask`. */
  const helperFirst = (thirdTask) => `
    require('node:os').availableParallelism = () => 2;
    const { isMainThread } = require('node:worker_threads');
    const { add } = Atomics;
    let calls = 0;
    Atomics.add = (taken, index, value) => {
      if (isMainThread) while (taken[0] < 2) Atomics.wait(taken, 0, taken[0], 10);
      else if (++calls === 3) { ${thirdTask} }
      return add(taken, index, value);
    };`;

  for (const [title, script, thirdTask] of [
    ['is shared by two threads', 'emit.mjs', ''],
    ['is shared by two threads, as CommonJS', 'emit.cjs', ''],
    ['is finished by the main thread if the other dies', 'emit.mjs', 'process.exit(1);'],
  ]) {
    test(title, { timeout: 120_000 }, async (t) => {
      const machine = newMachine(t);
      const files = APPS.flatMap((app) =>
        SCENARIOS.flatMap((name) => leaveTranscripts(machine, loadRecording(app, name))),
      );
      const small = { data: path.join(machine.folder, 'small') };
      await imported(machine, [], { FI_HOOK_DATA_DIR: small.data });
      const transcripts = files.filter((file) => file.endsWith('.jsonl'));
      for (const file of transcripts) fs.appendFileSync(file, `${' '.repeat(2e6)}\ntorn\n`);

      const copy = write(path.join(machine.folder, script), fs.readFileSync(EMIT));
      const env = machine.preload('threads', helperFirst(thirdTask));
      const { code, stderr } = await machine.exec(process.execPath, [copy, 'import'], { env, signal: t.signal });
      assert.equal(code, 0, stderr);
      assert.deepEqual(
        stderr
          .replace(/: skipped damaged line \d+/g, '')
          .trim()
          .split('\n')
          .sort(),
        transcripts.sort(),
      );
      assert.deepEqual(storedCopies(machine), storedCopies(small));
    });
  }
});

describe('a later import', { concurrency: 4 }, () => {
  test('opens only the transcripts that have changed, unless the settings have or the store is gone', async (t) => {
    const machine = newMachine(t);
    const [same, grown] = ['basic', 'parallel'].map(
      (name) => leaveTranscripts(machine, loadRecording('codex', name))[0],
    );
    const spy = machine.preload(
      'spy',
      `const fs = require('node:fs');
      const { openSync } = fs;
      fs.openSync = (file, ...rest) => (/rollout-/.test(file) && console.log(file), openSync(file, ...rest));`,
    );
    const opened = async (env) => {
      const output = await imported(machine, ['codex'], { ...spy, ...env });
      return [same, grown].filter((file) => output.includes(file));
    };
    assert.deepEqual(await opened(), [same, grown]);
    assert.deepEqual(await opened(), []);
    fs.appendFileSync(grown, '{}\n');
    assert.deepEqual(await opened(), [grown]);
    fs.rmSync(storeOf(machine.data), { recursive: true });
    assert.deepEqual(await opened(), [same, grown]);
    assert.deepEqual(await opened({ FI_HOOK_CAPTURE_CONTENT: '1' }), [same, grown]);
  });

  // imported-v1.json has transcripts, and the store that an earlier release made of them: a subagent as a session of
  // its own, a subagent's task as a turn, a fork with its parent's turn, and commands that never end.
  test('corrects what an earlier release stored', async (t) => {
    const { transcripts, store } = JSON.parse(fs.readFileSync(path.join(ROOT, 'test/released/imported-v1.json')));
    const [upgraded, fresh] = [newMachine(t), newMachine(t)];
    for (const [name, text] of Object.entries(store)) write(path.join(storeOf(upgraded.data), name), text);
    const spansOf = (machine) =>
      current(storedCopies(machine))
        .map(({ spanId, parentSpanId, name, start, end, attributes }) => ({
          spanId,
          parentSpanId,
          name,
          start,
          end,
          attributes,
        }))
        .sort((a, b) => a.spanId.localeCompare(b.spanId));
    const wrong = spansOf(upgraded);
    for (const machine of [upgraded, fresh]) {
      for (const [file, text] of Object.entries(transcripts)) write(path.join(machine.home, file), text);
      await imported(machine);
    }
    assert.ok(wrong.some(({ spanId }) => !spansOf(fresh).some((span) => span.spanId === spanId)));
    assert.deepEqual(spansOf(upgraded), spansOf(fresh));
  });

  for (const [which, index] of Object.entries({ "the session's own": 0, "a subagent's": 1 })) {
    test(`loses nothing when ${which} transcript has been deleted`, async (t) => {
      const machine = newMachine(t);
      const files = leaveTranscripts(machine, loadRecording('claude-code', 'subagent')).filter((file) =>
        file.endsWith('.jsonl'),
      );
      await imported(machine);
      const counts = countsOf(machine);
      fs.rmSync(files.sort((a, b) => a.length - b.length)[index]);
      await imported(machine);
      assert.deepEqual(countsOf(machine), counts);
      assertTrees(current(storedCopies(machine)));
    });
  }
});

describe('a session that is partly stored', { concurrency: 4 }, () => {
  for (const app of APPS) {
    const recorded = loadRecording(app, 'resume');

    for (const scope of ['session', 'turn']) {
      test(`${app}: gets the turn from before tracing was on, in the ${scope} scope`, async (t) => {
        const machine = localMachine(t);
        const from = recorded.rows.findLastIndex(({ event }) => event === 'UserPromptSubmit');
        const env = { FI_HOOK_TRACE_SCOPE: scope, FI_HOOK_TRACE_SEED: 'seed', FI_HOOK_CAPTURE_CONTENT: '1' };
        const deliver = ({ event }, payload) => machine.hook(app, event, payload, env);
        await playRecording(machine, recorded, { select: (_row, index) => index >= from, deliver });
        await machine.flush(['--all']);
        const live = storedCopies(machine);
        assert.equal(ofScope(current(live), 'turn').length, 1);
        await imported(machine);
        const all = storedCopies(machine);
        assert.deepEqual(countsOf(machine), await wholeCounts(t, app, 'resume'));
        assert.equal(current(all).length - current(live).length, all.length - live.length);
        assert.equal(new Set(all.map(({ traceId }) => traceId)).size, scope === 'turn' ? 2 : 1);
      });
    }

    test(`${app}: gets its tokens, if hooks alone traced it`, async (t) => {
      const machine = localMachine(t, { FI_HOOK_TRANSCRIPTS: '0' });
      await playRecording(machine, recorded);
      await machine.flush(['--all']);
      await imported(machine, [], { FI_HOOK_TRANSCRIPTS: '1' });
      assert.deepEqual(countsOf(machine), await wholeCounts(t, app, 'resume'));
    });

    for (const [age, agoMs] of Object.entries({ running: 60_000, abandoned: WEEK_MS })) {
      test(`${app}: ${age} at each import, it ends as if imported once`, async (t) => {
        const [machine, at] = [newMachine(t), Date.now() - agoMs];
        for (const share of [0.2, 0.4, 0.5, 0.7, 0.9, 1]) {
          leaveTranscripts(machine, recorded, { at, edit: (lines) => lines.slice(0, lines.length * share) });
          await imported(machine);
        }
        const copies = storedCopies(machine);
        assert.equal(
          copies.some(({ attributes }) => attributes['coding_agent.incomplete']),
          age === 'abandoned',
        );
        assertMatchesTruth(current(copies), recorded.truth, CONVENTIONS[app]);
      });
    }
  }

  test('where a gateway reuses ids, live calls count once and keep their spans', async (t) => {
    const recorded = loadRecording('codex', 'resume');
    for (const [file, lines] of Object.entries(recorded.files))
      recorded.files[file] = lines.map((line) => line.replace(/"resp_\w+"/g, '"chatcmpl-1"'));
    const machine = localMachine(t);
    const from = recorded.rows.findLastIndex(({ event }) => event === 'UserPromptSubmit');
    await playRecording(machine, recorded, { select: (_row, index) => index >= from });
    await machine.flush(['--all']);
    const live = ofScope(current(storedCopies(machine)), 'llm');
    await imported(machine);
    assert.deepEqual(countsOf(machine), countsOf(await importedAlone(t, recorded)));
    const kept = ofScope(current(storedCopies(machine)), 'llm').filter(({ resource }) => !resource[IMPORTED]);
    assert.deepEqual(kept, live);
  });

  // Each store is made by an import and then marked as live, with what an earlier release or a missing file did to it.
  const withGateway = (lines) => lines.map((line) => line.replace(/"msg_/g, '"chatcmpl-'));
  for (const [title, edit, spoil] of [
    ["a subagent's calls under other span ids", withGateway, withOtherIds],
    ['a call with the wrong output', undefined, (text) => text.replace(/(?<=gen_ai.usage.output_tokens\D+)\d+/, '1')],
  ]) {
    test(`a live store with ${title} ends with the right tokens`, async (t) => {
      const machine = await importedAlone(t, loadRecording('claude-code', 'subagent'), { edit });
      const counts = countsOf(machine);
      const [file] = filesIn(storeOf(machine.data));
      const asLive = fs.readFileSync(file, 'utf8').replaceAll(IMPORTED, 'coding_agent.earlier');
      assert.notEqual(spoil(asLive), asLive);
      write(file, spoil(asLive));
      for (const FI_HOOK_MAX_CONTENT_CHARS of ['5000', '6000']) {
        await imported(machine, [], { FI_HOOK_MAX_CONTENT_CHARS });
        assert.deepEqual(countsOf(machine), counts);
      }
    });
  }

  // live-codex-v1.json has the transcripts of a review, and the store that version 0.1 made of its hooks.
  test('a Codex 0.145 script is not added beside the commands that an earlier release stored for it', async (t) => {
    const { transcripts, store } = JSON.parse(fs.readFileSync(path.join(ROOT, 'test/released/live-codex-v1.json')));
    const machine = newMachine(t);
    for (const [name, text] of Object.entries(store)) write(path.join(storeOf(machine.data), name), text);
    for (const [file, text] of Object.entries(transcripts)) write(path.join(machine.home, file), text);
    const live = ofScope(current(storedCopies(machine)), 'tool');
    assert.ok(live.some(({ name }) => name === 'Bash'));
    assert.match(await imported(machine), /Codex: 1 session found/);
    assert.deepEqual(ofScope(current(storedCopies(machine)), 'tool'), live);
  });

  test('a session of more work than the tracer remembers loses and repeats none', async (t) => {
    const recorded = loadRecording('claude-code', 'basic');
    const one = await wholeCounts(t, 'claude-code', 'basic');
    const repeated = (line, turn) =>
      line
        .replace(/(?<="(?:promptId|turnPromptId|uuid)":"|"(?:msg|toolu)_)/g, `${turn}-`)
        .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) + turn * 3000).toISOString());
    const edit = (lines) => Array.from({ length: 300 }, (_, turn) => lines.map((line) => repeated(line, turn))).flat();
    const machine = await importedAlone(t, recorded, { edit });
    const expected = Object.fromEntries(Object.entries(one).map(([name, count]) => [name, count * 300]));
    assert.deepEqual(countsOf(machine), { ...expected, sessions: 1 });
    assert.equal(storedCopies(machine).length, current(storedCopies(machine)).length);
    assert.match(await imported(machine), / 0 spans stored/);
  });

  test('with no prompt ids, its turns are found by their times', async (t) => {
    const recorded = loadRecording('claude-code', 'resume');
    for (const { payload } of recorded.rows) delete payload.prompt_id;
    for (const [file, lines] of Object.entries(recorded.files)) {
      recorded.files[file] = asRows(lines, (row) => ({ ...row, promptId: undefined, turnPromptId: undefined }));
    }
    const machine = localMachine(t);
    await playRecording(machine, recorded);
    await machine.flush(['--all']);
    const live = countsOf(machine);
    await imported(machine);
    assert.deepEqual(countsOf(machine), live);
    assert.deepEqual(countsOf(await importedAlone(t, recorded)), live);
  });
});

describe('a fork counts only its own work', { concurrency: 4 }, () => {
  const FORK = 'ffffffff-0000-7000-8000-000000000000';
  const forks = {
    'marked rows': (row) => ({ ...row, sessionId: FORK, forkedFrom: { sessionId: row.sessionId } }),
    "rows with the first session's id": (row) => row,
    'unmarked rows': (row) => ({ ...row, sessionId: FORK, turnPromptId: undefined, requestSessionId: undefined }),
  };
  for (const [name, copy] of Object.entries(forks)) {
    test(`claude-code, ${name}`, async (t) => {
      const recorded = loadRecording('claude-code', 'resume');
      const whole = await wholeCounts(t, 'claude-code', 'resume');
      const [[file, lines]] = Object.entries(recorded.files);
      const cut = lines.findLastIndex((line) => line.includes('"operation":"enqueue"'));
      const own = asRows(lines.slice(cut), forks['unmarked rows']);
      recorded.files = {
        [file]: lines.slice(0, cut),
        [`${path.dirname(file)}/${FORK}.jsonl`]: [...asRows(lines.slice(0, cut), copy), ...own],
      };
      assert.deepEqual(countsOf(await importedAlone(t, recorded)), { ...whole, sessions: 2 });
    });
  }

  test('codex', async (t) => {
    const recorded = loadRecording('codex', 'resume');
    const whole = await wholeCounts(t, 'codex', 'resume');
    const [[file, lines]] = Object.entries(recorded.files);
    const cut = lines.findLastIndex((line) => line.includes('"type":"task_started"'));
    const { timestamp, payload } = JSON.parse(lines[cut]);
    const id = payload.turn_id.slice(0, 13) + FORK.slice(13);
    const meta = (row) => ({ ...row, payload: { ...row.payload, id, session_id: id, forked_from_id: row.payload.id } });
    const copied = asRows([...asRows([lines[0]], meta), ...lines.slice(0, cut)], (row) => ({ ...row, timestamp }));
    recorded.files = {
      [file]: lines.slice(0, cut),
      [`/home/dev/.codex/archived_sessions/rollout-${id}.jsonl`]: [...copied, ...lines.slice(cut)],
    };
    assert.deepEqual(countsOf(await importedAlone(t, recorded)), { ...whole, sessions: 2 });
  });
});

describe('settings', { concurrency: 4 }, () => {
  const leaveBoth = (machine) => APPS.flatMap((app) => leaveTranscripts(machine, loadRecording(app, 'basic')));
  const workspaceFile = (machine, text) => write(path.join(machine.home, 'project/.fi-hook.env'), text);
  const PROMPT = 'Change the greeting';

  for (const [name, value] of Object.entries({ FI_HOOK_DISABLED: 1, FI_HOOK_TRANSCRIPTS: 0, FI_HOOK_DRY_RUN: 1 })) {
    test(`${name}=${value} refuses, and says why`, async (t) => {
      const machine = newMachine(t);
      leaveBoth(machine);
      machine.writeSettings({ [name]: value });
      const { code, stderr } = await machine.run(['import']);
      assert.equal(code, 1);
      assert.match(stderr, new RegExp(`nothing was imported, because ${name} is \\w+ in ${machine.envFile}`));
      assert.deepEqual(filesIn(machine.data), []);
    });
  }

  const leavingOut = {
    FI_HOOK_ONLY_PATHS: (machine) => machine.writeSettings({ FI_HOOK_ONLY_PATHS: '~/other' }),
    FI_HOOK_EXCLUDE_PATHS: (machine) => machine.writeSettings({ FI_HOOK_EXCLUDE_PATHS: '~/project' }),
    'FI_HOOK_DISABLED in .fi-hook.env': (machine) => workspaceFile(machine, 'FI_HOOK_DISABLED=1\n'),
    'FI_HOOK_TRANSCRIPTS in .fi-hook.env': (machine) => workspaceFile(machine, 'FI_HOOK_TRANSCRIPTS=0\n'),
  };
  for (const [name, set] of Object.entries(leavingOut)) {
    test(`${name} leaves a session out, and no other`, async (t) => {
      const machine = newMachine(t);
      leaveBoth(machine);
      const edit = (lines) => lines.map((line) => line.replaceAll('/home/dev/project', '/home/dev/other'));
      leaveTranscripts(machine, loadRecording('codex', 'parallel'), { edit });
      set(machine);
      assert.equal((await imported(machine)).match(/1 left out by your settings/g).length, 2);
      assert.deepEqual(
        [...new Set(storedCopies(machine).map(({ attributes }) => attributes['session.id']))],
        [loadRecording('codex', 'parallel').rows[0].payload.session_id],
      );
    });
  }

  for (const app of APPS) {
    test(`${app}: nothing is stored from the move into an excluded folder on`, async (t) => {
      const machine = newMachine(t, { FI_HOOK_EXCLUDE_PATHS: '/srv/secret' });
      const edit = (lines) => {
        const cut = lines.findLastIndex((line) => /"operation":"enqueue"|"type":"task_started"/.test(line));
        return lines.map((line, index) => (index < cut ? line : line.replaceAll('/home/dev/project', '/srv/secret')));
      };
      leaveTranscripts(machine, loadRecording(app, 'resume'), { edit });
      assert.match(await imported(machine), /1 left out/);
      const { turns, unfinished } = countsOf(machine);
      assert.deepEqual({ turns, unfinished }, { turns: 1, unfinished: 0 });
    });
  }

  test('content follows the workspace file, is redacted, and is added by a later import', async (t) => {
    const machine = newMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1', FI_SECRET_KEY: 'notes.txt' });
    leaveBoth(machine);
    const file = workspaceFile(machine, 'FI_HOOK_CAPTURE_CONTENT=0\nFI_HOOK_TAGS=blue\n');
    await imported(machine);
    assert.ok(!machine.disk(machine.data).includes(PROMPT) && machine.disk(machine.data).includes('blue'));
    const counts = countsOf(machine);
    fs.rmSync(file);
    await imported(machine);
    assert.ok(machine.disk(machine.data).includes(PROMPT) && !machine.disk(machine.data).includes('notes.txt'));
    assert.deepEqual(countsOf(machine), counts);
  });

  test('the policy can rule the store out, and limits content and folders', async (t) => {
    const { machine, etc } = await managedMachine(t, {});
    Object.assign(machine.env, { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_DESTINATION: 'local' });
    leaveBoth(machine);
    assert.match((await machine.run(['import'])).stderr, /local is not among the destinations/);
    writePolicy(etc, { FI_HOOK_DESTINATION: 'local', FI_HOOK_EXCLUDE_PATHS: machine.home });
    await imported(machine);
    assert.deepEqual(storedCopies(machine), []);
    writePolicy(etc, { FI_HOOK_DESTINATION: 'local' });
    await imported(machine);
    assert.ok(storedCopies(machine).length > 0 && !machine.disk(machine.data).includes(PROMPT));
  });

  test('nothing is sent or queued, whatever the destination', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    leaveBoth(machine);
    await imported(machine);
    assert.deepEqual([filesIn(machine.state), receiver.requests], [[], []]);
    assert.equal(countsOf(machine).sessions, 2);
  });

  test('APP and --since choose sessions', async (t) => {
    const machine = newMachine(t);
    leaveBoth(machine);
    leaveTranscripts(machine, loadRecording('codex', 'parallel'), { at: Date.now() - 3 * WEEK_MS });
    assert.match(await imported(machine, ['--since', '1d']), /Codex: no sessions since then/);
    assert.match(await imported(machine, ['Codex', '--since', '2w']), /^Codex: 1 session found, 1 with new work/);
    assert.equal(countsOf(machine).sessions, 1);
    assert.match((await machine.run(['import', 'cursor'])).stderr, /"cursor" cannot be imported.*claude-code, codex/);
    assert.match((await machine.run(['import', '--since', 'soon'])).stderr, /--since must be a date/);
  });

  test('an unreadable file or line is named and skipped; CRLF and a BOM change nothing', async (t) => {
    const recorded = loadRecording('codex', 'basic');
    const machine = newMachine(t);
    const edit = ([first, ...rest]) =>
      [`\ufeff${first}`, '{"torn\n', ...rest].map((line) => line.replace('\n', '\r\n'));
    const [file] = leaveTranscripts(machine, recorded, { edit });
    const binary = write(path.join(path.dirname(file), 'rollout-a.jsonl.zst'), Buffer.from([40, 181, 47, 253, 10, 0]));
    const link = path.join(path.dirname(file), 'rollout-b.jsonl');
    fs.symlinkSync(write(path.join(machine.home, 'elsewhere.jsonl'), '{}\n'), link);
    const { code, stderr } = await machine.run(['import']);
    assert.equal(code, 0);
    assert.deepEqual(stderr.trim().split('\n').sort(), [
      `${file}: skipped damaged line 2`,
      `skipped ${binary}: it is not a transcript in a known format`,
      `skipped ${link}: it is not a regular file inside the agent's own folder`,
    ]);
    assert.deepEqual(countsOf(machine), await wholeCounts(t, 'codex', 'basic'));
  });

  test('a terminal gets a progress line', async (t) => {
    const machine = newMachine(t);
    leaveBoth(machine);
    const { stdout } = await machine.exec('script', ['-qec', `node '${EMIT}' import`, '/dev/null']);
    assert.match(stdout, /0 of 1 MB read\r/);
  });
});
