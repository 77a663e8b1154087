// A route is one destination and account, as one environment reaches it. Each has its own queue and sender, so spans
// cannot reach another account or pass through another session's proxy, and one backend being down delays no other.
import type { Destination, Target } from '../delivery/contract.ts';
import { connectionVariables } from '../delivery/network.ts';
import { hasKeys } from '../destinations/futureagi/index.ts';
import { destinationNames, findDestination } from '../destinations/index.ts';
import type { Settings } from '../settings/settings.ts';
import { Sources, splitList, type Source } from '../settings/sources.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { path } from '../system/node.ts';
import { routesFolder, stateRoot } from './folders.ts';

export interface Route {
  /** `<account>.<fingerprint of the environment>` */
  id: string;
  /** `<destination>-<fingerprint of the endpoint and account>` */
  account: string;
  /** Its queue. */
  folder: string;
  /** Hook events and open work. Routes share it, so that a session outlives a key or a proxy. */
  workFolder: string;
  /** Where its queue and work were kept by version 0.1, or before its keys were saved in a file. */
  formerFolders: string[];
  destination: Destination;
  target: Target;
  dryRun: boolean;
}

const SETTING = 'FI_HOOK_DESTINATION';
/** Such a setting is stored with each event, and so needs no sender of its own. */
const LABEL = /_(NAME|VERSION|ATTRIBUTES)$/;

export function accountOf(routeId: string): string {
  return routeId.replace(/\..*/, '');
}

/** Whether a folder's name is that of a queue, or of work, for the same kind of destination. */
export function isSameKind({ account }: Route, id: string): boolean {
  return new RegExp(`^${account.replace(/\w+$/, '')}[\\da-f]{16}(\\.[\\da-f]{16})?$`).test(id);
}

function chosenNames({ sources, dryRun, options }: Settings): Set<string> {
  const names = splitList(sources.text(SETTING)?.toLowerCase());
  // A dry run into a dump file needs no keys, so that an audit can come before an account.
  if (names.length === 0) return new Set(hasKeys(sources) || (dryRun && options.dumpFile) ? ['futureagi'] : []);
  // Keys in the environment may be an application's.
  const automatic = hasKeys(sources.saved()) ? 'futureagi' : 'local';
  return new Set(names.map((name) => (name === 'auto' ? automatic : name)));
}

/** The target that the files alone give, and the keys that the session's own variables hold. */
function splitBySource(destination: Destination, settings: Settings): { saved?: Target; own: unknown[] } {
  const { sources, policy, envFile, home } = settings;
  const isFile = (source: Source): boolean => source === policy || source.file === envFile;
  const saved = destination.target({ ...settings, sources: new Sources(sources.all.filter(isFile), home, []) });
  const others = sources.only((source) => !isFile(source));
  const own = destination.asks.map(({ setting }) => !LABEL.test(setting) && others.text(setting));
  return typeof saved === 'string' ? { own } : { saved, own };
}

const unlabelled = (target?: Target): string => JSON.stringify({ ...target, resource: undefined });

/** Or in words why the destination cannot be used. */
export function routeTo(destination: Destination, settings: Settings): Route | string {
  const target = destination.target(settings);
  if (typeof target === 'string') return target;
  const { dryRun, envFile, env } = settings;
  const named = (text: string): string => `${destination.name}-${dryRun ? 'dry-' : ''}${fingerprint(text)}`;
  const account = named(`${target.endpoint} ${target.account}`);
  const queueAt = (id: string): string => path.join(routesFolder(settings), id);
  const workAt = (text: string): string => path.join(stateRoot(settings), 'work', named(text));
  const formerFolders = [queueAt(named(`${target.endpoint} ${target.formerAccount ?? target.account}`))];
  const common = { account, destination, target, dryRun, formerFolders };
  if (destination.staysLocal) return { ...common, id: account, folder: queueAt(account), workFolder: workAt(account) };

  const { saved, own } = splitBySource(destination, settings);
  // A sender reads the files again as they change, so only what it cannot read again sets two routes apart.
  const differing = unlabelled(saved) === unlabelled(target) ? undefined : own;
  const id = `${account}.${fingerprint(JSON.stringify([envFile, connectionVariables(env), env.FI_HOOK_DISABLED, differing]))}`;
  // By the account alone, so that no session still writes to a folder that is being taken over.
  const isSaved = saved?.endpoint === target.endpoint && saved.account === target.account;
  const accountsWork = workAt(`${envFile} ${account}`);
  if (isSaved) formerFolders.push(accountsWork);
  return { ...common, id, folder: queueAt(id), workFolder: isSaved ? workAt(envFile) : accountsWork };
}

/** The routes that these settings ask for. Those that cannot be used are explained in `problems`. */
export function routesOf(settings: Settings, problems: string[] = []): Route[] {
  return [...chosenNames(settings)].flatMap((name) => {
    const destination = findDestination(name);
    const route = destination && routeTo(destination, settings);
    if (typeof route === 'object') return route;
    problems.push(route ? `${name}: ${route}` : `${SETTING} must be auto or a list of ${destinationNames.join(', ')}`);
    return [];
  });
}
