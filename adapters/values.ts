// Payloads are untrusted in shape: each of these gives undefined, or an empty value, for the wrong type.
import type { Json } from './contract.ts';
import { pastLimit } from './limits.ts';

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function object(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function texts(...values: unknown[]): string[] {
  return values.filter((value): value is string => text(value) !== undefined);
}

/** Every string in a value, in order, however deeply it is nested. */
export function* stringsIn(value: unknown, withKeys = false): Generator<string> {
  for (const pending = [value]; pending.length > 0;) {
    const next = pending.pop();
    if (typeof next === 'string') yield next;
    else if (typeof next === 'object' && next) {
      const parts = withKeys && !Array.isArray(next) ? Object.entries(next).flat() : Object.values(next);
      for (const part of parts.reverse()) pending.push(part);
    }
  }
}

/** A string as it is, or the text of a list of content blocks. */
export function prose(value: unknown): string | undefined {
  return text(value) ?? text(texts(...list(value).map((block) => object(block).text)).join('\n'));
}

/** For fields that should hold one of a few names, so that a sentence in their place is not exported. */
export function word(value: unknown): string | undefined {
  return typeof value === 'string' && /^[\w.:-]{1,64}$/.test(value) ? value : undefined;
}

export function flag(value: unknown): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

export function amount(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

export function count(value: unknown): number | undefined {
  return Number.isInteger(value) ? amount(value) : undefined;
}

/** The sum of the known counts, or undefined if the first is unknown. */
export function total(first: unknown, ...others: unknown[]): number | undefined {
  const base = count(first);
  return base === undefined ? undefined : others.reduce<number>((sum, other) => sum + (count(other) ?? 0), base);
}

/** Readers of OTLP cannot hold a time much past this, which is in the year 2191. */
export const LATEST_MS = 7e12;

/** Epoch milliseconds from a number or an ISO date. */
export function time(value: unknown): number | undefined {
  const ms = amount(typeof value === 'string' ? Date.parse(value) : value);
  return ms && ms < LATEST_MS ? ms : undefined;
}

/** The value inside a JSON string, or else the value as it is. */
export function unwrap(value: unknown): unknown {
  if (typeof value !== 'string' || pastLimit(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** For the lists in a reader's memory, which must not grow with the session or be edited in place. */
export function withAdded<T>(known: T[] | undefined, added: T, limit = 200): T[] {
  return [...(known ?? []).slice(1 - limit), added];
}
