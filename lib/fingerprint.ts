const SAMPLE_CHARS = 1024;

/** In halves, because V8 is slow to spell a number above 31 bits. */
const hex = (bits: number): string => ((bits & 0xffff) + 0x10000).toString(16).slice(1);

/** A 64-bit hash that needs no node:crypto, which would add a seventh to a hook's time. Not for secrecy alone. */
export function fingerprint(text: string): string {
  const sample =
    text.length > 2 * SAMPLE_CHARS ? text.slice(0, SAMPLE_CHARS) + text.length + text.slice(-SAMPLE_CHARS) : text;
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let i = 0; i < sample.length; i++) {
    high = Math.imul(high ^ sample.charCodeAt(i), 0x01000193);
    low = Math.imul(low ^ high ^ (low >>> 15), 0x85ebca6b);
  }
  return hex(high >>> 16) + hex(high) + hex(low >>> 16) + hex(low);
}
