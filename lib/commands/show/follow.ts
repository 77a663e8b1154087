// `show --follow`: draws a session's latest turn as it goes.
import { pricer } from '../../prices/pricer.ts';
import type { Settings } from '../../settings/settings.ts';
import { splitList } from '../../settings/sources.ts';
import { parcelsIn } from '../../state/outbox.ts';
import { sessionFile, storeFolder } from '../../store/layout.ts';
import { followFile, type StoredSession, type StoredSpan } from '../../store/read.ts';
import { summaryOf } from '../../store/summary.ts';
import { workOf, type WorkRow } from '../../store/work.ts';
import { sleep } from '../../system/node.ts';
import type { Flags } from '../ui/command.ts';
import { paint, print } from '../ui/terminal.ts';
import { totalOf } from '../view/groups.ts';
import { liveSessions, localRoute, withLiveSpans, type LiveSession } from '../view/open-work.ts';
import { select } from '../view/selection.ts';
import { howToFill } from '../view/sources.ts';
import { headingLines, totalLines } from './text.ts';
import { drawWork } from './waterfall.ts';

const REDRAW_MS = 500;
/** Running work ends now. Unfinished work that ended before this is a leftover. */
const RECENT_MS = 5000;
/** After this long with no event, another session that is working takes the screen. */
const QUIET_MS = 60_000;
/** Each line is drawn over the one before it, and is cut at the terminal's edge instead of wrapping. */
const [START_FRAME, CLEAR_LINE, END_FRAME] = ['\x1b[H\x1b[?7l', '\x1b[K', '\x1b[J\x1b[?7h'];

interface Followed extends Pick<StoredSession, 'app' | 'id'> {
  stored(): Iterable<StoredSpan>;
}

const isBusy = (live?: LiveSession): boolean =>
  !!live && live.spans.length > 1 && Date.now() - live.activeAt < QUIET_MS;

/** The latest turn, and any before it with work still open. Where that is too long, open work and the newest stay. */
function rowsToDraw(work: WorkRow[], room: number): WorkRow[] {
  const isRunning = ({ span, own }: WorkRow): unknown => own.unfinished && Date.now() - span.end < RECENT_MS;
  const upToRunning = work.slice(0, work.findIndex(isRunning) + 1 || Infinity);
  const first = Math.max(
    upToRunning.findLastIndex(({ own }) => own.turns),
    0,
  );
  const rows = work.slice(first).map((row) => ({ ...row, depth: Math.max(row.depth - Number(work[first]?.depth), 0) }));
  const done = rows.filter(({ depth, own }) => depth > 0 && !own.unfinished);
  const dropped = new Set(done.slice(0, Math.max(rows.length - room, 0)));
  return rows.filter((row) => !dropped.has(row)).slice(-room);
}

function frameOf(session: StoredSession, work: WorkRow[]): string[] {
  if (work.length === 0) return [];
  const summary = summaryOf(session, work);
  const [heading, totals] = [headingLines(summary), totalLines(totalOf([summary]))];
  const room = Math.max((process.stdout.rows || Infinity) - heading.length - totals.length - 1, 1);
  return [...heading, ...drawWork(rowsToDraw(work, room)), ...totals];
}

/** A terminal is redrawn. A pipe gets a new frame whenever work has started or ended. */
function screen(): (lines: string[], state: string) => void {
  let drawn: string | undefined;
  if (process.stdout.isTTY) process.stdout.write('\n'.repeat(process.stdout.rows));
  return (lines, state) => {
    if (process.stdout.isTTY)
      process.stdout.write(START_FRAME + lines.map((line) => `${CLEAR_LINE}${line}\n`).join('') + END_FRAME);
    else if (state !== drawn) print(...lines, '');
    drawn = state;
  };
}

/** A named session is followed to its end. Otherwise the one that is running is, and then the next, until Ctrl-C. */
export async function follow(named: string[], flags: Flags, settings: Settings): Promise<number> {
  const other = Object.keys(flags).find((name) => name !== 'follow' && name !== 'app');
  if (other) throw new Error(`--follow takes a session and --app, but not --${other}`);
  const route = localRoute(settings);
  if (!route) throw new Error(`--follow reads the local store, which gets no new sessions. ${howToFill(settings)}`);
  const open = ({ app, id }: Pick<StoredSession, 'app' | 'id'>): Followed => ({
    app,
    id,
    stored: followFile(sessionFile(storeFolder(settings), app, id)),
  });
  const selection = named.length > 0 ? select(named, flags, settings) : undefined;
  if (selection && !selection.sessions[0]) throw new Error(selection.whyEmpty);
  let followed = selection?.sessions[0] && open(selection.sessions[0]);
  const apps = splitList(flags.app?.toString().toLowerCase());
  const isFollowed = ({ app, id }: LiveSession): boolean => app === followed?.app && id === followed.id;
  const draw = screen();

  for (let ticksSinceEnd = 0; ticksSinceEnd < 3; await sleep(REDRAW_MS)) {
    const sessions = liveSessions(route).filter(({ app }) => apps.length === 0 || apps.includes(app));
    let live = sessions.find(isFollowed);
    const [latest] = sessions;
    if (!selection && latest && latest !== live && !isBusy(live) && (!followed || isBusy(latest))) {
      followed = open((live = latest));
    }
    if (!followed) {
      draw([paint('dim', 'Waiting for a session to start.')], '');
      continue;
    }
    const session = { ...followed, spans: withLiveSpans(followed.stored(), live) };
    const work = workOf(session, pricer(settings.options.pricesFile));
    draw(frameOf(session, work), `${followed.id} ${work.length} ${work[0]?.total.unfinished}`);
    // Its last spans pass through the queue after its state has gone.
    const hasEnded = selection && !live && parcelsIn(route.workFolder, 'outbox').length === 0;
    ticksSinceEnd = hasEnded ? ticksSinceEnd + 1 : 0;
  }
  return 0;
}
