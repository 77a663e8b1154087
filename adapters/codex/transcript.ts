// Codex's transcript, the "rollout": one file for the session, and one for each subagent.
import type { Event, Json, Place, Report, TranscriptFile, TranscriptReader } from '../contract.ts';
import { count, object, prose, text, texts, time, word } from '../values.ts';
import { answered, completed, requested, type Pending } from './items.ts';

interface Memory extends Json {
  /** Set by the first row. */
  thread?: string;
  agent?: string;
  parentAgent?: string;
  provider?: string;
  /** A forked subagent's file begins with a copy of its parent's rows, up to this ordinal. */
  ownFrom?: number;
  /** In a fork: its id's time. Copied rows get new times, but their turns keep ids that are older than this. */
  forkedAt?: string;
  copied?: boolean;
  /** The session's turn, also in a subagent's file. */
  turn?: string;
  lastResponse?: string;
  /** No row has a call's start, so it is when the model was last given something to answer. */
  askedAt?: number;
  replying?: boolean;
  pending?: Pending[];
}

const MAX_PENDING = 200;
// Other rows say all that these do.
const IGNORED =
  /^\{[^{]*?"type":"(world_state|compacted|event_msg","payload":\{"type":"(token_count|thread_settings_applied|item_completed[^{]*\{"type":"(AgentMessage|Reasoning)))"/;

/** The part of a version 7 UUID that is its time, and sorts as it does. */
function timeIn(id: unknown): string | undefined {
  return /^[\da-f]{8}-[\da-f]{4}(?=-7)/.exec(text(id) ?? '')?.[0];
}

function describeFile(payload: Json, memory: Memory): Report {
  // The second one in a fork is the parent's.
  if (memory.thread) return { events: [] };
  const parent = text(payload.parent_thread_id);
  memory.thread = text(payload.id);
  memory.agent = parent && memory.thread;
  const session = text(payload.session_id) ?? parent ?? memory.thread;
  memory.parentAgent = parent === session ? undefined : parent;
  memory.provider = word(payload.model_provider);
  memory.ownFrom = count(payload.subagent_history_start_ordinal);
  if (payload.forked_from_id) memory.forkedAt = timeIn(memory.thread);
  return {
    events: [],
    session,
    folders: texts(payload.cwd),
    resource: {
      'coding_agent.app.version': word(payload.cli_version),
      'coding_agent.app.entrypoint': word(payload.originator),
    },
  };
}

/** The turn, or in a subagent's file the subagent. */
function ownEvent({ turn, agent }: Place, memory: Memory, phase: Event['phase'], facts?: Partial<Event>): Event[] {
  if (agent) return [{ type: 'subagent', phase, id: agent, turn, agent: memory.parentAgent, ...facts }];
  return turn ? [{ type: 'turn', phase, id: turn, background: true, ...facts }] : [];
}

/** A reply's rows come before the record that has its id, so they find it by the reply that went before. */
function replyOf(memory: Memory, place: Place): Omit<Event, 'phase'> {
  return { type: 'llm', ...place, match: [place.turn, place.agent, memory.lastResponse] };
}

function usageRecord(payload: Json, memory: Memory, place: Place, at: number | undefined): Event[] {
  const usage = object(payload.usage);
  const call: Event = {
    phase: 'end',
    ...replyOf(memory, place),
    id: text(payload.response_id) ?? `@${at}`,
    model: text(payload.model),
    provider: memory.provider,
    status: 'ok',
    startedAt: memory.askedAt,
    usage: {
      input: count(usage.input_tokens),
      output: count(usage.output_tokens),
      cacheRead: count(usage.cached_input_tokens),
      cacheWrite: count(usage.cache_write_input_tokens),
      reasoning: count(usage.reasoning_output_tokens),
    },
  };
  Object.assign(memory, { lastResponse: call.id, askedAt: at, replying: false });
  return [call];
}

function responseItem(payload: Json, memory: Memory, place: Place, at: number | undefined): Event[] {
  const said = (content: Event['content']): Event => {
    memory.replying = true;
    return { phase: 'note', append: true, content, ...replyOf(memory, place) };
  };
  if (payload.type === 'reasoning') return [said({ thinking: prose(payload.summary) ?? prose(payload.content) })];
  if (payload.role === 'assistant') return [said({ response: prose(payload.content) })];
  if (payload.type === 'function_call' || payload.type === 'custom_tool_call') {
    const { call, pending } = requested(payload, place, at);
    memory.pending = [...(memory.pending ?? []).slice(1 - MAX_PENDING), pending];
    const asked = said({ toolCalls: [{ id: call.id, name: payload.name, input: call.content?.toolInput }] });
    return pending.kind === 'script' || !call.id ? [asked] : [asked, call];
  }

  if (!memory.replying) memory.askedAt = at;
  const pending = memory.pending?.find(({ id }) => id === payload.call_id);
  memory.pending = memory.pending?.filter((other) => other !== pending);
  if (pending) return answered(pending, payload, place, at);
  const skill =
    payload.role === 'user' ? /^<skill>\s*<name>([^<]*)/.exec(prose(payload.content) ?? '')?.[1] : undefined;
  return skill ? ownEvent(place, memory, 'update', { skill: word(skill) }) : [];
}

function taskEnd({ error, last_agent_message: response }: Json): Partial<Event> {
  if (!error) return { status: 'ok', content: { response } };
  const { codex_error_info: info, message } = object(error);
  const [[kind, detail] = []] = Object.entries(object(info));
  const details = { 'api_error.status': count(object(detail).http_status_code) };
  return { status: 'error', errorType: word(kind ?? info), details, content: { error: message } };
}

function eventMessage(payload: Json, memory: Memory, place: Place, at: number | undefined): Event[] {
  const item = object(payload.item);
  switch (payload.type) {
    case 'task_started':
      Object.assign(memory, { askedAt: at, replying: false, pending: [] });
      // Some turns have no prompt.
      return ownEvent(place, memory, place.agent ? 'start' : 'update');
    case 'task_complete':
      return ownEvent(place, memory, 'end', taskEnd(payload));
    case 'turn_aborted':
      return ownEvent(place, memory, 'end', { status: 'aborted' });
    case 'item_completed':
      if (item.type !== 'UserMessage') return completed(payload, place);
      return ownEvent(place, memory, place.agent ? 'update' : 'start', {
        append: true,
        content: { prompt: prose(item.content) },
      });
    default:
      return [];
  }
}

function read(row: Json, memory: Memory, file: TranscriptFile, at?: number): Report {
  const payload = object(row.payload);
  if (row.type === 'session_meta') return describeFile(payload, memory);
  if ((count(row.ordinal) ?? Infinity) < (memory.ownFrom ?? 0)) return { events: [] };
  const turnAt = memory.forkedAt && timeIn(payload.turn_id);
  if (turnAt) memory.copied = turnAt < (memory.forkedAt ?? '');
  if (memory.copied) return { events: [] };
  const agent = file.agent ?? memory.agent;
  const named = text(agent ? payload.root_turn_id : payload.turn_id);
  // A command's item can come in the course of a later turn.
  if (payload.type !== 'item_completed') memory.turn = named ?? memory.turn;
  const place = { turn: named ?? memory.turn, agent };
  if (row.type === 'token_usage_record') return { events: usageRecord(payload, memory, place, at) };
  if (row.type === 'response_item') return { events: responseItem(payload, memory, place, at) };
  if (row.type === 'turn_context')
    return { events: ownEvent(place, memory, 'update', { model: text(payload.model) }), folders: texts(payload.cwd) };
  return { events: row.type === 'event_msg' ? eventMessage(payload, memory, place, at) : [] };
}

const reader: TranscriptReader = {
  ignores: IGNORED,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
