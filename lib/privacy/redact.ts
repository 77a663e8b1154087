import { cut, CUT_MARK } from './content.ts';
import { isSecretName } from './secret-names.ts';
import { findSecrets } from './secret-patterns.ts';
import { plainText, rangesOf, type Range } from './secret-text.ts';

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
  const plain = plainText(text);

  const hidden = [
    ...findSecrets(plain).map(plain.original),
    ...secrets.flatMap((secret) => occurrences(secret, lower)),
    ...secrets.flatMap((secret) => occurrences(secret, lowerCase(plain.text))).map(plain.original),
    ...rules.patterns.flatMap((pattern) => rangesOf(pattern, text)),
    ...rules.patterns.flatMap((pattern) => rangesOf(pattern, plain.text)).map(plain.original),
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
const NAME_WORDS =
  /^(?:[\w\xc0-\u1fff\u3040-\ud7ff-]|[.'@+](?=\w)|%(?!2f|5c|22)\w\w)+(?:\.?\\{0,4} (?:[\w\xc0-\u1fff\u3040-\ud7ff-]|[.'@+](?=\w)|%(?!2f|5c|22)\w\w)+){0,3}/;
// An import through an alias, and a web route.
const NOT_A_HOME =
  /(?:(?:from |import[ (]|require\()\\*["'][@~]|\b(?:GET|POST|PUT|PATCH|DELETE) |\.(?:get|post|put|patch|delete|route)\(\\*["'`](?=\/users))\/(?:home|users)\/$/;
const HOME_SLUG =
  /(?<![\w-])(?:-(?:home|Users)-(?=\w)|(?:(?:-?mnt-)?[A-Za-z]--?[Uu]sers|(?:--)?(?:home|Users))-(?=\w+-))(\w+)/dg;
const TILDE_NAME = /(?<=^|\W|\\[nrt])~([a-z_\xc0-\u1fff][\w.\xc0-\u1fff-]*)(?=\\*\/)/dg;

function findUserNames(text: string, lower: string, home: string): Range[] {
  const inPaths = Array.from(lower.matchAll(HOME_PATH)).flatMap((match): Range[] => {
    const start = match.index + match[0].length;
    if (NOT_A_HOME.test(text.slice(Math.max(0, start - 40), start))) return [];
    const rest = lower.slice(start, start + 256);
    const long = NAME_WORDS.exec(rest)?.[0] ?? '';
    const name = rest.startsWith(match[1] ?? '', long.length) ? long : (long.split(' ')[0] ?? '').replaceAll('\\', '');
    return [[start, start + name.length]];
  });
  return [...findOwnName(lower, home), ...inPaths, ...rangesOf(HOME_SLUG, text), ...rangesOf(TILDE_NAME, lower)];
}

const SEPARATORS = ['/', '\\', '\\\\', '\\\\\\\\', '\\/', '-', '%2f', '%5c'];

/** Our own user name, whatever it holds, after its parent folder. Alone it could be any word. */
function findOwnName(lower: string, home: string): Range[] {
  const [name, parent = ''] = lowerCase(home).replaceAll('\\', '/').split('/').filter(Boolean).reverse();
  if (!name || name === 'root' || !lower.includes(parent)) return [];
  const slug = name.replace(/[^a-z\d]/gu, '-');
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
    .filter(([, end]) => !/[a-z\d]/.test(lower.charAt(end)));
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

// The dotted capital I is the one letter that grows in lower case, which would shift every range after it.
const lowerCase = (text: string): string => text.replaceAll('\u0130', 'i').toLowerCase();
