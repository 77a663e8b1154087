// Keeps up with the transcripts of a running session.
import type { Adapter, Event } from '../../../adapters/contract.ts';
import { attempt, fs } from '../../system/node.ts';
import { HOOK_LAG_MS, type Followed, type Session } from '../session.ts';
import { judgeLive } from './consent.ts';
import { withFile, type Format } from './files.ts';
import { underHookIds } from './match-by-time.ts';
import { markRunningTurnsPartial, traceRows, type Reading, type Verdict } from './read.ts';
import type { Row } from './rows.ts';

export interface Following extends Omit<Reading, 'judge' | 'privacy'> {
  app: Adapter;
  privacy(): Reading['privacy'];
  /** A prompt's hook comes next, and nothing has been read since the hook before. */
  isBeforePrompt?: boolean;
  /** Hears of a row that could not be understood. */
  complain(reason: string): void;
}

export function hasTranscript({ transcripts }: Session, format: Format): boolean {
  return transcripts.some((file) => attempt(() => withFile(format, file.folder, file.path, () => true)) === true);
}

function hasChanged({ saved }: Format, file: Followed): boolean {
  const stats = attempt(() => fs.statSync(saved?.copies[file.path] ?? file.path, { throwIfNoEntry: false }));
  return (
    stats instanceof Error || !!file.error || (!!stats && (stats.size !== file.offset || stats.ino !== file.inode))
  );
}

function lacksCounts(event: Event): boolean {
  return 'usage' in event && !event.partial && (event.usage?.input === undefined || event.usage.output === undefined);
}

/** Reads what is new, up to `now`. Returns whether there was anything. */
export function catchUp(following: Following): boolean {
  const { session, format, now, app } = following;
  session.waitUntil = undefined;
  const files = session.transcripts.filter((file) => hasChanged(format, file));
  if (files.length === 0) return false;
  const complain = (reason: string): void => {
    markRunningTurnsPartial(session);
    following.complain(reason);
  };
  const judge = (row: Row): Verdict => {
    row.events = row.events.map((event) => underHookIds(session, event, now, !!app.turnsByTime));
    const verdict = judgeLive(session, row, now);
    if (verdict !== 'traced') return verdict;
    if (format.reader.countsAllTokens && row.events.some(lacksCounts)) complain('a model call has no token counts');
    // Tracing may have been turned off in the course of a turn, since no sender read these rows in their time.
    const isUnwatched = row.at > (session.root.heard?.last ?? 0) && row.at < now - HOOK_LAG_MS;
    return following.isBeforePrompt && isUnwatched ? 'bare' : verdict;
  };
  let hasRead = false;
  for (const { damagedLine } of traceRows({ ...following, privacy: following.privacy(), judge }, files)) {
    hasRead = true;
    if (damagedLine && session.tracedSince !== undefined) complain('a line is not a JSON object');
  }
  return hasRead;
}
