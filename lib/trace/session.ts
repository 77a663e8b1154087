// A session's state: the work that is still open, and just enough about sent work to place late events.
// docs/tracing.md explains the life cycle and the words.
import type {
  Attributes,
  Facts,
  Json,
  Status,
  Totals,
  TranscriptFile,
  Usage,
  WorkType,
} from '../../adapters/contract.ts';
import type { Content, ContentKind, StoredEvent } from '../privacy/content.ts';
import type { Options, TraceScope } from '../settings/options.ts';

/** Hooks overlap and start out of order, so events wait this long, and ended work waits as long again. */
export const SETTLE_MS = 250;
/** How long an end waits to be confirmed by the other source. */
export const CONFIRM_MS = 2000;
/** A transcript row can be written this long before we have the hook that reports the same thing. */
export const HOOK_LAG_MS = 5000;
export const IDLE_MS = 24 * 60 * 60 * 1000;

export const UNACCOUNTED = 'coding_agent.unaccounted';

/** `stopped` is an end that may yet be taken back. `abandoned` work never reported an end. */
export type State = 'running' | 'stopped' | 'ended' | 'abandoned';

/** A class only so that all work has one shape, which V8 reads several times faster. It is stored as plain JSON. */
export class Work implements Facts {
  state: State = 'running';
  /** Its last activity, or its end once it has one. */
  end: number;
  /** How sure the start is: 0 first seen, 1 a start event, 2 stated by the app, 3 from a stated duration. */
  startRank?: number;
  durationMs?: number;
  approvalAskedAt?: number;
  content?: Content;
  withheld?: boolean;

  name?: string;
  callId?: string;
  model?: string;
  provider?: string;
  status?: Status;
  errorType?: string;
  exitCode?: number;
  usage?: Usage;
  partial?: boolean;
  outputAtLeast?: number;
  windowTokens?: number;
  costUsd?: number;
  skill?: string;
  mcpServer?: string;
  ranMs?: number;
  details?: Attributes;
  attributes?: Attributes;

  /** When to make its span, once it is not running. */
  dueAt?: number;
  /** It waits for an event and not for a time, so nobody should wait for it. */
  parked?: boolean;
  /** A later prompt or the session's end means that it cannot go on. */
  superseded?: boolean;
  /** It went out as incomplete, and may be corrected. */
  sentBefore?: boolean;

  hook?: string;
  /** The times of the hooks in it, and whether its own start and end had one. */
  heard?: { first: number; last: number; start?: boolean; end?: boolean };
  /** A transcript has spoken of it, or has given its end. */
  transcribed?: 'begun' | 'ended';

  match?: string;
  link?: string;
  turn?: string;
  turnInferred?: boolean;
  agent?: string;
  spawnedBy?: string;
  /** In the turn scope: work beneath it has been sent, so it has to stay in that trace. */
  pinned?: boolean;
  background?: boolean;

  // Turns and subagents.
  /** An end with `allSince`. */
  cutOff?: StoredEvent;
  /** What its next model call will be the first to see. */
  unanswered?: { prompt?: string; results: ToolResult[] };
  /** The models that have read from their cache. The session holds those of the main conversation. */
  cachedModels?: string[];
  toolCount?: number;
  /** An untimed transcript has been read for it. */
  hasReplies?: boolean;

  // Turns.
  /** Its place in the session, from 1. */
  number?: number;
  /** The ids that a transcript has for it. */
  aliases?: string[];
  /** Cursor reported no prompt and will report no stop. */
  implied?: boolean;
  totals?: Usage;
  totalCostUsd?: number;
  /** The figures that one of its model calls lacks. `partial` says that whole calls may be missing. */
  lacks?: (keyof Usage | 'cost')[];
  /** Its cost, or a part of its total, comes from a price list. */
  estimated?: boolean;
  skills?: string[];

  constructor(
    readonly type: WorkType,
    public id: string,
    public start: number,
  ) {
    this.end = start;
  }
}

export interface ToolResult {
  id: string;
  callId?: string;
  name?: string;
  start: number;
  isFile: boolean;
  response: string;
}

/** For `replay`: the copy of each transcript by the path that it had, and what to add to its times. */
export interface Saved {
  folder: string;
  copies: Record<string, string>;
  shiftMs: number;
}

/** One of the session's transcripts, and how far it has been read. */
export interface Followed extends TranscriptFile {
  /** The agent's own folder. */
  folder: string;
  /** No hook named it. */
  isFound?: boolean;
  /** The path of a description that has yet to be read. */
  description?: string;
  folderIn?: string;
  offset?: number;
  inode?: number;
  memory: Json;
  /** The time of the last row that was read, or else of the first. */
  at?: number;
  promptAt?: number;
  /** Rows up to this time or offset were traced before, and only inform the reader. */
  tracedUntil?: { at?: number; offset?: number };
  /** Its own work has begun, so no copied history can follow. */
  isOwn?: boolean;
  /** What the settings allow in the rows' folder. The folder is kept only with content on, which needs it. */
  allowed?: { denied: ContentKind[]; folders?: string[] } | 'nothing';
  /** The last reading stopped at a row that was newer than the hooks taken in. */
  isAhead?: boolean;
  /** Why the last attempt to read it failed. */
  error?: string;
}

/** Our count of the session's tokens, by model, to set against the agent's own. */
export interface Ledger {
  /** Up to the agent's last totals, and since. */
  settled: Record<string, Usage>;
  fresh: Record<string, Usage>;
  /** The latest calls, since a reply's every row repeats its usage. */
  recent: { id?: string; usage: Usage }[];
  /** Some work since the last totals was not traced. */
  hasGap?: boolean;
  /** Totals have no time of their own, so they wait for other files' rows from before their own file's next work. */
  pending?: { totals: Totals; at: number; path: string };
  since?: number;
  settlements: number;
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
  /** Open work and the remnants of sent work, by id, oldest first. */
  known: Record<WorkType, Map<string, Work>>;
  open: Set<Work>;
  /** By `idKey`: how often an id has been used again. */
  reruns: Partial<Record<WorkType, Record<string, number>>>;
  /** Notes that came before the work they describe. */
  notes: StoredEvent[];
  /** Recent events without an id, to recognise a second delivery. */
  recent: { signature: string; at: number; copy?: string }[];
  /** Subagents' own session ids, each with its subagent's id, or '' if that could not be told. */
  threads: Record<string, string>;
  /** An id that Cursor put on a stop before its turn had begun. */
  earlyTurnId?: string;

  transcripts: Followed[];
  saved?: Saved;
  /** Cursor's transcript. The working folders are kept only with content on, which needs them. */
  untimed?: { folder: string; path: string; folders?: string[]; turnsRead?: number };
  ledger: Ledger;
  /** Hooks that ended a call which the transcript reports under another id. */
  standIns?: { at: number; hook: string; match?: string; isTaken?: boolean }[];
  /** Where turns are told by time: the latest stop, whose prompt's hook may be yet to come. */
  lastStop?: Pick<StoredEvent, 'status' | 'provisional'> & { at: number };
  /** Rows are traced from this time on. Absent since `untracedAt`, the time of a prompt that had no hook. */
  tracedSince?: number;
  untracedAt?: number;
  /** When a setting was last widened. Earlier rows stay under the narrower one. */
  allowedSince: Partial<Record<ContentKind | 'transcripts', number>>;
  /** A transcript is ahead of a hook that may be late, so nothing is finished before this time. */
  waitUntil?: number;
  /** Claude Code and Copilot write their totals after the hook for the session's end. Nobody waits for them. */
  watchUntil?: number;
  /** Rows up to this time were traced under a state that has since been migrated or lost. */
  tracedUntil?: number;
}

export function newSession(
  identity: Pick<Session, 'app' | 'id' | 'scope' | 'workspace' | 'options'>,
  at: number,
): Session {
  return {
    ...identity,
    resource: {},
    root: new Work('session', '', at),
    turnCount: 0,
    known: {
      session: new Map(),
      turn: new Map(),
      subagent: new Map(),
      tool: new Map(),
      llm: new Map(),
      event: new Map(),
    },
    open: new Set(),
    reruns: {},
    notes: [],
    recent: [],
    threads: {},
    transcripts: [],
    ledger: { settled: {}, fresh: {}, recent: [], settlements: 0 },
    allowedSince: {},
  };
}

/** Prefixed, so that no id can be mistaken for a property that every object has. */
export function idKey(id: string | undefined): string {
  return `#${id}`;
}

/** It stands for tokens that only the agent's totals have, so it is no sign of activity and belongs to no turn. */
export function isUnaccounted({ attributes }: Facts): boolean {
  return attributes?.[UNACCOUNTED] === true;
}

export function isPrompt({ type, phase }: Pick<StoredEvent, 'type' | 'phase'>): boolean {
  return type === 'turn' && phase === 'start';
}

export function isParent({ type }: Pick<Work, 'type'>): boolean {
  return type === 'turn' || type === 'subagent';
}

/** The app gave it no id, so it has one from its time. */
export function hasOwnId({ id }: Work): boolean {
  return !id.startsWith('@');
}

export function find(session: Session, type: WorkType, id: string | undefined): Work | undefined {
  return id === undefined ? undefined : session.known[type].get(id);
}

export function everyOf(session: Session, type: WorkType): Work[] {
  return [...session.known[type].values()];
}

export function sentWork({ known, open }: Session): Work[] {
  return Object.values(known).flatMap((byId) => [...byId.values()].filter((work) => !open.has(work)));
}

export function openOf(session: Session, type: WorkType): Work[] {
  return [...session.open].filter((work) => work.type === type);
}

/** Oldest first. */
export function running(session: Session, type: WorkType): Work[] {
  return openOf(session, type).filter(({ state }) => state === 'running');
}

export function addWork(session: Session, type: WorkType, id: string, at: number): Work {
  const work = new Work(type, id, at);
  if (type === 'turn') work.number = ++session.turnCount;
  session.known[type].set(id, work);
  session.open.add(work);
  return work;
}

export function forget(session: Session, work: Work): void {
  session.known[work.type].delete(work.id);
  session.open.delete(work);
}

export function parentOf(session: Session, { spawnedBy, agent, turn }: Work): Work | undefined {
  return find(session, 'tool', spawnedBy) ?? find(session, 'subagent', agent) ?? find(session, 'turn', turn);
}

/** From its parent up to its turn. The session is not included. */
export function ancestorsOf(session: Session, work: Work): Work[] {
  const chain: Work[] = [];
  let parent = parentOf(session, work);
  // `placeInTree` makes no cycle, but a damaged state file may hold one.
  for (; parent && parent !== work && !chain.includes(parent); parent = parentOf(session, parent)) chain.push(parent);
  return chain;
}

export function turnOf(session: Session, work: Work): Work | undefined {
  return [work, ...ancestorsOf(session, work)].find(({ type }) => type === 'turn');
}
