import assert from 'node:assert/strict';
import { valuesOf } from '../support/recorded.mjs';
import { say, turn } from './harness.mjs';
import { untilMark } from './steps.mjs';
import { testLive } from './tracing.mjs';

testLive('gemini', {
  hooksFile: '.gemini/settings.json',
  folderVariable: 'GEMINI_CLI_HOME',
  overlapping: 'parallel-subagents',
  inTerminal: 'interactive',
  stopEvent: 'AfterAgent',
  refusalPrompts: true,
  large({ use, shell }) {
    const call = shell('echo large');
    call.input.description = 'large '.repeat(200_000);
    return { turns: [turn('Make a large call.', [use(call), say('It is made.')])] };
  },
  own: {
    'background-failure': {
      scenario: ({ use, shell }) => {
        const call = shell(`${untilMark('launched')}; touch .git/ending; exit 3`, 'failed');
        const begun = use({ ...call, input: { ...call.input, is_background: true } });
        const waited = { ...use(shell(`${untilMark('ending')}; sleep 3`)), creates: 'launched' };
        const listed = use({ name: 'list_background_processes', input: {} });
        return {
          turns: [turn('Run it in the background.', [begun, waited, listed, say('It failed.')])],
        };
      },
      check: ({ spans }) => assert.deepEqual(valuesOf(spans, 'process.exit.code').filter(Boolean), [3]),
    },
  },
});
