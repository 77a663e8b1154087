// The sessions, turns and calls behind the figures.
import { matcherOf, wordsOf } from '../../view/filter.ts';
import { cost, count, duration, plural, time, tokens, UNKNOWN } from '../../view/format.ts';
import { rowOf, type SessionRow } from '../../view/groups.ts';
import type { PageSession, Step } from '../page-data.ts';
import { CALL_VALUES, compareValues, figuresOf, rangesId } from './calls.ts';
import type { CallColumn, CallList, Range, Value } from './calls.ts';
import { figure, FIGURES } from './columns.ts';
import { keyOf, outputOf, paidFor, stepsOf, unpack, type View } from './data.ts';
import { about, h, marked, type Child } from './dom.ts';
import { drawTable, orderOf, type Column, type Table } from './table.ts';

interface Call {
  session: PageSession;
  step: Step;
  index: number;
}

const LIST_ROWS = 50;
const EXCERPT_CHARS = 160;
const UNPACKED_AT_ONCE = 8;

/** Where the search matched, if the title does not show it. */
function excerpt({ title = '', text = '' }: Pick<PageSession, 'title' | 'text'>, search?: string): Child {
  const word = wordsOf(search).find((one) => !title.toLowerCase().includes(one));
  const at = word ? text.toLowerCase().indexOf(word) : -1;
  const from = Math.max(at - 40, text.lastIndexOf('\n', at) + 1);
  return at >= 0 && h('small.excerpt', marked(`…${text.slice(from, from + EXCERPT_CHARS).split('\n')[0]}`, search));
}

export function sessionTable({ sessions, address, filter }: View, id = '', size = LIST_ROWS): HTMLElement {
  type Row = SessionRow & { text?: string };
  const name: Column<Row> = {
    title: 'Session',
    value: (row) => row.title ?? row.id,
    text: (row) => [
      h('span.title', marked(row.title ?? row.id, filter.search)),
      h('small', about(row.app, row.repo, row.branch, row.title && row.id.slice(0, 8))),
      excerpt(row, filter.search),
    ],
  };
  const figures = [FIGURES.time, FIGURES.turns, FIGURES.tools, FIGURES.failed, FIGURES.tokens, FIGURES.cost];
  const columns: Column<Row>[] = [
    name,
    figure<Row>(
      'Last active',
      (row) => row.end,
      (ms = 0) => time(ms),
    ),
    ...figures.map((column) => ({ ...column, leads: column === FIGURES.failed ? { failed: '1' } : {} })),
  ];
  const rows = sessions.map((session) => Object.assign(rowOf(session), { text: session.text }));
  return drawTable(
    { id, columns, sort: 'Last active', isDated: true, size, leads: (row) => ({ session: keyOf(row) }) },
    rows,
    address,
  );
}

function callName({ scope, name, labels, gist, remark, error }: Step, session: PageSession): Child[] {
  const kind = scope === 'llm' ? (labels.model ?? name) : scope === 'turn' && gist ? '' : name;
  return [
    h('span.title', kind && h('b', `${kind} `), h(scope === 'tool' ? 'code' : 'span', gist)),
    labels.failed && h('small.bad', error ?? remark),
    h('small', about(labels.failed && !error ? '' : remark, session.app, labels.repo, session.title ?? session.id)),
  ];
}

const CALL_TEXTS: Record<CallColumn, (step: Step, session: PageSession) => Child | Child[]> = {
  Name: callName,
  Ended: (step) => time(step.end),
  Time: (step) => duration(step.ms),
  Approval: (step) => duration(step.waitMs),
  Result: (step) => tokens(step.own.resultChars),
  'Tool calls': (step) => count(figuresOf(step).tools),
  Failed: (step) => count(figuresOf(step).failedTools),
  Tokens: (step) => FIGURES.tokens.text(figuresOf(step)),
  Input: (step) => tokens(step.own.inputTokens),
  Cached: (step) => FIGURES.cached.text(step.own),
  Output: (step) => outputOf(step.own),
  'Cache loss': ({ own: { lostCaches, lostCacheUsd: usd } }) =>
    usd ? cost({ costUsd: usd, estimatedUsd: usd }) : lostCaches ? 'lost' : UNKNOWN,
  Cost: (step) => paidFor(figuresOf(step)),
};

const callColumn = (title: CallColumn): Column<Call> => ({
  title,
  value: ({ step }) => CALL_VALUES[title](step),
  text: ({ step, session }) => CALL_TEXTS[title](step, session),
  isBad: ({ step }) => title === 'Failed' && figuresOf(step).failedTools,
});

/** The selected sessions that may have such calls, by the value that their first could have. */
function candidates(view: View, ranges: Range[], isReversed: boolean): [PageSession, Value][] {
  const matches = matcherOf({ ...view.filter, since: undefined, until: undefined }, view.report.sessions);
  const selected = new Map(view.sessions.map((session) => [session.block, session]));
  const best = new Map<PageSession, Value>();
  for (const { block, labels, first, last } of ranges) {
    const [session, value] = [selected.get(block), isReversed ? last : first];
    if (!session || !matches(session, labels, 0)) continue;
    if (compareValues(value, best.get(session), isReversed) <= 0) best.set(session, value);
  }
  return [...best].sort(([, a], [, b]) => compareValues(a, b, isReversed));
}

/** Unpacks sessions, the most promising first, until no other can have a call that belongs on the page. */
export async function callTable(view: View, list: CallList, isStale: () => boolean): Promise<Child[]> {
  const { counted } = list;
  const table: Table<Call> = {
    id: '',
    columns: list.columns.map(callColumn),
    sort: 'Ended',
    isDated: true,
    size: LIST_ROWS,
    leads: ({ session, index }) => ({ session: keyOf(session), step: String(index) }),
  };
  const { column, isReversed, limit, compare } = orderOf(table, view.address);
  const waiting = candidates(view, await unpack(rangesId(list, column.title)), isReversed);
  const matches = matcherOf(view.filter, view.report.sessions);
  const callsIn = async ([session]: [PageSession, Value]): Promise<Call[]> =>
    (await stepsOf(session))
      .map((step, index) => ({ session, step, index }))
      .filter(({ step }) => step.own[counted] && !step.uncounted && matches(session, step.labels, step.end));
  let calls: Call[] = [];
  while (waiting[0] && !isStale()) {
    const last = calls[limit - 1];
    if (last && compareValues(column.value(last), waiting[0][1], isReversed) <= 0) break;
    const found = await Promise.all(waiting.splice(0, UNPACKED_AT_ONCE).map(callsIn));
    calls = calls
      .concat(...found)
      .sort(compare)
      .slice(0, limit);
  }
  const absent = view.sessions.filter(
    ({ block, facts }) => block === undefined && facts.some(({ totals }) => totals[counted]),
  ).length;
  return [
    drawTable(table, calls, view.address, calls.length < limit ? calls.length : view.totals[counted]),
    absent > 0 && h('p.note', `The calls of ${plural(absent, 'older session')} are left out to keep this page small.`),
  ];
}
