// What the reader remembers of one conversation: the session's own, or a subagent's.
import type { Event, Json } from '../contract.ts';
import type { Retries } from '../timing.ts';
import { text } from '../values.ts';

export interface Reply {
  id: string;
  /** What its rows have in common. */
  key: string;
  input?: number;
  /** The time of its last row. */
  at?: number;
  /** How long its rows with no stop reason are. */
  chars: number;
  hasCalls: boolean;
}

export interface Thread extends Json {
  agent?: string;
  turn?: string;
  /** The latest that a row named. A command gets one too, so it need not be a turn's. */
  promptId?: string;
  /** Absent before the first prompt. After `answered`, a stop hook can still send the model on. */
  state?: 'working' | 'answered' | 'stopped';
  /** The reply whose rows are coming in. */
  reply?: Reply;
  /** The id that the last reply came with. */
  lastGivenId?: string;
  /** When the model was last given something to answer. */
  askedAt?: number;
  requests?: { id: string; at: number }[];
  /** The failed attempts at the next reply. */
  retries?: Retries;
  /** Calls that await their result, whose row has only the id. */
  calls?: { id: string; holdsFile: boolean; agentType?: string; promptChars?: number }[];
  /** Commands and subagents that run on in the background, with the calls that started them. */
  tasks?: { task: string; id: string; turn?: string; isSubagent?: boolean }[];
}

/** An event of the turn, or in a subagent's thread of the subagent. */
export function ownEvent({ turn, agent }: Thread, phase: Event['phase'], facts: Partial<Event>): Event {
  return agent
    ? { type: 'subagent', phase, id: agent, turn, ...facts }
    : { type: 'turn', phase, id: turn, background: true, ...facts };
}

/** A reply has a row for each block, with tool results between them, so it ends only when something else begins. */
export function endReply(thread: Thread): Event[] {
  const { reply, turn, agent } = thread;
  thread.reply = undefined;
  return reply ? [{ type: 'llm', phase: 'end', id: reply.id, turn, agent, at: reply.at }] : [];
}

/** Begins a turn, or a subagent's task. Older releases have no prompt ids, so a row's own id stands in. */
export function beginRun(thread: Thread, row: Json, facts: Partial<Event>): Event[] {
  const earlier = endReply(thread);
  thread.turn = thread.promptId ?? (thread.agent ? undefined : text(row.uuid));
  thread.state = 'working';
  return [...earlier, ownEvent(thread, 'start', facts)];
}

export function endRun(thread: Thread, facts: Partial<Event>): Event[] {
  if (!thread.state) return [];
  thread.state = 'stopped';
  thread.retries = undefined;
  return [...endReply(thread), ownEvent(thread, 'end', facts)];
}
