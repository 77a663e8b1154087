// What is worth acting on in some sessions, and what their totals leave out. The page bundles this file.
import type { Fact, Summary, Totals } from '../../store/totals.ts';
import { nameOf, type Filter } from './filter.ts';
import { cost, count, duration, plural, share, tokens } from './format.ts';
import { groupBy, sortRows, type Group } from './groups.ts';

export interface Finding {
  kind: 'failing-tool' | 'lost-cache' | 'large-result' | 'approval-wait';
  /** One sentence, with the figure in it. */
  text: string;
  /** Failed calls, lost caches, characters or milliseconds. */
  figure: number;
  /** The session that has the most of it. */
  app: string;
  session: string;
  /** Narrows the selection to the work behind it. */
  filter: Filter;
}

// Below these there is nothing to act on.
const MIN_FAILURES = 2;
const MIN_RESULT_CHARS = 20_000;
const MIN_APPROVAL_MS = 10_000;
const NAMED_MODELS = 5;

type Lead = Omit<Finding, 'app' | 'session'> & { weigh(summary: Summary): number };

function largest<T>(items: T[], size: (item: T) => number | undefined): T | undefined {
  const sizes = items.map((item) => size(item) ?? 0);
  return items[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0))];
}

const sumOf =
  (size: (fact: Fact) => number | undefined) =>
  ({ facts }: Summary): number =>
    facts.reduce((sum, fact) => sum + (size(fact) ?? 0), 0);

function failingTool(tools: Group[]): Lead | undefined {
  const [{ name = '', failedTools = 0, tools: calls = 0 } = {}] = sortRows(tools, 'failed');
  if (failedTools < MIN_FAILURES) return undefined;
  return {
    kind: 'failing-tool',
    text: `${name} failed most: ${count(failedTools)} of ${plural(calls, 'call')} (${share(failedTools, calls)}).`,
    figure: failedTools,
    filter: { tool: name, failed: true },
    weigh: sumOf(({ tool, totals }) => (tool === name ? totals.failedTools : 0)),
  };
}

function lostCache({ lostCaches, lostCacheUsd }: Totals): Lead | undefined {
  if (!lostCaches) return undefined;
  const extra = lostCacheUsd ? `, which cost ${cost({ costUsd: lostCacheUsd, estimatedUsd: lostCacheUsd })} extra` : '';
  return {
    kind: 'lost-cache',
    text: `The prompt cache was lost ${lostCaches === 1 ? 'once' : `${count(lostCaches)} times`}${extra}.`,
    figure: lostCaches,
    filter: {},
    weigh: sumOf(({ totals }) => (lostCacheUsd ? totals.lostCacheUsd : totals.lostCaches)),
  };
}

function largeResult(tools: Group[]): Lead | undefined {
  const [first, ...others] = tools
    .filter(({ largestResultChars = 0 }) => largestResultChars >= MIN_RESULT_CHARS)
    .sort((a, b) => Number(b.largestResultChars) - Number(a.largestResultChars));
  if (!first) return undefined;
  const next = others.slice(0, 2).map((tool) => `, ${tool.name} ${tokens(tool.largestResultChars)}`);
  return {
    kind: 'large-result',
    text: `The largest tool results: ${first.name} ${tokens(first.largestResultChars)} characters${next.join('')}.`,
    figure: Number(first.largestResultChars),
    filter: { tool: first.name },
    weigh: ({ facts }) => largest(facts, (fact) => fact.largestResultChars)?.largestResultChars ?? 0,
  };
}

function approvalWait({ approvalMs = 0 }: Totals, tools: Group[]): Lead | undefined {
  const most = largest(tools, (tool) => tool.approvalMs);
  if (!most || approvalMs < MIN_APPROVAL_MS) return undefined;
  return {
    kind: 'approval-wait',
    text: `Agents waited ${duration(approvalMs)} for approval, ${share(most.approvalMs, approvalMs)} of it for ${most.name}.`,
    figure: approvalMs,
    filter: { tool: most.name },
    weigh: sumOf(({ totals }) => totals.approvalMs),
  };
}

/** `totals` is `totalOf(summaries)`. */
export function findingsOf(
  summaries: Summary[],
  totals: Totals,
  tools = groupBy(summaries, 'tool', { withTimings: false }),
): Finding[] {
  const all = [lostCache(totals), failingTool(tools), largeResult(tools), approvalWait(totals, tools)];
  const leads = all.filter((lead) => lead !== undefined);
  const weighed = summaries.map((summary) => ({ summary, weights: leads.map(({ weigh }) => weigh(summary)) }));
  return leads.map(({ kind, text, figure, filter }, index) => {
    const { app, id } = largest(weighed, ({ weights }) => weights[index])?.summary as Summary;
    return { kind, text, figure, filter, app, session: id };
  });
}

export function unpricedModels(summaries: Summary[]): string[] {
  const names = summaries.flatMap((summary) =>
    summary.facts.filter(({ totals }) => totals.callsWithoutPrice).map((fact) => nameOf('model', summary, fact)),
  );
  return [...new Set(names)].sort();
}

/** What the token and cost totals leave out. */
export function gapsOf(summaries: Summary[], totals: Totals): string[] {
  const { turns, turnsWithoutUsage, callsWithoutPrice, callsWithPartialOutput, estimatedUsd } = totals;
  const models = callsWithoutPrice ? unpricedModels(summaries) : [];
  const more = models.length > NAMED_MODELS ? ` and ${models.length - NAMED_MODELS} more` : '';
  return [
    turnsWithoutUsage ? `${count(turnsWithoutUsage)} of ${plural(turns, 'turn')} had no usage.` : '',
    callsWithPartialOutput
      ? `The agent did not record all the output of ${plural(callsWithPartialOutput, 'call')}, so the true cost is higher.`
      : '',
    callsWithoutPrice
      ? `No price for ${plural(callsWithoutPrice, 'call')} to ${models.slice(0, NAMED_MODELS).join(', ')}${more}. ` +
        'Give the rates in a file that FI_HOOK_PRICES names (docs/cost.md); they apply to past sessions too.'
      : '',
    estimatedUsd === undefined ? '' : '~ marks an estimate at list prices, whatever your plan charges.',
  ].filter(Boolean);
}
