// How the spans of Pi, Cline, Kilo and Grok Build are compared with the ground truth, live and recorded.
import assert from 'node:assert/strict';
import { assertMatchesOpenCode } from './opencode.mjs';
import { ofScope } from './traces.mjs';
import { assertMatchesTruth } from './truth.mjs';

function pi(spans, truth) {
  assertMatchesTruth(spans, truth, { toolsOf: (call) => [call, ...(call.nested ?? [])] });
  for (const { attributes } of ofScope(spans, 'llm')) {
    const { input, output, cacheRead } = truth.modelCalls.find(
      ({ id }) => id === attributes['gen_ai.response.id'],
    ).usage;
    const microdollars = (input - cacheRead) * 2 + cacheRead + output * 10;
    assert.equal(Math.round((attributes['gen_ai.cost.total'] ?? attributes['gen_ai.usage.cost']) * 1e6), microdollars);
  }
}

/** Cline has reply ids of its own, and also reports the calls that the provider refused. */
function cline(spans, truth) {
  const revealed = ({ modelCalls }) => {
    for (const call of modelCalls) {
      const span = ofScope(spans, 'llm').find(
        ({ attributes }) => attributes['gen_ai.usage.input_tokens'] === call.usage?.input,
      );
      call.id = span?.attributes['gen_ai.response.id'];
    }
  };
  const refused = ofScope(spans, 'llm').filter(({ failed }) => failed);
  assert.equal(refused.length, truth.modelCalls.filter(({ usage }) => !usage).length, 'refused model calls');
  assertMatchesTruth(
    spans.filter((span) => !refused.includes(span)),
    truth,
    { revealed },
  );
  assert.ok(spans.every(({ resource }) => resource['coding_agent.app.version'] === truth.version));
}

/** Grok Build has one total for each turn, subagents included. */
function grok(spans, truth) {
  const revealed = (shown) => {
    const byTurn = new Map();
    for (const { purpose, turn, model, usage } of shown.modelCalls.filter((call) => call.usage && call.turn)) {
      const sum = byTurn.get(turn) ?? { purpose, turn, model, agent: 'main', usage: {} };
      for (const key in usage) sum.usage[key] = (sum.usage[key] ?? 0) + usage[key];
      byTurn.set(turn, sum);
    }
    shown.modelCalls = [...byTurn.values()];
  };
  const toolsOf = (call) => [{ ...call, name: call.input.tool_name ?? call.name }];
  assertMatchesTruth(spans, truth, { revealed, toolsOf });
}

const MATCHERS = { pi, cline, grok, kilo: assertMatchesOpenCode };
const TITLES = { pi: 'Pi', cline: 'Cline', grok: 'Grok Build', kilo: 'Kilo' };

export function assertMatches(app, spans, truth) {
  MATCHERS[app](spans, truth);
  assert.deepEqual(
    ofScope(spans, 'session').map(({ name }) => name),
    [`${TITLES[app]} session`],
  );
}
