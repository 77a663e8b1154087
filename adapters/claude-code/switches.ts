// The settings that keep Claude Code from running hooks.
import type { Installed } from '../setup.ts';
import { list } from '../values.ts';

export function whyOff({ managed, managedFiles, project, lookUp }: Installed, userFile: string): string[] {
  const projectFiles = project ? ['settings', 'settings.local'].map((name) => `${project}/.claude/${name}.json`) : [];
  const check = (key: string, files: string[], what: string): string[] => {
    const { file, value } = lookUp(key, files) ?? {};
    return value === true || list(value).includes('hooks') ? [`${what} while "${key}" is set in ${file}.`] : [];
  };
  if (managed) return check('disableAllHooks', managedFiles, 'no hook runs').map((cause) => `${cause} Remove it.`);
  return [
    ...check('disableAllHooks', [userFile, ...projectFiles, ...managedFiles], 'these hooks do not run'),
    ...['allowManagedHooksOnly', 'strictPluginOnlyCustomization'].flatMap((key) =>
      check(key, managedFiles, 'only managed hooks run'),
    ),
  ].map((cause) => `${cause} Remove it, or have an administrator use install --managed --print.`);
}
