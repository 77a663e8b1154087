// Follows the transcripts that a session's hooks named: each line once, and only whole lines.
import type { Event, Json, Report, TranscriptFile, TranscriptReader } from '../../adapters/contract.ts';
import { toStored, type Privacy } from '../privacy/content.ts';
import { errorCode, errorMessage, fs, path } from '../system/node.ts';
import { judge, kindsAt, outlookOf, ownerOf, type Outlook, type TimedEvent } from './admit.ts';
import { applyEvent } from './apply.ts';
import { assignKnown } from './merge.ts';
import { underHookIds, withHookTime } from './pairing.ts';
import { documentOf, openTranscript, rowsOf, seek } from './rows.ts';
import { allOpen, find, HOOK_LAG_MS, isOpen, runAt, type Followed, type Session, type Work } from './session.ts';

interface Reading {
  session: Session;
  reader: TranscriptReader;
  privacy: Privacy;
  now: number;
  complain(reason: string): void;
}

interface Step {
  /** Absent for a line that is not a JSON object. */
  report?: Report;
  events: TimedEvent[];
  /** Where the file stands once the row is taken. */
  offset: number;
  memory: Json;
}

export function follow(session: Session, folder: string, files: TranscriptFile[]): void {
  for (const file of files) {
    const full = path.resolve(folder, file.path);
    if (!session.transcripts.some((known) => known.path === full))
      session.transcripts.push({ ...file, path: full, folder, memory: {} });
  }
}

export function hasTranscript({ transcripts }: Session): boolean {
  return transcripts.some((file) => {
    if (file.refused) return false;
    try {
      const descriptor = openTranscript(file.path, file.folder);
      if (descriptor !== undefined) fs.closeSync(descriptor);
      return descriptor !== undefined;
    } catch {
      // Reading it says why.
      return false;
    }
  });
}

function timed(event: Event, rowAt: number, shiftMs: number): TimedEvent {
  const { at, startedAt, allSince } = event;
  const shifted = (time: number | undefined): number | undefined => time && time + shiftMs;
  return { ...event, at: shifted(at) ?? rowAt, startedAt: shifted(startedAt), allSince: shifted(allSince) };
}

/** The unread rows up to `now`. It leaves the file's own offset and memory alone, so it can also look ahead. */
function* stepsOf(
  { session, reader, now }: Reading,
  file: Followed,
  descriptor: number,
  size: number,
): Generator<Step> {
  const { shiftMs = 0 } = file;
  let { memory } = file;
  for (const { row, next } of rowsOf(descriptor, file.offset ?? 0, size, reader)) {
    const stated = row && reader.timeOf(row);
    const at = stated === undefined ? now : stated + shiftMs;
    // Hooks are taken in up to `now`, and rows keep in step. A time far ahead is a wrong clock.
    if (at > now && at < Date.now() + HOOK_LAG_MS) return;
    memory = { ...memory };
    const report = row && reader.read(row, memory, file, stated);
    const events = (report?.events ?? []).filter((event) => !event.withoutHooks);
    yield {
      report,
      events: events.map((event) => underHookIds(session, timed(event, at, shiftMs), now)),
      offset: next,
      memory,
    };
  }
}

function take({ session, privacy, now }: Reading, event: TimedEvent): void {
  const stored = toStored(event, {
    ...privacy,
    kinds: kindsAt(session, event.at).filter((kind) => privacy.kinds.includes(kind)),
  });
  const { hook, ...paired } = withHookTime(session, stored, event.at);
  applyEvent(session, paired, { clock: Math.min(event.at, now) });
  const call = hook && find(session, 'tool', event.id);
  if (call) call.hook = hook;
}

function lacksCounts(event: Event): boolean {
  return 'usage' in event && (event.usage?.input === undefined || event.usage.output === undefined);
}

function readDocument(reading: Reading, file: Followed, descriptor: number): void {
  const { row, size } = documentOf(descriptor);
  if (!row) return;
  file.offset = size;
  const at = runAt(reading.session, file.agent, 0)?.start ?? reading.now;
  for (const event of reading.reader.read(row, {}, file).events) take(reading, timed(event, at, 0));
}

function readLines(reading: Reading, file: Followed, descriptor: number, since: number): void {
  const { session, reader, now } = reading;
  const size = seek(descriptor, file, since - (file.shiftMs ?? 0), reader);
  if (file.offset && Object.keys(file.memory).length === 0) {
    // The first row often describes the whole file.
    const [{ row = {} } = {}] = rowsOf(descriptor, 0, file.offset, reader);
    assignKnown(session.resource, reader.read(row, file.memory, file, reader.timeOf(row)).resource);
  }

  const outlooks = new Map<Work, Outlook>();
  function* unread(): Generator<TimedEvent> {
    for (const { events } of stepsOf(reading, file, descriptor, size)) yield* events;
  }
  const lookAhead = (owner: Work): Outlook => {
    const outlook = outlooks.get(owner) ?? outlookOf(session, owner, file.agent, unread());
    outlooks.set(owner, outlook);
    return outlook;
  };

  for (const { report, events, offset, memory } of stepsOf(reading, file, descriptor, size)) {
    const owners = events.map((event) => ownerOf(session, event, file.agent));
    const verdicts = events.map((event, index) => judge(session, event, owners[index], now, lookAhead));
    session.waitUntil ??= verdicts.find((verdict) => typeof verdict === 'number');
    if (verdicts.some((verdict) => verdict === 'hold' || typeof verdict === 'number')) return;

    Object.assign(file, { offset, memory });
    if (!report) reading.complain('a line is not a JSON object');
    if (reader.countsAllTokens && events.some(lacksCounts)) reading.complain('a model call has no token counts');
    assignKnown(session.resource, report?.resource);
    const named = (report?.transcripts ?? []).map((other) => ({ ...other, shiftMs: file.shiftMs }));
    if (!verdicts.includes('drop')) follow(session, file.folder, named);
    for (const [index, event] of events.entries()) {
      if (verdicts[index] === 'drop') continue;
      take(reading, verdicts[index] === 'take' ? event : { ...event, content: { error: event.content?.error } });
      const owner = ownerOf(session, event, file.agent);
      if (owner) owner.transcribed = true;
    }
  }
}

function readFile(reading: Reading, file: Followed, since: number): void {
  let descriptor: number | undefined;
  try {
    const stats =
      file.refused || (file.whole && file.offset) ? undefined : fs.statSync(file.path, { throwIfNoEntry: false });
    if (!stats || (stats.size === file.offset && stats.ino === file.inode)) return;
    descriptor = openTranscript(file.path, file.folder);
    if (descriptor === undefined) return;
    if (file.whole) readDocument(reading, file, descriptor);
    else readLines(reading, file, descriptor, since);
  } catch (error) {
    file.refused = true;
    reading.complain(errorCode(error) ?? errorMessage(error));
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** Returns whether the session changed. `complain` hears of each file that could not be read or understood. */
export function readTranscripts(
  session: Session,
  reader: TranscriptReader,
  privacy: Privacy,
  now: number,
  complain: (reason: string) => void,
): boolean {
  const open = allOpen(session);
  if (open.length === 0) return false;
  const since = open.reduce((earliest, { start }) => Math.min(earliest, start), now) - HOOK_LAG_MS;
  const reading = {
    session,
    reader,
    privacy,
    now,
    complain(reason: string): void {
      for (const work of open) if (work.type === 'turn') work.partial = true;
      complain(reason);
    },
  };
  const positions = (): string => session.transcripts.map(({ offset, refused }) => refused ?? offset ?? '-').join();
  const before = positions();
  for (const file of session.transcripts) readFile(reading, file, since);
  // A finished subagent's file is let go. If it is given more to do, a hook names the file again.
  session.transcripts = session.transcripts.filter(({ agent }) => {
    const run = runAt(session, agent, Infinity);
    return agent === undefined || (run && (isOpen(session, run) || now - run.end < HOOK_LAG_MS));
  });
  return positions() !== before;
}
