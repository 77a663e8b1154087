// A model call's retries and its time to the first token, where an agent reports each try by itself.
import type { Attributes } from './contract.ts';

export interface Retries {
  count: number;
  waitMs: number;
}

export function oneMoreRetry(before: Retries | undefined, waitMs: number): Retries {
  return { count: (before?.count ?? 0) + 1, waitMs: (before?.waitMs ?? 0) + Math.max(waitMs, 0) };
}

/** `triedAt` is when the last try was sent. */
export function timingOf(retries: Retries | undefined, triedAt?: number, firstOutputAt?: number): Attributes {
  return {
    'coding_agent.retry.count': retries?.count,
    'coding_agent.retry.wait_ms': retries?.waitMs,
    'coding_agent.time_to_first_token_ms':
      triedAt && firstOutputAt && firstOutputAt >= triedAt ? firstOutputAt - triedAt : undefined,
  };
}
