// Fills the local store from the transcripts on this machine. It has no way to send anything.
import { APPS } from '../../../adapters/index.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { routesOf, type Route } from '../../state/routes.ts';
import { plural, print, printable, warn } from '../ui/terminal.ts';
import { findSessions } from './find.ts';
import { importSession, type Job } from './session.ts';
import { stepsOf } from './steps.ts';

const REDRAW_BYTES = 4 * 1024 * 1024;

function whyNot({ disabledBy, dryRun, options, policy, sources }: Settings, routes: Route[]): string | undefined {
  const place = (name: string): string => sources.sourceOf(name)?.file ?? 'the environment';
  if (disabledBy) return `FI_HOOK_DISABLED is set in ${disabledBy}`;
  if (!options.transcripts) return `FI_HOOK_TRANSCRIPTS is off in ${place('FI_HOOK_TRANSCRIPTS')}`;
  if (dryRun) return `FI_HOOK_DRY_RUN is on in ${place('FI_HOOK_DRY_RUN')}`;
  const isBarred = policy?.fixesBackend && !routes.some(({ destination }) => destination.staysLocal);
  return isBarred ? `local is not among the destinations in ${policy.file}` : undefined;
}

/** Replaces the progress line, which only a terminal gets. */
function draw(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

/** Returns what to tell the user. */
function importApp(given: Omit<Job, 'progress'>, since: number): string {
  const { title } = given.app;
  draw(`${title}: looking for sessions`);
  const all = findSessions(given, since);
  const sessions = new Set(all.filter(({ files }) => files.some(({ isRecent }) => isRecent)));
  if (sessions.size === 0) return `${title}: no sessions${all[0] ? ' since then' : ''} in ${given.folder}`;
  let [done, grown, spans, leftOut, read, drawnAt] = [0, 0, 0, 0, 0, -Infinity];
  const progress = (bytes: number): void => {
    if ((read += bytes) - drawnAt < REDRAW_BYTES) return;
    draw(`${title}: session ${done + 1} of ${sessions.size}, ${Math.round((drawnAt = read) / 1e6)} MB read`);
  };
  const job = { ...given, progress };
  for (const session of all) {
    if (!sessions.has(session)) {
      // Its rows are not its forks' own, whether or not it is imported.
      if (session.family) for (const { bytes } of stepsOf(job, session)) progress(bytes);
      continue;
    }
    const imported = importSession(job, session);
    done++;
    spans += imported.spans;
    if (imported.spans > 0) grown++;
    if (imported.isLeftOut) leftOut++;
  }
  const ruledOut = leftOut > 0 ? `; ${leftOut} left out by your settings, in whole or in part` : '';
  return `${title}: ${plural(done, 'session')} found, ${grown} with new work, ${plural(spans, 'span')} stored${ruledOut}`;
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
    draw('');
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
    draw('');
    print(printable(outcome));
  }
  print('Run show or report to see what is stored.');
}
