import type { Totals } from '../../../store/summary.ts';
import type { Column } from '../../view/format.ts';
import type { Group } from '../../view/groups.ts';
import type { PageData } from '../page-data.ts';
import type { Dom } from './dom.ts';

export function drawOverview(data: PageData, dom: Dom): HTMLElement[] {
  const { h, set, bar, card, count, plural, duration, tokens, share, timeUses, columns } = dom;
  const { totals, apps, periods } = data;
  const USE_COLOURS = ['llm', 'tool', 'other', 'approval', 'idle'];
  const sum = (values: (number | undefined)[]): number => values.reduce((a: number, b) => a + (b ?? 0), 0);
  const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);
  const tokensOf = (row: Totals): number => sum([row.inputTokens, row.outputTokens]);
  const appColour = (index: number): string => `app${index % 6}`;
  const key = (colour: string, label: string): HTMLElement => h('span.key', h(`i.${colour}`), label);

  function tiles(): HTMLElement {
    const { inputTokens, outputTokens, costUsd, estimatedUsd, turnsWithoutPrice, turnsWithoutUsage } = totals;
    const unpriced = sum([turnsWithoutPrice, turnsWithoutUsage]);
    const known = (inputTokens ?? outputTokens) !== undefined;
    const basis = estimatedUsd === undefined ? 'as reported' : 'estimate';
    const figures = [
      ['Sessions', count(totals.sessions), plural(totals.turns, 'turn')],
      ['Agent time', duration(sum([totals.modelMs, totals.toolMs, totals.unattributedMs])), 'waiting left out'],
      ['Tool calls', count(totals.tools), `${share(totals.failedTools, totals.tools)} failed`],
      [
        'Tokens',
        tokens(known ? tokensOf(totals) : undefined),
        totals.cacheKnownTokens
          ? `${share(totals.cacheReadTokens, totals.cacheKnownTokens)} of input cached`
          : known
            ? 'cache share unknown'
            : 'none reported',
      ],
      [
        'Cost',
        dom.cost(totals),
        costUsd === undefined ? 'no prices' : basis + (unpriced ? `, ${plural(unpriced, 'turn')} missing` : ''),
      ],
    ];
    return h(
      '.tiles',
      ...figures.map(([name, value, note]) => h('section', h('h2', name), h('b', value), h('p', note))),
    );
  }

  function time(): HTMLElement {
    const wholeOf = (row: Totals): number => sum(timeUses(row).map(([, ms]) => ms));
    const stack = (row: Totals): HTMLElement => {
      const uses = timeUses(row).map(([use, ms]) => [`${use} ${duration(ms)}`, ms] as const);
      const parts = uses.map(([title, ms], index) => !!ms && bar(`${USE_COLOURS[index]}`, ms, wholeOf(row), title));
      return set(h('.stack', ...parts), { role: 'img', 'aria-label': uses.map(([title]) => title).join(', ') });
    };
    const legend = timeUses(totals).map(
      ([use, ms], index) =>
        !!ms &&
        h('', key(`${USE_COLOURS[index]}`, use), h('b', share(ms, wholeOf(totals))), h('span.dim', duration(ms))),
    );
    return card(
      'Where the time went',
      h('p', 'Overlapping work counts once'),
      stack(totals),
      h('.legend', ...legend),
      apps.length > 1 &&
        h('.split', ...apps.flatMap((app) => [h('span', app.name), stack(app), h('span.dim', duration(wholeOf(app)))])),
      h('p.note', dom.unattributed, !!totals.awayMs && ' Pauses of over 30 minutes are left out.'),
    );
  }

  function chart(): HTMLElement {
    const peak = largest(periods.map(([, parts]) => sum(parts.map(tokensOf))));
    const step = 10 ** Math.floor(Math.log10(peak || 1)) / 2;
    const top = Math.ceil(peak / step) * step;
    const label = (name = ''): string => (data.unit === 'hour' ? `${name}:00` : name);
    const describe = (name: string, parts: Totals[]): string =>
      [
        label(name),
        ...parts.flatMap((part, index) =>
          tokensOf(part)
            ? `${apps[index]?.name}: ${tokens(tokensOf(part))}, ${share(part.cacheReadTokens, part.cacheKnownTokens)} cached`
            : [],
        ),
      ].join('\n');
    const stacks = periods.map(([name, parts]) =>
      set(h('', ...parts.map((part, index) => bar(appColour(index), tokensOf(part), top, describe(name, parts)))), {
        title: describe(name, parts),
      }),
    );
    const plot = set(h('.plot', ...stacks), {
      role: 'img',
      'aria-label': `Tokens by ${data.unit}, at most ${tokens(peak)}`,
    });
    const ticks = [0, periods.length >> 1, -1].map((index) => h('span', label(periods.at(index)?.[0])));
    const axis = h('.axis', ...[top, top / 2, 0].map((value) => h('span', tokens(value))));
    return card(
      `Tokens by ${data.unit}`,
      h('p', ...apps.map((app, index) => tokensOf(app) > 0 && key(appColour(index), app.name))),
      peak ? h('.chart', axis, plot, h('.ticks', ...ticks)) : h('p', 'No tokens were reported.'),
    );
  }

  function table(
    title: string,
    rows: Group[],
    figures: Column<Group>[],
    size: (row: Group) => number,
    parts: (row: Group) => [string, number][],
  ): HTMLElement {
    const most = largest(rows.map(size));
    const line = (role: string, ...cells: HTMLElement[]): HTMLElement =>
      set(h('.line', ...cells.map((cell) => set(cell, { role }))), { role: 'row' });
    const head = line('columnheader', h(''), h(''), ...figures.map(([name]) => h('', name)));
    const grid = set(h('.table', head), { role: 'table', 'aria-label': title });
    grid.style.setProperty('--figures', String(figures.length));
    return dom.paged(grid, rows, 8, (row) => {
      const fails = (row.failedTools ?? 0) >= 0.1 * (row.tools ?? Infinity);
      const cells = figures.map(([name, cell]) => h(name === 'Rate' && fails ? '.bad' : '', cell(row)));
      const meter = h('.meter', ...parts(row).map(([colour, part]) => bar(colour, part, most)));
      return line('cell', set(h('', row.name), { title: row.name }), meter, ...cells);
    });
  }

  const usage = (title: string, rows: Group[], colour: (row: Group) => string): HTMLElement =>
    card(
      title,
      undefined,
      table(title, rows, columns.usage, tokensOf, (row) => [[colour(row), tokensOf(row)]]),
    );
  const calls = ({ tools = 0, failedTools = 0 }: Group): [string, number][] => [
    ['tool', tools - failedTools],
    ['failed', failedTools],
  ];
  const notes = [...dom.gaps(totals), ...data.notes];
  return [
    h('header', h('h1', 'Coding agent report'), h('p', `${data.period} · hook-to-otlp`)),
    tiles(),
    h(periods.length > 100 ? '.pair.dense' : '.pair', time(), chart()),
    h(
      '.pair',
      usage('Tokens by agent', apps, (app) => appColour(apps.indexOf(app))),
      usage('Tokens by model', data.models, () => 'llm'),
    ),
    card(
      'Tools',
      h('p', key('tool', 'calls'), key('failed', 'failed')),
      table('Tools', data.tools, columns.tool, (row) => row.tools ?? 0, calls),
    ),
    h('p.notes', notes.join(' ')),
  ];
}
