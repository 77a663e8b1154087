import assert from 'node:assert/strict';
import { assertEqualsImport } from '../support/history.mjs';
import { succeed } from '../support/installed.mjs';
import { valuesOf } from '../support/recorded.mjs';
import { ofScope } from '../support/traces.mjs';
import { projectIn } from './harness.mjs';
import { testShortSuite } from './short-suite.mjs';

const cases = {
  basic: {
    check({ spans }) {
      for (const { attributes, start, end } of ofScope(spans, 'llm')) {
        const wait = attributes['coding_agent.time_to_first_token_ms'];
        assert.ok(wait >= 30 && wait <= end - start, `${wait} ms to the first token`);
        assert.equal(attributes['coding_agent.context.window_tokens'], 200_000);
      }
    },
  },
  failing: { install: ['--project'], args: ['--approve'] },
  resume: {
    prepare: ({ machine, home }) => succeed(machine, ['install', 'pi', '--project'], { cwd: projectIn(home) }),
    args: ['--approve'],
  },
  'api-retry': {
    check({ spans }) {
      const [{ attributes }] = ofScope(spans, 'llm');
      assert.equal(attributes['coding_agent.retry.count'], 1);
      assert.ok(attributes['coding_agent.retry.wait_ms'] >= 190);
    },
  },
  mcp: {
    check: ({ spans }) =>
      assert.deepEqual(valuesOf(ofScope(spans, 'tool'), 'coding_agent.mcp.server').sort(), ['demo', 'demo', undefined]),
  },
};

testShortSuite('pi', cases, ({ spans }, { machine }) => assertEqualsImport(machine, 'pi', spans));
