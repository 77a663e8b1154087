/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { wordsOf } from '../../view/filter.ts';

export type Child = Node | string | false | undefined;

/** An element from `tag.class.class`. Strings become text, and nothing on the page is ever parsed as markup. */
export function h(selector: string, ...children: (Child | Child[])[]): HTMLElement {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag || 'div');
  element.classList.add(...classes.filter(Boolean));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export function set(element: HTMLElement, attributes: Record<string, string | number | boolean>): HTMLElement {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export const percent = (part = 0, whole = 0): string => `${whole && (100 * part) / whole}%`;

/** A block whose size is `part` of `whole`. */
export function bar(colour: string, part?: number, whole?: number): HTMLElement {
  const element = h(`i.${colour}`);
  element.style.flexBasis = percent(part, whole);
  return element;
}

export const key = (colour: string, label: Child): HTMLElement => h('span.key', h(`i.${colour}`), label);

export function card(title: Child, aside: Child, ...children: Child[]): HTMLElement {
  return h('section', h('header', h('h2', title), aside), children);
}

/** A `details` whose body is drawn when it is first opened. */
export function fold(summary: HTMLElement, draw: () => Child[], open = false): HTMLElement {
  const details = Object.assign(h('details', summary), { open });
  const fill = (): void => details.append(h('', draw()));
  if (open) fill();
  else details.addEventListener('toggle', fill, { once: true });
  return details;
}

export const about = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' · ');

/** The text, with the searched words marked. */
export function marked(text: string, search?: string): Child[] {
  const words = wordsOf(search).map((word) => word.replace(/[^\w]/g, '\\$&'));
  if (words.length === 0) return [text];
  return text.split(new RegExp(`(${words.join('|')})`, 'i')).map((part, index) => (index % 2 ? h('mark', part) : part));
}

export const largest = (values: (number | undefined)[]): number =>
  values.reduce((most: number, value = 0) => Math.max(most, value), 0);
