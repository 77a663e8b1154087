// Given a place where a secret may stand: is it one, or code, a reference or prose? And where does it end?
import { allowsSpaces, isWords, looksGenerated, type Suspicion } from './secret-names.ts';
import type { PlainText, Range } from './secret-text.ts';

export interface Place {
  /** Where the name starts, and where the value does. */
  from: number;
  at: number;
  name: string;
  suspicion: Suspicion;
  /** On a command line a bare word is text, never code. */
  isArgument: boolean;
}

/** A value is judged by its start, and read to its end only if it is hidden. That keeps the work linear. */
export const JUDGED_CHARS = 200;

// What stands for a secret: $NAME, ${name}, $(command), {{ name }}, %NAME%, %s, SQL's ?, <your key>, ****.
const REFERENCE =
  /^(?:(?:Bearer|Basic|[Tt]oken) )?(?:\$(?:env:)?(?:[A-Z_][A-Z_\d]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)|[$#]?\{[A-Za-z_.]+(?:\[[^\]]*\])?\}|\$\{[\w.]+(?::?\?[^}]*|:-)?\}|%\w+%|%[sv]|\?|<[A-Za-z_ -]+>|\*{3,}|\.{3}|\u2026|\[REDACTED\])(?=$|[\s"'`]|[,;&)}](?!\w+(?![\w=])))|^\$\([a-z]+[ )]|^\$?\{\{[ .\w]|^<%|^\$\{\w+:?[-=]/;
const KEYWORD = /^(?:read|write|true|false|null|none|nil|undefined|yes|no|on|off)(?=$|[\s"'`]|[,;)}\]](?!\w))/i;
const TYPE_OR_OPERATOR =
  /^(?:&?(?:'\w+ )?(?:str|[Ss]tring|number|bool|boolean|int|bytes|[Aa]ny|unknown|text|SecretStr)[?!]?(?=$|[\s"`]|[,;)}[|](?!\w))|(?:await|new|typeof|async|function|lambda|not|if|try|yield|match) |\([\w, :]*\) *(?:=>|->|[A-Za-z])|\(await |\[\]byte\b|&(?:mut )?\[u8|!(?:Ref|Sub|GetAtt) )/;
const PROSE =
  /^(?:the|they|an?|your|user'?s?|is|was|must|should|can|cannot|not|no|too|required|optional|invalid|missing|expired|incorrect|wrong|unexpected|permission|command|this|used|see|please|password (?:is|has|[a-z]+ed)) /i;
// A label in a form or a translation, such as "Forgot your password?", and a form's rules.
const LABEL =
  /^(?:[A-Z][a-z]+ [A-Za-z ']*)?(?:\bpassword(?<!^password)|Password|API [Kk]ey)(?: [A-Za-z\d ']+)?[.?!:]? ?$|^(?:required|nullable|sometimes)(?:\||$)/;
// A sign that a parser met, a package's version, or a mode of `fetch`.
const OTHER_MEANING = /^(?:\W{0,3}|[~^]?\d+\.\d+\.\d+|include|omit|same-origin)$/;
const IDENTIFIER = /^[$@&*!:]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*/;
// In code, the strings that become the value: a fallback, a default, or what a wrapper is given.
const FALLBACK = /(?:\|\||\?\?|\?:|\bor|\belse|default ?[=:]|(?:_or|orElse|Secret\w*|byte|String::from)\() ?$/;
const CALL =
  /^!?(?:[([](?:(?:.*[{[(,])?\r?\n|["'])|(?:\((?![^\s"'()]*[#^~@]).*\)|\[[\w$.:+ -]*\]|<[\w, .&[\]<>]*>)(?:$|[\s"'`,;)}\]]|[!?]?[.([][a-z"')]|[!?][,;]))/;
const COMMAND =
  /^ +(?:[-#&|;<>\\(]|\S*[=/]|.* --?[a-z]|(?:psql|pg_\w+|mysql\w*|docker|npm|npx|yarn|pnpm|node|python3?|make|go|cargo|bash|sh|sudo|java|bundle|rails|php|uv|pytest)\b)/;

// Where bare values end. A quote ends one unless a word goes on after it; a header may hold quoted parts.
const WORD = /(?:[^\s"'`]|["'`](?=\w))*/y;
const PARAMETER = /[^\s"'`&#]*/y;
const SETTING = /(?:[^\r\n"';]|["'](?=\w)|;(?=[^\s"';=]{1,64}(?:[;"'\r\n]|$)))*/y;
const LINE = /(?:="[^\s",]*"|(?! #|, [\w-]{1,40}:)[^\r\n"'`]|["'`](?=\w))*/y;

const OPENING_QUOTE = /^(?:[bfruLNE@$]|br|rb|r#)?("""|'''|["'`])/;

export function secretsAt(plain: PlainText, place: Place): Range[] {
  const head = plain.text.slice(place.at, place.at + JUDGED_CHARS);
  // The strings in `type Token = 'word' | 'number'` are kinds.
  if (/^[A-Z]\w*[a-z]$/.test(place.name) && plain.text.endsWith('type ', place.from)) return [];
  if (OPENING_QUOTE.test(head)) return quotedSecrets(plain, place, head);
  if (place.isArgument) return bareSecret(plain, place, head);
  if (/^(?:[|>][-+\d]{0,2}|<<[-~]?['"]?[A-Z]+['"]?) *\r?\n/.test(head)) return blockSecret(plain, place, head);
  if (/^[[{]/.test(head) && !REFERENCE.test(head)) return bracketedSecret(plain, place, head);
  return isCode(plain, place, head) ? stringsInCode(plain, place, head) : bareSecret(plain, place, head);
}

/** For a value that is known to be text and not code. */
export function isSecretText(value: string, suspicion: Suspicion): boolean {
  const head = value.slice(0, JUDGED_CHARS);
  if (suspicion !== 'sure' && OTHER_MEANING.test(head)) return false;
  return !REFERENCE.test(head) && !LABEL.test(head) && (suspicion !== 'maybe' || looksGenerated(head));
}

function quotedSecrets(plain: PlainText, { at, suspicion }: Place, head: string): Range[] {
  const [opening = '', quote = ''] = OPENING_QUOTE.exec(head) ?? [];
  // An empty string, and then the end of the JSON string around it.
  if (quote.length === 3 && plain.width(at + opening.length - 1) < plain.width(at + opening.length - 2)) return [];
  const inside = head.slice(opening.length);
  // In `input("Password: ")` the quote closes a string.
  if (/^(?:[,)\]}]+(?:$|[\s";{])|;?\r?\n| [+.%] | <<| [A-Za-z_]+(?:$|[\n;])|$)/.test(inside) && quote.length === 1)
    return [];
  const [value = ''] = inside.split(quote);
  if (value.startsWith(' ') && plain.width(at + opening.length + value.length) < plain.width(at)) return [];
  if (!isSecretText(value, suspicion)) return [];

  const found: Range[] = [];
  for (let start = at + opening.length; ;) {
    const end = closingQuote(plain, start, quote);
    found.push([start, end]);
    // A long secret is written as several strings, joined by "+", "." or nothing.
    const after = end + quote.length;
    const joint = /^(?:\s*\+\s*| \. | ?\\\n\s*| ?)(?=["'`][\w+/=-])/.exec(plain.text.slice(after, after + 64))?.[0];
    if (joint === undefined || !plain.text.startsWith(quote, after + joint.length)) return found;
    start = after + joint.length + quote.length;
  }
}

/** A string that never closes takes the rest of the text. */
function closingQuote({ text, width }: PlainText, start: number, quote: string): number {
  for (let at = start; (at = text.indexOf(quote, at)) >= 0; at++) {
    if (quote[0] === '"' ? width(at) <= width(start - 1) : text[at - 1] !== '\\') return at;
  }
  return text.length;
}

/** A YAML block or a here-document: the lines that are indented as far as its first. */
function blockSecret({ text }: PlainText, { at, suspicion }: Place, head: string): Range[] {
  const [opening = '', indent = '', first = ''] =
    /^.*\r?\n((?:[ \t]*\d+[\t\u2192]|[-+])?[ \t]*)(?=(.*))/.exec(head) ?? [];
  if (!isSecretText(first, suspicion)) return [];
  const marker = /^<<\W*(\w+)/.exec(head)?.[1];
  const ending = marker
    ? `\\n[ \\t]{0,40}${marker}\\b`
    : `\\r?\\n(?![\\r\\n]|[-+\\d \\t\u2192]{${indent.length - 1}}[ \\t])`;
  if (!marker && !indent) return [];
  // A quote before a bracket or comma is the end of the JSON string that holds the block.
  const end = new RegExp(`${ending}|"(?:[\\]}]|,")|$`, 'g');
  end.lastIndex = at + opening.length;
  return [[at + opening.length, end.exec(text)?.index ?? text.length]];
}

function bracketedSecret(plain: PlainText, place: Place, head: string): Range[] {
  if (TYPE_OR_OPERATOR.test(head)) return stringsInCode(plain, place, head);
  const { text } = plain;
  // An object's fields have names of their own, so it is hidden whole only if its own name leaves no doubt.
  const isListOfStrings = place.suspicion === 'likely' && /^\[\s*["']/.test(head);
  const isData = place.suspicion === 'sure' || /credentials?$/i.test(place.name) || isListOfStrings;
  if (!isData || /^(?:\[\]|\{\}|\{\s*"?(?:type|required|description)"?:|\{[a-z][A-Za-z.]*\})/.test(head))
    return head[0] === '[' ? stringsInCode(plain, place, head) : [];
  let end = place.at;
  for (let depth = 0; end < text.length; end++) {
    const char = text.charAt(end);
    if ('"\'`'.includes(char)) end = closingQuote(plain, end + 1, char);
    else if ('{['.includes(char)) depth++;
    else if ('}]'.includes(char) && --depth === 0) break;
  }
  end = Math.min(end + 1, text.length);
  return [[place.at, ',;}]'.includes(text.charAt(end)) ? end : endOf(WORD, text, end)]];
}

function isCode({ text }: PlainText, { from, at, name }: Place, head: string): boolean {
  if (TYPE_OR_OPERATOR.test(head)) return true;
  const identifier = IDENTIFIER.exec(head)?.[0] ?? '';
  if (identifier && /^\(["'].*["'][,)]/.test(head.slice(identifier.length))) return true;
  if (!identifier || !isWords(identifier.replace(/[@&*!?>]|\d(?=\.)/g, ''))) return false;
  const after = head.slice(identifier.length);
  // A call, an index or a generic type closes, or goes on to the next line. A password with a bracket in it does not.
  if (CALL.test(after)) return true;
  if (!/^[!?]?[,;)}\]]*(?:$|[\s"`])/.test(after)) return false;
  if (
    /^(?:self|this|process|os|req|request|config|settings|env|var|local|data|args|opts|options|props)\.|->|::/.test(
      identifier,
    )
  )
    return true;

  const before = text.slice(Math.max(0, from - 40), from);
  const isTight = text[at - 1] === '=' && text[at - 2] !== ' ';
  // Without spaces it is a variable's or a connection string's value, unless it is an argument in a call.
  if (isTight) return /^[,)]/.test(after) || (identifier === name && /[a-z]/.test(name));
  if (/^(?:[,;)]| *[}|?+]| (?:or|if|as|&&) )/.test(after)) return true;
  if (/(?:(?:self|this)\.|\b(?:const|let|var|val|final) |[$@])$/.test(before)) return true;
  if (/^[a-z_]+\.[a-z]\w*$/i.test(identifier) && /pass|pwd|secret|key|token/i.test(identifier.split('.')[1] ?? ''))
    return true;
  // `password = new_password` passes a variable on. In YAML the same words would be the password.
  return (
    text.slice(at - 2, at) === '= ' &&
    /(?:^|_)(?:password|pwd?|secret|key|token)$|[a-z](?:Password|Secret|Key|Token)$/i.test(identifier) &&
    (identifier === name || /_|[a-z][A-Z]/.test(identifier))
  );
}

function stringsInCode(plain: PlainText, { at, suspicion }: Place, head: string): Range[] {
  const [line = ''] = head.split(/;|\n(?!\s*(?:\|\||\?\?|["']))/);
  return Array.from(line.matchAll(/(["'`])((?:(?!\1).)*)(\1)?/g)).flatMap(({ 1: quote = '', 2: value = '', index }) => {
    const isFallback = suspicion !== 'maybe' && FALLBACK.test(line.slice(0, index)) && !REFERENCE.test(value);
    if (!isFallback && (!looksGenerated(value) || /[{(,]/.test(value))) return [];
    return [[at + index + 1, closingQuote(plain, at + index + 1, quote)] as Range];
  });
}

/** Whether white space was written as \n, \r or \t outside any string that would make an escape of it. */
function isLiteralEscape({ text, width }: PlainText, at: number, from: number): boolean {
  const backslashes = width(at) - 1;
  if (backslashes < 1 || !/[\n\r\t]/.test(text.charAt(at))) return false;
  // The nearest quote or line break before the name shows how deep in strings it lies.
  const start = Math.max(0, from - JUDGED_CHARS);
  const mark = /["'`\n\t][^"'`\n\t]*$/.exec(text.slice(start, from));
  if (!mark) return start === 0;
  const markWidth = width(start + mark.index);
  return mark[0][0] === '"' ? markWidth < backslashes : /^\s/.test(mark[0]) && markWidth <= backslashes;
}

function bareSecret(plain: PlainText, place: Place, head: string): Range[] {
  const { text } = plain;
  const { from, at, name, isArgument } = place;
  if (REFERENCE.test(head) || KEYWORD.test(head)) return [];
  const before = text.slice(Math.max(0, from - 40), from);
  const isTight = text[at - 1] === '=' && text[at - 2] !== ' ';
  const isVariable = isTight && !/[a-z]/.test(name);
  const inQuery = isTight && /[?&]$/.test(before);
  const word = head.slice(0, endOf(inQuery ? PARAMETER : WORD, head, 0)).replace(/[,;)}]+$/, '');

  // OPENAI_KEY=x and ?key=x are secrets, as `key: x` is not.
  const isKey = (isVariable || inQuery) && /(?:^|_)key(?:_live|_test|_prod|_?\d)?$|^sig$|signature$/i.test(name);
  const suspicion = isKey ? 'likely' : place.suspicion;
  if (suspicion === 'maybe' && !looksGenerated(word)) return [];
  if (!isTight && PROSE.test(head)) return [];
  // A lexer's token or a test's PASS is a word, a sign or a small number.
  const isHarmless = isWords(word) || /^(?:\W*|[\d.]{1,5}|Test\w+|\S+\.[a-z]{2,4})$/.test(word);
  if (
    suspicion === 'likely' &&
    isHarmless &&
    !(isVariable || inQuery || isArgument || /_[A-Z]+$|-(?:key|token)|^pwd$/i.test(name))
  )
    return [];

  // In JSON a number runs straight into the next key.
  const number = text.startsWith('":', at - 2) && /^[\d.]+(?=[,}])/.exec(head);
  if (number) return [[at, at + number[0].length]];

  let extent = WORD;
  if (inQuery) extent = PARAMETER;
  else if (isTight && (/; ?$/.test(before) || /;[A-Za-z ]{3,30}=/.test(word)))
    extent = isVariable && !/;$/.test(before) ? WORD : SETTING;
  else if (!isArgument && allowsSpaces(name)) {
    // After NAME=value on a line of its own comes more of the value, or a command.
    const startsLine = /(?:^|[\n"\t\u2192:+-]) *[\w.]*$/.test(before);
    if (!isTight || (startsLine && !COMMAND.test(head.slice(word.length)))) extent = LINE;
  }
  let end = endOf(extent, text, at);
  while (isLiteralEscape(plain, end, from)) end = endOf(extent, text, end + 1);
  while (end > at && ' \\,;)}'.includes(text.charAt(end - 1))) end--;
  return [[at, end]];
}

function endOf(extent: RegExp, text: string, start: number): number {
  extent.lastIndex = start;
  return start + (extent.exec(text)?.[0].length ?? 0);
}
