// A summary of each stored session.
import { pricer, pricesStamp, type Pricer } from '../prices/pricer.ts';
import type { Settings } from '../settings/settings.ts';
import { errorCode, errorMessage, fs } from '../system/node.ts';
import { readCache, writeCache, type CacheEntries } from './cache.ts';
import { describeFile, sessionFile, sessionFiles } from './layout.ts';
import { readSessions, type StoredSession, type StoredSpan } from './read.ts';
import { summaryOf } from './summary.ts';
import type { Summary } from './totals.ts';
import { workOf } from './work.ts';

export type { CacheEntries };

export const summarise = (session: StoredSession, price: Pricer): Summary => summaryOf(session, workOf(session, price));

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
  return { [found.name]: { stamp, summaries: [summarise(session, pricer(pricesFile))], damaged: [] } };
}

export function addToCache(folder: string, entries: CacheEntries): void {
  const names = Object.keys(entries);
  if (names.length > 0) writeCache(folder, { ...readCache(folder), ...entries }, names);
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
  const changed: string[] = [];
  const [price, prices] = [pricer(pricesFile), pricesStamp(pricesFile)];
  for (const { name, file, stamp: fileStamp, writtenAt } of sessionFiles(folder)) {
    const stamp = `${fileStamp} ${prices}`;
    try {
      let entry = cached[name];
      if (entry?.stamp !== stamp) {
        if (!mayRead(writtenAt)) continue;
        const { sessions, damaged } = readSessions(file);
        entry = { stamp, summaries: sessions.map((session) => summarise(session, price)), damaged };
        changed.push(name);
      }
      entries[name] = entry;
      problems.push(...damageIn(file, entry.damaged));
    } catch (error) {
      problems.push(`${file} cannot be read: ${errorCode(error) ?? errorMessage(error)}`);
    }
  }
  writeCache(folder, entries, [...changed, ...Object.keys(cached).filter((name) => !entries[name])]);
  return { summaries: Object.values(entries).flatMap(({ summaries }) => summaries), problems };
}

/** What the store holds of one session: the current copy of each span. */
export function storedSpans(folder: string, app: string, id: string): StoredSpan[] {
  const file = sessionFile(folder, app, id);
  const sessions = fs.existsSync(file) ? readSessions(file).sessions : [];
  return sessions.find((session) => session.app === app && session.id === id)?.spans ?? [];
}
