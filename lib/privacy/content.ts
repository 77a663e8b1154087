// The one gate between what an agent said and what is stored.
import { withoutOwner } from '../../adapters/common.ts';
import type { ContentSlot, Event, Json } from '../../adapters/contract.ts';
import { object, stringsIn } from '../../adapters/values.ts';
import { fingerprint } from '../system/fingerprint.ts';

export const ALL_CONTENT = ['prompts', 'responses', 'tool-input', 'tool-output', 'files'] as const;
export const CONTENT_KINDS = [...ALL_CONTENT, 'repo'] as const;
export type ContentKind = (typeof CONTENT_KINDS)[number];
export type Content = Partial<Record<ContentSlot, string>>;

export interface StoredEvent extends Omit<Event, 'distinct' | 'match' | 'content'> {
  distinct?: string;
  match?: string;
  content?: Content;
  /** The call names a path that is not to be traced, so no report of it may keep content. */
  withheld?: boolean;
}

export interface Privacy {
  kinds: ContentKind[];
  maxChars: number;
  redact(value: unknown): string;
  /** Whether a value names a path whose content must stay here. A relative one starts at any of `folders`. */
  namesHiddenPath(value: unknown, folders: string[]): boolean;
  salt(): string;
}

const KIND_OF_SLOT: Record<ContentSlot, ContentKind> = {
  prompt: 'prompts',
  title: 'prompts',
  response: 'responses',
  thinking: 'responses',
  error: 'responses',
  toolCalls: 'tool-input',
  toolInput: 'tool-input',
  toolOutput: 'tool-output',
  toolError: 'tool-output',
  toolResults: 'tool-output',
  fileInput: 'files',
  fileOutput: 'files',
  fileResults: 'files',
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

function cleanNames(fields: object | undefined): void {
  const named = fields as Json;
  for (const key in named) {
    let value = named[key];
    if (typeof value !== 'string') continue;
    if (value.length > MAX_NAME_CHARS) value = value.slice(0, MAX_NAME_CHARS - 16) + fingerprint(value);
    named[key] = /(^|[._])(model|provider|mcpServer)$/.test(key) ? withoutOwner(String(value)) : value;
  }
}

function lengthOf(value: unknown): number {
  let length = 0;
  for (const text of stringsIn(value)) length += text.length;
  return length;
}

/** The parts of a call that can name a path. Of a body or a result, only the part that would be kept matters. */
function namingParts({ toolInput, ...bodies }: NonNullable<Event['content']>, { maxChars }: Privacy): unknown[] {
  const starts: string[] = [];
  for (const body of [bodies.fileInput, bodies.fileOutput, bodies.toolOutput, bodies.toolError]) {
    let room = maxChars;
    for (const text of stringsIn(body)) {
      if (room <= 0) break;
      starts.push(text.slice(0, room));
      room -= text.length;
    }
  }
  return [toolInput, starts];
}

/** `folders` are where the agent was working. */
export function toStored(
  { distinct, match, content, ...structure }: Event,
  privacy: Privacy,
  folders: string[] = [],
): StoredEvent {
  const stored: StoredEvent = structure;
  for (const fields of [stored, stored.details, stored.attributes]) cleanNames(fields);
  if (distinct !== undefined) {
    const print = saltedFingerprint(distinct, privacy);
    if (stored.id === undefined && match !== undefined) stored.distinct = print;
    else stored.id = `${stored.id ?? ''}\x1f${print}`;
  }
  if (match !== undefined) stored.match = saltedFingerprint(match, privacy);
  if (!content) return stored;

  const result = content.toolOutput ?? content.fileOutput ?? content.toolError;
  if (stored.type === 'tool' && stored.phase === 'end' && result !== undefined) {
    stored.attributes = { 'coding_agent.tool.result_chars': lengthOf(result), ...stored.attributes };
  }
  if (privacy.kinds.length === 0) return stored;
  const isHidden = (value: unknown): boolean => privacy.namesHiddenPath(value, folders);
  if (stored.type !== 'llm' && isHidden(namingParts(content, privacy))) return { ...stored, withheld: true };
  // A model's reply repeats the arguments of the calls that it asks for.
  const toolCalls = Array.isArray(content.toolCalls)
    ? content.toolCalls.map((call) => (isHidden(object(call).input) ? { ...call, input: undefined } : call))
    : content.toolCalls;
  const allowed = keepKinds({ ...content, toolCalls }, privacy.kinds);
  if (allowed) {
    stored.content = Object.fromEntries(Object.entries(allowed).map(([slot, value]) => [slot, privacy.redact(value)]));
  }
  return stored;
}
