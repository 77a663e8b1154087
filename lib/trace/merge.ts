// Folds one event into the work that it reports on.
import type { ContentSlot } from '../../adapters/contract.ts';
import { cut, type StoredEvent } from '../privacy/content.ts';
import { CONFIRM_MS, SETTLE_MS, type Work } from './session.ts';

/** A longer duration is some other number, such as a time of day. */
const MAX_DURATION_MS = 365 * 24 * 60 * 60 * 1000;

/** Copies the fields that have a value. */
export function assignKnown<T extends object>(target: T, fields: T | undefined): T {
  for (const key in fields) if (fields[key] !== undefined) target[key] = fields[key];
  return target;
}

export function mergeFacts(work: Work, event: StoredEvent, maxChars: number): void {
  if (event.name !== undefined) work.name = event.name;
  if (event.callId !== undefined) work.callId = event.callId;
  if (event.model !== undefined) work.model = event.model;
  if (event.provider !== undefined) work.provider = event.provider;
  if (event.exitCode !== undefined) work.exitCode = event.exitCode;
  if (event.costUsd !== undefined) work.costUsd = event.costUsd;
  if (event.skill !== undefined) work.skill = event.skill;
  if (event.mcpServer !== undefined) work.mcpServer = event.mcpServer;
  if (event.ranMs !== undefined) work.ranMs = event.ranMs;
  // One source can miss a failure that another saw, but none invents one.
  if (event.status && (work.status ?? 'ok') === 'ok') work.status = event.status;
  if (event.approvalAsked) work.approvalAskedAt = event.at;
  if (event.usage) assignKnown((work.usage ??= {}), event.usage);
  work.errorType ??= event.errorType;
  if (event.details) assignKnown((work.details ??= {}), event.details);
  if (event.attributes) assignKnown((work.attributes ??= {}), event.attributes);
  if (!event.content) return;
  for (const [slot, text] of Object.entries(event.content) as [ContentSlot, string][]) {
    const earlier = event.append && work.content?.[slot];
    if (earlier && earlier.includes(text)) continue;
    work.content = { ...work.content, [slot]: earlier ? cut(`${earlier}\n${text}`, maxChars) : text };
  }
}

function offerStart(work: Work, start: number, rank: number): void {
  // A backend only replaces a span that has the same start.
  if (work.sentBefore) return;
  const current = work.startRank ?? 0;
  if (rank > current || (rank === current && rank < 2 && start < work.start)) {
    work.start = start;
    work.startRank = rank;
  }
}

/** `clock` is the time from which an end waits. */
export function mergeTimes(work: Work, event: StoredEvent, at: number, clock: number): void {
  const hadEnded = work.ended === 'provisional' || work.ended === 'reported';
  const ends = event.phase === 'end';
  // The first end says when a call ended; later ones are echoes. A turn lasts until its last stop.
  if (ends && !hadEnded && work.type !== 'turn') work.end = at;
  else if (!hadEnded || (ends && work.type === 'turn')) work.end = Math.max(work.end, at);

  offerStart(work, at, event.phase === 'start' ? 1 : 0);
  if (event.startedAt !== undefined) offerStart(work, event.startedAt, 2);
  if (ends && event.durationMs !== undefined && event.durationMs < MAX_DURATION_MS && work.durationMs === undefined) {
    work.durationMs = event.durationMs;
    work.end = at;
    offerStart(work, at - event.durationMs, 3);
  }

  if (ends && work.ended !== 'reported') {
    work.ended = event.provisional ? 'provisional' : 'reported';
    work.dueAt = clock + (event.provisional ? CONFIRM_MS : SETTLE_MS);
  }
}
