// Adds up sessions, and puts the sums in order. The page bundles this file.
import { add, entryOf, NO_TOTALS, SLICE_MS, type Summary, type Totals } from '../../store/totals.ts';
import { LABELS, nameOf, type Label } from './filter.ts';
import { time } from './format.ts';

export interface Group extends Totals {
  name: string;
  /** For a branch, since many repositories have a `main`. */
  repo?: string;
  /** These two for a tool or an MCP server. */
  medianMs?: number;
  p95Ms?: number;
  largestResultChars?: number;
}

export type SessionRow = Omit<Summary, 'facts' | 'text'> & Totals;

/** Each names the local period that a time is in. A week has the date of its Monday. */
export const PERIODS = {
  hour: (at: number) => `${time(at).slice(0, 13)}:00`,
  day: (at: number) => time(at).slice(0, 10),
  week: (at: number) => time(new Date(at).setHours(12 - 24 * ((new Date(at).getDay() + 6) % 7))).slice(0, 10),
  month: (at: number) => time(at).slice(0, 7),
};

export type Period = keyof typeof PERIODS;
export type Grouping = Label | Period;

export type Row = Partial<Group & SessionRow>;

export function tokensOf({ inputTokens, outputTokens }: Totals): number | undefined {
  return (inputTokens ?? outputTokens) === undefined ? undefined : (inputTokens ?? 0) + (outputTokens ?? 0);
}

export const cachedShare = ({ cacheReadTokens, cacheKnownTokens }: Totals): number | undefined =>
  cacheKnownTokens ? Number(cacheReadTokens) / cacheKnownTokens : undefined;

/** The largest comes first, and what is unknown last. */
export const SORTS = {
  cost: (row) => row.costUsd,
  input: (row) => row.inputTokens,
  output: (row) => row.outputTokens,
  sessions: (row) => row.sessions,
  turns: (row) => row.turns,
  tools: (row) => row.tools,
  failed: (row) => row.failedTools,
  time: (row) => (row.modelMs ?? 0) + (row.toolMs ?? 0) + (row.unattributedMs ?? 0),
} satisfies Record<string, (row: Row) => number | undefined>;

type Sort = keyof typeof SORTS;

/** Later keys settle ties, and after them the order that the rows came in. */
export function sortRows<R extends Row>(rows: R[], ...keys: Sort[]): R[] {
  const size = (row: R, key: Sort): number => SORTS[key](row) ?? -1;
  return rows.toSorted((a, b) => keys.reduce((order, key) => order || size(b, key) - size(a, key), 0));
}

export function totalOf(summaries: Summary[]): Totals {
  const sum = { ...NO_TOTALS, sessions: summaries.length };
  for (const { facts } of summaries) for (const { totals } of facts) add(sum, totals);
  return sum;
}

/** One session's line in a list. */
export function rowOf({ app, id, repo, branch, title, start, end, facts }: Summary): SessionRow {
  const row = { app, id, repo, branch, title, start, end, ...NO_TOTALS, sessions: undefined };
  for (const { totals } of facts) add(row, totals);
  return row;
}

function timingsOf(durations: number[]): Pick<Group, 'medianMs' | 'p95Ms'> {
  const sorted = new Float64Array(durations).sort();
  const { length } = sorted;
  const at = (rank: number): number => sorted[Math.ceil(rank) - 1] ?? 0;
  return length ? { medianMs: (at(length / 2) + at((length + 1) / 2)) / 2, p95Ms: at((length * 95) / 100) } : {};
}

const isLabel = (by: Grouping): by is Label => Object.hasOwn(LABELS, by);

export const isOfTools = (by: Grouping | undefined): boolean => by === 'tool' || by === 'mcp';

/** Naming a period is the slow part of grouping a large store, so each slice's name is kept. */
const periodNames = new Map<Period, Map<number, string>>();

export function periodOf(period: Period, at: number): string {
  const names = entryOf(periodNames, period, () => new Map<number, string>());
  return entryOf(names, Math.floor(at / SLICE_MS), () => PERIODS[period](at));
}

/** Every fact goes to one group, so groups add up to the total. Periods come in order, and the rest largest first. */
export function groupBy(summaries: Summary[], by: Grouping, { withTimings = isOfTools(by) } = {}): Group[] {
  const found = new Map<string, { group: Group; durations: number[]; sessions: Set<Summary> }>();
  for (const summary of summaries) {
    for (const fact of summary.facts) {
      const name = isLabel(by) ? nameOf(by, summary, fact) : periodOf(by, fact.at);
      const repo = by === 'branch' ? nameOf('repo', summary, fact) : undefined;
      const { group, durations, sessions } = entryOf(found, repo ? `${repo}\x1f${name}` : name, () => ({
        group: { name, repo, ...NO_TOTALS } as Group,
        durations: [] as number[],
        sessions: new Set<Summary>(),
      }));
      add(group, fact.totals);
      sessions.add(summary);
      if (Number(fact.largestResultChars) > (group.largestResultChars ?? 0))
        group.largestResultChars = fact.largestResultChars;
      if (withTimings) fact.durations?.forEach((ms) => durations.push(ms));
    }
  }
  const groups = [...found.values()]
    .map(({ group, durations, sessions }) => ({ ...group, sessions: sessions.size, ...timingsOf(durations) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  if (!isLabel(by)) return groups;
  return isOfTools(by) ? sortRows(groups, 'tools') : sortRows(groups, 'cost', 'input', 'tools');
}
