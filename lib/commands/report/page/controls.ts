// The search box and the filters. They are made once, so that they keep their place and the focus.
import { LABELS, namesOf, type Label } from '../../view/filter.ts';
import type { Report } from '../page-data.ts';
import { addressAsTyped, go, hrefOf, link, NO_SELECTION, SELECTION, toList, type Address } from './address.ts';
import { h, set } from './dom.ts';
import { TITLES } from './overview.ts';

const TYPING_PAUSE_MS = 80;
const PRESETS = { 'All dates': '', Today: 'today', 'Last 7 days': '7d', 'Last 30 days': '30d' };

const change = (changes: Address): void => go(hrefOf({ ...changes, rows: undefined, step: undefined }));

function searchBox(): HTMLInputElement {
  const placeholder = 'Search prompts and errors, or “codex 7d”';
  const box = set(h('input'), { type: 'search', placeholder, 'aria-label': 'Search' }) as HTMLInputElement;
  let timer: ReturnType<typeof setTimeout>;
  // One search is one step back, however many keys it took.
  let typedAt: string | undefined;
  const search = (): void => {
    clearTimeout(timer);
    const kept = addressAsTyped();
    go(hrefOf({ since: kept.since, app: kept.app, search: box.value, step: undefined }), typedAt === location.hash);
    typedAt = location.hash;
  };
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  box.onkeydown = ({ key }) => {
    if (key !== 'Enter') return;
    search();
    // Moves the words that are filters out of the box.
    go(hrefOf({}), true);
    typedAt = undefined;
  };
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
  return box;
}

/** Returns the header, and a function that makes it show an address. */
export function makeControls({ sessions }: Report): [HTMLElement, (address: Address) => void] {
  const updates: ((address: Address) => void)[] = [];
  const box = searchBox();

  const days = (['since', 'until'] as const).map((bound) => {
    const input = set(h('input'), { type: 'date', name: bound }) as HTMLInputElement;
    // A year that is still being typed is not a date yet.
    input.onchange = () => input.value.startsWith('0') || change({ [bound]: input.value });
    updates.push((address) => {
      const day = address[bound]?.slice(0, 10) ?? '';
      if (input.value !== day) input.value = day;
    });
    return h('label', bound === 'since' ? 'From' : 'To', input);
  });
  const [period, presets] = [h('summary.pill'), h('')];
  const dates = h('details.dates', period, h('.menu', presets, days)) as HTMLDetailsElement;
  addEventListener(
    'click',
    ({ target }) => (dates.open &&= dates.contains(target as Node) && !(target instanceof HTMLAnchorElement)),
    true,
  );
  dates.onkeydown = ({ key }) => void (dates.open &&= key !== 'Escape');

  const menus = (Object.keys(LABELS) as Label[]).map((label) => {
    const names = [...namesOf(label, sessions)].sort((a, b) => a.localeCompare(b));
    const menu = set(h('select'), { name: label, 'aria-label': TITLES[label] }) as HTMLSelectElement;
    const shown = h('span');
    const pill = h('span.pill', shown, menu);
    menu.append(new Option('Any', ''));
    for (const name of names) menu.append(new Option(name, name));
    menu.onchange = () => change({ [label]: menu.value });
    updates.push(({ [label]: value = '' }) => {
      menu.value = value;
      shown.textContent = TITLES[label] + (value && `: ${value}`);
      pill.hidden = !value && names.length < 2;
      pill.classList.toggle('on', value !== '');
    });
    return pill;
  });

  const [title, ends] = [h('span.brand'), h('span.ends')];
  updates.push((address) => {
    const { since, until, failed } = address;
    const range = since === until ? since : [since ?? 'Up', 'to', until ?? 'now'].join(' ');
    period.textContent = range?.replaceAll('T', ' ') ?? 'Dates';
    period.classList.toggle('on', range !== undefined);
    presets.replaceChildren(
      ...Object.entries(PRESETS).map(([name, ago]) => link('', { since: ago, until: undefined }, name)),
    );
    const back = link('.back', { session: undefined, step: undefined }, '← Back to the selection');
    title.replaceChildren(link('', toList(), 'Coding agent report'), address.session ? back : '');
    const toggle = link(failed ? '.pill.on' : '.pill', { failed: failed ? undefined : '1' }, 'Failed only');
    ends.replaceChildren(set(toggle, { id: 'failed', 'aria-current': Boolean(failed) }));
    if (SELECTION.some((name) => address[name]))
      ends.append(set(link('.more', NO_SELECTION, 'Clear'), { id: 'clear' }));
    box.value = addressAsTyped().search ?? '';
  });
  const header = h('header.top', h('', title, box, h('.filters', dates, menus, ends)));
  return [header, (address) => updates.forEach((update) => update(address))];
}
