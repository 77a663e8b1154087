const SAMPLE_CHARS = 1024;

const hex = (bits: number): string => (bits >>> 0).toString(16).padStart(8, '0');

/**
 * A 64-bit hash that spares a hook loading node:crypto. Not for secrecy alone.
 * It names the routes' folders, so changing it would strand queued spans.
 */
export function fingerprint(text: string): string {
  const sample =
    text.length > 2 * SAMPLE_CHARS ? text.slice(0, SAMPLE_CHARS) + text.length + text.slice(-SAMPLE_CHARS) : text;
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let i = 0; i < sample.length; i++) {
    high = Math.imul(high ^ sample.charCodeAt(i), 0x01000193);
    low = Math.imul(low ^ high ^ (low >>> 15), 0x85ebca6b);
  }
  return hex(high) + hex(low);
}
