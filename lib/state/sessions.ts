// One state file for each live session. An ended session keeps a small one, without content, in case it is resumed.
import { findApp } from '../../adapters/index.ts';
import { isObject } from '../../adapters/values.ts';
import { namesIn, readJson, remove, removeOlderThan } from '../system/files.ts';
import { path } from '../system/node.ts';
import { isOver, spansSoFar } from '../trace/finish.ts';
import { dropContent } from '../trace/lifecycle.ts';
import { HOOK_LAG_MS, idKey, newSession, sentWork, type Session, type Work } from '../trace/session.ts';
import { hashOf, type Batch } from '../trace/span.ts';
import { batchOf } from '../trace/to-span.ts';
import type { Changes } from './commit.ts';

const RESUMABLE_MS = 90 * 24 * 60 * 60 * 1000;

const FORMAT = 2;

type Shelf = 'sessions' | 'ended';
type StateFile = Omit<Session, 'open' | 'known'> & Record<'open' | 'sent', Record<string, Work>> & { format?: number };

function fileOf(shelf: Shelf, app: string, id: string): string {
  return `${shelf}/${hashOf(app, id).slice(0, 32)}.json`;
}

const keyOf = ({ type, id }: Work): string => `${type}:${id}`;
const byKey = (works: Work[]): Record<string, Work> => Object.fromEntries(works.map((work) => [keyOf(work), work]));

function isWork(work: Work | undefined): work is Work {
  return [work?.start, work?.end, work?.dueAt ?? 0].every(Number.isFinite);
}

/** Format 1 had no named states, and its readers remembered other things, so they read their files again. */
function migrate(session: Session): void {
  const states = { provisional: 'stopped', reported: 'ended', incomplete: 'abandoned' } as const;
  type Earlier = Work & { ended?: keyof typeof states; unpriced?: boolean };
  for (const work of [session.root, ...session.open, ...sentWork(session)] as Earlier[]) {
    const { ended, unpriced, transcribed, type, id } = work;
    Object.assign(work, {
      state: ended ? states[ended] : 'running',
      ended: undefined,
      lacks: unpriced ? ['cost'] : undefined,
    });
    work.transcribed = transcribed && (ended === 'reported' ? 'ended' : 'begun');
    const first = type === 'subagent' ? id.replace(/\++$/, '') : id;
    if (first !== id) (session.reruns[type] ??= {})[idKey(first)] = id.length - first.length;
  }
  session.transcripts = session.transcripts
    .filter(({ path }) => path.endsWith('.jsonl'))
    .map(({ path, agent, folder, offset }) => ({ path, agent, folder, memory: {}, tracedUntil: { offset } }));
  // It forgot the files of subagents that had been over for this long.
  session.tracedUntil = session.root.end - HOOK_LAG_MS;
}

/** Checks what other sessions look at, what saving touches and when work is due: a fault there holds up the route. */
function readSession(routeFolder: string, shelf: Shelf, name: string): Session | undefined {
  const session = readJson<StateFile>(path.join(routeFolder, shelf, name));
  const isSound =
    session &&
    fileOf(shelf, session.app, session.id) === `${shelf}/${name}` &&
    [session.open, session.sent, session.threads].every(isObject) &&
    Array.isArray(session.options?.content) &&
    Array.isArray(session.transcripts) &&
    session.transcripts.every((file) => typeof file?.path === 'string' && file.allowed !== null) &&
    Array.isArray(session.notes) &&
    session.notes.every(isObject) &&
    isObject(session.untimed ?? {}) &&
    isWork(session.root) &&
    (session.waitUntil === undefined || Number.isFinite(session.waitUntil)) &&
    [session.open, session.sent].flatMap(Object.entries).every(([key, work]) => isWork(work) && keyOf(work) === key);
  if (!isSound) return undefined;
  const { format, open, sent, ...rest } = session;
  const { known, ...blank } = newSession(session, 0);
  const read = { ...blank, ...rest, known, open: new Set(Object.values(open)) };
  for (const work of [...Object.values(sent), ...read.open]) {
    if (!Object.hasOwn(known, work.type)) return undefined;
    known[work.type].set(work.id, work);
  }
  if (format === undefined) migrate(read);
  return read;
}

export function readLiveSessions(routeFolder: string, complain: (problem: string) => void): Session[] {
  const folder = path.join(routeFolder, 'sessions');
  return namesIn(folder).flatMap((name) => {
    const session = readSession(routeFolder, 'sessions', name);
    if (session) return [session];
    if (name.endsWith('.json')) complain(`the state file ${name} was damaged, and its open work is lost`);
    remove(path.join(folder, name));
    return [];
  });
}

/** The work that has not been sent, as it stands. Changes no file. */
export function openWorkIn(routeFolder: string): Batch[] {
  return namesIn(path.join(routeFolder, 'sessions')).flatMap((name) => {
    const session = readSession(routeFolder, 'sessions', name);
    const app = session && findApp(session.app);
    return session && app ? batchOf(session, spansSoFar(session, app)) : [];
  });
}

export function recallSession(routeFolder: string, app: string, id: string): Session | undefined {
  return readSession(routeFolder, 'ended', path.basename(fileOf('ended', app, id)));
}

/** Returns whether the session is still live. */
export function saveSession(session: Session, changes: Changes): boolean {
  if (isOver(session)) dropContent(session);
  const live = !isOver(session) || session.watchUntil !== undefined;
  const saved = {
    ...session,
    format: FORMAT,
    known: undefined,
    open: byKey([...session.open]),
    sent: byKey(sentWork(session)),
  };
  changes.set(fileOf(live ? 'sessions' : 'ended', session.app, session.id), JSON.stringify(saved));
  changes.set(fileOf(live ? 'ended' : 'sessions', session.app, session.id), null);
  return live;
}

export function forgetOldSessions(routeFolder: string): void {
  removeOlderThan(path.join(routeFolder, 'ended'), RESUMABLE_MS);
}
