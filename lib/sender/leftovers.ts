// What other senders left behind: it is taken over, or in the end it expires.
import type { Settings } from '../settings/settings.ts';
import { completeCommit } from '../state/commit.ts';
import { routeFolders, stateRoot } from '../state/folders.ts';
import { noteLoss } from '../state/health.ts';
import { claimsIn, isLive, Lock } from '../state/lock.ts';
import { MAX_AGE_MS, parcelsIn } from '../state/outbox.ts';
import { environmentOf, isSameKind, routesOf, type Route } from '../state/routes.ts';
import { noteTraced } from '../state/sent.ts';
import { forgetOldSessions, readLiveSessions } from '../state/sessions.ts';
import { queuesOf, summariseFolder } from '../state/summary.ts';
import { foldersIn, modifiedAt, move, namesIn, readJson, remove } from '../system/files.ts';
import { fs, path } from '../system/node.ts';
import type { RoutedOptions } from './addresses.ts';

type Move = [from: string, to: string];

function movesOf(parts: string[], from: string, to: string): Move[] {
  const files = parts.flatMap((part) => namesIn(path.join(from, part)).map((name) => path.join(part, name)));
  return files.map((file) => [path.join(from, file), path.join(to, file)]);
}

function everythingIn(folder: string, route: Route): Move[] {
  const work = movesOf(['inbox', 'sessions', 'ended'], folder, route.workFolder);
  return [...work, ...movesOf(['outbox', 'refused'], folder, route.folder)];
}

/** A change to a file can give an environment another work folder. Its sessions follow, and other people's stay. */
function ownWorkIn(folder: string, route: Route): Move[] {
  const routeIn = (file: string): string => String(readJson<{ options?: RoutedOptions }>(file)?.options?.route);
  const isOwn = ([file]: Move): boolean => environmentOf(routeIn(file)) === environmentOf(route.id);
  return ['inbox', 'sessions'].flatMap((part) => movesOf([part], folder, route.workFolder).filter(isOwn));
}

/** Moves to the route what is its own, and all that `adopted` hold. If there is any, the route's work stays locked. */
export async function takeOver(route: Route, workLock: Lock, deadline: number, adopted: string[] = []): Promise<void> {
  const whole = [...route.formerFolders, ...adopted];
  const others = foldersIn(path.dirname(route.workFolder)).filter((one) => isSameKind(route, path.basename(one)));
  for (const folder of new Set([...whole, ...(route.destination.staysLocal ? [] : others)])) {
    const movesFrom = whole.includes(folder) ? everythingIn : ownWorkIn;
    if (folder === route.workFolder || movesFrom(folder, route).length === 0) continue;
    const lock = new Lock(folder);
    try {
      if (!(workLock.isHeld() || (await workLock.acquire(deadline))) || !(await lock.acquire(deadline))) return;
      completeCommit(folder);
      if (folder === route.formerFolders[0]) noteTraced(route, folder);
      for (const [from, to] of movesFrom(folder, route)) {
        if (!fs.existsSync(to)) move(from, to);
        else {
          remove(from);
          const wasLive = path.basename(path.dirname(from)) === 'sessions';
          if (wasLive) noteLoss(route.workFolder, 1, "a session's older state was dropped for its newer one");
        }
      }
    } finally {
      lock.release();
    }
  }
}

/** Only a process with a route's keys can deliver for it, so one that is no longer configured can only expire. */
function expireIfAbandoned(folder: string): void {
  const parts = ['inbox', 'sessions', 'outbox', 'refused', 'staging', 'health.json'].map((part) =>
    path.join(folder, part),
  );
  const usedAt = Math.max(...[folder, ...parts].map((part) => modifiedAt(part) ?? 0));
  if (Date.now() - usedAt < MAX_AGE_MS || claimsIn(folder).some(isLive)) return;
  const { events, queued, refused } = summariseFolder(folder);
  const open = readLiveSessions(folder, () => undefined).reduce((sum, session) => sum + session.open.size, 0);
  const spans = queued + refused + open;
  const isResumable = namesIn(path.join(folder, 'ended')).length > 0;
  const doomed = spans + events > 0 || isResumable ? parts.slice(0, -1) : [folder];
  for (const part of doomed) fs.rmSync(part, { recursive: true, force: true });
  if (spans + events === 0) return;
  noteLoss(folder, spans + events, `${spans} spans and ${events} events were dropped: no hook used them for 14 days`);
}

export function sweep(settings: Settings): void {
  // Version 0.1 kept compiled code here.
  fs.rmSync(path.join(stateRoot(settings), 'code'), { recursive: true, force: true });
  const inUse = routesOf(settings).flatMap((route) => [
    route.folder,
    route.workFolder,
    ...route.formerFolders,
    ...queuesOf(route).filter((folder) => parcelsIn(folder, 'outbox').length > 0),
  ]);
  for (const folder of routeFolders(settings)) {
    forgetOldSessions(folder);
    if (!inUse.includes(folder)) expireIfAbandoned(folder);
  }
}
