// Compares spans with the ground truth of a real agent's run, live or recorded.
import assert from 'node:assert/strict';
import { normalTruth } from '../agents/truth.mjs';
import { above, assertTrees, ofScope, parentOf, sumOf } from './traces.mjs';

const USAGE_KEYS = {
  input: 'gen_ai.usage.input_tokens',
  output: 'gen_ai.usage.output_tokens',
  cacheRead: 'gen_ai.usage.cache_read.input_tokens',
  cacheWrite: 'gen_ai.usage.cache_creation.input_tokens',
  reasoning: 'gen_ai.usage.reasoning.output_tokens',
};
const TOOL_OUTCOMES = { permission_denied: 'denied', interrupted: 'interrupted' };

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
const ending = (span, suffix) =>
  Object.entries(span.attributes).find(([key]) => key.endsWith(suffix) && !key.startsWith('gen_ai'))?.[1];

export const isUnaccounted = ({ attributes }) => attributes['coding_agent.unaccounted'] === true;

export function outcomeOf({ scope, failed, status, attributes }) {
  if (attributes['coding_agent.incomplete']) return 'incomplete';
  if (attributes['coding_agent.aborted']) return 'interrupted';
  if (failed) return scope === 'tool' ? (TOOL_OUTCOMES[attributes['error.type']] ?? 'failed') : 'error';
  return status.code === 1 ? 'ok' : 'unknown';
}

/**
 * `toolsOf(call)` gives the tools that one of the model's calls should show as, each with an `id` if that is known.
 * `isRecorded(call)` says whether the agent keeps a record of a model call that succeeded.
 * `revealed(truth, spans)` changes the truth where the agent cannot reveal it.
 */
export function assertMatchesTruth(
  spans,
  given,
  { toolsOf = (call) => [call], isRecorded = ({ purpose }) => purpose === 'agent', revealed } = {},
) {
  const truth = structuredClone(normalTruth(given));
  revealed?.(truth, spans);
  assert.ok(
    !spans.some(({ resource }) => resource?.['coding_agent.transcript.unreadable']),
    'a transcript was flagged',
  );
  assertTrees(spans, spans.filter((span) => !span.parentSpanId).length);

  // A command such as /clear is a turn of the scenario and not of the agent.
  const trueTurns = truth.turns.filter(({ turn }) =>
    truth.modelCalls.some((call) => call.turn === turn && call.purpose === 'agent'),
  );
  const turns = ofScope(spans, 'turn').sort((a, b) => a.start - b.start);
  assert.deepEqual(
    turns.map(outcomeOf),
    trueTurns.map(({ outcome }) => outcome),
    'turns',
  );

  const spawnerOf = (subagent) => parentOf(spans, subagent).attributes['gen_ai.tool.call.id'];
  const placeOf = (span) => {
    const subagent = above(spans, span, 'subagent');
    return {
      turn: trueTurns[turns.indexOf(above(spans, span, 'turn'))]?.turn,
      agent: subagent ? truth.subagents.find(({ spawnedBy }) => spawnedBy === spawnerOf(subagent))?.agent : 'main',
    };
  };
  assert.deepEqual(
    sorted(ofScope(spans, 'subagent').map((span) => [spawnerOf(span), placeOf(span).turn, outcomeOf(span)])),
    sorted(truth.subagents.map(({ spawnedBy, turn, outcome = 'ok' }) => [spawnedBy, turn, outcome])),
    'subagents',
  );

  const trueTools = truth.toolCalls.flatMap((call) =>
    toolsOf(call).map((tool) => ({ ...tool, turn: call.turn, agent: call.agent })),
  );
  assert.deepEqual(
    sorted(
      ofScope(spans, 'tool').map((span) => {
        const { id } = trueTools.find((tool) => tool.id === span.attributes['gen_ai.tool.call.id']) ?? {};
        return {
          id,
          name: span.attributes['coding_agent.name'] ?? span.name,
          outcome: outcomeOf(span),
          ...placeOf(span),
        };
      }),
    ),
    sorted(
      trueTools.map(({ id, name, outcome, turn, agent }) => ({
        id,
        name,
        outcome: outcome === 'invalid' ? 'failed' : outcome,
        turn,
        agent,
      })),
    ),
    'tools',
  );

  const trueCalls = truth.modelCalls.filter((call) => call.usage && isRecorded(call));
  assert.deepEqual(
    sorted(
      ofScope(spans, 'llm')
        .filter((span) => !isUnaccounted(span))
        .map((span) => {
          const { attributes } = span;
          const usage = Object.values(USAGE_KEYS).map((key) => attributes[key] ?? 0);
          return {
            id: attributes['gen_ai.response.id'],
            model: attributes['gen_ai.request.model'],
            outcome: outcomeOf(span),
            usage,
            ...placeOf(span),
          };
        }),
    ),
    sorted(
      trueCalls.map(({ id, model, usage, turn, afterTurn, agent }) => ({
        id,
        model,
        outcome: 'ok',
        usage: Object.keys(USAGE_KEYS).map((key) => usage[key]),
        // With no session span, a call between turns joins the turn before it, and stays out of that turn's total.
        turn: turn ?? (ofScope(spans, 'session').length === 0 ? afterTurn : undefined),
        agent,
      })),
    ),
    'model calls',
  );

  // The agent's own totals add the calls that it kept no record of, unless it was killed before it wrote them.
  const unrecorded = truth.modelCalls.filter((call) => call.usage && !isRecorded(call));
  for (const key of ['input', 'output']) {
    const most = unrecorded.reduce((sum, { usage }) => sum + usage[key], 0);
    assert.ok(sumOf(spans.filter(isUnaccounted), USAGE_KEYS[key]) <= most, `unaccounted ${key} tokens`);
  }

  for (const [index, span] of turns.entries()) {
    const calls = trueCalls.filter(({ turn }) => turn === trueTurns[index].turn);
    const total = ending(span, '.usage.input_tokens');
    // A turn that goes out incomplete, or before its subagent has ended, has no total.
    const isOutlived = spans.some(
      (other) => other.scope === 'subagent' && above(spans, other, 'turn') === span && other.end > span.end,
    );
    // Claude Code keeps no record of the model call for a compaction.
    const isCompacted = spans.some((other) => other.scope === 'event' && above(spans, other, 'turn') === span);
    if (total === undefined && isCompacted && unrecorded.length > 0) continue;
    if (total === undefined && (isOutlived || calls.length === 0 || outcomeOf(span) === 'incomplete')) continue;
    assert.equal(
      total,
      calls.reduce((sum, { usage }) => sum + usage.input, 0),
      `the total of turn ${index + 1}`,
    );
  }
}

const CODEX_NAMES = { exec_command: 'Bash', clock__curr_time: 'curr_time' };

function revealedByGemini(truth) {
  const shownId = (id) => `${truth.toolCalls.find((call) => call.id === id).name}__${id}`;
  for (const subagent of truth.subagents) subagent.spawnedBy = shownId(subagent.spawnedBy);
  for (const call of truth.toolCalls) call.id = shownId(call.id);
  // It keeps no response ids, and with -p no trace of an API error.
  for (const call of truth.modelCalls) call.id = undefined;
  if (truth.scenario === 'api-error') truth.turns[0].outcome = 'incomplete';
}

/** The agent's reply to a background subagent's end is a turn of its own. */
export function addAutomaticTurn(truth) {
  if (truth.scenario !== 'background-subagent') return;
  truth.turns.push({ turn: 2, outcome: 'ok' });
  const last = truth.modelCalls.findLastIndex(({ purpose }) => purpose === 'agent');
  Object.assign(truth.modelCalls[last + 1], { purpose: 'agent', turn: 2, agent: 'main' });
}

function revealedByQwen(truth, spans) {
  addAutomaticTurn(truth);
  // Its memory extractor runs after the stop, with no hook, so that call is seen only by a later reading.
  for (const call of truth.modelCalls.filter(({ purpose }) => purpose === 'side')) {
    const span = spans.find(({ attributes }) => attributes['gen_ai.response.id'] === call.id);
    const before = truth.modelCalls.slice(0, truth.modelCalls.indexOf(call));
    const afterTurn = before.findLast(
      ({ purpose, agent, turn }) => purpose === 'agent' && agent === 'main' && turn,
    )?.turn;
    if (span) Object.assign(call, { purpose: 'agent', turn: undefined, afterTurn, agent: 'main' });
  }
  // Version 0.15 keeps no ids for a subagent's calls.
  if (truth.version.startsWith('0.15'))
    for (const call of truth.toolCalls) if (call.agent !== 'main') call.id = undefined;
}

/** What each agent's truth needs to be read with. */
export const CONVENTIONS = {
  'claude-code': {},
  gemini: { revealed: revealedByGemini },
  copilot: { revealed: addAutomaticTurn },
  qwen: { revealed: revealedByQwen },
  codex: {
    toolsOf: (call) => (call.nested ?? [call]).map((tool) => ({ ...tool, name: CODEX_NAMES[tool.name] ?? tool.name })),
    isRecorded: ({ purpose }) => purpose !== 'side',
  },
};
