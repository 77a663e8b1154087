// What one payload may be. Parsed, a list or an object takes many times its text, so size alone does not bound memory.
export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
export const TOO_LARGE = 'the payload is larger than 64 MB';
const MAX_DEPTH = 100_000;
const MAX_VALUES = 1_000_000;

/** The limit that JSON text is past, if any, without parsing it. */
export function pastLimit(json: string): string | undefined {
  if (json.length <= MAX_DEPTH) return undefined;
  const mark = /[[\]{},"]/g;
  // In pieces, since a regular expression keeps a record of each repeat.
  const inString = /[^"\\]*(?:\\.?[^"\\]*){0,999}/sy;
  for (let depth = 0, values = 0; mark.test(json);) {
    const char = json[mark.lastIndex - 1];
    if (char === '"') {
      inString.lastIndex = mark.lastIndex;
      while (inString.test(json) && json[inString.lastIndex] === '\\');
      mark.lastIndex = inString.lastIndex + 1;
    } else if (char === ']' || char === '}') depth--;
    else if (++values > MAX_VALUES) return 'the payload has more than 1,000,000 values';
    else if (char !== ',' && ++depth > MAX_DEPTH) return 'the payload is nested more than 100,000 deep';
  }
  return undefined;
}
