// Where sessions are read from: the local store, with or without running work, or a dump file.
import { pricer } from '../../prices/pricer.ts';
import type { Settings } from '../../settings/settings.ts';
import { sourceName } from '../../settings/sources.ts';
import { routesOf } from '../../state/routes.ts';
import { keepDays, storeFolder } from '../../store/layout.ts';
import { readSessions, type StoredSession } from '../../store/read.ts';
import { damageIn, readSummaries, storedSpans, summarise } from '../../store/summaries.ts';
import type { Summary } from '../../store/totals.ts';
import { fs } from '../../system/node.ts';
import { readNamed } from '../ui/command.ts';
import { liveSessions, localRoute, withLiveSpans, type LiveSession } from './open-work.ts';

type Named = Pick<Summary, 'app' | 'id'>;

export interface Source {
  /** Every session, whole. */
  all: Summary[];
  /** The files and lines that could not be read. */
  damage: string[];
  /** Why there are no sessions, should there be none. */
  whyEmpty: string;
  read(named: Named): StoredSession;
}

export function fromFile(file: string, settings: Settings): Source {
  const { sessions, damaged } = readNamed(file, () => {
    if (!fs.statSync(file).isFile()) throw new Error('not a regular file');
    return readSessions(file);
  });
  if (sessions.length === 0 && damaged.length > 0) {
    throw new Error(`${file} is not OTLP JSON Lines in UTF-8. For a recording of hook calls, use replay.`);
  }
  const price = pricer(settings.options.pricesFile);
  return {
    all: sessions.map((session) => summarise(session, price)),
    damage: damageIn(file, damaged),
    whyEmpty: `${file} holds no spans.`,
    read: ({ app, id }) => sessions.find((session) => session.app === app && session.id === id) as StoredSession,
  };
}

export function howToFill(settings: Settings): string {
  const { policy, sources, envFile } = settings;
  const routes = routesOf(settings);
  const importOr = 'Run import for past sessions. For new ones,';
  if (routes.some(({ destination }) => destination.staysLocal)) return `${importOr} use an agent, then check status.`;
  if (policy?.fixesBackend) return `The policy in ${policy.file} does not have local among its destinations.`;
  if (routes.length === 0) return `${importOr} run install.`;
  const source = sources.sourceOf('FI_HOOK_DESTINATION') ?? { file: envFile };
  const names = routes.map(({ destination }) => destination.name).join();
  return `${importOr} set FI_HOOK_DESTINATION=${names},local in ${sourceName(source)}.`;
}

export function fromStore(settings: Settings): Source {
  const folder = storeFolder(settings);
  // Only to have a bad value reported.
  keepDays(settings);
  const { summaries, problems } = readSummaries(folder, settings);
  const advice = summaries.length === 0 ? howToFill(settings) : '';
  return {
    all: summaries,
    damage: problems,
    whyEmpty: `No sessions are stored in ${folder}. ${advice}`,
    read: ({ app, id }) => ({ app, id, spans: storedSpans(folder, app, id) }),
  };
}

/** Adds the work that is under way, which may be all that a session has. */
export function withRunningWork(source: Source, settings: Settings): Source {
  const route = localRoute(settings);
  const price = pricer(settings.options.pricesFile);
  const running = (route ? liveSessions(route) : []).filter(({ spans }) => spans.length > 1);
  const liveOf = ({ app, id }: Named): LiveSession | undefined =>
    running.find((one) => one.app === app && one.id === id);
  const read = (named: Named): StoredSession => ({
    ...named,
    spans: withLiveSpans(source.read(named).spans, liveOf(named)),
  });
  const current = running.map(read).map((session) => summarise(session, price));
  return { ...source, read, all: [...current, ...source.all.filter((summary) => !liveOf(summary))] };
}
