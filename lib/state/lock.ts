// Who is at work in a folder. Each process keeps empty files named `<pid>@<place>.<role>` in its senders folder.
import { makeFolder, modifiedAt, namesIn, PRIVATE_FILE, remove, watchNames } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { attempt, fs, path, sleep } from '../system/node.ts';

const HEARTBEAT_MS = 2500;
/** A process that is seen to run may only be busy, so it gets longer. Not for ever: its id may be in use again. */
const SILENT_MS = { running: 60_000, stopped: 10_000, unseen: 10_000, exited: 0 };
/** For a process that was itself taken for dead. Two that are both slow would otherwise keep ousting each other. */
const OUSTED_PATIENCE_MS = 5 * 60_000;

/** A `sender` is running for the route, the `owner` holds the lock, and one that is `waiting` asks for it. */
type Role = 'sender' | 'owner' | 'waiting';

export interface Claim {
  pid: number;
  /** A process id means nothing in another container, on another host or after a reboot. */
  isHere: boolean;
  role: string;
  file: string;
}

let place: string | undefined;

function thisPlace(): string {
  if (place) return place;
  const onLinux = attempt(
    () => fs.readlinkSync('/proc/self/ns/pid') + fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'),
  );
  return (place = fingerprint(onLinux instanceof Error ? process.getBuiltinModule('node:os').hostname() : onLinux));
}

export function claimsIn(folder: string): Claim[] {
  return namesIn(path.join(folder, 'senders')).flatMap((name) => {
    const [who = '', role] = name.split('.');
    // Version 0.1 named no place.
    const [pid, where = thisPlace()] = who.split('@');
    if (!role || !(Number(pid) > 0)) return [];
    return { pid: Number(pid), isHere: where === thisPlace(), role, file: path.join(folder, 'senders', name) };
  });
}

export function addClaim(folder: string, role: Role, pid = process.pid): string {
  const file = path.join(folder, 'senders', `${pid}@${thisPlace()}.${role}`);
  makeFolder(path.dirname(file));
  fs.writeFileSync(file, '', { mode: PRIVATE_FILE });
  return file;
}

function stateOf({ pid, isHere }: Claim): keyof typeof SILENT_MS {
  if (!isHere) return 'unseen';
  if (attempt(() => process.kill(pid, 0)) instanceof Error) return 'exited';
  const stat = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  // Linux gives it after the program's name, which is in brackets.
  const state = typeof stat === 'string' && stat[stat.lastIndexOf(') ') + 2];
  // In a container with no init, nobody reaps a killed sender.
  return state === 'Z' ? 'exited' : state === 'T' ? 'stopped' : 'running';
}

export function isLive(claim: Claim): boolean {
  return Math.abs(Date.now() - (modifiedAt(claim.file) ?? 0)) < SILENT_MS[stateOf(claim)];
}

export function isOwn({ pid, isHere }: Claim): boolean {
  return isHere && pid === process.pid;
}

/** A claim of this process, which touches it every few seconds to show that it lives. */
export class OwnClaim {
  private readonly file: string;
  private readonly heartbeat: NodeJS.Timeout;

  constructor(folder: string, role: Role) {
    this.file = addClaim(folder, role);
    const touch = (): void => fs.utimesSync(this.file, new Date(), new Date());
    this.heartbeat = setInterval(() => attempt(touch), HEARTBEAT_MS).unref();
  }

  /** False if another process took us for dead, or the state folder was deleted. */
  stands(): boolean {
    return fs.existsSync(this.file);
  }

  withdraw(): void {
    clearInterval(this.heartbeat);
    remove(this.file);
  }
}

/** Each process announces itself and then looks for others, so two can never both believe that they are alone. */
export class Lock {
  private owner: OwnClaim | undefined;
  private waiting: OwnClaim | undefined;
  private watcher: { close(): void } | undefined;
  /** When each silent claim was first seen in its present state. */
  private readonly silences = new Map<string, number>();
  private patienceMs = HEARTBEAT_MS + 1000;

  constructor(
    private readonly folder: string,
    /** Called while the lock is held, when another process may have asked for it. */
    private readonly onClaim?: () => void,
  ) {}

  /** With `insist`, asks the owner to let go. Without it, gives way to any process that has asked. */
  tryAcquire(insist: boolean): boolean {
    if (this.owner && !this.isHeld()) this.patienceMs = OUSTED_PATIENCE_MS;
    this.letGo();
    if (insist) this.waiting ??= new OwnClaim(this.folder, 'waiting');
    if ((!insist && this.isWanted()) || this.isClaimedAs('owner')) return false;
    this.owner = new OwnClaim(this.folder, 'owner');
    if (this.isClaimedAs('owner')) this.letGo();
    else {
      this.stopWaiting();
      this.watcher = this.onClaim && watchNames(path.join(this.folder, 'senders'), this.onClaim);
    }
    return this.owner !== undefined;
  }

  /** Asks the owner to let go, and waits for that until the deadline. */
  async acquire(deadline = 0): Promise<boolean> {
    while (!this.tryAcquire(true) && Date.now() < deadline) await sleep(5 + Math.random() * 25);
    this.stopWaiting();
    return this.isHeld();
  }

  isHeld(): boolean {
    return this.owner?.stands() ?? false;
  }

  isWanted(): boolean {
    return this.isClaimedAs('waiting');
  }

  release(): void {
    this.stopWaiting();
    this.letGo();
  }

  private letGo(): void {
    this.watcher?.close();
    this.owner?.withdraw();
    this.watcher = this.owner = undefined;
  }

  private stopWaiting(): void {
    this.waiting?.withdraw();
    this.waiting = undefined;
  }

  /** Removing a dead owner's file also tells it to stop, should it wake. */
  private isClaimedAs(role: Role): boolean {
    const others = claimsIn(this.folder).filter((claim) => !isOwn(claim));
    const dead = others.filter(
      (claim) => !isLive(claim) && (stateOf(claim) === 'exited' || this.hasMissedHeartbeat(claim)),
    );
    for (const { file } of dead) remove(file);
    return others.some((claim) => claim.role === role && !dead.includes(claim));
  }

  /** A living process also looks silent after the machine has slept, or when its host's clock differs from ours. */
  private hasMissedHeartbeat({ file }: Claim): boolean {
    const state = `${file} ${modifiedAt(file)}`;
    const since = this.silences.get(state) ?? performance.now();
    this.silences.set(state, since);
    return performance.now() - since > this.patienceMs;
  }
}
