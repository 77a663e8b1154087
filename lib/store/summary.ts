// From a session's spans to the figures that `show` and `report` add up.
import { text } from '../../adapters/values.ts';
import { scopeOf, type StoredSession, type StoredSpan } from './read.ts';
import { extentOf, lengthOf, localHour, splitTime, type TimeSplit } from './time.ts';
import { OPEN, withOpenWork } from './tree.ts';
import { hasTokens, modelOf, usageOf, type Figures } from './usage.ts';

const COUNTS = [
  'sessions',
  'turns',
  'failedTurns',
  'turnsWithoutUsage',
  'turnsWithoutPrice',
  'tools',
  'failedTools',
  'subagents',
  'unfinished',
] as const;

export type Totals = Figures & TimeSplit & Partial<Record<(typeof COUNTS)[number], number>>;

/** Pairs, because the names are not ours and may be anything. */
export type Breakdown = [string, Totals][];

export interface Summary {
  app: string;
  id: string;
  repo?: string;
  start: number;
  end: number;
  totals: Totals;
  hours: Breakdown;
  models: Breakdown;
  tools: Breakdown;
  /** For each tool, the milliseconds of the calls that were timed. */
  durations: [string, number[]][];
}

/** A count that nothing added to is known to be zero. */
export function noTotals(): Totals {
  return Object.fromEntries(COUNTS.map((name) => [name, 0]));
}

export function add(sum: Totals, part: Totals): Totals {
  for (const name in part) {
    const value = part[name as keyof Totals];
    if (value !== undefined) sum[name as keyof Totals] = (sum[name as keyof Totals] ?? 0) + value;
  }
  return sum;
}

/** The map's value for a key, which starts as `empty`. */
export function slot<K, V>(map: Map<K, V>, key: K, empty: V): V {
  return map.get(key) ?? (map.set(key, empty), empty);
}

function isUnfinished({ attributes }: StoredSpan): boolean {
  return Boolean(attributes['coding_agent.incomplete'] || attributes[OPEN]);
}

const turnOf = (span: StoredSpan): unknown => span.attributes['coding_agent.turn.id'];

/** Tokens on a turn cannot be divided among its calls' models. */
function modelOfTurn(family: StoredSpan[]): string | undefined {
  const [first, second] = new Set(family.flatMap((span) => (scopeOf(span) === 'llm' && modelOf(span)) || []));
  return second ? '(several)' : first;
}

/** Counts the work that ended at or after `since`. */
export function summaryOf(session: StoredSession, since = 0): Summary {
  const spans = withOpenWork(session);
  const { start, end } = extentOf(spans);
  const turns = new Map<unknown, StoredSpan[]>();
  for (const span of spans) slot(turns, turnOf(span), []).push(span);

  const totals: Totals = { sessions: 1, ...splitTime(spans, Math.max(start, since), end) };
  const hours = new Map<string, Totals>();
  const models = new Map<string, Totals>();
  const tools = new Map<string, Totals>();
  const durations = new Map<string, number[]>();
  let repo: string | undefined;
  for (const span of spans) {
    const scope = scopeOf(span);
    const family = turns.get(turnOf(span)) ?? [];
    repo ??= text(span.attributes['vcs.repository.name']);
    if (span.end < since || scope === 'session') continue;
    const part: Totals = scope === 'llm' || scope === 'turn' ? usageOf(span) : {};
    if (hasTokens(part) || part.costUsd !== undefined) {
      add(slot(models, (scope === 'turn' && modelOfTurn(family)) || modelOf(span) || '(unknown)', {}), part);
    }
    if (scope === 'turn') {
      const used = family.map(usageOf).filter(hasTokens);
      part.turns = 1;
      if (span.failed) part.failedTurns = 1;
      if (used.length === 0) part.turnsWithoutUsage = 1;
      if (used.some(({ costUsd }) => costUsd === undefined)) part.turnsWithoutPrice = 1;
    } else if (scope === 'tool') {
      const name = text(span.attributes['gen_ai.tool.name']) ?? span.name;
      part.tools = 1;
      if (span.failed) part.failedTools = 1;
      add(slot(tools, name, {}), part);
      const ms = lengthOf(span);
      if (ms !== undefined && !isUnfinished(span)) slot(durations, name, []).push(Math.round(ms));
    } else if (scope === 'subagent') part.subagents = 1;
    if (isUnfinished(span)) part.unfinished = 1;
    add(totals, part);
    add(slot(hours, localHour(span.end), {}), part);
  }
  const { app, id } = session;
  const breakdowns = { hours: [...hours], models: [...models], tools: [...tools], durations: [...durations] };
  return { app, id, repo, start, end, totals, ...breakdowns };
}
