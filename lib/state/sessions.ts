// One state file for each live session. An ended session keeps a small one, without content, in case it is resumed.
import { isObject } from '../../adapters/values.ts';
import { namesIn, readJson, remove, removeOlderThan } from '../system/files.ts';
import { path } from '../system/node.ts';
import { isOver } from '../trace/finish.ts';
import { dropContent } from '../trace/remember.ts';
import { keyOf, type Session, type Work } from '../trace/session.ts';
import { hashOf } from '../trace/span.ts';
import type { Changes } from './commit.ts';

const RESUMABLE_MS = 90 * 24 * 60 * 60 * 1000;

type Shelf = 'sessions' | 'ended';
type Saved = Omit<Session, 'open' | 'sent'> & Record<'open' | 'sent', Record<string, Work>>;

function fileOf(shelf: Shelf, app: string, id: string): string {
  return `${shelf}/${hashOf(app, id).slice(0, 32)}.json`;
}

function isWork(work: Work | undefined): work is Work {
  return [work?.start, work?.end, work?.dueAt ?? 0].every(Number.isFinite);
}

/** Checks what other sessions look at, and what decides when work is done: a fault there would hold up the route. */
function readSession(routeFolder: string, shelf: Shelf, name: string): Session | undefined {
  const session = readJson<Saved>(path.join(routeFolder, shelf, name));
  const isSound =
    session &&
    fileOf(shelf, session.app, session.id) === `${shelf}/${name}` &&
    [session.open, session.sent, session.threads].every(isObject) &&
    Array.isArray(session.options?.content) &&
    isWork(session.root) &&
    Number.isFinite(session.waitUntil ?? 0) &&
    [session.open, session.sent].flatMap(Object.entries).every(([key, work]) => isWork(work) && keyOf(work) === key);
  if (!isSound) return undefined;
  return { ...session, open: new Map(Object.entries(session.open)), sent: new Map(Object.entries(session.sent)) };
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

export function recallSession(routeFolder: string, app: string, id: string): Session | undefined {
  return readSession(routeFolder, 'ended', path.basename(fileOf('ended', app, id)));
}

/** Returns whether the session is still live. */
export function saveSession(session: Session, changes: Changes): boolean {
  const live = !isOver(session);
  if (!live) dropContent(session);
  const saved: Saved = { ...session, open: Object.fromEntries(session.open), sent: Object.fromEntries(session.sent) };
  changes.set(fileOf(live ? 'sessions' : 'ended', session.app, session.id), JSON.stringify(saved));
  changes.set(fileOf(live ? 'ended' : 'sessions', session.app, session.id), null);
  return live;
}

export function forgetOldSessions(routeFolder: string): void {
  removeOlderThan(path.join(routeFolder, 'ended'), RESUMABLE_MS);
}
