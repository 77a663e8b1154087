// Fills the local store from the transcripts on this machine. It has no way to send anything.
import { APPS } from '../../../adapters/index.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { sourceName } from '../../settings/sources.ts';
import { routesOf, type Route } from '../../state/routes.ts';
import { storeFolder } from '../../store/layout.ts';
import { addToCache } from '../../store/summaries.ts';
import { print, say, showProgress, warn } from '../ui/terminal.ts';
import { count, plural } from '../view/format.ts';
import { findSessions, isActiveSince, type Archive, type PastSession, type Warn } from './find.ts';
import { Memo } from './memo.ts';
import { importFamily, type Imported } from './session.ts';
import { Stored } from './stored.ts';
import { help, isHelper, runShared, type Runner } from './threads.ts';

const REDRAW_BYTES = 4_000_000;
/** Less is done before a second thread would be up to speed. */
const SHARED_FROM_BYTES = 16_000_000;
/** Two heaps have to fit in 200 MB. Inlining doubles the time spent compiling, and makes this code no faster. */
const V8_FLAGS = '--heap-growing-percent=25 --min-semi-space-size=8 --semi-space-growth-factor=1 --no-turbo-inlining';

/** A session and its forks, of which those in `toDo` have changed. */
interface Task {
  app: string;
  family: PastSession[];
  toDo: string[];
}

interface Plan {
  archive: Archive;
  memo: Memo;
  /** By id. */
  sessions: Map<string, PastSession>;
  /** How many of them `--since` takes. */
  wanted: number;
  tasks: Task[];
}

function whyNot({ disabledBy, dryRun, options, policy, sources }: Settings, routes: Route[]): string | undefined {
  const place = (name: string): string => sourceName(sources.sourceOf(name));
  if (disabledBy) return `FI_HOOK_DISABLED is set in ${disabledBy}`;
  if (!options.transcripts) return `FI_HOOK_TRANSCRIPTS is off in ${place('FI_HOOK_TRANSCRIPTS')}`;
  if (dryRun) return `FI_HOOK_DRY_RUN is on in ${place('FI_HOOK_DRY_RUN')}`;
  const isBarred = policy?.fixesBackend && !routes.some(({ destination }) => destination.staysLocal);
  return isBarred ? `local is not among the destinations in ${policy.file}` : undefined;
}

function archivesOf({ env, home }: Settings): Archive[] {
  return APPS.flatMap((app) => {
    const { history, reader, folder } = app.transcript ?? {};
    return history && reader && folder ? { app, history, reader, folder: folder(env, home) } : [];
  });
}

function planImport(archive: Archive, settings: Settings, since: number, warn: Warn): Plan {
  const { app } = archive;
  showProgress(`${app.title}: looking for sessions`);
  const memo = new Memo(settings, app.name);
  const all = findSessions(archive, memo, warn);
  const wanted = new Set(all.filter((session) => isActiveSince(archive, session, since, warn)));
  const tasks = [...new Set(all.map(({ family }) => family))].flatMap((family) => {
    const toDo = family.filter((session) => !memo.isDone(session) && wanted.has(session)).map(({ id }) => id);
    return toDo.length > 0 ? { app: app.name, family, toDo } : [];
  });
  return { archive, memo, sessions: new Map(all.map((session) => [session.id, session])), wanted: wanted.size, tasks };
}

function taskRunner(settings: Settings, routes: Route[]): Runner<Task, Imported[]> {
  const archives = archivesOf(settings);
  const workspaces = new Map();
  return ({ app, family, toDo }, progress) => {
    const archive = archives.find((each) => each.app.name === app) as Archive;
    return importFamily({ archive, settings, routes, workspaces, progress }, family, toDo);
  };
}

/** Notes what one app's import has done, and returns what to tell the user. */
function conclude({ archive, memo, sessions, wanted }: Plan, imported: Imported[], settings: Settings): string {
  const { app, folder } = archive;
  if (wanted === 0) return `${app.title}: no sessions${sessions.size > 0 ? ' since then' : ''} in ${folder}`;
  for (const { id, mayGrow, staleAt, subagents } of imported) {
    if (!mayGrow) memo.markDone(sessions.get(id) as PastSession, staleAt);
    // An earlier release took some subagents' transcripts for sessions.
    for (const agent of subagents) if (!sessions.has(agent)) new Stored(settings, app.name, agent).removeIfImported();
  }
  memo.save();
  const grown = imported.filter(({ spans }) => spans > 0).length;
  const spans = imported.reduce((sum, { spans }) => sum + spans, 0);
  const leftOut = imported.filter(({ isLeftOut }) => isLeftOut).length;
  const ruledOut = leftOut > 0 ? `; ${count(leftOut)} left out by your settings, in whole or in part` : '';
  return `${app.title}: ${plural(wanted, 'session')} found, ${count(grown)} with new work, ${plural(spans, 'span')} stored${ruledOut}`;
}

async function runTasks(tasks: Task[], run: Runner<Task, Imported[]>): Promise<Imported[]> {
  const files = tasks.flatMap(({ family }) => family).flatMap((session) => session.files);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let drawnAt = -Infinity;
  const progress = (bytes: number): void => {
    if (bytes - drawnAt < REDRAW_BYTES) return;
    drawnAt = bytes;
    showProgress(`${Math.floor(bytes / 1e6)} of ${Math.ceil(total / 1e6)} MB read`);
  };
  progress(0);
  if (total < SHARED_FROM_BYTES) return tasks.flatMap((task) => run(task, () => undefined));
  return (await runShared(tasks, run, progress)).flat();
}

export async function runImport(named: string[], since: number): Promise<void> {
  // In both threads, since V8 resets the growth factor when it makes a heap.
  process.getBuiltinModule('node:v8').setFlagsFromString(V8_FLAGS);
  const settings = loadSettings();
  const routes = routesOf(settings);
  const run = taskRunner(settings, routes);
  if (isHelper()) return help(run);

  const archives = archivesOf(settings);
  const importable = archives.map(({ app }) => app.name);
  const unknown = named.find((name) => !importable.includes(name));
  if (unknown !== undefined) throw new Error(`"${unknown}" cannot be imported. Name any of: ${importable.join(', ')}`);
  const warned = new Set<string>();
  const warnOnce = (problem: string): void => {
    if (warned.has(problem)) return;
    warned.add(problem);
    showProgress('');
    warn(problem);
  };
  settings.problems.forEach(warnOnce);
  const reason = whyNot(settings, routes);
  if (reason) throw new Error(`nothing was imported, because ${reason}`);

  const chosen = archives.filter(({ app }) => named.length === 0 || named.includes(app.name));
  const plans = chosen.map((archive) => planImport(archive, settings, since, warnOnce));
  const tasks = plans.flatMap((plan) => plan.tasks);
  const imported = await runTasks(tasks, run);

  showProgress('');
  for (const { problems } of imported) problems.forEach(warnOnce);
  addToCache(
    storeFolder(settings),
    Object.fromEntries(imported.flatMap(({ summary = {} }) => Object.entries(summary))),
  );
  for (const plan of plans) {
    const own = imported.filter(({ app }) => app === plan.archive.app.name);
    say(conclude(plan, own, settings));
  }
  print('Run show or report to see what is stored.');
}
