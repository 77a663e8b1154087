// The selection's totals, its findings, and where it went.
import { LABELS, type Label } from '../../view/filter.ts';
import { findingsOf, type Finding } from '../../view/findings.ts';
import { duration, plural, share, timeUses, UNATTRIBUTED } from '../../view/format.ts';
import { groupBy, type Group } from '../../view/groups.ts';
import { choice, link, toList, type Address } from './address.ts';
import { failureRate, FIGURES } from './columns.ts';
import { keyOf, type View } from './data.ts';
import { bar, card, h, key, type Child } from './dom.ts';
import { sessionTable } from './lists.ts';
import { drawTable, type Column } from './table.ts';
import { drawTrend } from './trend.ts';

/** In the order of `timeUses`. */
const TIME_USES: [colour: string, leads: Address][] = [
  ['llm', toList('models', 'Time')],
  ['tool', toList('tools', 'Time')],
  ['other', toList('turns', 'Time')],
  ['subagent', toList('tools', 'Approval')],
  ['idle', toList('sessions')],
];

const FINDINGS: Record<Finding['kind'], [colour: string, calls: Address]> = {
  'lost-cache': ['llm', toList('models', 'Cache loss')],
  'failing-tool': ['failed', toList('tools')],
  'large-result': ['tool', toList('tools', 'Result')],
  'approval-wait': ['subagent', toList('tools', 'Approval')],
};

export const TITLES: Record<Label, string> = {
  app: 'Agent',
  repo: 'Repository',
  branch: 'Branch',
  model: 'Model',
  tool: 'Tool',
  mcp: 'MCP server',
  skill: 'Skill',
  subagent: 'Subagent',
};

function tiles({ totals }: View): HTMLElement {
  const { costUsd, estimatedUsd, callsWithoutPrice, turnsWithoutUsage, cacheKnownTokens } = totals;
  const tile = ({ title, text, leads = {} }: Column<typeof totals>, note: Child): HTMLElement =>
    h('section', link('', leads, h('h2', title), h('b', text(totals))), h('p', note));
  const note = ({ text, leads = {} }: Column<typeof totals>, words: string): HTMLElement =>
    link('', leads, text(totals), words);
  const basis = estimatedUsd === undefined ? 'as reported' : 'at list prices';
  const isPartial = callsWithoutPrice || turnsWithoutUsage || totals.callsWithPartialOutput;
  return h(
    '.tiles',
    tile(FIGURES.cost, costUsd === undefined ? 'none known' : basis + (isPartial ? ', some missing' : '')),
    tile(FIGURES.tokens, !!cacheKnownTokens && note(FIGURES.cached, ' of input cached')),
    tile(FIGURES.sessions, link('', toList('turns'), plural(totals.turns, 'turn'))),
    tile(FIGURES.tools, !!totals.tools && note(FIGURES.rate, ' failed')),
    tile(FIGURES.time, 'waiting left out'),
  );
}

function findings({ sessions, totals }: View, tools: Group[]): HTMLElement {
  const items = findingsOf(sessions, totals, tools).map(({ kind, text, filter, app, session }) => {
    const [colour, calls] = FINDINGS[kind];
    const narrowed = { ...(filter.tool && { tool: filter.tool }), ...(filter.failed && { failed: '1' }) };
    const worst = { ...narrowed, session: keyOf({ app, id: session }) };
    const actions = h('p', link('', { ...narrowed, ...calls }, 'See the calls'), link('', worst, 'Worst session'));
    return h('li', h(`i.${colour}`), h('', text, actions));
  });
  return card('Worth a look', false, items[0] ? h('ul.findings', items) : h('p.empty', 'Nothing stands out.'));
}

function timeSpent({ totals }: View): HTMLElement {
  const uses = timeUses(totals).flatMap(([name, ms], index) => {
    const [colour = '', leads = {}] = TIME_USES[index] ?? [];
    return ms ? { name, ms, colour, leads } : [];
  });
  const whole = uses.reduce((sum, { ms }) => sum + ms, 0);
  const lines = uses.map(({ name, ms, colour, leads }) =>
    link('.use', leads, key(colour, name), h('span.dim', share(ms, whole)), h('span', duration(ms))),
  );
  return card(
    'Where the time went',
    h('p', 'Overlapping work counts once'),
    h('.stack', ...uses.map(({ colour, ms }) => bar(colour, ms, whole))),
    h('', lines),
    h(
      'p.note',
      'Agent time is all but the waiting. ',
      !!totals.unattributedMs && UNATTRIBUTED,
      !!totals.awayMs && ' Pauses of over 30 minutes are left out.',
    ),
  );
}

/** A card that groups by one of `labels`. `tools` saves grouping by tool again. */
function breakdown(view: View, labels: [Label, ...Label[]], figures: Column<Group>[], tools?: Group[]): HTMLElement {
  const { address, sessions, totals } = view;
  const id = `.${labels[0]}`;
  const by = labels.find((label) => label === address[`by${id}`]) ?? labels[0];
  const groups = by === 'tool' && tools ? tools : groupBy(sessions, by);
  const name: Column<Group> = {
    title: 'Name',
    value: (row) => row.name,
    text: (row) => [row.name, row.repo && h('span.dim', ` ${row.repo}`)],
  };
  const table = {
    id,
    columns: [name, ...figures],
    sort: (figures.findLast(({ value }) => value({ name: '', ...totals })) ?? name).title,
    size: 6,
    leads: (row: Group) => ({ [by]: row.name, ...(row.repo && { repo: row.repo }) }),
    colour: tools ? 'tool' : 'llm',
    ...(tools && { sort: 'Tool calls', size: 8, standsOut: (row: Group) => Number(failureRate(row)) >= 0.5 }),
  };
  const hasFigures = (row: Group): boolean => figures.some(({ value }) => value(row));
  const options = labels.map((label): [string, string] => [label, TITLES[label]]);
  return card(
    `By ${TITLES[by].replace(/^.(?=[a-z])/, (first) => first.toLowerCase())}`,
    labels.length > 1 && choice(`by${id}`, by, options),
    drawTable(
      table,
      groups.filter((row) => row.name !== LABELS[by] || (!tools && hasFigures(row))),
      address,
    ),
  );
}

export function drawOverview(view: View): Child[] {
  const { sessions, time, tokens, cost, input, cached, output, tools: calls, median, slow, failed, rate } = FIGURES;
  const tools = groupBy(view.sessions, 'tool');
  const isSearch = view.filter.search !== undefined;
  const latest = card(isSearch ? 'Sessions found' : 'Latest sessions', false, sessionTable(view, '.sessions', 6));
  return [
    tiles(view),
    isSearch && latest,
    h('.pair.uneven', drawTrend(view), findings(view, tools)),
    h(
      '.pair',
      breakdown(view, ['repo', 'branch'], [sessions, time, tokens, cost]),
      breakdown(view, ['model'], [input, cached, output, cost]),
      breakdown(view, ['app', 'subagent', 'skill'], [sessions, time, tokens, cost]),
      timeSpent(view),
    ),
    breakdown(view, ['tool', 'mcp'], [calls, median, slow, { ...failed, isBad: rate.isBad }, rate], tools),
    !isSearch && latest,
  ];
}
