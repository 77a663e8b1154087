// The figures that tables share.
import type { Totals } from '../../../store/totals.ts';
import { cost, count, duration, share, tokens } from '../../view/format.ts';
import { cachedShare, SORTS, tokensOf, type Group } from '../../view/groups.ts';
import { toList, type Address } from './address.ts';
import type { Column } from './table.ts';

export function figure<Row>(
  title: string,
  value: (row: Row) => number | undefined,
  write: (value?: number) => string,
  leads?: Address,
): Column<Row> {
  return { title, value, text: (row) => write(value(row)), leads };
}

export const failureRate = ({ failedTools = 0, tools }: Totals): number | undefined =>
  tools ? failedTools / tools : undefined;

const FAILED_CALLS = { ...toList('tools'), failed: '1' };

/** Each leads to the sessions or calls behind it. */
export const FIGURES = {
  sessions: figure<Totals>('Sessions', SORTS.sessions, count, toList('sessions')),
  turns: figure<Totals>('Turns', SORTS.turns, count, toList('turns')),
  time: figure<Totals>('Agent time', SORTS.time, duration, toList('sessions', 'Agent time')),
  tools: figure<Totals>('Tool calls', SORTS.tools, count, toList('tools')),
  failed: { ...figure<Totals>('Failed', SORTS.failed, count, FAILED_CALLS), isBad: SORTS.failed },
  rate: {
    title: 'Rate',
    value: failureRate,
    text: (row) => share(row.failedTools, row.tools),
    leads: FAILED_CALLS,
    isBad: (row) => Number(failureRate(row)) >= 0.1,
  },
  median: figure<Partial<Group>>('Median', (row) => row.medianMs, duration, toList('tools', 'Time')),
  slow: figure<Partial<Group>>('95th', (row) => row.p95Ms, duration, toList('tools', 'Time')),
  tokens: figure<Totals>('Tokens', tokensOf, tokens, toList('sessions', 'Tokens')),
  input: figure<Totals>('Input', SORTS.input, tokens, toList('models', 'Input')),
  cached: {
    title: 'Cached',
    value: cachedShare,
    text: (row) => share(row.cacheReadTokens, row.cacheKnownTokens),
    leads: toList('models', 'Cache loss'),
  },
  output: figure<Totals>('Output', SORTS.output, tokens, toList('models', 'Output')),
  cost: { title: 'Cost', value: SORTS.cost, text: cost, leads: toList('sessions', 'Cost') },
} satisfies Record<string, Column<Partial<Group>>>;
