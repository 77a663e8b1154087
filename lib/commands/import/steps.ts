// Reads all of a session's files as one stream, in the order of their rows' times.
import type { Event, Json, Report, TranscriptFile } from '../../../adapters/contract.ts';
import { damageIn } from '../../store/summaries.ts';
import { fs } from '../../system/node.ts';
import { documentOf, openTranscript, rowsOf } from '../../trace/rows.ts';
import { HOOK_LAG_MS } from '../../trace/session.ts';
import { warnUnreadable, withFile, type Archive, type Found, type PastSession } from './find.ts';

export interface Step extends Report {
  at: number;
  /** The bytes that were read for it. */
  bytes: number;
}

function documentIn(archive: Archive, file: TranscriptFile): Event[] {
  const row = withFile(archive, file.path, documentOf)?.row;
  return row ? archive.reader.read(row, {}, file).events : [];
}

function* stepsIn(archive: Archive, { id, family }: PastSession, found: Found): Generator<Step, undefined> {
  const { reader, history, folder } = archive;
  const memory: Json = {};
  const damaged: number[] = [];
  let { firstAt: at, description } = found;
  let [line, offset, promptAt] = [0, 0, 0];
  let descriptor: number | undefined;
  try {
    descriptor = openTranscript(found.file.path, folder);
    if (descriptor === undefined) return;
    for (const { row, next } of rowsOf(descriptor, 0, found.size, reader)) {
      line++;
      if (!row) damaged.push(line);
      const stated = row && reader.timeOf(row);
      // History that is written again keeps its times, and can carry a new turn's id.
      if (!row || (stated ?? at) < promptAt - HOOK_LAG_MS) continue;
      const rowId = family && history.rowId?.(row);
      if (rowId && family.size === family.add(rowId).size) continue;
      at = stated ?? at;
      const { events, folders, resource, session = id } = reader.read(row, memory, found.file, stated);
      if (session !== id || (events.length === 0 && !folders?.length)) continue;
      if (events.some(({ type, phase }) => type === 'turn' && phase === 'start')) promptAt = at;
      if (description && events.length > 0) {
        events.push(...documentIn(archive, description));
        description = undefined;
      }
      yield { events, folders, resource, at, bytes: next - offset };
      offset = next;
    }
    damageIn(found.file.path, damaged).forEach((problem) => archive.warn(problem));
  } catch (error) {
    warnUnreadable(archive, found.file.path, error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** A file is opened only when its time comes, since a session can have hundreds of subagents. */
export function* stepsOf(archive: Archive, session: PastSession): Generator<Step> {
  const heads = session.files.map((found) => ({
    at: found.firstAt,
    step: undefined as Step | undefined,
    rest: stepsIn(archive, session, found),
  }));
  try {
    for (let head; (head = heads[0]);) {
      if (head.step) yield head.step;
      head.step = head.rest.next().value;
      if (!head.step) heads.shift();
      else if ((head.at = head.step.at) > (heads[1]?.at ?? Infinity)) heads.sort((a, b) => a.at - b.at);
    }
  } finally {
    for (const { rest } of heads) rest.return(undefined);
  }
}
