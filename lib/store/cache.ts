// Where summaries are kept. It may be deleted at any time.
import { version } from '../../package.json';
import { makeFolder, remove, replaceFile } from '../system/files.ts';
import { attempt, fs, path } from '../system/node.ts';
import { cacheFolder } from './layout.ts';
import type { Summary } from './totals.ts';

/** Raise the number when a summary's shape or arithmetic changes. */
const EDITION = `${version} 3`;
/** A session is in the part for the last digit of its file's name, so that one change rewrites a sixteenth. */
const PARTS = '0123456789abcdef';

interface CacheEntry {
  /** Of the file and of the prices. */
  stamp: string;
  summaries: Summary[];
  damaged: number[];
}

/** By the name of the session's file. */
export type CacheEntries = Record<string, CacheEntry>;

const partOf = (name: string): string => name.charAt(name.lastIndexOf('.') - 1);

const fileOf = (folder: string, part: string): string => path.join(cacheFolder(folder), `summaries-${part}.json`);

export function readCache(folder: string): CacheEntries {
  const entries: CacheEntries = {};
  for (const part of PARTS) {
    attempt(() => {
      const cache = JSON.parse(fs.readFileSync(fileOf(folder, part)).toString());
      if (cache.edition === EDITION) Object.assign(entries, cache.entries);
    });
  }
  return entries;
}

/** `changed` names the entries that are new, different or gone. A store on a full or read-only disk can still be shown. */
export function writeCache(folder: string, all: CacheEntries, changed: string[]): void {
  for (const part of new Set(changed.map(partOf))) {
    const entries = Object.fromEntries(Object.entries(all).filter(([name]) => partOf(name) === part));
    attempt(() => {
      makeFolder(cacheFolder(folder));
      replaceFile(fileOf(folder, part), JSON.stringify({ edition: EDITION, entries }));
      // Version 0.1's cache would go on naming deleted sessions.
      remove(path.join(cacheFolder(folder), 'summaries.json'));
    });
  }
}
