import type { PageData, PageSpan } from '../page-data.ts';
import type { Dom } from './dom.ts';

type Session = PageData['sessions'][number];
type Branch = PageSpan & { children: Branch[] };
type Scale = { start: number; end: number };

export function drawSessions({ sessions }: PageData, dom: Dom): HTMLElement {
  const { h, set, paged, duration, columns } = dom;
  /** A larger session opens with its turns closed. */
  const OPEN_SPANS = 60;
  const COLOURED = ['llm', 'tool', 'turn', 'subagent'];

  /** Makes a button show and hide what `draw` gives, which is drawn when first needed. */
  function discloses(button: HTMLElement, place: HTMLElement, draw: () => void, open = false): void {
    const show = (shown: boolean): void => {
      if (shown && !place.firstChild) draw();
      place.hidden = !shown;
      button.setAttribute('aria-expanded', String(shown));
    };
    button.onclick = () => show(place.hidden === true);
    show(open);
  }

  function drawSpan(span: Branch, scale: Scale, open: boolean): HTMLElement {
    const { name, scope, start, end, children } = span;
    const percent = (ms: number): string => `${(100 * ms) / (scale.end - scale.start || 1)}%`;
    const bar = h(`i.${span.failed ? 'failed' : COLOURED.includes(scope) ? scope : 'other'}`);
    Object.assign(bar.style, { left: percent(start - scale.start), width: percent(end - start) });
    const fold = children[0] ? set(h('button.fold'), { 'aria-label': `Work within ${name}` }) : h('span.fold');
    const prompt = scope === 'turn' && span.attributes['input.value'];
    const title = h('button.name', name, !!prompt && h('span.dim', ` ${String(prompt).slice(0, 100)}`));
    const label = h('.label', fold, title);
    label.style.paddingLeft = `${Math.min(span.depth, 8) * 16}px`;
    const [facts, below] = [h('dl'), h('')];
    discloses(title, facts, () => {
      for (const [key, value] of [['start', dom.time(start)], ...Object.entries(span.attributes)]) {
        facts.append(h('dt', String(key)), h('dd', String(value)));
      }
    });
    const drawChildren = (): void => {
      // On the session's scale, the calls of one turn would be too thin to see.
      const own = scope === 'turn' ? extent(span) : scale;
      if (own !== scale) {
        below.append(h('.span', h(''), h(''), h('.ruler', h('span', '0'), h('span', duration(own.end - own.start)))));
      }
      paged(below, children, 200, (child) => drawSpan(child, own, open));
    };
    if (children[0]) discloses(fold, below, drawChildren, open || scope === 'session');
    const remark = set(h(span.failed ? '.bad' : '.dim', span.remark), { title: span.remark });
    return h('', h('.span', label, h('.dim', duration(span.ms)), h('.track', bar), remark), facts, below);
  }

  function extent({ start, end, children }: Branch): Scale {
    const widen = (a: Scale, b: Scale): Scale => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });
    return children.map(extent).reduce(widen, { start, end });
  }

  async function drawWaterfall(session: Session, place: HTMLElement): Promise<void> {
    if (!session.packed)
      return place.append(h('p', `Left out to keep this page small. Run: hook-to-otlp report ${session.id}`));
    const bytes = Uint8Array.from(atob(session.packed), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
    const spans: PageSpan[] = await new Response(stream).json();
    const roots: Branch[] = [];
    const levels = [roots];
    for (const span of spans) levels[span.depth]?.push({ ...span, children: (levels[span.depth + 1] = []) });
    paged(place, roots, 200, (root) => drawSpan(root, session, spans.length <= OPEN_SPANS));
  }

  function drawSession(session: Session): HTMLElement {
    const about = [session.repo, session.prompt].filter(Boolean).join(' · ');
    const cells = columns.session.map(([name, cell]) =>
      set(h(name === 'Failed' && session.failedTools ? '.bad' : '', cell(session)), { title: name }),
    );
    const title = h('', h('code', session.id.slice(0, about ? 8 : 36)), about);
    const details = h('details', h('summary.session', title, ...cells));
    const draw = (): void => void drawWaterfall(session, details.appendChild(h('.waterfall')));
    details.addEventListener('toggle', draw, { once: true });
    return details;
  }

  const search = set(h('input'), {
    type: 'search',
    placeholder: 'Search by app, id, date, repository, model, tool or first prompt',
    'aria-label': 'Search sessions',
  }) as HTMLInputElement;
  const [list, status] = [h(''), set(h('p.note'), { role: 'status' })];
  const texts = sessions.map(({ app, id, repo, prompt, words, start }) =>
    [app, id, repo, prompt, words, dom.time(start)].join(' ').toLowerCase(),
  );
  const filter = (): void => {
    const terms = search.value.toLowerCase().split(/\s+/);
    const found = sessions.filter((_, index) => terms.every((term) => texts[index]?.includes(term)));
    list.replaceChildren();
    paged(list, found, 25, drawSession);
    status.textContent = `${dom.count(found.length)} of ${dom.plural(sessions.length, 'session')}`;
  };
  search.oninput = filter;
  filter();
  const head = h('.session.head', h('', 'Session'), ...columns.session.map(([name]) => h('', name)));
  return dom.card('Sessions', search, h('.scroll', h('', head, list)), status);
}
