// One process at a time works on a route. Each announces itself and then looks for others,
// so two can never both believe that they are alone.
import { remove } from '../system/files.ts';
import { attempt, fs, sleep } from '../system/node.ts';
import { addClaim, claimsIn, isLive, isRunning, type Claim } from './senders.ts';

const HEARTBEAT_MS = 2500;

export class Lock {
  private readonly files = new Map<string, string>();
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(private readonly routeFolder: string) {}

  /** With a deadline, asks the owner to leave and waits for that. Without one, gives way to any owner. */
  async acquire(deadline?: number): Promise<boolean> {
    this.heartbeat ??= setInterval(() => this.touch(), HEARTBEAT_MS).unref();
    const role = deadline === undefined ? 'starting' : 'waiting';
    this.add(role);
    await this.allowForSleep();
    for (; ; await sleep(5 + Math.random() * 25)) {
      if (!this.others('owner')) {
        this.add('owner');
        const alone = !this.others('owner');
        this.drop(alone ? role : 'owner');
        if (alone) return true;
      } else if (deadline === undefined || Date.now() > deadline) {
        this.release();
        return false;
      }
    }
  }

  /** False if another process took us for dead, or the state folder was deleted. */
  isHeld(): boolean {
    return fs.existsSync(this.files.get('owner') ?? '');
  }

  isWanted(): boolean {
    return this.others('waiting');
  }

  /** Shows hooks that delivery is failing under these settings, or that it no longer is. */
  showFailing(role: string | undefined): void {
    for (const shown of this.files.keys()) if (shown.startsWith('failing-') && shown !== role) this.drop(shown);
    if (role && !this.files.has(role) && this.isHeld()) this.add(role);
  }

  release(): void {
    clearInterval(this.heartbeat);
    this.heartbeat = undefined;
    for (const role of this.files.keys()) this.drop(role);
    // The hook that started us may have announced us too.
    for (const claim of claimsIn(this.routeFolder)) if (claim.pid === process.pid) remove(claim.file);
  }

  private add(role: string): void {
    this.files.set(role, addClaim(this.routeFolder, role));
  }

  private drop(role: string): void {
    const file = this.files.get(role);
    this.files.delete(role);
    if (file) remove(file);
  }

  private touch(): void {
    const now = new Date();
    for (const file of this.files.values()) attempt(() => fs.utimesSync(file, now, now));
  }

  private foreignClaims(): Claim[] {
    return claimsIn(this.routeFolder).filter(({ pid }) => pid !== process.pid);
  }

  /** Removing a silent owner's file also tells it to stop, should it wake. */
  private livingClaims(): Claim[] {
    return this.foreignClaims().filter((claim) => {
      const live = isLive(claim);
      if (!live) remove(claim.file);
      return live;
    });
  }

  private others(role: string): boolean {
    return this.livingClaims().some((claim) => claim.role === role);
  }

  private async allowForSleep(): Promise<void> {
    // After the machine has slept, a living owner looks silent until its next heartbeat.
    const isSilent = (claim: Claim): boolean => claim.role === 'owner' && isRunning(claim) && !isLive(claim);
    if (this.foreignClaims().some(isSilent)) await sleep(HEARTBEAT_MS + 500);
  }
}
