// A chart of stacked bars. Each is a link, and the one under the pointer or the focus has its figures written out.
import { link, type Address } from './address.ts';
import { bar, h, largest, set } from './dom.ts';

export interface Stack {
  /** For the axis. */
  name: string;
  /** Its figures in words. */
  caption: string;
  parts: [colour: string, value: number][];
  leads: Address;
  /** A class that marks it. */
  flag?: string;
}

export const heightOf = ({ parts }: Pick<Stack, 'parts'>): number => parts.reduce((sum, [, value]) => sum + value, 0);

export function drawBars(stacks: Stack[], write: (value: number) => string): HTMLElement {
  const heights = stacks.map(heightOf);
  const peak = largest(heights);
  const step = 10 ** Math.floor(Math.log10(peak || 1));
  const top = Math.ceil(peak / step / 0.4) * step * 0.4;
  const first = heights.indexOf(peak);
  const caption = h('p.caption', stacks[first]?.caption);
  const anchors = stacks.map((stack, index) => {
    const blocks = stack.parts.map(([colour, value]) => value > 0 && bar(colour, value, top));
    const anchor = link(`.${stack.flag ?? ''}`, stack.leads, blocks);
    anchor.onfocus = anchor.onpointerenter = () => caption.replaceChildren(stack.caption);
    // One stop for Tab, and the arrow keys within it.
    anchor.onkeydown = ({ key }) => anchors[index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)]?.focus();
    return set(anchor, { 'aria-label': stack.caption, tabindex: index === first ? 0 : -1 });
  });
  const ticks = new Set([0, stacks.length >> 1, stacks.length - 1]);
  const labels = (selector: string, texts: (string | undefined)[]): HTMLElement =>
    h(selector, ...texts.map((text) => h('span', text)));
  return h(
    '.chart',
    labels(
      '.axis',
      [top, top / 2, 0].map((value) => write(value).replace(/^~|\.0+(?!\d)/g, '')),
    ),
    h('.plot', anchors),
    labels(
      '.ticks',
      [...ticks].map((index) => stacks[index]?.name),
    ),
    caption,
  );
}
