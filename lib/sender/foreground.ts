// Delivery while someone waits for it: `flush`, and hooks under FI_HOOK_SYNC.
import type { Settings } from '../settings/settings.ts';
import { Lock } from '../state/lock.ts';
import type { Route } from '../state/routes.ts';
import { ensureSender } from '../state/senders.ts';
import { SETTLE_MS } from '../trace/session.ts';
import { Sender, type Manner } from './sender.ts';

export interface Drain extends Manner {
  deadline: number;
  /** First close open work as incomplete. */
  closeAll?: boolean;
  /** Give up at the first failure, even one that a retry might cure. */
  oneAttempt?: boolean;
  /** Runs once the route is ours, before its files are read. */
  prepare?(): Promise<void>;
}

/** Takes the route over from its sender and works until nothing is left, or until it has to give up. */
export async function drain(route: Route, settings: Settings, how: Drain): Promise<boolean> {
  const lock = new Lock(route.folder);
  if (!(await lock.acquire(how.deadline))) return false;
  let sender: Sender | undefined;
  try {
    await how.prepare?.();
    sender = new Sender(route, settings, lock, how);
    const { courier } = sender;
    for (let toClose = how.closeAll; Date.now() < how.deadline && lock.isHeld(); await sender.pause()) {
      sender.step();
      if (toClose && sender.isSettled()) {
        sender.step(true);
        toClose = false;
      }
      const gaveUp = !sender.request && courier.failure && (courier.failure.lasting || how.oneAttempt);
      if (sender.isSettled() && (courier.queue.length === 0 || gaveUp)) break;
    }
    await sender.stop();
    return sender.isSettled() && courier.queue.length === 0;
  } finally {
    await sender?.stop();
    lock.release();
    const needsSender = sender && (sender.courier.queue.length > 0 || !sender.isSettled());
    if (needsSender || sender?.intake.hasNewRecords() || (sender?.intake.hasOpenWork() && !settings.sync)) {
      ensureSender(route, settings);
    }
  }
}

/** For a machine that vanishes with the agent. Nothing is left to settle, because the agent waits for each hook. */
export async function deliverNow(routes: Route[], settings: Settings): Promise<void> {
  const how = { lagMs: -2 * SETTLE_MS, narrowBefore: 0, deadline: Date.now() + settings.timeoutMs, oneAttempt: true };
  await Promise.all(routes.map((route) => drain(route, settings, how)));
}
