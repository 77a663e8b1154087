// How figures are written, in the terminal and on the page alike. The page bundles this file.
import type { Totals } from '../../store/totals.ts';

/** A heading, and the text for a row. */
export type Column<Row> = [string, (row: Row) => string];

export const UNKNOWN = '–';

/** Not toLocaleString: loading the locale takes longer than all the rest of `show`. */
export const count = (value = 0): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (value = 0, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(ms: number | undefined): string {
  if (ms === undefined) return UNKNOWN;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${count(Math.floor(minutes / 60))}h ${minutes % 60}m`;
}

export function tokens(value: number | undefined): string {
  if (value === undefined) return UNKNOWN;
  const power = [999.5, 999_950, 999_950_000].filter((limit) => value >= limit).length;
  return power ? (value / 1000 ** power).toFixed(1) + ' kMB'[power] : String(Math.round(value));
}

export function share(part: number | undefined, whole: number | undefined): string {
  if (part === undefined || !whole) return UNKNOWN;
  const percent = (100 * part) / whole;
  if (part > 0 && percent < 0.1) return '<0.1%';
  return part < whole && percent > 99.9
    ? '>99.9%'
    : `${percent.toFixed(percent % 100 && (percent < 10 || percent > 99) ? 1 : 0)}%`;
}

export function cost({ costUsd, estimatedUsd }: Totals): string {
  if (costUsd === undefined) return UNKNOWN;
  const figure = costUsd >= 99.995 ? count(Math.round(costUsd)) : costUsd.toFixed(2);
  return (estimatedUsd === undefined ? '' : '~') + (costUsd > 0 && costUsd < 0.005 ? '<$0.01' : `$${figure}`);
}

/** Local time, as YYYY-MM-DD HH:MM. */
export function time(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function timeUses(totals: Totals): [string, number | undefined][] {
  return [
    ['Model', totals.modelMs],
    ['Tools', totals.toolMs],
    ['Unattributed', totals.unattributedMs],
    ['Waiting for approval', totals.approvalMs],
    ['Waiting for a prompt', totals.betweenTurnsMs],
  ];
}

export const UNATTRIBUTED =
  'Unattributed is time in a turn that the agent did not time, such as model calls with no duration.';
