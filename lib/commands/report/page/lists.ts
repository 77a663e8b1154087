// The sessions, turns and calls behind the figures.
import type { Totals } from '../../../store/totals.ts';
import { matcherOf } from '../../view/filter.ts';
import { cost, duration, plural, time, tokens, UNKNOWN } from '../../view/format.ts';
import { rowOf, type SessionRow } from '../../view/groups.ts';
import type { PageSession, Step } from '../page-data.ts';
import { figure, FIGURES } from './columns.ts';
import { keyOf, outputOf, paidFor, stepsOf, type View } from './data.ts';
import { about, h, marked, wordsOf, type Child } from './dom.ts';
import { drawTable, orderOf, type Column, type Table } from './table.ts';

interface Call {
  session: PageSession;
  step: Step;
  index: number;
}

const LIST_ROWS = 50;
const EXCERPT_CHARS = 160;
const UNPACKED_AT_ONCE = 8;

const moment = <Row>(title: string, value: (row: Row) => number): Column<Row> =>
  figure(title, value, (ms = 0) => time(ms));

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
    moment<Row>('Last active', (row) => row.end),
    ...figures.map((column) => ({ ...column, leads: column === FIGURES.failed ? { failed: '1' } : {} })),
  ];
  const rows = sessions.map((session) => Object.assign(rowOf(session), { text: session.text }));
  return drawTable(
    { id, columns, sort: 'Last active', isDated: true, size, leads: (row) => ({ session: keyOf(row) }) },
    rows,
    address,
  );
}

/** A shared figure, for a call alone or for a whole turn. */
function ofStep({ title, value, text, isBad }: Column<Totals>): Column<Call> {
  const sum = ({ step }: Call): Totals => (step.scope === 'turn' && step.total) || step.own;
  return {
    title,
    value: (call) => value(sum(call)),
    text: (call) => text(sum(call)),
    isBad: (call) => isBad?.(sum(call)),
  };
}

const NAME: Column<Call> = {
  title: 'Name',
  value: ({ step }) => step.gist ?? step.name,
  text({ step: { scope, name, labels, gist, remark, error }, session }) {
    const kind = scope === 'llm' ? (labels.model ?? name) : scope === 'turn' && gist ? '' : name;
    return [
      h('span.title', kind && h('b', `${kind} `), h(scope === 'tool' ? 'code' : 'span', gist)),
      labels.failed && h('small.bad', error ?? remark),
      h('small', about(labels.failed && !error ? '' : remark, session.app, labels.repo, session.title ?? session.id)),
    ];
  },
};
const ENDED = moment<Call>('Ended', ({ step }) => step.end);
const TIME = figure<Call>('Time', ({ step }) => step.ms, duration);
const APPROVAL = figure<Call>('Approval', ({ step }) => step.waitMs, duration);
const RESULT = figure<Totals>('Result', (own) => own.resultChars, tokens);
const CACHE_LOSS: Column<Totals> = {
  title: 'Cache loss',
  value: (own) => own.lostCacheUsd ?? (own.lostCaches && Number.MIN_VALUE),
  text: ({ lostCaches, lostCacheUsd: usd }) =>
    usd ? cost({ costUsd: usd, estimatedUsd: usd }) : lostCaches ? 'lost' : UNKNOWN,
};

interface CallList {
  title: string;
  scope: string;
  /** The figure that counts its rows. */
  counted: keyof Totals;
  figures: Column<Call>[];
}

export const CALL_LISTS = new Map<string, CallList>([
  [
    'turns',
    {
      title: 'Turns',
      scope: 'turn',
      counted: 'turns',
      figures: [FIGURES.tools, FIGURES.failed, FIGURES.tokens, { ...FIGURES.cost, text: paidFor }].map(ofStep),
    },
  ],
  ['tools', { title: 'Tool calls', scope: 'tool', counted: 'tools', figures: [APPROVAL, ofStep(RESULT)] }],
  [
    'models',
    {
      title: 'Model calls',
      scope: 'llm',
      counted: 'modelCalls',
      figures: [FIGURES.input, FIGURES.cached, { ...FIGURES.output, text: outputOf }, CACHE_LOSS, FIGURES.cost].map(
        ofStep,
      ),
    },
  ],
]);

/** Unpacks sessions, the most promising first, until no other can have a call that belongs on the page. */
export async function callTable(
  view: View,
  { scope, counted, figures }: CallList,
  isStale: () => boolean,
): Promise<Child[]> {
  const table: Table<Call> = {
    id: '',
    columns: [NAME, ENDED, TIME, ...figures],
    sort: 'Ended',
    isDated: true,
    size: LIST_ROWS,
    leads: ({ session, index }) => ({ session: keyOf(session), step: String(index) }),
  };
  const { column, isReversed, limit, compare } = orderOf(table, view.address);
  // Peaks bound neither a name nor a share.
  const isBounded = !isReversed && column !== NAME && column.title !== FIGURES.cached.title;
  const sizeOf = (call: Call): number => Number(column.value(call) ?? -1);
  const ceilingOf = ({ peaks }: PageSession): number =>
    isBounded ? sizeOf({ step: peaks?.[scope] } as Call) : Infinity;
  const matches = matcherOf(view.filter, view.report.sessions);
  const having = view.sessions.filter(({ facts }) => facts.some(({ totals }) => totals[counted]));
  const waiting = having
    .filter(({ peaks }) => peaks)
    .map((session) => ({ session, ceiling: ceilingOf(session) }))
    .sort((a, b) => b.ceiling - a.ceiling || 0);
  let calls: Call[] = [];
  const isSettled = (ceiling: number): boolean => {
    const last = calls[limit - 1];
    return last !== undefined && sizeOf(last) >= ceiling;
  };
  while (waiting[0] && !isSettled(waiting[0].ceiling) && !isStale()) {
    const found = waiting
      .splice(0, UNPACKED_AT_ONCE)
      .map(async ({ session }) =>
        (await stepsOf(session)).flatMap((step, index) =>
          step.own[counted] && !step.uncounted && matches(session, { ...step.labels, at: step.end })
            ? { session, step, index }
            : [],
        ),
      );
    calls = calls
      .concat(...(await Promise.all(found)))
      .sort(compare)
      .slice(0, limit);
  }
  const absent = having.filter(({ block }) => block === undefined).length;
  return [
    drawTable(table, calls, view.address, calls.length < limit ? calls.length : view.totals[counted]),
    absent > 0 && h('p.note', `The calls of ${plural(absent, 'older session')} are left out to keep this page small.`),
  ];
}
