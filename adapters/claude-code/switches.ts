// The settings that keep Claude Code from running hooks.
import type { AppFiles, Installed } from '../setup.ts';
import { list } from '../values.ts';

export function settingsFiles({ project }: AppFiles, userFile: string): string[] {
  return [
    userFile,
    ...(project ? ['settings', 'settings.local'].map((name) => `${project}/.claude/${name}.json`) : []),
  ];
}

export function whyOff(installed: Installed, userFile: string): string[] {
  const { managed, managedFiles, plugin, lookUp } = installed;
  const check = (key: string, files: string[], what: string): string[] => {
    const { file, value } = lookUp(key, files) ?? {};
    return value === true || list(value).includes('hooks') ? [`${what} while "${key}" is set in ${file}.`] : [];
  };
  if (managed) return check('disableAllHooks', managedFiles, 'no hook runs').map((cause) => `${cause} Remove it.`);
  return [
    ...check('disableAllHooks', [...settingsFiles(installed, userFile), ...managedFiles], 'these hooks do not run'),
    ...['allowManagedHooksOnly', ...(plugin ? [] : ['strictPluginOnlyCustomization'])].flatMap((key) =>
      check(key, managedFiles, 'only managed hooks run'),
    ),
  ].map((cause) => `${cause} Remove it, or have an administrator use install --managed --print.`);
}
