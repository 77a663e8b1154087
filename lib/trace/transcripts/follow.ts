// Keeps up with the transcripts of a running session.
import type { Adapter, Event } from '../../../adapters/contract.ts';
import type { Privacy } from '../../privacy/content.ts';
import type { Options } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { modifiedAt } from '../../system/files.ts';
import { attempt, fs } from '../../system/node.ts';
import type { Followed, Session } from '../session.ts';
import { judgeLive } from './consent.ts';
import { withFile, type Format } from './files.ts';
import { underHookIds } from './match-by-time.ts';
import { markOpenTurnsPartial, traceRows, type Reading, type Verdict } from './read.ts';
import type { Row } from './rows.ts';

/** They are costly to get, so they are asked for only when there are new rows. */
export interface Rules {
  /** As they are now. A replay has none, and its rows are not judged by their folder. */
  settings?: Settings;
  privacy(options: Options): Privacy;
}

interface Following extends Pick<Reading, 'session' | 'format' | 'now'> {
  app: Adapter;
  /** Hears of a row that could not be understood. */
  complain(reason: string): void;
}

/** A prompt's hook has been judged by the folder and the settings of now, so what earlier rows allowed is out of date. */
export function forgetLimits({ transcripts }: Session): void {
  for (const file of transcripts) if (file.allowed === 'nothing' || !file.allowed?.folders) file.allowed = undefined;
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
export function catchUp(following: Following, rules: Rules): boolean {
  const { session, format, now, app } = following;
  const files = session.transcripts.filter((file) => hasChanged(format, file));
  if (files.length === 0) return false;
  const complain = (reason: string): void => {
    markOpenTurnsPartial(session);
    following.complain(reason);
  };
  const { settings } = rules;
  const changedAt = Math.max(
    ...(settings?.sources.all ?? []).map(({ file }) => Number(file && attempt(() => modifiedAt(file))) || 0),
  );
  const judge = (row: Row): Verdict => {
    if (settings?.disabledBy) {
      markOpenTurnsPartial(session);
      return 'untraced';
    }
    row.events = row.events.map((event) => underHookIds(session, event, now, !!app.turnsByTime));
    const verdict = judgeLive(session, row, now);
    if (verdict !== 'traced') return verdict;
    if (format.reader.countsAllTokens && row.events.some(lacksCounts)) complain('a model call has no token counts');
    // The settings may have been turned off and on again, with no sender to see it.
    return row.at > (session.root.heard?.last ?? 0) && row.at < changedAt ? 'bare' : verdict;
  };
  const privacy = rules.privacy(session.options);
  let hasRead = false;
  for (const { damagedLine, at } of traceRows({ session, format, now, settings, privacy, judge }, files)) {
    hasRead = true;
    if (damagedLine && at >= (session.tracedSince ?? Infinity)) complain('a line is not a JSON object');
  }
  return hasRead;
}
