// How figures are written, in the terminal and on the page alike.
import type { Totals } from '../../store/totals.ts';
import type { Group, SessionRow } from './groups.ts';
import type { Column } from './format.ts';

/** The page gets this function's source, so it must use nothing from outside itself. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
export function makeFormat() {
  const UNKNOWN = '–';
  const count = (value = 0): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');
  const plural = (value = 0, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

  function duration(ms: number | undefined): string {
    if (ms === undefined) return UNKNOWN;
    if (ms < 999.5) return `${Math.round(ms)} ms`;
    if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
    const seconds = Math.round(ms / 1000);
    const minutes = Math.floor(seconds / 60);
    return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${count(Math.floor(minutes / 60))}h ${minutes % 60}m`;
  }

  function tokens(value: number | undefined): string {
    if (value === undefined) return UNKNOWN;
    const power = [999.5, 999_950, 999_950_000].filter((limit) => value >= limit).length;
    return power ? (value / 1000 ** power).toFixed(1) + ' kMB'[power] : String(Math.round(value));
  }

  function share(part: number | undefined, whole: number | undefined): string {
    if (part === undefined || !whole) return UNKNOWN;
    const percent = (100 * part) / whole;
    if (part > 0 && percent < 0.1) return '<0.1%';
    return part < whole && percent > 99.9
      ? '>99.9%'
      : `${percent.toFixed(percent % 100 && (percent < 10 || percent > 99) ? 1 : 0)}%`;
  }

  function cost({ costUsd, estimatedUsd }: Totals): string {
    if (costUsd === undefined) return UNKNOWN;
    const figure = costUsd >= 99.995 ? count(Math.round(costUsd)) : costUsd.toFixed(2);
    return (estimatedUsd === undefined ? '' : '~') + (costUsd > 0 && costUsd < 0.005 ? '<$0.01' : `$${figure}`);
  }

  /** Local time, as YYYY-MM-DD HH:MM. */
  function time(ms: number): string {
    return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
  }

  /** What the token and cost totals leave out. */
  function gaps({ turns, turnsWithoutUsage, turnsWithoutPrice, estimatedUsd }: Totals): string[] {
    const some = (part: number): string => `${count(part)} of ${plural(turns, 'turn')}`;
    return [
      turnsWithoutUsage ? `${some(turnsWithoutUsage)} had no usage.` : '',
      turnsWithoutPrice ? `${some(turnsWithoutPrice)} had tokens with no price.` : '',
      estimatedUsd === undefined ? '' : '~ marks a cost that is an estimate, in whole or in part.',
    ].filter(Boolean);
  }

  const timeUses = (totals: Totals): [string, number | undefined][] => [
    ['Model', totals.modelMs],
    ['Tools', totals.toolMs],
    ['Unattributed', totals.unattributedMs],
    ['Waiting for approval', totals.approvalMs],
    ['Waiting for a prompt', totals.betweenTurnsMs],
  ];
  const work: Column<Totals>[] = [
    ['Turns', (row) => count(row.turns)],
    ['Tools', (row) => count(row.tools)],
    ['Failed', (row) => count(row.failedTools)],
  ];
  const usage: Column<Totals>[] = [
    ['Input', (row) => tokens(row.inputTokens)],
    ['Cached', (row) => share(row.cacheReadTokens, row.cacheKnownTokens)],
    ['Output', (row) => tokens(row.outputTokens)],
    ['Cost', cost],
  ];
  const tool: Column<Group>[] = [
    ['Calls', (row) => count(row.tools)],
    ['Median', (row) => duration(row.medianMs)],
    ['95th', (row) => duration(row.p95Ms)],
    ['Failed', (row) => count(row.failedTools)],
    ['Rate', (row) => share(row.failedTools, row.tools)],
  ];
  const session: Column<SessionRow>[] = [
    ['App', (row) => row.app],
    ['Start', (row) => time(row.start)],
    ['Duration', (row) => duration(row.end - row.start)],
    ...work,
    ...usage,
  ];
  const unattributed =
    'Unattributed is time in a turn that the agent did not time, such as model calls with no duration.';
  const columns = { work, usage, tool, session };
  return { count, plural, duration, tokens, share, cost, time, gaps, timeUses, unattributed, columns };
}

export const format = makeFormat();
export type Format = typeof format;
