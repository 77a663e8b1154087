import type { Outcome } from './contract.ts';

/** Spans wait until the user has done what `problem` says. It must hold nothing secret. */
export function blocked(problem: string, status?: string): Outcome {
  const error = `error=${JSON.stringify(problem)}`;
  return { kind: 'retry', lasting: true, problem, detail: status ? `${status} ${error}` : error };
}

/** Thrown where the cause of a failure is known and can be put in words. */
export class Blocked extends Error {}

export function httpOutcome(status: number, retryAfter = ''): Outcome {
  const detail = `http=${status}`;
  if (status >= 200 && status < 300) return { kind: 'delivered', detail };
  if ([400, 413, 422].includes(status)) return { kind: 'refused', detail };
  const ms = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  const lasting = status < 500 && status !== 408 && status !== 429;
  return { kind: 'retry', detail, lasting, afterMs: ms > 0 ? ms : undefined };
}
