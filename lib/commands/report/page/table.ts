// A table that sorts by any column, in which every cell leads somewhere.
import { count } from '../../view/format.ts';
import { link, type Address } from './address.ts';
import { compareValues, type Value } from './calls.ts';
import { bar, h, largest, set, type Child } from './dom.ts';

export interface Column<Row> {
  title: string;
  /** What it sorts by. */
  value(row: Row): Value;
  text(row: Row): Child | Child[];
  /** Where a cell leads, beyond where its row does. */
  leads?: Address;
  isBad?(row: Row): unknown;
}

export interface Table<Row> {
  /** Tells its keys in the address from other tables'. The page's main list has none. */
  id: string;
  /** The first names the row. */
  columns: Column<Row>[];
  /** The column that it is sorted by until another is chosen. A minus in front reverses the order. */
  sort: string;
  size: number;
  leads(row: Row): Address;
  /** Gives each name a bar for the sorted figure. */
  colour?: string;
  /** Its second column is a date, for which it needs more room. */
  isDated?: true;
  /** Such a row is shown wherever it sorts. */
  standsOut?(row: Row): boolean;
}

interface Order<Row> {
  column: Column<Row>;
  isReversed: boolean;
  limit: number;
  compare(a: Row, b: Row): number;
}

const MORE_ROWS = 100;

export function orderOf<Row>({ id, columns, sort, size }: Table<Row>, address: Address): Order<Row> {
  const find = (name?: string): Column<Row> | undefined =>
    columns.find(({ title }) => title === name?.replace('-', ''));
  const asked = find(address[`sort${id}`]) ? String(address[`sort${id}`]) : sort;
  const [column, isReversed] = [find(asked) as Column<Row>, asked.startsWith('-')];
  const compare = (a: Row, b: Row): number => compareValues(column.value(a), column.value(b), isReversed);
  return { column, isReversed, limit: Number(address[`rows${id}`]) || size, compare };
}

/** `total` is for when `rows` holds only the first of them. */
export function drawTable<Row>(table: Table<Row>, rows: Row[], address: Address, total = rows.length): HTMLElement {
  const { id, columns, colour } = table;
  const { column: sorted, isReversed, limit, compare } = orderOf(table, address);
  const shown = rows.toSorted(compare).filter((row, index) => index < limit || table.standsOut?.(row));
  if (!shown[0]) return h('p.empty', 'Nothing in this selection.');
  const sizeOf = (row: Row): number => Number(sorted.value(row)) || 0;
  const most = largest(rows.map(sizeOf));

  const headings = columns.map((column, index) => {
    const sort = (column === sorted && !isReversed ? '-' : '') + column.title;
    const heading = h('th', set(link('', { [`sort${id}`]: sort }, column.title), { id: `sort${id}-${index}` }));
    const ascends = isReversed === index > 0;
    return column === sorted ? set(heading, { 'aria-sort': ascends ? 'ascending' : 'descending' }) : heading;
  });
  const cell = (row: Row, column: Column<Row>, index: number): HTMLElement => {
    const anchor = link(column.isBad?.(row) ? '.bad' : '', { ...table.leads(row), ...column.leads }, column.text(row));
    // One stop a row for the keyboard.
    if (index > 0) return h('td', set(anchor, { tabindex: -1 }));
    return h('td', colour ? h('.metered', anchor, h('.meter', bar(colour, sizeOf(row), most))) : anchor);
  };
  const lines = shown.map((row) => h('tr', ...columns.map((column, index) => cell(row, column, index))));
  // The first of the rows that were just added has the id of the link that added them, and so takes its focus.
  lines[limit - MORE_ROWS]?.querySelector('a')?.setAttribute('id', `rows${id}-${limit - MORE_ROWS}`);
  const label = `Show more (${count(total - shown.length)} left)`;
  const more = set(link('.more', { [`rows${id}`]: String(limit + MORE_ROWS) }, label), { id: `rows${id}-${limit}` });
  return h(
    table.isDated ? '.table.dated' : '.table',
    h('table', h('thead', h('tr', headings)), h('tbody', lines)),
    total > shown.length && more,
  );
}
