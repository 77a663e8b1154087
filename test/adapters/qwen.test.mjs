import assert from 'node:assert/strict';
import { test } from 'node:test';
import qwen from '../../adapters/qwen/index.ts';
import { replayed, testRecordings, valuesOf } from '../support/recorded.mjs';
import { testTimed } from '../support/timed.mjs';
import { ofScope } from '../support/traces.mjs';

// With -p an API error fires no hook.
testRecordings(qwen);
testTimed(qwen, {
  files: { user: '.qwen/settings.json', project: '.qwen/settings.json' },
  lags: true,
  off: { disableAllHooks: true },
});

test('version 0.15 reports a failed command as a success, and it is a failure all the same', async (t) => {
  for (const FI_HOOK_TRANSCRIPTS of ['1', '0']) {
    const [{ failed, attributes }] = ofScope(
      await replayed(t, 'qwen', '0.15-failing', { FI_HOOK_TRANSCRIPTS }),
      'tool',
    );
    assert.deepEqual([failed, attributes['process.exit.code']], [true, 3]);
  }
});

test('the reply to a background subagent is marked as automatic', async (t) => {
  const turns = ofScope(await replayed(t, 'qwen', 'background-subagent'), 'turn');
  assert.deepEqual(valuesOf(turns, 'qwen.turn.automatic'), [undefined, true]);
});
