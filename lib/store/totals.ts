// The figures that `show` and `report` add up. The report's page bundles this file, so it uses nothing of Node's.

/** Every time zone's days and hours begin on a quarter of an hour, so a summary holds in all of them. */
export const SLICE_MS = 15 * 60 * 1000;

/** Where nothing added to one of these, it is zero. Any other figure is then unknown, and absent. */
export const NO_TOTALS = {
  sessions: 0,
  turns: 0,
  failedTurns: 0,
  turnsWithoutUsage: 0,
  turnsWithoutPrice: 0,
  tools: 0,
  failedTools: 0,
  subagents: 0,
  unfinished: 0,
};

export interface Totals extends Partial<typeof NO_TOTALS> {
  modelCalls?: number;
  callsWithoutPrice?: number;
  /** Calls of whose output the agent recorded only the start, so that `outputTokens` and the cost are too low. */
  callsWithPartialOutput?: number;
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The input of the calls that said how much of it was cached. */
  cacheKnownTokens?: number;
  costUsd?: number;
  /** The part of `costUsd` that is an estimate. */
  estimatedUsd?: number;
  lostCaches?: number;
  /** How much less those calls would have cost with their cache. */
  lostCacheUsd?: number;
  retries?: number;
  retryWaitMs?: number;
  compactions?: number;
  resultChars?: number;
  linesAdded?: number;
  linesRemoved?: number;
  toolMs?: number;
  modelMs?: number;
  approvalMs?: number;
  unattributedMs?: number;
  betweenTurnsMs?: number;
  awayMs?: number;
}

/** What a piece of work can be filtered and grouped by. */
export interface Labels {
  repo?: string;
  branch?: string;
  /** For a tool call, the model that asked for it. For a turn, its first model. */
  model?: string;
  tool?: string;
  mcp?: string;
  /** The skill that was loaded last in this turn. */
  skill?: string;
  /** The kind of subagent that did the work. */
  subagent?: string;
  failed?: boolean;
}

/** The sum of a session's work that has the same labels and ended in the same quarter of an hour. */
export interface Fact extends Labels {
  /** When the last of it ended, in epoch milliseconds. */
  at: number;
  totals: Totals;
  /** The milliseconds of each tool call that was timed. */
  durations?: number[];
  largestResultChars?: number;
}

export interface Summary {
  app: string;
  id: string;
  /** These two also hold for each fact that has none of its own. */
  repo?: string;
  branch?: string;
  title?: string;
  start: number;
  end: number;
  facts: Fact[];
  /** What a search looks through, from `searchTextOf`. It is not cached, so whoever searches fills it in. */
  text?: string;
}

export function add(sum: Totals, part: Totals): Totals {
  for (const name in part) {
    const value = part[name as keyof Totals];
    if (value !== undefined) sum[name as keyof Totals] = (sum[name as keyof Totals] ?? 0) + value;
  }
  return sum;
}

/** The map's value for a key, which is made if there is none. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
