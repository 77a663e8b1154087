// The sender's second half: what to send next, and when. A parcel leaves the queue only when it was accepted.
//
// A status code does not say whether a span, the size of a request or the backend is at fault, so we try it out.
// A failing request is halved down to one span, and then other spans go first. Only a span that fails both before
// and after others were accepted is set aside.
import type { Outcome } from '../delivery/contract.ts';
import type { Settings } from '../settings/settings.ts';
import { bytesOf, countSpans, MAX_BATCH, type Parcel } from '../state/outbox.ts';
import type { Route } from '../state/routes.ts';
import { attempt } from '../system/node.ts';
import { combine, type Batch } from '../trace/span.ts';
import type { Prepare } from './outgoing.ts';
import { DAMAGED, Queue } from './queue.ts';
import { recordOutcome, request, UNENCODABLE } from './request.ts';

const RETRY = { firstMs: 500, longestMs: 60_000 };
const OFFER_AGAIN = { firstMs: 5000, longestMs: 10 * 60_000 };
const LONGEST_WAIT_MS = 15 * 60_000;
/** About four seconds at 256 kbit/s. A request that times out may still arrive, and so double its spans. */
const FIRST_REQUEST_BYTES = 64 * 1024;
/** This many different spans that fail in a row point to the key or the backend. */
const CONVINCING_FAILURES = 4;
/** A machine that has just woken may have no network yet. */
const EXPIRE_AFTER_FAILING_MS = 10 * 60_000;

type Failure = Outcome & { kind: 'retry' };

function backoffMs({ firstMs, longestMs }: typeof RETRY, failures: number): number {
  return Math.min(firstMs * 2 ** failures, longestMs) * (0.75 + Math.random() / 2);
}

const isSuspect = (outcome: Outcome): boolean =>
  outcome.kind === 'refused' || (outcome.kind === 'retry' && !!outcome.suspect);

export class Courier {
  readonly queue: Queue;
  /** Set while delivery is failing. */
  failure: Failure | undefined;
  private failures = 0;
  private failingSince = Infinity;
  private retryAt = 0;
  private maxBytes: number;

  private acceptedRequests = 0;
  /** The files of spans that failed on their own, each with `acceptedRequests` as it was then. Latest last. */
  private readonly suspects = new Map<string, number>();
  /** How many of them have failed since a request was last accepted. */
  private loneFailures = 0;
  private hasTriedAll = false;
  /** `acceptedRequests` when the backend first called a request bad, since which we are looking for its bad span. */
  private refusedAt = Infinity;

  /** Spans that were set aside and are to be offered at once. */
  private toOffer: Parcel[] = [];
  private offerAt = Date.now() + OFFER_AGAIN.firstMs;
  private failedOffers = 0;

  constructor({ folder, destination }: Route) {
    this.queue = new Queue(folder);
    this.maxBytes = destination.send ? MAX_BATCH.bytes : FIRST_REQUEST_BYTES;
  }

  offerSetAside(): void {
    this.toOffer = [...this.queue.setAside];
  }

  hasWaiting(): boolean {
    const { waiting, setAside } = this.queue;
    return waiting.length > 0 || (this.toOffer.length > 0 && setAside.length > 0);
  }

  /** Until the next request. Infinite if there is nothing to send. */
  waitMs(): number {
    const { waiting, setAside } = this.queue;
    if (waiting.length + setAside.length === 0) return Infinity;
    // A new span need not wait for one that keeps failing, and may be what shows that one to be at fault.
    if (waiting.length > 0 ? this.hasTriedAll && this.untried().length > 0 : this.toOffer.length > 0) return 0;
    const ms = (waiting.length > 0 ? this.retryAt : this.offerAt) - Date.now();
    // A time too far ahead means that the clock has stepped back.
    return ms > LONGEST_WAIT_MS ? 0 : Math.max(ms, 0);
  }

  /** For what kept a request from being made at all. */
  fail(detail: string, route: Route): void {
    const failure: Failure = { kind: 'retry', detail, lasting: true };
    this.hasTriedAll = false;
    this.toOffer = [];
    this.backOff(failure);
    this.offerAt = this.retryAt;
    recordOutcome(failure, [], route, this.retryAt);
  }

  private backOff(failure: Failure, ms = backoffMs(RETRY, this.failures++)): void {
    this.retryAt = Date.now() + Math.max(ms, Math.min(failure.afterMs ?? 0, LONGEST_WAIT_MS));
    this.failure = failure;
    this.failingSince = Math.min(this.failingSince, Date.now());
  }

  /** Makes one request. */
  async deliver(route: Route, settings: Settings, prepare: Prepare): Promise<void> {
    this.hasTriedAll = false;
    const isOffer = this.queue.waiting.length === 0;
    const { parcels, batches } = this.load(isOffer ? this.nextOffer() : this.nextWaiting(), prepare);
    if (!batches[0]) return;
    const combined = combine(batches);
    const startedAt = performance.now();
    const outcome = await request(combined, route, settings, batches[0].options);
    if (outcome.kind === 'delivered') {
      this.queue.settle(parcels, combined);
      this.speedUp(parcels, (route.target.timeoutMs ?? settings.timeoutMs) / (performance.now() - startedAt));
      if (isOffer) this.offerAt = 0;
    } else if (isOffer) {
      if (!isSuspect(outcome)) this.toOffer = [];
      this.offerAt = Date.now() + backoffMs(OFFER_AGAIN, ++this.failedOffers);
      this.queue.dropExpired(parcels);
    } else if (outcome.kind === 'retry' && !outcome.suspect) this.backOff(outcome);
    else this.narrowDown(parcels, outcome);

    if (Date.now() - this.failingSince > EXPIRE_AFTER_FAILING_MS) this.queue.dropExpired(this.queue.waiting);
    recordOutcome(outcome, combined, route, this.failure && this.retryAt);
  }

  private untried(): Parcel[] {
    return this.queue.waiting.filter(({ file }) => this.suspects.get(file) !== this.acceptedRequests);
  }

  private nextOffer(): Parcel[] {
    const { setAside } = this.queue;
    const asked = this.toOffer.shift();
    const { file } = asked ?? setAside[this.failedOffers % setAside.length] ?? {};
    return setAside.filter((parcel) => parcel.file === file);
  }

  /** The parcels to choose from, of which the first fits in a request. */
  private nextWaiting(): Parcel[] {
    for (;;) {
      const untried = this.untried();
      // A firewall that blocks one span often blocks its neighbours, so every other try is from the far end.
      const parcels = this.loneFailures % 2 === 1 ? untried.slice(-1) : untried;
      const [first] = parcels;
      if (!first) {
        const order = [...this.suspects.keys()];
        return this.queue.waiting.toSorted((a, b) => order.indexOf(a.file) - order.indexOf(b.file)).slice(0, 1);
      }
      if (first.spans <= 1 || first.bytes <= this.maxBytes) return parcels;
      this.queue.split(first);
    }
  }

  /** As many as fit in one request and share a dump and a log. */
  private load(candidates: Parcel[], prepare: Prepare): { parcels: Parcel[]; batches: Batch[] } {
    const parcels: Parcel[] = [];
    const batches: Batch[] = [];
    let [spans, bytes] = [0, 0];
    for (const parcel of candidates) {
      const first = batches[0]?.options;
      if (first && (spans + parcel.spans > MAX_BATCH.spans || bytes + parcel.bytes > this.maxBytes)) break;
      const queued = this.queue.read(parcel);
      const batch = queued && attempt(() => prepare(queued, parcel));
      if (!batch || batch instanceof Error || typeof batch === 'string') {
        this.queue.drop([parcel], typeof batch === 'string' ? batch : DAMAGED);
        continue;
      }
      if (first && (first.dumpFile !== batch.options.dumpFile || first.logFile !== batch.options.logFile)) break;
      parcels.push(parcel);
      batches.push(batch);
      spans += parcel.spans;
      bytes += parcel.bytes;
    }
    return { parcels, batches };
  }

  /** `slack` is how many times the accepted request would have fitted in the timeout. */
  private speedUp(parcels: Parcel[], slack: number): void {
    this.acceptedRequests++;
    for (const { file } of parcels) this.suspects.delete(file);
    this.recover();
    if (this.queue.waiting.length === 0) this.refusedAt = Infinity;
    // Requests grow only while their size is what holds spans back, and only to half the timeout.
    if (this.queue.waiting.length === 0 || slack <= 2) return;
    const grown = Math.max(this.maxBytes, bytesOf(parcels)) * Math.min(slack / 2, 2);
    this.maxBytes = Math.min(grown, MAX_BATCH.bytes);
  }

  private recover(): void {
    this.failure = undefined;
    this.failingSince = Infinity;
    this.failures = this.loneFailures = this.retryAt = 0;
  }

  private narrowDown(parcels: Parcel[], outcome: Outcome): void {
    const failure: Failure = { kind: 'retry', detail: outcome.detail };
    this.maxBytes = bytesOf(parcels) / 2;
    if (outcome.kind === 'refused') this.refusedAt = Math.min(this.refusedAt, this.acceptedRequests);
    const [parcel] = parcels;
    if (!parcel || countSpans(parcels) > 1) return this.backOff(failure, 0);

    const failedAt = this.suspects.get(parcel.file) ?? this.acceptedRequests;
    this.suspects.delete(parcel.file);
    if (Math.min(failedAt, this.refusedAt) < this.acceptedRequests || outcome === UNENCODABLE) {
      // Offered once more straight away, since a backend may also fail at random.
      this.toOffer.push(this.queue.putAside(parcel));
      this.refusedAt = Infinity;
      return this.recover();
    }
    this.suspects.set(parcel.file, failedAt);
    this.hasTriedAll = this.untried().length === 0;
    const isConvincing = ++this.loneFailures >= CONVINCING_FAILURES || this.hasTriedAll;
    failure.lasting = isConvincing && (outcome.kind !== 'retry' || outcome.lasting);
    this.backOff(failure, this.loneFailures === 1 && !this.hasTriedAll ? 0 : undefined);
  }
}
