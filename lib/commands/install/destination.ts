// Chooses where traces go: what `install` asks for, checks and saves.
import type { Destination } from '../../delivery/contract.ts';
import { destinationNames, findDestination } from '../../destinations/index.ts';
import { belowPolicy } from '../../settings/policy.ts';
import type { Settings } from '../../settings/settings.ts';
import { Sources, splitList, type Source } from '../../settings/sources.ts';
import { routesOf } from '../../state/routes.ts';
import { path } from '../../system/node.ts';
import { checkRoute } from '../check-route.ts';
import { ask, warn } from '../ui/terminal.ts';
import { savedSettings, savedValues, type Values } from './saved-settings.ts';

export const DESTINATION = 'FI_HOOK_DESTINATION';
export const ADDRESS_NAMES = /_(URL|ENDPOINT|CONNECTION)$/;
/** These hold for any address. */
const GENERAL_NAMES = /^FI_HOOK_CLIENT_|_(NAME|VERSION|ATTRIBUTES)$/;

async function verify(settings: Settings, values: Values, online: boolean, mayRemedy = true): Promise<Values> {
  const problems: string[] = [];
  const trial = savedSettings(settings, values);
  const routes = routesOf(trial, problems);
  const cause = (problems[0] ?? trial.sources.problems[0])?.replace(` in ${settings.envFile}`, '');
  if (cause)
    throw new Error(`${cause}.\nNothing was changed. Settings come from the environment, or a prompt on a terminal.`);
  for (const route of online ? routes.filter(({ destination }) => !destination.staysLocal) : []) {
    const { problem, remedy } = await checkRoute(route, trial);
    if (problem && remedy && mayRemedy) return verify(settings, { ...values, ...remedy }, online, false);
    if (problem) throw new Error(`${problem}\nNothing was changed. --no-verify skips this check.`);
  }
  return values;
}

async function gather(asks: Destination['asks'], settings: Settings): Promise<Values> {
  const saved = savedValues(settings);
  // Not settings.env: a policy keeps keys in the environment from hooks, but the user may save them.
  const inShell = (setting: string): string | undefined => process.env[setting]?.trim();
  // Someone who types the settings in is asked for a key even where a backend may do without one.
  const key = asks.some(({ setting }) => inShell(setting) && !GENERAL_NAMES.test(setting))
    ? undefined
    : asks.find(({ secret }) => secret)?.setting;
  const given: Values = {};
  for (const { setting, secret, optional, unless } of asks) {
    let value = inShell(setting);
    if (!value && (!optional || setting === key) && !(unless && inShell(unless))) {
      const hint = saved[setting] ? ' (Enter keeps the saved one)' : optional ? ' (Enter for none)' : '';
      const answer = await ask(`${setting}${hint}: `, secret);
      value = answer === '' ? saved[setting] : answer;
    }
    if (value) given[setting] = /(CERTIFICATE|CLIENT_KEY)$/.test(setting) ? path.resolve(value) : value;
  }
  // What was saved for one address, be it the default one, must neither go to another nor override it.
  const addresses = asks.filter(({ setting }) => ADDRESS_NAMES.test(setting));
  const hadAddress = addresses.some(({ setting }) => saved[setting]) || addresses.every(({ optional }) => optional);
  const moved = hadAddress && addresses.some(({ setting }) => given[setting] && given[setting] !== saved[setting]);
  for (const { setting } of moved ? asks : [])
    if (saved[setting] && !GENERAL_NAMES.test(setting)) given[setting] ??= '';
  return given;
}

/** Whether the policy leaves it to each user to supply this destination's keys. */
function lacksKeys(to: string, policy: Source, settings: Settings): boolean {
  const problems: string[] = [];
  const sources = new Sources([policy, { values: { [DESTINATION]: to } }], settings.home, []);
  const routes = routesOf({ ...settings, sources }, problems);
  // An OTLP endpoint may need no headers, so their lack is no problem.
  const target = routes.find(({ destination }) => destination.name === to.toLowerCase())?.target;
  const lacksHeaders = JSON.stringify(target?.headers) === '{}' && !target?.headersCommand;
  return lacksHeaders || problems.some((problem) => problem.startsWith(`${to.toLowerCase()}: `));
}

/** What `--to` would save, if a policy leaves it anything. Throws if the backend does not take it. */
export async function valuesFor(to: string, settings: Settings, online: boolean): Promise<Values | undefined> {
  const { policy } = settings;
  if (!policy?.fixesBackend || lacksKeys(to, policy, settings)) {
    const names = splitList(to.toLowerCase());
    const values: Values = { [DESTINATION]: names.join(',') };
    for (const name of names.length > 0 ? names : ['']) {
      const destination = findDestination(name);
      if (!destination && name !== 'auto')
        throw new Error(`--to takes auto or a list of ${destinationNames.join(', ')}.`);
      Object.assign(values, await gather(destination?.asks ?? [], settings));
    }
    const allowed = policy ? (belowPolicy(policy, { file: settings.envFile, values }).values as Values) : values;
    const verified = await verify(settings, allowed, online);
    if (Object.keys(verified).length > 0) return verified;
  }
  warn(`--to has no effect, and nothing is saved: ${policy?.file} decides where traces go.`);
  return undefined;
}

/** What to save without `--to`, so that a first install traces. */
export function defaultValues(settings: Settings): Values | undefined {
  const saved = savedSettings(settings);
  const isChosen = settings.policy?.fixesBackend || saved.sources.text(DESTINATION) || routesOf(saved).length > 0;
  return isChosen ? undefined : { [DESTINATION]: 'auto' };
}
