// FI_HOOK_ONLY_PATHS and FI_HOOK_EXCLUDE_PATHS. Each source's lists apply, so none can undo another's.
import { fs, path } from '../system/node.ts';
import type { Settings } from './settings.ts';
import { expandHome, splitList } from './sources.ts';

export const PATH_SETTINGS = ['FI_HOOK_ONLY_PATHS', 'FI_HOOK_EXCLUDE_PATHS'] as const;

/** As written and with links resolved, in the file system's idea of letter case. */
function spellings(folder: string): string[] {
  const real = fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder;
  return [folder, real].map((one) => {
    const whole = path.join(one, path.sep).normalize();
    return process.platform === 'linux' ? whole : whole.toLowerCase();
  });
}

/** The setting, and its source, that keeps work in these folders untraced. */
export function excludedBy({ sources, home }: Settings, folders: string[], problems: string[]): string | undefined {
  const places = folders.filter((folder) => path.isAbsolute(folder)).map(spellings);
  for (const { file = 'the environment', values } of sources.all) {
    for (const name of PATH_SETTINGS) {
      const listed = splitList(values[name]?.replaceAll(path.delimiter, ',')).map((one) => expandHome(one, home));
      if (listed.length === 0) continue;
      const isUnderstood = listed.every((one) => path.isAbsolute(one) && !one.includes('*'));
      if (!isUnderstood) problems.push(`${name} in ${file} must list whole folder paths, so nothing is traced`);
      const roots = listed.flatMap(spellings);
      const isListed = (place: string[]): boolean => place.some((one) => roots.some((root) => one.startsWith(root)));
      const isOut =
        name === 'FI_HOOK_ONLY_PATHS' ? places.length === 0 || !places.every(isListed) : places.some(isListed);
      if (isOut || !isUnderstood) return `${name} in ${file}`;
    }
  }
  return undefined;
}
