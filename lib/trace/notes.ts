// A note adds facts to work that other events report, whichever comes first. Pure.
import type { StoredEvent } from '../privacy/content.ts';
import { mergeFacts } from './merge.ts';
import { allOpen, HOOK_LAG_MS, type Session, type Work } from './session.ts';

const MAX_NOTES = 64;

function describes(note: StoredEvent, work: Work): boolean {
  // A question to the user is not about an identical call that was already over.
  if (work.ended && work.end < (note.approvalAsked ? (note.at ?? 0) : 0)) return false;
  // Figures that missed their own work are not those of the next.
  if (note.durationMs !== undefined && work.start > (note.at ?? Infinity) + HOOK_LAG_MS) return false;
  return note.type === work.type && (note.id === undefined ? note.match === work.match : note.id === work.id);
}

function mergeNote(session: Session, work: Work, note: StoredEvent): void {
  mergeFacts(work, note, session.options.maxChars);
  if (note.durationMs !== undefined && note.at !== undefined) {
    Object.assign(work, { start: note.at - note.durationMs, end: note.at, durationMs: note.durationMs });
  }
}

export function applyNote(session: Session, note: StoredEvent): void {
  const candidates = allOpen(session).filter((work) => describes(note, work));
  const work = candidates.find(({ ended }) => !ended) ?? candidates[0];
  if (work) mergeNote(session, work, note);
  else session.notes = [...session.notes.slice(-MAX_NOTES), note];
}

export function takeNotes(session: Session, work: Work): void {
  if (session.notes.length === 0) return;
  const own = session.notes.filter((note) => describes(note, work));
  for (const note of own) mergeNote(session, work, note);
  session.notes = session.notes.filter((note) => !own.includes(note));
}
