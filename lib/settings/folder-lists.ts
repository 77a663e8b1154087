// FI_HOOK_ONLY_PATHS and FI_HOOK_EXCLUDE_PATHS. Each source's lists apply, so none can undo another's.
import { attempt, fs, IS_WINDOWS, path } from '../system/node.ts';
import { mainCheckoutOf } from './repo.ts';
import { expandHome, sourceName, splitList, type Sources } from './sources.ts';

export interface FolderList {
  /** The setting and its source. */
  name: string;
  /** Whether it lists what is traced, and not what is left out. */
  only: boolean;
  /** Absent if the list cannot be understood. Then it leaves everything out. */
  folders?: string[];
}

/** Wildcards, variables, a shell's quoting and a second path would all be taken for part of one folder's name. */
const MISWRITTEN = IS_WINDOWS ? /[*?"$%]|\s[A-Z]:/i : /[*?"'$%\\]|[\s;][/~]/;

export function readFolderLists({ all, home, problems }: Sources): FolderList[] | undefined {
  const lists = all.flatMap((source) =>
    ['FI_HOOK_ONLY_PATHS', 'FI_HOOK_EXCLUDE_PATHS'].flatMap((setting): FolderList[] => {
      const written = splitList(source.values[setting]?.replaceAll(path.delimiter, ','));
      if (written.length === 0) return [];
      const folders = written.map((one) => expandHome(one, home));
      const list = { name: `${setting} in ${sourceName(source)}`, only: setting === 'FI_HOOK_ONLY_PATHS' };
      const isWhole = (one: string): boolean =>
        path.isAbsolute(one) && (!MISWRITTEN.test(one.replace(home, '')) || fs.existsSync(one));
      if (folders.every(isWhole)) return [{ ...list, folders }];
      problems.push(`${list.name} must list whole folder paths, separated by commas, so nothing is traced`);
      return [list];
    }),
  );
  return lists.length > 0 ? lists : undefined;
}

/** With links resolved, as far as the path exists. */
export function realPath(place: string): string {
  const real = attempt(() => fs.realpathSync.native(place));
  if (typeof real === 'string') return real;
  const parent = path.dirname(place);
  return parent === place ? place : path.join(realPath(parent), path.basename(place));
}

/** A path as written, with links resolved, and in the repository's main checkout if it is in a git worktree. */
export function aliasesOf(place: string): string[] {
  const real = realPath(path.resolve(place));
  return [path.resolve(place), real, mainCheckoutOf(real) ?? real];
}

/** In the file system's idea of letter case. */
export function comparable(place: string): string {
  const whole = path.join(place, path.sep).normalize();
  return process.platform === 'linux' ? whole : whole.toLowerCase();
}

export const isWithin = (folder: string, place: string): boolean => comparable(place).startsWith(comparable(folder));

/** Tells whether a list leaves out the place that has these aliases. */
export function leavesOut({ only, folders }: FolderList): (aliases: string[]) => boolean {
  const roots = folders?.flatMap((folder) => [folder, realPath(folder)]);
  return (aliases) => !roots || aliases.some((one) => roots.some((root) => isWithin(root, one))) !== only;
}
