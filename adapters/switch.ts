// For an app whose hooks are turned off by one key in its user or project settings.json.
import type { Installed } from './setup.ts';

/** The project's value wins over the user's. */
export function whyOff(
  { project, lookUp }: Installed,
  userFolder: string,
  projectFolder: string,
  key: string,
  off: boolean,
): string[] {
  const folders = project ? [userFolder, `${project}/${projectFolder}`] : [userFolder];
  const files = folders.map((folder) => `${folder}/settings.json`);
  const found = lookUp(key, files);
  return found?.value === off ? [`no hook runs while "${key}" is ${off} in ${found.file}. Remove it.`] : [];
}
