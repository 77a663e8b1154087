// For apps whose hooks state their time and share no turn ids, and perhaps no call ids, with their transcripts. Pure.
import type { StoredEvent } from '../privacy/content.ts';
import type { TimedEvent } from './admit.ts';
import { addWork, everyOf, find, HOOK_LAG_MS, running, type Session, type StandIn, type Work } from './session.ts';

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
  return turn.heard?.end ? at > turn.end : turn.ended === 'reported' && at > turn.end + HOOK_LAG_MS;
}

/** Work that follows a stop with no prompt is a turn of its own, since the earlier one has gone out with its totals. */
function turnOfHook(session: Session, event: StoredEvent, at: number): string | undefined {
  const { last, unprompted } = turnsAround(session, at);
  if (event.agent !== undefined || event.type === 'subagent') return last?.id;
  const isPrompt = event.type === 'turn' && event.phase === 'start';
  if (last && (isPrompt ? firstHookOf(last) === at : !isOverAt(last, at))) return last.id;
  // A later hook of this turn may have overtaken this one.
  return unprompted && firstHookOf(unprompted) - at < HOOK_LAG_MS ? unprompted.id : `@${at}`;
}

/** Hooks that overtook a prompt's are repeated, now that its turn is known. */
function overtakers(session: Session, { phase, at }: StoredEvent & { at: number }, id?: string): StoredEvent[] {
  const { last, next } = turnsAround(session, at);
  if (phase !== 'start') return [];
  // A later prompt closes this turn, whose held rows would otherwise keep that one's from being read.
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

/** Gives a hook's event its turn. Where the transcript will report the call, the hook only shows that we were there. */
export function placeHook(
  session: Session,
  given: StoredEvent,
  at: number,
  hook: string,
  hasTranscript: () => boolean,
): StoredEvent[] {
  const event = { ...given, at };
  if (event.type === 'session') {
    const isResumed = everyOf(session, 'turn').some(({ start }) => start > at);
    const goesOn = event.background && running(session, 'subagent').length > 0;
    return event.phase === 'end' && (isResumed || goesOn) ? [] : [event];
  }
  const turn = turnOfHook(session, event, at);
  if (event.type === 'turn' && event.phase === 'end' && at > (session.lastStop?.at ?? 0)) {
    session.lastStop = { at, status: event.status, provisional: event.provisional };
  }
  if (event.type === 'turn') return [{ ...event, id: turn }, ...overtakers(session, event, turn)];
  if (event.type !== 'tool' || !hasTranscript()) return [{ ...event, turn }];

  const { match, agent } = event;
  const owner: StoredEvent = { type: agent ? 'subagent' : 'turn', phase: 'update', id: agent ?? turn, turn, at };
  // Its turn is left for the transcript to state, in case the prompt's hook is late.
  if (!event.standIn) return [owner, event];
  const kept = session.standIns ?? [];
  if (event.phase === 'end' && !kept.some((other) => other.at === at && other.match === match)) {
    session.standIns = [...kept.slice(-MAX_STAND_INS), { at, match, hook }].sort((a, b) => a.at - b.at);
  }
  return [owner];
}

function turnFor(session: Session, { phase, at }: TimedEvent, now: number): Work | undefined {
  const { last, unprompted } = turnsAround(session, at);
  if (last?.heard && !last.aliases && !isOverAt(last, at)) return last;
  if (unprompted && (!last || isOverAt(last, at))) return unprompted;
  if (!last?.heard) return undefined;
  const wentOn = last.heard.last >= at;
  if (phase === 'start' || last.ended !== 'reported' || at <= last.end) {
    // Hooks show that the turn went on, and no prompt's hook can still come: the agent wrote this message itself.
    return wentOn && !isOverAt(last, at) && now >= at + HOOK_LAG_MS ? last : undefined;
  }
  // The agent went on by itself after its answer, and hooks that were not taken for a new turn show that we were there.
  const heardUntil = wentOn || running(session, 'subagent').length > 0 ? (session.root.heard?.last ?? 0) : 0;
  if (heardUntil < at) return undefined;
  return Object.assign(addWork(session, 'turn', `@${at}`, at), { heard: { first: at, last: heardUntil } });
}

/** Puts the hooks' turn ids in a row's event. A turn that no hook has shown keeps the transcript's id, and is not traced. */
export function underHookIds(session: Session, event: TimedEvent, now: number): TimedEvent {
  const key = event.type === 'turn' ? 'id' : 'turn';
  const own = event[key];
  if (own === undefined) return event;
  const known = everyOf(session, 'turn').find(({ aliases }) => aliases?.includes(own));
  const turn = known ?? (event.opens ? turnFor(session, event, now) : undefined);
  if (!turn) return event;
  if (!known) turn.aliases = [...(turn.aliases ?? []), own];
  // The hook has the prompt as it was typed.
  return { ...event, [key]: turn.id, ...(event.opens && { content: undefined }) };
}

/** The hooks that ended a call while this one ran. */
export function standInsFor(session: Session, { startedAt, at }: Pick<TimedEvent, 'startedAt' | 'at'>): StandIn[] {
  return session.standIns?.filter((standIn) => standIn.at >= (startedAt ?? Infinity) && standIn.at <= at) ?? [];
}

/** A transcript may end all of a reply's calls with the slowest, so a call's own hook has the better time. */
export function withHookTime(session: Session, event: StoredEvent, at: number): StoredEvent & { hook?: string } {
  if (event.phase !== 'end' || !session.standIns) return event;
  const spawner = find(session, 'tool', event.spawnedBy);
  if (spawner?.ended) return { ...event, at: spawner.end };
  const work = find(session, event.type, event.id);
  if (event.type !== 'tool' || (work?.ended && work.ended !== 'incomplete')) return event;
  const match = work?.match ?? event.match;
  const own = standInsFor(session, { ...event, at }).find((standIn) => standIn.match === match);
  // It stays, without its match, to show that tracing was on.
  if (own) own.match = undefined;
  return own ? { ...event, at: own.at, hook: own.hook } : event;
}
