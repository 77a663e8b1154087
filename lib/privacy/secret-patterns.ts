// What a secret looks like. Compiling a regex costs more than running it here, so each waits for a clue in the text.
// Any repeat that can be retried from many positions is bounded, which keeps hostile text linear.

export type Range = [start: number, end: number];

const LONG_TEXT = ' '.repeat(1000);

/** V8 compiles a pattern that first meets a short text twice, at three times the cost. So this shows it a long one. */
export function compiled(pattern: RegExp, text = ''): RegExp {
  if (text.length >= LONG_TEXT.length) return pattern;
  pattern.lastIndex = LONG_TEXT.length;
  pattern.test(LONG_TEXT);
  pattern.lastIndex = 0;
  return pattern;
}

/** Where a global pattern matches: its first group, which has to end the match, or else all of it. */
export function rangesOf(pattern: RegExp, text: string): Range[] {
  return Array.from(text.matchAll(compiled(pattern, text)), (match) => {
    const end = match.index + match[0].length;
    return [end - (match[1] ?? match[0]).length, end];
  });
}

/** Vendors' prefixes, and the pattern of what follows them. */
const TOKENS: [prefixes: string, rest: string][] = [
  ['sk- pk-lf- xai- pplx- nvapi- tvly- glpat- glrt- gldt- glptt- pypi- xapp- GOCSPX- AGE-SECRET-KEY-', '[\\w-]{20,}'],
  ['AIza github_pat_ lsv2_ sntrys_ sntryu_ sb_secret_ glsa_ dckr_pat_', '[\\w-]{20,}'],
  ['ghp_ gho_ ghu_ ghs_ ghr_ npm_ hf_ gsk_ r8_ whsec_ shpat_ dop_v1_ lin_api_ ntn_ sbp_', '[A-Za-z0-9]{20}\\w*'],
  ['sk_live_ sk_test_ rk_live_ rk_test_', '\\w{10,}'],
  ['xox', '[a-z][-.][\\w.-]{10,}'],
  ['AKIA ASIA', '[A-Z0-9]{16,}'],
  ['eyJ SG. ya29. hvs.', '[\\w-]{16,}(?:\\.[\\w-]+)*'],
];
// Not inside a word, though a percent escape, a Unicode escape or a colour code may come just before.
const TOKEN_START = '(?<=^|[^A-Za-z0-9]|%\\w\\w|\\\\u\\w{4}|\\[[\\d;]{0,12}m)';

export function findSecrets(text: string, lower: string): Range[] {
  const found: Range[][] = [];
  const look = (pattern: RegExp, subject: string): number => found.push(rangesOf(pattern, subject));
  const has = (clue: string): boolean => lower.includes(clue);

  const tokens = TOKENS.flatMap(([prefixes, rest]) =>
    prefixes.split(' ').flatMap((prefix) => (text.includes(prefix) ? prefix.replace('.', '\\.') + rest : [])),
  );
  if (tokens.length) look(new RegExp(`${TOKEN_START}(?:${tokens.join('|')})`, 'g'), text);
  if (has('private key')) look(/-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z\d ]{1,50}-----|$)/g, text);
  if (has('hooks.slack.com') || has('/api/webhooks'))
    look(/(?:hooks\.slack\.com\\*\/[a-z]+|discord(?:app)?\.com\/api\/webhooks)\\*\/((?:\\*\/|[\w-])+)/g, lower);
  // The look-aheads spare prose such as "bearer token" and "Basic usage".
  if (has('bearer ')) look(/bearer +(?=[a-z._-]{0,19}\d|[\w.-]{20})([\w.~+/=-]{6,})/g, lower);
  if (text.includes('Basic ')) look(/Basic +(?=\w[a-z]{0,20}[A-Z\d])((?:[A-Za-z\d+/]{4}){2,}[A-Za-z\d+/=]*)/g, text);
  // A very long password needs no "@", which may lie beyond the window.
  if (has('://'))
    look(/:\\*\/\\*\/[^\s/:"[]*:(?!\d+[/?,']|[/\\])([^\s"@]{256,}|[^\s"@]{1,255}(?:@[^\s"/]{0,64})?(?=@))/g, text);
  if (has('://') && has('@')) look(/:\\*\/\\*\/([\w.%-]{16,255})(?=@)/g, text);
  if (has('@') || has('%40')) look(EMAIL, lower);
  if (has('curl')) {
    let done = 0;
    for (const [, at] of rangesOf(/\s(?:-[a-z]{0,4}u ?|--(?:proxy-)?user[ =])(?=[^\s:]{0,99}:)/g, lower)) {
      if (at < done) continue;
      const range = valueAt(text, at, WORD);
      found.push([range]);
      done = range[1];
    }
  }
  if (STEMS.some(has)) found.push(findNamedValues(text));
  return found.flat();
}

// Not git@host, the host after a URL's password, pkg@1.2.3 or icon@2x.png.
const EMAIL =
  /(?<![\w.+\xc0-\u1fff-])(?!git@)[\w.+\xc0-\u1fff-]+(?:'[\w.+-]+)?(?:@|%40)(?<!:\/\/[^\s/:]{0,64}:[^\s/",]{1,256}@)(?!v?\d+\.[\dx]|\dx\.)(?:[\w\xc0-\u1fff-]+\.)+[a-z\xc0-\u1fff]{2,}/g;

const STEMS = 'pass pwd secret token key auth credential cookie sig= signature= _pw= _pat= jwt='.split(' ');
const SECRET_NAME =
  /pass(?:word|wd|phrase|code)|secret(?!ar)|credential|(?:token|cookie|authorization|apikey)(?:_|\d*$)|(?:^|_)(?:pass|pwd?|pat|jwt|auth|cookies)$|(?:api|access|auth|private)_?(?:keys?|tokens)(?:_|$)|[a-z\d]_key(?:_?\d+|_data)?$/;
const PLAIN_NAME =
  /_(?:count|limit|length|size|usage|budget|type|name|(?<!secret_)ids?|file|path|dir|ur[il]|stdin|at)$|(?:primary|foreign|sort|partition|cache|public|ctrl|shift|alt|meta)_key$/;

export function isSecretName(fullName: string): boolean {
  const name = fullName.slice(-100);
  const lower = `${name.toLowerCase()}=`;
  if (name === 'PWD' || !STEMS.some((stem) => lower.includes(stem))) return false;
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[-. ]/g, '_').toLowerCase();
  return name === 'KEY' || (compiled(SECRET_NAME).test(words) && !compiled(PLAIN_NAME).test(words));
}

// A name, then one of: `"] =>`, `", "value":`, `: type =`, `=`, `:=`, `?=`, `:`; or a flag and a space.
// Formatters put a long string on the next line.
const NAME =
  /(?<![\w-])(?:([\w-]+)(?:\\*["']\]? *=>|(?:\\*["'],?|[\s\\])[\s\\]{0,40}"?[Vv]alue(?:\\*")?:|(?:: \w+ (?==)|(?:\\*["']\]?)?[ \t]*)(?:[:?]?=(?![=>])|:(?!:)))[ \t]*(?:\\*[\r\n][\s\\]{0,40}[ \t](?=\\*["']))?|(--[\w-]+) +(?![-<>|&]))/g;
// Bare values. A quote ends one unless a word goes on after it; a header may hold quoted parts.
const WORD = /(?:[^\s"'`]|["'`]\w)*/y;
const PARAMETER = /[^\s"'`&#]*/y;
const LINE = /(?:=\\*"[^\s",]*"|[^\r\n"'`]|["'`]\w)*/y;
// Literals, types and calls, as in `password: string` and `token = await load()`.
const CODE =
  /(?:true|false|null|None|nil|undefined|str|string|number|boolean|await|new)(?![^\s,;)}"\\])|[a-zA-Z_.]{1,64}\((?<![^ ]=[\w.]+\()/y;

function findNamedValues(text: string): Range[] {
  const found: Range[] = [];
  compiled(NAME, text).lastIndex = 0;
  for (let match; (match = NAME.exec(text));) {
    const name = match[1] ?? match[2] ?? '';
    const inQuery = match[0].endsWith('=') && ['?', '&'].includes(text.charAt(match.index - 1));
    if (!isSecretName(name) && !(inQuery && /^(?:key|sig|.*signature)$/i.test(name))) continue;
    CODE.lastIndex = NAME.lastIndex;
    if (CODE.test(text)) continue;
    const takesLine = match[0].trimEnd().endsWith(':') && /authorization|cookie|pass(?:word|phrase)/i.test(name);
    const [start, end] = valueAt(text, NAME.lastIndex, inQuery ? PARAMETER : takesLine ? LINE : WORD);
    found.push([start, end]);
    NAME.lastIndex = end;
  }
  return found;
}

/** The value that starts here: quoted, bracketed or bare. One that never closes takes the rest of the text. */
function valueAt(text: string, start: number, bare: RegExp): Range {
  let end = start;
  while (text[end] === '\\') end++;
  if (isQuote(text[end])) {
    // In `input("Password: ")` the quote closes a string.
    const closes = ',)]}'.includes(text.charAt(end + 1)) && ' \n";}\\'.includes(text.charAt(end + 2));
    return closes ? [start, start] : [end + 1, closingQuote(text, end)[0]];
  }
  // In JSON a number runs straight into the next key.
  const number = text.startsWith('":', start - 2) && /^[\d.]+(?=[,}])/.exec(text.slice(start, start + 64));
  if (number) return [start, start + number[0].length];
  if (text[start] === '{' || text[start] === '[') {
    for (let depth = 0; end < text.length; end++) {
      const char = text.charAt(end);
      if (isQuote(char)) end = closingQuote(text, end)[1];
      else if ('{['.includes(char)) depth++;
      else if ('}]'.includes(char) && --depth === 0) break;
    }
    if (',}]\\'.includes(text.charAt(++end))) return [start, end];
  }
  const least = text[start] === '\\' ? start : end;
  bare.lastIndex = end;
  end += bare.exec(text)?.[0].length ?? 0;
  while (end > least && '\\,;)}'.includes(text.charAt(end - 1))) end--;
  return [start, end];
}

const isQuote = (char?: string): boolean => char === '"' || char === "'" || char === '`';

/** From the closing quote's backslashes to the quote. Each level of JSON turns n backslashes before it into 2n + 1. */
function closingQuote(text: string, open: number): Range {
  const backslashesBefore = (at: number): number => {
    let count = 0;
    while (text[at - count - 1] === '\\') count++;
    return count;
  };
  const level = backslashesBefore(open);
  for (let at = open; (at = text.indexOf(text.charAt(open), at + 1)) >= 0;) {
    const count = backslashesBefore(at);
    const escaped = text[open] === '"' ? (count + 1) % (2 * level + 2) === 0 : count > level;
    if (!escaped) return [at - Math.min(count, level), at];
  }
  return [text.length, text.length];
}
