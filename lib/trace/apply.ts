// Finds the work that an event is about, or opens it. Pure: time comes in as an argument.
import type { StoredEvent } from '../privacy/content.ts';
import { abandon, closeEarlierWork } from './close.ts';
import { mergeFacts, mergeTimes } from './merge.ts';
import { applyNote, takeNotes } from './notes.ts';
import {
  addWork,
  ancestorsOf,
  find,
  HOOK_LAG_MS,
  isOpen,
  isParent,
  keyOf,
  NEXT_RUN,
  runAt,
  running,
  threadKey,
  turnAt,
  unended,
  type Session,
  type Work,
} from './session.ts';

const MAX_RECENT = 64;
/** Two hooks registered for one event start within this time of each other. */
const SAME_DELIVERY_MS = 50;
/** No hook is over this soon, so two that start so close together were not run one after the other. */
const AT_ONCE_MS = 15;
/** The user's copy of the script and a project's may also be run in turn, with other hooks between them. */
const OTHER_COPY_MS = 10_000;

export interface Arrival {
  clock: number;
  /** The hook's name. Absent for a transcript row. */
  hook?: string;
  copy?: string;
}

/** An id from the time, which a resumed session cannot repeat. */
function derivedId(session: Session, type: Work['type'], at: number): string {
  let id = `@${Math.round(at)}`;
  while (find(session, type, id)) id += '+';
  return id;
}

function namedTurn(session: Session, id: string, at: number): Work {
  if (id === session.earlyTurnId) session.earlyTurnId = undefined;
  return find(session, 'turn', id) ?? addWork(session, 'turn', id, at);
}

function place(session: Session, work: Work, event: StoredEvent, at: number): void {
  if (event.spawnedBy !== undefined && work.spawnedBy === undefined) {
    work.spawnedBy = event.spawnedBy;
    // The call may be reported only when it ends, which is after its subagent.
    if (!find(session, 'tool', work.spawnedBy)) {
      const call = addWork(session, 'tool', work.spawnedBy, at);
      place(session, call, { ...event, turn: event.turn ?? work.turn, spawnedBy: undefined }, at);
    }
  }
  if (event.agent !== undefined && work.agent === undefined) {
    if (!find(session, 'subagent', event.agent)) {
      const unannounced = addWork(session, 'subagent', event.agent, at);
      place(session, unannounced, { ...event, agent: undefined, spawnedBy: undefined }, at);
    }
    work.agent = event.agent;
  }
  if (work.agent !== undefined) work.turn = work.turnInferred = undefined;
  else if (event.turn !== undefined && (work.turn === undefined || work.turnInferred)) {
    work.turn = namedTurn(session, event.turn, at).id;
    work.turnInferred = undefined;
  } else if (work.turn === undefined) {
    let turn = turnAt(session, at);
    if (!turn && event.impliesTurn) {
      turn = addWork(session, 'turn', derivedId(session, 'turn', at), at);
      turn.implied = true;
    }
    work.turn = turn?.id;
    work.turnInferred = turn && true;
  }
}

function locateTurn(session: Session, event: StoredEvent, at: number): Work | undefined {
  const { id, phase } = event;
  const known = find(session, 'turn', id);
  if (phase === 'start') return namedTurn(session, id ?? derivedId(session, 'turn', at), at);
  if (known) return known;
  if (id === undefined) return turnAt(session, at);
  if (phase !== 'end') return namedTurn(session, id, at);

  // A stop can carry the id of the turn that interrupted it. It ends the open turn and leaves the id free.
  if (id === session.earlyTurnId) return undefined;
  const open = turnAt(session, at);
  // The turn that it interrupted may have just ended by itself.
  if ((open && !open.ended) || (event.status === 'aborted' && session.turnCount > 0)) session.earlyTurnId = id;
  return id === session.earlyTurnId ? open : namedTurn(session, id, at);
}

function locate(session: Session, event: StoredEvent, at: number): Work | undefined {
  const { type, id, match } = event;
  if (type === 'session') return session.root;
  if (type === 'turn') return locateTurn(session, event, at);
  const paired =
    id === undefined && event.phase !== 'start'
      ? unended(session, type).find((work) => work.match === match)
      : find(session, type, id);
  return paired ?? addWork(session, type, id ?? derivedId(session, type, at), at);
}

function isRepeat(session: Session, event: StoredEvent, at: number, copy: string | undefined): boolean {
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

/** Where the destination replaces a span, work that was given up on can be sent again when it is heard from. */
function reopen(session: Session, work: Work): boolean {
  if (isOpen(session, work)) return true;
  if (session.scope !== 'session' || work.ended !== 'incomplete' || work.type === 'llm') return false;
  session.sent.delete(keyOf(work));
  session.open.set(keyOf(work), work);
  return true;
}

function showActivity(session: Session, work: Work): void {
  const { root } = session;
  for (const above of ancestorsOf(session, work)) {
    if (above.type === 'subagent' && above.ended === 'incomplete' && work.end > above.end && reopen(session, above)) {
      above.ended = above.dueAt = undefined;
    }
    if (!isOpen(session, above)) continue;
    // A model call after a stop means that another hook refused the stop.
    if (above.ended === 'provisional' && work.type === 'llm' && work.start > above.end && !above.superseded) {
      above.ended = above.dueAt = above.status = undefined;
    }
    if (!above.ended || above.ended === 'incomplete') above.end = Math.max(above.end, work.end);
    if (!above.startRank && !above.sentBefore) above.start = Math.min(above.start, work.start);
  }
  if (!session.rootSent) root.start = Math.min(root.start, work.start);
  // Work that begins after the session's end means that it was resumed.
  if (root.ended && work.start > root.end) root.ended = root.dueAt = root.status = undefined;
  root.end = Math.max(root.end, work.end);
}

function applyToSession(session: Session, event: StoredEvent, at: number, clock: number): void {
  const { root } = session;
  if (event.phase === 'start' && at > root.end) root.ended = root.dueAt = root.status = undefined;
  if (event.phase !== 'end' || root.ended === 'reported') return;
  root.end = Math.max(root.end, at);
  for (const turn of running(session, 'turn').filter(({ implied }) => implied)) {
    mergeTimes(turn, { type: 'turn', phase: 'end' }, at, clock);
  }
  abandon(session, clock);
  root.ended = 'reported';
}

/** Gives a subagent's event, or the event of its work, to the run that it belongs to. */
function inRun(session: Session, event: StoredEvent, at: number, hook: string | undefined): StoredEvent {
  const runOf = (id: string | undefined, beginsAfterMs: number): string | undefined => {
    const run = runAt(session, id, at);
    if (run?.ended !== 'reported' || at - run.end <= beginsAfterMs) return run?.id ?? id;
    const next = Object.assign(addWork(session, 'subagent', run.id + NEXT_RUN, at), { callId: id, name: run.name });
    place(session, next, { type: 'subagent', phase: 'start', turn: event.turn }, at);
    return next.id;
  };
  // A transcript's times can be trusted, and a hook may just be late.
  const margin = hook ? HOOK_LAG_MS : Infinity;
  const agent = runOf(event.agent, find(session, event.type, event.id) ? Infinity : margin);
  if (event.type !== 'subagent') return { ...event, agent };
  return {
    ...event,
    agent,
    id: runOf(event.id, event.phase === 'update' ? Infinity : !hook && event.phase === 'start' ? 0 : margin),
  };
}

/** Hooks show when tracing was on, and so which transcript rows may be read. */
function noteHook(session: Session, work: Work | undefined, event: StoredEvent, at: number): void {
  const parents = work ? [work, ...ancestorsOf(session, work)] : [];
  for (const parent of [session.root, ...parents.filter(isParent)]) {
    const heard = (parent.heard ??= { first: at, last: at });
    heard.first = Math.min(heard.first, at);
    heard.last = Math.max(heard.last, at);
    if (parent === work && (event.phase === 'start' || event.phase === 'end')) heard[event.phase] = true;
  }
}

/** Gives work the end that its parent has for all that was under way, also if its own hook came too late for it. */
function cutOff(session: Session, work: Work, clock: number): void {
  const end = ancestorsOf(session, work)[0]?.cutOff;
  if (end?.type !== work.type || work.start < (end.allSince ?? 0)) return;
  mergeFacts(work, end, 0);
  mergeTimes(work, end, end.at ?? clock, clock);
}

function applyToWork(session: Session, work: Work, event: StoredEvent, at: number, { clock, hook }: Arrival): void {
  work.seenAt = Math.max(work.seenAt ?? at, at);
  const isSent = work !== session.root && !isOpen(session, work);
  if (isSent && !(event.phase === 'end' && reopen(session, work))) return;

  if (hook && (event.phase !== 'update' || !work.hook) && work.ended !== 'reported') work.hook = hook;
  if (work === session.root) {
    applyToSession(session, event, at, clock);
    return mergeFacts(work, event, session.options.maxChars);
  }
  mergeFacts(work, event, session.options.maxChars);
  mergeTimes(work, event, at, clock);
  work.match ??= event.match;
  takeNotes(session, work);
  if (event.background !== undefined) work.background = event.background;
  if (work.type !== 'turn') place(session, work, event, at);
  else if (event.phase === 'start') closeEarlierWork(session, work, clock);
  if (!work.ended) cutOff(session, work, clock);
  showActivity(session, work);
}

export function applyEvent(session: Session, given: StoredEvent, arrival: Arrival): void {
  const at = given.at ?? arrival.clock;
  const mayBeLaterRun = session.transcripts.length > 0 && (given.type === 'subagent' || given.agent !== undefined);
  const event = mayBeLaterRun ? inRun(session, given, at, arrival.hook) : given;
  const { allSince, agent, turn } = event;
  if (event.phase === 'note') return applyNote(session, event.at === at ? event : { ...event, at });
  if (allSince !== undefined) {
    const parent = find(session, 'subagent', agent) ?? find(session, 'turn', turn);
    if (parent) parent.cutOff = { ...event, at, content: undefined };
    for (const work of unended(session, event.type)) cutOff(session, work, arrival.clock);
    return;
  }
  if (event.thread && event.id !== undefined) session.threads[threadKey(event.thread)] = event.id;
  const work = isRepeat(session, event, at, arrival.copy) ? undefined : locate(session, event, at);
  if (work) applyToWork(session, work, event, at, arrival);
  if (arrival.hook) noteHook(session, work, event, at);
}
