// Batches that wait for a destination. A file's name gives its order, age and size, so counting reads no file.
import { makeFolder, namesIn, randomName, replaceFile } from '../system/files.ts';
import { path } from '../system/node.ts';
import type { Batch } from '../trace/span.ts';
import type { Route } from './routes.ts';

export const MAX_AGE_MS = 14 * 24 * 60 * 60 * 1000;
export const MAX_QUEUE_BYTES = 256 * 1024 * 1024;
/** For one request. A single span may be larger. */
export const MAX_BATCH = { spans: 500, bytes: 1024 * 1024 };

export interface Parcel {
  /** Relative to the route's folder. */
  file: string;
  createdAt: number;
  /** Sorts parcels of the same millisecond. */
  serial: string;
  spans: number;
  bytes: number;
}

export function parcelsIn(routeFolder: string, shelf: 'outbox' | 'refused'): Parcel[] {
  return namesIn(path.join(routeFolder, shelf))
    .sort()
    .flatMap((name) => {
      const [, createdAt, serial, spans, bytes] = /^(\d+)-(\w+)-(\d+)-(\d+)\.json$/.exec(name) ?? [];
      if (!serial) return [];
      return {
        file: `${shelf}/${name}`,
        createdAt: Number(createdAt),
        serial,
        spans: Number(spans),
        bytes: Number(bytes),
      };
    });
}

export function allParcelsIn(routeFolder: string): Parcel[] {
  return [...parcelsIn(routeFolder, 'outbox'), ...parcelsIn(routeFolder, 'refused')];
}

export function countSpans(parcels: Parcel[]): number {
  return parcels.reduce((sum, { spans }) => sum + spans, 0);
}

export function bytesOf(parcels: Parcel[]): number {
  return parcels.reduce((sum, { bytes }) => sum + bytes, 0);
}

let packed = 0;

/** A batch as parcels that each fit in a request, with their text. With `split`, as at least two. */
export function pack(
  batch: Batch,
  createdAt = Date.now(),
  serial = `${String(packed++).padStart(8, '0')}p${randomName()}x`,
  split = false,
): [Parcel, string][] {
  const text = JSON.stringify(batch);
  const spans = batch.spans.length;
  const bytes = Buffer.byteLength(text);
  if (spans <= 1 || (!split && spans <= MAX_BATCH.spans && bytes <= MAX_BATCH.bytes)) {
    const file = `outbox/${createdAt}-${serial}-${spans}-${bytes}.json`;
    return spans === 0 ? [] : [[{ file, createdAt, serial, spans, bytes }, text]];
  }
  const halves = [batch.spans.slice(0, spans >> 1), batch.spans.slice(spans >> 1)];
  return halves.flatMap((half, index) => pack({ ...batch, spans: half }, createdAt, serial + index));
}

/** Queues spans that are finished already. It needs no lock. */
export function enqueue({ folder }: Route, batches: Batch[]): void {
  makeFolder(path.join(folder, 'outbox'));
  for (const [{ file }, text] of batches.flatMap((batch) => pack(batch))) replaceFile(path.join(folder, file), text);
}
