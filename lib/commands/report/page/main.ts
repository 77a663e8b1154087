// The report's page. This folder runs in the browser, with the parts of `show` that select and add up.
import { applyFilter, namesOf, parseFilter } from '../../view/filter.ts';
import { gapsOf } from '../../view/findings.ts';
import { count, time } from '../../view/format.ts';
import { totalOf } from '../../view/groups.ts';
import type { Report } from '../page-data.ts';
import { addressAsTyped, go, hrefOf, link, NO_SELECTION, readAddress, SELECTION, toList } from './address.ts';
import type { Address } from './address.ts';
import { CALL_LISTS } from './calls.ts';
import { makeControls } from './controls.ts';
import { keyOf, unpack, type View } from './data.ts';
import { h, set, type Child } from './dom.ts';
import { callTable, sessionTable } from './lists.ts';
import { drawOverview } from './overview.ts';
import { drawSession } from './session.ts';

const report = await unpack<Report>('report');
const apps = namesOf('app', report.sessions);
const [header, updateControls] = makeControls(report);
const main = set(h('main'), { tabindex: -1 });
const status = set(h('p.unseen'), { role: 'status' });
let drawings = 0;
let shown: Address = {};

function tabs({ address, totals }: View): HTMLElement {
  const tab = (list: string | undefined, title: string, size?: string): HTMLElement =>
    set(link('', toList(list), title, size && h('span.dim', ` ${size}`)), {
      id: `list-${list ?? 'overview'}`,
      'aria-current': list === address.list,
    });
  const calls = Object.entries(CALL_LISTS).map(([list, { title, counted }]) =>
    tab(list, title, count(totals[counted])),
  );
  return h('nav.tabs', tab(undefined, 'Overview'), tab('sessions', 'Sessions', count(totals.sessions)), calls);
}

/** As options that are safe to paste into a shell. */
function optionsOf(address: Address): string {
  const quoted = (value: string): string =>
    /^[\w./:,@-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
  const option = (name: string, value?: string): string =>
    !value ? '' : name === 'failed' ? ' --failed' : ` --${name}=${quoted(value)}`;
  return SELECTION.map((name) => option(name, address[name])).join('');
}

function footer({ sessions, totals, address }: View): HTMLElement {
  const { since, until, ...names } = report.filter;
  const [from, to] = [since, until].map((bound) => (bound ? time(bound) : undefined));
  const own = optionsOf({ ...(names as Address), since: from, until: to });
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return h(
    'footer',
    !address.session && h('p', [...gapsOf(sessions, totals), ...report.caveats].join(' ')),
    h('p', `Times are in ${zone}. Made by hook-to-otlp at ${time(report.madeAt)}`, own && ` with${own}`, '.'),
    !address.session &&
      !own &&
      !report.opensSession &&
      h('p', 'In a terminal: ', h('code', `hook-to-otlp show${optionsOf(address)}`)),
  );
}

async function contentOf(address: Address, isStale: () => boolean): Promise<Child[]> {
  const filter = parseFilter(address);
  const sessions = applyFilter(report.sessions, filter);
  const view: View = { report, address, filter, sessions, totals: totalOf(sessions) };
  const calls = Object.entries(CALL_LISTS).find(([name]) => name === address.list)?.[1];
  status.textContent = `${count(sessions.length)} of ${count(report.sessions.length)} sessions`;
  if (address.session) return [...(await drawSession(view)), footer(view)];
  let parts: Child[];
  if (!sessions[0]) parts = [nothing('No session matches.')];
  else if (address.list === 'sessions') parts = [h('section.list', sessionTable(view))];
  else if (calls) parts = [h('section.list', await callTable(view, calls, isStale))];
  else parts = drawOverview(view);
  return [tabs(view), ...parts, footer(view)];
}

const nothing = (why: string): HTMLElement =>
  h('section', h('p.empty', why, link('.more', NO_SELECTION, 'Clear the selection')));

/** Drawing replaces what had the focus, and may be a move to another place. */
function settle(address: Address, focused: Element | null): void {
  const hasMoved = ['session', 'list', ...SELECTION].some((name) => address[name] !== shown[name]);
  const step = document.getElementById(`step-${address.step}`);
  const isLost = !focused?.isConnected || focused === document.body;
  const heir = isLost ? (document.getElementById(focused?.id || 'none') ?? step ?? main) : undefined;
  if (drawings > 1 || step) heir?.focus({ preventScroll: true });
  step?.classList.add('target');
  if (history.state) scrollTo(0, history.state.scrollY);
  else if (step) step.scrollIntoView();
  else if (hasMoved) scrollTo(0, 0);
  shown = address;
}

async function draw(): Promise<void> {
  const drawing = ++drawings;
  const isStale = (): boolean => drawing !== drawings;
  const focused = document.activeElement;
  let address = addressAsTyped();
  let parts: Child[];
  set(main, { 'aria-busy': true });
  try {
    address = readAddress(apps);
    updateControls(address);
    parts = await contentOf(address, isStale);
  } catch (error) {
    parts = [nothing(`This cannot be shown: ${(error as Error).message.replaceAll('--', '')}.`)];
  }
  if (isStale()) return;
  set(main, { 'aria-busy': false }).replaceChildren(h('', parts));
  settle(address, focused);
}

history.scrollRestoration = 'manual';
addEventListener('popstate', draw);
addEventListener('pagehide', () => history.replaceState({ scrollY }, ''));
addEventListener('click', (event) => {
  const anchor = (event.target as Element).closest('a');
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(String(anchor.getAttribute('href')));
});
// Headings stick below the header, whose height changes as its filters wrap.
const measure = (): void => document.documentElement.style.setProperty('--top', `${header.offsetHeight}px`);
new ResizeObserver(measure).observe(header);
document.body.append(header, main, status);
const [first] = report.sessions;
// A bare # is the overview, to which the reader has gone on.
if (report.opensSession && first && !location.href.includes('#')) {
  history.replaceState(null, '', hrefOf({ session: keyOf(first) }));
}
measure();
await draw();
