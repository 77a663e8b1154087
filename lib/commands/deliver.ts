// Delivery while the user waits, for `flush` and `replay --send`.
import { texts } from '../../adapters/values.ts';
import { drain, type Drain } from '../sender/foreground.ts';
import type { Settings } from '../settings/settings.ts';
import { openState, routeFolders } from '../state/folders.ts';
import { allParcelsIn } from '../state/outbox.ts';
import { isSameKind, isSameWay, routesOf, type Route } from '../state/routes.ts';
import { ensureSender } from '../state/senders.ts';
import { queuesOf, summarise, summariseFolder, type RouteSummary } from '../state/summary.ts';
import { path, sleep } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import type { Flags } from './ui/command.ts';
import { warn } from './ui/terminal.ts';
import { plural } from './view/format.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const queuesByOtherWays = (route: Route): string[] =>
  queuesOf(route).filter((folder) => !isSameWay(route, folder));

/** Until every sender that is getting through, or tries again before `retriesUntil`, has emptied its queue. */
async function waitForSenders(folders: string[], how: Drain, retriesUntil = 0): Promise<void> {
  const isGettingThrough = ({ queued, senderPid, failure }: RouteSummary): boolean =>
    queued > 0 && senderPid !== undefined && (!failure || failure.retryAt < retriesUntil);
  while (Date.now() < how.deadline && folders.map(summariseFolder).some(isGettingThrough)) await sleep(50);
}

/** Drains the route, and then its account's other queues, except those that have other proxies or certificates. */
async function drainAccount(route: Route, settings: Settings, how: Drain, adopt: boolean): Promise<boolean> {
  const others = (): string[] =>
    routeFolders(settings).filter(
      (folder) => isSameKind(route, path.basename(folder)) && folder !== route.folder && folder !== route.workFolder,
    );
  if (adopt && !route.dryRun) how.adopts = others();
  let drained = await drain(route, settings, how);
  await waitForSenders(others(), how);
  how.closeAll = false;
  for (const folder of queuesOf(route).slice(1)) {
    if (!isSameWay(route, folder) || allParcelsIn(folder).length === 0) continue;
    drained = (await drain(route, settings, how, folder)) && drained;
  }
  return drained;
}

function whatRemains(route: Route, drained: boolean): string[] {
  const { name } = route.destination;
  const { queued, refused, failure, lastError } = summarise(route);
  const isRecent = lastError && Date.now() - lastError.at < 5000;
  const cause = failure?.message ?? (isRecent ? lastError.message : 'out of time; try a longer --timeout');
  const left = queued > 0 ? `${plural(queued, 'span')} still queued` : 'events still being traced';
  return texts(
    !drained && `${name}: ${left} (${cause})`,
    refused > 0 && `${name}: ${plural(refused, 'span')} refused by the backend and kept (${lastError?.message})`,
  );
}

/** Leaves senders behind, and then dies of the signal as the shell expects. */
function handOver(routes: Route[], settings: Settings, signal: NodeJS.Signals): void {
  for (const route of routes) ensureSender(route, settings);
  process.removeAllListeners(signal).kill(process.pid, signal);
}

/**
 * Delivers what is queued, and returns in words whatever is left. With `awaitsOthers`, the senders that have other
 * proxies or certificates get the rest of the time for their retries, since we cannot make those for them.
 */
export async function deliver(
  routes: Route[],
  settings: Settings,
  flags: Flags = {},
  awaitsOthers = false,
): Promise<string[]> {
  const seconds = Number(flags.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds > 0)) throw new Error('--timeout must be a number of seconds above 0');
  if (routes.length > 0) openState(settings);
  const how = {
    lagMs: SETTLE_MS,
    narrowsAll: true,
    deadline: Date.now() + seconds * 1000,
    closeAll: flags.all === true,
    offersSetAside: true,
  };
  const drains = routes.map((route) => ({ route, how: { ...how } }));

  let interruption: NodeJS.Signals | undefined;
  // The first signal lets a request under way end, since cutting it off could deliver its spans twice.
  const interrupt = (signal: NodeJS.Signals): void => {
    if (interruption) handOver(routes, settings, signal);
    interruption = signal;
    for (const each of drains) each.how.deadline = 0;
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const remains = await Promise.all(
    drains.map(async ({ route, how }) => {
      const drained = await drainAccount(route, settings, how, flags.adopt === true);
      if (drained && awaitsOthers) await waitForSenders(queuesByOtherWays(route), how, how.deadline);
      return whatRemains(route, drained);
    }),
  );
  if (interruption) handOver(routes, settings, interruption);
  for (const signal of SIGNALS) process.off(signal, interrupt);
  return remains.flat();
}

export function usableRoutes(settings: Settings, report = warn): Route[] {
  if (settings.disabledBy) throw new Error(`tracing is turned off by FI_HOOK_DISABLED in ${settings.disabledBy}`);
  const problems: string[] = [];
  const routes = routesOf(settings, problems);
  if (routes.length === 0 && problems[0]) throw new Error(problems[0]);
  for (const problem of problems) report(problem);
  return routes;
}
