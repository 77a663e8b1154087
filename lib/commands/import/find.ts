// Finds an app's past sessions, reading only the first rows of each file.
import type { History, Json, PastFile, TranscriptReader } from '../../../adapters/contract.ts';
import { errorCode, errorMessage, fs, path } from '../../system/node.ts';
import { openTranscript, rowsOf, seek } from '../../trace/rows.ts';

/** One app's transcripts. */
export interface Archive {
  folder: string;
  history: History;
  reader: TranscriptReader;
  warn(problem: string): void;
}

export interface Found extends PastFile {
  session: string;
  size: number;
  createdAt: number;
  firstAt: number;
  firstRowId?: string;
  /** It has a row from the time that was asked for. */
  isRecent: boolean;
}

export interface PastSession {
  id: string;
  files: Found[];
  /** Shared by sessions that begin with the same row: the ids of the rows that they have had so far. */
  family?: Set<string>;
}

export function warnUnreadable({ warn }: Archive, file: string, error: unknown): void {
  warn(`skipped ${file}: ${errorCode(error) ?? errorMessage(error)}`);
}

/** Undefined if the file is missing, or cannot be read, in which case it is named. */
export function withFile<T>(archive: Archive, file: string, read: (descriptor: number) => T): T | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openTranscript(file, archive.folder);
    return descriptor === undefined ? undefined : read(descriptor);
  } catch (error) {
    warnUnreadable(archive, file, error);
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function* filesBelow(archive: Archive, folder: string): Generator<string> {
  try {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) yield* filesBelow(archive, file);
      else yield file;
    }
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') warnUnreadable(archive, folder, error);
  }
}

function hasRowSince(descriptor: number, reader: TranscriptReader, since: number): boolean {
  const position = { path: '', folder: '', memory: {}, offset: 0 };
  const size = seek(descriptor, position, since, reader);
  for (const { row } of rowsOf(descriptor, position.offset, size, reader)) {
    if ((reader.timeOf(row ?? {}) ?? 0) >= since) return true;
  }
  return false;
}

function inspect({ reader, history }: Archive, past: PastFile, descriptor: number, since: number): Found | undefined {
  const { size, birthtimeMs } = fs.fstatSync(descriptor);
  const memory: Json = {};
  let { session } = past;
  let isText = size === 0;
  for (const { row } of rowsOf(descriptor, 0, size, reader)) {
    if (!row) continue;
    isText = true;
    const [firstAt, firstRowId] = [reader.timeOf(row), history.rowId?.(row)];
    session ??= reader.read(row, memory, past.file, firstAt).session;
    if (!session || !firstAt || (history.rowId && !firstRowId)) continue;
    const isRecent = firstAt >= since || hasRowSince(descriptor, reader, since);
    return { ...past, session, size, createdAt: birthtimeMs, firstAt, firstRowId, isRecent };
  }
  if (size > 0 && !(isText && session)) throw new Error('it is not a transcript in a known format');
  return undefined;
}

/** The oldest first, so that a session comes before its forks. */
export function findSessions(archive: Archive, since: number): PastSession[] {
  const files = archive.history.folders.flatMap((name) => [...filesBelow(archive, path.join(archive.folder, name))]);
  const found = files.flatMap((file) => {
    const past = archive.history.identify(file);
    return (past && withFile(archive, file, (descriptor) => inspect(archive, past, descriptor, since))) ?? [];
  });

  const sessions = new Map<string, PastSession>();
  const founders = new Map<string, PastSession>();
  for (const file of found.sort((a, b) => a.firstAt - b.firstAt || a.createdAt - b.createdAt)) {
    const session = sessions.get(file.session) ?? { id: file.session, files: [] };
    sessions.set(session.id, session);
    if (session.files.push(file) > 1 || !file.firstRowId) continue;
    const founder = founders.get(file.firstRowId);
    if (founder) session.family = founder.family ??= new Set();
    else founders.set(file.firstRowId, session);
  }
  return [...sessions.values()];
}
