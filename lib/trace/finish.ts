// Decides which ended work becomes a span now, and forgets what is no longer needed. Pure.
import type { Adapter, Usage } from '../../adapters/contract.ts';
import { abandon, awaitTranscripts } from './close.ts';
import { describe } from './describe.ts';
import {
  allOpen,
  ancestorsOf,
  CONFIRM_MS,
  IDLE_MS,
  isOpen,
  isParent,
  keyOf,
  running,
  turnOf,
  type Session,
  type Work,
} from './session.ts';
import type { Span } from './span.ts';

/** Sent work is remembered so that a repeated event makes no second span, and late work finds its parent. */
const REMEMBERED = { calls: 500, parents: 200 };
const FORGET_ABOVE = 1000;

/** Estimates a model call's cost in US dollars, if it can. */
export type Pricer = (call: Work) => number | undefined;

function isDue({ dueAt }: Work, now: number): boolean {
  // A time far ahead means that the clock has stepped back.
  return dueAt !== undefined && (dueAt <= now || dueAt > now + 5 * CONFIRM_MS);
}

function addUsage(sum: Usage | undefined, usage: Usage): Usage {
  const add = (key: keyof Usage): number | undefined =>
    usage[key] === undefined ? sum?.[key] : usage[key] + (sum?.[key] ?? 0);
  return {
    input: add('input'),
    output: add('output'),
    cacheRead: add('cacheRead'),
    cacheWrite: add('cacheWrite'),
    reasoning: add('reasoning'),
  };
}

/** Returns whether a model call's figures went into its turn's total. */
function rollUp(session: Session, work: Work, ancestors: Work[]): boolean {
  const [parent] = ancestors;
  if (work.type === 'tool' && parent?.type === 'subagent' && !work.sentBefore) {
    parent.toolCount = (parent.toolCount ?? 0) + 1;
  }
  const turn = work.type === 'turn' ? work : ancestors.at(-1);
  if (turn?.type !== 'turn') return false;
  if (work.skill && !turn.skills?.includes(work.skill)) turn.skills = [...(turn.skills ?? []), work.skill];
  if (work.type === 'subagent' && !work.transcribed && turn.transcribed) turn.partial = true;
  if (work.type !== 'llm') return false;
  if (work.usage) turn.totals = addUsage(turn.totals, work.usage);
  if (work.costUsd !== undefined) turn.totalCostUsd = (turn.totalCostUsd ?? 0) + work.costUsd;
  else if (work.usage) turn.unpriced = true;
  turn.estimated ||= work.estimated;
  return isOpen(session, turn);
}

/** What late events need to know of work that was sent. */
function remnantOf(work: Work): Work {
  const { type, id, start, end, seenAt, hook, ended, turn, agent, spawnedBy } = work;
  const remnant = { type, id, start, end, seenAt, hook, ended, turn, agent, spawnedBy };
  if (!isParent(work)) return remnant;
  const { callId, name, number, background, heard, forgottenUntil, partial, cutOff, aliases } = work;
  return { callId, name, number, background, heard, forgottenUntil, partial, cutOff, aliases, ...remnant };
}

function markSent(session: Session, work: Work): void {
  const key = keyOf(work);
  const correctable = work.ended === 'incomplete' && session.scope === 'session';
  session.open.delete(key);
  session.sent.set(key, correctable ? { ...work, dueAt: undefined, sentBefore: true } : remnantOf(work));
}

function forgetOld(session: Session): void {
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

function finishWork(session: Session, app: Adapter, now: number, price?: Pricer): Span[] {
  for (const call of running(session, 'llm').filter(({ status }) => status)) {
    // A reply in several rows has no mark on its last.
    const [parent] = ancestorsOf(session, call);
    if (parent && (isDue(parent, now) || !isOpen(session, parent)))
      Object.assign(call, { ended: 'reported', dueAt: now });
  }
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
  const spans = finishWork(session, app, now, price);
  const rootEnds = isDue(root, now);
  if (rootEnds) root.dueAt = undefined;
  if (session.sent.size > FORGET_ABOVE) forgetOld(session);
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

/** Leaves what a resumed session needs: its ids and counters, and no content. */
export function dropContent(session: Session): void {
  for (const work of [session.root, ...session.sent.values()]) work.content = undefined;
  // The hook that a note describes may resume the session.
  session.notes = session.notes.filter(({ at = 0, content }) => at > session.root.end && !content);
  session.recent = [];
  session.standIns = undefined;
}
