// For hooks that share no turn id, or no call id, with the transcript: Gemini CLI's, Copilot's, Qwen Code's, and those
// of older Claude Code.
import type { StoredEvent } from '../../privacy/content.ts';
import {
  CONFIRM_MS,
  everyOf,
  find,
  hasOwnId,
  HOOK_LAG_MS,
  isPrompt,
  openOf,
  running,
  type Session,
  type Work,
} from '../session.ts';
import type { TimedEvent } from './rows.ts';

const MAX_STAND_INS = 500;

const firstHookOf = ({ heard, start }: Work): number => heard?.first ?? start;

/** The last turn that had begun at a time, and the one after it if no prompt's hook has come for that. */
function turnsAround(session: Session, at: number): { last?: Work; next?: Work; unprompted?: Work } {
  const turns = everyOf(session, 'turn').sort((a, b) => firstHookOf(a) - firstHookOf(b));
  const next = turns.find((turn) => firstHookOf(turn) > at);
  return {
    last: turns.findLast((turn) => firstHookOf(turn) <= at),
    next,
    unprompted: next?.heard?.start ? undefined : next,
  };
}

/** An interrupt or an error is written down a little before the hooks that it causes. */
function isOverAt(turn: Work, at: number): boolean {
  return turn.heard?.end ? at > turn.end : turn.state === 'ended' && at > turn.end + HOOK_LAG_MS;
}

/** Work that follows a stop with no prompt is a turn of its own, since the earlier one has gone out with its totals. */
function turnOfHook(session: Session, event: StoredEvent, at: number): string | undefined {
  const { last, unprompted } = turnsAround(session, at);
  if (event.agent !== undefined || event.type === 'subagent') return last?.id;
  if (last && (isPrompt(event) ? firstHookOf(last) === at : !isOverAt(last, at))) return last.id;
  // A later hook of this turn may have overtaken this one.
  return unprompted && firstHookOf(unprompted) - at < HOOK_LAG_MS ? unprompted.id : `@${at}`;
}

/** Hooks that overtook a prompt's are repeated, now that its turn is known. */
function overtakers(session: Session, { phase, at }: StoredEvent & { at: number }, id?: string): StoredEvent[] {
  const { last, next } = turnsAround(session, at);
  if (phase !== 'start') return [];
  // A later prompt closes this turn.
  const closing: StoredEvent[] = next?.heard?.start
    ? [{ type: 'turn', phase, id: next.id, at: firstHookOf(next) }]
    : [];
  if (!last?.heard || last.id === id || last.heard.last <= at) return closing;
  const { lastStop } = session;
  const isOwnStop = lastStop && lastStop.at > at && lastStop.at <= last.heard.last;
  last.end = Math.min(last.end, at);
  const latest: StoredEvent = { type: 'turn', phase: 'update', id, at: last.heard.last };
  return [isOwnStop ? { ...latest, ...lastStop, phase: 'end' } : latest, ...closing];
}

/** Gives a hook's event its turn, where turns are told by time. */
export function placeHook(session: Session, event: StoredEvent & { at: number }): StoredEvent[] {
  const { at } = event;
  if (event.type === 'session') {
    const isResumed = everyOf(session, 'turn').some(({ start }) => start > at);
    const goesOn = event.background && running(session, 'subagent').length > 0;
    return event.phase === 'end' && (isResumed || goesOn) ? [] : [event];
  }
  const turn = turnOfHook(session, event, at);
  if (event.type !== 'turn') return [{ ...event, turn }];
  if (event.phase === 'end' && at > (session.lastStop?.at ?? 0)) {
    session.lastStop = { at, status: event.status, provisional: event.provisional };
  }
  return [{ ...event, id: turn }, ...overtakers(session, event, turn)];
}

/** Where the transcript will report a call, its hook shows that we were there, and leaves the call's turn open. */
export function besideTranscript(session: Session, event: StoredEvent, at: number, hook: string): StoredEvent[] {
  const { match, agent, turn } = event;
  const owner: StoredEvent = { type: agent ? 'subagent' : 'turn', phase: 'update', id: agent ?? turn, turn, at };
  if (!event.standIn) return [owner, { ...event, turn: undefined }];
  const kept = session.standIns ?? [];
  if (event.phase === 'end' && !kept.some((other) => other.at === at && other.match === match)) {
    session.standIns = [...kept.slice(-MAX_STAND_INS), { at, match, hook }].sort((a, b) => a.at - b.at);
  }
  return [owner];
}

/** Hooks made it, and no turn of the transcript has been paired with it. */
function isFree(turn: Work | undefined): turn is Work {
  return !!turn?.heard && !hasOwnId(turn) && !turn.aliases;
}

/** The turn at this time, if tracing came on in its course, so that its prompt's row found no hook. */
function joinedMidway(session: Session, at: number): Work | undefined {
  const { last } = turnsAround(session, at);
  return isFree(last) && !last.heard?.start && !isOverAt(last, at) ? last : undefined;
}

/** The turn that hooks made, which a transcript begins with this event. */
function hooksTurnFor(
  session: Session,
  { automatic, at }: TimedEvent,
  now: number,
  statesTimes: boolean,
): Work | undefined {
  const { last, next, unprompted } = turnsAround(session, at);
  if (isFree(last) && !isOverAt(last, at)) return last;
  if (isFree(unprompted) && (!last || isOverAt(last, at))) return unprompted;
  // A hook that does not state its time has that of its process, which can start after the row.
  if (!statesTimes) return !automatic && isFree(next) && firstHookOf(next) - at < CONFIRM_MS ? next : undefined;
  // Hooks show that the turn went on, and no prompt's hook can still come: the agent wrote this message itself.
  const wentOn = last?.heard && last.heard.last >= at && !isOverAt(last, at);
  return !automatic && wentOn && now >= at + HOOK_LAG_MS ? last : undefined;
}

/** Puts the hooks' turn id in a row's event. A turn that no hook has shown keeps the transcript's. */
export function underHookIds(session: Session, event: TimedEvent, now: number, statesTimes: boolean): TimedEvent {
  const key = event.type === 'turn' ? 'id' : 'turn';
  const own = event[key];
  if (own === undefined || find(session, 'turn', own)) return event;
  const begins = isPrompt(event);
  const known = everyOf(session, 'turn').find(({ aliases }) => aliases?.includes(own));
  const turn = known ?? (begins ? hooksTurnFor(session, event, now, statesTimes) : joinedMidway(session, event.at));
  if (!turn) return event;
  if (!known) turn.aliases = [...(turn.aliases ?? []), own];
  if (!begins) return { ...event, [key]: turn.id };
  // The hook has the prompt as it was typed.
  return { ...event, id: turn.id, content: undefined };
}

/** A transcript may end all of a reply's calls with the slowest, so a call's own hook has the better time. */
export function takeHookTimes(session: Session, statesTimes: boolean): void {
  for (const call of session.standIns ? openOf(session, 'tool') : []) {
    if (call.state !== 'ended' || call.heard) continue;
    const latest = call.end + (statesTimes ? 0 : CONFIRM_MS);
    const own = session.standIns?.find(
      ({ at, match, isTaken }) => !isTaken && match === call.match && at >= call.start && at <= latest,
    );
    if (!own) continue;
    // It stays, so that a second delivery is known.
    own.isTaken = true;
    const end = own.at;
    Object.assign(call, { end, hook: own.hook, heard: { first: end, last: end, end: true } });
    for (const subagent of openOf(session, 'subagent'))
      if (subagent.spawnedBy === call.id && subagent.state === 'ended') subagent.end = Math.min(subagent.end, end);
  }
}
