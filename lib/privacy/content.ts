// The one gate between what an agent said and what is stored.
import { withoutOwner } from '../../adapters/common.ts';
import type { ContentSlot, Event, Json } from '../../adapters/contract.ts';
import { object, stringsIn } from '../../adapters/values.ts';
import { fingerprint } from '../system/fingerprint.ts';

export const ALL_CONTENT = ['prompts', 'responses', 'tool-input', 'tool-output', 'files'] as const;
export const CONTENT_KINDS = [...ALL_CONTENT, 'repo'] as const;
export type ContentKind = (typeof CONTENT_KINDS)[number];
export type Content = Partial<Record<ContentSlot, string>>;

export interface StoredEvent extends Omit<Event, 'distinct' | 'match' | 'content' | 'folder' | 'folderUnknown'> {
  distinct?: string;
  match?: string;
  content?: Content;
  /** The call names a path that is not to be traced, so no report of it may keep content. */
  withheld?: boolean;
}

/** The parts of a call that can name a path. */
export interface Mentions {
  /** Where the agent works. A relative path starts at any of these. */
  workspace: string[];
  /** The call's arguments. */
  asked: unknown;
  /** As much of its result and its files' bodies as would be kept. */
  shown?: string[];
}

export interface Privacy {
  kinds: ContentKind[];
  maxChars: number;
  redact(value: unknown): string;
  /** FI_HOOK_EXCLUDE_PATHS or FI_HOOK_ONLY_PATHS is set. */
  hasFolderLists: boolean;
  /** Whether a call names a path whose content must stay here. */
  namesHiddenPath(call: Mentions): boolean;
  salt(): string;
}

const KIND_OF_SLOT: Record<ContentSlot, ContentKind> = {
  prompt: 'prompts',
  title: 'prompts',
  response: 'responses',
  thinking: 'responses',
  summary: 'responses',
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
const MAY_NAME_OWNER = /(^|[._])(model|provider|mcpServer)$/;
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
    named[key] = MAY_NAME_OWNER.test(key) ? withoutOwner(String(value)) : value;
  }
}

function lengthOf(value: unknown): number {
  let length = 0;
  for (const text of stringsIn(value)) length += text.length;
  return length;
}

function keptStarts(bodies: unknown[], { maxChars }: Privacy): string[] {
  const starts: string[] = [];
  for (const body of bodies) {
    let room = maxChars;
    // Codex lists a patch's changes by their paths.
    for (const text of stringsIn(body, true)) {
      if (room <= 0) break;
      starts.push(text.slice(0, room));
      room -= text.length;
    }
  }
  return starts;
}

/** `workspace` is where the agent was working. */
export function toStored(
  { distinct, match, content, folder, folderUnknown, ...structure }: Event,
  privacy: Privacy,
  workspace: string[] = [],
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
  // Codex's hooks do not say where a command ran. Its transcript does, and so may still give the content.
  if (privacy.kinds.length === 0 || (folderUnknown && privacy.hasFolderLists)) return stored;
  const isHidden = (asked: unknown, shown?: string[]): boolean => privacy.namesHiddenPath({ workspace, asked, shown });
  const bodies = [content.fileInput, content.fileOutput, content.toolOutput, content.toolError];
  if (stored.type !== 'llm' && isHidden([folder, content.toolInput], keptStarts(bodies, privacy))) {
    return { ...stored, withheld: true };
  }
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
