// A route is one destination, endpoint and account. Each has its own folder and its own sender,
// so spans cannot reach another account, and one backend being down delays no other.
import type { Destination, Target } from '../delivery/contract.ts';
import { hasKeys } from '../destinations/futureagi/index.ts';
import { destinationNames, findDestination } from '../destinations/index.ts';
import type { Settings } from '../settings/settings.ts';
import { splitList } from '../settings/sources.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { path } from '../system/node.ts';
import { routesFolder } from './folders.ts';

export interface Route {
  id: string;
  folder: string;
  destination: Destination;
  target: Target;
  dryRun: boolean;
}

const SETTING = 'FI_HOOK_DESTINATION';

function chosenNames({ sources, dryRun, options }: Settings): Set<string> {
  const names = splitList(sources.text(SETTING)?.toLowerCase());
  // A dry run into a dump file needs no keys, so that an audit can come before an account.
  if (names.length === 0) return new Set(hasKeys(sources) || (dryRun && options.dumpFile) ? ['futureagi'] : []);
  // Keys in the environment may be an application's.
  const automatic = hasKeys(sources.saved()) ? 'futureagi' : 'local';
  return new Set(names.map((name) => (name === 'auto' ? automatic : name)));
}

/** The routes that these settings ask for. Those that cannot be used are explained in `problems`. */
export function routesOf(settings: Settings, problems: string[] = []): Route[] {
  const { dryRun } = settings;
  const routes: Route[] = [];
  for (const name of chosenNames(settings)) {
    const destination = findDestination(name);
    const target = destination?.target(settings);
    if (!destination || !target) problems.push(`${SETTING} must be auto or a list of ${destinationNames.join(', ')}`);
    else if (typeof target === 'string') problems.push(`${name}: ${target}`);
    else {
      const id = `${name}-${dryRun ? 'dry-' : ''}${fingerprint(`${target.endpoint} ${target.account}`)}`;
      routes.push({ id, folder: path.join(routesFolder(settings), id), destination, target, dryRun });
    }
  }
  return routes;
}
