// Whose file a rollout is, and which of its rows were copied from another.
import type { Json, Report } from '../contract.ts';
import { count, object, text, texts, word } from '../values.ts';
import type { Calls } from './items.ts';
import { FROM_ZERO, type Replies } from './usage.ts';

export interface Thread extends Calls, Replies {
  /** Set in a subagent's file. The reviewer of /review is none: its hooks report it as the session's own turn. */
  agent?: string;
  parentAgent?: string;
  role?: string;
  /** Codex started it for itself, as it does the approval reviewer. */
  isInternal?: boolean;
  isReviewer?: boolean;
  /** The ordinal of the first row that is no copy. */
  ownFrom?: number;
  /** Set while rows are copies: when the last was written, and whether they have turn ids. */
  copying?: { at?: number; hasTurnIds?: boolean };
}

/** A history is copied in one go, so in the formats with no turn ids a pause marks its end. */
const COPY_PAUSE_MS = 1000;

/** The part of a version 7 UUID that is its time, and sorts as it does. */
function timeIn(id: unknown): string | undefined {
  return /^[\da-f]{8}-[\da-f]{4}(?=-7)/.exec(text(id) ?? '')?.[0];
}

export function describeThread(payload: Json, thread: Thread, at: number | undefined): Report {
  const id = text(payload.id);
  if (thread.thread) {
    // A copy begins with the first row of its source. Old versions give no other sign of a fork.
    if (id !== thread.thread && thread.ownFrom === undefined && !thread.replies) thread.copying ??= { at };
    return { events: [] };
  }
  const { subagent } = object(payload.source);
  const { thread_spawn: spawn, other } = object(subagent);
  const parent = text(payload.parent_thread_id ?? object(spawn).parent_thread_id);
  const session = text(payload.session_id) ?? parent ?? id;
  const ownFrom = count(payload.subagent_history_start_ordinal);
  const isReviewer = subagent === 'review';
  Object.assign(thread, {
    thread: id,
    agent: parent && !isReviewer ? id : undefined,
    parentAgent: parent === session ? undefined : parent,
    role: word(payload.agent_role ?? other ?? subagent) ?? 'default',
    isInternal: other !== undefined,
    isReviewer,
    ownFrom,
    copying: payload.forked_from_id && ownFrom === undefined && !payload.history_base ? { at } : undefined,
    expected: payload.forked_from_id || payload.history_base ? undefined : FROM_ZERO,
    legacy: payload.history_mode === 'legacy',
    provider: word(payload.model_provider),
  } satisfies Thread);
  const { repository_url: remote, branch } = object(payload.git);
  return {
    events: [],
    session,
    folders: texts(payload.cwd),
    repo: { remote: text(remote), branch: text(branch) },
    resource: {
      'coding_agent.app.version': word(payload.cli_version),
      'coding_agent.app.entrypoint': word(payload.originator),
    },
  };
}

/** Copied rows get new times, but their turns keep ids that are older than the thread's. */
export function isCopy(row: Json, thread: Thread, at: number | undefined): boolean {
  if ((count(row.ordinal) ?? Infinity) < (thread.ownFrom ?? 0)) return true;
  const { copying } = thread;
  if (!copying) return false;
  const [turnAt, threadAt] = [timeIn(object(row.payload).turn_id), timeIn(thread.thread)];
  const isPaused = !copying.hasTurnIds && (at ?? 0) - (copying.at ?? Infinity) > COPY_PAUSE_MS;
  const isOwn = turnAt && threadAt ? turnAt >= threadAt : isPaused;
  thread.copying = isOwn ? undefined : { at, hasTurnIds: copying.hasTurnIds || Boolean(turnAt && threadAt) };
  return !isOwn;
}
