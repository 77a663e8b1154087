// Copilot CLI's tokens. From 1.0.102 each call has a usage record. Before that a reply has at most its output, and
// the rest is known only from the metrics that are written at shutdown.
import { withoutOwner } from '../common.ts';
import type { Event, Json, Totals, Usage } from '../contract.ts';
import { addUsage } from '../counts.ts';
import { amount, count, object, text, texts, word } from '../values.ts';

type ByModel = Record<string, Usage>;

export interface Ledger {
  /** The last metrics, and the number of calls in them. */
  stated?: ByModel;
  requests?: number;
  /** The calls since the last resume, until its metrics come. */
  sinceResume?: number;
  /** What the session has used beyond its metrics, less what they count of another session's. */
  corrections?: ByModel;
}

function usageIn(usage: Json): Usage {
  return {
    input: count(usage.inputTokens),
    output: count(usage.outputTokens),
    cacheRead: count(usage.cacheReadTokens),
    cacheWrite: count(usage.cacheWriteTokens),
    reasoning: count(usage.reasoningTokens),
  };
}

export function callFacts(usage: Json): Partial<Event> {
  return {
    callId: text(usage.apiCallId) ?? '',
    model: text(usage.model),
    provider: usage.isByok === false ? 'github.copilot' : word(usage.providerType),
    durationMs: amount(usage.duration),
    usage: usageIn(usage),
    windowTokens: count(usage.maxPromptTokens),
    attributes: {
      'gen_ai.response.finish_reasons': word(usage.finishReason) && texts(usage.finishReason),
      'coding_agent.time_to_first_token_ms': amount(usage.timeToFirstTokenMs),
    },
  };
}

function merged(first: ByModel = {}, second: ByModel = {}, sign = 1): ByModel {
  const sums = Object.entries(second).map(([model, usage]) => [model, addUsage(first[model] ?? {}, usage, sign)]);
  return { ...first, ...Object.fromEntries(sums) };
}

/** The metrics leave out compaction, and a fork's include the records that it copied. */
export function correct(ledger: Ledger, usage: Json, sign: 1 | -1): void {
  ledger.corrections = merged(ledger.corrections, { [withoutOwner(text(usage.model) ?? '')]: usageIn(usage) }, sign);
}

export function totalsAt({ modelMetrics }: Json, ledger: Ledger, isCopy: boolean): Totals | undefined {
  const metrics = Object.entries(object(modelMetrics)).map(
    ([model, each]) => [withoutOwner(model), object(each)] as const,
  );
  const stated = Object.fromEntries(metrics.map(([model, { usage }]) => [model, usageIn(object(usage))]));
  const requests = metrics.reduce((sum, [, each]) => sum + (count(object(each.requests).count) ?? 0), 0);
  // After a resume 1.0.60 counts from zero, and later versions from the last metrics. A call may have no row or no
  // count, so whichever start fits better is taken.
  const { requests: before = 0, sinceResume } = ledger;
  const beganAgain = sinceResume !== undefined && (requests < before || requests - sinceResume < before / 2);
  const corrections = isCopy ? merged({}, stated, -1) : merged(ledger.corrections, beganAgain ? ledger.stated : {});
  Object.assign(ledger, { stated, requests, corrections, sinceResume: undefined });
  const models = Object.entries(merged(stated, corrections)).map(([model, usage]) => ({ model: text(model), usage }));
  return isCopy ? undefined : { models };
}
