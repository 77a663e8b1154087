// Fits text into a terminal's cells.
import { UNKNOWN, type Column } from '../view/format.ts';
import { paint, printable } from './terminal.ts';

/** Left out, in this order, of a table that is wider than the terminal. */
const SPARE_COLUMNS = ['Cached', 'Output', 'Turns', 'Failed', 'Duration', 'Input'];
const MAX_CELL_WIDTH = 64;
const MIN_TITLE_WIDTH = 24;

export function terminalWidth(otherwise = 100): number {
  return process.stdout.columns || Math.max(Math.floor(Number(process.env.COLUMNS)), 0) || otherwise;
}

/** In a terminal's cells. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}\p{EPres}]/gu;
  return [...text.replace(/\p{Mn}/gu, '').replace(wide, '..')].length;
}

/** Cut or padded to a width. */
export function fit(text: string, width: number): string {
  let kept = text;
  if (widthOf(text) > width) {
    const characters = [...text.slice(0, 2 * width)].slice(0, Math.max(width - 1, 0));
    while (characters.length > 0 && widthOf(characters.join('')) >= width) characters.pop();
    kept = `${characters.join('')}…`;
  }
  return kept + ' '.repeat(Math.max(width - widthOf(kept), 0));
}

export function widest(texts: string[]): number {
  return texts.reduce((width, text) => Math.max(width, widthOf(text)), 0);
}

/**
 * The first `names` columns hold text, and the rest figures. A column with nothing known is left out.
 * `title` is text that ends each line, in the room that is left.
 */
export function table<Row>(rows: Row[], all: Column<Row>[], names: number, title?: Column<Row>): string[] {
  const cellsOf = ([heading, cell]: Column<Row>): string[] => [heading, ...rows.map((row) => printable(cell(row)))];
  const isKnown = (column: string[]): boolean => column.slice(1).some((cell) => cell !== UNKNOWN);
  let columns = all.map(cellsOf).flatMap((column, index) => {
    const width = Math.min(widest(column), MAX_CELL_WIDTH);
    return isKnown(column) ? [column.map((cell) => (index < names ? fit(cell, width) : cell.padStart(width)))] : [];
  });
  const titles = title && [cellsOf(title)].find(isKnown);
  const room = (): number => terminalWidth(Infinity) - widthOf(columns.map(([heading]) => heading).join('  '));
  for (const spare of SPARE_COLUMNS) {
    if (room() < (titles ? MIN_TITLE_WIDTH : 0)) columns = columns.filter(([heading]) => heading?.trim() !== spare);
  }
  const titleWidth = Math.min(room() - 2, MAX_CELL_WIDTH);
  if (titles && titleWidth > 0) columns.push(titles.map((cell) => fit(cell, titleWidth).trimEnd()));
  const [heading = '', ...lines] = [0, ...rows].map((_, line) => columns.map((column) => column[line]).join('  '));
  return [paint('bold', heading), ...lines];
}
