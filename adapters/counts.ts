import type { Attributes, Usage } from './contract.ts';

/** Adds or, with a sign of -1, subtracts. A figure that neither has stays unknown. */
export function plus(usage: Usage, other: Usage, sign = 1): Usage {
  const sum: Usage = {};
  for (const key of ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const) {
    if ((usage[key] ?? other[key]) !== undefined) sum[key] = (usage[key] ?? 0) + sign * (other[key] ?? 0);
  }
  return sum;
}

export function lineCounts(added: number | undefined, removed: number | undefined): Attributes {
  return { 'coding_agent.lines.added': added, 'coding_agent.lines.removed': removed };
}
