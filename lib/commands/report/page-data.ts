// What the report's page is given: every session's summary, and each session's steps to unpack when they are wanted.
import type { Attributes } from '../../../adapters/contract.ts';
import { text } from '../../../adapters/values.ts';
import { FOLDERS } from '../../store/folders.ts';
import { scopeOf } from '../../store/read.ts';
import { searchTextOf } from '../../store/summary.ts';
import { lengthOf } from '../../store/time.ts';
import { entryOf, type Labels, type Summary, type Totals } from '../../store/totals.ts';
import type { WorkRow } from '../../store/work.ts';
import { matcherOf, type Filter } from '../view/filter.ts';
import { remarkOf } from '../view/remarks.ts';
import type { Selection } from '../view/selection.ts';
import { CONTENT, gistOf, spokenPart } from './page/content.ts';

/** Newest first, sessions are whole until the page has this many bytes, and then outlines until it has that many. */
const WHOLE_BYTES = 20_000_000;
const OUTLINE_BYTES = 80_000_000;

/** One span. A session's steps are in tree order. */
export interface Step {
  name: string;
  scope: string;
  depth: number;
  start: number;
  end: number;
  ms?: number;
  waitMs?: number;
  labels: Labels;
  own: Totals;
  /** With all that is beneath it, if anything is. */
  total?: Totals;
  /** One line that says what it was about: a command, a path, or the start of a prompt. */
  gist?: string;
  remark?: string;
  /** The start of what a failed step said. */
  error?: string;
  /** The command's own options left it out of the figures. */
  uncounted?: true;
  attributes: Attributes;
}

export type Peak = Pick<Step, 'end' | 'ms' | 'waitMs' | 'own'>;

export interface PageSession extends Summary {
  /** Which block of the page has its steps, if one does. */
  block?: number;
  isOutline?: true;
  /** For each scope, the largest of each figure. They tell a sorted list which sessions it need not unpack. */
  peaks?: Record<string, Peak>;
}

export interface Report {
  madeAt: number;
  /** The command's own options. */
  filter: Filter;
  opensSession: boolean;
  sessions: PageSession[];
  notes: string[];
}

function stepOf(row: WorkRow, isWhole: boolean, isCounted: boolean): Step {
  const { span, depth, labels, own, total } = row;
  const { name, start, end, attributes, resource } = span;
  const scope = scopeOf(span);
  const said = scope === 'llm' ? spokenPart(text(attributes[CONTENT.output])) : text(attributes[CONTENT.input]);
  const error = span.failed ? text(attributes[CONTENT.error] ?? attributes[CONTENT.output]) : undefined;
  // The page has columns for tokens and cost.
  const remark = remarkOf({ ...row, own: { ...own, inputTokens: undefined, outputTokens: undefined }, total: {} });
  return {
    name,
    scope,
    depth,
    start,
    end,
    labels,
    own,
    ms: lengthOf(span),
    waitMs: Number(attributes['coding_agent.tool.approval_wait_ms']) || undefined,
    total: scope === 'llm' || (scope === 'tool' && !total.subagents) ? undefined : total,
    gist: said ? gistOf(said) : undefined,
    error: error && gistOf(error),
    remark: remark || undefined,
    uncounted: !isCounted || undefined,
    attributes: isWhole ? { ...(depth === 0 && resource), [FOLDERS]: undefined, ...attributes } : {},
  };
}

function peaksOf(steps: Step[]): Record<string, Peak> {
  const peaks = new Map<string, Peak>();
  const raise = <K extends string>(most: Partial<Record<K, number>>, key: K, value?: number): void => {
    if (value !== undefined) most[key] = Math.max(most[key] ?? 0, value);
  };
  for (const step of steps) {
    const peak = entryOf(peaks, step.scope, (): Peak => ({ end: 0, own: {} }));
    const figures = step.total ?? step.own;
    for (const key of ['end', 'ms', 'waitMs'] as const) raise(peak, key, step[key]);
    for (const key in figures) raise(peak.own, key as keyof Totals, figures[key as keyof Totals]);
  }
  return Object.fromEntries(peaks);
}

/** Each as gzipped JSON in base64. */
export function packedData(selection: Selection, opensSession: boolean): { report: string; blocks: string[] } {
  const { gzipSync } = process.getBuiltinModule('node:zlib');
  const pack = (value: Report | Step[]): string => gzipSync(JSON.stringify(value)).toString('base64');
  const { filter, all, damage } = selection;
  const matches = matcherOf(filter, all);
  const blocks: string[] = [];
  let bytes = 0;
  const sessions = selection.sessions.map((summary): PageSession => {
    const rows = selection.workOf(summary);
    const session = { ...summary, text: searchTextOf(rows) };
    if (bytes >= OUTLINE_BYTES) return session;
    const isWhole = bytes < WHOLE_BYTES;
    const steps = rows.map((row) => stepOf(row, isWhole, matches(summary, { ...row.labels, at: row.span.end })));
    const packed = pack(steps);
    bytes += packed.length;
    return { ...session, block: blocks.push(packed) - 1, peaks: peaksOf(steps), isOutline: !isWhole || undefined };
  });
  const notes = [...selection.notes, ...damage.map((problem) => problem.replace(/^.*[\\/]/, ''))];
  return { report: pack({ madeAt: Date.now(), filter, opensSession, sessions, notes }), blocks };
}
