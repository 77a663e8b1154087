import type { Attributes, Usage } from './contract.ts';
import { text } from './values.ts';

export const FIGURES = ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const;

/** Adds or, with a sign of -1, subtracts. A figure that neither has stays unknown. */
export function addUsage(sum: Usage | undefined, usage: Usage, sign = 1): Usage {
  const result: Usage = {};
  for (const key of FIGURES) {
    const before = sum?.[key];
    const added = usage[key];
    if (before !== undefined || added !== undefined) result[key] = (before ?? 0) + sign * (added ?? 0);
  }
  return result;
}

export function linesIn(value: unknown): string[] {
  return text(value)?.replace(/\n$/, '').split('\n') ?? [];
}

/** How many of a diff's lines are added, or removed. */
export function countMarked(diff: unknown[], mark: '+' | '-'): number {
  return diff.filter((line) => text(line)?.startsWith(mark)).length;
}

export function lineCounts(added: number | undefined, removed: number | undefined): Attributes {
  return { 'coding_agent.lines.added': added, 'coding_agent.lines.removed': removed };
}
