// All that the page shows is decided by its address, so Back, a reload and a copied address give the same view.
import { SLICE_MS } from '../../../store/totals.ts';
import { LABELS, parseTime } from '../../view/filter.ts';
import { time } from '../../view/format.ts';
import { h, set, type Child } from './dom.ts';

/** The selection, under the names of `show`'s options, and then what is open and how it is sorted. */
export type Address = Record<string, string | undefined>;

export const SELECTION = ['since', 'until', ...Object.keys(LABELS), 'failed', 'search'];
export const NO_SELECTION: Address = Object.fromEntries(SELECTION.map((name) => [name, undefined]));

/** What links start from. */
let current: Address = {};

export function addressAsTyped(): Address {
  return Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
}

/** In a search, an agent's name and a time ago, as in `codex 7d`, are filters and not text. */
export function readAddress(apps: Set<string>): Address {
  current = addressAsTyped();
  const words = current.search?.match(/\S+/g) ?? [];
  const named = words.filter((word) => apps.has(word.toLowerCase()));
  const ago = words.find((word) => /^(\d{1,3}[hdw]|today)$/i.test(word));
  if (named[0]) current.app = named.join().toLowerCase();
  if (ago) current.since = ago;
  if (named[0] || ago) current.search = words.filter((word) => word !== ago && !named.includes(word)).join(' ');
  for (const bound of ['since', 'until'] as const) {
    const value = current[bound];
    if (!value || /^[\d-]{10}$/.test(value)) continue;
    // Summaries cannot be cut finer than this.
    current[bound] = time(Math.floor(parseTime(value, bound) / SLICE_MS) * SLICE_MS).replace(' ', 'T');
  }
  return current;
}

export function hrefOf(changes: Address): string {
  const pairs = Object.entries({ ...current, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs as string[][])}`;
}

export function link(selector: string, changes: Address, ...children: (Child | Child[])[]): HTMLElement {
  return set(h(`a${selector}`, ...children), { href: hrefOf(changes) });
}

/** The changes that lead to a list, or with no name to the overview. */
export function toList(list?: string, sort?: string): Address {
  return { list, sort, rows: undefined, session: undefined, step: undefined };
}

/** Links of which one is chosen. The address has its value under `name`. */
export function choice(name: string, chosen: string, options: [value: string, label: string][]): HTMLElement {
  return h(
    'span.choice',
    options.map(([value, label]) =>
      set(link('', { [name]: value }, label), { id: `${name}-${value}`, 'aria-current': value === chosen }),
    ),
  );
}

export function go(href: string, replace = false): void {
  history.replaceState({ scrollY }, '');
  if (replace) history.replaceState(null, '', href);
  else history.pushState(null, '', href);
  dispatchEvent(new PopStateEvent('popstate'));
}
