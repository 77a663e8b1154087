// Where summaries are kept. It may be deleted at any time.
import { version } from '../../package.json';
import { makeFolder, remove, replaceFile } from '../system/files.ts';
import { attempt, fs, path } from '../system/node.ts';
import { cacheFolder } from './layout.ts';
import type { Summary } from './totals.ts';

/** Raise the number when a summary's shape or arithmetic changes. */
const EDITION = `${version} 4`;

interface CacheEntry {
  /** Of the file and of the prices. */
  stamp: string;
  summaries: Summary[];
  damaged: number[];
}

/** By the name of the session's file. */
export type CacheEntries = Record<string, CacheEntry>;

/** A session is in the part for the last digit of its file's name, so that one change rewrites a sixteenth. */
const partOf = (name: string): string => `summaries-${name.charAt(name.lastIndexOf('.') - 1)}.json`;

/** Deletes any part that it cannot use, which might otherwise keep a deleted session's title for ever. */
export function readCache(folder: string): CacheEntries {
  const entries: CacheEntries = {};
  const names = attempt(() => fs.readdirSync(cacheFolder(folder)));
  for (const name of names instanceof Error ? [] : names.filter((one) => /^summaries.*\.json$/.test(one))) {
    const file = path.join(cacheFolder(folder), name);
    const part = attempt(() => JSON.parse(fs.readFileSync(file).toString()));
    if (part?.edition === EDITION) Object.assign(entries, part.entries);
    else attempt(() => remove(file));
  }
  return entries;
}

/** `changed` names the entries that are new, different or gone. A store on a full or read-only disk can still be shown. */
export function writeCache(folder: string, all: CacheEntries, changed: string[]): void {
  for (const part of new Set(changed.map(partOf))) {
    const entries = Object.fromEntries(Object.entries(all).filter(([name]) => partOf(name) === part));
    attempt(() => {
      makeFolder(cacheFolder(folder));
      replaceFile(path.join(cacheFolder(folder), part), JSON.stringify({ edition: EDITION, entries }));
    });
  }
}
