// What may be a path in an argument, a command, a script, a patch, or a line of a search's result.
import { stringsIn } from '../../adapters/values.ts';
import { IS_WINDOWS } from '../system/node.ts';
import { expandHome } from './sources.ts';

const MAX_PATH_CHARS = 1024;
const FILE_URL = 'file://';
/** A shell's word, whose quoted parts and escaped spaces may hold a path's spaces. */
const SHELL_WORD = /(?:"[^"\n]{0,1024}"|'[^'\n]{0,1024}'|\\ |[^\s"'`;|&<>(){}[\],=]|\{HOME\}){1,1024}/g;
/** Git's a/ and b/ in a diff, a short flag, a mention's @, and the working folder. */
const PREFIX = /^(?:[ab]\/|-[A-Za-z](?=[.~/])|@|\$PWD\/)/;
// eslint-disable-next-line no-control-regex -- a colour code starts with one
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;
/** But not a drive's or a URL's. */
const COLON = /:(?![\\/])/;
/** Most words are, and can be read in only one way. */
const PLAIN_WORD = /^\w[\w.-]*$/;

function* wordsIn(text: string): Generator<string> {
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    // A search prints `path:line:text`, and a patch `Update File: path`.
    yield* [line, ...line.split(COLON, 2)].map((part) => part.trim());
  }
  for (const [word] of text.matchAll(SHELL_WORD)) {
    if (PLAIN_WORD.test(word)) {
      yield word;
      continue;
    }
    const unquoted = word.replace(/["']|\\(?= )/g, '');
    yield* [unquoted, unquoted.replace(PREFIX, ''), ...unquoted.split(COLON)];
    // Quotes can also hold a whole command, or in a script several lines of one.
    const quote = /["']/.exec(word)?.[0];
    if (quote) yield* wordsIn(word.replaceAll(quote, ' ').replaceAll('\\n', '\n'));
  }
}

function asPath(word: string, home: string): string | undefined {
  if (word === '' || word.length > MAX_PATH_CHARS || word.includes('\0')) return undefined;
  const written = word.startsWith(FILE_URL)
    ? process.getBuiltinModule('node:querystring').unescape(word.slice(FILE_URL.length))
    : word;
  // Looking at \\host\share would have Windows sign in to that host.
  if (/^(\w+:)?[\\/]{2}/.test(written) && !/^\w:/.test(written)) return undefined;
  const expanded = expandHome(written, home);
  // Git Bash spells C:\ as /c/, and a URL as /C:/.
  return IS_WINDOWS ? expanded.replace(/^\/(\w):?\//, '$1:/') : expanded;
}

/** Each once, in the order in which they are written. */
export function* pathsIn(value: unknown, home: string): Generator<string> {
  const seen = new Set<string>();
  for (const text of stringsIn(value, true)) {
    for (const word of wordsIn(text.replace(COLOUR, ''))) {
      if (seen.has(word)) continue;
      seen.add(word);
      const found = asPath(word, home);
      if (found) yield found;
    }
  }
}
