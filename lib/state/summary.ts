// What waits in a route's folder, for `flush` and `status`. It needs no keys and no lock.
import { namesIn } from '../system/files.ts';
import { path } from '../system/node.ts';
import { readHealth, type Health } from './health.ts';
import { inboxFolder } from './inbox.ts';
import { countSpans, parcelsIn } from './outbox.ts';
import { claimsIn, isLive } from './senders.ts';

export interface RouteSummary extends Health {
  id: string;
  /** Hook events that have not become spans yet. */
  events: number;
  queued: number;
  refused: number;
  senderPid?: number;
}

export function summarise(routeFolder: string): RouteSummary {
  return {
    ...readHealth(routeFolder),
    id: path.basename(routeFolder),
    events: namesIn(inboxFolder(routeFolder)).filter((name) => parseInt(name) > 0).length,
    queued: countSpans(parcelsIn(routeFolder, 'outbox')),
    refused: countSpans(parcelsIn(routeFolder, 'refused')),
    senderPid: claimsIn(routeFolder).find(isLive)?.pid,
  };
}
