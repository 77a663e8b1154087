// The one gate between what an agent said and what is stored.
import type { ContentSlot, Event, Json } from '../../adapters/contract.ts';
import { fingerprint } from '../system/fingerprint.ts';

export const ALL_CONTENT = ['prompts', 'responses', 'tool-input', 'tool-output', 'files'] as const;
export const CONTENT_KINDS = [...ALL_CONTENT, 'repo'] as const;
export type ContentKind = (typeof CONTENT_KINDS)[number];
export type Content = Partial<Record<ContentSlot, string>>;

export interface StoredEvent extends Omit<Event, 'distinct' | 'match' | 'content'> {
  distinct?: string;
  match?: string;
  content?: Content;
}

export interface Privacy {
  kinds: ContentKind[];
  redact(value: unknown): string;
  salt(): string;
}

const KIND_OF_SLOT: Record<ContentSlot, ContentKind> = {
  prompt: 'prompts',
  response: 'responses',
  thinking: 'responses',
  error: 'responses',
  toolCalls: 'tool-input',
  toolInput: 'tool-input',
  toolOutput: 'tool-output',
  toolError: 'tool-output',
  fileInput: 'files',
  fileOutput: 'files',
  repoName: 'repo',
  repoBranch: 'repo',
  repoCommit: 'repo',
  repoRemote: 'repo',
};
const MAX_NAME_CHARS = 256;
const MAX_FINGERPRINTED_VALUES = 500;

export const CUT_MARK = '…';

/** At most maxChars, the mark included, and never half a surrogate pair. */
export function cut(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const end = maxChars - CUT_MARK.length;
  if (end < 0) return '';
  return text.slice(0, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end) + CUT_MARK;
}

export function keepKinds<T>(
  content: Partial<Record<ContentSlot, T>> | undefined,
  kinds: readonly ContentKind[],
): Partial<Record<ContentSlot, T>> | undefined {
  if (!content || kinds.length === 0) return undefined;
  const kept = Object.entries(content).filter(
    ([slot, value]) => (value ?? '') !== '' && kinds.includes(KIND_OF_SLOT[slot as ContentSlot]),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function saltedFingerprint(value: unknown, privacy: Privacy): string {
  let valuesLeft = MAX_FINGERPRINTED_VALUES;
  // Bounded, so that neither a huge nor a deeply nested value is written out whole.
  const shorten = (_key: string, item: unknown): unknown =>
    valuesLeft-- < 0 ? undefined : typeof item === 'string' && item.length > MAX_NAME_CHARS ? fingerprint(item) : item;
  return fingerprint(privacy.salt() + JSON.stringify(value, shorten));
}

function shortenNames(fields: object | undefined): void {
  const named = fields as Json;
  for (const key in named) {
    const value = named[key];
    if (typeof value === 'string' && value.length > MAX_NAME_CHARS) {
      named[key] = value.slice(0, MAX_NAME_CHARS - 16) + fingerprint(value);
    }
  }
}

export function toStored({ distinct, match, content, ...structure }: Event, privacy: Privacy): StoredEvent {
  const stored: StoredEvent = structure;
  shortenNames(stored);
  shortenNames(stored.details);
  shortenNames(stored.attributes);
  if (distinct !== undefined) {
    const print = saltedFingerprint(distinct, privacy);
    if (stored.id === undefined && match !== undefined) stored.distinct = print;
    else stored.id = `${stored.id ?? ''}\x1f${print}`;
  }
  if (match !== undefined) stored.match = saltedFingerprint(match, privacy);
  const allowed = keepKinds(content, privacy.kinds);
  if (allowed) {
    const redacted = Object.entries(allowed).map(([slot, value]) => [slot, privacy.redact(value)]);
    stored.content = Object.fromEntries(redacted);
  }
  return stored;
}
