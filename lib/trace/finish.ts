// Decides which work becomes a span now.
import type { Adapter } from '../../adapters/contract.ts';
import { abandon, endWork, forgetOld, markSent, mayGoOn, runsInBackground } from './lifecycle.ts';
import { assignKnown } from './merge.ts';
import {
  ancestorsOf,
  CONFIRM_MS,
  IDLE_MS,
  openOf,
  parentOf,
  running,
  SETTLE_MS,
  turnOf,
  type Session,
  type Work,
} from './session.ts';
import type { Span } from './span.ts';
import { toSpan } from './to-span.ts';
import { rollUp, wholeTotals } from './usage.ts';

/** Agents give a stop hook this long before it must let the turn end or send it on. */
const STOP_HOOKS_MS = 10 * 60 * 1000;

/** Estimates a model call's cost in US dollars, if it can. */
export type Pricer = (call: Work) => number | undefined;

export interface Finishing {
  app: Adapter;
  price?: Pricer;
  /** In the turn scope the destination counts tokens on the turn, and not on the calls that its total includes. */
  tokensOnTurn?: boolean;
}

function isDue({ dueAt, parked }: Work, now: number): boolean {
  // A time far ahead means that the clock has stepped back. A damaged state file can give one that is no number.
  return !parked && dueAt !== undefined && !(now < dueAt && dueAt <= now + 5 * CONFIRM_MS);
}

/** Qwen Code can write its rows seconds late. A turn that has none yet waits while the one before lacks its last. */
function isAheadOfRows(session: Session, { type, state, transcribed, start }: Work): boolean {
  if (type !== 'turn' || state !== 'stopped' || transcribed) return false;
  return openOf(session, 'turn').some((other) => other.start < start && mayGoOn(other));
}

/** Whether ended work has to wait for something that may take any time. */
function awaitsEvent(session: Session, work: Work, now: number): boolean {
  if (runsInBackground(work)) return true;
  if (mayGoOn(work) || isAheadOfRows(session, work)) {
    const turn = turnOf(session, work);
    const endedWithTurn = turn && turn !== work && turn.state !== 'running' && !mayGoOn(turn) && work.end <= turn.end;
    // An agent writes a turn's end only when its stop hooks have returned. A hook that delivers in the foreground
    // would wait for what it is itself holding up, so the look that anyone waits for is brief.
    work.dueAt = Math.max(work.end, work.heard?.last ?? 0) + 2 * SETTLE_MS;
    return !endedWithTurn && now >= work.dueAt && now < work.dueAt + STOP_HOOKS_MS;
  }
  // Claude Code 2.0 names a subagent only in the result of the call that started it.
  if (work.type === 'subagent' && work.transcribed && work.spawnedBy === undefined) {
    return running(session, 'tool').some(
      (call) => call.start <= work.start && parentOf(session, call) === parentOf(session, work),
    );
  }
  // Sent only once, a turn waits for its background work.
  if (work.type !== 'turn' || session.scope !== 'turn' || !work.background) return false;
  const subagents = openOf(session, 'subagent').filter((each) => turnOf(session, each) === work);
  return subagents.some((subagent) => subagent.state === 'running' || awaitsEvent(session, subagent, now));
}

function reviewWaits(session: Session, now: number): void {
  const heardUntil = session.root.heard?.last ?? Infinity;
  for (const work of session.open) {
    // Its parent waits for it, so it needs a time even if a damaged state file has lost that.
    if (work.state !== 'running') work.dueAt ??= now;
    work.parked = (work.state !== 'running' && awaitsEvent(session, work, now)) || undefined;
    // The hook for an end that the transcript gave first has the truer times, and is due until a later one has come.
    if (work.state !== 'ended' || work.transcribed !== 'ended' || work.status !== 'ok' || work.type === 'llm') continue;
    const isHookDue = !work.heard?.end && heardUntil < work.end && !work.superseded && session.root.state === 'running';
    work.dueAt = isHookDue ? work.end + CONFIRM_MS : Math.min(work.dueAt ?? now, work.end + SETTLE_MS);
  }
  // A reply in several rows has no mark on its last, so it ends with its parent.
  for (const call of running(session, 'llm').filter(({ status }) => status)) {
    const parent = parentOf(session, call);
    if (parent && (isDue(parent, now) || !session.open.has(parent))) endWork(call, false, now - SETTLE_MS);
  }
}

/** The work that is due, children first, and the turns whose totals may still grow. */
function dueWork(session: Session, now: number, holdsCalls: boolean): { due: Work[]; growing: Set<Work> } {
  const lineages = new Map([...session.open].map((work) => [work, ancestorsOf(session, work)]));
  const waiting = new Set<Work>();
  const growing = new Set<Work>();
  for (const [work, ancestors] of lineages) {
    for (const above of isDue(work, now) ? [] : ancestors) {
      // A parent waits for children that are about to finish.
      const inBackground = work.type === 'subagent' && above.background;
      const isAwaited = work.end <= above.end + CONFIRM_MS || (inBackground && session.scope === 'turn');
      if (work.state !== 'running' && !work.parked && isAwaited) waiting.add(above);
      if (work.type === 'llm' || inBackground) growing.add(above);
    }
  }
  const due = new Set([...lineages.keys()].filter((work) => isDue(work, now) && !waiting.has(work)));
  for (const work of holdsCalls ? due : []) {
    const turn = work.type === 'llm' && turnOf(session, work);
    if (turn && session.open.has(turn) && !due.has(turn)) work.parked = due.delete(work);
  }
  const depthOf = (work: Work): number => lineages.get(work)?.length ?? 0;
  return { due: [...due].sort((a, b) => depthOf(b) - depthOf(a)), growing };
}

/** A total that is short, or could still change, would be a wrong number. */
function lacksCalls(session: Session, turn: Work): boolean {
  const isUnconfirmed = turn.state === 'stopped' && turn.transcribed === 'begun';
  return (
    turn.state === 'abandoned' || isUnconfirmed || !!turn.partial || session.transcripts.some(({ error }) => error)
  );
}

/** The session's span has the first prompt and the last reply. */
function summarise({ root }: Session, { content }: Work): void {
  if (content)
    root.content = assignKnown(
      { ...root.content },
      { prompt: root.content?.prompt ?? content.prompt, response: content.response },
    );
}

function finishWork(session: Session, { app, price, tokensOnTurn }: Finishing, now: number): Span[] {
  const holdsCalls = session.scope === 'turn' && !!tokensOnTurn;
  const { due, growing } = dueWork(session, now, holdsCalls);
  const spans: Span[] = [];
  for (const work of due) {
    if (price && work.type === 'llm' && work.usage && work.costUsd === undefined) {
      work.costUsd = price(work);
      work.estimated = true;
    }
    const ancestors = ancestorsOf(session, work);
    const inTurnTotal = rollUp(session, work, ancestors) || undefined;
    if (work.type === 'turn') {
      summarise(session, work);
      // Where tokens count on the turn or on its calls, the turn cannot take only some of them.
      const isShort =
        growing.has(work) || lacksCalls(session, work) || (holdsCalls && work.lacks?.some((key) => key !== 'cost'));
      Object.assign(work, isShort ? { usage: undefined, costUsd: undefined } : wholeTotals(work));
      for (const span of isShort ? spans : []) if (span.turnId === work.id) span.inTurnTotal = undefined;
    }
    spans.push(toSpan(session, work, app, inTurnTotal));
    markSent(session, work, ancestors);
  }
  return spans;
}

/** The spans that are complete at `now`, parents first. */
export function finish(session: Session, how: Finishing, now: number): Span[] {
  const { root } = session;
  if (now - root.end > IDLE_MS) abandon(session, now - CONFIRM_MS);
  if (session.waitUntil !== undefined) return [];
  // A transcript can bring up unfinished work after the session's end.
  if (root.state !== 'running' && session.transcripts.length > 0) abandon(session, now);
  reviewWaits(session, now);
  const spans = finishWork(session, how, now);
  const rootEnds = isDue(root, now);
  if (rootEnds) root.dueAt = undefined;
  forgetOld(session);

  // Future AGI's charts count every copy of the session's span.
  const isFirst = !session.rootSent && spans.length > 0;
  const hasNews = rootEnds || spans.some(({ type }) => type === 'turn' || (type !== 'llm' && root.state !== 'running'));
  if (session.scope === 'session' && (isFirst || (session.rootSent && hasNews))) {
    for (const turn of isFirst ? openOf(session, 'turn') : []) summarise(session, turn);
    spans.push(toSpan(session, root, how.app));
    session.rootSent = true;
  }
  return spans.reverse();
}

/** The session and its open work as they stand, for someone who is watching. */
export function spansSoFar(session: Session, app: Adapter): Span[] {
  const hasRoot = session.scope === 'session' && (session.rootSent || session.open.size > 0);
  return [...(hasRoot ? [session.root] : []), ...session.open].map((work) => {
    const span = toSpan(session, work, app);
    if (work.state === 'running') span.attributes['coding_agent.open'] = true;
    return span;
  });
}

export function nextDue(session: Session): number | undefined {
  if (session.waitUntil !== undefined) return session.waitUntil;
  const times = [session.root, ...session.open].flatMap(({ dueAt, parked }) => (parked ? [] : (dueAt ?? [])));
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
}

export function isOver(session: Session): boolean {
  return session.root.state !== 'running' && nextDue(session) === undefined && session.open.size === 0;
}
