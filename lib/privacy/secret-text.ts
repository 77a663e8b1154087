// Text as a person reads it, without colour codes or JSON's escapes, so that no pattern has to allow for them.

export type Range = [start: number, end: number];

export interface PlainText {
  text: string;
  /** Where a range of the plain text was in the original. */
  original(range: Range): Range;
  /** How long a character was as written. A quote that is longer than another lies in a string inside it. */
  width(at: number): number;
}

// Any number of backslashes, because JSON may lie in JSON. The last choice passes over a run that escapes nothing.
const ESCAPE =
  // eslint-disable-next-line no-control-regex -- a colour code starts with one
  /(?:\x1b|\\+(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,40}[mK]|(\\+)([nrt"/]|u00(?:2[267]|3[cdeCDE]))?/g;
const WHITE_SPACE: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

const lowestBit = (count: number): number => count & -count;

export function plainText(written: string): PlainText {
  const starts = new Uint32Array(written.length);
  const ends = new Uint32Array(written.length);
  let text = '';
  let done = 0;
  const copyUpTo = (end: number): void => {
    for (let from = done, to = text.length; from < end; from++, to++) {
      starts[to] = from;
      ends[to] = from + 1;
    }
    text += written.slice(done, end);
  };
  for (const { 0: whole, 1: backslashes, 2: code, index } of written.matchAll(ESCAPE)) {
    if (backslashes && !code) continue;
    const end = index + whole.length;
    let start = index;
    // A quote has 1, 3 or 7 backslashes of its own, by its depth in JSON, and a line break 1, 2 or 4. Others are text.
    if (code === '"') start = end - lowestBit(whole.length);
    else if (code && code in WHITE_SPACE) start = end - 1 - lowestBit(whole.length - 1);
    copyUpTo(start);
    done = end;
    if (!code) continue;
    starts[text.length] = start;
    ends[text.length] = end;
    text += code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (WHITE_SPACE[code] ?? code);
  }
  copyUpTo(written.length);
  return {
    text,
    original: ([start, end]) => (start < end ? [starts[start] ?? 0, ends[end - 1] ?? 0] : [0, 0]),
    width: (at) => (ends[at] ?? 0) - (starts[at] ?? 0),
  };
}

/** Where a pattern with the g flag matches. With the d flag, where its groups do. */
export function rangesOf(pattern: RegExp, text: string): Range[] {
  return Array.from(text.matchAll(pattern)).flatMap((match): Range[] =>
    match.indices
      ? match.indices.slice(1).filter((range) => range !== undefined)
      : [[match.index, match.index + match[0].length]],
  );
}
