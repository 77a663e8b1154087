// The sessions that a command's options ask for, from the store or from a file.
import { text } from '../../../adapters/values.ts';
import type { Settings } from '../../settings/settings.ts';
import { splitList } from '../../settings/sources.ts';
import { routesOf } from '../../state/routes.ts';
import { keepDays, storeFolder } from '../../store/layout.ts';
import { readSessions, type StoredSpan } from '../../store/read.ts';
import { damageIn, readSummaries, storedSpans } from '../../store/summaries.ts';
import { summaryOf, type Summary } from '../../store/summary.ts';
import { withOpenWork } from '../../store/tree.ts';
import { fs } from '../../system/node.ts';
import { readNamed, type Command, type Flags } from '../ui/command.ts';
import { format } from './format.ts';

export const SELECTION_FLAGS: Command['flags'] = {
  app: { value: 'APP', help: 'Only this app, or a comma list of apps' },
  since: { value: 'WHEN', help: 'Only work since a date (2026-03-01), today, or a time ago (90m, 12h, 7d, 4w)' },
  file: { value: 'FILE', help: 'Read a dump file (FI_HOOK_DUMP_FILE) instead of the local store' },
};

export interface Selection {
  /** The most recently active first. */
  summaries: Summary[];
  /** Every session's id, selected or not. */
  ids: string[];
  /** For the terminal: what is wrong with the settings, and `damage`. */
  problems: string[];
  /** The files and lines that could not be read. */
  damage: string[];
  /** Why there are no summaries, should there be none. */
  whyEmpty: string;
  notes: string[];
  /** With stand-ins for open work. */
  spansOf(summary: Summary): StoredSpan[];
}

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

/** Epoch milliseconds. A date with no zone is local. */
export function parseSince(value: string): number {
  const when = value.trim().toUpperCase();
  if (when === 'TODAY') return new Date().setHours(0, 0, 0, 0);
  const [, amount, unit = ''] = /^(\d+) ?([MHDW])$/.exec(when) ?? [];
  if (amount) return Math.max(Date.now() - Number(amount) * Number(MINUTES[unit.toLowerCase()]) * 60_000, 0);
  const [, day = '', clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(when) ?? [];
  const time = Date.parse(`${day}T${clock}`);
  // Date.parse takes 30 February for a day in March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return time;
  throw new Error('--since must be a date such as 2026-03-01, today, or a time ago such as 90m, 12h, 7d or 4w');
}

type Source = Pick<Selection, 'summaries' | 'damage' | 'whyEmpty' | 'spansOf'>;

function fromFile(file: string): Source {
  const { sessions, damaged } = readNamed(file, () => {
    if (!fs.statSync(file).isFile()) throw new Error('not a regular file');
    return readSessions(file);
  });
  if (sessions.length === 0 && damaged.length > 0) {
    throw new Error(`${file} is not OTLP JSON Lines in UTF-8. For a recording of hook calls, use replay.`);
  }
  return {
    summaries: sessions.map((session) => summaryOf(session)),
    damage: damageIn(file, damaged),
    whyEmpty: `${file} holds no spans.`,
    spansOf: ({ app, id }) => sessions.find((session) => session.app === app && session.id === id)?.spans ?? [],
  };
}

function howToFill(settings: Settings): string {
  const { policy, sources, envFile } = settings;
  const routes = routesOf(settings);
  const importOr = 'Run import for past sessions. For new ones,';
  if (routes.some(({ destination }) => destination.staysLocal)) return `${importOr} use an agent, then check status.`;
  if (policy?.fixesBackend) return `The policy in ${policy.file} does not have local among its destinations.`;
  if (routes.length === 0) return `${importOr} run install.`;
  const source = sources.sourceOf('FI_HOOK_DESTINATION') ?? { file: envFile };
  const names = routes.map(({ destination }) => destination.name).join();
  return `${importOr} set FI_HOOK_DESTINATION=${names},local in ${source.file ?? 'the environment'}.`;
}

function fromStore(settings: Settings): Source {
  const folder = storeFolder(settings);
  // Only to have a bad value reported.
  keepDays(settings);
  const { summaries, problems } = readSummaries(folder);
  const advice = summaries.length === 0 ? howToFill(settings) : '';
  return {
    summaries,
    damage: problems,
    whyEmpty: `No sessions are stored in ${folder}. ${advice}`,
    spansOf: ({ app, id }) => storedSpans(folder, app, id),
  };
}

function oneSession(summaries: Summary[], word: string): Summary[] {
  if (word.toLowerCase() === 'last') return summaries.slice(0, 1);
  const exact = summaries.filter(({ id }) => id === word);
  const found = exact[0] ? exact : summaries.filter(({ id }) => id.toLowerCase().startsWith(word.toLowerCase()));
  if (found.length === 1) return found;
  if (found.length === 0) throw new Error(`no session's id starts with "${word}". Run show to list them.`);
  const some = found.slice(0, 5).map(({ app, id }) => `\n  ${app} ${id}`);
  throw new Error(`"${word}" matches ${found.length} sessions. Give more of the id, or --app:${some.join('')}`);
}

/** `word` is an id's start, or `last`. */
export function select([word, extra]: string[], flags: Flags, settings: Settings): Selection {
  if (extra !== undefined) throw new Error('name one session at most. See --help.');
  const since = flags.since === undefined ? 0 : parseSince(String(flags.since));
  const apps = splitList(text(flags.app)?.toLowerCase());
  const source = flags.file === undefined ? fromStore(settings) : fromFile(String(flags.file));
  const all = source.summaries.sort((a, b) => b.end - a.end);
  let chosen = all.filter(({ app, end }) => end >= since && (apps.length === 0 || apps.includes(app)));
  if (word !== undefined && chosen.length > 0) chosen = oneSession(chosen, word);
  const earlier = chosen.filter(({ start }) => start < since).length;
  const known = [...new Set(all.map(({ app }) => app))].join(', ');
  return {
    ...source,
    summaries: chosen.map((summary) =>
      summary.start < since ? summaryOf({ ...summary, spans: source.spansOf(summary) }, since) : summary,
    ),
    spansOf: (summary) => withOpenWork({ ...summary, spans: source.spansOf(summary) }),
    problems: [...(flags.file ? [] : settings.problems), ...source.damage],
    ids: all.map(({ id }) => id),
    whyEmpty: all[0]
      ? `No session matches. There are sessions of ${known}, up to ${format.time(all[0].end)}.`
      : source.whyEmpty,
    notes: earlier
      ? [
          `Of ${format.plural(earlier, 'session')} that began earlier, only work since ${format.time(since)} is counted.`,
        ]
      : [],
  };
}
