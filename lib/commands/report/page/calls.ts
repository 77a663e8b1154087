// What the lists of calls sort by. `report` notes each session's range of it, so that a list unpacks few sessions.
import type { Labels, Totals } from '../../../store/totals.ts';
import { cachedShare, tokensOf } from '../../view/groups.ts';
import type { Step } from '../page-data.ts';

export type Value = number | string | undefined;

/** The values of one column that sort first and last, among a session's calls that have these labels. */
export interface Range {
  block: number;
  labels: Labels;
  first: Value;
  last: Value;
}

export const rangesId = (list: CallList, column: string): string => `ranges-${list.counted}-${column.replace(' ', '')}`;

/** A turn's figures are those of all its work. */
export const figuresOf = ({ scope, total, own }: Step): Totals => (scope === 'turn' && total) || own;

export const CALL_VALUES = {
  Name: (step) => step.gist ?? step.name,
  Ended: (step) => step.end,
  Time: (step) => step.ms,
  Approval: (step) => step.waitMs,
  Result: (step) => step.own.resultChars,
  'Tool calls': (step) => figuresOf(step).tools,
  Failed: (step) => figuresOf(step).failedTools,
  Tokens: (step) => tokensOf(figuresOf(step)),
  Input: (step) => step.own.inputTokens,
  Cached: (step) => cachedShare(step.own),
  Output: (step) => step.own.outputTokens,
  'Cache loss': ({ own }) => own.lostCacheUsd ?? (own.lostCaches && Number.MIN_VALUE),
  Cost: (step) => figuresOf(step).costUsd,
} satisfies Record<string, (step: Step) => Value>;

export type CallColumn = keyof typeof CALL_VALUES;

export interface CallList {
  title: string;
  /** The figure that counts its rows. */
  counted: keyof Totals;
  columns: CallColumn[];
}

export const CALL_LISTS: Record<string, CallList> = {
  turns: {
    title: 'Turns',
    counted: 'turns',
    columns: ['Name', 'Ended', 'Time', 'Tool calls', 'Failed', 'Tokens', 'Cost'],
  },
  tools: { title: 'Tool calls', counted: 'tools', columns: ['Name', 'Ended', 'Time', 'Approval', 'Result'] },
  models: {
    title: 'Model calls',
    counted: 'modelCalls',
    columns: ['Name', 'Ended', 'Time', 'Input', 'Cached', 'Output', 'Cache loss', 'Cost'],
  },
};

/** Figures come largest first and names from A, and what is unknown always last. */
export function compareValues(a: Value, b: Value, isReversed = false): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  // In one language, so that the page agrees with the ranges.
  return (isReversed ? -1 : 1) * (typeof a === 'string' ? a.localeCompare(String(b), 'en') : Number(b) - a);
}
