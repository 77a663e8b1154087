import type { Attributes, Usage } from './contract.ts';

export const FIGURES = ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const;

/** Adds or, with a sign of -1, subtracts. A figure that neither has stays unknown. */
export function addUsage(sum: Usage | undefined, usage: Usage, sign = 1): Usage {
  const result: Usage = {};
  for (const key of FIGURES) {
    if ((sum?.[key] ?? usage[key]) !== undefined) result[key] = (sum?.[key] ?? 0) + sign * (usage[key] ?? 0);
  }
  return result;
}

export function lineCounts(added: number | undefined, removed: number | undefined): Attributes {
  return { 'coding_agent.lines.added': added, 'coding_agent.lines.removed': removed };
}
