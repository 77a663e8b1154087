// The log and the dump: files that the user names, and that we append to.
import { appendLine, PRIVATE_FILE } from './files.ts';
import { fs } from './node.ts';

export type LogFields = Record<string, string | number | undefined>;

/** One file may serve as both. */
const OUR_FIRST_LINE = /^\s*(\{"resourceSpans":|\d{4}-[\d-]+T[\d:.]+Z (hook|sender|request) |$)/;

/** Throws if the file holds something else, such as a script whose name was given by mistake. */
export function assertOurs(file: string): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isCharacterDevice()) return;
  const start = Buffer.alloc(64);
  if (stats.isFile()) {
    const descriptor = fs.openSync(file, 'r');
    const length = fs.readSync(descriptor, start);
    fs.closeSync(descriptor);
    if (OUR_FIRST_LINE.test(start.toString('utf8', 0, length))) return;
  }
  throw new Error(`${file} is not a dump or a log of ours, so it is left as it is`);
}

export function appendToDump(file: string | undefined, body: string): void {
  if (!file) return;
  assertOurs(file);
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) fs.chmodSync(file, PRIVATE_FILE);
  appendLine(file, body);
}

/** One line of `key=value` pairs. Callers pass no content and no keys. */
export function log(file: string | undefined, what: string, fields: LogFields = {}): void {
  if (!file) return;
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${/^[\w.:-]+$/.test(String(value)) ? value : JSON.stringify(value)}`);
  try {
    assertOurs(file);
    appendLine(file, [new Date().toISOString(), what, ...pairs].join(' '));
  } catch {
    // A broken log must not stop tracing, and `status` reports it.
  }
}
