// Fills the local store from the transcripts on this machine. It has no way to send anything.
import { APPS } from '../../../adapters/index.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { sourceName } from '../../settings/sources.ts';
import { routesOf, type Route } from '../../state/routes.ts';
import { sessionFile, storeFolder } from '../../store/layout.ts';
import { addToCache, type CacheEntries } from '../../store/summaries.ts';
import { fs } from '../../system/node.ts';
import { print, printable, showProgress, warn } from '../ui/terminal.ts';
import { plural } from '../view/format.ts';
import { findSessions, isActiveSince, type PastSession } from './find.ts';
import { Memo } from './memo.ts';
import { importSession, type Job } from './session.ts';

const REDRAW_BYTES = 4 * 1024 * 1024;

function whyNot({ disabledBy, dryRun, options, policy, sources }: Settings, routes: Route[]): string | undefined {
  const place = (name: string): string => sourceName(sources.sourceOf(name));
  if (disabledBy) return `FI_HOOK_DISABLED is set in ${disabledBy}`;
  if (!options.transcripts) return `FI_HOOK_TRANSCRIPTS is off in ${place('FI_HOOK_TRANSCRIPTS')}`;
  if (dryRun) return `FI_HOOK_DRY_RUN is on in ${place('FI_HOOK_DRY_RUN')}`;
  const isBarred = policy?.fixesBackend && !routes.some(({ destination }) => destination.staysLocal);
  return isBarred ? `local is not among the destinations in ${policy.file}` : undefined;
}

function stampsOf({ id, family }: PastSession): string[] {
  return [id, ...family.flatMap(({ files }) => files.map(({ stamp }) => stamp))];
}

/** Returns what to tell the user. */
function importApp(given: Omit<Job, 'progress'>, since: number): string {
  const { app, settings } = given;
  showProgress(`${app.title}: looking for sessions`);
  const memo = new Memo(settings, app.name);
  const all = findSessions(given, memo);
  const wanted = new Set(all.filter((session) => isActiveSince(given, session, since)));
  if (wanted.size === 0) return `${app.title}: no sessions${all[0] ? ' since then' : ''} in ${given.folder}`;

  const storedBytes = ({ id }: PastSession): number =>
    fs.statSync(sessionFile(storeFolder(settings), app.name, id), { throwIfNoEntry: false })?.size ?? 0;
  const toDo = new Set(
    all.filter((session) => !memo.isDone(stampsOf(session), storedBytes(session)) && wanted.has(session)),
  );
  let [done, grown, spans, leftOut, read, drawnAt] = [0, 0, 0, 0, 0, -Infinity];
  const progress = (bytes: number): void => {
    if ((read += bytes) - drawnAt < REDRAW_BYTES) return;
    showProgress(
      `${app.title}: session ${Math.min(done + 1, toDo.size)} of ${toDo.size}, ${Math.round((drawnAt = read) / 1e6)} MB read`,
    );
  };
  const summaries: CacheEntries = {};
  for (const family of new Set([...toDo].map((session) => session.family))) {
    const rowIds = family.flatMap(({ files }) => files).length > 1 ? new Set<string>() : undefined;
    for (const session of family) {
      const imported = importSession({ ...given, progress }, session, rowIds, toDo.has(session));
      if (!toDo.has(session)) continue;
      if (!imported.mayGrow)
        memo.markDone(stampsOf(session), { storedBytes: storedBytes(session), staleAt: imported.staleAt });
      Object.assign(summaries, imported.summary);
      done++;
      spans += imported.spans;
      if (imported.spans > 0) grown++;
      if (imported.isLeftOut) leftOut++;
    }
  }
  memo.save();
  addToCache(storeFolder(settings), summaries);
  const ruledOut = leftOut > 0 ? `; ${leftOut} left out by your settings, in whole or in part` : '';
  return `${app.title}: ${plural(wanted.size, 'session')} found, ${grown} with new work, ${plural(spans, 'span')} stored${ruledOut}`;
}

export function runImport(named: string[], since: number): void {
  const importable = APPS.filter(({ transcript }) => transcript?.history).map(({ name }) => name);
  const unknown = named.find((name) => !importable.includes(name));
  if (unknown !== undefined) throw new Error(`"${unknown}" cannot be imported. Name any of: ${importable.join(', ')}`);
  const settings = loadSettings();
  const routes = routesOf(settings);
  const warned = new Set<string>();
  const warnOnce = (problem: string): void => {
    if (warned.size === warned.add(problem).size) return;
    showProgress('');
    warn(problem);
  };
  settings.problems.forEach(warnOnce);
  const reason = whyNot(settings, routes);
  if (reason) throw new Error(`nothing was imported, because ${reason}`);

  for (const app of APPS.filter(({ name }) => named.length === 0 || named.includes(name))) {
    if (!app.transcript?.history) continue;
    const { history, reader } = app.transcript;
    const folder = app.transcript.folder(settings.env, settings.home);
    const outcome = importApp({ app, settings, routes, folder, history, reader, warn: warnOnce }, since);
    showProgress('');
    print(printable(outcome));
  }
  print('Run show or report to see what is stored.');
}
