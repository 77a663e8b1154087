import assert from 'node:assert/strict';
import { test } from 'node:test';
import gemini from '../../adapters/gemini/index.ts';
import { replayed, testRecordings } from '../support/recorded.mjs';
import { testTimed } from '../support/timed.mjs';
import { ofScope } from '../support/traces.mjs';

testRecordings(gemini, { hasVersion: false });
testTimed(gemini, {
  files: { user: '.gemini/settings.json', project: '.gemini/settings.json' },
  off: { hooksConfig: { enabled: false } },
});

test('parallel subagents end with their own calls', async (t) => {
  const [fast, slow] = ofScope(await replayed(t, 'gemini', 'parallel-subagents'), 'subagent');
  assert.ok(slow.end - fast.end > 500);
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
