// A route is one destination and account, as one environment reaches it. Each has its own queue and sender, so spans
// cannot reach another account or pass through another session's proxy, and one backend being down delays no other.
import type { Destination, Target } from '../delivery/contract.ts';
import { connectionVariables } from '../delivery/network.ts';
import { hasKeys } from '../destinations/futureagi/index.ts';
import { destinationNames, findDestination, settingsOf } from '../destinations/index.ts';
import { findProgram } from '../destinations/program.ts';
import type { Settings } from '../settings/settings.ts';
import { Sources, splitList, type Source } from '../settings/sources.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { path } from '../system/node.ts';
import { routesFolder, stateRoot } from './folders.ts';

export interface Route {
  /** `<account>.<way>.<rest>`. The last two are fingerprints of the environment, and no file changes them. */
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
const isLabel = (name: string): boolean => ['_NAME', '_VERSION', '_ATTRIBUTES'].some((end) => name.endsWith(end));

export const accountOf = (routeId: string): string | undefined => routeId.split('.')[0];
/** The same for a session whatever account the files give it. */
export const environmentOf = (routeId: string): string => routeId.split('.').slice(1).join();

/** Whether a folder's name is that of a queue, or of work, for the same kind of destination. */
export function isSameKind({ account }: Route, id: string): boolean {
  return new RegExp(`^${account.replace(/\w+$/, '')}[\\da-f]{16}(\\.[\\da-f]{16})*$`).test(id);
}

/** Whether a queue's sessions have the route's env file, proxies and certificates. */
export function isSameWay({ id }: Route, folder: string): boolean {
  return path.basename(folder).split('.')[1] === id.split('.')[1];
}

/** Says so if the destination's own consent leaves this app out. */
export function whyNotFor(app: string, { target: { onlyApps } }: Route): string | undefined {
  return onlyApps && !onlyApps.names.includes(app) ? `${app} is not among the ${onlyApps.by}` : undefined;
}

function chosenNames({ sources, dryRun, options }: Settings): Set<string> {
  const names = splitList(sources.text(SETTING)?.toLowerCase());
  // A dry run into a dump file needs no keys, so that an audit can come before an account.
  if (names.length === 0) return new Set(hasKeys(sources) || (dryRun && options.dumpFile) ? ['futureagi'] : []);
  // Keys in the environment may be an application's.
  const automatic = hasKeys(sources.saved()) ? 'futureagi' : 'local';
  return new Set(names.map((name) => (name === 'auto' ? automatic : name)));
}

const isFile = (source: Source, { policy, envFile }: Settings): boolean => source === policy || source.file === envFile;

/** The destination's settings that come from the session itself, which a sender cannot read again. */
function ownSettings(destination: Destination, settings: Settings): string[] {
  const names = settingsOf(destination);
  const sources = settings.sources.all.filter((source) => !isFile(source, settings));
  return sources.flatMap(({ values }) =>
    names.filter((name) => values[name] && !isLabel(name)).map((name) => `${name}=${values[name]}`),
  );
}

/** Whether the files alone name this account too. */
function isSavedAccount({ endpoint, account }: Target, destination: Destination, settings: Settings): boolean {
  const files = settings.sources.all.filter((source) => isFile(source, settings));
  const saved = destination.target({ ...settings, sources: new Sources(files, settings.home, []) });
  return typeof saved !== 'string' && saved.endpoint === endpoint && saved.account === account;
}

/** Part by part, since a fingerprint passes over the middle of a long text. */
const fingerprintOf = (parts: unknown[]): string => fingerprint(parts.map(String).map(fingerprint).join());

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

  const own = ownSettings(destination, settings);
  const program = target.program && findProgram(target.program, settings);
  const certificates = own.filter((setting) => setting.includes('CERTIFICATE='));
  const way = fingerprintOf([envFile, ...Object.entries(connectionVariables(env)), ...certificates]);
  const rest = fingerprintOf([program, env.FI_HOOK_TIMEOUT, env.FI_HOOK_DISABLED, ...own]);
  const id = `${account}.${way}.${rest}`;
  // By the account alone, so that no session still writes to a folder that is being taken over.
  const isSaved = own.length === 0 || isSavedAccount(target, destination, settings);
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
