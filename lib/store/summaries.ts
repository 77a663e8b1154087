// A summary of each stored session. They are kept in a cache that may be deleted at any time.
import { version } from '../../package.json';
import { pricer, pricesStamp } from '../prices/pricer.ts';
import type { Settings } from '../settings/settings.ts';
import { makeFolder, readJson, replaceFile } from '../system/files.ts';
import { errorCode, errorMessage, fs, path } from '../system/node.ts';
import { cacheFolder, describeFile, sessionFile, sessionFiles } from './layout.ts';
import { readSessions, type StoredSession, type StoredSpan } from './read.ts';
import { summaryOf } from './summary.ts';
import type { Summary } from './totals.ts';
import { workOf } from './work.ts';

/** Raise the number when a summary's shape or arithmetic changes. */
const EDITION = `${version} 3`;

interface Entry {
  /** Of the file and of the prices. */
  stamp: string;
  summaries: Summary[];
  damaged: number[];
}

/** By the name of the session's file. */
export type CacheEntries = Record<string, Entry>;

const cacheFile = (folder: string): string => path.join(cacheFolder(folder), 'summaries.json');

function readCache(folder: string): CacheEntries {
  try {
    const cache = readJson<{ edition: string; entries: CacheEntries }>(cacheFile(folder));
    return (cache?.edition === EDITION && cache.entries) || {};
  } catch {
    return {};
  }
}

function writeCache(folder: string, entries: CacheEntries): void {
  try {
    makeFolder(cacheFolder(folder));
    replaceFile(cacheFile(folder), JSON.stringify({ edition: EDITION, entries }));
  } catch {
    // A store on a full or read-only disk can still be shown.
  }
}

/** For whoever has just written all the `bytes` of a file and still has its spans. Empty if another has added to it. */
export function summariseWritten(
  file: string,
  bytes: number,
  session: StoredSession,
  settings: Settings,
): CacheEntries {
  const { pricesFile } = settings.options;
  const found = describeFile(file);
  if (found?.bytes !== bytes) return {};
  const stamp = `${found.stamp} ${pricesStamp(pricesFile)}`;
  return { [found.name]: { stamp, summaries: [summaryOf(session, workOf(session, pricer(pricesFile)))], damaged: [] } };
}

export function addToCache(folder: string, entries: CacheEntries): void {
  if (Object.keys(entries).length > 0) writeCache(folder, { ...readCache(folder), ...entries });
}

export function damageIn(file: string, lines: number[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > 5 ? ` and ${lines.length - 5} more` : '';
  return [`${file}: skipped damaged line${lines.length > 1 ? 's' : ''} ${lines.slice(0, 5).join(', ')}${more}`];
}

/** A file that has changed is read again, or left out if `mayRead` says no. */
export function readSummaries(
  folder: string,
  { options: { pricesFile } }: Settings,
  mayRead: (writtenAt: number) => boolean = () => true,
): { summaries: Summary[]; problems: string[] } {
  const cached = readCache(folder);
  const entries: CacheEntries = {};
  const problems: string[] = [];
  const [price, prices] = [pricer(pricesFile), pricesStamp(pricesFile)];
  let unchanged = 0;
  for (const { name, file, stamp: fileStamp, writtenAt } of sessionFiles(folder)) {
    const stamp = `${fileStamp} ${prices}`;
    try {
      let entry = cached[name];
      if (entry?.stamp === stamp) unchanged++;
      else if (mayRead(writtenAt)) {
        const { sessions, damaged } = readSessions(file);
        entry = { stamp, summaries: sessions.map((session) => summaryOf(session, workOf(session, price))), damaged };
      } else continue;
      entries[name] = entry;
      problems.push(...damageIn(file, entry.damaged));
    } catch (error) {
      problems.push(`${file} cannot be read: ${errorCode(error) ?? errorMessage(error)}`);
    }
  }
  if ([cached, entries].some((all) => Object.keys(all).length !== unchanged)) writeCache(folder, entries);
  return { summaries: Object.values(entries).flatMap(({ summaries }) => summaries), problems };
}

/** What the store holds of one session: the current copy of each span. */
export function storedSpans(folder: string, app: string, id: string): StoredSpan[] {
  const file = sessionFile(folder, app, id);
  const sessions = fs.existsSync(file) ? readSessions(file).sessions : [];
  return sessions.find((session) => session.app === app && session.id === id)?.spans ?? [];
}
