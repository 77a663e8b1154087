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
function replyKey({ thread }: Replies, { turn }: Place, number: number): unknown {
  return [thread, turn, number];
}

/** Adds to the content of the call whose tokens come next, or with an `offset` of -1 came last. */
export function replyNote(memory: Replies, place: Place, content: Event['content'], offset = 0): Event {
  const match = replyKey(memory, place, (memory.replies ?? 0) + offset);
  return { type: 'llm', phase: 'note', turn: place.turn, agent: place.agent, match, append: true, content };
}

/** A model call that used these tokens, which the running totals should now include. */
function spend(memory: Replies, { turn, agent }: Place, id: string, usage: Usage): Event {
  const { provider, model, tier, expected: { records, counts } = {} } = memory;
  memory.expected = { records: records && addUsage(records, usage), counts: counts && addUsage(counts, usage) };
  const attributes = { 'coding_agent.service_tier': tier };
  return { type: 'llm', phase: 'end', id, callId: '', turn, agent, provider, model, usage, status: 'ok', attributes };
}

function modelCall(memory: Replies, place: Place, usage: Usage, at: number | undefined): Event {
  const { thread, replies: number = 0, askedAt, windowTokens } = memory;
  Object.assign(memory, { replies: number + 1, askedAt: at, repliedAt: undefined });
  const call = spend(memory, place, `${thread}:${number}`, usage);
  return Object.assign(call, { match: replyKey(memory, place, number), startedAt: askedAt, windowTokens });
}

/** A total can grow with no row for the call, as when the user interrupts its tools. A resume can also set it back. */
function unaccounted(memory: Replies, place: Place, counter: Counter, total: Usage): Event[] {
  if (total.input === undefined || total.output === undefined) return [];
  const expected = memory.expected?.[counter];
  const rest = expected ? addUsage(total, expected, -1) : {};
  const events: Event[] = [];
  if ((rest.input || rest.output) && Object.values(rest).every((tokens) => tokens >= 0)) {
    const call = spend(memory, place, `${memory.thread}:${memory.replies}:${counter}:${total.input}`, rest);
    events.push({ ...call, attributes: { ...call.attributes, 'coding_agent.unaccounted': true } });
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
  const calls = isCall ? [Object.assign(modelCall(memory, place, last, at), { at: repliedAt })] : [];
  return [...calls, ...unaccounted(memory, place, 'counts', total)];
}

/** A copied row's tokens are the parent's, and the fork's running total goes on from them. */
export function skipTotal({ total_token_usage: total }: Json, memory: Replies): void {
  if (total) Object.assign(memory, { lastTotal: usageIn(total), expected: undefined });
}
