// Applies one event, from a hook or a transcript, to its session.
import type { StoredEvent } from '../privacy/content.ts';
import { findWork, inRuns, isRepeat, placeInTree, type Arrival } from './find-work.ts';
import { abandon, closeEarlierWork, endWork, reopen, resume, runsInBackground } from './lifecycle.ts';
import { mergeFacts, mergeTimes } from './merge.ts';
import { keepPrompt, keepResult, takeInput } from './model-input.ts';
import {
  ancestorsOf,
  find,
  forget,
  idKey,
  isParent,
  isUnaccounted,
  parentOf,
  running,
  type Session,
  type Work,
} from './session.ts';

const MAX_NOTES = 64;

function describes(note: StoredEvent, work: Work): boolean {
  // A question to the user is not about an identical call that was already over.
  if (note.approvalAsked && work.state !== 'running' && work.end < (note.at ?? 0)) return false;
  return note.type === work.type && (note.id === undefined ? note.match === work.match : note.id === work.id);
}

function applyNote(session: Session, note: StoredEvent): void {
  const candidates = [...session.open].filter((work) => describes(note, work));
  const active = candidates.filter(({ state }) => state === 'running');
  const work = active.find(({ agent }) => agent === note.agent) ?? active[0] ?? candidates[0];
  if (work) mergeFacts(work, note, session.options.maxChars);
  else session.notes = [...session.notes.slice(-MAX_NOTES), note];
}

function takeNotes(session: Session, work: Work): void {
  const own = session.notes.filter((note) => describes(note, work));
  for (const note of own) mergeFacts(work, note, session.options.maxChars);
  session.notes = session.notes.filter((note) => !own.includes(note));
}

/** Work stretches its ancestors, and can show that one which had seemed over is not. */
function showActivity(session: Session, work: Work, ancestors: Work[], hook: string | undefined): void {
  const { root } = session;
  const [parent] = ancestors;
  if (parent?.state === 'stopped' && isParent(parent) && !parent.superseded && session.open.has(parent)) {
    const isNewCall = work.type === 'tool' && !hook && work.state === 'running' && work.start >= parent.end;
    if (isNewCall || (work.type === 'llm' && work.start > parent.end)) resume(parent);
  }
  for (const above of ancestors) {
    const isBack = above.type === 'subagent' && above.state === 'abandoned' && work.end > above.end;
    if (isBack && reopen(session, above)) resume(Object.assign(above, { superseded: undefined }));
    if (!session.open.has(above)) continue;
    if (above.state === 'running' || above.state === 'abandoned') above.end = Math.max(above.end, work.end);
    if (!above.startRank && !above.sentBefore) above.start = Math.min(above.start, work.start);
  }
  if (!session.rootSent) root.start = Math.min(root.start, work.start);
  // Copilot writes its totals after the session's end, and they do not resume it.
  if (root.state !== 'running' && work.start > root.end && !isUnaccounted(work)) resume(root);
  root.end = Math.max(root.end, work.end);
}

function applyToSession(session: Session, event: StoredEvent, at: number, clock: number): void {
  const { root } = session;
  if (event.phase === 'start' && at > root.end) resume(root);
  if (event.phase === 'end' && root.state !== 'ended') {
    root.end = Math.max(root.end, at);
    for (const turn of running(session, 'turn').filter(({ implied }) => implied)) {
      turn.end = Math.max(turn.end, at);
      endWork(turn, false, clock);
    }
    abandon(session, clock);
    root.state = 'ended';
  }
  mergeFacts(root, event, session.options.maxChars);
}

/** Hooks show when tracing was on, and so which transcript rows may be read. */
function markHeard(session: Session, work: Work | undefined, { phase }: StoredEvent, at: number): void {
  for (const each of new Set([session.root, ...(work ? [work, ...ancestorsOf(session, work).filter(isParent)] : [])])) {
    const heard = (each.heard ??= { first: at, last: at });
    heard.first = Math.min(heard.first, at);
    heard.last = Math.max(heard.last, at);
    if (each === work && (phase === 'start' || phase === 'end')) heard[phase] = true;
  }
}

/** Gives work the end that its parent has for all that was under way, also if its own hook came too late for it. */
function cutOff(session: Session, work: Work, clock: number): void {
  const end = parentOf(session, work)?.cutOff;
  if (end?.type !== work.type || (end.name ?? work.name) !== work.name) return;
  if (end.standIn && !work.transcribed) forget(session, work);
  if (end.standIn || (work.state !== 'running' && work.state !== 'abandoned')) return;
  if (work.start < (end.allSince ?? 0) || (work.start > (end.at ?? 0) && (work.transcribed || end.status !== 'error')))
    return;
  if (end.background) work.background ??= true;
  mergeFacts(work, end, 0);
  mergeTimes(work, end, end.at ?? clock);
  endWork(work, end.provisional, clock);
}

/** Only the transcript tells how a command ended that was left running. */
function followBackground(work: Work, event: StoredEvent, at: number, hook: string | undefined): void {
  if (event.background) work.background ??= true;
  else if (runsInBackground(work) && event.phase === 'end' && !hook) {
    const before = work.ranMs ?? work.durationMs;
    const ranMs = before === undefined ? undefined : before + at - work.end;
    Object.assign(work, { background: false, end: Math.max(work.end, at), durationMs: undefined, ranMs });
  }
}

/** What a turn or subagent, the `owner`, hands on to its model calls. */
function passOn(session: Session, owner: Work, work: Work, before: Partial<Work>, event: StoredEvent): void {
  if (event.windowTokens) owner.windowTokens = event.windowTokens;
  const prompt = work === owner && work.content?.prompt !== before.content?.prompt && event.content?.prompt;
  if (prompt) keepPrompt(owner, prompt);
  if (work.type === 'tool' && work.state !== 'running') keepResult(owner, work, before);
  if (work.type === 'llm' && !before.transcribed && !before.heard) takeInput(owner, work, session.options.maxChars);
}

function applyToWork(session: Session, work: Work, event: StoredEvent, at: number, { clock, hook }: Arrival): void {
  const before = { state: work.state, content: work.content, transcribed: work.transcribed, heard: work.heard };
  const ends = event.phase === 'end';
  // What the spawning call says of a subagent does not show that the subagent's own rows are being read.
  if (!hook && !event.spawnedBy && work.transcribed !== 'ended') work.transcribed = ends ? 'ended' : 'begun';
  if (!session.open.has(work) && !(ends && reopen(session, work))) return;

  if (find(session, 'tool', event.watches)?.withheld) Object.assign(work, { withheld: true, content: undefined });
  if (work.type === 'tool') followBackground(work, event, at, hook);
  else if (event.background !== undefined) work.background = event.background;
  mergeFacts(work, event, session.options.maxChars);
  mergeTimes(work, event, at);
  if (ends) endWork(work, event.provisional, clock);
  // Hooks pair with each other by their own `match`.
  work.match = hook && (ends || !work.heard) ? (event.match ?? work.match) : (work.match ?? event.match);
  if (session.notes.length > 0) takeNotes(session, work);
  // Claude Code repeats rows of the main conversation in some subagents' files.
  const isPlaced = !hook && before.transcribed && !isParent(work);
  if (work.type !== 'turn')
    placeInTree(session, work, isPlaced && event.agent !== work.agent ? { ...event, agent: undefined } : event, at);
  else if (event.phase === 'start') closeEarlierWork(session, work, clock);
  if (work.state !== 'abandoned') cutOff(session, work, clock);
  const ancestors = ancestorsOf(session, work);
  const [parent] = ancestors;
  const owner = isParent(work) ? work : parent;
  if (owner && session.open.has(owner)) passOn(session, owner, work, before, event);
  showActivity(session, work, ancestors, hook);
  if (!hook && parent && isParent(parent) && work.type !== 'subagent') parent.transcribed ??= 'begun';
}

export function applyEvent(session: Session, given: StoredEvent, arrival: Arrival): void {
  const { clock, hook } = arrival;
  const at = given.at ?? clock;
  const event = inRuns(session, given, at, hook);
  const { phase, allSince, agent, turn } = event;
  if (phase === 'note') return applyNote(session, { ...event, at });
  if (allSince !== undefined) {
    const parent = find(session, 'subagent', agent) ?? find(session, 'turn', turn);
    if (parent) parent.cutOff = { ...event, at, content: undefined };
    for (const work of session.open) cutOff(session, work, clock);
    return;
  }
  if (event.thread && event.id !== undefined) session.threads[idKey(event.thread)] = event.id;
  const work = isRepeat(session, event, at, arrival) ? undefined : findWork(session, event, at, hook);
  const isNamed = work?.hook && (phase === 'update' || (work.state === 'ended' && work.heard?.end));
  if (work && hook && !isNamed) work.hook = hook;
  if (work === session.root) applyToSession(session, event, at, clock);
  else if (work) applyToWork(session, work, event, at, arrival);
  if (hook) markHeard(session, work, event, at);
}
