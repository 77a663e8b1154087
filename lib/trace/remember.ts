// What a session keeps of work that was sent. Pure.
import { allOpen, ancestorsOf, isParent, keyOf, type Session, type Work } from './session.ts';

/** Sent work is remembered so that a repeated event makes no second span, and late work finds its parent. */
const REMEMBERED = { calls: 500, parents: 200 };
/** Sorting them is costly, so some more may gather first. */
const FORGET_ABOVE = 1000;

/** What late events need to know of work that was sent. */
function remnantOf(work: Work): Work {
  const { type, id, start, end, seenAt, hook, ended, turn, agent, spawnedBy } = work;
  const remnant = { type, id, start, end, seenAt, hook, ended, turn, agent, spawnedBy };
  if (!isParent(work)) return remnant;
  const { callId, name, number, background, heard, forgottenUntil, partial, cutOff, aliases } = work;
  return { callId, name, number, background, heard, forgottenUntil, partial, cutOff, aliases, ...remnant };
}

export function markSent(session: Session, work: Work): void {
  const key = keyOf(work);
  const correctable = work.ended === 'incomplete' && session.scope === 'session';
  session.open.delete(key);
  session.sent.set(key, correctable ? { ...work, dueAt: undefined, sentBefore: true } : remnantOf(work));
}

export function forgetOld(session: Session): void {
  if (session.sent.size <= FORGET_ABOVE) return;
  const left = { ...REMEMBERED };
  const needed = new Set(allOpen(session).flatMap((work) => ancestorsOf(session, work)));
  const lastSeen = (work: Work): number => work.seenAt ?? work.end;
  // By time and not as sent: a call that its hook reported can go out ahead of older calls, with rows still to come.
  for (const work of [...session.sent.values()].reverse().sort((a, b) => lastSeen(b) - lastSeen(a))) {
    const kind = isParent(work) ? 'parents' : 'calls';
    if (left[kind]-- > 0 || needed.has(work)) continue;
    const [parent] = kind === 'calls' ? ancestorsOf(session, work) : [];
    if (parent) parent.forgottenUntil = Math.max(parent.forgottenUntil ?? 0, lastSeen(work));
    session.sent.delete(keyOf(work));
  }
}

/** Leaves what a resumed session needs: its ids and counters, and no content. */
export function dropContent(session: Session): void {
  for (const work of [session.root, ...session.sent.values()]) work.content = undefined;
  // The hook that a note describes may resume the session.
  session.notes = session.notes.filter(({ at = 0, content }) => at > session.root.end && !content);
  session.recent = [];
  session.standIns = undefined;
}
