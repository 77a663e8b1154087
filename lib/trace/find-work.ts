// Finds the work that an event is about, or opens it, and gives it its place in the tree.
import type { WorkType } from '../../adapters/contract.ts';
import type { StoredEvent } from '../privacy/content.ts';
import {
  addWork,
  ancestorsOf,
  everyOf,
  find,
  hasOwnId,
  HOOK_LAG_MS,
  idKey,
  isUnaccounted,
  openOf,
  running,
  SETTLE_MS,
  type Session,
  type Work,
} from './session.ts';

const MAX_RECENT = 64;
/** Two hooks registered for one event start within this time of each other. */
const SAME_DELIVERY_MS = 50;
/** Only a hook that hands off is over this soon, so two that start so close together were not run one after the other. */
const AT_ONCE_MS = 15;
/** The user's copy of the script and a project's may also be run in turn, with other hooks between them. */
const OTHER_COPY_MS = 10_000;

export interface Arrival {
  clock: number;
  /** The hook's name. Absent for a transcript row. */
  hook?: string;
  /** Which copy of the script the hook ran. */
  copy?: string;
  isHandedOff?: boolean;
}

/** Tells a second delivery of an event that has no id from a new event that looks the same. */
export function isRepeat(session: Session, event: StoredEvent, at: number, { copy, isHandedOff }: Arrival): boolean {
  if (event.id !== undefined || event.type === 'session') return false;
  const { type, phase, match, distinct, turn, agent, durationMs } = event;
  const signature = [type, phase, match, distinct, turn, agent, durationMs].join();
  const windowMs = event.at !== undefined ? 0 : distinct ? (isHandedOff ? -1 : AT_ONCE_MS) : SAME_DELIVERY_MS;
  const alike = session.recent.filter((seen) => seen.signature === signature);
  const twin = distinct && alike.find((seen) => seen.copy !== copy && Math.abs(seen.at - at) <= OTHER_COPY_MS);
  if (twin) session.recent = session.recent.filter((seen) => seen !== twin);
  if (twin || alike.some((seen) => Math.abs(seen.at - at) <= windowMs)) return true;
  session.recent = [...session.recent.slice(-MAX_RECENT), { signature, at, copy }];
  return false;
}

/** Stored spans have a subagent's runs under these ids. A gateway can reuse another id thousands of times. */
function runId(type: WorkType, id: string, rerun: number): string {
  if (rerun === 0) return id;
  return id + (type === 'subagent' ? '+'.repeat(rerun) : `+${rerun}`);
}

/** Of the work that shares an id, the last that had begun at a time. A start goes to the first that had not ended. */
export function runAt(
  session: Session,
  type: WorkType,
  id: string | undefined,
  at: number,
  isStart = false,
): Work | undefined {
  if (id === undefined) return undefined;
  let rerun = session.reruns[type]?.[idKey(id)] ?? 0;
  let run = find(session, type, runId(type, id, rerun));
  while (run && rerun > 0) {
    const earlier = find(session, type, runId(type, id, --rerun));
    if (!earlier || (isStart ? earlier.end < at : run.start <= at)) break;
    run = earlier;
  }
  return run;
}

/** Gateways reuse ids, a subagent can be given more to do, and a teammate wakes Claude Code under the old prompt id. */
function beginsAgain(run: Work, event: StoredEvent, at: number, hook: string | undefined): boolean {
  if (run.state === 'running' || at <= run.end) return false;
  if (!hook) {
    if (event.phase !== 'start') return false;
    if (run.type === 'turn') return event.automatic === true;
    if (run.type === 'subagent') return run.state !== 'abandoned';
    return run.transcribed === 'ended' || (run.transcribed === 'begun' && run.state === 'abandoned');
  }
  // A hook may just be late.
  if (run.type === 'subagent')
    return !!run.transcribed && run.state === 'ended' && event.phase !== 'update' && at - run.end > HOOK_LAG_MS;
  const isOtherCall = run.type === 'tool' && !!event.match && !!run.match && event.match !== run.match;
  return isOtherCall && !!run.heard?.end && event.phase === 'end' && run.hook === hook;
}

/** Replaces each id in an event with that of the run which it means. */
export function inRuns(session: Session, given: StoredEvent, at: number, hook: string | undefined): StoredEvent {
  const { type, id, phase } = given;
  const turn = runAt(session, 'turn', given.turn, at)?.id ?? given.turn;
  const agent = runAt(session, 'subagent', given.agent, at)?.id ?? given.agent;
  const spawnedBy = runAt(session, 'tool', given.spawnedBy, at)?.id ?? given.spawnedBy;
  const isSame = turn === given.turn && agent === given.agent && spawnedBy === given.spawnedBy;
  const event = isSame ? given : { ...given, turn, agent, spawnedBy };
  if (id === undefined) return event;
  const reruns = session.reruns[type]?.[idKey(id)];
  const run = runAt(session, type, id, at, phase === 'start');
  const isNew = run ? beginsAgain(run, event, at, hook) : reruns !== undefined && phase === 'start';
  if (!isNew) return reruns ? { ...event, id: run?.id ?? runId(type, id, reruns) } : event;
  const rerun = ((session.reruns[type] ??= {})[idKey(id)] = (reruns ?? 0) + 1);
  const name = event.name ?? (type === 'subagent' ? run?.name : undefined);
  return { ...event, id: runId(type, id, rerun), callId: event.callId ?? id, name };
}

/** Running work, then work that was given up on but not yet sent. */
export function unended(session: Session, type: WorkType): Work[] {
  const givenUp = openOf(session, type).filter(({ state }) => state === 'abandoned');
  return [...running(session, type), ...givenUp];
}

/** The turn of the moment, for events that name none. A transcript can end a turn before the hook for its stop. */
export function turnAt(session: Session, at: number, lagMs = HOOK_LAG_MS): Work | undefined {
  const latest = running(session, 'turn').findLast((turn) => turn.start <= at + SETTLE_MS);
  const lagOf = ({ heard, transcribed }: Work): number => (heard && !heard.end && transcribed === 'ended' ? lagMs : 0);
  return latest ?? everyOf(session, 'turn').findLast((turn) => turn.start <= at && at <= turn.end + lagOf(turn));
}

/** An id from the time, which a resumed session cannot repeat. */
function derivedId(session: Session, type: WorkType, at: number): string {
  let id = `@${Math.round(at)}`;
  while (find(session, type, id)) id += '+';
  return id;
}

function namedTurn(session: Session, id: string, at: number): Work {
  if (id === session.earlyTurnId) session.earlyTurnId = undefined;
  return find(session, 'turn', id) ?? addWork(session, 'turn', id, at);
}

/** Events that name each other as parents would otherwise leave the tree. */
function mayHangOn(session: Session, work: Work, parent: Work): boolean {
  const above = [parent, ...ancestorsOf(session, parent)];
  return !above.includes(work) && (!work.pinned || above.at(-1) === ancestorsOf(session, work).at(-1));
}

/** Workflow agents and the call that started them share only a `link`, and either may come first. */
function joinLinked(session: Session, work: Work): void {
  const call = everyOf(session, 'tool').findLast(({ link }) => link === work.link);
  for (const subagent of openOf(session, 'subagent'))
    if (call && subagent.link === work.link && mayHangOn(session, subagent, call)) subagent.spawnedBy ??= call.id;
}

export function placeInTree(session: Session, work: Work, event: StoredEvent, at: number): void {
  // A parent may be reported only when it ends, which is after its children.
  const parent = (type: WorkType, id: string, known: Partial<StoredEvent>): string | undefined => {
    if (!find(session, type, id))
      placeInTree(
        session,
        addWork(session, type, id, at),
        { ...event, spawnedBy: undefined, link: undefined, ...known },
        at,
      );
    return mayHangOn(session, work, find(session, type, id) as Work) ? id : undefined;
  };
  if (event.spawnedBy !== undefined)
    work.spawnedBy ??= parent('tool', event.spawnedBy, { turn: event.turn ?? work.turn });
  if (event.agent !== undefined) work.agent ??= parent('subagent', event.agent, { agent: undefined });
  if (event.link !== undefined) joinLinked(session, Object.assign(work, { link: event.link }));

  if (work.agent !== undefined) work.turn = work.turnInferred = undefined;
  else if (work.pinned) work.turnInferred &&= event.turn !== work.turn || undefined;
  else if (event.turn !== undefined && (work.turn === undefined || work.turnInferred)) {
    work.turn = namedTurn(session, event.turn, at).id;
    work.turnInferred = undefined;
  } else if (work.turn === undefined && !isUnaccounted(event)) {
    // Qwen Code's side calls after a turn's last row are outside it, however late the hook for its stop comes.
    let turn = turnAt(session, at, work.type === 'llm' ? 0 : HOOK_LAG_MS);
    if (!turn && event.impliesTurn) {
      turn = addWork(session, 'turn', derivedId(session, 'turn', at), at);
      turn.implied = true;
    }
    work.turn = turn?.id;
    work.turnInferred = turn && true;
  }
}

function findTurn(session: Session, event: StoredEvent, at: number): Work | undefined {
  const { id, phase } = event;
  const known = find(session, 'turn', id);
  if (phase === 'start') return namedTurn(session, id ?? derivedId(session, 'turn', at), at);
  if (known) return known;
  if (id === undefined) return turnAt(session, at);
  if (phase !== 'end') return namedTurn(session, id, at);

  // Cursor's stop can carry the id of the turn that interrupted it. It ends the open turn and leaves the id free.
  if (id === session.earlyTurnId) return undefined;
  const open = turnAt(session, at);
  // The turn that it interrupted may have just ended by itself.
  if (open?.state === 'running' || (event.status === 'aborted' && session.turnCount > 0)) session.earlyTurnId = id;
  return id === session.earlyTurnId ? open : namedTurn(session, id, at);
}

/** A compaction has an id in the transcript and none in its hooks. Whichever is second finds the first. */
function otherReport(
  session: Session,
  { id, match }: StoredEvent,
  at: number,
  hook: string | undefined,
): Work | undefined {
  const work = everyOf(session, 'event').findLast(
    (other) =>
      other.match === match &&
      (other.state === 'running' || Math.abs(other.end - at) < HOOK_LAG_MS) &&
      (hook ? other.transcribed && !other.heard?.end : !other.transcribed),
  );
  // Under the transcript's id, it is the span that `import` would make.
  if (work && id !== undefined && !hasOwnId(work) && session.open.has(work)) {
    session.known.event.delete(work.id);
    session.known.event.set((work.id = id), work);
  }
  return work;
}

export function findWork(session: Session, event: StoredEvent, at: number, hook: string | undefined): Work | undefined {
  const { type, id, match } = event;
  if (type === 'session') return session.root;
  // A row can end a turn or a reply whose own rows were copied history, or were not traced.
  const onlyEnds = !hook && event.phase === 'end' && (type === 'turn' || (type === 'llm' && !event.status));
  if (onlyEnds && id !== undefined) return find(session, type, id);
  if (type === 'turn') return findTurn(session, event, at);
  const known =
    id === undefined && event.phase !== 'start'
      ? unended(session, type).find((work) => work.match === match)
      : find(session, type, id);
  return (
    known ??
    (type === 'event' && match !== undefined ? otherReport(session, event, at, hook) : undefined) ??
    addWork(session, type, id ?? derivedId(session, type, at), at)
  );
}
