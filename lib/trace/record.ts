// What one hook call stores, and the order in which such records are traced.
import type { Attributes, TranscriptFile } from '../../adapters/contract.ts';
import type { StoredEvent } from '../privacy/content.ts';
import type { Options } from '../settings/options.ts';
import type { Saved, Session } from './session.ts';

export interface HookRecord {
  /** When the hook process started. */
  at: number;
  /** The hand-off launcher's process id, which orders hooks that started close together. */
  order?: number;
  app: string;
  hook: string;
  session?: string;
  /** A salted fingerprint of the first folder. */
  workspace: string;
  /** Tells the user's copy of the script from a project's. */
  copy?: string;
  maybeThread?: boolean;
  /** From a recording, and so no sign that the app's hooks work. */
  replayed?: boolean;
  options: Options;
  resource?: Attributes;
  transcripts?: { folder: string; files: TranscriptFile[]; saved?: Saved };
  untimed?: Session['untimed'];
  events: StoredEvent[];
}

/** Node's start times can misorder hooks that were launched this close together. */
const CLOSE_MS = 20;
/** Process ids wrap, so a large gap means that the smaller one is the newer. */
const MAX_PID_GAP = 10_000;

function launchedAfter(a: HookRecord, b: HookRecord): boolean {
  const gap = (a.order ?? NaN) - (b.order ?? NaN);
  return Math.abs(gap) < MAX_PID_GAP ? gap > 0 : gap < 0;
}

/** Sorts by time, and by the launcher's process id where times are too close to trust. Times follow the order. */
export function putInOrder(records: HookRecord[]): HookRecord[] {
  const sorted = records.toSorted((a, b) => a.at - b.at);
  const times = sorted.map(({ at }) => at);
  const ordered: HookRecord[] = [];
  for (const record of sorted) {
    const index = ordered.findLastIndex((other) => record.at - other.at > CLOSE_MS || !launchedAfter(other, record));
    ordered.splice(index + 1, 0, record);
  }
  for (const [index, record] of ordered.entries()) record.at = times[index] ?? record.at;
  return ordered;
}
