// What the settings are, and what is wrong with them.
import { groupOf } from '../destinations/group.ts';
import { destinationNames, loadDestination } from '../destinations/index.ts';
import type { Destination } from '../destinations/contract.ts';
import type { Route } from '../destinations/routes.ts';
import { ADDRESS_NAMES, DESTINATION } from '../install/destination.ts';
import { IS_WINDOWS, shQuote } from '../install/hook-command.ts';
import { shellOnlyNotes } from '../install/saved-settings.ts';
import { fs } from '../node.ts';
import { readPrices } from '../prices.ts';
import type { Settings } from '../settings/settings.ts';
import { fileSource, type Source } from '../settings/sources.ts';
import { workspaceFiles } from '../settings/workspace.ts';
import { publicAddress } from '../state/health.ts';
import type { Findings } from './findings.ts';
import { adviceOnName, SETTING_NAMES } from './names.ts';
import { narrows, overruledIn } from './policy.ts';

const WORKSPACE_NAMES = /_(DISABLED|CONTENT|CHARS|TRANSCRIPTS|PROJECT_NAME|USER_ID|TAGS|METADATA|ENVIRONMENT|RELEASE)$/;
const OTHER_PROGRAMS_NAMES = [
  'HTTPS_PROXY',
  'HTTP_PROXY',
  'NO_PROXY',
  'NODE_EXTRA_CA_CERTS',
  'XDG_STATE_HOME',
  'XDG_DATA_HOME',
];
const SECRET_NAMES = /KEY$|SECRET|TOKEN|PASSWORD|HEADERS/;
const placeOf = (source?: Source): string => source?.file ?? 'the environment';

export interface ShownSetting {
  name: string;
  value: string;
  from: string;
}

/** A destination takes the variables that other programs read too from one place. */
function isInForce(name: string, source: Source, groups: Destination['asks'][], settings: Settings): boolean {
  const readers = groups.filter((asks) => !name.startsWith('FI_') && asks.some(({ setting }) => setting === name));
  const places = readers.map((asks) =>
    groupOf(
      settings,
      asks.flatMap(({ setting, secret }) => (secret || ADDRESS_NAMES.test(setting) ? setting : [])),
    ),
  );
  return (places.length > 0 ? places : [settings.sources]).some((place) => place.sourceOf(name) === source);
}

/** Only the end of a long key is shown. In a header or a URL, a long value may end in a short password. */
const masked = (value: string): string => `****${/^[\w-]{20}$/.test(value.slice(-20)) ? value.slice(-4) : ''}`;

function whyNoRoute({ sources, envFile, policy }: Settings, names: string[]): string {
  const [key, secret] = ['FI_API_KEY', 'FI_SECRET_KEY'];
  const [set, unset] = sources.text(key) ? [key, secret] : [secret, key];
  if (sources.text(set))
    return `${set} is set but ${unset} is not. Add it to ${envFile}, or run install --to futureagi.`;
  const endpoint = names.find((name) => ADDRESS_NAMES.test(name) && sources.text(name));
  if (policy?.fixesBackend) return `${policy.file} needs ${DESTINATION}, or keys from install --to DESTINATION.`;
  return endpoint
    ? `${endpoint} is set, but with no keys and no ${DESTINATION} nothing is sent. Run install --to DESTINATION.`
    : 'Nothing is configured. Run install to trace locally, or install --to DESTINATION.';
}

export async function checkSettings(settings: Settings, routes: Route[], found: Findings): Promise<ShownSetting[]> {
  const { sources, envFile, disabledBy } = settings;
  const { problems, notes } = found;
  const groups = (await Promise.all(destinationNames.map(loadDestination))).map((each) => each?.asks ?? []);
  const asks = groups.flat();
  const names = [...new Set([...SETTING_NAMES, ...asks.map(({ setting }) => setting)])];
  const workspace = workspaceFiles([process.cwd()]).map((file) => fileSource(file, []));

  const cure = disabledBy?.startsWith('FI_')
    ? 'Change it, or run status in another folder'
    : 'Remove FI_HOOK_DISABLED there';
  if (disabledBy) problems.push(`Tracing is turned off by ${disabledBy}. ${cure}.`);
  if (settings.dryRun) {
    problems.push(
      `Nothing is sent: FI_HOOK_DRY_RUN is on in ${placeOf(sources.sourceOf('FI_HOOK_DRY_RUN'))}. Remove it.`,
    );
  }
  // With one key, `auto` keeps tracing locally, which is not what the key was added for.
  const halfKeyed = !sources.text('FI_API_KEY') !== !sources.text('FI_SECRET_KEY');
  const chosen = sources.text(DESTINATION)?.toLowerCase();
  if (chosen ? chosen === 'auto' && halfKeyed : routes.length === 0) problems.push(whyNoRoute(settings, names));
  if (!IS_WINDOWS && fs.existsSync(envFile) && fs.statSync(envFile).isFile() && fs.statSync(envFile).mode & 0o066) {
    problems.push(`Others can read or change ${envFile}. Run: chmod 600 ${shQuote(envFile)}`);
  }
  const prices = settings.options.pricesFile && readPrices(settings.options.pricesFile);
  if (typeof prices === 'string') problems.push(prices);
  notes.push(...(await shellOnlyNotes(settings)));

  return [...sources.all, ...workspace].flatMap((source) => {
    const from = placeOf(source);
    for (const name of Object.keys(source.values)) {
      const advice = adviceOnName(name, names, source.file !== undefined);
      if (advice) problems.push(`${name} in ${from} is not a setting. ${advice}`);
    }
    const overruled = overruledIn(source, [...names, ...OTHER_PROGRAMS_NAMES], settings);
    if (overruled.length > 0) notes.push(`The policy overrules these in ${from}: ${overruled.join(', ')}.`);
    return [...names, ...(source === settings.policy ? OTHER_PROGRAMS_NAMES : [])].flatMap((name) => {
      const value = source.values[name]?.trim();
      const isWorkspace = workspace.includes(source);
      const applies = isWorkspace || narrows(name, source, settings) || isInForce(name, source, groups, settings);
      if (!value || !applies || overruled.includes(name)) return [];
      if (isWorkspace && !WORKSPACE_NAMES.test(name)) {
        notes.push(
          `${name} in ${from} is ignored: a workspace file can only turn tracing off, narrow it and label it.`,
        );
        return [];
      }
      const isSecret = SECRET_NAMES.test(name) || asks.some(({ setting, secret }) => secret && setting === name);
      // A value that was not understood may be a misplaced key.
      const hidden = isSecret || settings.problems.some((problem) => problem.startsWith(`${name} `));
      const plain = ADDRESS_NAMES.test(name)
        ? publicAddress(value)
        : name.endsWith('PROXY')
          ? value.replace(/^(\w+:\/\/)?.*@/, '$1')
          : value;
      return [{ name, value: hidden ? masked(value) : plain, from }];
    });
  });
}
