import assert from 'node:assert/strict';
import { test } from 'node:test';
import gemini from '../../adapters/gemini/index.ts';
import { replayed, testRecordings, valuesOf } from '../support/recorded.mjs';
import { assertCounts, importedSpans, savedSession } from '../support/sessions.mjs';
import { testTimed } from '../support/timed.mjs';
import { ofScope, parentOf } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

testRecordings(gemini, { hasVersion: false });
testTimed(gemini, {
  files: { user: '.gemini/settings.json', project: '.gemini/settings.json' },
  off: { hooksConfig: { enabled: false } },
});

test('parallel subagents end with their own calls', async (t) => {
  const [fast, slow] = ofScope(await replayed(t, 'gemini', 'parallel-subagents'), 'subagent');
  assert.ok(slow.end - fast.end > 500);
});

test("a subagent's first model call has its task as input", async (t) => {
  const spans = await replayed(t, 'gemini', 'subagent', { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
  const first = ofScope(spans, 'llm').find((span) => parentOf(spans, span).scope === 'subagent');
  assert.equal(first.attributes['input.value'], 'Child task: inspect the notes.');
});

test('hooks alone cannot tell which calls were a subagent’s', async (t) => {
  const spans = await replayed(t, 'gemini', 'subagent', { FI_HOOK_TRANSCRIPTS: '0' });
  assert.deepEqual(
    ['turn', 'subagent', 'tool'].map((scope) => ofScope(spans, scope).length),
    [1, 0, 5],
  );
});

test('a command’s own output is not taken for its exit code', () => {
  const endOf = (trailer) =>
    gemini.hooks.AfterTool({
      tool_name: 'run_shell_command',
      tool_response: {
        llmContent: `Output: log\nExit Code: 7\n${trailer}Process Group PGID: 5`,
        returnDisplay: 'log\nExit Code: 7',
      },
    })[0];
  assert.deepEqual(
    ['', 'Exit Code: 2\n', 'Signal: 9\n'].map(endOf).map(({ status, exitCode }) => [status, exitCode]),
    [
      ['ok', undefined],
      ['error', 2],
      ['error', undefined],
    ],
  );
});

const asRows = (text) => text.trim().split('\n').map(JSON.parse);

test('import gives a title and lines, and takes no prompt that a compression wrote again for a turn', async (t) => {
  const [[file, text]] = Object.entries(savedSession('gemini', 'basic').files);
  const rows = asRows(text);
  const timestamp = rows.findLast((row) => row.timestamp).timestamp;
  const user = (id) => ({ id, timestamp, type: 'user', content: [{ text: `Prompt ${id}.` }] });
  const [reloaded, updated] = [{ $set: { sessionId: rows[0].sessionId } }, { $set: { lastUpdated: timestamp } }];
  const reply = { id: 'reply', timestamp, type: 'gemini', content: 'Done.', tokens: { input: 10, output: 1 } };
  rows.push(reloaded, user('summary'), user('copy'), { $patch: {} }, updated);
  rows.push(reloaded, user('resumed'), updated, reply, { $set: { summary: 'Update the notes' } });
  const spans = await importedSpans(t, { [file]: rows });
  assertCounts(spans, { turns: 2, calls: 5, lines: [1, 1], incomplete: 0 });
  assert.deepEqual(valuesOf(ofScope(spans, 'session'), 'coding_agent.session.title'), ['Update the notes']);
});

test('import leaves out a project that is excluded, which no row names', async (t) => {
  const files = { ...savedSession('gemini', 'subagent').files, '.gemini/tmp/project/.project_root': '/srv/private' };
  assertCounts(await importedSpans(t, files, { FI_HOOK_EXCLUDE_PATHS: '/srv/other' }), { sessions: 1, subagents: 1 });
  assert.deepEqual(await importedSpans(t, files, { FI_HOOK_EXCLUDE_PATHS: '/srv/private' }), []);
});

test('a background command fails when the list of them says so', async (t) => {
  const [[file, text]] = Object.entries(savedSession('gemini', 'basic').files);
  const at = (second) => new Date(Date.parse(asRows(text)[0].startTime) + second * 1000);
  const called = (second, name, output) => {
    const call = { id: `call-${second}`, name, status: 'success', timestamp: at(second + 0.5) };
    const toolCalls = [{ ...call, result: [{ functionResponse: { response: { output } } }] }];
    return { id: `reply-${second}`, timestamp: at(second), type: 'gemini', tokens: { input: 9, output: 1 }, toolCalls };
  };
  const begun = (pid) => called(pid, 'run_shell_command', `Command is running in background. PID: ${pid}. Initial`);
  const listing = '- [PID 1] EXITED: `a` (Exit Code: 3)\n- [PID 2] RUNNING: `b`\n- [PID 3] EXITED: `c` (Exit Code: 0)';
  const prompt = { id: 'prompt', timestamp: at(0), type: 'user', content: [{ text: 'Build.' }] };
  const rows = [asRows(text)[0], prompt, ...[1, 2, 3].map(begun), called(4, 'list_background_processes', listing)];
  const tools = ofScope(await importedSpans(t, { [file]: rows }), 'tool');
  assert.deepEqual(tools.map(outcomeOf), ['failed', 'unknown', 'ok', 'ok']);
  assert.deepEqual(valuesOf(tools, 'process.exit.code'), [3, undefined, 0, undefined]);
});
