// Decides which ended work becomes a span now. Pure.
import type { Adapter } from '../../adapters/contract.ts';
import { abandon, awaitTranscripts } from './close.ts';
import { describe } from './describe.ts';
import { forgetOld, markSent } from './remember.ts';
import {
  allOpen,
  ancestorsOf,
  CONFIRM_MS,
  IDLE_MS,
  isOpen,
  running,
  turnOf,
  type Session,
  type Work,
} from './session.ts';
import type { Span } from './span.ts';
import { rollUp } from './totals.ts';

/** Estimates a model call's cost in US dollars, if it can. */
export type Pricer = (call: Work) => number | undefined;

function isDue({ dueAt }: Work, now: number): boolean {
  // A time far ahead means that the clock has stepped back.
  return dueAt !== undefined && (dueAt <= now || dueAt > now + 5 * CONFIRM_MS);
}

/** A reply in several rows has no mark on its last, so it ends with its parent. */
function endReplies(session: Session, now: number): void {
  for (const call of running(session, 'llm').filter(({ status }) => status)) {
    const [parent] = ancestorsOf(session, call);
    if (parent && (isDue(parent, now) || !isOpen(session, parent)))
      Object.assign(call, { ended: 'reported', dueAt: now });
  }
}

function finishWork(session: Session, app: Adapter, now: number, price?: Pricer): Span[] {
  const open = allOpen(session).map((work) => ({ work, ancestors: ancestorsOf(session, work) }));
  const waiting = new Set<Work>();
  const stillGrowing = new Set<Work>();
  for (const { work, ancestors } of open.filter(({ work }) => !isDue(work, now))) {
    for (const above of ancestors) {
      const inBackground = work.type === 'subagent' && above.background;
      // A parent waits for children that are about to finish. Sent only once, it waits for background work too.
      const isFinishing = work.ended && work.end <= above.end + CONFIRM_MS;
      if (isFinishing || (inBackground && session.scope === 'turn')) waiting.add(above);
      if (inBackground || (!work.ended && work.type === 'llm')) stillGrowing.add(above);
    }
  }

  const due = open.filter(({ work }) => isDue(work, now) && !waiting.has(work));
  due.sort((a, b) => b.ancestors.length - a.ancestors.length);
  return due.map(({ work, ancestors }) => {
    if (price && work.usage && work.costUsd === undefined)
      Object.assign(work, { costUsd: price(work), estimated: true });
    const inTurnTotal = rollUp(session, work, ancestors) || undefined;
    // A total that could still change would be a wrong number.
    const isUnconfirmed = work.ended === 'provisional' && work.heard !== undefined && work.transcribed;
    const isPartial =
      session.scope === 'session' &&
      (work.ended === 'incomplete' || isUnconfirmed || work.partial || stillGrowing.has(work));
    const shown = isPartial ? { ...work, totals: undefined, totalCostUsd: undefined } : work;
    const span = describe(session, shown, ancestors, app);
    span.inTurnTotal = inTurnTotal;
    markSent(session, work);
    if (work.type === 'turn') session.notes = session.notes.filter((note) => (note.at ?? 0) > work.end);
    return span;
  });
}

/** The spans that are complete at `now`, parents first. */
export function finish(session: Session, app: Adapter, now: number, price?: Pricer): Span[] {
  const { root } = session;
  if (now - root.end > IDLE_MS) abandon(session, now - CONFIRM_MS);
  if (session.waitUntil !== undefined) return [];
  // A transcript can bring up unfinished work after the session's end.
  if (root.ended && session.transcripts.length > 0) abandon(session, now);
  awaitTranscripts(session, now);
  endReplies(session, now);
  const spans = finishWork(session, app, now, price);
  const rootEnds = isDue(root, now);
  if (rootEnds) root.dueAt = undefined;
  forgetOld(session);
  if (session.scope === 'session' && (spans.length > 0 || (rootEnds && session.rootSent))) {
    spans.push(describe(session, root, [], app));
    session.rootSent = true;
  }
  return spans.reverse();
}

export function nextDue(session: Session): number | undefined {
  if (session.waitUntil !== undefined) return session.waitUntil;
  // Only an event can free a turn that waits for background work, so nobody should wait for its time.
  const held = session.scope === 'turn' ? running(session, 'subagent').map((work) => turnOf(session, work)) : [];
  const times = [session.root, ...session.open.values()]
    .filter((work) => !(work.background && held.includes(work)))
    .flatMap(({ dueAt }) => dueAt ?? []);
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
}

export function isOver(session: Session): boolean {
  return session.root.ended !== undefined && nextDue(session) === undefined && session.open.size === 0;
}
