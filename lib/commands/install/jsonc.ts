// Edits JSON with comments by splicing the text. `remove` cuts exactly the space that `insert` adds,
// so a change to the layout in one needs its mirror in the other.
import { COMMENTS, expectedAt, LINE_BREAK, parseTree, type Entry, type Node } from './jsonc-parser.ts';

/** Strings are object keys and numbers are array indexes. */
export type Path = readonly (string | number)[];
type Value = object | string | number | boolean | null;
type Style = { eol: string; indentUnit: string; space: string; multiline: boolean };
/** The deepest existing container on a path, the steps left from it, and the entry if the whole path exists. */
type Place = { parent: Node; entries: Entry[]; rest: Path; entry?: Entry; style: Style };

export function parse(text: string): unknown {
  const root = parseTree(text);
  return root ? root.value : {};
}

/** Adds an item at the end of the array at `path`, creating whatever is missing on the way. */
export function append(text: string, path: Path, value: Value): string {
  const pastTheEnd = Infinity;
  return set(text, [...path, pastTheEnd], value);
}

/** Replaces the value at `path` or adds it last, creating whatever is missing on the way. */
export function set(text: string, path: Path, value: Value): string {
  const place = findPlace(text, path);
  if (!place) {
    const eol = lineEnding(text);
    return set(/[^\r\n\uFEFF]$/.test(text) ? `${text}${eol}{}` : `${text}{}${eol}`, path, value);
  }
  const { rest, entry, style } = place;
  if (entry) {
    const { start, end } = entry.node;
    const wasOneLine = entry.node.entries?.length && !spansLines(text, start, end);
    const indent = startsLine(text, entry) && !wasOneLine ? indentAt(text, entry.start) : undefined;
    return splice(text, start, end, render(value, style, indent));
  }
  const nested = rest
    .slice(1)
    .reduceRight<Value>((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
  return insert(text, place, nested);
}

/** Removes the member or item at `path`, if there is one. Containers left empty stay. */
export function remove(text: string, path: Path): string {
  const place = findPlace(text, path);
  if (!place?.entry) return text;
  let edited = cut(text, place, place.entry);
  // An earlier duplicate of the key would otherwise take effect.
  if (typeof place.entry.key === 'string')
    for (let next; (next = findPlace(edited, path))?.entry;) edited = cut(edited, next, next.entry);
  return edited;
}

function findPlace(text: string, path: Path): Place | undefined {
  let parent = parseTree(text);
  if (!parent) return undefined;
  const indentUnit = /\n([ \t]+)[^\s*]/.exec(text)?.[1] ?? '  ';
  const style: Style = { eol: lineEnding(text), indentUnit, space: ' ', multiline: true };
  for (let depth = 0; ; depth++) {
    const step = path[depth];
    const entries: Entry[] | undefined = parent.entries;
    const wantsArray = typeof step === 'number';
    if (!entries || Array.isArray(parent.value) !== wantsArray) {
      const where = depth > 0 ? `"${path.slice(0, depth).join('.')}"` : 'the top level';
      throw expectedAt(text, parent.start, `an ${wantsArray ? 'array' : 'object'} at ${where}`);
    }

    // Each level overrides the one above, so the nearest example of a style wins.
    const [first] = entries;
    if (first && !wantsArray) style.space = text[first.node.start - 1] === ':' ? '' : ' ';
    if (first && startsLine(text, first))
      style.indentUnit = indentAt(text, first.start).slice(indentAt(text, parent.start).length);

    const entry: Entry | undefined = entries.findLast(({ key }) => key === step);
    if (!entry || depth === path.length - 1) return { parent, entries, rest: path.slice(depth), entry, style };
    style.multiline = startsLine(text, entry);
    parent = entry.node;
  }
}

function insert(text: string, { parent, entries, rest: [key], style }: Place, value: Value): string {
  const last = entries.at(-1);
  const closer = parent.end - 1;
  const contentEnd = skipBack(text, closer, ' \t\r\n');
  const isBlank = contentEnd === parent.start + 1;
  const outerIndent = indentAt(text, parent.start);
  const label = typeof key === 'string' ? `${JSON.stringify(key)}:${style.space}` : '';
  const comma = last?.comma === undefined ? '' : ',';
  const multiline =
    spansLines(text, last?.node.end ?? parent.start, closer) ||
    (last ? startsLine(text, last) : isBlank && style.multiline);

  let edited;
  if (multiline) {
    const indent =
      last && spansLines(text, parent.start, last.start) ? indentAt(text, last.start) : outerIndent + style.indentUnit;
    const line = style.eol + indent + label + render(value, style, indent) + comma;
    // The space inside a blank container stays, as the only record of whether it was `{}`, `{ }` or `{\n}`.
    if (isBlank) return splice(text, closer, closer, line + style.eol + outerIndent);
    const lineEnd = contentEnd + Math.max(0, text.slice(contentEnd, closer).search(LINE_BREAK));
    edited = splice(text, lineEnd, lineEnd, line);
  } else {
    const space = closer === parent.start + 1 ? '' : style.space;
    edited = splice(text, contentEnd, contentEnd, space + label + render(value, style) + comma);
  }
  return last && !comma ? splice(edited, last.node.end, last.node.end, ',') : edited;
}

function cut(text: string, { entries, style }: Place, entry: Entry): string {
  const { gapStart, start, keyEnd, node, comma } = entry;
  const gap = text.slice(gapStart, start);
  const after = (comma === undefined ? text : splice(text, comma, comma + 1)).slice(node.end);
  const spaceAfter = after.search(/[^ \t]/);
  const next = after.charAt(spaceAfter);
  const indentStart = skipBack(text, start, ' \t');
  const lineBreak = /(\r\n?|\n)$/.exec(gap.slice(0, indentStart - gapStart))?.[0] ?? '';
  const leadStart = indentStart - lineBreak.length;
  const endsLineComment = !`${text.slice(gapStart, leadStart)}.`.replace(COMMENTS, '').endsWith('.');
  const commentsAfterKey = (text.slice(keyEnd, node.start).match(COMMENTS) ?? [])
    .map((comment) => comment + (comment.startsWith('//') ? style.eol + indentAt(text, start) : ' '))
    .join('');
  const closingLine = entries.length === 1 && lineBreak && !gap.trim() && /^(\r\n?|\n)[ \t]*(?=[}\]])/.exec(after);
  // Whatever shares the entry's line moves up into its place, so that it never joins the line above.
  const nextTakesPlace =
    !LINE_BREAK.test(next) && ('}]'.includes(next) ? endsLineComment : lineBreak || entry === entries[0]);

  let edited;
  if (commentsAfterKey) edited = text.slice(0, start) + commentsAfterKey + after;
  else if (nextTakesPlace) edited = text.slice(0, start) + after.slice(spaceAfter);
  else edited = text.slice(0, leadStart) + after.slice(closingLine ? closingLine[0].length : 0);

  const danglingComma = comma === undefined ? entries.at(-2)?.comma : undefined;
  return danglingComma === undefined ? edited : splice(edited, danglingComma, danglingComma + 1);
}

/** Gives one line when there is no `indent`. */
function render(value: Value, { eol, indentUnit, space }: Style, indent?: string): string {
  if (indent === undefined && !space) return JSON.stringify(value);
  // Tabs and line breaks inside strings are escaped, so the raw ones are all layout.
  return JSON.stringify(value, null, '\t').replace(/(,?)\n(\t*)/g, (_, comma: string, tabs: string) =>
    indent === undefined ? comma && ', ' : comma + eol + indent + indentUnit.repeat(tabs.length),
  );
}

function skipBack(text: string, offset: number, characters: string): number {
  while (offset > 0 && characters.includes(text.charAt(offset - 1))) offset--;
  return offset;
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

const lineEnding = (text: string): string => LINE_BREAK.exec(text)?.[0] ?? '\n';
const spansLines = (text: string, start: number, end: number): boolean => LINE_BREAK.test(text.slice(start, end));
const startsLine = (text: string, entry: Entry): boolean => spansLines(text, entry.gapStart, entry.start);
const splice = (text: string, start: number, end: number, added = ''): string =>
  text.slice(0, start) + added + text.slice(end);
