// The selection over time.
import { entryOf, type Totals } from '../../../store/totals.ts';
import { nameOf, type Label } from '../../view/filter.ts';
import { cost, count, duration, time, tokens } from '../../view/format.ts';
import { groupBy, periodOf, SORTS, tokensOf, type Group, type Period } from '../../view/groups.ts';
import { choice, link, type Address } from './address.ts';
import { drawBars, heightOf, type Stack } from './bars.ts';
import { FIGURES } from './columns.ts';
import type { View } from './data.ts';
import { card, h, key } from './dom.ts';
import { drawTable } from './table.ts';

type Measure = [title: string, read: (totals: Totals) => number | undefined, write: (value: number) => string];

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
const COLOURS = 6;
const SPLITS: [Label, string][] = [
  ['repo', 'Repository'],
  ['app', 'Agent'],
  ['model', 'Model'],
];

const colourOwners = new Map<Label, string[]>();

/** The name that has each colour. A name keeps its colour as the selection changes, until another needs it. */
function coloursOf(split: Label, names: string[]): string[] {
  const owners = entryOf(colourOwners, split, (): string[] => []);
  for (const name of names.filter((one) => !owners.includes(one))) {
    owners[owners.length < COLOURS ? owners.length : owners.findLastIndex((owner) => !names.includes(owner))] = name;
  }
  return owners;
}

/** The bounds of a period, within those of the selection. */
function boundsOf(unit: Period, name: string, { since, until }: Address): Address {
  const start = new Date(unit === 'hour' ? name.replace(' ', 'T') : `${`${name}-01`.slice(0, 10)}T12:00`);
  const end = new Date(start);
  if (unit === 'hour') end.setHours(end.getHours() + 1);
  else if (unit === 'month') end.setMonth(end.getMonth() + 1, 0);
  else if (unit === 'week') end.setDate(end.getDate() + 6);
  const [from = '', to = ''] = [start, end].map((date) =>
    unit === 'hour' ? time(+date).replace(' ', 'T') : periodOf('day', +date),
  );
  // As an end, a date comes after every time in its day.
  return { since: since && since > from ? since : from, until: until && `${until}Z` < `${to}Z` ? until : to };
}

function periodTable({ sessions, address }: View, unit: Period): HTMLElement {
  const name = { title: 'Period', value: (row: Group) => row.name, text: (row: Group) => row.name };
  const columns = [name, FIGURES.sessions, FIGURES.time, FIGURES.failed, FIGURES.tokens, FIGURES.cost];
  const leads = (row: Group): Address => boundsOf(unit, row.name, address);
  return drawTable({ id: '.periods', columns, sort: '-Period', size: 7, leads }, groupBy(sessions, unit), address);
}

function periodChart(view: View, unit: Period, [from, to]: number[], [, read, write]: Measure, split: Label): Node[] {
  const periods = new Map<string, Map<string, number>>();
  const stride = unit === 'hour' ? HOUR_MS : DAY_MS / 2;
  for (let at = Number(from); at < Number(to); at += stride) periods.set(periodOf(unit, at), new Map());
  const sums = new Map<string, number>();
  for (const session of view.sessions) {
    for (const fact of session.facts) {
      const [value, name] = [read(fact.totals), nameOf(split, session, fact)];
      if (!value) continue;
      const period = entryOf(periods, periodOf(unit, fact.at), () => new Map<string, number>());
      for (const sum of [period, sums]) sum.set(name, (sum.get(name) ?? 0) + value);
    }
  }
  if (sums.size === 0) return [h('p.empty', 'None in this selection.')];
  const series = [...sums].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const colours = coloursOf(split, series.slice(0, COLOURS));
  const colourOf = (name: string): string => (colours.includes(name) ? `series${colours.indexOf(name)}` : 'other');
  const stacks = [...periods].map(([name, values]): Stack => {
    const parts = series.map((one): [string, number] => [colourOf(one), values.get(one) ?? 0]);
    const most = [...values].sort((a, b) => b[1] - a[1]).slice(0, 3);
    const shares = most.map(([one, value]) => ` · ${one} ${write(value)}`).join('');
    const caption = `${unit === 'week' ? 'Week of ' : ''}${name}: ${write(heightOf({ parts }))}${shares}`;
    return { name, caption, parts, leads: boundsOf(unit, name, view.address) };
  });
  const keys = series.slice(0, COLOURS).map((name) => link('', { [split]: name }, key(colourOf(name), name)));
  return [drawBars(stacks, write), h('p.keys', keys, series.length > COLOURS && key('other', 'others'))];
}

export function drawTrend(view: View): HTMLElement {
  const { address, sessions, totals, filter, report } = view;
  let [first, last] = [Infinity, 0];
  for (const { facts } of sessions) {
    for (const { at } of facts) {
      first = Math.min(first, at);
      last = Math.max(last, at);
    }
  }
  const from = new Date(first).setHours(0, 0, 0, 0);
  const to = Math.max(last + 1, Math.min(new Date(last).setHours(24, 0, 0, 0), filter.until ?? report.madeAt));
  const days = (to - from) / DAY_MS;
  const unit = days < 2.5 ? 'hour' : days < 200 ? 'day' : days < 1000 ? 'week' : 'month';

  const measures: Measure[] = [
    ['Cost', SORTS.cost, (costUsd) => (costUsd ? cost({ costUsd, estimatedUsd: totals.estimatedUsd }) : '$0')],
    ['Tokens', tokensOf, tokens],
    ['Tool calls', SORTS.tools, (value) => count(Math.round(value * 10) / 10)],
    ['Agent time', SORTS.time, duration],
  ];
  const measure = (measures.find(([title]) => title === address.chart) ??
    measures.find(([, read]) => read(totals)) ??
    measures[0]) as Measure;
  const varies = (label: Label): boolean => new Set(sessions.map((one) => nameOf(label, one, {}))).size > 1;
  const [split] = SPLITS.find(([label]) => label === address.split) ??
    SPLITS.find(([label]) => varies(label)) ?? ['model'];
  const isTable = address.chart === 'Table';
  const options = [...measures.map(([title]) => title), 'Table'].map((title): [string, string] => [title, title]);
  const picker = choice('chart', isTable ? 'Table' : measure[0], options);
  if (isTable) return card(`By ${unit}`, picker, periodTable(view, unit));
  const [chart, keys] = periodChart(view, unit, [Math.max(from, filter.since ?? 0), to], measure, split);
  return card(`${measure[0]} by ${unit}`, picker, chart, h('header', keys, choice('split', split, SPLITS)));
}
