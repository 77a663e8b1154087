// Which kind of content each stored text is. The store's attributes join kinds that `export` must be able to tell apart.
import type { Attributes, ContentSlot } from '../../adapters/contract.ts';
import { text } from '../../adapters/values.ts';
import { keepKinds, type Content, type ContentKind } from '../privacy/content.ts';
import { scopeOf, type StoredSpan } from './read.ts';

/** A list of `<slot> <attribute> <offset> <length>`. */
const PLACES = 'coding_agent.content.places';
/** Before the name of a slot whose text is in no other attribute. */
const OWN_PREFIX = 'coding_agent.content.';

const ONE_SLOT_KEYS = {
  'coding_agent.thinking': 'thinking',
  'coding_agent.session.title': 'title',
  'vcs.repository.name': 'repoName',
  'vcs.repository.url.full': 'repoRemote',
  'vcs.ref.head.name': 'repoBranch',
  'vcs.ref.head.revision': 'repoCommit',
} as const;

const contentKeys = (): string[] => [...Object.keys(ONE_SLOT_KEYS), 'input.value', 'output.value', 'exception.message'];

export const isContentKey = (key: string): boolean => key.startsWith(OWN_PREFIX) || contentKeys().includes(key);

/** The attributes to store beside a dialect's, so that `storedContent` can undo its joining. */
export function contentPlaces(content: Content | undefined, shown: Attributes): Attributes {
  const added: Attributes = {};
  const places = Object.entries(content ?? {}).flatMap(([slot, value]) => {
    if (!value) return [];
    const key = contentKeys().find((key) => text(shown[key])?.includes(value));
    if (!key) added[OWN_PREFIX + slot] = value;
    return `${slot} ${key ?? OWN_PREFIX + slot} ${key ? String(shown[key]).indexOf(value) : 0} ${value.length}`;
  });
  return places.length > 0 ? { ...added, [PLACES]: places } : {};
}

/** Version 0.1.0 stored no places. A text that may be of two kinds is given only if both are allowed. */
function unplacedContent(span: StoredSpan, kinds: ContentKind[]): Content {
  const value = (key: string, alsoNeeds?: ContentKind): string | undefined =>
    !alsoNeeds || kinds.includes(alsoNeeds) ? text(span.attributes[key]) : undefined;
  const plain = Object.fromEntries(Object.entries(ONE_SLOT_KEYS).map(([key, slot]) => [slot, value(key)]));
  const [scope, error] = [scopeOf(span), value('exception.message')];
  if (scope === 'tool') {
    return { toolInput: value('input.value', 'files'), toolOutput: value('output.value', 'files'), toolError: error };
  }
  const response = value('output.value', scope === 'llm' ? 'tool-input' : undefined);
  return { ...plain, prompt: value('input.value'), response, error };
}

/** A stored span's content of these kinds. */
export function storedContent(span: StoredSpan, kinds: ContentKind[]): Content | undefined {
  const places = span.attributes[PLACES];
  if (!Array.isArray(places)) return keepKinds(unplacedContent(span, kinds), kinds);
  const content: Content = {};
  for (const [slot, key = '', offset, length] of places.map((place) => place.split(' '))) {
    content[slot as ContentSlot] = text(span.attributes[key])?.slice(Number(offset), Number(offset) + Number(length));
  }
  return keepKinds(content, kinds);
}
