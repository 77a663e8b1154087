// Every change of a piece of work's state, from running to sent and forgotten.
import {
  ancestorsOf,
  CONFIRM_MS,
  forget,
  idKey,
  isParent,
  openOf,
  sentWork,
  SETTLE_MS,
  turnOf,
  type Session,
  type Work,
} from './session.ts';

/** Sent work is remembered so that a repeated event makes no second span, and late work finds its parent. */
const REMEMBERED = { calls: 500, parents: 200 };
/** Sorting them is costly, so some more may gather first. */
const FORGET_ABOVE = 1000;
/** A call's id that is this short is a gateway's counter, such as Bash_0, and will come again. */
const COUNTER_ID_CHARS = 20;

/** `clock` is the time from which it waits. */
export function endWork(work: Work, provisional: boolean | undefined, clock: number): void {
  if (work.state === 'ended') return;
  work.state = provisional ? 'stopped' : 'ended';
  work.dueAt = clock + (provisional ? CONFIRM_MS : SETTLE_MS);
}

export function resume(work: Work): void {
  work.state = 'running';
  work.dueAt = work.status = undefined;
  work.transcribed &&= 'begun';
}

/** Where the destination replaces a span, abandoned work can be sent again. Returns whether it is open. */
export function reopen(session: Session, work: Work): boolean {
  if (session.scope === 'session' && work.state === 'abandoned' && work.type !== 'llm') session.open.add(work);
  return session.open.has(work);
}

/** Its stop may yet be refused by another hook, or may be only a reply that a tool call will follow. */
export function mayGoOn({ type, state, transcribed, superseded, heard }: Work): boolean {
  return (
    state === 'stopped' && !!transcribed && !superseded && (type === 'turn' || (type === 'subagent' && !heard?.end))
  );
}

export function runsInBackground({ type, background, superseded }: Work): boolean {
  return type === 'tool' && background === true && !superseded;
}

function close(session: Session, work: Work, clock: number): void {
  // A model call that has its status lacks only a mark on its last row.
  if (work.state === 'running') work.state = work.type === 'llm' && work.status ? 'ended' : 'abandoned';
  work.superseded = true;
  // A transcript may yet say how it ended.
  work.dueAt = clock + (isParent(work) && session.transcripts.length > 0 ? CONFIRM_MS : SETTLE_MS);
}

function isUnfinished(work: Work): boolean {
  return work.state === 'running' || mayGoOn(work);
}

/** Ends whatever never reported its end, the session included. */
export function abandon(session: Session, clock: number): void {
  for (const work of [...session.open, session.root]) {
    if (isUnfinished(work) || runsInBackground(work)) close(session, work, clock);
  }
}

/** Takes every end as it stands, for a reading that will not go on. */
export function stopWaiting(session: Session, clock: number): void {
  for (const work of session.open)
    if (work.state !== 'running') Object.assign(work, { superseded: true, dueAt: clock });
}

/** A prompt ends what earlier turns left open, except subagents that the app said would go on. */
export function closeEarlierWork(session: Session, turn: Work, clock: number): void {
  for (const work of [...session.open].filter(isUnfinished)) {
    const owner = turnOf(session, work);
    const inSubagent = work.type === 'subagent' || work.agent !== undefined;
    const isEarlier = (owner ?? work).start < turn.start;
    if (owner !== turn && isEarlier && !(inSubagent && owner?.background)) close(session, work, clock);
  }
}

/** Codex announces a turn before the rows that show whether it may be traced. */
export function withdrawAnnouncedTurn(session: Session): void {
  const turn = openOf(session, 'turn').at(-1);
  if (turn?.state !== 'running' || turn.heard || turn.startRank || turn.totals) return;
  if ([...session.open].some((work) => work.turn === turn.id)) return;
  forget(session, turn);
  session.turnCount--;
}

/** What late events need to know of work that was sent. */
function remnantOf(work: Work): Work {
  const { type, id, state, start, end, hook, heard, transcribed, match, link, turn, agent, spawnedBy } = work;
  const remnant = { type, id, state, start, end, hook, heard, transcribed, match, link, turn, agent, spawnedBy };
  if (!isParent(work)) return Object.assign(remnant, { withheld: work.withheld });
  const { name, number, background, cutOff, aliases } = work;
  return Object.assign(remnant, { name, number, background, cutOff, aliases });
}

export function markSent(session: Session, work: Work, ancestors: Work[]): void {
  const mayBeCorrected = work.state === 'abandoned' && session.scope === 'session';
  if (session.scope === 'turn') for (const above of ancestors) above.pinned = true;
  session.open.delete(work);
  if (mayBeCorrected) Object.assign(work, { dueAt: undefined, unanswered: undefined, sentBefore: true });
  else session.known[work.type].set(work.id, remnantOf(work));
  if (work.type === 'turn') session.notes = session.notes.filter((note) => (note.at ?? 0) > work.end);
}

export function forgetOld(session: Session): void {
  const { known, open, reruns } = session;
  if (Object.values(known).reduce((sum, { size }) => sum + size, 0) - open.size <= FORGET_ABOVE) return;
  const left = { ...REMEMBERED };
  const needed = new Set([...open].flatMap((work) => ancestorsOf(session, work)));
  const newestFirst = sentWork(session)
    .reverse()
    .sort((a, b) => b.end - a.end);
  for (const work of newestFirst) {
    if (left[isParent(work) ? 'parents' : 'calls']-- > 0 || needed.has(work)) continue;
    forget(session, work);
    const { type, id } = work;
    if (reruns.tool && id.length <= COUNTER_ID_CHARS && !id.includes('+')) (reruns[type] ??= {})[idKey(id)] ??= 0;
  }
}

/** Leaves what a resumed session needs: its ids and counters, and no content. */
export function dropContent(session: Session): void {
  for (const work of [session.root, ...sentWork(session)]) work.content = undefined;
  for (const { allowed } of session.transcripts) if (typeof allowed === 'object') allowed.folders = undefined;
  // The hook that a note describes may resume the session.
  session.notes = session.notes.filter(({ at = 0, content }) => at > session.root.end && !content);
  session.recent = [];
  if (session.untimed) session.untimed.folders = undefined;
  session.standIns = undefined;
}
