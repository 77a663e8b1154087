// Adds finished work to the figures of its subagent and its turn.
import type { Usage } from '../../adapters/contract.ts';
import { addUsage, FIGURES } from '../../adapters/counts.ts';
import { isUnaccounted, type Session, type Work } from './session.ts';

/** A smaller input costs too little to be worth a finding. */
const LARGE_INPUT = 10_000;

/** Each conversation has a cache of its own for each model. */
function checkCache(conversation: Work, call: Work): void {
  const { model = '', usage: { input = 0, cacheRead } = {} } = call;
  const hadCache = conversation.cachedModels?.includes(model);
  if (cacheRead && !hadCache) conversation.cachedModels = [...(conversation.cachedModels ?? []), model];
  if (hadCache && cacheRead === 0 && input >= LARGE_INPUT) (call.attributes ??= {})['coding_agent.cache.lost'] = true;
}

/** Returns whether a model call's figures went into its turn's total. */
export function rollUp(session: Session, work: Work, ancestors: Work[]): boolean {
  const [parent] = ancestors;
  if (work.type === 'tool' && parent?.type === 'subagent' && !work.sentBefore) {
    parent.toolCount = (parent.toolCount ?? 0) + 1;
  }
  if (work.type === 'llm' && !isUnaccounted(work)) {
    work.windowTokens ??= parent?.windowTokens;
    checkCache(parent?.type === 'subagent' ? parent : session.root, work);
  }
  const turn = work.type === 'turn' ? work : ancestors.at(-1);
  if (turn?.type !== 'turn') return false;
  if (work.skill && !turn.skills?.includes(work.skill)) turn.skills = [...(turn.skills ?? []), work.skill];
  if (work.partial || (work.type === 'subagent' && turn.transcribed && !work.transcribed)) turn.partial = true;
  if (work.type !== 'llm') return false;
  const { usage, costUsd } = work;
  if (usage) {
    turn.totals = addUsage(turn.totals, usage);
    const known = { input: usage.input, output: usage.output, cost: costUsd };
    const lacks = (['input', 'output', 'cost'] as const).filter((key) => known[key] === undefined);
    if (lacks.length > 0) turn.lacks = [...new Set([...(turn.lacks ?? []), ...lacks])];
  }
  if (costUsd !== undefined) turn.totalCostUsd = (turn.totalCostUsd ?? 0) + costUsd;
  turn.estimated ||= work.estimated;
  return session.open.has(turn);
}

/** A turn's figures, without those that one of its calls lacks. */
export function wholeTotals({ totals, totalCostUsd, lacks = [] }: Work): Pick<Work, 'usage' | 'costUsd'> {
  const isWhole = (key: keyof Usage): boolean =>
    !lacks.includes(key === 'output' || key === 'reasoning' ? 'output' : 'input');
  const figures = FIGURES.filter((key) => totals?.[key] !== undefined && isWhole(key));
  return {
    usage: figures.length > 0 ? Object.fromEntries(figures.map((key) => [key, totals?.[key]])) : undefined,
    costUsd: lacks.length > 0 ? undefined : totalCostUsd,
  };
}
