// Adds finished work to the figures of its subagent and its turn. Pure.
import type { Usage } from '../../adapters/contract.ts';
import { isOpen, type Session, type Work } from './session.ts';

function addUsage(sum: Usage | undefined, usage: Usage): Usage {
  const add = (key: keyof Usage): number | undefined =>
    usage[key] === undefined ? sum?.[key] : usage[key] + (sum?.[key] ?? 0);
  return {
    input: add('input'),
    output: add('output'),
    cacheRead: add('cacheRead'),
    cacheWrite: add('cacheWrite'),
    reasoning: add('reasoning'),
  };
}

/** Returns whether a model call's figures went into its turn's total. */
export function rollUp(session: Session, work: Work, ancestors: Work[]): boolean {
  const [parent] = ancestors;
  if (work.type === 'tool' && parent?.type === 'subagent' && !work.sentBefore) {
    parent.toolCount = (parent.toolCount ?? 0) + 1;
  }
  const turn = work.type === 'turn' ? work : ancestors.at(-1);
  if (turn?.type !== 'turn') return false;
  if (work.skill && !turn.skills?.includes(work.skill)) turn.skills = [...(turn.skills ?? []), work.skill];
  if (work.type === 'subagent' && !work.transcribed && turn.transcribed) turn.partial = true;
  if (work.type !== 'llm') return false;
  if (work.usage) turn.totals = addUsage(turn.totals, work.usage);
  if (work.costUsd !== undefined) turn.totalCostUsd = (turn.totalCostUsd ?? 0) + work.costUsd;
  else if (work.usage) turn.unpriced = true;
  turn.estimated ||= work.estimated;
  return isOpen(session, turn);
}
