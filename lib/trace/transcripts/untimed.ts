// Model calls from a transcript that has no times or ids, as Cursor's. It is read whole when a turn or subagent has
// ended, since Cursor rewrites it in place, and each reply is timed by the hooks of the calls around it.
import type { UntimedTranscript, UntimedTurn } from '../../../adapters/contract.ts';
import { saltedFingerprint, toStored, type Privacy } from '../../privacy/content.ts';
import { attempt } from '../../system/node.ts';
import { applyEvent } from '../apply-event.ts';
import { CONFIRM_MS, everyOf, find, isParent, parentOf, type Session, type Work } from '../session.ts';
import { rowsOf, withFile } from './files.ts';

function readTurns(session: Session, format: UntimedTranscript, parent: Work): UntimedTurn[] {
  const { folder = '', path = '' } = session.untimed ?? {};
  const thread = Object.keys(session.threads).find((key) => session.threads[key] === parent.id);
  const file = parent.type === 'turn' ? path : format.threadFile(path, thread?.slice(1) ?? '');
  const read = (descriptor: number): UntimedTurn[] =>
    format.turnsIn([...rowsOf(descriptor, 0, {}, true)].map(({ row = {} }) => row));
  const turns = attempt(() => withFile({}, folder, file, read));
  return Array.isArray(turns) ? turns : [];
}

/** Only the turn whose prompt the hook reported, since tracing may have been off for the others. */
function ownTurn(session: Session, parent: Work, turns: UntimedTurn[], privacy: Privacy): UntimedTurn | undefined {
  if (parent.type === 'subagent') return turns.at(-1);
  const unread = turns.slice(session.untimed?.turnsRead);
  const alike = unread.filter(({ match }) => parent.implied || saltedFingerprint(match, privacy) === parent.match);
  // People repeat a prompt such as "continue".
  const later = everyOf(session, 'turn').filter(({ match, start }) => match === parent.match && start > parent.start);
  return alike.at(-1 - later.length);
}

function addReplies(
  session: Session,
  format: UntimedTranscript,
  parent: Work,
  turn: UntimedTurn,
  privacy: Privacy,
): void {
  let steps = [...everyOf(session, 'tool'), ...everyOf(session, 'subagent')]
    .filter((work) => parentOf(session, work) === parent)
    .sort((a, b) => a.start - b.start);
  const matches = turn.replies.map(({ calls }) => calls.map((call) => saltedFingerprint(call, privacy)));
  const lastNamedIn = new Map(matches.flatMap((own, index) => own.map((match) => [match, index])));
  const isNamedFrom = (index: number, step?: Work): boolean => (lastNamedIn.get(step?.match ?? '') ?? -1) >= index;
  const place = parent.type === 'turn' ? { turn: parent.id } : { agent: parent.id };
  let start = parent.start;
  for (const [index, { facts, calls }] of turn.replies.entries()) {
    const isLast = index === turn.replies.length - 1 && calls.length === 0;
    const next = steps[0]?.start;
    // A tool that hooks know by another name is the next one that no call names.
    const own = (matches[index] ?? []).flatMap((wanted) => {
      const step = steps.find(({ match }) => match === wanted) ?? (isNamedFrom(index, steps[0]) ? undefined : steps[0]);
      steps = steps.filter((other) => other !== step);
      return step ?? [];
    });
    const end = Math.max(isLast ? parent.end : own.length > 0 ? Math.min(next ?? start, parent.end) : start, start);
    const id = isLast ? format.lastReplyId(parent.id) : `${parent.id}\x1freply ${index}`;
    const event = {
      ...facts,
      ...place,
      type: 'llm',
      phase: 'end',
      id,
      callId: '',
      status: 'ok',
      startedAt: start,
      at: end,
    } as const;
    const stored = toStored({ model: parent.model, ...event }, privacy, session.untimed?.folders);
    applyEvent(session, stored, { clock: parent.end, hook: parent.hook });
    start = Math.min(Math.max(end, ...own.map((step) => step.end)), parent.end);
    // The Read that hooks report for an edit is no call of its own.
    steps = steps.filter((step) => step.start >= start || isNamedFrom(index + 1, step));
  }
}

/** Returns whether the session changed. */
export function readUntimed(session: Session, format: UntimedTranscript, privacy: Privacy, now: number): boolean {
  const { untimed, allowedSince } = session;
  const parents = [...session.open].filter((work) => isParent(work) && !work.hasReplies);
  if (!untimed || parents.length === 0) return false;
  for (const parent of parents) {
    const turns = parent.state === 'running' ? [] : readTurns(session, format, parent);
    const turn = ownTurn(session, parent, turns, privacy);
    // The transcript can lag the stop. The reply that has the turn's tokens waits for its start, too.
    const isEarly = parent.state === 'running' || (!turn?.isEnded && now < parent.end + CONFIRM_MS);
    for (const work of [parent, find(session, 'llm', format.lastReplyId(parent.id))])
      if (work?.dueAt !== undefined) work.dueAt = isEarly ? work.end + CONFIRM_MS : Math.min(work.dueAt, now);
    if (isEarly) continue;
    parent.hasReplies = true;
    if (!turn) continue;
    if (parent.type === 'turn') untimed.turnsRead = turns.indexOf(turn) + 1;
    const kinds = privacy.kinds.filter((kind) => (allowedSince[kind] ?? 0) <= parent.start);
    addReplies(session, format, parent, turn, { ...privacy, kinds });
  }
  return true;
}
