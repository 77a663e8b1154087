/** Far beyond any config file, and far short of the call stack's limit. */
const MAX_DEPTH = 200;

export const LINE_BREAK = /\r\n?|\n/;
export const COMMENTS = /\/\/[^\r\n]*|\/\*[^]*?\*\//g;
const SPACE_OR_COMMENT = new RegExp(`[ \\t\\r\\n]+|${COMMENTS.source}`, 'y');
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

/** A value and its place in the text. Only objects and arrays have `entries`. */
export type Node = { value: unknown; start: number; end: number; entries?: Entry[] };
/** An object's member or an array's item. `gapStart` is the end of the previous value or opening bracket. */
export type Entry = {
  key: string | number;
  gapStart: number;
  start: number;
  keyEnd: number;
  node: Node;
  comma?: number;
};

export function expectedAt(text: string, offset: number, expected: string): SyntaxError {
  return new SyntaxError(`line ${text.slice(0, offset).split(LINE_BREAK).length}: expected ${expected}`);
}

/** Gives undefined for a text with nothing but space and comments. */
export function parseTree(text: string): Node | undefined {
  let at = text.startsWith('\uFEFF') ? 1 : 0;

  function fail(expected: string, offset = at): never {
    throw expectedAt(text, offset, expected);
  }

  function consume(pattern: RegExp): boolean {
    pattern.lastIndex = at;
    const found = pattern.test(text);
    if (found) at = pattern.lastIndex;
    return found;
  }

  function peek(): string | undefined {
    while (consume(SPACE_OR_COMMENT));
    if (text.startsWith('/*', at)) fail('*/ to close the comment');
    return text[at];
  }

  function readString(): string {
    const start = at++;
    // A regular expression would run out of stack on a very long string.
    while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
    try {
      return JSON.parse(text.slice(start, ++at)) as string;
    } catch {
      return fail('a string closed on the same line, with valid escapes and no raw tab', start);
    }
  }

  function readValue(depth: number): Node {
    const first = peek();
    const start = at;
    if (first === '"') return { value: readString(), start, end: at };
    if (consume(LITERAL)) return { value: JSON.parse(text.slice(start, at)), start, end: at };
    if (first !== '{' && first !== '[') fail('a value');
    if (depth === MAX_DEPTH) fail(`at most ${MAX_DEPTH} levels of nesting`);

    const closer = first === '{' ? '}' : ']';
    const entries: Entry[] = [];
    at++;
    while (peek() !== closer) {
      if (first === '{' && text[at] !== '"') fail("a key in double quotes or '}'");
      const entryStart = at;
      const key = first === '{' ? readString() : entries.length;
      const keyEnd = at;
      if (first === '{' && (peek() !== ':' || !consume(/:/y))) fail("':'");
      const node = readValue(depth + 1);
      const comma = peek() === ',' ? at++ : undefined;
      if (comma === undefined && text[at] !== closer) fail(`',' or '${closer}'`);
      entries.push({ key, gapStart: entries.at(-1)?.node.end ?? start + 1, start: entryStart, keyEnd, node, comma });
    }
    // Unlike assignment, fromEntries makes `__proto__` an ordinary key.
    const value =
      first === '{'
        ? Object.fromEntries(entries.map(({ key, node }) => [key, node.value]))
        : entries.map(({ node }) => node.value);
    return { value, start, end: ++at, entries };
  }

  const root = peek() === undefined ? undefined : readValue(0);
  if (peek() !== undefined) fail('the end of the file');
  return root;
}
