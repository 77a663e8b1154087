// What an adapter tells the core. Events are partial reports about one piece of work: the core merges
// them by id, so they may repeat, come in any order, and come from hooks and transcripts alike.
import type { Setup } from './setup.ts';

export type Json = Record<string, unknown>;
export type Environment = Record<string, string | undefined>;
export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

export type WorkType = 'session' | 'turn' | 'tool' | 'subagent' | 'llm' | 'event';
export type Status = 'ok' | 'error' | 'aborted';

/** Input includes both cache figures, and output includes reasoning. Unknown is absent, never zero. */
export interface Usage {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
}

/** The only places for text that a user, model or tool wrote. The core drops or redacts each one. */
export type ContentSlot =
  | 'prompt'
  | 'title'
  | 'response'
  | 'thinking'
  | 'summary'
  | 'error'
  | 'toolCalls'
  | 'toolInput'
  | 'toolOutput'
  | 'toolError'
  | 'toolResults'
  | 'fileInput'
  | 'fileOutput'
  | 'fileResults'
  | 'repoName'
  | 'repoBranch'
  | 'repoCommit'
  | 'repoRemote';

/** What is known about a piece of work. These are exported whatever the content settings. */
export interface Facts {
  /** The tool's name, the subagent's type, or the whole span name of a model call or event. */
  name?: string;
  /** The id to show for a tool call or model call, if it differs from `id`. */
  callId?: string;
  model?: string;
  provider?: string;
  status?: Status;
  errorType?: string;
  exitCode?: number;
  /** On `llm` only. */
  usage?: Usage;
  /**
   * On `llm`: the agent is known to leave out its input or output, so that is no sign of a new format.
   * On `event`: it made a model call that has no record, so its turn states no total.
   */
  partial?: boolean;
  /** On `llm`: a placeholder that stands where the output should be. */
  outputAtLeast?: number;
  /** The size of the context window. The model calls of the same turn or subagent take it. */
  windowTokens?: number;
  costUsd?: number;
  skill?: string;
  mcpServer?: string;
  /** How long the call ran once the user had answered, where no `durationMs` says. 0 if it was refused. */
  ranMs?: number;
  /** Attributes that get the app's prefix. */
  details?: Attributes;
  /** Attributes that are exported under exactly these keys. */
  attributes?: Attributes;
}

export interface Event extends Facts {
  type: WorkType;
  /** A `note` adds facts to work that other events report, and never makes a span. */
  phase: 'start' | 'update' | 'end' | 'note';
  /**
   * The app's own id. Without one, an end closes the open turn, or the oldest open work with the same `match`.
   * It is a hint: a transcript's `start` that is later than the end of the work with this id begins new work.
   */
  id?: string;
  /**
   * Tells apart work whose `id` is reused. With a `match` and no `id`, it tells a new event from a second delivery of
   * the last. Any value; only a salted fingerprint is kept.
   */
  distinct?: unknown;
  /** Pairs events that share no id. Any value; only a salted fingerprint is kept. */
  match?: unknown;

  /** The turn's id. Without one the work joins its subagent, else the turn of the moment, else the session. */
  turn?: string;
  /** Opens a turn if none is running: for modes in which the app reports no prompt. */
  impliesTurn?: boolean;
  /** On a turn's start: the agent began it by itself, so no prompt was typed and no hook is due. */
  automatic?: boolean;
  /** The id of the subagent that did this work. */
  agent?: string;
  /** On a tool call: where it ran, if the app says. It decides whether content is kept, and is never stored. */
  folder?: string;
  /** On a tool's hook: the call may run in another folder, which only the transcript names. */
  folderUnknown?: boolean;
  /** On a look at a running call: that call's id. What is withheld from one is withheld from both. */
  watches?: string;
  /** On a tool's note: the user is being asked to approve the call. */
  approvalAsked?: boolean;
  /** On a subagent: the id of the tool call that spawned it. */
  spawnedBy?: string;
  /** A name that a call and the subagents that it spawned share, where neither knows the other's id. */
  link?: string;
  /** On a subagent: the session id under which the app reports its work, if not the parent's. */
  thread?: string;

  /** Epoch milliseconds, if the app says. The default is the start of the hook process. */
  at?: number;
  startedAt?: number;
  durationMs?: number;
  /**
   * On an end: another event should confirm it. Later work in a turn or subagent that ended so shows that it went on,
   * as when another hook refuses the stop, or a format has no mark for the last reply.
   */
  provisional?: boolean;
  /**
   * On a turn or a session's end: subagents may go on after it, and will report their own ends.
   * On a tool's end: the command runs on, so its span waits for a second end from the transcript, or the session's.
   */
  background?: boolean;
  /** On an end with no id: it ends all running work of its type, name, turn and subagent that began since this time. */
  allSince?: number;
  /**
   * From a tool's hook: the transcript reports this call under another id, with the same `match`. The hook then gives
   * only the time of the end, unless the transcript cannot be read. With `allSince`: work that only hooks report is dropped.
   */
  standIn?: boolean;

  content?: Partial<Record<ContentSlot, unknown>>;
  /** Adds the content to what earlier events gave, instead of replacing it. */
  append?: boolean;
}

/** Where work belongs. */
export type Place = Pick<Event, 'turn' | 'agent'>;

export interface TranscriptFile {
  /** Absolute, or relative to the agent's own folder. */
  path: string;
  /** The subagent whose work it holds. */
  agent?: string;
}

/** The agent's own running count of what the session has used, subagents included. */
export interface Totals {
  models: { model?: string; usage: Usage }[];
  /** When the count began. A new value means that it began again from zero. */
  since?: number;
  /** The count began from the last totals that this other transcript had before this time. */
  inherited?: { path: string; before: number };
}

/** What one payload or transcript row says. */
export interface Report {
  events: Event[];
  /** Resource attributes, such as `coding_agent.app.version`. */
  resource?: Attributes;
  /** Absent if the app lost it, or if the row does not say. */
  session?: string;
  /** The working folder and workspace roots. A row's hold for the rows that follow it. Never stored. */
  folders?: string[];
  /** From a row: the repository as it then was. */
  repo?: { remote?: string; branch?: string };
  /** From a row. What the session's model calls do not account for becomes a span. */
  totals?: Totals;
}

export interface HookReport extends Report {
  folders: string[];
  /** Any of the session's files. Its others are found from these. */
  transcripts?: TranscriptFile[];
  /** The session id may be a subagent's own, with nothing in the payload to say so. */
  maybeThread?: boolean;
}

/**
 * Gives whole turns by itself, under the ids that the hooks use if they have any. It gets every row of a file from the
 * first, and gives no events for history that it can tell was copied. Each turn begins with a `start`.
 */
export interface TranscriptReader {
  /** Matches the start of lines that are not worth parsing. */
  ignores?: RegExp;
  /** Every answered turn has a model call, and every `usage` has input and output. Less means a new format. */
  countsAllTokens?: boolean;
  /** Model calls can follow a session's last hook, as those of Qwen Code's memory extractor do. */
  worksAfterStop?: boolean;
  /** When a row was written, in epoch milliseconds. A row that does not say has the time of the one before. */
  timeOf(row: Json): number | undefined;
  /**
   * `memory` starts empty for each file and is stored, so it must hold no content. Replace its values; never edit one.
   * `at` is what `timeOf` gave.
   */
  read(row: Json, memory: Json, file: TranscriptFile, at?: number): Report;
}

/** What a file's path says. Its first rows say the session, if the path does not. */
export interface PastFile {
  session?: string;
  file: TranscriptFile;
  /** A JSON document that describes the file's subagent. */
  description?: TranscriptFile;
  /** A file whose text is the working folder, where no row names it. */
  folderIn?: string;
}

/** Where transcripts are, for live tracing and for `import` alike. */
export interface History {
  /** Inside the agent's own folder. They may be links to other places. */
  folders: string[];
  /** Undefined for a file that is no transcript. */
  identify(path: string): PastFile | undefined;
  /** A running session's other files are looked for beside one that a hook named, and anywhere below these folders. */
  near?(path: string, now: number): string[];
  /** What a file's `description` says. It is asked before the rows are read, if it is there by then. */
  describe?(document: Json, file: TranscriptFile, memory: Json): Event[];
  /** An id that a row keeps when a fork copies it with no other sign of that. */
  rowId?(row: Json): string | undefined;
}

export interface UntimedTurn {
  /** The `match` of its prompt's hook. */
  match: unknown;
  /** Each with the `match` of every call that it asked for. */
  replies: { facts: Partial<Event>; calls: unknown[] }[];
  isEnded: boolean;
}

/** A transcript that only adds replies to what hooks tell. It is opened only with FI_HOOK_TRANSCRIPTS=all. */
export interface UntimedTranscript {
  folder(env: Environment, home: string): string;
  /** A subagent's file, from the session's. */
  threadFile(path: string, thread: string): string;
  turnsIn(rows: Json[]): UntimedTurn[];
  /** The id under which hooks report the last reply of a turn. */
  lastReplyId(turn: string): string;
}

export interface Adapter {
  /** The word on the command line. */
  name: string;
  /** Starts the session and turn span names. */
  title: string;
  /** Starts the app's own attribute keys. */
  prefix: string;
  /** What a hook prints so that it decides nothing. */
  answer: string;
  /** The payload field that names the event. */
  eventField: string;
  /**
   * For an app whose hooks give `at` and have no turn id that its transcript shares. Turns are then told by their
   * times, and the reader gives them ids of its own.
   */
  turnsByTime?: boolean;
  /** A pure function for each event, under the app's own spelling of its name. Throw to refuse a payload. */
  hooks: Record<string, (payload: Json) => Event[]>;
  /** What every payload says beside its events. */
  envelope(payload: Json, env: Environment, hook: string): Omit<HookReport, 'events'>;
  /** The name of the app that really sent a payload, or 'unknown'. Some run each other's hooks. */
  hostOf?(payload: Json, env: Environment): string | undefined;
  transcript?: {
    /** The agent's own folder. No file outside it is opened. */
    folder(env: Environment, home: string): string;
    reader: TranscriptReader;
    /** Without it only the files that hooks name are read, and nothing can be imported. */
    history?: History;
    /** No hook names a file, so they are read only by `import`. */
    importOnly?: boolean;
  };
  untimedTranscript?: UntimedTranscript;
  /** How to register the hooks. */
  setup?(env: Environment, home: string): Setup;
}
