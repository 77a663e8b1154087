// A route is one destination, endpoint and account. Each has its own folder and its own sender,
// so spans cannot reach another account, and one backend being down delays no other.
import { fingerprint } from '../fingerprint.ts';
import { path } from '../node.ts';
import type { Settings } from '../settings/settings.ts';
import { splitList } from '../settings/sources.ts';
import { routesFolder } from '../state/folders.ts';
import type { Destination, Target } from './contract.ts';
import { destinationNames, loadDestination } from './index.ts';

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
  const hasKeys = sources.text('FI_API_KEY') && sources.text('FI_SECRET_KEY');
  // A dry run into a dump file needs no keys, so that an audit can come before an account.
  if (names.length === 0) return new Set(hasKeys || (dryRun && options.dumpFile) ? ['futureagi'] : []);
  return new Set(names.map((name) => (name !== 'auto' ? name : hasKeys ? 'futureagi' : 'local')));
}

/** The routes that these settings ask for. Those that cannot be used are explained in `problems`. */
export async function routesOf(settings: Settings, problems: string[] = []): Promise<Route[]> {
  const { dryRun } = settings;
  const routes: Route[] = [];
  for (const name of chosenNames(settings)) {
    const destination = await loadDestination(name);
    const target = destination?.target(settings);
    if (!destination || !target) problems.push(`${SETTING} must be auto or a list of ${destinationNames.join(', ')}`);
    else if (typeof target === 'string') problems.push(`${name}: ${target}`);
    else {
      const id = `${name}-${dryRun ? 'dry-' : ''}${fingerprint(`${target.endpoint} ${target.account}`)}`;
      routes.push({ id, folder: routesFolder(settings) + path.sep + id, destination, target, dryRun });
    }
  }
  return routes;
}
