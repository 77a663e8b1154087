// One session, whole: its figures, how its context grew, and its turns.
import { add, type Totals } from '../../../store/totals.ts';
import { matcherOf, wordsOf } from '../../view/filter.ts';
import { count, duration, plural, share, time, tokens } from '../../view/format.ts';
import type { PageSession, Step } from '../page-data.ts';
import { link, NO_SELECTION, toList } from './address.ts';
import { drawBars, type Stack } from './bars.ts';
import { FIGURES } from './columns.ts';
import { contentOf, drawPassage, rawAttributes, type Passage, type Reading } from './conversation.ts';
import { keyOf, paidFor, stepsOf, type View } from './data.ts';
import { about, bar, card, h, key, largest, set, type Child } from './dom.ts';

/** A longer session opens with its steps folded. */
const OPEN_STEPS = 400;
const MAX_BARS = 150;

function passagesOf(steps: Step[]): Passage[] {
  const passages: Passage[] = [];
  let turns = 0;
  for (const step of steps.filter(({ scope }) => scope !== 'session')) {
    const last = passages.at(-1);
    if (last && (last.turn ? step.depth > last.turn.depth : step.scope !== 'turn')) last.steps.push(step);
    else if (step.scope === 'turn') passages.push({ title: `Turn ${++turns}`, turn: step, steps: [] });
    else passages.push({ title: 'Outside a turn', steps: [step] });
  }
  return passages;
}

/** The input of each of the main agent's calls. In a long session, a bar stands for the most notable of a few. */
function contextChart(steps: Step[], { indexOf }: Reading): Child {
  const calls: { step: Step; number: number; isCompacted: boolean }[] = [];
  let isCompacted = false;
  for (const step of steps.filter(({ labels }) => !labels.subagent)) {
    isCompacted ||= Boolean(step.own.compactions);
    if (!step.own.modelCalls || !step.own.inputTokens) continue;
    calls.push({ step, number: calls.length + 1, isCompacted });
    isCompacted = false;
  }
  if (calls.length < 2) return false;
  const stride = Math.ceil(calls.length / MAX_BARS);
  const stacks = Array.from({ length: Math.ceil(calls.length / stride) }, (_, index): Stack => {
    const some = calls.slice(index * stride, (index + 1) * stride);
    const compacted = some.find((call) => call.isCompacted);
    const { step, number } = (some.find((call) => call.step.own.lostCaches) ??
      compacted ??
      some.at(-1)) as (typeof calls)[0];
    const { inputTokens = 0, cacheReadTokens, lostCaches } = step.own;
    const cached = cacheReadTokens === undefined ? '' : `${share(cacheReadTokens, inputTokens)} cached`;
    return {
      name: `Call ${count(number)}`,
      caption: about(
        `Call ${count(number)}: ${tokens(inputTokens)} tokens`,
        cached,
        compacted && 'after a compaction',
        step.remark,
      ),
      parts: [
        ['cached', cacheReadTokens ?? 0],
        [lostCaches ? 'failed' : 'llm', inputTokens - (cacheReadTokens ?? 0)],
      ],
      leads: { step: String(indexOf.get(step)) },
      flag: compacted && 'compacted',
    };
  });
  const keys = [
    key('cached', 'cached'),
    key('llm', 'new'),
    key('failed', 'cache lost'),
    key('compacted', 'compaction'),
  ];
  return card('Context size', h('p.keys', keys), drawBars(stacks, tokens));
}

/** The turns at a glance, each with a bar for its cost, or else its time. */
function outline(passages: Passage[], { indexOf }: Reading, isPriced: boolean): HTMLElement {
  const turns = passages.flatMap(({ turn }) => turn ?? []);
  const sizeOf = (turn: Step): number | undefined => (isPriced ? turn.total?.costUsd : turn.ms);
  const most = largest(turns.map(sizeOf));
  const lines = turns.map((turn, index) =>
    link(
      '',
      { step: String(indexOf.get(turn)) },
      h(turn.total?.failedTools || turn.labels.failed ? 'span.bad' : 'span.dim', String(index + 1)),
      h('span.title', turn.gist ?? time(turn.start)),
      h('span.dim', isPriced ? paidFor(turn.total ?? {}) : duration(turn.ms)),
      h('.meter', bar('llm', sizeOf(turn), most)),
    ),
  );
  return set(h('nav.outline', lines), { 'aria-label': 'Turns' });
}

/** The steps that the selection picks out, if it says more than which sessions to take. */
function matchingSteps({ filter, report }: View, session: PageSession, steps: Step[]): Set<Step> | undefined {
  const { model, tool, mcp, skill, subagent, failed, search } = filter;
  const picksWork = model ?? tool ?? mcp ?? skill ?? subagent ?? failed;
  if (!picksWork && !search) return undefined;
  const [matches, words] = [matcherOf(filter, report.sessions), wordsOf(search)];
  const hasWord = (step: Step): boolean => {
    const { name, gist, remark, error, labels } = step;
    const content = [contentOf(step, 'input'), contentOf(step, 'error'), labels.failed && contentOf(step, 'output')];
    const text = [name, gist, remark, error, ...content].filter(Boolean).join().toLowerCase();
    return words.some((word) => text.includes(word));
  };
  const work = steps.filter((step) => step.scope !== 'session' && matches(session, step.labels, step.end));
  return new Set(picksWork ? work : work.filter(hasWord));
}

export async function drawSession(view: View): Promise<Child[]> {
  const { address, report, filter } = view;
  const session = report.sessions.find((one) => keyOf(one) === address.session);
  if (!session) return [h('p.empty', 'This report does not have that session.')];
  const { id, app, repo, branch, title, start, end } = session;
  const steps = await stepsOf(session);
  const matching = matchingSteps(view, session, steps);
  const reading: Reading = {
    indexOf: new Map(steps.map((step, index) => [step, index])),
    target: steps[Number(address.step)],
    matching: matching ?? new Set(),
    search: filter.search,
    opensAll: steps.length <= OPEN_STEPS && !matching?.size,
  };
  const places = Object.entries({ app, repo, branch }).map(
    ([label, name]) => name && link('', { ...toList(), [label]: name }, name),
  );
  const heading = h(
    '.heading',
    h('h1', title ?? id),
    h('p.figures', places, h('span', `${time(start)} for ${duration(end - start)}`), title && h('code', id)),
  );
  const wholeOne = (what: string): HTMLElement =>
    h(
      'p.note',
      `${what} left out to keep this page small. For all of it, run `,
      h('code', `hook-to-otlp report ${id}`),
    );
  if (!steps[0]) return [heading, wholeOne('Its steps are')];

  const totals = steps.reduce((sum: Totals, { own }) => add(sum, own), {});
  const failures = { ...NO_SELECTION, failed: '1', step: String(steps.findIndex(({ own }) => own.failedTools)) };
  const tiles = [{ ...FIGURES.cost, text: paidFor }, FIGURES.tokens, FIGURES.turns, FIGURES.tools, FIGURES.failed].map(
    (column) => {
      const figure = [h('h2', column.title), h('b', column.text(totals))];
      return h('section', column === FIGURES.failed && totals.failedTools ? link('.bad', failures, figure) : figure);
    },
  );
  const matches = [...reading.matching].map((step) => Number(reading.indexOf.get(step)));
  const next = matches.find((index) => index > Number(address.step ?? -1)) ?? matches[0];
  const passages = passagesOf(steps);
  return [
    heading,
    h('.tiles', tiles),
    contextChart(steps, reading),
    !steps.some(({ gist }) => gist) &&
      h('p.note', 'No prompts or commands were captured. FI_HOOK_CAPTURE_CONTENT turns that on.'),
    session.isOutline && wholeOne('Its full text and attributes are'),
    h(
      '.reading',
      h('', outline(passages, reading, totals.costUsd !== undefined)),
      h('.passages', ...passages.map((passage) => drawPassage(passage, reading))),
    ),
    steps[0].scope === 'session' && rawAttributes(steps[0], 'Raw attributes of the session'),
    matching &&
      h(
        'p.matches',
        `${plural(matching.size, 'step')} in the selection`,
        next !== undefined && set(link('', { step: String(next) }, 'Next'), { id: 'next' }),
      ),
  ];
}
