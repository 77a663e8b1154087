// Model calls in Codex's transcript. Newer versions write a `token_usage_record` for each. All versions write
// `token_count` rows, which repeat themselves, and stand for a call when their running total has changed.

import type { Event, Json, Place, Usage } from '../contract.ts';
import { addUsage } from '../counts.ts';
import { count, object, text } from '../values.ts';

type Counter = 'records' | 'counts';

export interface Replies {
  thread?: string;
  provider?: string;
  model?: string;
  tier?: string;
  windowTokens?: number;
  /** How many calls the file has had. */
  replies?: number;
  /** No row has a call's start, so it is when the model was last given something to answer. */
  askedAt?: number;
  /** The time of the last row of a reply whose tokens have not come yet. */
  repliedAt?: number;
  /** A record has come since the last `token_count`. */
  recorded?: boolean;
  lastTotal?: Usage;
  /** What each running total should say, going by the calls. Absent while it may hold another thread's tokens. */
  expected?: Partial<Record<Counter, Usage>>;
}

export const FROM_ZERO: Replies['expected'] = { records: {}, counts: {} };

function usageIn(value: unknown): Usage {
  const usage = object(value);
  return {
    input: count(usage.input_tokens),
    output: count(usage.output_tokens),
    cacheRead: count(usage.cached_input_tokens),
    cacheWrite: count(usage.cache_write_input_tokens),
    reasoning: count(usage.reasoning_output_tokens),
  };
}

/** A reply's rows and its tokens share no id, so they find each other by the reply's number. */
export function replyOf({ thread }: Replies, place: Place, number: number): Omit<Event, 'phase'> {
  return { type: 'llm', ...place, match: [thread, place.turn, number] };
}

function spend(memory: Replies, usage: Usage): Partial<Event> {
  const { records, counts } = memory.expected ?? {};
  memory.expected = { records: records && addUsage(records, usage), counts: counts && addUsage(counts, usage) };
  const { provider, model, tier } = memory;
  return { provider, model, usage, status: 'ok', callId: '', attributes: { 'coding_agent.service_tier': tier } };
}

function modelCall(memory: Replies, place: Place, usage: Usage, at: number | undefined): Event {
  const number = memory.replies ?? 0;
  const call: Event = {
    ...replyOf(memory, place, number),
    ...spend(memory, usage),
    phase: 'end',
    id: `${memory.thread}:${number}`,
    startedAt: memory.askedAt,
    windowTokens: memory.windowTokens,
  };
  Object.assign(memory, { replies: number + 1, askedAt: at, repliedAt: undefined });
  return call;
}

/** A total can grow with no row for the call, as when the user interrupts its tools. A resume can also set it back. */
function unaccounted(memory: Replies, place: Place, counter: Counter, total: Usage): Event[] {
  if (total.input === undefined || total.output === undefined) return [];
  const expected = memory.expected?.[counter];
  const rest = expected ? addUsage(total, expected, -1) : {};
  const events: Event[] = [];
  if ((rest.input || rest.output) && Object.values(rest).every((tokens) => tokens >= 0)) {
    const facts = spend(memory, rest);
    const attributes = { ...facts.attributes, 'coding_agent.unaccounted': true };
    const id = `${memory.thread}:${memory.replies}:${counter}:${total.input}`;
    events.push({ ...facts, ...place, type: 'llm', phase: 'end', id, attributes });
  }
  memory.expected = { ...memory.expected, [counter]: total };
  return events;
}

export function usageRecord(payload: Json, memory: Replies, place: Place, at: number | undefined): Event[] {
  const call = modelCall(memory, place, usageIn(payload.usage), at);
  const id = text(payload.response_id);
  if (id) call.id = call.callId = id;
  call.model = text(payload.model) ?? call.model;
  memory.recorded = true;
  // The start tells this call from an earlier one to which a gateway gave the same id.
  const start: Event = { type: 'llm', phase: 'start', id: call.id, ...place };
  return [start, call, ...unaccounted(memory, place, 'records', usageIn(payload.thread_token_usage))];
}

export function tokenCount(info: Json, memory: Replies, place: Place, at: number | undefined): Event[] {
  const [total, last] = [usageIn(info.total_token_usage), usageIn(info.last_token_usage)];
  const { lastTotal, recorded, repliedAt, expected } = memory;
  const isRepeat = total.input === lastTotal?.input && total.output === lastTotal?.output;
  if (isRepeat || !info.total_token_usage) return [];
  Object.assign(memory, { lastTotal: total, recorded: false });
  memory.windowTokens = count(info.model_context_window) ?? memory.windowTokens;
  // A fork's first row can repeat its parent's last.
  const isInherited = !lastTotal && !expected?.counts && !repliedAt;
  const isCall = !recorded && !isInherited && (last.input || last.output);
  // In newer versions the row follows the outputs of the reply's tools.
  const calls = isCall ? [{ ...modelCall(memory, place, last, at), at: repliedAt }] : [];
  return [...calls, ...unaccounted(memory, place, 'counts', total)];
}

/** A copied row's tokens are the parent's, and the fork's running total goes on from them. */
export function skipTotal({ total_token_usage: total }: Json, memory: Replies): void {
  if (total) Object.assign(memory, { lastTotal: usageIn(total), expected: undefined });
}
