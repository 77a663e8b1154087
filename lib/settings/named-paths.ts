// Whether a call reaches from a traced folder into one that is left out, switched off or allowed less content.
import type { Mentions } from '../privacy/content.ts';
import { namesIn } from '../system/files.ts';
import { attempt, fs, path } from '../system/node.ts';
import { aliasesOf, isWithin, leavesOut } from './folder-lists.ts';
import { pathsIn } from './path-words.ts';
import type { Settings } from './settings.ts';
import { narrowByFile, WORKSPACE_FILE, workspaceFiles } from './workspace.ts';

/** Each costs a look at the disk. Arguments with more are not checked, and so count as hidden. */
const MAX_ASKED_WORDS = 20_000;
/** The working folders, and those that a command names and may have changed to. */
const MAX_STARTS = 12;
/** These hold nobody's work, and nearly every command names one. */
const SYSTEM_PATH = /^\/((dev|proc|sys|etc|usr|bin|sbin|lib\w*|nix|System|Library|opt\/homebrew)(\/|$)|[^/]*\/?$)/;
const WILDCARD_TAIL = /(?<![^\\/])[^\\/*?]*[*?].*/;

const isFolder = (place: string): boolean => attempt(() => fs.statSync(place).isDirectory()) === true;

/** The nearest place at or above a path that exists, so that many words cost few looks at the disk. */
function existingPart(place: string, known: Map<string, string>): string {
  let found = known.get(place);
  if (found === undefined) {
    const parent = path.dirname(place);
    const above = parent === place ? place : existingPart(parent, known);
    known.set(place, (found = above === parent && fs.existsSync(place) ? place : above));
  }
  return found;
}

class Search {
  private readonly known = new Map<string, string>();
  /** The existing part of each place that was named. */
  private readonly named = new Set<string>();
  private readonly aliases = new Map<string, string[]>();
  private readonly starts: Set<string>;
  private readonly lists;

  constructor(
    private readonly settings: Settings,
    private readonly workspace: string[],
  ) {
    this.starts = new Set(workspace);
    this.lists = (settings.options.folderLists ?? []).map((list) => ({
      ...list,
      leavesOut: leavesOut(list.only ? { ...list, folders: [...(list.folders ?? []), ...workspace] } : list),
    }));
  }

  /** For an argument. A folder in one may be searched, or changed to, so it stands for what it holds. */
  reaches(word: string): boolean {
    return this.placesOf(word).some((place) => {
      if (this.isListedOut(place, false)) return true;
      const folder = path.resolve(place.replace(WILDCARD_TAIL, ''));
      const exists = existingPart(folder, this.known) === folder;
      if (!exists || this.starts.has(folder) || SYSTEM_PATH.test(folder) || !isFolder(folder)) return false;
      if (this.starts.size < MAX_STARTS) this.starts.add(folder);
      for (const name of namesIn(folder)) {
        if (fs.existsSync(path.join(folder, name, WORKSPACE_FILE))) this.named.add(path.join(folder, name));
      }
      const excluded = this.lists.flatMap(({ only, folders = [] }) => (only ? [] : folders));
      return excluded.some((root) => this.namesOf(folder).some((name) => isWithin(name, root)));
    });
  }

  /** For a word in a result or a file's body. */
  shows(word: string): boolean {
    return this.placesOf(word).some((place) => this.isListedOut(place, !path.isAbsolute(word)));
  }

  /** Whether a workspace file allows less in any place that was named. */
  foundNarrower(): boolean {
    const { options } = this.settings;
    const here: Settings = { ...this.settings, disabledBy: undefined };
    const there = workspaceFiles([...this.named]).reduceRight(narrowByFile, here);
    const isLess = there.options.content.length < options.content.length || there.options.maxChars < options.maxChars;
    return isLess || there.disabledBy !== undefined;
  }

  private placesOf(word: string): string[] {
    return path.isAbsolute(word) ? [path.resolve(word)] : [...this.starts].map((start) => path.resolve(start, word));
  }

  private namesOf(place: string): string[] {
    const existing = existingPart(place, this.known);
    const aliases = this.aliases.get(existing) ?? aliasesOf(existing);
    this.aliases.set(existing, aliases);
    return aliases.map((alias) => path.join(alias, place.slice(existing.length)));
  }

  private isListedOut(place: string, mayStartElsewhere: boolean): boolean {
    const existing = existingPart(place, this.known);
    this.named.add(existing);
    return this.lists.some(({ only, leavesOut }) => {
      const names = this.namesOf(place);
      if (!only) return leavesOut(names);
      // Much that is outside the list is no place at all: a route such as /api/users, the `..` that `ls -a` prints,
      // or an import of ../util, which starts at its own file.
      if (SYSTEM_PATH.test(place) || (existing === '/' && this.workspace.some(isFolder))) return false;
      if (mayStartElsewhere && this.workspace.some((folder) => isWithin(existing, folder))) return false;
      // A link in a listed folder does not bring its target into the list.
      return leavesOut(names.slice(1));
    });
  }
}

/** `settings` are those that apply where the agent works. */
export function namesHiddenPath(settings: Settings, { workspace, asked, shown }: Mentions): boolean {
  const { home } = settings;
  const folders = workspace.filter((folder) => path.isAbsolute(folder)).map((folder) => path.resolve(folder));
  const search = new Search(settings, folders);
  let count = 0;
  for (const word of pathsIn(asked, home)) if (++count > MAX_ASKED_WORDS || search.reaches(word)) return true;
  for (const word of pathsIn(shown, home)) if (search.shows(word)) return true;
  return search.foundNarrower();
}
