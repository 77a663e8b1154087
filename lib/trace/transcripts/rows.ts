// All of a session's transcripts as one stream, in the order of their rows' times.
import type { Event, Json, Report } from '../../../adapters/contract.ts';
import { texts } from '../../../adapters/values.ts';
import { linesOf } from '../../system/lines.ts';
import { attempt, errorCode, errorMessage, fs } from '../../system/node.ts';
import { HOOK_LAG_MS, type Followed } from '../session.ts';
import { openTranscript, parseRow, rowsOf, textOf, type Format } from './files.ts';

const TIMES = ['at', 'startedAt', 'allSince'] as const;

export type TimedEvent = Event & { at: number };

/** What the reader made of one row. */
export interface Row extends Report {
  events: TimedEvent[];
  file: Followed;
  at: number;
  bytes: number;
  rowId?: string;
  /** Its line number, counted from where this reading began, if the line is not a JSON object or the reader fails on it. */
  damagedLine?: number;
  /** Where the file stands once the row is taken. */
  position: Pick<Followed, 'offset' | 'memory' | 'at' | 'description'>;
}

function timed(event: Event, rowAt: number, shiftMs: number): TimedEvent {
  for (const key of shiftMs ? TIMES : []) if (event[key]) event[key] += shiftMs;
  event.at ??= rowAt;
  return event as TimedEvent;
}

/** A file that was replaced, or written anew, is read again from its start. */
function checkPosition(file: Followed, descriptor: number): void {
  const { ino } = fs.fstatSync(descriptor);
  const { offset = 0 } = file;
  if (offset > 0 && (file.inode !== ino || linesOf(descriptor, offset - 1, offset).next().done)) {
    Object.assign(file, { offset: 0, memory: {}, promptAt: undefined, tracedUntil: { at: file.at } });
  }
  file.inode = ino;
}

/** The unread rows up to `now`, which is Infinity for a past session. It leaves the file's position to the caller. */
export function* rowsIn(format: Format, file: Followed, now: number): Generator<Row, undefined> {
  const { reader, history, saved: { shiftMs = 0 } = {} } = format;
  let descriptor: number | undefined;
  try {
    descriptor = openTranscript(format, file.folder, file.path);
    file.error = file.isAhead = undefined;
    if (descriptor === undefined) return;
    checkPosition(file, descriptor);
    let { at, description } = file;
    let memory: Json = { ...file.memory };
    const document = parseRow(textOf(format, file.folder, description) ?? '');
    const described = document && history?.describe?.(document, file, memory);
    const folders = texts(textOf(format, file.folder, file.folderIn));
    let [line, offset] = [0, file.offset ?? 0];
    for (const { row, next } of rowsOf(descriptor, offset, reader, now === Infinity)) {
      line++;
      const stated = row && reader.timeOf(row);
      at = stated === undefined ? at : stated + shiftMs;
      // Hooks are taken in up to `now`, and rows keep in step. A time far ahead is a wrong clock.
      if (at !== undefined && at > now && at < Date.now() + HOOK_LAG_MS) {
        file.isAhead = true;
        return;
      }
      // A live row may have to wait, and is then read again from what the file remembered before it.
      if (now < Infinity) memory = { ...memory };
      const read = row && attempt(() => reader.read(row, memory, file, stated));
      const report = read instanceof Error ? undefined : read;
      let events = report?.events ?? [];
      // The description goes with the subagent's first work, so that it is traced only if that is.
      if (described && description && events.length > 0) [events, description] = [[...events, ...described], undefined];
      const rowAt = at ?? now;
      yield {
        folders: report?.folders ?? folders,
        session: report?.session,
        resource: report?.resource,
        repo: report?.repo,
        totals: report?.totals,
        events: events.map((event) => timed(event, rowAt, shiftMs)),
        file,
        at: rowAt,
        bytes: next - offset,
        rowId: row && history?.rowId?.(row),
        damagedLine: report ? undefined : line,
        position: { offset: (offset = next), memory, at, description },
      };
    }
  } catch (error) {
    file.error = errorCode(error) ?? errorMessage(error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** A file is opened only when its time comes, since a session can have hundreds of subagents. */
export function* mergedRows(format: Format, files: Followed[], now: number): Generator<Row> {
  const heads = files.map((file) => ({
    at: file.at ?? 0,
    isMain: !file.agent,
    row: undefined as Row | undefined,
    rest: rowsIn(format, file, now),
  }));
  const order = (a: (typeof heads)[0], b: typeof a): number => a.at - b.at || Number(b.isMain) - Number(a.isMain);
  heads.sort(order);
  try {
    for (let head; (head = heads[0]);) {
      if (head.row) yield head.row;
      head.row = head.rest.next().value;
      if (!head.row) heads.shift();
      else if ((head.at = head.row.at) >= (heads[1]?.at ?? Infinity)) heads.sort(order);
    }
  } finally {
    for (const { rest } of heads) rest.return(undefined);
  }
}
