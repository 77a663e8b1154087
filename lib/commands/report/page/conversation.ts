// A turn as it was lived: the prompt, each step beside its bar, and then the reply.
import { count, duration, plural, time, tokens } from '../../view/format.ts';
import { tokensOf } from '../../view/groups.ts';
import type { Step } from '../page-data.ts';
import { hrefOf } from './address.ts';
import { CONTENT, fieldsOf, gistOf, spokenPart } from './content.ts';
import { outputOf, paidFor } from './data.ts';
import { fold, h, largest, marked, percent, set, type Child } from './dom.ts';

/** A turn and all beneath it, or a run of steps that belong to no turn. */
export interface Passage {
  title: string;
  turn?: Step;
  steps: Step[];
}

export interface Reading {
  indexOf: Map<Step, number>;
  /** The step that the address names. */
  target?: Step;
  matching: Set<Step>;
  search?: string;
  opensAll: boolean;
}

/** A passage's own time line, and the depth of its first step. */
interface Scale {
  start: number;
  length: number;
  depth: number;
}

const PREVIEW_CHARS = 1200;
const PREVIEW_LINES = 12;
const MAX_INDENTS = 6;

export const contentOf = (step: Step, part: keyof typeof CONTENT): string =>
  String(step.attributes[CONTENT[part]] ?? '');

/** Long text starts cut short, unless the search matched in the rest. */
function textBlock(selector: string, text: string, search?: string): HTMLElement {
  const preview = text.slice(0, PREVIEW_CHARS).split('\n', PREVIEW_LINES).join('\n');
  const rest = text.slice(preview.length);
  if (rest.length < 80 || marked(rest, search).length > 1) return h(selector, marked(text, search));
  const more = h('button.more', `Show all ${count(text.length)} characters`);
  const block = h(selector, marked(`${preview}…`, search), more);
  more.onclick = () => {
    block.replaceChildren(h('span', marked(text, search)));
    set(block, { tabindex: -1 }).focus({ preventScroll: true });
  };
  return block;
}

function fieldList(fields: [string, unknown][], search?: string): HTMLElement {
  return h(
    'dl',
    ...fields.map(([name, value]) => [
      name && h('dt', name),
      textBlock(name ? 'dd' : 'dd.whole', String(value), search),
    ]),
  );
}

export function rawAttributes({ attributes, start }: Step, title = 'Raw attributes'): HTMLElement {
  const fields = Object.entries({ start: new Date(start).toISOString(), ...attributes });
  return fold(h('summary.raw', title), () => [fieldList(fields)]);
}

function stepDetails(step: Step, search?: string): Child[] {
  const isTool = step.scope === 'tool';
  const parts = [
    [isTool ? 'Input' : 'Task', contentOf(step, 'input') || (step.scope !== 'llm' && step.gist)],
    ['Thinking', contentOf(step, 'thinking')],
    ['Result', contentOf(step, 'output')],
    ['Error', contentOf(step, 'error') || (!contentOf(step, 'output') && step.error)],
  ] as const;
  const blocks = parts.map(
    ([title, text]) => text && h(`.part.${title.toLowerCase()}`, h('h4', title), fieldList(fieldsOf(text), search)),
  );
  return [...blocks, rawAttributes(step)];
}

function colourOf({ scope, labels }: Step): string {
  return labels.failed ? 'failed' : ['llm', 'tool', 'subagent'].includes(scope) ? scope : 'other';
}

/** The steps' bars on one line, each after its wait for approval. */
function track(steps: Step[], { start, length }: Scale): HTMLElement {
  const place = (colour: string, from: number, to: number): HTMLElement => {
    const element = h(`i.${colour}`);
    const left = Math.max(from - start, 0);
    Object.assign(element.style, { left: percent(left, length), width: percent(to - start - left, length) });
    return element;
  };
  const barsOf = (step: Step): Child[] => [
    !!step.waitMs && place('waiting', step.start - step.waitMs, step.start),
    place(colourOf(step), step.start, step.end),
  ];
  return h('.track', steps.flatMap(barsOf));
}

function indented(element: HTMLElement, { depth }: Step, scale: Scale): HTMLElement {
  element.style.marginLeft = `${Math.min(depth - scale.depth, MAX_INDENTS) * 18}px`;
  return element;
}

function drawStep(step: Step, scale: Scale, reply: string, reading: Reading): HTMLElement {
  const { scope, name, labels, own, gist, remark } = step;
  const { search } = reading;
  const isModel = scope === 'llm';
  const usage = tokensOf(own) !== undefined && `${tokens(own.inputTokens)} in · ${outputOf(own)} out`;
  const said = isModel ? spokenPart(contentOf(step, 'output')).trim() || gist : '';
  const outcome = step.error ?? (!isModel && gistOf(contentOf(step, 'output')));
  const what = h(
    '.what',
    h(
      '.title',
      h(`i.${colourOf(step)}`),
      h(isModel ? 'span.dim' : 'b', isModel ? (labels.model ?? name) : name),
      isModel ? h('span.dim', usage) : h(scope === 'tool' ? 'code' : 'span', marked(gist ?? '', search)),
    ),
    remark && h(labels.failed || own.lostCaches ? 'small.bad' : 'small', remark),
    outcome && h(labels.failed ? 'small.outcome.bad' : 'small.outcome', marked(outcome, search)),
    said !== reply && said && h('p.said', said.slice(0, PREVIEW_CHARS)),
  );

  const paid = step.total ?? own;
  const summary = h(
    reading.matching.has(step) ? 'summary.step.match' : 'summary.step',
    indented(what, step, scale),
    track([step], scale),
    h('span.dim', duration(step.ms)),
    h('span.dim', paid.costUsd !== undefined && paidFor(paid)),
  );
  const index = String(reading.indexOf.get(step));
  const details = fold(set(summary, { id: `step-${index}` }), () => stepDetails(step, search), step === reading.target);
  summary.onclick = () => history.replaceState(null, '', hrefOf({ step: details.hasAttribute('open') ? '' : index }));
  return details;
}

function mostUsed(steps: Step[]): string {
  const uses = new Map<string, number>();
  for (const tool of steps.flatMap(({ labels }) => labels.tool ?? [])) uses.set(tool, (uses.get(tool) ?? 0) + 1);
  return [...uses]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)
    .map(([tool, calls]) => ` · ${tool} ${count(calls)}`)
    .join('');
}

/** A fold that holds the steps, and has another within it for each subagent's. */
function drawSteps(steps: Step[], scale: Scale, reply: string, reading: Reading, isOpen: boolean): HTMLElement {
  const draw = (): Child[] => {
    const drawn: Child[] = [];
    for (let index = 0; index < steps.length;) {
      const step = steps[index++] as Step;
      const from = index;
      while (step.scope === 'subagent' && Number(steps[index]?.depth) > step.depth) index++;
      const own = steps.slice(from, index);
      drawn.push(
        drawStep(step, scale, reply, reading),
        own[0] && drawSteps(own, scale, reply, reading, step === reading.target),
      );
    }
    return drawn;
  };
  const what = indented(h('.what.title', plural(steps.length, 'step'), mostUsed(steps)), steps[0] as Step, scale);
  const ruler = h('.ruler', h('span', '0'), h('span', duration(scale.length)));
  const isWanted = steps.some((step) => step === reading.target || reading.matching.has(step));
  return fold(h('summary.step.steps', what, ruler, track(steps, scale)), draw, isOpen || isWanted);
}

export function drawPassage({ title, turn, steps }: Passage, reading: Reading): HTMLElement {
  const { target, matching, search } = reading;
  const all = turn ? [turn, ...steps] : steps;
  const start = all.reduce((first, step) => Math.min(first, step.start), Infinity);
  const scale = { start, length: largest(all.map(({ end }) => end)) - start, depth: steps[0]?.depth ?? 0 };
  const [prompt, reply, error] = turn
    ? [contentOf(turn, 'input') || turn.gist, contentOf(turn, 'output').trim(), contentOf(turn, 'error')]
    : [];
  const total = turn?.total ?? {};
  const figures = [
    h('span', duration(turn ? turn.ms : scale.length)),
    tokensOf(total) !== undefined && h('span', `${tokens(tokensOf(total))} tokens`),
    !!total.failedTools && h('span.bad', `${count(total.failedTools)} failed`),
    turn?.remark && h(turn.labels.failed ? 'span.bad' : 'span', turn.remark),
    total.costUsd !== undefined && h('b', paidFor(total)),
  ];
  const heading = h('h2', title, h('span.dim', ` ${time(start)}`));
  if (turn) set(heading, { id: `step-${reading.indexOf.get(turn)}`, tabindex: -1 });
  return h(
    'section.passage',
    h(turn && matching.has(turn) ? 'header.match' : 'header', heading, h('p.figures', figures)),
    prompt && textBlock('.prompt', prompt, search),
    steps[0] && drawSteps(steps, scale, reply ?? '', reading, reading.opensAll || turn === target),
    reply && textBlock('.reply', reply, search),
    error && textBlock('.reply.bad', error, search),
    turn && rawAttributes(turn),
  );
}
