import type { WorkRow } from '../../store/work.ts';
import { cost, count, duration, plural, tokens } from './format.ts';

/** A part of a sum would be a wrong number, so such a cost is left out. */
export function usageRemarks({ own, total }: WorkRow): unknown[] {
  return [
    !own.tools && !total.callsWithoutPrice && total.costUsd !== undefined && cost(total),
    own.inputTokens !== undefined && `${own.inputTokens} in`,
    own.outputTokens !== undefined && `${own.outputTokens}${own.callsWithPartialOutput ? '+' : ''} out`,
  ];
}

/** What is said beside a piece of work, the most important first. */
export function remarkOf({ span: { attributes, failed }, own }: WorkRow, usage: unknown[] = []): string {
  const wait = Number(attributes['coding_agent.tool.approval_wait_ms']);
  const skill = attributes['coding_agent.skill'];
  return [
    failed && `failed: ${attributes['error.type'] ?? 'error'}`,
    attributes['coding_agent.aborted'] && 'aborted',
    own.unfinished && (attributes['coding_agent.incomplete'] ? 'incomplete' : 'open'),
    own.lostCaches && 'cache lost',
    skill && `skill: ${skill}`,
    ...usage,
    own.retries && `retried ${own.retries === 1 ? 'once' : plural(own.retries, 'time')}`,
    (own.linesAdded || own.linesRemoved) && `+${count(own.linesAdded)} -${count(own.linesRemoved)} lines`,
    Number(own.resultChars) >= 10_000 && `${tokens(own.resultChars)} characters`,
    wait >= 1000 && `waited ${duration(wait)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
