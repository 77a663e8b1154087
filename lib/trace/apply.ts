// Applies one event to its session. Pure: time comes in as an argument.
import type { StoredEvent } from '../privacy/content.ts';
import { abandon, closeEarlierWork } from './close.ts';
import { inRun, locate, place } from './locate.ts';
import { mergeFacts, mergeTimes } from './merge.ts';
import { applyNote, takeNotes } from './notes.ts';
import { isRepeat } from './repeats.ts';
import {
  ancestorsOf,
  find,
  isOpen,
  isParent,
  keyOf,
  running,
  threadKey,
  unended,
  type Session,
  type Work,
} from './session.ts';

export interface Arrival {
  clock: number;
  /** The hook's name. Absent for a transcript row. */
  hook?: string;
  copy?: string;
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
  const event = session.transcripts.length > 0 ? inRun(session, given, at, arrival.hook) : given;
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
