// A fork begins with a copy of the history that it came from. Each kind of fork shows that in its own way.
import type { Json, Totals } from '../contract.ts';
import { object, text, time, word } from '../values.ts';

export interface Copying extends Json {
  copied?: boolean;
  /** The file has had a row of the conversation. */
  hasRows?: boolean;
  /** When a headless session was asked for its first turn. That is written before the copies. */
  openedAt?: number;
  /** A forked subagent has not been given its own task yet. */
  awaitsTask?: boolean;
  /** The session that was forked, and the time of the last row that was copied from it. */
  origin?: { session?: string; at: number };
  /** When the first row was written, if all its history was written with it. */
  restampedAt?: number;
}

const FORK_TASK = '<fork-boilerplate>';
const COPYING_MS = 20;

/** A headless resume in 1.0 starts a new session. Its copies get new times, and prompts that were text become blocks. */
function isRestamped(row: Json, memory: Copying, at: number): boolean {
  if (!text(row.version)?.startsWith('1.') || row.isSidechain) return false;
  const { content } = object(row.message);
  const isBlock = Array.isArray(content) && content.length === 1 && object(content[0]).type === 'text';
  if (row.parentUuid === null && row.type === 'user' && isBlock) memory.restampedAt = at;
  if (typeof content === 'string') memory.restampedAt = undefined;
  return at < (memory.restampedAt ?? 0) + COPYING_MS;
}

/** `--fork-session` gives its copies its own session id and first prompt id, and leaves their other ids alone. */
function isForked(row: Json, memory: Copying, at: number): boolean {
  const session = word(row.requestSessionId);
  if (row.turnPromptId) memory.copied = row.turnPromptId !== row.promptId;
  else if (at >= (memory.openedAt ?? Infinity)) memory.copied = false;
  if (row.type === 'assistant' && object(row.message).model !== '<synthetic>')
    memory.copied = session !== undefined && session !== row.sessionId;
  // Only what follows the last compaction is copied.
  const isCopy = memory.copied || (row.subtype === 'compact_boundary' && !memory.hasRows);
  if (!isCopy) return false;
  const { origin } = memory;
  memory.origin = { session: session ?? origin?.session, at: Math.max(origin?.at ?? 0, at) };
  return true;
}

export function isSessionCopy(row: Json, memory: Copying, at: number | undefined): boolean {
  if (row.type === 'queue-operation' && !memory.hasRows) memory.openedAt ??= at;
  if (at === undefined || !(row.message || row.subtype || row.attachment)) return false;
  // `/branch` marks each copy.
  const isCopy = Boolean(row.forkedFrom) || isForked(row, memory, at) || isRestamped(row, memory, at);
  memory.hasRows = true;
  return isCopy;
}

export function isSubagentCopy(row: Json, memory: Copying): boolean {
  if (row.type === 'fork-context-ref') memory.awaitsTask = true;
  // Requests are never copied.
  else if (memory.awaitsTask) memory.awaitsTask = row.type !== 'api-request' && !isForkTask(row);
  return memory.awaitsTask === true;
}

/** The row also answers the copy of the call that made the fork. */
export function isForkTask(row: Json): boolean {
  const { content } = object(row.message);
  return Array.isArray(content) && content.some((block) => text(object(block).text)?.startsWith(FORK_TASK));
}

/** `--fork-session` goes on with the other session's count, which then began before the copies end. */
export function inheritanceOf(row: Json, { origin }: Copying, path: string): Totals['inherited'] {
  if (!origin || (time(row.startTime) ?? Infinity) > origin.at) return undefined;
  return { path: path.replace(/[^\\/]*$/, `${origin.session ?? 'unknown'}.jsonl`), before: origin.at };
}
