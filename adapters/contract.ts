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
  | 'response'
  | 'thinking'
  | 'error'
  | 'toolCalls'
  | 'toolInput'
  | 'toolOutput'
  | 'toolError'
  | 'fileInput'
  | 'fileOutput'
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
  /** The app's own id. Without one, an end closes the open turn, or the oldest open work with the same `match`. */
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
  /** The id of the subagent that did this work. */
  agent?: string;
  /** On a tool's note: the user is being asked to approve the call. */
  approvalAsked?: boolean;
  /** On a subagent: the id of the tool call that spawned it. */
  spawnedBy?: string;
  /** On a subagent: the session id under which the app reports its work, if not the parent's. */
  thread?: string;

  /** Epoch milliseconds, if the app says. The default is the start of the hook process. */
  at?: number;
  startedAt?: number;
  durationMs?: number;
  /**
   * On an end: another event should confirm it and add to it, so wait for that briefly. A turn that its transcript
   * knows waits for the transcript's own end, because another hook can take its time and then refuse the stop.
   */
  provisional?: boolean;
  /** On a turn or a session's end: subagents may go on after it, and will report their own ends. */
  background?: boolean;
  /** On an end with no id: it ends all running work of its type, turn and subagent that began at this time or later. */
  allSince?: number;
  /** From a transcript: hooks report this under another id, so it is for a reading with no hooks. */
  withoutHooks?: boolean;
  /**
   * From a tool's hook: the transcript reports this call under another id, with the same `match` and a `startedAt` on
   * its end. The hook then gives only the time of the end, unless the transcript cannot be read.
   */
  standIn?: boolean;
  /** From a transcript whose turn ids the hooks lack: the turn's first event. */
  opens?: boolean;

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
  /** One JSON document, not JSON Lines. */
  whole?: boolean;
  /** Added to its times, when a recording is replayed. */
  shiftMs?: number;
}

/** What one payload or transcript row says. */
export interface Report {
  events: Event[];
  /** Resource attributes, such as `coding_agent.app.version`. */
  resource?: Attributes;
  /** Files for the sender to follow. */
  transcripts?: TranscriptFile[];
  /** Absent if the app lost it, or if the row does not say. */
  session?: string;
  /** The working folder and workspace roots. Never stored. */
  folders?: string[];
}

export interface HookReport extends Report {
  folders: string[];
  /** The session id may be a subagent's own, with nothing in the payload to say so. */
  maybeThread?: boolean;
}

/**
 * Gives whole turns by itself, under the ids that the hooks use. A turn's `start` stands for a prompt, and an end with
 * the status `ok` for a stop: where the hook for one never came, the core takes it that tracing was off.
 */
export interface TranscriptReader {
  /** Matches the start of lines that are not worth parsing. */
  ignores?: RegExp;
  /** Every answered turn has a model call, and every `usage` has input and output. Less means a new format. */
  countsAllTokens?: boolean;
  /** When a row was written, in epoch milliseconds, so that old rows can be skipped unread. */
  timeOf(row: Json): number | undefined;
  /**
   * `memory` starts empty for each file and is stored, so it must hold no content. Replace its values; never edit one.
   * `at` is what `timeOf` gave.
   */
  read(row: Json, memory: Json, file: TranscriptFile, at?: number): Report;
}

/** What one file is. Its reader says the rest: the working folder, and the session unless the name does. */
export interface PastFile {
  session?: string;
  file: TranscriptFile;
  /** A document that describes the file's subagent. */
  description?: TranscriptFile;
}

export interface History {
  /** Inside the agent's own folder. */
  folders: string[];
  /** Undefined for a file that is no transcript. */
  identify(path: string): PastFile | undefined;
  /** An id that a row keeps when a fork copies it with no other sign of that. */
  rowId?(row: Json): string | undefined;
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
  /** The name of the app that really sent a payload, where that can be told. Some run each other's hooks. */
  hostOf?(payload: Json, env: Environment): string | undefined;
  transcript?: {
    /** The agent's own folder. No file outside it is opened. */
    folder(env: Environment, home: string): string;
    reader: TranscriptReader;
    /** Set if `import` can find past sessions. */
    history?: History;
  };
  /** How to register the hooks. */
  setup?(env: Environment, home: string): Setup;
}
