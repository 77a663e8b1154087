// Delivery while the user waits, for `flush` and `replay --send`.
import { texts } from '../../adapters/values.ts';
import { drain } from '../sender/foreground.ts';
import { routeFolders } from '../sender/sweep.ts';
import type { Settings } from '../settings/settings.ts';
import { completeCommit } from '../state/commit.ts';
import { openState } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
import { routesOf, type Route } from '../state/routes.ts';
import { ensureSender } from '../state/senders.ts';
import { summarise } from '../state/summary.ts';
import { makeFolder, namesIn } from '../system/files.ts';
import { fs, path } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import type { Flags } from './ui/command.ts';
import { plural, warn } from './ui/terminal.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Leaves alone a file that is there already: the route's own state of a session is the newer. */
function moveAll(from: string, to: string): void {
  for (const name of namesIn(from).filter((name) => !fs.existsSync(path.join(to, name)))) {
    makeFolder(to);
    fs.renameSync(path.join(from, name), path.join(to, name));
  }
}

/** Takes over what was recorded for this kind of destination under another endpoint or account. */
async function adopt(route: Route, settings: Settings, deadline: number): Promise<void> {
  const sameKind = new RegExp(`^${route.destination.name}-[\\da-f]+$`);
  for (const folder of routeFolders(settings)) {
    if (route.dryRun || path.basename(folder) === route.id || !sameKind.test(path.basename(folder))) continue;
    const lock = new Lock(folder);
    if (!(await lock.acquire(deadline))) continue;
    completeCommit(folder);
    for (const part of ['inbox', 'sessions', 'outbox', 'refused'])
      moveAll(path.join(folder, part), path.join(route.folder, part));
    lock.release();
  }
}

function whatRemains({ destination: { name }, folder }: Route, drained: boolean): string[] {
  const { queued, refused, failure, lastError } = summarise(folder);
  const isRecent = lastError && Date.now() - lastError.at < 5000;
  const cause = failure?.message ?? (isRecent ? lastError.message : 'out of time; try a longer --timeout');
  const left = queued > 0 ? `${plural(queued, 'span')} still queued` : 'events still being traced';
  return texts(
    !drained && `${name}: ${left} (${cause})`,
    refused > 0 && `${name}: ${plural(refused, 'span')} refused by the backend and kept (${lastError?.message})`,
  );
}

/** The senders left so that we could work. Starts others, and then dies of the signal as the shell expects. */
function handOver(routes: Route[], settings: Settings, signal: NodeJS.Signals): void {
  for (const route of routes) {
    new Lock(route.folder).release();
    ensureSender(route, settings);
  }
  process.removeAllListeners(signal).kill(process.pid, signal);
}

/** Delivers what is queued, and returns in words whatever is left. */
export async function deliver(routes: Route[], settings: Settings, flags: Flags = {}): Promise<string[]> {
  const seconds = Number(flags.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds > 0)) throw new Error('--timeout must be a number of seconds above 0');
  if (routes.length > 0) openState(settings);
  const how = {
    lagMs: SETTLE_MS,
    narrowBefore: Infinity,
    deadline: Date.now() + seconds * 1000,
    closeAll: flags.all === true,
  };
  const drains = routes.map((route) => {
    const prepare = async (): Promise<void> => {
      if (flags.adopt) await adopt(route, settings, how.deadline);
      moveAll(path.join(route.folder, 'refused'), path.join(route.folder, 'outbox'));
    };
    return { route, how: { ...how, prepare } };
  });

  let interruption: NodeJS.Signals | undefined;
  // The first signal lets a request under way end, since cutting it off could deliver its spans twice.
  const interrupt = (signal: NodeJS.Signals): void => {
    if (interruption) handOver(routes, settings, signal);
    interruption = signal;
    for (const each of drains) each.how.deadline = 0;
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const remains = await Promise.all(
    drains.map(async ({ route, how }) => whatRemains(route, await drain(route, settings, how))),
  );
  if (interruption) handOver(routes, settings, interruption);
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
