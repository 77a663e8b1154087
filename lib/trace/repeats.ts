// Tells a second delivery of an event that has no id from a new event that looks the same. Pure.
import type { StoredEvent } from '../privacy/content.ts';
import type { Session } from './session.ts';

const MAX_RECENT = 64;
/** Two hooks registered for one event start within this time of each other. */
const SAME_DELIVERY_MS = 50;
/** No hook is over this soon, so two that start so close together were not run one after the other. */
const AT_ONCE_MS = 15;
/** The user's copy of the script and a project's may also be run in turn, with other hooks between them. */
const OTHER_COPY_MS = 10_000;

export function isRepeat(session: Session, event: StoredEvent, at: number, copy: string | undefined): boolean {
  if (event.id !== undefined || event.type === 'session' || event.phase === 'note') return false;
  const { type, phase, match, distinct, turn, agent, durationMs } = event;
  const signature = [type, phase, match, distinct, turn, agent, durationMs].join();
  const windowMs = event.at !== undefined ? 0 : distinct ? AT_ONCE_MS : SAME_DELIVERY_MS;
  const alike = session.recent.filter((seen) => seen.signature === signature);
  const twin = distinct && alike.find((seen) => seen.copy !== copy && Math.abs(seen.at - at) <= OTHER_COPY_MS);
  if (twin) session.recent = session.recent.filter((seen) => seen !== twin);
  if (twin || alike.some((seen) => Math.abs(seen.at - at) <= windowMs)) return true;
  session.recent = [...session.recent.slice(-MAX_RECENT), { signature, at, copy }];
  return false;
}
