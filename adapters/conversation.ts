// What a transcript's reader remembers between rows: the turn, and the calls and commands that are under way.
import { ended, type Call, type Result } from './calls.ts';
import type { Event, Json, Place } from './contract.ts';
import { object, withAdded } from './values.ts';

export interface Conversation extends Json {
  /** The id of the row that began the turn. */
  turn?: string;
  /** The last reply asked for no tool. */
  answered?: boolean;
  /** Calls that await their result, whose row has only the id. */
  calls?: { id?: string; name: string; startedAt?: number }[];
  /** Commands that run on after their call. */
  shells?: { shell: string; call: Call }[];
}

export function turnEvent({ turn }: Conversation, phase: Event['phase'], facts?: Partial<Event>): Event {
  return { ...facts, type: 'turn', phase, id: turn, background: true };
}

/** With no prompt, the agent went on by itself, as it does when a background subagent ends. */
export function beginTurn(memory: Conversation, id: string | undefined, prompt?: string): Event {
  memory.turn = id;
  memory.answered = false;
  return turnEvent(memory, 'start', prompt === undefined ? { automatic: true } : { content: { prompt } });
}

/** A message that is typed in the course of a turn joins it. */
export function joinTurn(memory: Conversation, prompt: string | undefined): Event {
  return turnEvent(memory, 'update', { append: true, content: { prompt } });
}

/** A subagent's work stays with it, whichever turn is running. */
export function turnOrAgent({ turn }: Conversation, agent: string | undefined): Place {
  return agent ? { agent } : { turn };
}

/** The running command that a call looks at: by Copilot's `shellId`, or Gemini's `pid`. */
export function watchedBy({ shells }: Conversation, { content }: Call): string | undefined {
  const { shellId, pid } = object(content?.toolInput);
  return shells?.find(({ shell }) => shell === String(shellId ?? pid))?.call.id;
}

export function beginCall(memory: Conversation, call: Call, startedAt: number | undefined): Event {
  memory.calls = withAdded(memory.calls, { id: call.id, name: call.name, startedAt });
  return { ...call, phase: 'start', watches: watchedBy(memory, call) };
}

export function takeCall(memory: Conversation, id: unknown): Call | undefined {
  const call = memory.calls?.find((each) => each.id === id);
  memory.calls = memory.calls?.filter((each) => each !== call);
  return call && { ...call, type: 'tool' };
}

/** An interrupt gives no result to the calls that it cuts short. */
export function interruptCalls(place: Place): Event {
  return { ...place, type: 'tool', phase: 'end', allSince: 0, status: 'error', errorType: 'interrupted' };
}

/** Remembers a command that runs on, with none of its text. */
export function keepShell(memory: Conversation, { id, name, turn, agent }: Call, shell: string | undefined): void {
  if (!shell) return;
  const others = memory.shells?.filter((each) => each.shell !== shell);
  memory.shells = withAdded(others, { shell, call: { type: 'tool', id, name, turn, agent } });
}

export function endShell(memory: Conversation, shell: unknown, how: Pick<Result, 'exitCode' | 'errorType'>): Event[] {
  const running = memory.shells?.find((each) => each.shell === shell);
  if (!running) return [];
  memory.shells = memory.shells?.filter((each) => each !== running);
  return [ended(running.call, { ...how, output: undefined })];
}
