// Folds one event's facts and times into the work that it reports on.
import type { ContentSlot } from '../../adapters/contract.ts';
import { cut, type StoredEvent } from '../privacy/content.ts';
import type { Work } from './session.ts';

/** A longer duration is some other number, such as a time of day. */
const MAX_DURATION_MS = 365 * 24 * 60 * 60 * 1000;

/** Copies the fields that have a value. */
export function assignKnown<T extends object>(target: T, fields: T | undefined): T {
  for (const key in fields) if (fields[key] !== undefined) target[key] = fields[key];
  return target;
}

export function mergeFacts(work: Work, event: StoredEvent, maxChars: number): void {
  work.name = event.name ?? work.name;
  work.callId = event.callId ?? work.callId;
  work.model = event.model ?? work.model;
  work.provider = event.provider ?? work.provider;
  work.exitCode = event.exitCode ?? work.exitCode;
  work.costUsd = event.costUsd ?? work.costUsd;
  work.outputAtLeast = event.outputAtLeast ?? work.outputAtLeast;
  work.windowTokens = event.windowTokens ?? work.windowTokens;
  work.skill = event.skill ?? work.skill;
  work.mcpServer = event.mcpServer ?? work.mcpServer;
  work.ranMs = event.ranMs ?? work.ranMs;
  if (event.partial && event.type === 'event') work.partial = true;
  // One source can miss a failure that another saw, but none invents one.
  if (event.status && (work.status ?? 'ok') === 'ok') work.status = event.status;
  if (event.approvalAsked) work.approvalAskedAt = event.at;
  if (event.usage) assignKnown((work.usage ??= {}), event.usage);
  // Only a later row of Claude Code's reply shows that the first one's count was a placeholder.
  if (work.usage && event.outputAtLeast !== undefined) work.usage.output = undefined;
  work.errorType ??= event.errorType;
  if (event.details) assignKnown((work.details ??= {}), event.details);
  if (event.automatic) (work.details ??= {})['turn.automatic'] = true;
  if (event.attributes) assignKnown((work.attributes ??= {}), event.attributes);
  if (event.withheld) Object.assign(work, { withheld: true, content: undefined });
  if (!event.content || work.withheld) return;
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

export function mergeTimes(work: Work, event: StoredEvent, at: number): void {
  const hadEnded = work.state === 'stopped' || work.state === 'ended';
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
}
