// The sender's second half: from the outbox to the destination. A parcel leaves only when it was accepted.
import type { Outcome } from '../delivery/contract.ts';
import { postOtlp } from '../delivery/http.ts';
import { encodeJson } from '../delivery/otlp.ts';
import type { Options } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { commit, type Changes } from '../state/commit.ts';
import { publicAddress, updateHealth, type Health } from '../state/health.ts';
import { countSpans, MAX_AGE_MS, MAX_BATCH, MAX_QUEUE_BYTES, pack, parcelsIn, type Parcel } from '../state/outbox.ts';
import type { Route } from '../state/routes.ts';
import { appendLine, makeFolder, PRIVATE_FILE, readJson, remove } from '../system/files.ts';
import { log } from '../system/log.ts';
import { errorCode, errorMessage, fs, path } from '../system/node.ts';
import { combine, type Batch } from '../trace/span.ts';

const BACKOFF = { firstMs: 500, longestMs: 60_000 };
const LONGEST_RETRY_AFTER_MS = 15 * 60 * 1000;
const TRACES_REMEMBERED = 20;

/** Trying again would not help a span that cannot, and it would hold up all those behind it. */
function canEncode(batches: Batch[], { destination }: Route): boolean {
  try {
    encodeJson(batches, destination);
    return true;
  } catch {
    return false;
  }
}

export class Courier {
  queue: Parcel[];
  retryAt = 0;
  /** Set while delivery is failing. */
  failure: (Outcome & { kind: 'retry' }) | undefined;
  private failures = 0;
  /** Halved on each refusal, to find the span at fault. */
  private maxParcels = Infinity;

  constructor(
    private readonly folder: string,
    /** Applies what has changed since the batch was queued. */
    private readonly prepare: (batch: Batch, parcel: Parcel) => Batch,
  ) {
    this.queue = parcelsIn(folder, 'outbox');
  }

  add(parcels: Parcel[]): void {
    for (const parcel of parcels) this.queue.push(parcel);
  }

  reload(): void {
    this.queue = parcelsIn(this.folder, 'outbox');
  }

  isDue(now: number): boolean {
    // A time too far ahead means that the clock has stepped back.
    return now >= this.retryAt || this.retryAt - now > LONGEST_RETRY_AFTER_MS;
  }

  backOff(failure: Outcome & { kind: 'retry' }): void {
    const backoffMs = Math.min(BACKOFF.firstMs * 2 ** this.failures++, BACKOFF.longestMs) * (0.75 + Math.random() / 2);
    this.retryAt = Date.now() + Math.max(backoffMs, Math.min(failure.afterMs ?? 0, LONGEST_RETRY_AFTER_MS));
    this.failure = failure;
  }

  /** Drops the oldest parcels that are past the age or size limit, and counts them. */
  enforceLimits(now: number): void {
    let bytes = 0;
    const all = [...parcelsIn(this.folder, 'refused'), ...this.queue];
    const dropped = all
      .reverse()
      .filter((parcel) => (bytes += parcel.bytes) > MAX_QUEUE_BYTES || now - parcel.createdAt > MAX_AGE_MS);
    if (dropped.length > 0) this.drop(dropped, 'the queue reached its age or size limit');
  }

  /** Makes one request. */
  async deliver(route: Route, settings: Settings): Promise<void> {
    const { parcels, batches } = this.load();
    const [first] = batches;
    if (!first) return;
    const combined = combine(batches);
    const outcome = await this.send(combined, route, settings, first.options);
    const spans = combined.reduce((sum, batch) => sum + batch.spans.length, 0);
    log(first.options.logFile, `request destination=${route.destination.name} spans=${spans} ${outcome.detail}`);

    if (outcome.kind === 'retry') this.backOff(outcome);
    else {
      this.failure = undefined;
      this.failures = 0;
      if (outcome.kind === 'refused') this.isolate(parcels);
      else {
        this.discard(parcels);
        this.maxParcels *= 2;
      }
    }
    updateHealth(this.folder, (health) => this.report(health, outcome, combined, route));
  }

  /** The next parcels that fit in one request and share a dump and a log. */
  private load(): { parcels: Parcel[]; batches: Batch[] } {
    const parcels: Parcel[] = [];
    const batches: Batch[] = [];
    let [spans, bytes] = [0, 0];
    for (const parcel of this.queue.slice(0, Math.min(this.maxParcels, MAX_BATCH.spans))) {
      const first = batches[0]?.options;
      if (first && (spans + parcel.spans > MAX_BATCH.spans || bytes + parcel.bytes > MAX_BATCH.bytes)) break;
      const batch = this.read(parcel);
      if (!batch) {
        this.drop([parcel], 'a queued file was damaged');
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

  /** Undefined if the file is damaged. */
  private read(parcel: Parcel): Batch | undefined {
    const batch = readJson<Batch>(path.join(this.folder, parcel.file));
    try {
      return batch?.spans.length ? this.prepare(batch, parcel) : undefined;
    } catch {
      return undefined;
    }
  }

  private async send(
    batches: Batch[],
    route: Route,
    settings: Settings,
    { dumpFile, logFile }: Options,
  ): Promise<Outcome> {
    const { destination, target, folder } = route;
    const dump = (body: string): void => {
      if (!dumpFile) return;
      try {
        if (fs.statSync(dumpFile, { throwIfNoEntry: false })?.isFile()) fs.chmodSync(dumpFile, PRIVATE_FILE);
        appendLine(dumpFile, body);
      } catch (error) {
        const message = `the dump file cannot be written: ${errorMessage(error)}`;
        log(logFile, 'sender', { error: message });
        updateHealth(this.folder, (health) => (health.lastError = { at: Date.now(), message }));
      }
    };
    try {
      if (!route.dryRun)
        return await (destination.send ?? postOtlp)({ batches, destination, target, settings, folder, dump });
      dump(encodeJson(batches, destination));
      return { kind: 'delivered', detail: 'dry-run' };
    } catch (error) {
      if (!canEncode(batches, route)) return { kind: 'refused', detail: 'error="a span cannot be encoded"' };
      return { kind: 'retry', detail: `error=${errorCode(error) ?? 'internal'}`, lasting: true };
    }
  }

  /** Narrows a refusal down to one span, which is then kept aside so that the others can go. */
  private isolate(parcels: Parcel[]): void {
    const [parcel, another] = parcels;
    this.maxParcels = Math.ceil(parcels.length / 2);
    if (!parcel || another) return;
    const file = path.join(this.folder, parcel.file);
    const batch = readJson<Batch>(file);
    if (batch && batch.spans.length > 1) {
      const halves = pack(batch, parcel.createdAt, parcel.serial, true);
      const changes: Changes = new Map(halves.map(([half, text]) => [half.file, text]));
      commit(this.folder, changes.set(parcel.file, null));
      this.queue.splice(
        this.queue.findIndex(({ file }) => file === parcel.file),
        1,
        ...halves.map(([half]) => half),
      );
    } else if (batch) {
      makeFolder(path.join(this.folder, 'refused'));
      fs.renameSync(file, path.join(this.folder, 'refused', path.basename(file)));
      this.discard([parcel]);
    }
  }

  private discard(parcels: Parcel[]): void {
    const gone = new Set(parcels.map(({ file }) => file));
    for (const { file } of parcels) remove(path.join(this.folder, file));
    this.queue = this.queue.filter((parcel) => !gone.has(parcel.file));
  }

  private drop(parcels: Parcel[], reason: string): void {
    this.discard(parcels);
    updateHealth(this.folder, (health) => {
      health.dropped += countSpans(parcels);
      health.lastError = { at: Date.now(), message: `${countSpans(parcels)} spans were dropped: ${reason}` };
    });
  }

  private report(health: Health, outcome: Outcome, batches: Batch[], route: Route): void {
    const at = Date.now();
    health.endpoint = publicAddress(route.target.endpoint);
    health.failure = this.failure && { at, message: outcome.detail, retryAt: this.retryAt };
    if (outcome.kind !== 'delivered') {
      health.lastError = { at, message: outcome.detail };
      return;
    }
    if (outcome.problem) health.lastError = { at, message: outcome.problem };
    if (outcome.rejectedSpans) {
      health.dropped += outcome.rejectedSpans;
      health.lastError = {
        at,
        message: `the backend rejected ${outcome.rejectedSpans} spans of a request that it accepted`,
      };
    }
    const traces = batches.flatMap(({ app, spans }) => spans.map(({ traceId }) => ({ at, app, traceId })));
    if ((outcome.rejectedSpans ?? 0) >= traces.length) return;
    const newestLast = new Map([...health.delivered.reverse(), ...traces].map((trace) => [trace.traceId, trace]));
    health.delivered = [...newestLast.values()].sort((a, b) => b.at - a.at).slice(0, TRACES_REMEMBERED);
  }
}
