// Delivery while someone waits for it: `flush`, and hooks under FI_HOOK_SYNC.
import type { Settings } from '../settings/settings.ts';
import { allParcelsIn } from '../state/outbox.ts';
import type { Route } from '../state/routes.ts';
import { ensureSender } from '../state/senders.ts';
import { SETTLE_MS } from '../trace/session.ts';
import { Sender, type Manner } from './sender.ts';

export interface Drain extends Manner {
  /** First close open work as incomplete. */
  closeAll?: boolean;
  /** Give up at the first failure that calls for a wait, even one that a retry might cure. */
  oneAttempt?: boolean;
}

function isDone(sender: Sender, { oneAttempt }: Drain): boolean {
  const { courier, request } = sender;
  if (!courier || request || !sender.isSettled()) return false;
  return !courier.hasWaiting() || (courier.waitMs() > 0 && Boolean(oneAttempt || courier.failure?.lasting));
}

/** Works on the route's work and on one of its account's queues, until nothing is left or it has to give up. */
export async function drain(route: Route, settings: Settings, how: Drain, folder = route.folder): Promise<boolean> {
  const sender = new Sender({ ...route, folder }, settings, { ...how, insists: true });
  try {
    for (let toClose = how.closeAll; Date.now() < how.deadline && !sender.settings.disabledBy; await sender.pause()) {
      await sender.step();
      if (toClose && sender.isSettled()) {
        await sender.step(true);
        toClose = false;
      }
      if (isDone(sender, how)) break;
    }
  } finally {
    await sender.stop();
    const hasWork = !sender.isSettled() || sender.hasNewRecords() || (sender.intake?.hasOpenWork() && !settings.sync);
    if (hasWork || allParcelsIn(route.folder).length > 0) ensureSender(route, settings);
  }
  return sender.isSettled() && sender.courier?.queue.waiting.length === 0;
}

/** For a machine that vanishes with the agent. Nothing is left to settle, because the agent waits for each hook. */
export async function deliverNow(routes: Route[], settings: Settings): Promise<void> {
  const how = { lagMs: -2 * SETTLE_MS, deadline: Date.now() + settings.timeoutMs, oneAttempt: true };
  await Promise.all(routes.map((route) => drain(route, settings, how)));
}
