// Codex's transcript, the "rollout": one file for the session, and one for each subagent or reviewer.
import { COMPACTION, withoutOwner } from '../common.ts';
import type { Event, Json, Place, Report, TranscriptFile, TranscriptReader } from '../contract.ts';
import { amount, count, list, object, prose, text, texts, time, word } from '../values.ts';
import { interruptCalls, readCall, readOutput, readToolItem } from './items.ts';
import { itemIn } from './legacy.ts';
import { describeThread, isCopy, type Thread } from './thread.ts';
import { replyNote, skipTotal, tokenCount, usageRecord } from './usage.ts';

interface Memory extends Thread, Json {
  /** The session's turn, also in a subagent's file. */
  turn?: string;
  /** The file marks each turn's start and end. Up to 0.92 none does. */
  marksTurns?: boolean;
  /** The thread's own turn, as Codex names it. */
  task?: string;
  taskAt?: number;
  /** What the turn has had so far. */
  progress?: 'nothing' | 'work' | 'compaction' | 'prompt';
  /** The last reply asked for no tool. */
  isAnswer?: boolean;
  /** The oldest versions write a reply's rows after its tokens. */
  rowsFollow?: boolean;
  /** A /review is under way. Its work is in the reviewer's file, which before 0.144 may be a session of its own. */
  review?: 'here' | 'elsewhere';
}

// Other rows say all that these do.
const IGNORED =
  /^\{[^{]*?"type":"(world_state|event_msg","payload":\{"type":"(agent_(message|reasoning)|item_completed[^{]*\{"type":"(AgentMessage|Reasoning)))"/;

/** How every text that OpenAI has encrypted begins. */
const CIPHERTEXT = 'gAAAAA';

const placeIn = ({ turn, agent }: Memory): Place => ({ turn, agent });

/** An event of the turn, or in a subagent's file of the subagent. */
function ownEvents(memory: Memory, phase: Event['phase'], facts?: Partial<Event>): Event[] {
  const { turn, agent, model } = memory;
  if (agent) return [{ type: 'subagent', phase, id: agent, turn, agent: memory.parentAgent, model, ...facts }];
  const details = { 'turn.review': memory.isReviewer || undefined, ...facts?.details };
  return turn ? [{ type: 'turn', phase, id: turn, background: true, model, ...facts, details }] : [];
}

function beginTask(memory: Memory, task: string, rootTurn: unknown, at: number | undefined): Event[] {
  const turn = memory.agent ? text(rootTurn) : task;
  Object.assign(memory, { task, turn, taskAt: at, askedAt: at, repliedAt: undefined, progress: 'nothing' });
  Object.assign(memory, { isAnswer: false, rowsFollow: false });
  return memory.agent ? ownEvents(memory, 'start', { name: memory.role }) : [];
}

function prompted(memory: Memory, content: unknown, at: number | undefined): Event[] {
  const begun = memory.marksTurns ? [] : beginTask(memory, `@${at}`, undefined, at);
  // A message that is typed in the course of a turn joins it.
  const phase = memory.agent || memory.progress === 'prompt' ? 'update' : 'start';
  memory.progress = 'prompt';
  if (!memory.repliedAt) memory.askedAt = at;
  // The approval reviewer's prompt quotes the whole conversation, with files and tool output.
  const prompt = memory.isInternal ? undefined : prose(content);
  return [...begun, ...ownEvents(memory, phase, { append: true, content: { prompt } })];
}

function endTask(memory: Memory, facts: Partial<Event>): Event[] {
  const isAutomatic = !memory.agent && memory.progress === 'work';
  const start = isAutomatic ? ownEvents(memory, 'start', { automatic: true, at: memory.taskAt }) : [];
  return [...start, ...ownEvents(memory, 'end', facts)];
}

function outcomeOf({ error, last_agent_message: response, time_to_first_token_ms: waited }: Json): Partial<Event> {
  const attributes = { 'coding_agent.time_to_first_token_ms': amount(waited) };
  if (!error) return { status: 'ok', attributes, content: { response } };
  const { codex_error_info: info, message } = object(error);
  const [[kind, detail] = []] = Object.entries(object(info));
  const details = { 'api_error.status': count(object(detail).http_status_code) };
  return { status: 'error', errorType: word(kind ?? info), details, content: { error: message } };
}

/** Where turns have no marked end, any answer may be the last. */
function mayEnd(memory: Memory, response?: string): Event[] {
  if (memory.marksTurns || !memory.isAnswer) return [];
  return ownEvents(memory, 'end', { status: 'ok', provisional: true, content: { response } });
}

/** OpenAI encrypts the task that a model gives a subagent, and then only its heading can be read. */
function taskIn({ type, content }: Json): string | undefined {
  const heading = type === 'agent_message' ? prose(content) : undefined;
  if (!heading?.startsWith('Message Type: NEW_TASK')) return undefined;
  const task = text(object(list(content).at(-1)).encrypted_content);
  return task && !task.startsWith(CIPHERTEXT) ? task : heading;
}

function responseItem(payload: Json, memory: Memory, at: number | undefined): Event[] {
  const place = placeIn(memory);
  const said = (content: Event['content']): Event => {
    if (!memory.rowsFollow) memory.repliedAt = at;
    return replyNote(memory, place, content, memory.rowsFollow ? -1 : 0);
  };
  if (payload.type === 'reasoning') return [said({ thinking: prose(payload.summary) ?? prose(payload.content) })];
  if (payload.role === 'assistant') {
    const response = prose(payload.content);
    memory.isAnswer = true;
    return [said({ response }), ...mayEnd(memory, response)];
  }
  if (text(payload.type)?.endsWith('_call')) {
    const [shown, events] = readCall(payload, memory, place, at);
    memory.isAnswer = false;
    return [said({ toolCalls: [shown] }), ...events];
  }

  if (!memory.repliedAt) memory.askedAt = at;
  if (payload.call_id) return readOutput(payload, memory, place, at);
  const task = memory.agent && taskIn(payload);
  if (task) return prompted(memory, task, at);
  const skill = payload.role === 'user' && /^<skill>\s*<name>([^<]*)/.exec(prose(payload.content) ?? '')?.[1];
  return skill ? ownEvents(memory, 'update', { skill: word(skill) }) : [];
}

function itemEvents(item: Json, payload: Json, memory: Memory, at: number | undefined): Event[] {
  const place = placeIn(memory);
  if (item.type === 'UserMessage') return prompted(memory, item.content, at);
  if (item.type === 'ContextCompaction') {
    if (memory.progress !== 'prompt') memory.progress = 'compaction';
    const id = text(item.id) ?? `${memory.thread}@${at}`;
    const facts = { id, match: [COMPACTION.name, place.agent], startedAt: time(payload.started_at_ms) };
    return [{ ...COMPACTION, ...place, ...facts, phase: 'end', status: 'ok' }];
  }
  // A command's item can come in the course of a later turn.
  if (!place.agent && memory.marksTurns) place.turn = text(payload.turn_id) ?? place.turn;
  return readToolItem(item, payload, memory, place, at);
}

function eventMessage(payload: Json, memory: Memory, at: number | undefined): Event[] {
  switch (payload.type) {
    case 'task_started':
      memory.marksTurns = true;
      memory.windowTokens = count(payload.model_context_window);
      return beginTask(memory, text(payload.turn_id) ?? `@${at}`, payload.root_turn_id, at);
    case 'task_complete':
      return endTask(memory, outcomeOf(payload));
    case 'turn_aborted':
      return [...interruptCalls(memory, placeIn(memory)), ...endTask(memory, { status: 'aborted' })];
    case 'token_count': {
      const isAhead = !memory.marksTurns && !memory.repliedAt;
      const calls = tokenCount(object(payload.info), memory, placeIn(memory), at);
      if (calls.length === 0) return [];
      memory.rowsFollow = isAhead;
      return isAhead ? calls : [...calls, ...mayEnd(memory)];
    }
    case 'thread_settings_applied': {
      const tier = word(object(payload.thread_settings).service_tier);
      memory.tier = tier === 'default' || tier === 'auto' ? undefined : tier;
      return [];
    }
    case 'thread_name_updated':
      return memory.agent ? [] : [{ type: 'session', phase: 'update', content: { title: payload.thread_name } }];
    default:
      return [];
  }
}

function turnContext(payload: Json, memory: Memory, at: number | undefined): Event[] {
  const task = text(payload.turn_id);
  Object.assign(memory, { model: text(withoutOwner(text(payload.model) ?? '')), rowsFollow: false });
  // The turn's first row may be damaged.
  return memory.marksTurns && task && task !== memory.task ? beginTask(memory, task, payload.root_turn_id, at) : [];
}

function eventsOf({ type }: Json, payload: Json, memory: Memory, at: number | undefined): Event[] {
  if (type === 'token_usage_record') return usageRecord(payload, memory, placeIn(memory), at);
  if (type === 'response_item') return responseItem(payload, memory, at);
  if (type === 'turn_context') return turnContext(payload, memory, at);
  if (type === 'compacted' && text(payload.message))
    return [replyNote(memory, placeIn(memory), { summary: payload.message })];
  return type === 'event_msg' ? eventMessage(payload, memory, at) : [];
}

/** During a /review the session's file echoes some of the reviewer's rows. */
function isEcho(row: Json, payload: Json, item: unknown, memory: Memory): boolean {
  const { type } = payload;
  if (item === 'EnteredReviewMode') memory.review = payload.turn_id ? 'here' : 'elsewhere';
  // Only the session's own turns have this row, so the review was cut off.
  if (row.type === 'turn_context') memory.review = undefined;
  if (!memory.review || type === 'thread_settings_applied') return false;
  const ends = type === 'task_complete' || type === 'turn_aborted';
  const isEchoed = memory.review === 'elsewhere' || !(ends || type === 'task_started' || item === 'UserMessage');
  if (type === 'task_started') memory.marksTurns = true;
  if (ends || (!memory.marksTurns && payload.role === 'assistant')) memory.review = undefined;
  return isEchoed;
}

function read(row: Json, memory: Memory, _file: TranscriptFile, at?: number): Report {
  const payload = object(row.payload);
  if (row.type === 'session_meta') return describeThread(payload, memory, at);
  if (isCopy(row, memory, at)) {
    if (payload.type === 'token_count') skipTotal(object(payload.info), memory);
    return { events: [] };
  }
  const item = row.type === 'event_msg' ? itemIn(payload) : undefined;
  if (isEcho(row, payload, item?.type, memory)) return { events: [] };
  const events = item ? itemEvents(item, payload, memory, at) : eventsOf(row, payload, memory, at);
  // A turn is announced with its first work, since only its prompt tells whether it may be traced.
  if (memory.progress === 'nothing' && !memory.agent && events.some(({ turn }) => turn === memory.turn)) {
    memory.progress = 'work';
    events.unshift(...ownEvents(memory, 'update', { at: memory.taskAt }));
  }
  return { events, folders: row.type === 'turn_context' ? texts(payload.cwd) : undefined };
}

const reader: TranscriptReader = {
  ignores: IGNORED,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
