// The only code that Node itself parses in dist/emit.js. Parsing the whole program would cost a hook 20% of an empty
// script's time, and compiling what it runs 10% more. So each part of the program is kept in a comment until it is
// needed, and each kind of hook keeps V8's compiled form of the code that it runs.
import type { Script } from 'node:vm';
import { usualStateRoot } from './state/root.ts';

/** A function whose whole body is one comment. In it, `*|/` stands for the end of a comment. */
export type Part = () => void;

/** A cache file is this much JSON, which says where each part's code is, and then the code. */
const INDEX_BYTES = 4096;
type Index = Record<string, [start: number, end: number]>;

const fs = process.getBuiltinModule?.('node:fs');
const scripts = new Map<string, Script>();
let cacheFile = '';
let isCacheStale = false;

/** The build tells releases apart, and the time a copy that was edited by hand. */
function cacheFileOf(build: string): string {
  const [, script = '', app, event] = process.argv;
  const changedAt = Math.floor(fs.statSync(script).ctimeMs);
  // The hand-off launcher adds its process id.
  const hook = encodeURIComponent(`${app}-${Number(event) ? undefined : event}`);
  return `${usualStateRoot(process.env)}/code/${build}-${changedAt}-${process.version}-${hook}`;
}

/**
 * The file counts only if it is the user's own. It holds everything twice: V8 aborts on damaged code, and comparing
 * two copies is far quicker than loading a module for a checksum.
 */
function readCache(build: string): { index: Index; bytes: Buffer } | undefined {
  try {
    const stats = fs.statSync((cacheFile = cacheFileOf(build)), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.uid !== process.getuid?.() || stats.mode & 0o077) return undefined;
    const bytes = Buffer.allocUnsafeSlow(stats.size);
    const descriptor = fs.openSync(cacheFile, 'r');
    const half = fs.readSync(descriptor, bytes, 0, bytes.length, 0) / 2;
    fs.closeSync(descriptor);
    if (!bytes.subarray(0, half).equals(bytes.subarray(half))) return undefined;
    return { index: JSON.parse(bytes.subarray(0, INDEX_BYTES).toString()) as Index, bytes };
  } catch {
    return undefined;
  }
}

/** A new cache file, if this hook had to compile a part and the next would look in this state folder. */
export function newCache(stateRoot: string): { file: string; bytes: Buffer } | undefined {
  if (!isCacheStale || !cacheFile.startsWith(`${stateRoot}/code/`)) return undefined;
  // A stream asks again after each event.
  isCacheStale = false;
  const index: Index = {};
  let end = INDEX_BYTES;
  const code = [...scripts].map(([name, script]) => {
    const bytes = script.createCachedData();
    index[name] = [end, (end += bytes.length)];
    return bytes;
  });
  const copy = [Buffer.from(JSON.stringify(index).padEnd(INDEX_BYTES)), ...code];
  return { file: cacheFile, bytes: Buffer.concat([...copy, ...copy]) };
}

export function run(build: string, parts: Record<string, Part>): void {
  const cache = readCache(build);
  const loaded: Record<string, unknown> = { loader: { newCache } };

  const compile = (name: string, source: string): ((...args: unknown[]) => unknown) => {
    // On a Node this old the program only says so.
    if (!fs) return (0, eval)(source);
    const place = cache?.index[name];
    const cachedData = place && cache.bytes.subarray(place[0], place[1]);
    const script = new (process.getBuiltinModule('node:vm').Script)(source, { filename: name, cachedData });
    isCacheStale ||= script.cachedDataRejected !== false;
    scripts.set(name, script);
    return script.runInThisContext();
  };
  const load = (name: string): unknown => {
    if (name in loaded) return loaded[name];
    const text = String(parts[name]);
    const body = text.slice(text.indexOf('\n'), text.lastIndexOf('\n')).replaceAll('*|/', '*/');
    return (loaded[name] = compile(name, `(function (load, loaded) { "use strict";${body}\n})`)(load, loaded));
  };
  load('start');
}
