// Which settings are in force and where each comes from, with keys masked.
import { futureAgiSettings } from '../../destinations/futureagi/index.ts';
import { DESTINATIONS } from '../../destinations/index.ts';
import { groupOf } from '../../settings/group.ts';
import { CONTENT_SETTING, readContentKinds, readMaxChars } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { fileSource, sourceName, Sources, type Source } from '../../settings/sources.ts';
import { BORROWED_NAMES, hasTrait } from '../../settings/table.ts';
import { workspaceFiles } from '../../settings/workspace.ts';
import { publicAddress } from '../../state/health.ts';
import { ADDRESS_NAMES } from '../install/destination.ts';
import type { Findings } from './findings.ts';
import { adviceOnName, knownNames } from './names.ts';

const SECRET_NAMES = /KEY$|SECRET|TOKEN|PASSWORD|HEADERS/;

export interface ShownSetting {
  name: string;
  value: string;
  from: string;
}

/** Whether a value applies beside that of a stronger source, since it can only hide more. */
function narrows(name: string, source: Source, { policy }: Settings): boolean {
  if (!policy || hasTrait(name, 'additive')) return hasTrait(name, 'additive');
  const [fixed, own] = [new Sources([policy], '', []), new Sources([source], '', [])];
  if (name === 'FI_HOOK_MAX_CONTENT_CHARS') return (readMaxChars(own) ?? 0) <= (readMaxChars(fixed) ?? Infinity);
  return name === CONTENT_SETTING && readContentKinds(own).every((kind) => readContentKinds(fixed).includes(kind));
}

/** What the policy overrules in a source below it. Names only, since a value may be a key. */
function overruledIn(source: Source, known: string[], settings: Settings): string[] {
  const fixed = settings.policy?.values ?? {};
  return known.filter((name) => {
    const dropped = (source.ignored?.[name] ?? source.ignored?.[name.toLowerCase()])?.trim();
    const value = dropped ?? source.values[name]?.trim();
    return value && value !== fixed[name] && (dropped || (fixed[name] && !narrows(name, source, settings)));
  });
}

/** A destination takes the variables that other programs read too from one place. */
function isInForce(name: string, source: Source, settings: Settings): boolean {
  const futureAgi = futureAgiSettings(settings);
  if (name in futureAgi) return futureAgi[name]?.sourceOf(name) === source;
  const readers = DESTINATIONS.filter(
    ({ asks }) => !name.startsWith('FI_') && asks.some(({ setting }) => setting === name),
  );
  const places = readers.map(({ asks }) =>
    groupOf(
      settings,
      asks.flatMap(({ setting, secret }) => (secret || ADDRESS_NAMES.test(setting) ? setting : [])),
    ),
  );
  return (places.length > 0 ? places : [settings.sources]).some((place) => place.sourceOf(name) === source);
}

/** Only the end of a long key is shown. In a header or a URL, a long value may end in a short password. */
const masked = (value: string): string => `****${/^[\w-]{20}$/.test(value.slice(-20)) ? value.slice(-4) : ''}`;

function shownValue(name: string, value: string, { problems }: Settings): string {
  const isSecret = DESTINATIONS.some(({ asks }) => asks.some(({ setting, secret }) => secret && setting === name));
  // A value that was not understood may be a misplaced key.
  if (isSecret || SECRET_NAMES.test(name) || problems.some((problem) => problem.startsWith(`${name} `)))
    return masked(value);
  if (ADDRESS_NAMES.test(name)) return publicAddress(value);
  return name.endsWith('PROXY') ? value.replace(/^(\w+:\/\/)?.*@/, '$1') : value;
}

export function checkSources(settings: Settings, { problems, notes }: Findings): ShownSetting[] {
  const names = knownNames();
  const allNames = [...names, ...BORROWED_NAMES];
  const workspace = workspaceFiles([process.cwd()]).map((file) => fileSource(file, []));
  const shown: ShownSetting[] = [];
  for (const source of [...settings.sources.all, ...workspace]) {
    const from = sourceName(source);
    const isWorkspace = workspace.includes(source);
    for (const name of Object.keys(source.values)) {
      const advice = adviceOnName(name, names, source.file !== undefined);
      if (advice) problems.push(`${name} in ${from} is not a setting. ${advice}`);
    }
    const overruled = overruledIn(source, allNames, settings);
    if (overruled.length > 0) notes.push(`The policy overrules these in ${from}: ${overruled.join(', ')}.`);
    for (const name of source === settings.policy ? allNames : names) {
      const value = source.values[name]?.trim();
      if (!value || overruled.includes(name)) continue;
      if (isWorkspace && !hasTrait(name, 'workspace')) {
        notes.push(
          `${name} in ${from} is ignored: a workspace file can only turn tracing off, narrow it and label it.`,
        );
      } else if (isWorkspace || narrows(name, source, settings) || isInForce(name, source, settings)) {
        shown.push({ name, value: shownValue(name, value, settings), from });
      }
    }
  }
  return shown;
}
