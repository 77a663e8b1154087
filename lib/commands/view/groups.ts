// Adds up many sessions.
import { add, noTotals, slot, type Breakdown, type Summary, type Totals } from '../../store/summary.ts';

export interface Group extends Totals {
  name: string;
  medianMs?: number;
  p95Ms?: number;
}

export const GROUPINGS = {
  app: ({ app, totals }) => [[app, totals]],
  model: ({ models }) => models,
  tool: ({ tools }) => tools,
  repo: ({ repo, totals }) => [[repo ?? '(unknown)', totals]],
  day: ({ hours }) => hours.map(([hour, totals]) => [hour.slice(0, 10), totals]),
} satisfies Record<string, (summary: Summary) => Breakdown>;

export type Grouping = keyof typeof GROUPINGS;

export function totalOf(summaries: Summary[]): Totals {
  return summaries.reduce((sum, { totals }) => add(sum, totals), noTotals());
}

function addTimings(groups: Group[], summaries: Summary[]): void {
  const lists = new Map<string, number[][]>();
  for (const { durations } of summaries) for (const [name, list] of durations) slot(lists, name, []).push(list);
  for (const group of groups) {
    const sorted = Float64Array.from(lists.get(group.name)?.flat() ?? []).sort();
    const at = (rank: number): number => sorted[Math.ceil(rank) - 1] ?? 0;
    if (sorted.length === 0) continue;
    group.medianMs = (at(sorted.length / 2) + at((sorted.length + 1) / 2)) / 2;
    group.p95Ms = at((sorted.length * 95) / 100);
  }
}

/** Days come in order, and the rest largest first. */
export function groupBy(summaries: Summary[], by: Grouping): Group[] {
  // Turns do not belong to one model or tool.
  const empty = (): Totals => (by === 'model' ? {} : by === 'tool' ? { tools: 0, failedTools: 0 } : noTotals());
  const sums = new Map<string, Totals>();
  for (const summary of summaries) {
    const seen = new Set<string>();
    for (const [name, totals] of GROUPINGS[by](summary)) {
      add(slot(sums, name, empty()), { ...totals, sessions: seen.has(name) ? 0 : 1 });
      seen.add(name);
    }
  }
  const groups: Group[] = [...sums].map(([name, totals]) => ({ name, ...totals }));
  if (by === 'tool') addTimings(groups, summaries);
  const size = (group: Group): number => (by === 'day' ? 0 : (group.inputTokens ?? group.tools ?? 0));
  return groups.sort((a, b) => size(b) - size(a) || (a.name < b.name ? -1 : 1));
}

/** One session's line in a list. */
export function rowOf({ app, id, repo, start, end, totals }: Summary): SessionRow {
  return { app, id, repo, start, end, ...noTotals(), ...totals, sessions: undefined };
}

export type SessionRow = Pick<Summary, 'app' | 'id' | 'repo' | 'start' | 'end'> & Totals;
