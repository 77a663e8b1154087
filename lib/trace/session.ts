// A session's state: the work that is still open, and just enough about sent work to place late events.
import type { Attributes, Facts, Json, TranscriptFile, Usage, WorkType } from '../../adapters/contract.ts';
import type { Content, ContentKind, StoredEvent } from '../privacy/content.ts';
import type { Options, TraceScope } from '../settings/options.ts';

/** Hooks overlap and start out of order, so events wait this long, and ended work waits as long again. */
export const SETTLE_MS = 250;
/** How long a provisional end waits to be confirmed. */
export const CONFIRM_MS = 2000;
/** A transcript row can be written this long before we have the hook that reports the same thing. */
export const HOOK_LAG_MS = 5000;
export const IDLE_MS = 24 * 60 * 60 * 1000;

export interface Work extends Facts {
  type: WorkType;
  id: string;
  start: number;
  /** Its last activity, or its end once it has ended. */
  end: number;
  /** How sure the start is: 0 first seen, 1 a start event, 2 stated by the app, 3 from a stated duration. */
  startRank?: number;
  durationMs?: number;
  approvalAskedAt?: number;
  ended?: 'provisional' | 'reported' | 'incomplete';
  /** When to make its span, if it has ended. */
  dueAt?: number;
  /** It went out as incomplete, and may be corrected. */
  sentBefore?: boolean;
  /** The time of the last event about it. */
  seenAt?: number;
  hook?: string;
  match?: string;
  content?: Content;

  turn?: string;
  turnInferred?: boolean;
  agent?: string;
  spawnedBy?: string;

  /** On the session, a turn or a subagent: the times of the hooks in it, and whether its own start and end had one. */
  heard?: { first: number; last: number; start?: boolean; end?: boolean };
  /** On a turn or subagent: a transcript has spoken of it. */
  transcribed?: boolean;
  /** On a turn or subagent: its calls up to this time were sent, and are no longer remembered one by one. */
  forgottenUntil?: number;
  /** On a turn or subagent: an end with `allSince`. */
  cutOff?: StoredEvent;
  /** On a turn: a later prompt or the session's end means that it cannot go on. */
  superseded?: boolean;
  /** On a turn: some of its model calls are unknown to us. */
  partial?: boolean;
  /** On a turn: the ids that a transcript has for it. */
  aliases?: string[];
  /** On a turn: its place in the session, from 1. */
  number?: number;
  /** On a turn: the app reported no prompt and will report no stop. */
  implied?: boolean;
  background?: boolean;
  totals?: Usage;
  totalCostUsd?: number;
  /** On a turn: one of its calls has tokens and no cost, so a total would be too low. */
  unpriced?: boolean;
  /** Its cost, or a part of its total, comes from a price list. */
  estimated?: boolean;
  skills?: string[];
  /** On a subagent. */
  toolCount?: number;
}

export interface Followed extends TranscriptFile {
  folder: string;
  /** Absent until the file has been seen. */
  offset?: number;
  inode?: number;
  refused?: boolean;
  memory: Json;
}

/** A hook that ended a call which the transcript reports. */
export interface StandIn {
  at: number;
  hook: string;
  match?: string;
}

export interface Session {
  app: string;
  id: string;
  scope: TraceScope;
  workspace: string;
  options: Options;
  resource: Attributes;
  root: Work;
  rootSent?: boolean;
  turnCount: number;
  /** By `keyOf`, oldest first. */
  open: Map<string, Work>;
  sent: Map<string, Work>;
  /** Notes that came before the work they describe. */
  notes: StoredEvent[];
  /** Recent events without an id, to recognise a second delivery. */
  recent: { signature: string; at: number; copy?: string }[];
  /** Subagents' own session ids, each with its subagent's id, or '' if that could not be told. */
  threads: Record<string, string>;
  /** An id that came on a stop before its turn had begun. */
  earlyTurnId?: string;
  transcripts: Followed[];
  standIns?: StandIn[];
  /** Where turns are told by time: the latest stop, whose prompt's hook may be yet to come. */
  lastStop?: Pick<StoredEvent, 'status' | 'provisional'> & { at: number };
  /** When a setting was last widened. Earlier transcript rows stay under the narrower one. */
  allowedSince: Partial<Record<ContentKind | 'transcripts', number>>;
  /** A transcript is ahead of a hook that may be late, so nothing is finished before this time. */
  waitUntil?: number;
}

export function newSession(
  identity: Pick<Session, 'app' | 'id' | 'scope' | 'workspace' | 'options'>,
  at: number,
): Session {
  return {
    ...identity,
    resource: {},
    root: { type: 'session', id: '', start: at, end: at },
    turnCount: 0,
    open: new Map(),
    sent: new Map(),
    notes: [],
    recent: [],
    threads: {},
    transcripts: [],
    allowedSince: {},
  };
}

/** The same work is asked for many times in a row, and V8 would hash each new copy of its key. */
const lastKeys: Partial<Record<WorkType, { id: string; key: string }>> = {};

export function keyOf({ type, id }: Pick<Work, 'type' | 'id'>): string {
  const last = lastKeys[type];
  return last && last.id === id ? last.key : (lastKeys[type] = { id, key: `${type}:${id}` }).key;
}

/** Prefixed, so that no id can be mistaken for a property that every object has. */
export function threadKey(sessionId: string | undefined): string {
  return `#${sessionId}`;
}

export function isParent({ type }: Work): boolean {
  return type === 'turn' || type === 'subagent';
}

export function find(session: Session, type: WorkType, id: string | undefined): Work | undefined {
  if (id === undefined) return undefined;
  const key = keyOf({ type, id });
  return session.open.get(key) ?? session.sent.get(key);
}

export function allOpen(session: Session): Work[] {
  return [...session.open.values()];
}

export function isOpen(session: Session, work: Work): boolean {
  return session.open.has(keyOf(work));
}

export function addWork(session: Session, type: WorkType, id: string, at: number): Work {
  const work: Work = { type, id, start: at, end: at };
  if (type === 'turn') work.number = ++session.turnCount;
  session.open.set(keyOf(work), work);
  return work;
}

export function everyOf(session: Session, type: WorkType): Work[] {
  return [...session.sent.values(), ...session.open.values()].filter((work) => work.type === type);
}

/** Work of this type that has not ended, oldest first. */
export function running(session: Session, type?: WorkType): Work[] {
  return allOpen(session).filter((work) => !work.ended && (type === undefined || work.type === type));
}

/** Running work, then work that was given up on but not yet sent: hooks are taken in before the rows beside them. */
export function unended(session: Session, type: WorkType): Work[] {
  const givenUp = allOpen(session).filter((work) => work.type === type && work.ended === 'incomplete');
  return [...running(session, type), ...givenUp];
}

/** The turn of the moment, for events that name none. */
export function turnAt(session: Session, at: number): Work | undefined {
  const latest = running(session, 'turn').findLast((turn) => turn.start <= at + SETTLE_MS);
  return latest ?? everyOf(session, 'turn').findLast((turn) => turn.start <= at && at <= turn.end);
}

export const NEXT_RUN = '+';

/** A subagent that is given more to do after its end has a span for each run. This is the one under way at a time. */
export function runAt(session: Session, id: string | undefined, at: number): Work | undefined {
  const run = find(session, 'subagent', id);
  return (run && at > run.end && runAt(session, run.id + NEXT_RUN, at)) || run;
}

/** From its parent up to its turn. The session is not included. */
export function ancestorsOf(session: Session, work: Work): Work[] {
  const chain: Work[] = [];
  for (let child = work; ;) {
    const parent =
      find(session, 'tool', child.spawnedBy) ??
      find(session, 'subagent', child.agent) ??
      find(session, 'turn', child.turn);
    if (!parent) return chain;
    if (parent === work || chain.includes(parent)) {
      // Events that name each other as parents would otherwise leave the tree.
      child.spawnedBy = child.agent = undefined;
      return ancestorsOf(session, work);
    }
    chain.push((child = parent));
  }
}

export function turnOf(session: Session, work: Work): Work | undefined {
  return [work, ...ancestorsOf(session, work)].find(({ type }) => type === 'turn');
}
