import assert from 'node:assert/strict';
import { valuesOf } from '../support/recorded.mjs';
import { say, turn } from './harness.mjs';
import { testLive } from './tracing.mjs';

testLive('qwen', {
  hooksFile: '.qwen/settings.json',
  folderVariable: 'QWEN_HOME',
  overlapping: 'parallel-subagents',
  inTerminal: 'interactive',
  refusalPrompts: true,
  own: {
    'background-failure': {
      interactive: true,
      scenario: ({ use, shell }) => {
        const call = shell('sleep 4; exit 3', 'failed');
        const begun = use({ ...call, input: { ...call.input, is_background: true } });
        return {
          interactive: true,
          turns: [
            turn('Run it in the background.', [begun, say('Started.')]),
            turn('<task-notification>', [say('It failed.')], { automatic: true }),
          ],
        };
      },
      check: ({ spans }) => assert.deepEqual(valuesOf(spans, 'process.exit.code').filter(Boolean), [3]),
    },
  },
});
