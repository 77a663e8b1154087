// Drives a route's intake and courier, each while this process holds its lock. Another route's sender may hold the
// intake's, since routes share their open work, and `flush` borrows both.
import { loadSettings, type Settings } from '../settings/settings.ts';
import { noteError } from '../state/health.ts';
import { inboxFolder, recordsIn } from '../state/inbox.ts';
import { Lock } from '../state/lock.ts';
import { routeTo, type Route } from '../state/routes.ts';
import { makeFolder, watchNames } from '../system/files.ts';
import { errorMessage } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import { Courier } from './courier.ts';
import { Intake } from './intake.ts';
import { takeOver } from './leftovers.ts';
import { preparer } from './outgoing.ts';

const LIMITS_EVERY_MS = 60_000;
const LOOK_MS = { busy: 1000, idle: 9000 };
/** Between tries at a lock. The wait varies, so that two processes do not keep meeting. */
const LOCK_LOOK_MS = { insisting: 20, standingBy: 500 };

export interface Manner {
  /** For waiting on other processes. */
  deadline: number;
  /** How far behind the clock events are taken in. */
  lagMs: number;
  /** A command sends no more than its user's settings allow. A hook's settings speak only for its own session. */
  narrowsAll?: boolean;
  /** New events wait until this long after the last step, so that a burst shares one write and one request. */
  gatherMs?: number;
  /** Someone is waiting for us, so the locks are asked for and kept. */
  insists?: boolean;
  /** Offer every span that was set aside. */
  offersSetAside?: boolean;
  /** Other accounts' folders, whose work and spans become this route's. */
  adopts?: string[];
}

/** Left to itself V8 lets the garbage of a large backlog grow to several times what is in use. */
function saveMemory(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=25 --semi-space-growth-factor=1');
}

export class Sender {
  courier: Courier | undefined;
  intake: Intake | undefined;
  /** The last time that there was something to do. */
  busyAt = Date.now();
  request: Promise<void> | undefined;
  /** The last step failed, as it does on a full disk. */
  private isStuck = false;
  /** The route as the files give it now, or why there is none. */
  private latest: Route | string;
  /** At the start, and whenever the files have had our sessions traced in another folder. */
  private mayHaveWorkElsewhere = true;
  private workLock: Lock;
  private readonly queueLock: Lock;
  private inboxWatcher: { close(): void } | undefined;
  private limitsCheckedAt = 0;
  private wokeAt = -Infinity;
  private wake: (afterMs: number) => void = () => undefined;

  constructor(
    private route: Route,
    public settings: Settings,
    private readonly manner: Manner,
  ) {
    this.latest = route;
    this.workLock = new Lock(route.workFolder, () => this.wake(0));
    this.queueLock = new Lock(route.folder, () => this.wake(0));
  }

  /** Takes in what has settled, and starts a request if one is due. */
  async step(closeAll = false): Promise<void> {
    this.rereadSettings();
    if (this.mayHaveWorkElsewhere) {
      this.mayHaveWorkElsewhere = false;
      this.intake = undefined;
      await takeOver(this.route, this.workLock, this.manner.deadline, this.manner.adopts);
    }
    try {
      this.trace(closeAll);
      this.isStuck = false;
    } catch (error) {
      // What is in memory may be ahead of the disk, so start again from the disk.
      this.intake = undefined;
      this.isStuck = true;
      noteError(this.route.workFolder, errorMessage(error));
    }
    if (this.settings.disabledBy) return this.leaveQueue();
    // Two that insist take the locks in the same order, or each could end up waiting for the other's.
    if (!this.request && (!this.manner.insists || this.workLock.isHeld())) this.send();
  }

  /** Whether every event that is here has gone as far as it can. */
  isSettled(): boolean {
    return this.intake !== undefined && this.intake.nextWork() === undefined;
  }

  /** Whether the inbox holds a file that no step has seen. */
  hasNewRecords(): boolean {
    return this.intake?.hasNewRecords() ?? recordsIn(this.route.workFolder).length > 0;
  }

  /** Until there may be something to do. Nothing watches a transcript, so open work gets frequent looks. */
  async pause(): Promise<void> {
    const { intake, courier, manner } = this;
    const isIdle = this.inboxWatcher && intake?.hasOpenWork() === false && !courier?.hasWaiting();
    const waits = [isIdle ? LOOK_MS.idle : LOOK_MS.busy];
    if (!courier || (!intake && !this.isStuck)) {
      waits.push(LOCK_LOOK_MS[manner.insists ? 'insisting' : 'standingBy'] * (0.5 + Math.random()));
    }
    const nextWork = intake?.nextWork();
    // Past due means that it waits on a transcript or a child, which is worth a look now and then.
    if (nextWork !== undefined) {
      const untilDue = Math.min(Math.max(nextWork + manner.lagMs - Date.now(), 25), SETTLE_MS);
      waits.push(intake?.hasBacklog() ? 0 : Math.max(untilDue, this.gathering()));
    }
    if (courier && !this.request) waits.push(courier.waitMs());
    await new Promise<void>((resolve) => {
      const timers: NodeJS.Timeout[] = [];
      let soonest = Infinity;
      // Always by a timer: a step inside the watcher's callback would feed it more events, and starve requests.
      this.wake = (afterMs) => {
        const at = performance.now() + afterMs;
        if (at > soonest - 1) return;
        soonest = at;
        timers.push(setTimeout(() => resolve(timers.forEach(clearTimeout)), afterMs));
      };
      this.wake(Math.min(...waits));
    });
    this.wokeAt = performance.now();
  }

  /** Lets a request that is under way end, because cutting it off could deliver its spans twice. */
  async stop(): Promise<void> {
    this.leaveWork();
    await this.request;
    this.queueLock.release();
  }

  /** The user may have corrected a key, narrowed content or turned tracing off since we started. */
  private rereadSettings(): void {
    const { account, destination, workFolder } = this.route;
    const wasOurs = typeof this.latest !== 'string' && this.latest.account === account;
    this.settings = loadSettings();
    this.latest = routeTo(destination, this.settings);
    if (typeof this.latest === 'string') return;
    if (this.latest.account !== account) {
      // Ours still gets its own spans, with the keys that we had.
      const { contentOffBy, onlyApps } = this.latest.target;
      this.route = { ...this.route, target: { ...this.route.target, contentOffBy, onlyApps } };
      return;
    }
    this.route = { ...this.latest, id: this.route.id, folder: this.route.folder };
    this.mayHaveWorkElsewhere ||= !wasOurs || this.route.workFolder !== workFolder;
    if (this.route.workFolder === workFolder) return;
    this.leaveWork();
    this.workLock = new Lock(this.route.workFolder, () => this.wake(0));
  }

  /** The worker that a lock allows. It starts afresh whenever another process may have had the lock. */
  private underLock<T>(lock: Lock, worker: T | undefined, start: () => T): T | undefined {
    const insists = this.manner.insists ?? false;
    if (lock.isHeld() && (insists || !lock.isWanted())) return worker ?? start();
    return lock.tryAcquire(insists) ? start() : undefined;
  }

  private trace(closeAll: boolean): void {
    this.intake = this.underLock(this.workLock, this.intake, () => {
      makeFolder(inboxFolder(this.route.workFolder));
      return new Intake(this.route, {
        settings: () => this.settings,
        routesWithKeys: () => (typeof this.latest === 'string' ? [this.route] : [this.route, this.latest]),
        isLockHeld: () => this.workLock.isHeld(),
        takesAllSpans: this.manner.adopts !== undefined,
      });
    });
    if (!this.intake) return this.unwatchInbox();
    // Only until its first change, since a step then follows, and waking us costs each hook time.
    this.inboxWatcher ??= watchNames(inboxFolder(this.route.workFolder), () => {
      this.unwatchInbox();
      this.wake(Math.max(this.gathering(), this.manner.lagMs));
    });
    const hasQueued = this.intake.step(Date.now() - this.manner.lagMs, closeAll);
    if (this.intake.hasBacklog()) saveMemory();
    if (hasQueued || this.intake.nextWork() !== undefined) this.busyAt = Date.now();
  }

  private unwatchInbox(): void {
    this.inboxWatcher?.close();
    this.inboxWatcher = undefined;
  }

  private leaveWork(): void {
    this.unwatchInbox();
    this.workLock.release();
  }

  private leaveQueue(): void {
    if (this.request) return;
    this.queueLock.release();
    this.courier = undefined;
  }

  private send(): void {
    const courier = this.underLock(this.queueLock, this.courier, () => {
      const started = new Courier(this.route);
      if (this.manner.offersSetAside) started.offerSetAside();
      return started;
    });
    this.courier = courier;
    if (!courier) return;
    courier.queue.reload();
    if (Math.abs(Date.now() - this.limitsCheckedAt) > LIMITS_EVERY_MS) {
      this.limitsCheckedAt = Date.now();
      courier.queue.dropOverflow();
    }
    if (courier.waitMs() > 0) return;
    this.request = this.deliver(courier)
      .catch((error) => courier.fail(errorMessage(error), this.route))
      .finally(() => {
        this.request = undefined;
        this.wake(courier.hasWaiting() ? 0 : this.gathering());
      });
  }

  private async deliver(courier: Courier): Promise<void> {
    const { route, settings, latest, manner } = this;
    if (typeof latest === 'string') throw new Error(latest);
    if (courier.hasWaiting() && !courier.failure) this.busyAt = Date.now();
    await courier.deliver(route, settings, preparer(route, settings, manner.narrowsAll));
  }

  private gathering(): number {
    return Math.max(this.wokeAt + (this.manner.gatherMs ?? 0) - performance.now(), 0);
  }
}
