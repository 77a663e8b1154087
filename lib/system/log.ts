import { appendLine } from './files.ts';

export type LogFields = Record<string, string | number | undefined>;

/** One line of `key=value` pairs. Callers pass no content and no keys. */
export function log(file: string | undefined, what: string, fields: LogFields = {}): void {
  if (!file) return;
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${/^[\w.:-]+$/.test(String(value)) ? value : JSON.stringify(value)}`);
  try {
    appendLine(file, [new Date().toISOString(), what, ...pairs].join(' '));
  } catch {
    // A broken log must not stop tracing, and there is nowhere else to report it.
  }
}
