// Which conversation, turn and call a payload is about.
import type { Event, Json } from '../contract.ts';
import { text } from '../values.ts';

export function conversationOf(payload: Json): string | undefined {
  return text(payload.conversation_id) ?? text(payload.session_id);
}

// The generation id equals the conversation id on subagent events and all through a headless run.
export function turnOf(payload: Json): string | undefined {
  const generation = text(payload.generation_id);
  return generation === conversationOf(payload) ? undefined : generation;
}

// A call id can be two ids on two lines: Cursor's, then the provider's.
export function idLine(value: unknown, line = 0): string | undefined {
  return text(text(value)?.split('\n', 2)[line]);
}

export function parentOf(payload: Json): Pick<Event, 'turn' | 'agent' | 'impliesTurn'> {
  const turn = turnOf(payload);
  const headless = turn === undefined && text(payload.generation_id) !== undefined;
  return { turn, agent: idLine(payload.parent_tool_call_id), impliesTurn: headless };
}
