// Ends work whose own end has not come, or has not been confirmed. Pure.
import { allOpen, CONFIRM_MS, isParent, running, SETTLE_MS, turnOf, type Session, type Work } from './session.ts';

/** Agents give a stop hook this long before it must let the turn end or send it on. */
export const STOP_HOOKS_MS = 10 * 60 * 1000;

function awaitsTranscript(work: Work): boolean {
  return work.type === 'turn' && work.ended === 'provisional' && !!work.transcribed && !work.superseded;
}

function close(session: Session, work: Work, clock: number): void {
  // A model call that has its status lacks only a mark on its last row.
  work.ended ??= work.type === 'llm' && work.status ? 'reported' : 'incomplete';
  if (work.type === 'turn') work.superseded = true;
  // A transcript may yet say how it ended.
  work.dueAt = clock + (isParent(work) && session.transcripts.length > 0 ? CONFIRM_MS : SETTLE_MS);
}

function unfinished(session: Session): Work[] {
  return [...running(session), ...allOpen(session).filter(awaitsTranscript)];
}

/** Ends whatever never reported its end, the session included. */
export function abandon(session: Session, clock: number): void {
  for (const work of unfinished(session)) close(session, work, clock);
  if (!session.root.ended) close(session, session.root, clock);
}

/** A prompt ends what earlier turns left open, except subagents that the app said would go on. */
export function closeEarlierWork(session: Session, turn: Work, clock: number): void {
  for (const work of unfinished(session)) {
    const owner = turnOf(session, work);
    const inSubagent = work.type === 'subagent' || work.agent !== undefined;
    const isEarlier = (owner ?? work).start < turn.start;
    if (owner !== turn && isEarlier && !(inSubagent && owner?.background)) close(session, work, clock);
  }
}

/**
 * An agent writes a turn's end only when its stop hooks have returned. So after a brief look such a turn is left
 * with no due time: a hook that delivers in the foreground would otherwise wait for what it is itself holding up.
 */
export function awaitTranscripts(session: Session, now: number): void {
  for (const turn of allOpen(session).filter(awaitsTranscript)) {
    if (!turn.heard) continue;
    const lookUntil = turn.heard.last + 2 * SETTLE_MS;
    turn.dueAt = now < lookUntil || now > lookUntil + STOP_HOOKS_MS ? lookUntil : undefined;
  }
}
