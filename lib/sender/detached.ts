// The sender that hooks start in the background.
import { loadSettings, type Settings } from '../settings/settings.ts';
import { claimsIn, isOwn, OwnClaim } from '../state/lock.ts';
import { allParcelsIn } from '../state/outbox.ts';
import { routesOf, type Route } from '../state/routes.ts';
import { isSenderHere } from '../state/senders.ts';
import { log } from '../system/log.ts';
import { attempt, errorMessage } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import { sweep } from './leftovers.ts';
import { Sender } from './sender.ts';

/** Long enough to span the pause between most turns, since starting again costs a hook more time. */
const LINGER_MS = 45_000;
const GATHER_MS = 1000;
/** With open work or failing delivery but no new event. The next hook or `flush` carries on from there. */
const PATIENCE_MS = 60 * 60 * 1000;

function isFinished({ intake, busyAt, settings }: Sender, { folder }: Route): boolean {
  // With tracing off we stay only to pass over what transcripts get meanwhile, which must not be traced later.
  if (settings.disabledBy && !intake?.hasOpenWork()) return true;
  const quietMs = Math.abs(Date.now() - busyAt);
  if (quietMs < LINGER_MS) return false;
  // Whoever else has the intake may yet queue spans for us.
  const hasWork = !intake || intake.hasOpenWork() || allParcelsIn(folder).length > 0;
  return !hasWork || quietMs > PATIENCE_MS;
}

/** Hooks that run at once may each start a sender. Only the one with the queue stays. */
function isSpare({ folder }: Route): boolean {
  const others = claimsIn(folder).filter((claim) => !isOwn(claim));
  const senders = others.filter(isSenderHere).map(({ pid }) => pid);
  return others.some(({ role, isHere, pid }) => role === 'owner' && isHere && senders.includes(pid));
}

/** Returns whether a hook's event arrived as it was leaving. */
async function serve(route: Route, settings: Settings): Promise<boolean> {
  const presence = new OwnClaim(route.folder, 'sender');
  const sender = new Sender(route, settings, { deadline: Infinity, lagMs: SETTLE_MS, gatherMs: GATHER_MS });
  let finished = false;
  try {
    // Another sender may be sweeping the same files.
    attempt(() => sweep(settings));
    while (!finished && presence.stands() && (sender.courier || !isSpare(route))) {
      await sender.step();
      finished = isFinished(sender, route);
      if (!finished) await sender.pause();
    }
  } finally {
    await sender.stop();
    presence.withdraw();
  }
  // A hook stores its event and then looks for us; we leave and then look for events. One sees the other.
  return finished && !sender.settings.disabledBy && sender.hasNewRecords();
}

export async function runDetachedSender(routeId: string): Promise<void> {
  const settings = loadSettings();
  const route = routesOf(settings).find(({ id }) => id === routeId);
  if (!route) return;
  try {
    while (await serve(route, settings));
  } catch (error) {
    log(settings.options.logFile, 'sender', { destination: route.destination.name, error: errorMessage(error) });
    process.exit(1);
  }
}
