// Opens a transcript and finds where to read on, without reading a long history.
import type { Json, TranscriptReader } from '../../adapters/contract.ts';
import { isObject, unwrap } from '../../adapters/values.ts';
import { linesOf } from '../system/lines.ts';
import { errorCode, fs, path } from '../system/node.ts';
import type { Followed } from './session.ts';

const SEARCH_BYTES = 64 * 1024;
const IGNORE_CHARS = 256;
const MAX_DOCUMENT_BYTES = 1024 * 1024;

/** A payload can name any path, so only regular files inside the agent's own folder are opened. */
export function openTranscript(file: string, folder: string): number | undefined {
  try {
    const real = fs.realpathSync.native(file);
    if (!real.startsWith(fs.realpathSync.native(folder) + path.sep) || !fs.statSync(real).isFile()) {
      throw new Error("it is not a regular file inside the agent's own folder");
    }
    return fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function parseRow(text: string): Json | undefined {
  const row = unwrap(text.trim());
  return isObject(row) ? row : undefined;
}

/** A file that is one JSON object. It has no row if it is too large or not whole. */
export function documentOf(descriptor: number): { row?: Json; size: number } {
  const { size } = fs.fstatSync(descriptor);
  return { row: size < MAX_DOCUMENT_BYTES ? parseRow(fs.readFileSync(descriptor, 'utf8')) : undefined, size };
}

/** A line that the reader ignores is an empty row, and one that is not a JSON object has none. */
export function* rowsOf(
  descriptor: number,
  from: number,
  to: number,
  { ignores }: TranscriptReader,
): Generator<{ row?: Json; next: number }> {
  for (const { text, next } of linesOf(descriptor, from, to)) {
    const isSkipped = !/\S/.test(text) || ignores?.test(text.slice(0, IGNORE_CHARS));
    yield { row: isSkipped ? {} : parseRow(text), next };
  }
}

/** Steps back from the end in growing strides, to a row from before `since`, and no further than `floor`. */
function offsetBefore(
  descriptor: number,
  floor: number,
  size: number,
  since: number,
  reader: TranscriptReader,
): number {
  for (let stride = SEARCH_BYTES; size - stride > floor; stride *= 2) {
    for (const { row, next } of rowsOf(descriptor, size - stride, size, reader)) {
      const at = row && reader.timeOf(row);
      if (at === undefined) continue;
      if (at < since) return next;
      break;
    }
  }
  return floor;
}

/** Moves a file's offset past what is older than `since`, or back if the file was rewritten. Returns its size. */
export function seek(descriptor: number, file: Followed, since: number, reader: TranscriptReader): number {
  const { size, ino } = fs.fstatSync(descriptor);
  const { offset = 0 } = file;
  const followsNewline = offset === 0 || !linesOf(descriptor, offset - 1, offset).next().done;
  const floor = file.inode === ino && followsNewline ? offset : 0;
  file.inode = ino;
  file.offset = offsetBefore(descriptor, floor, size, since, reader);
  if (file.offset !== offset) file.memory = {};
  return size;
}
