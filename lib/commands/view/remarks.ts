import { texts } from '../../../adapters/values.ts';
import type { StoredSpan } from '../../store/read.ts';
import { OPEN } from '../../store/tree.ts';
import { usageOf } from '../../store/usage.ts';
import { format } from './format.ts';

/** What a waterfall says beside a span, the most important first. */
export function remarkOn(span: StoredSpan): string {
  const { attributes, failed } = span;
  const usage = usageOf(span);
  const wait = Number(attributes['coding_agent.tool.approval_wait_ms']);
  return texts(
    failed && `failed: ${attributes['error.type'] ?? 'error'}`,
    attributes['coding_agent.aborted'] && 'aborted',
    attributes['coding_agent.incomplete'] && 'incomplete',
    attributes[OPEN] && 'open',
    usage.inputTokens !== undefined && `${usage.inputTokens} in`,
    usage.outputTokens !== undefined && `${usage.outputTokens} out`,
    usage.costUsd !== undefined && format.cost(usage),
    wait >= 1000 && `waited ${format.duration(wait)}`,
  ).join(', ');
}
