// A stored session as `show` and `report` see it: a tree of work, each piece with its labels, figures and price.
import { COMPACTION } from '../../adapters/common.ts';
import type { Attributes } from '../../adapters/contract.ts';
import { amount, text } from '../../adapters/values.ts';
import { listPricer, SUMMED, type Call, type Pricer } from '../prices/pricer.ts';
import { scopeOf, type StoredSession, type StoredSpan } from './read.ts';
import { add, entryOf, type Labels, type Totals } from './totals.ts';
import { OPEN, treeRows, withOpenWork, type TreeRow } from './tree.ts';
import { hasTokens, modelOf, usageOf } from './usage.ts';

export interface WorkRow extends TreeRow {
  labels: Labels;
  /** Of this span alone. */
  own: Totals;
  /** Of this span and all beneath it. */
  total: Totals;
}

/** What one agent's work in a turn has come to so far. A subagent has its own. */
interface Thread extends Labels {
  lastInputTokens?: number;
}

const one = (isSo: unknown): 1 | undefined => (isSo ? 1 : undefined);

/** Version 0.1 stored Cursor's calls without two marks that decide their price. */
function withMarks(attributes: Attributes): Attributes {
  if (!attributes['cursor.llm.part']) return attributes;
  const isFast =
    String(attributes['cursor.model_params.fast']) === 'true' || /-fast$/.test(`${attributes['cursor.model']}`);
  return { [SUMMED]: true, 'coding_agent.service_tier': isFast ? 'fast' : undefined, ...attributes };
}

/** Undefined in a dump whose dialect has keys of its own, which may leave out the cached tokens. */
export function callOf(span: StoredSpan, figures = usageOf(span)): Call | undefined {
  const { attributes, end } = span;
  if (attributes['gen_ai.usage.input_tokens'] === undefined) return undefined;
  const usage = {
    input: figures.inputTokens,
    output: figures.outputTokens,
    cacheRead: figures.cacheReadTokens,
    cacheWrite: figures.cacheWriteTokens,
    reasoning: amount(attributes['gen_ai.usage.reasoning.output_tokens']),
  };
  return {
    model: modelOf(span),
    provider: text(attributes['gen_ai.provider.name']),
    usage,
    attributes: withMarks(attributes),
    end,
  };
}

/** What a call would have saved, had the input of the call before it been read from the cache. */
function lostCacheUsd(call: Call, lastInputTokens: number, price: Pricer): number | undefined {
  const { input = 0, cacheRead: read = 0, cacheWrite: written = 0 } = call.usage ?? {};
  const cacheRead = Math.max(Math.min(lastInputTokens, input), read);
  const cacheWrite = Math.max(written - (cacheRead - read), 0);
  const hourly = 'coding_agent.usage.cache_write_1h_tokens';
  const attributes = { ...call.attributes, [hourly]: Math.min(amount(call.attributes?.[hourly]) ?? 0, cacheWrite) };
  const [paid, fair] = [price(call), price({ ...call, attributes, usage: { ...call.usage, cacheRead, cacheWrite } })];
  return paid === undefined || fair === undefined ? undefined : paid - fair;
}

function modelCallTotals(span: StoredSpan, thread: Thread, price: Pricer): Totals {
  const { attributes } = span;
  const own: Totals = usageOf(span);
  const call = callOf(span, own);
  // A stored cost stands, unless it is only the list price, which the user's own prices outrank.
  const isOutranked = call && price !== listPricer && own.estimatedUsd && own.estimatedUsd === listPricer(call);
  if (call && (own.costUsd === undefined || isOutranked)) own.costUsd = own.estimatedUsd = price(call) ?? own.costUsd;
  own.modelCalls = one(!attributes['coding_agent.unaccounted']);
  own.retries = amount(attributes['coding_agent.retry.count']);
  own.retryWaitMs = amount(attributes['coding_agent.retry.wait_ms']);
  own.lostCaches = one(attributes['coding_agent.cache.lost']);
  if (call && own.lostCaches) own.lostCacheUsd = lostCacheUsd(call, thread.lastInputTokens ?? 0, price);
  if (own.modelCalls) thread.lastInputTokens = own.inputTokens ?? thread.lastInputTokens;
  return own;
}

function otherTotals(span: StoredSpan): Totals {
  const { attributes, failed, name } = span;
  switch (scopeOf(span)) {
    case 'turn':
      // In a dump, a dialect may have moved the calls' tokens to their turn.
      return { ...usageOf(span), turns: 1, failedTurns: one(failed) };
    case 'tool':
      return {
        tools: 1,
        failedTools: one(failed),
        resultChars: amount(attributes['coding_agent.tool.result_chars']),
        linesAdded: amount(attributes['coding_agent.lines.added']),
        linesRemoved: amount(attributes['coding_agent.lines.removed']),
      };
    case 'subagent':
      return { subagents: 1 };
    default:
      return { compactions: one(name === COMPACTION.name) };
  }
}

/** The models of each span's own calls, in order. */
function modelsByParent(rows: TreeRow[]): Map<string | undefined, string[]> {
  const byParent = new Map<string | undefined, string[]>();
  for (const { span } of rows) {
    const model = scopeOf(span) === 'llm' && modelOf(span);
    if (!model) continue;
    const models = entryOf(byParent, span.parentSpanId, () => []);
    if (!models.includes(model)) models.push(model);
  }
  return byParent;
}

function modelLabelOf(span: StoredSpan, above: Labels, models: string[]): string | undefined {
  const scope = scopeOf(span);
  if (scope === 'llm') return modelOf(span);
  // In a dump, a dialect may have moved the tokens of several models to their turn.
  if (models.length > 1 && hasTokens(usageOf(span))) return '(several)';
  return scope === 'tool' ? (above.model ?? modelOf(span)) : (models[0] ?? modelOf(span) ?? above.model);
}

function labelsOf(span: StoredSpan, above: Labels, models: string[] = []): Labels {
  const { attributes, resource } = span;
  const scope = scopeOf(span);
  // A turn that makes a branch counts for it as a whole.
  const place = (key: string, outer?: string): string | undefined =>
    (scope !== 'turn' && outer) || (text(attributes[key] ?? resource[key]) ?? outer);
  return {
    repo: place('vcs.repository.name', above.repo),
    branch: place('vcs.ref.head.name', above.branch),
    model: modelLabelOf(span, above, models),
    tool: scope === 'tool' ? (text(attributes['gen_ai.tool.name']) ?? span.name) : undefined,
    mcp: text(attributes['coding_agent.mcp.server']),
    skill: text(attributes['coding_agent.skill']) ?? above.skill,
    subagent: scope === 'subagent' ? (text(attributes['gen_ai.agent.name']) ?? '(unnamed)') : above.subagent,
    failed: span.failed || undefined,
  };
}

/** Each piece of work after its parent, with stand-ins for what is still open. A call with no cost is priced. */
export function workOf(session: StoredSession, price: Pricer): WorkRow[] {
  const tree = treeRows(withOpenWork(session));
  const models = modelsByParent(tree);
  // The main agent's context outlasts a turn.
  const main: Thread = {};
  const threads: Thread[] = [];
  const rows = tree.map(({ span, depth, isLast }): WorkRow => {
    const scope = scopeOf(span);
    const above = threads[depth - 1] ?? {};
    const labels = labelsOf(span, above, models.get(span.spanId));
    const own = scope === 'llm' ? modelCallTotals(span, labels.subagent ? above : main, price) : otherTotals(span);
    own.callsWithoutPrice = one(hasTokens(own) && own.costUsd === undefined);
    own.unfinished = one(scope !== 'session' && (span.attributes['coding_agent.incomplete'] || span.attributes[OPEN]));
    if (scope === 'llm') above.model = labels.model ?? above.model;
    if (scope === 'tool' && span.attributes['coding_agent.turn.id'] !== undefined) above.skill = labels.skill;
    threads[depth] = { ...labels };
    return { span, depth, isLast, labels, own, total: own };
  });

  const beneath: (Totals | undefined)[] = [];
  for (const row of rows.toReversed()) {
    const { depth, own } = row;
    const children = beneath[depth + 1];
    if (children) row.total = add(children, own);
    beneath[depth + 1] = undefined;
    if (own.turns) {
      own.turnsWithoutUsage = row.total.turnsWithoutUsage = one(!hasTokens(row.total));
      own.turnsWithoutPrice = row.total.turnsWithoutPrice = one(row.total.callsWithoutPrice);
    }
    add((beneath[depth] ??= {}), row.total);
  }
  return rows;
}
