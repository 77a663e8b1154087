// Finds an app's past sessions, reading only the first rows of each file that has changed.
import type { Adapter, History, PastFile } from '../../../adapters/contract.ts';
import { errorCode, errorMessage, fs, path } from '../../system/node.ts';
import { filesIn, openingOf, rowsOf, withFile, type Format, type Opening } from '../../trace/transcripts/files.ts';
import type { Memo } from './memo.ts';

const TAIL_BYTES = 64 * 1024;

/** One app's transcripts. */
export interface Archive extends Format {
  app: Adapter;
  folder: string;
  history: History;
}

export type Warn = (problem: string) => void;

export interface Found extends Omit<PastFile, 'session'>, Opening {
  /** Differs once the file has changed. */
  stamp: string;
  bytes: number;
  createdAt: number;
}

export interface PastSession {
  id: string;
  files: Found[];
  /** A session and its forks begin with the same row, and are imported together. The oldest is first. */
  family: PastSession[];
}

/** Undefined if the file cannot be read, in which case it is named. */
function tryFile<T>(warn: Warn, file: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    warn(`skipped ${file}: ${errorCode(error) ?? errorMessage(error)}`);
    return undefined;
  }
}

function inspect(archive: Archive, past: PastFile, memo: Memo): Found | undefined {
  const { path: file } = past.file;
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const stamp = `${file} ${stats.size} ${stats.ctimeMs}`;
  const opening = memo.opening(stamp, () =>
    withFile(archive, archive.folder, file, (descriptor) => openingOf(archive, past, descriptor)),
  );
  return opening && { ...past, ...opening, stamp, bytes: stats.size, createdAt: stats.birthtimeMs };
}

/** Steps back from the end in growing strides, to the last row that has a time. */
function lastTimeIn(descriptor: number, { reader }: Archive): number {
  const { size } = fs.fstatSync(descriptor);
  for (let stride = TAIL_BYTES; ; stride *= 4) {
    let last = 0;
    for (const { row } of rowsOf(descriptor, Math.max(size - stride, 0), reader, true))
      last = Math.max(last, reader.timeOf(row ?? {}) ?? 0);
    if (last > 0 || stride >= size) return last;
  }
}

export function isActiveSince(archive: Archive, { files }: PastSession, since: number, warn: Warn): boolean {
  const lastTimeOf = (file: string): number =>
    tryFile(warn, file, () =>
      withFile(archive, archive.folder, file, (descriptor) => lastTimeIn(descriptor, archive)),
    ) ?? 0;
  return files.some(({ firstAt, file }) => firstAt >= since || lastTimeOf(file.path) >= since);
}

/** The oldest first. */
export function findSessions(archive: Archive, memo: Memo, warn: Warn): PastSession[] {
  const { folder, history } = archive;
  const unlisted = (below: string, error: unknown): void => warn(`skipped ${below}: ${errorCode(error)}`);
  const found = history.folders
    .flatMap((name) => [...filesIn(path.join(folder, name), Infinity, unlisted)])
    .flatMap((file) => {
      const past = history.identify(file);
      return (past && tryFile(warn, file, () => inspect(archive, past, memo))) ?? [];
    });

  const sessions = new Map<string, PastSession>();
  const families = new Map<string | undefined, PastSession[]>();
  for (const file of found.sort((a, b) => a.firstAt - b.firstAt || a.createdAt - b.createdAt)) {
    const known = sessions.get(file.session);
    known?.files.push(file);
    if (known) continue;
    const session: PastSession = { id: file.session, files: [file], family: families.get(file.firstRowId) ?? [] };
    session.family.push(session);
    sessions.set(session.id, session);
    if (file.firstRowId) families.set(file.firstRowId, session.family);
  }
  return [...sessions.values()];
}
