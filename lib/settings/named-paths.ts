// Whether a call reaches from a traced folder into one that is left out, switched off or allowed less content.
import { stringsIn } from '../../adapters/values.ts';
import { fs, IS_WINDOWS, path } from '../system/node.ts';
import { aliasesOf, leavesOut, type FolderList } from './folder-lists.ts';
import type { Settings } from './settings.ts';
import { expandHome } from './sources.ts';
import { narrowByFile, workspaceFiles } from './workspace.ts';

const MAX_PATH_CHARS = 1024;
/** A shell's word, whose quoted parts and escaped spaces may hold a path's spaces. */
const SHELL_WORD = /(?:"[^"\n]{0,1024}"|'[^'\n]{0,1024}'|\\ |[^\s"'`;|&<>(){}[\],=]|\{HOME\}){1,1024}/g;
/** These hold nobody's work, and nearly every command names one. */
const SYSTEM_PATH = /^\/((dev|proc|sys|etc|usr|bin|sbin|lib\w*|nix|System|Library|opt\/homebrew)(\/|$)|[^/]*\/?$)/;

/** What may be a path in an argument, a command, a script, a patch, or a line of a search's result. */
function* candidatesIn(text: string): Generator<string> {
  for (const line of text.split('\n')) {
    yield line.trim();
    // A search prints `path:line:text`, and a patch `Update File: path`.
    yield* line.split(/:(?![\\/])/, 2).map((part) => part.trim());
  }
  for (const [word] of text.matchAll(SHELL_WORD)) {
    const unquoted = word.replace(/["']|\\(?= )/g, '');
    yield* [unquoted, ...unquoted.split(/:(?![\\/])/)];
    // Quotes can also hold a whole command.
    const quote = /["']/.exec(word)?.[0];
    if (quote) yield* candidatesIn(word.replaceAll(quote, ' '));
  }
}

function asPath(candidate: string, home: string): string | undefined {
  if (candidate === '' || candidate.length > MAX_PATH_CHARS || candidate.includes('\0')) return undefined;
  const { unescape } = process.getBuiltinModule('node:querystring');
  const written = candidate.startsWith('file://') ? unescape(candidate.slice(7)) : candidate.replace(/^@/, '');
  // Looking at \\host\share would have Windows sign in to that host.
  if (/^(\w+:)?[\\/]{2}/.test(written) && !/^\w:/.test(written)) return undefined;
  const expanded = expandHome(written, home);
  // Git Bash spells C:\ as /c/, and a URL as /C:/.
  return IS_WINDOWS ? expanded.replace(/^\/(\w):?\//, '$1:/') : expanded;
}

/** The nearest place at or above a path that exists, so that many words cost few looks at the disk. */
function existingPart(place: string, known: Map<string, string>): string {
  const parent = path.dirname(place);
  let found = known.get(place);
  if (found === undefined) {
    const above = parent === place ? place : existingPart(parent, known);
    known.set(place, (found = above === parent && fs.existsSync(place) ? place : above));
  }
  return found;
}

function hiddenBy(list: FolderList, workspace: string[]): (aliases: string[]) => boolean {
  if (!list.only) return leavesOut(list);
  const isOutside = leavesOut({ ...list, folders: [...(list.folders ?? []), ...workspace] });
  // A link in a listed folder does not bring its target into the list.
  return ([written = '', ...real]) => isOutside(real) && !SYSTEM_PATH.test(written);
}

/** `folders` are where the agent works. `settings` are those that apply there. */
export function namesHiddenPath(settings: Settings, folders: string[], value: unknown): boolean {
  const { home, options } = settings;
  const candidates = new Set<string>();
  for (const text of stringsIn(value)) {
    for (const candidate of candidatesIn(text)) candidates.add(asPath(candidate, home) ?? '');
  }
  const known = new Map<string, string>();
  const aliases = new Map<string, string[]>();
  const starts = folders.filter((folder) => path.isAbsolute(folder));
  const tests = (options.folderLists ?? []).map((list) => hiddenBy(list, starts));
  for (const candidate of candidates) {
    for (const start of path.isAbsolute(candidate) ? [''] : starts) {
      const place = path.resolve(start, candidate);
      const existing = existingPart(place, known);
      if (!aliases.has(existing)) aliases.set(existing, aliasesOf(existing));
      const names = aliases.get(existing)?.map((alias) => path.join(alias, path.relative(existing, place))) ?? [];
      if (tests.some((isHidden) => isHidden(names))) return true;
    }
  }
  const there = workspaceFiles([...aliases.keys()]).reduceRight(narrowByFile, { ...settings, disabledBy: undefined });
  return there.disabledBy !== undefined || there.options.content.length < options.content.length;
}
