// A route's outbox and the spans that were set aside, for the process that holds its lock.
import { commit, completeCommit, type Changes } from '../state/commit.ts';
import { noteLoss } from '../state/health.ts';
import { countSpans, MAX_AGE_MS, MAX_QUEUE_BYTES, pack, parcelsIn, type Parcel } from '../state/outbox.ts';
import { move, readJson, remove } from '../system/files.ts';
import { attempt, path } from '../system/node.ts';
import type { Batch, Span } from '../trace/span.ts';

export const DAMAGED = 'a queued file was damaged';

const nameOf = ({ file }: Parcel): string => path.basename(file);
const keyOf = ({ traceId, spanId }: Span): string => traceId + spanId;

export class Queue {
  /** Oldest first. */
  waiting: Parcel[] = [];
  setAside: Parcel[] = [];
  /** Files that could not be deleted, and must not be sent again. */
  private readonly undeleted = new Set<string>();

  constructor(private readonly folder: string) {
    this.reload();
  }

  /** Other processes add to the outbox. */
  reload(): void {
    completeCommit(this.folder);
    for (const file of this.undeleted) this.delete(file);
    const isThere = ({ file }: Parcel): boolean => !this.undeleted.has(file);
    this.waiting = parcelsIn(this.folder, 'outbox').filter(isThere);
    this.setAside = parcelsIn(this.folder, 'refused').filter(isThere);
  }

  /** Undefined if the file is damaged. */
  read({ file }: Parcel): Batch | undefined {
    const batch = readJson<Batch>(path.join(this.folder, file));
    return Array.isArray(batch?.spans) && batch.spans.length > 0 && batch.spans.every(Boolean) ? batch : undefined;
  }

  /** Replaces a parcel with its halves. */
  split(parcel: Parcel): void {
    const batch = this.read(parcel);
    if (batch) this.replace(parcel, batch, true);
    else this.drop([parcel], DAMAGED);
  }

  putAside(parcel: Parcel): Parcel {
    const file = `refused/${nameOf(parcel)}`;
    move(path.join(this.folder, parcel.file), path.join(this.folder, file));
    this.reload();
    return { ...parcel, file };
  }

  /** Takes out what was accepted, and any older copy of its spans, which would replace the newer at the backend. */
  settle(parcels: Parcel[], batches: Batch[]): void {
    this.discard(parcels);
    const sent = new Set(batches.flatMap(({ spans }) => spans.map(keyOf)));
    const [first = ''] = parcels.map(nameOf);
    for (const parcel of [...this.setAside, ...this.waiting].filter((other) => nameOf(other) < first)) {
      const batch = this.read(parcel);
      const spans = batch?.spans.filter((span) => !sent.has(keyOf(span))) ?? [];
      if (batch && spans.length < batch.spans.length) this.replace(parcel, { ...batch, spans });
    }
  }

  dropOverflow(): void {
    let bytes = 0;
    const newestFirst = [...this.setAside, ...this.waiting].reverse();
    const overflow = newestFirst.filter((parcel) => (bytes += parcel.bytes) > MAX_QUEUE_BYTES);
    this.drop(overflow, 'the queue reached its size limit');
  }

  dropExpired(parcels: Parcel[]): void {
    const expired = parcels.filter(({ createdAt }) => Date.now() - createdAt > MAX_AGE_MS);
    this.drop(expired, 'they could not be delivered in 14 days');
  }

  drop(parcels: Parcel[], reason: string): void {
    if (parcels.length === 0) return;
    this.discard(parcels);
    noteLoss(this.folder, countSpans(parcels), `${countSpans(parcels)} spans were dropped: ${reason}`);
  }

  private replace(parcel: Parcel, batch: Batch, split = false): void {
    const parts = pack(batch, parcel.createdAt, parcel.serial, split);
    const changes: Changes = new Map([[parcel.file, null]]);
    for (const [{ file }, text] of parts) changes.set(file, text);
    commit(this.folder, changes);
    this.reload();
  }

  private discard(parcels: Parcel[]): void {
    const gone = new Set(parcels.map(({ file }) => file));
    for (const file of gone) this.delete(file);
    this.waiting = this.waiting.filter(({ file }) => !gone.has(file));
    this.setAside = this.setAside.filter(({ file }) => !gone.has(file));
  }

  private delete(file: string): void {
    if (attempt(() => remove(path.join(this.folder, file)))) this.undeleted.add(file);
    else this.undeleted.delete(file);
  }
}
