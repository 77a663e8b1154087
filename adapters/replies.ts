// What the transcript readers of Gemini CLI, Qwen Code and Copilot CLI share.
import type { Call } from './calls.ts';
import type { Event, Json, Place } from './contract.ts';

const MAX_CALLS = 200;

export interface Conversation extends Json {
  /** The id of the row that began the turn. */
  turn?: string;
  /** The last reply asked for no tool. */
  answered?: boolean;
  /** Calls that await their result, whose row has only the id. */
  calls?: { id?: string; name: string; startedAt?: number }[];
}

export function turnEvent({ turn }: Conversation, phase: Event['phase'], facts?: Partial<Event>): Event {
  return { ...facts, type: 'turn', phase, id: turn, background: true };
}

/** With no prompt, the agent went on by itself, as it does when a background subagent ends. */
export function beginTurn(memory: Conversation, id: string | undefined, prompt?: string): Event {
  memory.turn = id;
  memory.answered = false;
  return prompt === undefined
    ? turnEvent(memory, 'update', { opens: true, details: { 'turn.automatic': true } })
    : turnEvent(memory, 'start', { opens: true, content: { prompt } });
}

/** A subagent's work stays with it, whichever turn is running. */
export function placeOf({ turn }: Conversation, agent: string | undefined): Place {
  return agent ? { agent } : { turn };
}

export function beginCall(memory: Conversation, call: Call, startedAt: number | undefined): Event {
  memory.calls = [...(memory.calls ?? []).slice(-MAX_CALLS), { id: call.id, name: call.name, startedAt }];
  return { ...call, phase: 'start' };
}

export function takeCall(memory: Conversation, id: unknown): Call | undefined {
  const call = memory.calls?.find((each) => each.id === id);
  memory.calls = memory.calls?.filter((each) => each !== call);
  return call && { ...call, type: 'tool' };
}
