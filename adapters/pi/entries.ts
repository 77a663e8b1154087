// The entries of a Pi session. `import` reads them from its file, and the extension passes them on as they are added.
import { COMPACTION, replyContent } from '../common.ts';
import type { Event, Json, TranscriptReader } from '../contract.ts';
import { beginTurn, joinTurn, turnEvent, type Conversation } from '../conversation.ts';
import { oneMoreRetry, timingOf, type Retries } from '../timing.ts';
import { count, list, object, prose, text, texts, time, word } from '../values.ts';
import { callEnd, callStart, spending } from './calls.ts';

export interface Memory extends Conversation {
  /** The id of the last reply's entry. */
  reply?: string;
  /** The time of the last message's entry. */
  lastAt?: number;
  /** The last reply failed or was cut short, and Pi may try again. */
  pending?: Pick<Event, 'status' | 'at'>;
  retries?: Retries;
  /** A fork begins with the other session's entries, which keep their times. */
  forkedAt?: number;
}

/** Pi puts the files that a command line names with @, and the text of a skill, into the prompt. */
function withoutBlocks(prompt: string, tag: string): string {
  const [start, end] = [prompt.indexOf(`<${tag} name="`), prompt.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? prompt : prompt.slice(0, start) + prompt.slice(end + tag.length + 3).trimStart();
}

/** Ends the open turn. */
export function settle(memory: Memory, facts?: Partial<Event>): Event[] {
  const end = memory.turn ? [turnEvent(memory, 'end', { ...memory.pending, ...facts })] : [];
  memory.turn = memory.pending = memory.retries = undefined;
  return end;
}

function prompted(id: string | undefined, message: Json, memory: Memory): Event[] {
  const whole = prose(message.content) ?? '';
  const prompt = withoutBlocks(withoutBlocks(whole, 'skill'), 'file');
  // A steering message was typed before the work that its entry follows.
  const isSteering = (time(message.timestamp) ?? Infinity) <= (memory.lastAt ?? 0);
  if (memory.turn && !memory.pending && isSteering) return [joinTurn(memory, prompt)];
  const earlier = memory.pending ? settle(memory) : [];
  memory.retries = undefined;
  return [...earlier, { ...beginTurn(memory, id, prompt), skill: word(/^<skill name="([^"]*)"/.exec(whole)?.[1]) }];
}

function replied(id: string | undefined, message: Json, at: number | undefined, memory: Memory, live: Json): Event[] {
  const { stopReason, errorMessage: error } = message;
  const startedAt = time(message.timestamp);
  // An extension can set the model to work with no prompt.
  const events: Event[] = memory.turn ? [] : [{ ...beginTurn(memory, id), startedAt }];
  const { turn, pending } = memory;
  if (pending?.status === 'error') memory.retries = oneMoreRetry(memory.retries, (startedAt ?? 0) - (pending.at ?? 0));
  Object.assign(memory, { reply: id, pending: undefined });

  const status = stopReason === 'error' || stopReason === 'aborted' ? stopReason : 'ok';
  const blocks = list(message.content).map(object);
  // The calls of a reply that broke off are never made.
  const asked = blocks.filter(({ type }) => type === 'toolCall' && status === 'ok');
  const calls = asked.map((block) => ({ ...callStart(id, block), turn }));
  const [response, thinking] = [prose(blocks), texts(...blocks.map((block) => block.thinking)).join('\n')];
  const spent = spending(message.usage);
  const model = text(message.model);
  if (spent || status === 'ok') {
    const shown = calls.map((call) => ({ ...call, id: call.callId }));
    events.push({
      ...spent,
      type: 'llm',
      phase: 'end',
      id,
      turn,
      callId: text(message.responseId) ?? '',
      model,
      provider: text(message.provider),
      status,
      startedAt,
      windowTokens: count(live.windowTokens),
      attributes: { ...spent?.attributes, ...timingOf(memory.retries, startedAt, time(live.firstOutputAt)) },
      details: { stop_reason: word(stopReason) },
      content: replyContent(response, thinking, shown),
    });
    memory.retries = undefined;
  }
  if (calls.length > 0) return [...events, ...calls];
  const ending: Partial<Event> = { status, model, content: { response } };
  if (stopReason === 'stop' || status === 'aborted') return [...events, ...settle(memory, ending)];
  memory.pending = { status, at };
  return [...events, turnEvent(memory, 'end', { ...ending, provisional: true, content: { response, error } })];
}

/** Tokens that were spent outside a reply: on a summary, on warming the cache, or by a tool. */
function sideCall(id: string | undefined, holder: Json, name: string | undefined, { turn }: Memory): Event[] {
  const spent = spending(holder.usage);
  const [model, provider] = [text(holder.model), text(holder.provider)];
  return spent
    ? [{ ...spent, type: 'llm', phase: 'end', id, callId: '', turn, name, model, provider, status: 'ok' }]
    : [];
}

function resulted(id: string | undefined, message: Json, memory: Memory): Event[] {
  const { reply, turn } = memory;
  const nested = list(object(message.nestedCalls).calls)
    .map(object)
    .flatMap((call) => {
      const { id: toolCallId, name: toolName, status, error: content, durationMs } = call;
      const end = callEnd(reply, { toolCallId, toolName, isError: status === 'error', content, durationMs });
      return status === 'unfinished' ? [callStart(reply, call)] : [callStart(reply, call), end];
    });
  const calls = [...nested, callEnd(reply, message)].map((call) => ({ ...call, turn }));
  return [...calls, ...sideCall(id, message, 'Tool usage', memory)];
}

/** `live` has what only the extension knows. */
export function eventsOf(entry: Json, memory: Memory, live: Json = {}): Event[] {
  // The first format had no ids.
  const id = text(entry.id ?? entry.timestamp);
  const at = time(entry.timestamp);
  const message = object(entry.message);
  if (entry.type === 'session_info') return [{ type: 'session', phase: 'update', content: { title: entry.name } }];
  if (entry.type === 'compaction') {
    const [call] = sideCall(id, entry, COMPACTION.name, memory);
    return [call ?? { ...COMPACTION, phase: 'end', id, turn: memory.turn, status: 'ok', partial: true }];
  }
  if (entry.type !== 'message') return sideCall(id, entry, word(entry.kind ?? entry.type), memory);
  if (message.role === 'user') return prompted(id, message, memory);
  if (message.role !== 'assistant' && message.role !== 'toolResult') return [];
  memory.lastAt = at;
  return message.role === 'assistant' ? replied(id, message, at, memory, live) : resulted(id, message, memory);
}

export const reader: TranscriptReader = {
  timeOf: (row) => time(row.timestamp),
  read(row, memory: Memory, _file, at = 0) {
    if (row.type !== 'session') return { events: at < (memory.forkedAt ?? 0) ? [] : eventsOf(row, memory) };
    if (row.parentSession) memory.forkedAt = at;
    return { events: [], session: text(row.id), folders: texts(row.cwd) };
  },
};
