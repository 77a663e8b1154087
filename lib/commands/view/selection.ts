// The sessions and the work that a command's options ask for.
import { readPrices } from '../../prices/file.ts';
import { pricer } from '../../prices/pricer.ts';
import type { Settings } from '../../settings/settings.ts';
import { searchTextOf, summaryOf } from '../../store/summary.ts';
import { SLICE_MS, type Summary } from '../../store/totals.ts';
import { workOf, type WorkRow } from '../../store/work.ts';
import type { Command, Flags } from '../ui/command.ts';
import { applyFilter, LABELS, namesOf, parseFilter, type Filter, type Label } from './filter.ts';
import { plural, time } from './format.ts';
import { fromFile, fromStore, withRunningWork, type Source } from './sources.ts';

const NAMES_SHOWN = 10;

export const FILTER_FLAGS: Command['flags'] = {
  since: { value: 'WHEN', help: 'Only work since a date (2026-03-01), today, or a time ago (90m, 12h, 7d, 4w)' },
  until: { value: 'WHEN', help: 'Only work up to then. A date takes in its whole day' },
  app: { value: 'APP', help: 'Only this app. This and the next seven take a comma list' },
  repo: { value: 'NAME', help: 'Only work in this repository' },
  branch: { value: 'NAME', help: 'Only work on this branch' },
  model: { value: 'NAME', help: 'Only calls to this model, and the work that it asked for' },
  tool: { value: 'NAME', help: 'Only calls to this tool' },
  mcp: { value: 'NAME', help: "Only calls to this MCP server's tools" },
  skill: { value: 'NAME', help: 'Only work under this skill' },
  subagent: { value: 'NAME', help: 'Only work by this kind of subagent' },
  failed: { help: 'Only work that failed' },
  search: { value: 'WORDS', help: 'Only sessions with all these words in a name, title, prompt, task or error' },
};

export const SELECTION_FLAGS: Command['flags'] = {
  ...FILTER_FLAGS,
  file: { value: 'FILE', help: 'Read a dump file (FI_HOOK_DUMP_FILE) instead of the local store' },
};

export interface Selection extends Omit<Source, 'read'> {
  filter: Filter;
  /** The sessions with work that matches, each with only that work. The most recently active comes first. */
  sessions: Summary[];
  /** For the terminal: what is wrong with the settings, and `damage`. */
  problems: string[];
  /** What the figures leave out. */
  caveats: string[];
  /** Reads one session's file. */
  workOf(summary: Summary): WorkRow[];
}

function oneSession(summaries: Summary[], named: string): Summary[] {
  if (named.toLowerCase() === 'last') return summaries.slice(0, 1);
  const exact = summaries.filter(({ id }) => id === named);
  const found = exact[0] ? exact : summaries.filter(({ id }) => id.toLowerCase().startsWith(named.toLowerCase()));
  if (found.length === 1) return found;
  if (found.length === 0) throw new Error(`no session's id starts with "${named}". Run show to list them.`);
  const some = found.slice(0, 5).map(({ app, id }) => `\n  ${app} ${id}`);
  throw new Error(`"${named}" matches ${found.length} sessions. Give more of the id, or --app:${some.join('')}`);
}

/** Names what there is, for the first label that matches nothing by itself. */
function whyNoMatch(all: Summary[], filter: Filter): string {
  const labels = Object.keys(LABELS) as Label[];
  const label = labels.find((one) => applyFilter(all, { [one]: filter[one] }).length === 0) ?? 'app';
  const names = [...namesOf(label, all)];
  const known = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ' and others' : '');
  const what = label === 'app' ? `sessions of ${known}` : `these for --${label}: ${known}`;
  return `No session matches. There are ${what}, up to ${time(all[0]?.end ?? 0)}.`;
}

/** `named` is the start of a session's id, or `last`. A named session comes with the work that is under way in it. */
export function select(
  [named, extra]: string[],
  flags: Flags,
  settings: Settings,
  { storedOnly = false } = {},
): Selection {
  if (extra !== undefined) throw new Error('name one session at most. See --help.');
  const filter = parseFilter(flags);
  const { since = 0, until = Infinity, search } = filter;
  const { pricesFile } = settings.options;
  const prices = pricesFile && readPrices(pricesFile);
  const price = pricer(pricesFile);
  let source = flags.file === undefined ? fromStore(settings) : fromFile(String(flags.file), settings);
  if (named !== undefined && flags.file === undefined && !storedOnly) source = withRunningWork(source, settings);
  const work = (summary: Summary): WorkRow[] => workOf(source.read(summary), price);

  // A cached fact cannot be divided, so a session is read again if a bound falls within one of its slices.
  const cuts = [since, until].filter((bound) => bound % SLICE_MS > 0);
  const isCut = ({ start, end }: Summary): boolean => cuts.some((bound) => start < bound && bound <= end);
  const all = source.all
    .map((summary) => (isCut(summary) ? summaryOf(summary, work(summary), cuts) : summary))
    .sort((a, b) => b.end - a.end);
  for (const summary of search ? all : []) {
    if (summary.end >= since && summary.start < until) summary.text = searchTextOf(work(summary));
  }
  let sessions = applyFilter(all, filter);
  if (named !== undefined && sessions.length > 0) sessions = oneSession(sessions, named);
  const partial = sessions.filter(({ start, end }) => start < since || end >= until).length;
  return {
    filter,
    sessions,
    all,
    problems: [
      ...(flags.file ? [] : settings.problems),
      ...(typeof prices === 'string' ? [prices] : []),
      ...source.damage,
    ],
    damage: source.damage,
    whyEmpty: all[0] && !sessions[0] ? whyNoMatch(all, filter) : source.whyEmpty,
    caveats: partial
      ? [`Of ${plural(partial, 'session')} that ran outside this period, only the work in it is counted.`]
      : [],
    workOf: work,
  };
}
