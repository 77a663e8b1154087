// OpenCode's events make sense only together, so one process reads them all and remembers what is under way.
import type { Event, Json, Place } from '../contract.ts';
import type { Retries } from '../timing.ts';
import { text } from '../values.ts';

/** An assistant message: one model call and the tools that it asked for. */
export interface Message {
  info: Json;
  place: Place;
  /** The latest version of each part, by id. */
  parts: Map<unknown, Json>;
  /** By call id. */
  approvals: Map<unknown, { askedAt?: number; answeredAt?: number }>;
  windowTokens?: number;
  /** When the first try was sent, and when the latest was. */
  requestedAt?: number;
  triedAt?: number;
  /** When the latest try failed, until the next is sent. */
  failedAt?: number;
  retries?: Retries;
  firstOutputAt?: number;
}

export interface Chat {
  id?: string;
  info: Json;
  /** For a child session: the tool part that gave it its task. */
  spawnedBy?: string;
  /** The ids of the prompts that are not yet answered. More than one means that the user has queued some. */
  prompts: string[];
  messages: Map<unknown, Message>;
  /** Open permission questions by id, each with the call that it is about. */
  questions: Map<unknown, unknown>;
  /** The latest time that an event stated, for those that state none. */
  lastAt?: number;
}

const chats = new Map<unknown, Chat>();

export function chatOf(id: unknown): Chat {
  const chat = chats.get(id) ?? { id: text(id), info: {}, prompts: [], messages: new Map(), questions: new Map() };
  chats.set(id, chat);
  return chat;
}

/** The session that the user started. */
export function rootOf(chat: Chat, depth = 0): Chat {
  return chat.info.parentID && depth < chats.size ? rootOf(chatOf(chat.info.parentID), depth + 1) : chat;
}

/** A prompt is a turn, or in a child session one run of a subagent. */
export function workOf(chat: Chat, prompt: string): Pick<Event, 'type' | 'id' | 'callId' | 'spawnedBy'> {
  return chat.info.parentID
    ? { type: 'subagent', id: prompt, callId: chat.id, spawnedBy: chat.spawnedBy }
    : { type: 'turn', id: prompt };
}
