// What the process that holds a queue, or open work, wants `status`, `flush` and other senders to know.
import { count, isObject, list, object } from '../../adapters/values.ts';
import type { ContentKind } from '../privacy/content.ts';
import { readJson, replaceFile } from '../system/files.ts';
import { path } from '../system/node.ts';
import type { Problem } from './folders.ts';

/** A session's hook allowed less content than the one before it. That also holds for what it had queued. */
interface Narrowing {
  at: number;
  sessionHash: string;
  kinds: ContentKind[];
}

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
  /** Spans and events that were lost to a limit or to damage, or rejected in a partial success. */
  dropped: number;
  narrowings: Narrowing[];
}

function healthFile(folder: string): string {
  return path.join(folder, 'health.json');
}

export function readHealth(folder: string): Health {
  const health = object(readJson(healthFile(folder)));
  return {
    ...health,
    lastHook: object(health.lastHook),
    delivered: list(health.delivered).filter(isObject),
    dropped: count(health.dropped) ?? 0,
    narrowings: list(health.narrowings).filter((one) => Array.isArray(object(one).kinds)),
  } as Health;
}

export function updateHealth(folder: string, change: (health: Health) => void): void {
  try {
    const health = readHealth(folder);
    change(health);
    replaceFile(healthFile(folder), JSON.stringify(health));
  } catch {
    // On a full disk, delivering is what makes room.
  }
}

export function noteLoss(folder: string, lost: number, message: string): void {
  updateHealth(folder, (health) => {
    health.dropped += lost;
    health.lastError = { at: Date.now(), message };
  });
}

export function noteError(folder: string, message: string): void {
  noteLoss(folder, 0, message);
}

export function publicAddress(endpoint: string): string {
  // A query can hold an @, and a mistyped password a ?. Where it could be either, neither side is shown.
  const unsure = URL.canParse(endpoint) ? /[?#].*=.*/s : /(?<=\/\/).*[?#].*=.*@.*/s;
  return endpoint
    .replace(unsure, '')
    .replace(/\/\/.*@/, '//')
    .replace(/[?#].*/, '');
}
