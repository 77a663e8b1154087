// The settings in the user's env file, which are all that an agent started from the desktop has.
import { belowPolicy } from '../../settings/policy.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { fileSource, Sources, type Source } from '../../settings/sources.ts';
import { routesOf } from '../../state/routes.ts';
import { makeFolder, PRIVATE_FILE } from '../../system/files.ts';
import { path } from '../../system/node.ts';
import { readText, unusable, writeThroughLink } from './user-files.ts';

export type Values = Record<string, string>;

export const savedValues = ({ envFile }: Settings): Source['values'] => fileSource(envFile, []).values;

/** The settings that an agent started from the desktop would have, with these values in the env file. */
export function savedSettings(settings: Settings, values: Values = {}): Settings {
  const { policy, env, home } = settings;
  // The way to the network is this shell's all the same, or a check from behind a proxy could not pass.
  const network = Object.entries(env).filter(([name]) => /_PROXY$|^FI_HOOK_CLIENT_/i.test(name));
  const file = { file: settings.envFile, values: { ...savedValues(settings), ...values } };
  const all = [
    ...(policy ? [policy] : []),
    { values: Object.fromEntries(network) },
    policy ? belowPolicy(policy, file) : file,
    // A plugin's defaults.
    ...settings.sources.all.filter((source) => source.file && source.file !== file.file && source !== policy),
  ];
  return { ...settings, sources: new Sources(all, home, []), dryRun: false };
}

/** Warnings, if an agent without this shell's environment would have other routes or other folders. */
export function shellOnlyNotes(settings: Settings): string[] {
  const lacking = "this shell's environment, which an agent started from the desktop lacks.";
  const notes: string[] = [];
  const idsOf = (from: Settings): string =>
    routesOf(from)
      .map(({ id }) => id)
      .join();
  if (!settings.dryRun && idsOf(settings) !== idsOf(savedSettings(settings))) {
    notes.push(`The destination or its keys come from ${lacking} Save them with install --to DESTINATION.`);
  }
  const { HOME, USERPROFILE, APPDATA, LOCALAPPDATA } = settings.env;
  const bare = loadSettings({ HOME, USERPROFILE, APPDATA, LOCALAPPDATA });
  if (bare.envFile !== settings.envFile) notes.push(`FI_HOOK_ENV_FILE comes from ${lacking} It reads ${bare.envFile}.`);
  else if (bare.stateFolder !== settings.stateFolder || bare.dataFolder !== settings.dataFolder) {
    notes.push(
      `The state or data folder comes from ${lacking} Set FI_HOOK_STATE_DIR and FI_HOOK_DATA_DIR in ${bare.envFile}.`,
    );
  }
  return notes;
}

function settingLine(name: string, value: string): string {
  const { parseEnv } = process.getBuiltinModule('node:util');
  const line = (/^[\w.,:/=+@-]*$/.test(value) ? [''] : ["'", '"', '`'])
    .map((quote) => `${name}=${quote}${value}${quote}`)
    .find((text) => !/[\r\n]/.test(text) && (parseEnv(text) as Values)[name] === value);
  if (!line) throw new Error(`${name} holds a line break or a mix of quotes, which the env file cannot keep.`);
  return line;
}

/** Changes the lines of these settings and leaves the rest as they are. */
export function saveValues(settings: Settings, values: Values): void {
  const { envFile } = settings;
  const saved = savedValues(settings);
  let text;
  try {
    text = readText(envFile) ?? '';
  } catch (error) {
    throw new Error(unusable(envFile, error), { cause: error });
  }
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  for (const [name, value] of Object.entries(values)) {
    if (saved[name] === value) continue;
    const line = settingLine(name, value);
    // The groups are what precedes the name, the value's quote, and a comment after it.
    const old = new RegExp(
      `^([\\uFEFF \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=(?: *(["'\`]).*?\\2)?.*?([ \\t]#.*)?$`,
      'gim',
    );
    if (old.test(text)) text = text.replace(old, (_, lead: string, _quote, comment = '') => lead + line + comment);
    else text += (/[^\n\uFEFF]$/.test(text) ? eol : '') + line + eol;
  }
  makeFolder(path.dirname(envFile));
  writeThroughLink(envFile, text, PRIVATE_FILE);
}
