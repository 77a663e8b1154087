// What a route's sender wants `status` and `flush` to know.
import { count, isObject, list, object } from '../../adapters/values.ts';
import { readJson, replaceFile } from '../system/files.ts';
import { path } from '../system/node.ts';
import type { Problem } from './folders.ts';

export interface Health {
  /** Without credentials or query. */
  endpoint?: string;
  /** The last time that each app's hooks fired. */
  lastHook: Record<string, number>;
  /** Set while delivery is failing. */
  failure?: Problem & { retryAt: number };
  lastError?: Problem;
  /** The most recent traces, newest first. */
  delivered: { at: number; app: string; traceId: string }[];
  /** Spans lost to the queue's limits or rejected in a partial success. */
  dropped: number;
}

function healthFile(routeFolder: string): string {
  return path.join(routeFolder, 'health.json');
}

export function readHealth(routeFolder: string): Health {
  const health = object(readJson(healthFile(routeFolder)));
  return {
    ...health,
    lastHook: object(health.lastHook),
    delivered: list(health.delivered).filter(isObject),
    dropped: count(health.dropped) ?? 0,
  } as Health;
}

export function updateHealth(routeFolder: string, change: (health: Health) => void): void {
  try {
    const health = readHealth(routeFolder);
    change(health);
    replaceFile(healthFile(routeFolder), JSON.stringify(health));
  } catch {
    // On a full disk, delivering is what makes room.
  }
}

export function publicAddress(endpoint: string): string {
  // A query can hold an @, and a mistyped password a ?. Where it could be either, neither side is shown.
  const unsure = URL.canParse(endpoint) ? /[?#].*=.*/s : /(?<=\/\/).*[?#].*=.*@.*/s;
  return endpoint
    .replace(unsure, '')
    .replace(/\/\/.*@/, '//')
    .replace(/[?#].*/, '');
}
