/// <reference lib="dom" />
// The functions in this folder run in the browser. The page gets their source, so they import only types.
import type { Format } from '../../view/format.ts';

type Child = Node | string | false | undefined;

export interface Dom extends Format {
  /** An element from `tag.class.class`. Strings become text, and nothing on the page is ever parsed as markup. */
  h(selector: string, ...children: Child[]): HTMLElement;
  set(element: HTMLElement, attributes: Record<string, string>): HTMLElement;
  /** A block whose size is `part` of `whole`. */
  bar(colour: string, part?: number, whole?: number, title?: string): HTMLElement;
  card(title: string, aside: Child, ...children: Child[]): HTMLElement;
  /** Appends the items a page at a time, with a button for the next. */
  paged<T>(parent: HTMLElement, items: T[], size: number, draw: (item: T) => HTMLElement): HTMLElement;
}

export function makeDom(format: Format): Dom {
  const h: Dom['h'] = (selector, ...children) => {
    const [tag, ...classes] = selector.split('.');
    const element = document.createElement(tag || 'div');
    element.classList.add(...classes);
    for (const child of children) if (child) element.append(child);
    return element;
  };
  const paged: Dom['paged'] = (parent, items, size, draw) => {
    parent.append(...items.slice(0, size).map(draw));
    if (items.length <= size) return parent;
    const more = parent.appendChild(h('button.more', `Show more (${format.count(items.length - size)} left)`));
    more.onclick = () => {
      paged(parent, items.slice(size), Math.max(size, 100), draw);
      const next = more.nextElementSibling as HTMLElement;
      (next.querySelector<HTMLElement>('summary, button') ?? Object.assign(next, { tabIndex: -1 })).focus();
      more.remove();
    };
    return parent;
  };
  return {
    ...format,
    h,
    paged,
    set(element, attributes) {
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    },
    bar(colour, part = 0, whole = 0, title = '') {
      const element = Object.assign(h(`i.${colour}`), { title });
      element.style.flexBasis = `${whole && (100 * part) / whole}%`;
      return element;
    },
    card: (title, aside, ...children) => h('section', h('header', h('h2', title), aside), ...children),
  };
}
