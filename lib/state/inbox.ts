// Hooks leave one small file each, so they need no lock and cost the same however long the session is.
import type { Attributes, TranscriptFile } from '../../adapters/contract.ts';
import { makeFolder, PRIVATE_FILE } from '../files.ts';
import { errorCode, fs, path } from '../node.ts';
import type { StoredEvent } from '../privacy/content.ts';
import type { Options } from '../settings/options.ts';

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
  transcripts?: { folder: string; files: TranscriptFile[] };
  events: StoredEvent[];
}

export function inboxFolder(routeFolder: string): string {
  return `${routeFolder}${path.sep}inbox`;
}

export function writeRecord(routeFolder: string, record: HookRecord): void {
  const folder = inboxFolder(routeFolder);
  const file = `${folder}${path.sep}${Math.floor(record.at)}-${process.pid}-${Math.floor(Math.random() * 1e9)}.json`;
  const write = (): void => fs.writeFileSync(file, JSON.stringify(record), { mode: PRIVATE_FILE });
  try {
    write();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    makeFolder(folder);
    write();
  }
}
