// What waits in the state folder, for `flush` and `status`. It needs no keys and no lock.
import { foldersIn } from '../system/files.ts';
import { path } from '../system/node.ts';
import { readHealth, type Health } from './health.ts';
import { recordsIn } from './inbox.ts';
import { claimsIn, isLive } from './lock.ts';
import { countSpans, parcelsIn } from './outbox.ts';
import { accountOf, type Route } from './routes.ts';

export interface RouteSummary extends Omit<Health, 'narrowings'> {
  id: string;
  /** Hook events that have not become spans yet. */
  events: number;
  queued: number;
  refused: number;
  senderPid?: number;
  /** Something waits that no process is seeing to. */
  stalled: boolean;
}

export function summariseFolder(folder: string): RouteSummary {
  const events = recordsIn(folder).length;
  const queued = countSpans(parcelsIn(folder, 'outbox'));
  const senderPid = claimsIn(folder).find(isLive)?.pid;
  return {
    ...readHealth(folder),
    id: path.basename(folder),
    events,
    queued,
    refused: countSpans(parcelsIn(folder, 'refused')),
    senderPid,
    stalled: events + queued > 0 && !senderPid,
  };
}

/** The queues of this route's account, one for each environment that has used it. Its own comes first. */
export function queuesOf({ folder, account }: Route): string[] {
  const all = foldersIn(path.dirname(folder)).filter((other) => accountOf(path.basename(other)) === account);
  return [...new Set([folder, ...all])];
}

export function foldersOf(route: Route): string[] {
  return [...new Set([...queuesOf(route), route.workFolder, ...route.formerFolders])];
}

/** For the whole account, since the user's shell and an agent seldom have the same environment. */
export function summarise(route: Route): RouteSummary {
  const parts = foldersOf(route).map(summariseFolder);
  const sum = (key: 'events' | 'queued' | 'refused' | 'dropped'): number =>
    parts.reduce((total, part) => total + part[key], 0);
  const newestFirst = <T extends { at: number }>(pick: (part: RouteSummary) => T | T[] | undefined): T[] =>
    parts.flatMap((part) => pick(part) ?? []).sort((a, b) => b.at - a.at);
  const hooks = parts.flatMap(({ lastHook }) => Object.entries(lastHook)).sort(([, a], [, b]) => a - b);
  return {
    id: route.id,
    lastHook: Object.fromEntries(hooks),
    failure: newestFirst(({ failure, queued }) => (queued > 0 ? failure : undefined))[0],
    lastError: newestFirst(({ lastError }) => lastError)[0],
    delivered: newestFirst(({ delivered }) => delivered),
    dropped: sum('dropped'),
    events: sum('events'),
    queued: sum('queued'),
    refused: sum('refused'),
    senderPid: parts.find(({ senderPid }) => senderPid)?.senderPid,
    stalled: parts.some(({ stalled }) => stalled),
  };
}
