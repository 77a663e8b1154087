// Finds a session's transcripts and opens them, for live tracing and for `import` alike.
import type { Adapter, Json, PastFile, TranscriptFile, TranscriptReader } from '../../../adapters/contract.ts';
import { isObject, text, unwrap } from '../../../adapters/values.ts';
import { lastLineOf, linesOf } from '../../system/lines.ts';
import { attempt, errorCode, fs, path } from '../../system/node.ts';
import type { Followed, Saved, Session } from '../session.ts';

const IGNORE_CHARS = 1024;
const MAX_DOCUMENT_BYTES = 1024 * 1024;

/** How to read one app's transcripts. */
export interface Format extends Pick<NonNullable<Adapter['transcript']>, 'reader' | 'history'> {
  saved?: Saved;
}

/** A payload can name any path, so only regular files in the agent's own folder, or its linked history, are opened. */
export function openTranscript({ history, saved }: Partial<Format>, folder: string, named: string): number | undefined {
  const file = saved ? saved.copies[named] : named;
  if (file === undefined) return undefined;
  try {
    const real = fs.realpathSync.native(file);
    const holdsIt = (name: string): boolean =>
      real.startsWith(`${attempt(() => fs.realpathSync.native(path.join(folder, name)))}${path.sep}`);
    if (!['', ...(history?.folders ?? [])].some(holdsIt) || !fs.statSync(real).isFile()) {
      throw new Error("it is not a regular file inside the agent's own folder");
    }
    return fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Undefined if the file is missing. */
export function withFile<T>(
  format: Partial<Format>,
  folder: string,
  file: string,
  read: (descriptor: number) => T,
): T | undefined {
  const descriptor = openTranscript(format, folder, file);
  if (descriptor === undefined) return undefined;
  try {
    return read(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function parseRow(line: string): Json | undefined {
  const row = unwrap(line.trim());
  return isObject(row) ? row : undefined;
}

/** The text of a small file that goes with a transcript, if it can be read. */
export function textOf(format: Format, folder: string, file: string | undefined): string | undefined {
  const read = (descriptor: number): string | undefined =>
    fs.fstatSync(descriptor).size < MAX_DOCUMENT_BYTES ? fs.readFileSync(descriptor, 'utf8').trim() : undefined;
  return text(file && attempt(() => withFile(format, folder, file, read)));
}

/**
 * A line that the reader ignores is an empty row, and one that is not a JSON object has none. A last line with no
 * newline is still being written, unless `withLast` is set and it is whole, as in a file that was copied.
 */
export function* rowsOf(
  descriptor: number,
  from: number,
  { ignores }: Pick<TranscriptReader, 'ignores'>,
  withLast = false,
): Generator<{ row?: Json; next: number }> {
  const rowIn = (text: string): Json | undefined =>
    !/\S/.test(text) || ignores?.test(text.slice(0, IGNORE_CHARS)) ? {} : parseRow(text);
  const { size } = fs.fstatSync(descriptor);
  let offset = from;
  for (const { text, next } of linesOf(descriptor, from, size)) yield { row: rowIn(text), next: (offset = next) };
  if (!withLast || offset >= size) return;
  const row = rowIn(lastLineOf(descriptor, offset, size));
  if (row) yield { row, next: size };
}

/** `onError` hears of a folder that is there and cannot be listed. */
export function* filesIn(
  folder: string,
  depth: number,
  onError?: (folder: string, error: unknown) => void,
): Generator<string> {
  try {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (!entry.isDirectory()) yield file;
      else if (depth > 0) yield* filesIn(file, depth - 1, onError);
    }
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') onError?.(folder, error);
  }
}

/** What the first rows of a file say. */
export interface Opening {
  session: string;
  firstAt: number;
  firstRowId?: string;
}

/** Undefined for a file that has yet to say whose it is. Throws if it never will. */
export function openingOf({ reader, history }: Format, past: PastFile, descriptor: number): Opening | undefined {
  const memory: Json = {};
  let { session } = past;
  let firstAt: number | undefined;
  let isText = false;
  for (const { row } of rowsOf(descriptor, 0, reader, true)) {
    if (!row) continue;
    isText = true;
    const [at, firstRowId] = [reader.timeOf(row), history?.rowId?.(row)];
    session ??= reader.read(row, memory, past.file, at).session;
    firstAt ??= at;
    if (session && at && (firstRowId || !history?.rowId)) return { session, firstAt: at, firstRowId };
  }
  if (isText && session) return firstAt ? { session, firstAt } : undefined;
  if (fs.fstatSync(descriptor).size > 0) throw new Error('it is not a transcript in a known format');
  return undefined;
}

export function toFollow({ file, description, folderIn }: PastFile, folder: string, at?: number): Followed {
  return { path: file.path, agent: file.agent, description: description?.path, folderIn, folder, at, memory: {} };
}

/** A session's files are looked for often, and a file's first rows never change. */
export class Finder {
  private readonly openings = new Map<string, Opening>();

  /** Follows the files that a hook named. */
  follow(session: Session, format: Format, folder: string, named: TranscriptFile[]): void {
    // Hooks of an earlier release also named the documents that describe subagents.
    for (const { path: name, agent } of named.filter((file) => !file.path.endsWith('.meta.json'))) {
      const file = path.resolve(folder, name);
      this.add(session, toFollow(format.history?.identify(file) ?? { file: { path: file, agent } }, folder));
    }
  }

  /** Follows the session's other files, such as those of subagents. */
  search(session: Session, format: Format, now: number): void {
    const { history, saved } = format;
    const named = session.transcripts.filter(({ isFound }) => !isFound);
    const [{ folder = '' } = {}] = named;
    const beside = new Set(named.map((file) => path.dirname(file.path)));
    const below = new Set(named.flatMap((file) => history?.near?.(file.path, now) ?? []));
    const candidates = saved
      ? Object.keys(saved.copies)
      : [...beside, ...below].flatMap((near) => [
          ...filesIn(path.resolve(folder, near), below.has(near) ? Infinity : 0),
        ]);
    const known = new Set(session.transcripts.map((file) => file.path));
    for (const file of history ? candidates : []) {
      const past = known.has(file) ? undefined : history?.identify(file);
      if (!past || (past.session ?? session.id) !== session.id) continue;
      const opening =
        this.openings.get(file) ??
        attempt(() => withFile(format, folder, file, (open) => openingOf(format, past, open)));
      if (!opening || opening instanceof Error) continue;
      this.openings.set(file, opening);
      if (opening.session === session.id)
        this.add(session, { ...toFollow(past, folder, opening.firstAt + (saved?.shiftMs ?? 0)), isFound: true });
    }
  }

  private add(session: Session, file: Followed): void {
    if (session.transcripts.some((known) => known.path === file.path)) return;
    session.transcripts.push(session.tracedUntil ? { ...file, tracedUntil: { at: session.tracedUntil } } : file);
  }
}
