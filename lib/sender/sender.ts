// Drives one route's intake and courier while this process holds its lock.
import type { FSWatcher } from 'node:fs';
import { loadSettings, type Settings } from '../settings/settings.ts';
import { completeCommit } from '../state/commit.ts';
import { readHealth, updateHealth } from '../state/health.ts';
import { inboxFolder } from '../state/inbox.ts';
import type { Lock } from '../state/lock.ts';
import type { Parcel } from '../state/outbox.ts';
import { routesOf, type Route } from '../state/routes.ts';
import { failingRole, sendersFolder } from '../state/senders.ts';
import { makeFolder } from '../system/files.ts';
import { errorMessage, fs } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import type { Batch } from '../trace/span.ts';
import { Courier } from './courier.ts';
import { resolveUser } from './identity.ts';
import { Intake } from './intake.ts';
import { narrowBatch } from './queued-content.ts';

const LIMITS_EVERY_MS = 60_000;
const LOOK_MS = { busy: 1000, idle: 9000 };

export interface Manner {
  /** How far behind the clock events are taken in. */
  lagMs: number;
  /** Spans queued before this time are narrowed to this process's own content setting. */
  narrowBefore: number;
  /** New events wait until this long after the last step, so that a burst shares one write and one request. */
  gatherMs?: number;
}

/** Left to itself V8 lets the garbage of a large backlog grow to several times what is in use. */
function saveMemory(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=25 --semi-space-growth-factor=1');
}

function watchNames(folder: string, changed: () => void): FSWatcher | undefined {
  try {
    return fs.watch(folder, (type) => type === 'rename' && changed()).on('error', () => undefined);
  } catch {
    // Out of watches: the next look finds the same files a little later.
    return undefined;
  }
}

export class Sender {
  readonly courier: Courier;
  intake: Intake;
  /** The last time that there was something to do. */
  busyAt = Date.now();
  /** The last step failed, as it does on a full disk. */
  isStuck = false;
  request: Promise<void> | undefined;
  private inboxWatcher: FSWatcher | undefined;
  private readonly claimsWatcher: FSWatcher | undefined;
  private limitsCheckedAt = 0;
  private dropped = 0;
  private steppedAt = 0;
  private wake: (afterMs: number) => void = () => undefined;

  constructor(
    private route: Route,
    public settings: Settings,
    private readonly lock: Lock,
    private readonly manner: Manner,
  ) {
    completeCommit(route.folder);
    this.intake = new Intake(route, settings);
    this.courier = new Courier(route.folder, (batch, parcel) => this.prepare(batch, parcel));
    makeFolder(inboxFolder(route.folder));
    this.claimsWatcher = watchNames(sendersFolder(route.folder), () => this.wake(0));
  }

  /** Only until its first change, since a step then follows, and waking us costs each hook time. */
  private watchInbox(): void {
    this.inboxWatcher ??= watchNames(inboxFolder(this.route.folder), () => {
      this.inboxWatcher?.close();
      this.inboxWatcher = undefined;
      this.wake(this.gathering());
    });
  }

  /** Takes in what has settled, and starts a request if one is due. */
  step(closeAll = false): void {
    const now = Date.now();
    this.steppedAt = process.uptime() * 1000;
    this.watchInbox();
    try {
      const parcels = this.intake.step(now - this.manner.lagMs, closeAll);
      this.courier.add(parcels);
      if (this.intake.hasBacklog()) saveMemory();
      this.isStuck = false;
      if (parcels.length > 0 || this.intake.nextWork() !== undefined) this.busyAt = now;
    } catch (error) {
      this.recover(error);
    }
    if (this.request) return;
    if (Math.abs(now - this.limitsCheckedAt) > LIMITS_EVERY_MS) {
      this.limitsCheckedAt = now;
      this.courier.enforceLimits(now);
    }
    if (this.courier.queue.length > 0 && this.courier.isDue(now)) this.startRequest();
  }

  /** Whether every event that is here has gone as far as it can. */
  isSettled(): boolean {
    return !this.isStuck && this.intake.nextWork() === undefined;
  }

  /** Until there may be something to do. Nothing watches a transcript, so open work gets frequent looks. */
  pause(): Promise<void> {
    const now = Date.now();
    const nextWork = this.intake.nextWork();
    const isIdle = this.inboxWatcher && !this.isStuck && !this.intake.hasOpenWork() && this.courier.queue.length === 0;
    const waits = [isIdle ? LOOK_MS.idle : LOOK_MS.busy];
    // Past due means that it waits on a transcript or a child, which is worth a look now and then.
    if (nextWork !== undefined) {
      const untilDue = Math.min(Math.max(nextWork + this.manner.lagMs - now, 25), SETTLE_MS);
      waits.push(this.intake.hasBacklog() ? 0 : Math.max(untilDue, this.gathering()));
    }
    if (!this.request && this.courier.queue.length > 0) waits.push(this.courier.retryAt - now);
    return new Promise((resolve) => {
      const timers: NodeJS.Timeout[] = [];
      let soonest = Infinity;
      // Always by a timer: a step inside the watcher's callback would feed it more events, and starve requests.
      this.wake = (afterMs) => {
        const at = process.uptime() * 1000 + afterMs;
        if (at > soonest - 1) return;
        soonest = at;
        timers.push(setTimeout(() => resolve(timers.forEach(clearTimeout)), afterMs));
      };
      this.wake(Math.max(Math.min(...waits), 0));
    });
  }

  private gathering(): number {
    return Math.max(this.steppedAt + (this.manner.gatherMs ?? 0) - process.uptime() * 1000, 0);
  }

  /** Lets a request that is under way end, because cutting it off could deliver its spans twice. */
  async stop(): Promise<void> {
    this.inboxWatcher?.close();
    this.claimsWatcher?.close();
    await this.request;
  }

  /** What is decided only when a batch is about to leave. */
  private prepare(queued: Batch, parcel: Parcel): Batch {
    const ownKinds = parcel.createdAt < this.manner.narrowBefore ? this.settings.options.content : undefined;
    const batch = narrowBatch(queued, this.settings, [this.intake.kindsOf(queued), ownKinds]);
    batch.options.labels.user = resolveUser(batch.options.labels.user);
    batch.resource['coding_agent.spans_dropped'] = this.dropped;
    return batch;
  }

  private async deliver(): Promise<void> {
    // The user may have corrected a key, narrowed content or turned tracing off since we started.
    this.settings = loadSettings();
    if (this.settings.disabledBy) throw new Error('tracing was turned off');
    this.route = routesOf(this.settings).find(({ id }) => id === this.route.id) ?? this.route;
    this.dropped = readHealth(this.route.folder).dropped;
    await this.courier.deliver(this.route, this.settings);
    this.lock.showFailing(this.courier.failure && failingRole(this.route, this.settings));
  }

  private startRequest(): void {
    this.request = this.deliver()
      .catch((error) => this.courier.backOff({ kind: 'retry', detail: errorMessage(error) }))
      .finally(() => {
        this.request = undefined;
        this.wake(this.courier.queue.length > 0 ? 0 : this.gathering());
      });
  }

  /** What is in memory may be ahead of the disk, so start again from the disk. */
  private recover(error: unknown): void {
    this.isStuck = true;
    updateHealth(this.route.folder, (health) => (health.lastError = { at: Date.now(), message: errorMessage(error) }));
    completeCommit(this.route.folder);
    this.intake = new Intake(this.route, this.settings);
    this.courier.reload();
  }
}
