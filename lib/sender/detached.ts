// The sender that hooks start in the background.
import { loadSettings, type Settings } from '../settings/settings.ts';
import { Lock } from '../state/lock.ts';
import { routesOf, type Route } from '../state/routes.ts';
import { claimsIn, isLive, shouldReplace } from '../state/senders.ts';
import { log } from '../system/log.ts';
import { errorMessage } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import { Sender } from './sender.ts';
import { sweep } from './sweep.ts';

/** Long enough to span the pause between most turns, since starting again costs a hook more time. */
const LINGER_MS = 45_000;
const GATHER_MS = 400;
/** With open work or failing delivery but no new event. The next hook or `flush` carries on from there. */
const PATIENCE_MS = 60 * 60 * 1000;

function isFinished(sender: Sender): boolean {
  const hasWork = sender.intake.hasOpenWork() || sender.courier.queue.length > 0;
  const isDraining = sender.courier.queue.length > 0 && !sender.courier.failure;
  return !isDraining && Math.abs(Date.now() - sender.busyAt) > (hasWork ? PATIENCE_MS : LINGER_MS);
}

/** Returns whether a hook's event arrived as it was leaving. */
async function serve(route: Route, settings: Settings, lock: Lock): Promise<boolean> {
  const sender = new Sender(route, settings, lock, { lagMs: SETTLE_MS, narrowBefore: Date.now(), gatherMs: GATHER_MS });
  sweep(route, settings);
  let finished = false;
  while (lock.isHeld() && !sender.settings.disabledBy && !finished) {
    // Whoever asks us to leave may give up before a slow request ends, and then nobody would be left.
    if (lock.isWanted()) {
      if (!sender.request) break;
      await sender.request;
      continue;
    }
    sender.step();
    finished = isFinished(sender);
    if (!finished) await sender.pause();
  }
  await sender.stop();
  // A hook stores its event and then looks for us; we leave and then look for events. One sees the other.
  lock.release();
  return finished && sender.intake.hasNewRecords();
}

export async function runDetachedSender(routeId: string): Promise<void> {
  const settings = loadSettings();
  const route = routesOf(settings).find(({ id }) => id === routeId);
  if (!route) return;
  const lock = new Lock(route.folder);
  try {
    const replaces = shouldReplace(claimsIn(route.folder).filter(isLive), route, settings);
    while (
      (await lock.acquire(replaces ? Date.now() + PATIENCE_MS : undefined)) &&
      (await serve(route, settings, lock))
    );
  } catch (error) {
    log(settings.options.logFile, 'sender', { destination: route.destination.name, error: errorMessage(error) });
    lock.release();
    process.exit(1);
  }
}
