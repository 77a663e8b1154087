// What the report's page is given to draw.
import type { Attributes } from '../../../adapters/contract.ts';
import { text } from '../../../adapters/values.ts';
import { scopeOf } from '../../store/read.ts';
import { add, slot, type Totals } from '../../store/summary.ts';
import { lengthOf } from '../../store/time.ts';
import { treeRows, type TreeRow } from '../../store/tree.ts';
import { format } from '../view/format.ts';
import { groupBy, rowOf, totalOf, type Group, type SessionRow } from '../view/groups.ts';
import { remarkOn } from '../view/remarks.ts';
import type { Selection } from '../view/selection.ts';

/** Waterfalls are included, newest first, until either is reached. */
const LIMITS = { spans: 100_000, packedBytes: 16_000_000 };
const DAY_MS = 24 * 60 * 60 * 1000;

export interface PageSpan {
  name: string;
  scope: string;
  depth: number;
  start: number;
  end: number;
  ms?: number;
  failed: boolean;
  remark: string;
  attributes: Attributes;
}

export interface PageData {
  period: string;
  totals: Totals;
  apps: Group[];
  models: Group[];
  tools: Group[];
  unit: string;
  /** For each hour, day or month, the totals of each of `apps`. */
  periods: [string, Totals[]][];
  /** `packed` is the session's spans as gzipped JSON in base64, which the page unpacks when it is opened. */
  sessions: (SessionRow & { words: string; prompt?: string; packed?: string })[];
  notes: string[];
}

function pageSpanOf({ span, depth }: TreeRow): PageSpan {
  const { name, start, end, failed } = span;
  const attributes = depth === 0 ? { ...span.resource, ...span.attributes } : span.attributes;
  const [scope, ms, remark] = [scopeOf(span), lengthOf(span), remarkOn(span)];
  return { name, scope, depth, start, end, ms, failed, remark, attributes };
}

function sessionsOf({ summaries, spansOf }: Selection): PageData['sessions'] {
  const { gzipSync } = process.getBuiltinModule('node:zlib');
  const left = { ...LIMITS };
  return summaries.map((summary) => {
    const names = [...summary.models, ...summary.tools].map(([name]) => name);
    const row = { ...rowOf(summary), words: names.join(' ') };
    if (left.spans <= 0 || left.packedBytes <= 0) return row;
    const spans = treeRows(spansOf(summary)).map(pageSpanOf);
    const packed = gzipSync(JSON.stringify(spans)).toString('base64');
    left.spans -= spans.length;
    left.packedBytes -= packed.length;
    const prompt = text(spans.find(({ scope }) => scope === 'turn')?.attributes['input.value'])?.slice(0, 200);
    return { ...row, prompt, packed };
  });
}

function periodsOf({ summaries }: Selection, apps: Group[]): Pick<PageData, 'period' | 'unit' | 'periods'> {
  const hours = summaries.flatMap((summary) => summary.hours.map(([hour]) => hour)).sort();
  // Local times are read as if they were UTC, in which no hour is skipped or repeated.
  const [first, last] = [hours[0], hours.at(-1)].map(
    (hour) => hour ?? format.time(summaries[0]?.end ?? 0).slice(0, 13),
  );
  const [from = 0, to = 0] = [first, last].map((hour) => Date.parse(`${hour?.slice(0, 10)}T00:00Z`));
  const [unit, length] = to - from < 3 * DAY_MS ? ['hour', 13] : to - from < 400 * DAY_MS ? ['day', 10] : ['month', 7];
  const periods = new Map<string, Totals[]>();
  const periodOf = (time: string): Totals[] =>
    slot(
      periods,
      time.slice(0, length),
      apps.map(() => ({})),
    );
  for (let time = from; time < to + DAY_MS; time += unit === 'hour' ? DAY_MS / 24 : DAY_MS) {
    periodOf(new Date(time).toISOString().replace('T', ' '));
  }
  for (const { app, hours } of summaries) {
    const index = apps.findIndex(({ name }) => name === app);
    for (const [hour, totals] of hours) add(periodOf(hour)[index] ?? {}, totals);
  }
  const period = [...new Set([first, last].map((hour) => hour?.slice(0, 10)))].join(' to ');
  return { period, unit, periods: [...periods] };
}

export function dataOf(selection: Selection): PageData {
  const { summaries } = selection;
  const apps = groupBy(summaries, 'app');
  const sessions = sessionsOf(selection);
  const packed = sessions.filter((session) => session.packed).length;
  const notes = [...selection.notes, ...selection.damage.map((problem) => problem.replace(/^.*[\\/]/, ''))];
  if (packed < sessions.length) {
    notes.push(
      `Totals cover every session. Waterfalls are included for the latest ${format.count(packed)}; for an older one, run report with its id.`,
    );
  }
  const [models, tools] = [groupBy(summaries, 'model'), groupBy(summaries, 'tool')];
  return { totals: totalOf(summaries), apps, models, tools, ...periodsOf(selection, apps), sessions, notes };
}
