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
import { CALL_LISTS, CALL_VALUES, compareValues, rangesId, type Range, type Value } from './page/calls.ts';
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

export interface PageSession extends Summary {
  /** Which block of the page has its steps, if one does. */
  block?: number;
  isOutline?: true;
}

export interface Report {
  madeAt: number;
  /** The command's own options. */
  filter: Filter;
  opensSession: boolean;
  sessions: PageSession[];
  caveats: string[];
}

function stepOf(row: WorkRow, isWhole: boolean, isCounted: boolean): Step {
  const { span, depth, labels, own, total } = row;
  const { name, start, end, attributes, resource } = span;
  const scope = scopeOf(span);
  const said = scope === 'llm' ? spokenPart(text(attributes[CONTENT.output])) : text(attributes[CONTENT.input]);
  const error = span.failed ? text(attributes[CONTENT.error] ?? attributes[CONTENT.output]) : undefined;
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
    remark: remarkOf(row) || undefined,
    uncounted: !isCounted || undefined,
    attributes: !isWhole ? {} : depth > 0 ? attributes : { ...resource, [FOLDERS]: undefined, ...attributes },
  };
}

function endsOf(values: Value[]): Pick<Range, 'first' | 'last'> {
  let [first, last] = [values[0], values[0]];
  for (const value of values) {
    if (compareValues(value, first) < 0) first = value;
    if (compareValues(value, last, true) < 0) last = value;
  }
  return { first, last };
}

/** Adds a session's ranges to those of each column of each list. */
function addRanges(ranges: Map<string, Range[]>, block: number, steps: Step[]): void {
  for (const list of Object.values(CALL_LISTS)) {
    const alike = new Map<string, Step[]>();
    for (const step of steps.filter(({ own, uncounted }) => own[list.counted] && !uncounted)) {
      entryOf(alike, Object.values(step.labels).join('\x1f'), () => []).push(step);
    }
    for (const column of list.columns) {
      const found = entryOf(ranges, rangesId(list, column), () => []);
      for (const calls of alike.values()) {
        found.push({ block, labels: calls[0]?.labels ?? {}, ...endsOf(calls.map<Value>(CALL_VALUES[column])) });
      }
    }
  }
}

/** The page's blocks of data, each as its id and gzipped JSON in base64. */
export function* packedData(selection: Selection, opensSession: boolean): Generator<[id: string, packed: string]> {
  const { gzipSync } = process.getBuiltinModule('node:zlib');
  const pack = (value: Report | Step[] | Range[]): string => gzipSync(JSON.stringify(value)).toString('base64');
  const { filter, all, damage } = selection;
  const matches = matcherOf(filter, all);
  const sessions: PageSession[] = [];
  const ranges = new Map<string, Range[]>();
  let bytes = 0;
  for (const [block, summary] of selection.sessions.entries()) {
    const rows = selection.workOf(summary);
    const session: PageSession = { ...summary, text: searchTextOf(rows) };
    sessions.push(session);
    if (bytes >= OUTLINE_BYTES) continue;
    const isWhole = bytes < WHOLE_BYTES;
    Object.assign(session, { block, isOutline: !isWhole || undefined });
    const steps = rows.map((row) => stepOf(row, isWhole, matches(summary, row.labels, row.span.end)));
    addRanges(ranges, block, steps);
    const packed = pack(steps);
    bytes += packed.length;
    yield [`steps-${block}`, packed];
  }
  for (const [id, ofColumn] of ranges) yield [id, pack(ofColumn)];
  const caveats = [...selection.caveats, ...damage.map((problem) => problem.replace(/^.*[\\/]/, ''))];
  yield ['report', pack({ madeAt: Date.now(), filter, opensSession, sessions, caveats })];
}
