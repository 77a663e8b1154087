// The page bundles this file.
import type { WorkRow } from '../../store/work.ts';
import { cost, count, duration, plural, tokens } from './format.ts';

/** What a waterfall says beside a piece of work, the most important first. */
export function remarkOf({ span: { attributes, failed }, own, total }: WorkRow): string {
  const wait = Number(attributes['coding_agent.tool.approval_wait_ms']);
  const skill = attributes['coding_agent.skill'];
  // A part of a sum would be a wrong number.
  const paid = own.tools || total.callsWithoutPrice ? {} : total;
  return [
    failed && `failed: ${attributes['error.type'] ?? 'error'}`,
    attributes['coding_agent.aborted'] && 'aborted',
    own.unfinished && (attributes['coding_agent.incomplete'] ? 'incomplete' : 'open'),
    own.lostCaches && 'cache lost',
    skill && `skill: ${skill}`,
    paid.costUsd !== undefined && cost(paid),
    own.inputTokens !== undefined && `${own.inputTokens} in`,
    own.outputTokens !== undefined && `${own.outputTokens}${own.callsWithPartialOutput ? '+' : ''} out`,
    own.retries && `retried ${own.retries === 1 ? 'once' : plural(own.retries, 'time')}`,
    (own.linesAdded || own.linesRemoved) && `+${count(own.linesAdded)} -${count(own.linesRemoved)} lines`,
    Number(own.resultChars) >= 10_000 && `${tokens(own.resultChars)} characters`,
    wait >= 1000 && `waited ${duration(wait)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
