// Finds the work that an event is about, or opens it, and gives it its place in the tree. Pure.
import type { StoredEvent } from '../privacy/content.ts';
import { addWork, find, HOOK_LAG_MS, NEXT_RUN, runAt, turnAt, unended, type Session, type Work } from './session.ts';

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

export function place(session: Session, work: Work, event: StoredEvent, at: number): void {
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

export function locate(session: Session, event: StoredEvent, at: number): Work | undefined {
  const { type, id, match } = event;
  if (type === 'session') return session.root;
  if (type === 'turn') return locateTurn(session, event, at);
  const paired =
    id === undefined && event.phase !== 'start'
      ? unended(session, type).find((work) => work.match === match)
      : find(session, type, id);
  return paired ?? addWork(session, type, id ?? derivedId(session, type, at), at);
}

/** Gives a subagent's event, or the event of its work, to the run that it belongs to. */
export function inRun(session: Session, event: StoredEvent, at: number, hook: string | undefined): StoredEvent {
  if (event.type !== 'subagent' && event.agent === undefined) return event;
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
