// Reads a file of NAME=value lines.
import { fs } from '../system/node.ts';
import { hasTrait } from './table.ts';

const MAX_BYTES = 256 * 1024;
const MAX_HASHES = 8;
const NOT_UTF8 = 'it is not saved as UTF-8';

export interface EnvFile {
  values: Record<string, string>;
  /** Numbers of the lines that are neither a setting, a comment nor blank. */
  strayLines: number[];
}

/**
 * Not parseEnv, which would cut /src/C#/client at the `#`, keep only the first of "/a","/b", and read the `\n` of
 * "C:\new" as a line break. A comment follows a space, unless the folder's name does, as in /src/Client #2.
 */
function pathList(given: string, exists: (path: string) => boolean): string {
  const items: string[] = [];
  const item = /\s*(?:(["'`])((?:(?!\1).)*)\1\s*(?=[,#]|$)|([^,]*))(,?)/y;
  for (let more = !given.startsWith('#'); more;) {
    const [, , quoted, bare = '', comma] = item.exec(given) ?? [];
    const uncommented = bare.split(/(?=\s#)/, MAX_HASHES).map((_, end, parts) => parts.slice(0, end + 1).join(''));
    const kept = quoted ?? uncommented.findLast((text) => exists(text.trim())) ?? uncommented[0] ?? '';
    if (quoted !== undefined || !kept.startsWith('#')) items.push(kept.trim());
    more = Boolean(comma) && (quoted !== undefined || kept === bare) && !kept.startsWith('#');
  }
  return items.join();
}

/** Undefined if there is no such file. Throws if it cannot be read. `exists` is asked about paths as they are written. */
export function readEnvFile(file: string, exists: (path: string) => boolean): EnvFile | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isCharacterDevice()) return undefined;
  // A cloned repository chooses what its file is, and a FIFO would hang the hook.
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it is not a regular file of at most 256 KB');

  const { parseEnv } = process.getBuiltinModule('node:util');
  const { values, strayLines }: EnvFile = { values: {}, strayLines: [] };
  const text = fs.readFileSync(file, 'utf8');
  // Windows PowerShell's `>` writes UTF-16, in which no line would count, not even one that turns tracing off.
  if (text.includes('\0')) throw new Error(NOT_UTF8);
  // One line at a time: on Node 20 a stray line makes parseEnv swallow the setting after it.
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === '' || line.startsWith('#')) continue;
    const name = /^(?:EXPORT\s+)?(\w+)\s*=/.exec(line.toUpperCase())?.[1];
    const given = line.slice(line.indexOf('=') + 1).trimStart();
    // Another encoding would make a folder's name one that is not there.
    if (name && hasTrait(name, 'limit') && given.split(/\s#/)[0]?.includes('\ufffd')) throw new Error(NOT_UTF8);
    if (!name) {
      const namesLimit = line.match(/FI_\w+/gi)?.some((word) => hasTrait(word.toUpperCase(), 'limit'));
      if (namesLimit) throw new Error(`line ${index + 1} is not NAME=value`);
      strayLines.push(index + 1);
    } else if (hasTrait(name, 'path')) {
      // A second line adds to an exclusion: in its place it would silently undo the first.
      const earlier = name === 'FI_HOOK_EXCLUDE_PATHS' && values[name];
      values[name] = [earlier, pathList(given, exists)].filter(Boolean).join();
    } else values[name] = (parseEnv(`value=${given}`) as { value?: string }).value?.trim() ?? '';
  }
  return { values, strayLines };
}
