import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';
import claudeCode from '../../adapters/claude-code/index.ts';
import { claudeSession } from '../support/claude-code.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { newMachine, readIfThere, tracedMachine, write } from '../support/machine.mjs';
import { installedBy, loadRecording } from '../support/playback.mjs';
import { replayed, testRecordings, traceRecording, valuesOf } from '../support/recorded.mjs';
import { ofScope, parentOf, recordingFile } from '../support/traces.mjs';

const APP = 'claude-code';
const select = installedBy(claudeCode);

testRecordings(claudeCode, {
  // Only hooks give the context window.
  checkInstalled: (spans) =>
    assert.deepEqual(valuesOf(ofScope(spans, 'llm'), 'coding_agent.context.window_tokens'), Array(5).fill(1_000_000)),
});

describe('Claude Code', { concurrency: 3 }, () => {
  test('a turn with three tools and its session end take six hooks', () => {
    assert.equal(loadRecording(APP, 'basic').rows.filter(select).length, 6);
  });

  test("a model call has the record's times, and with content its reply, thinking and calls", async (t) => {
    const [first] = ofScope(await replayed(t, APP, 'basic', { FI_HOOK_CAPTURE_CONTENT: '1' }), 'llm');
    assert.equal(Math.round(first.end - first.start), 109);
    assert.equal(first.resource['coding_agent.app.entrypoint'], 'sdk-cli');
    assert.equal(first.attributes['coding_agent.thinking'], 'List the files first.');
    assert.match(first.attributes['output.value'], /^Looking around\.\s+.*"name":"Bash".*"command":"ls"/);
  });

  test("the call after a subagent's launch has that result as its input", async (t) => {
    const calls = ofScope(await replayed(t, APP, 'subagent-background', { FI_HOOK_CAPTURE_CONTENT: '1' }), 'llm');
    assert.equal(
      valuesOf(calls, 'input.value').filter((input) => /^Agent: Async agent launched/.test(input)).length,
      1,
    );
  });

  test('failures have a type, and a command its exit code', async (t) => {
    const tools = ofScope(await replayed(t, APP, 'failing-tool'), 'tool');
    assert.deepEqual(valuesOf(tools, 'error.type'), ['error', 'error', undefined, 'invalid_call', 'invalid_call']);
    assert.equal(tools[0].attributes['process.exit.code'], 3);
    const [turn] = ofScope(await replayed(t, APP, 'rate-limit'), 'turn');
    assert.deepEqual(
      [turn.attributes['error.type'], turn.attributes['claude_code.api_error.status']],
      ['rate_limit', 429],
    );
  });

  test('the wait for approval is an attribute, and no part of the span', async (t) => {
    const tools = ofScope(await replayed(t, APP, 'permission-prompt'), 'tool');
    const [approved, refused] = valuesOf(tools, 'coding_agent.tool.approval_wait_ms');
    assert.deepEqual([approved, Math.round(tools[0].end - tools[0].start)], [5207 - 50 - 2370, 50]);
    assert.ok(Math.abs(refused - (10344 - 9159)) < 50, `${refused}`);
  });

  test('skills are named, whether chosen or typed, and so are MCP servers', async (t) => {
    const { spans } = await traceRecording(t, loadRecording(APP, 'skill'), { select });
    assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'coding_agent.skills'), [['greet'], ['greet']]);
    assert.deepEqual(valuesOf(ofScope(await replayed(t, APP, 'mcp'), 'tool'), 'coding_agent.mcp.server'), [
      'demo',
      'demo',
    ]);
  });

  test('a typed /compact is one event of the session, with its figures', async (t) => {
    const { spans } = await traceRecording(t, loadRecording(APP, 'compaction'), { select });
    const events = ofScope(spans, 'event');
    assert.deepEqual(valuesOf(events, 'claude_code.compaction.context_tokens'), [1428]);
    assert.deepEqual([parentOf(spans, events[0]).scope, Math.round(events[0].end - events[0].start)], ['session', 316]);
  });

  for (const [title, hookIsLaterMs, tokens] of [
    ['a compaction keeps the figures that were read before its hook resumed the session', 0, [1428]],
    ["a compaction does not get an earlier one's figures", 60_000, [1428, undefined]],
  ]) {
    test(title, async (t) => {
      const { machine, receiver } = await tracedMachine(t);
      const chat = claudeSession(machine);
      await chat.begin('one');
      chat.append(chat.answer('done'));
      await chat.hook('Stop', 'one');
      await chat.hook('SessionEnd', 'one');
      const at = Date.now();
      const compactMetadata = { trigger: 'manual', preTokens: 1428, durationMs: 300 };
      const row = { type: 'system', subtype: 'compact_boundary', compactMetadata, timestamp: new Date(at) };
      chat.append(`${JSON.stringify(row)}\n`);
      await machine.flush();
      const late = machine.preload('late', `process.uptime = () => (Date.now() - ${at + hookIsLaterMs}) / 1000;`);
      await chat.hook('SessionStart', 'two', { source: 'compact' }, late);
      await machine.flush();
      assert.deepEqual(valuesOf(receiver.spans('event'), 'claude_code.compaction.context_tokens'), tokens);
    });
  }

  for (const [kinds, isShown] of [
    ['prompts,responses,tool-input,tool-output', false],
    ['files', true],
  ]) {
    test(`file bodies, also in errors and replies, with ${kinds}`, async (t) => {
      for (const [scenario, body] of [
        ['basic', /goodbye/],
        ['failing-tool', /no such text/],
        ['subagent', /hello world/],
      ]) {
        assert.equal(
          body.test(JSON.stringify(await replayed(t, APP, scenario, { FI_HOOK_CAPTURE_CONTENT: kinds }))),
          isShown,
          scenario,
        );
      }
    });
  }

  for (const [shape, change] of Object.entries({
    missing: () => [],
    unknown: (lines) => lines.map((line) => line.replaceAll('"type"', '"kind"')),
  })) {
    test(`with a transcript that is ${shape}, the hooks give the trace`, async (t) => {
      const recorded = loadRecording(APP, 'basic');
      for (const file in recorded.files) recorded.files[file] = change(recorded.files[file]);
      const { spans } = await traceRecording(t, recorded, { select });
      assert.deepEqual(spans.map(({ name }) => name).sort(), [
        'Bash',
        'Claude Code session',
        'Claude Code turn',
        'Edit',
        'Read',
      ]);
      assert.doesNotMatch(JSON.stringify(spans), /usage\./);
    });
  }

  test("Cursor's payload is traced once, as Cursor's", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const names = { beforeSubmitPrompt: 'UserPromptSubmit', postToolUse: 'PostToolUse', stop: 'Stop' };
    for (const { event, payload } of cursorSession().turn('one')) {
      assert.equal(await machine.hook(APP, names[event], payload), '{}');
      await machine.hook('cursor', event, payload);
    }
    await machine.flush();
    assert.deepEqual(valuesOf(receiver.spans(), 'coding_agent.app'), ['cursor', 'cursor', 'cursor']);
  });

  test("Copilot's payload is not taken for Claude Code's, and Claude Code in Copilot's terminal is", async (t) => {
    const { machine, receiver } = await tracedMachine(t, { COPILOT_CLI: '1' });
    const hosted = { hook_event_name: 'UserPromptSubmit', session_id: 'hosted', timestamp: new Date().toISOString() };
    assert.equal(await machine.hook(APP, 'UserPromptSubmit', hosted), '');
    assert.doesNotMatch(machine.disk(), /unknown app/);
    await claudeSession(machine, 'real').turn('one');
    await machine.flush(['--all']);
    const own = receiver.spans('session').filter(({ attributes }) => attributes['coding_agent.app'] === APP);
    assert.deepEqual(valuesOf(own, 'session.id'), ['real']);
  });

  test('nothing is kept of a host that is not known', async (t) => {
    // As in a terminal that Claude Code opened.
    const inherited = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'outer', FI_HOOK_CAPTURE_CONTENT: '1' };
    const { machine, receiver } = await tracedMachine(t, inherited);
    const grok = readIfThere(recordingFile(APP, 'hosts/grok.jsonl')).trim().split('\n').map(JSON.parse);
    const call = { session_id: 'theirs', tool_name: 'edit', tool_input: { new_string: 'echo hi' } };
    for (const payload of [
      grok.find(({ event }) => event === 'PostToolUse').payload,
      call,
      { ...call, transcript_path: '/home/dev/.clone/projects/shop/theirs.jsonl' },
    ]) {
      assert.equal(await machine.hook(APP, 'PostToolUse', payload), '');
    }
    await machine.flush(['--all']);
    assert.deepEqual(receiver.spans(), []);
    assert.doesNotMatch(machine.disk(), /echo hi/);
  });

  test("Claude Code's own payload is known by its folder or its session's variable", () => {
    for (const [transcript_path, env] of [
      ['C:\\Users\\dev\\.claude\\projects\\shop\\one.jsonl', { COPILOT_CLI: '1' }],
      ['/srv/work/projects/shop/one.jsonl', { CLAUDE_CONFIG_DIR: '/srv/work/' }],
      ['', { CLAUDE_CODE_SESSION_ID: 'one' }],
    ]) {
      assert.equal(claudeCode.hostOf({ session_id: 'one', transcript_path }, env), undefined);
    }
  });

  test("a payload that names no transcript has to be in Claude Code's form in every other way", () => {
    const payload = { session_id: 'one', prompt_id: 'first', cwd: '/home/dev', tool_name: 'Bash' };
    assert.equal(claudeCode.hostOf(payload, { CLAUDE_PROJECT_DIR: '/home/dev' }), undefined);
    assert.equal(claudeCode.hostOf(payload, { DEVIN_PROJECT_DIR: '/home/dev' }), 'unknown');
    for (const change of [{ tool_name: 'exec' }, { sessionId: 'one' }, { timestamp: 1 }, { prompt_id: undefined }])
      assert.equal(claudeCode.hostOf({ ...payload, ...change }, {}), 'unknown');
  });

  test('install honours CLAUDE_CONFIG_DIR, and status sees hooks that are switched off', async (t) => {
    const machine = newMachine(t);
    machine.env.CLAUDE_CONFIG_DIR = path.join(machine.home, 'work');
    const file = write(path.join(machine.env.CLAUDE_CONFIG_DIR, 'settings.json'), '{"disableAllHooks": true}\n');
    await machine.run(['install', APP]);
    assert.match(JSON.parse(readIfThere(file)).hooks.Stop[0].hooks[0].command, /handoff\.sh" claude-code Stop/);
    const { code, stdout } = await machine.run(['status']);
    assert.deepEqual([code, /disableAllHooks/.test(stdout)], [1, true]);
    await machine.run(['uninstall', APP]);
    assert.deepEqual(JSON.parse(readIfThere(file)), { disableAllHooks: true });
  });
});

test("a subagent's reply is no prompt, and its task is no tool output", async (t) => {
  const shown = async (scenario, kind) =>
    JSON.stringify(await replayed(t, APP, scenario, { FI_HOOK_CAPTURE_CONTENT: kind }));
  const prompts = await shown('subagent-background', 'prompts');
  assert.match(prompts, /Count the lines in the background/);
  assert.doesNotMatch(prompts, /One line\.|output-file/);
  const outputs = await shown('subagent-parallel', 'tool-output');
  assert.match(outputs, /C is done/);
  assert.doesNotMatch(outputs, /Job [ABC]:/);
});
