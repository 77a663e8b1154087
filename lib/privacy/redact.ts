import { cut, CUT_MARK } from './content.ts';
import { compiled, findSecrets, isSecretName, rangesOf, type Range } from './secret-patterns.ts';

export interface Redaction {
  maxChars: number;
  /** Exact strings to hide: our own keys, the user's email. */
  secrets: string[];
  /** This machine's home folder. */
  home: string;
  /** The user's own patterns, with the g flag. */
  patterns: RegExp[];
}

const REDACTED = '[REDACTED]';
/** How far past the cap we read, to recognise a secret that starts before it. */
const MARGIN_CHARS = 1024;
const MIN_SECRET_CHARS = 6;
const MAX_JSON_DEPTH = 100;

/** A string stays text; anything else becomes JSON. */
export function redactAndCut(value: unknown, rules: Redaction): string {
  const secrets = rules.secrets.filter((secret) => secret.length >= MIN_SECRET_CHARS).flatMap(spellings);
  const windowChars = rules.maxChars + MARGIN_CHARS + Math.max(0, ...secrets.map((secret) => secret.length));
  const text = (typeof value === 'string' ? value : jsonPrefix(value, windowChars)).slice(0, windowChars);
  const lower = lowerCase(text);
  // With its escapes turned into white space or quotes of the same length, JSON inside a string reads like any other text.
  const plain = text
    .replaceAll('\\n', '\n\n')
    .replaceAll('\\r', '\r\r')
    .replaceAll('\\t', '\t\t')
    .replaceAll('\\u0022', '\\\\\\\\\\"');

  const hidden = [
    ...findSecrets(plain, lowerCase(plain)),
    ...secrets.flatMap((secret) => occurrences(secret, lower)),
    ...rules.patterns.flatMap((pattern) => [...matchesOf(pattern, text), ...matchesOf(pattern, plain)]),
  ].map((range) => ({ range, label: REDACTED }));
  for (const range of findUserNames(text, lower, rules.home)) hidden.push({ range, label: '<user>' });
  hidden.sort((a, b) => a.range[0] - b.range[0]);

  // The margin is never shown, however much the text shrinks: it may end in half a secret.
  const isCut = text.length > rules.maxChars;
  const shown = isCut ? cut(text, rules.maxChars).slice(0, -CUT_MARK.length) : text;
  let result = '';
  let done = 0;
  for (const { range, label } of hidden) {
    const [start, end] = range;
    if (start >= shown.length || start === end) continue;
    if (start >= done) result += shown.slice(done, start) + label;
    done = Math.max(done, end);
  }
  return cut(result + shown.slice(done) + (isCut ? CUT_MARK : ''), rules.maxChars);
}

/** JSON that is right for its first maxChars. The rest of the value is not visited. */
function jsonPrefix(root: unknown, maxChars: number): string {
  let json = '';
  const write = (value: unknown, depth: number): void => {
    if (typeof value === 'string') json += JSON.stringify(value.slice(0, Math.max(0, maxChars - json.length)));
    else if (typeof value === 'number' || typeof value === 'boolean') json += JSON.stringify(value);
    else if (typeof value !== 'object' || value === null) json += 'null';
    else if (depth >= MAX_JSON_DEPTH) json += `"${CUT_MARK}"`;
    else {
      const isArray = Array.isArray(value);
      let comma = '';
      json += isArray ? '[' : '{';
      for (const key of isArray ? value.keys() : Object.keys(value)) {
        if (json.length >= maxChars) return;
        let item = (value as Record<string, unknown>)[key];
        if (item === undefined && !isArray) continue;
        json += comma;
        comma = ',';
        if (typeof key === 'string') {
          write(key, depth);
          json += ':';
          if (item && item !== true && isSecretName(key)) item = REDACTED;
        }
        write(item, depth + 1);
      }
      json += isArray ? ']' : '}';
    }
  };
  write(root, 0);
  return json;
}

// A home folder starts a path, or follows a drive, a compiler flag or a known mount: src/home/index.ts is not one.
// Its name may hold spaces when the same separator follows.
const HOME_PATH =
  /(?:[\\/]|%2f|%5c)(?:users|home)(?<=(?:^|[^\w.-]|\\[nrt]|%\w\w|\[[\d;]{0,12}m|[^\w.][a-z]|\b(?:var|usr|export|mnt|host|volumes\/data)|wsl[$.][\w.\\/-]{1,40})(?:[\\/]|%2f|%5c)[a-z]+)(\\*\/|\\+|%2f|%5c)/g;
const NAME_WORD = /(?:[\w\xc0-\u1fff\u3040-\ud7ff-]|[.'@+](?=\w)|%(?!2f|5c|22)\w\w)+/.source;
const NAME_WORDS = `^${NAME_WORD}(?:\\.?\\\\{0,4} ${NAME_WORD}){0,3}`;
const HOME_SLUG =
  /(?<![\w-])(?:-(?:home|Users)-(?=\w)|(?:(?:-?mnt-)?[A-Za-z]--?[Uu]sers|(?:--)?(?:home|Users))-(?=\w+-))(\w+)/g;

function findUserNames(text: string, lower: string, home: string): Range[] {
  const own = findOwnName(lower, home);
  const found = [own];
  // Nearly every path is under our own home, which needs no regex.
  const settled = new Set(own.filter(([, end]) => '/\\"\n'.includes(lower.charAt(end))).map(([start]) => start));
  const folders = [...occurrences('home', lower), ...occurrences('users', lower)];
  if (folders.some(([, end]) => '/\\%'.includes(lower[end] ?? ' ') && !settled.has(end + 1))) {
    const nameWords = compiled(new RegExp(NAME_WORDS));
    for (const match of lower.matchAll(compiled(HOME_PATH, lower))) {
      const start = match.index + match[0].length;
      const rest = lower.slice(start, start + 256);
      const long = nameWords.exec(rest)?.[0] ?? '';
      const name = rest.startsWith(match[1] ?? '', long.length)
        ? long
        : (long.split(' ')[0] ?? '').replaceAll('\\', '');
      found.push([[start, start + name.length]]);
    }
  }
  if (lower.includes('home-') || lower.includes('users-')) found.push(rangesOf(HOME_SLUG, text));
  if (lower.includes('~'))
    found.push(rangesOf(/(?<=^|\W|\\[nrt])~([a-z_\xc0-\u1fff][\w.\xc0-\u1fff-]*)(?=\\*\/)/g, lower));
  return found.flat();
}

const SEPARATORS = ['/', '\\', '\\\\', '\\\\\\\\', '\\/', '-', '%2f', '%5c'];

/** Our own user name, whatever it holds, after its parent folder. Alone it could be any word. */
function findOwnName(lower: string, home: string): Range[] {
  const [name, parent = ''] = lowerCase(home).replaceAll('\\', '/').split('/').filter(Boolean).reverse();
  if (!name || name === 'root' || !lower.includes(parent)) return [];
  const slug = Array.from(name, (char) => (isAlphanumeric(char) ? char : '-')).join('');
  const original = home.slice(lowerCase(home).lastIndexOf(name)).slice(0, name.length);
  const forms = [
    ...spellings(original),
    name.normalize('NFC'),
    name.normalize('NFD'),
    name.replaceAll(' ', '\\ '),
    slug,
  ];
  return [...new Set(forms)]
    .flatMap((form) => occurrences(form, lower))
    .filter(([start]) => lower[start - 1] === '~' || SEPARATORS.some((mark) => lower.endsWith(parent + mark, start)))
    .filter(([, end]) => !isAlphanumeric(lower.charAt(end)));
}

/** A string as it is, in JSON, in JSON twice and in a URL, in lower case. */
function spellings(text: string): string[] {
  const escape = (inner: string): string => JSON.stringify(inner).slice(1, -1);
  const inUrl = escape(text).includes('\\ud') ? text : encodeURIComponent(text); // throws on a lone surrogate
  return [...new Set([text, escape(text), escape(escape(text)), inUrl])].map(lowerCase);
}

function occurrences(part: string, text: string): Range[] {
  const found: Range[] = [];
  for (let at = -1; (at = text.indexOf(part, at + 1)) >= 0;) found.push([at, at + part.length]);
  return found;
}

/** Through `replace`, for which V8 compiles a pattern only once. Not `compiled`: a user's could hang on its text. */
function matchesOf(pattern: RegExp, text: string): Range[] {
  const found: Range[] = [];
  text.replace(pattern, (match, ...groupsThenIndex) => {
    const start = Number(groupsThenIndex.find((item) => typeof item === 'number'));
    found.push([start, start + match.length]);
    return '';
  });
  return found;
}

const isAlphanumeric = (char: string): boolean => (char >= 'a' && char <= 'z') || (char >= '0' && char <= '9');
// İ is the one letter that grows in lower case, which would shift every range after it.
const lowerCase = (text: string): string => text.replaceAll('İ', 'i').toLowerCase();
