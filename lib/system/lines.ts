import { fs } from './node.ts';

const CHUNK_BYTES = 256 * 1024;
/** A longer line is given as TOO_LONG, so that memory stays bounded. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;
const TOO_LONG = '…';
const NEWLINE = 0x0a;

export interface Line {
  text: string;
  /** The offset just after its newline. */
  next: number;
}

/** The whole lines between two offsets of an open file. A last line with no newline is left for later. */
export function* linesOf(descriptor: number, from: number, to: number): Generator<Line> {
  const buffer = Buffer.allocUnsafe(Math.max(Math.min(CHUNK_BYTES, to - from), 0));
  let partial: Buffer[] = [];
  let lineStart = from;
  for (let position = from; position < to;) {
    const chunk = buffer.subarray(
      0,
      fs.readSync(descriptor, buffer, 0, Math.min(buffer.length, to - position), position),
    );
    if (chunk.length === 0) return;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const next = position + end + 1;
      if (next - lineStart > MAX_LINE_BYTES) yield { text: TOO_LONG, next };
      else if (partial.length === 0) yield { text: chunk.toString('utf8', start, end), next };
      else yield { text: Buffer.concat([...partial, chunk.subarray(0, end)]).toString(), next };
      partial = [];
      lineStart = next;
      start = end + 1;
    }
    position += chunk.length;
    if (position - lineStart > MAX_LINE_BYTES) partial = [];
    else if (start < chunk.length) partial.push(Buffer.from(chunk.subarray(start)));
  }
}

/** The last line that `linesOf` leaves, from the offset at which it stopped. */
export function lastLineOf(descriptor: number, from: number, to: number): string {
  const bytes = Buffer.alloc(Math.min(to - from, MAX_LINE_BYTES));
  return bytes.toString('utf8', 0, fs.readSync(descriptor, bytes, 0, bytes.length, from));
}
