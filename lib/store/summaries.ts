// A summary of each stored session. They are kept in a cache that may be deleted at any time.
import { version } from '../../package.json';
import { pricer, pricesStamp } from '../prices/pricer.ts';
import type { Settings } from '../settings/settings.ts';
import { makeFolder, readJson, replaceFile } from '../system/files.ts';
import { errorCode, errorMessage, fs, path } from '../system/node.ts';
import { cacheFolder, sessionFile, sessionFiles } from './layout.ts';
import { readSessions, type StoredSpan } from './read.ts';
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

type Cache = { edition: string; entries: Record<string, Entry> };

function readCache(file: string): Cache['entries'] {
  try {
    const cache = readJson<Cache>(file);
    return (cache?.edition === EDITION && cache.entries) || {};
  } catch {
    return {};
  }
}

function writeCache(file: string, entries: Cache['entries']): void {
  try {
    makeFolder(path.dirname(file));
    replaceFile(file, JSON.stringify({ edition: EDITION, entries }));
  } catch {
    // A store on a full or read-only disk can still be shown.
  }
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
  const cacheFile = path.join(cacheFolder(folder), 'summaries.json');
  const cached = readCache(cacheFile);
  const entries: Cache['entries'] = {};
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
  if ([cached, entries].some((all) => Object.keys(all).length !== unchanged)) writeCache(cacheFile, entries);
  return { summaries: Object.values(entries).flatMap(({ summaries }) => summaries), problems };
}

/** What the store holds of one session: the current copy of each span. */
export function storedSpans(folder: string, app: string, id: string): StoredSpan[] {
  const file = sessionFile(folder, app, id);
  const sessions = fs.existsSync(file) ? readSessions(file).sessions : [];
  return sessions.find((session) => session.app === app && session.id === id)?.spans ?? [];
}
