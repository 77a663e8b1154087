import type { Attributes, WorkType } from '../../../adapters/contract.ts';
import type { Dialect } from '../../delivery/otlp.ts';
import type { Batch, Span } from '../../trace/span.ts';
import { genAiIdentity, genAiUsage, isRetrieval, sessionContent, totalTokens } from '../attributes.ts';
import { errorTextOf, inputOf, outputOf, thinkingOf } from '../content.ts';

const KINDS: Record<WorkType, string> = {
  session: 'AGENT',
  turn: 'CHAIN',
  tool: 'TOOL',
  subagent: 'AGENT',
  llm: 'LLM',
  event: 'CHAIN',
};

/** `counted` says whether this is the one span that carries its tokens and cost. */
function futureAgiAttributes(span: Span, batch: Batch, counted: boolean): Attributes {
  const usage = counted ? span.usage : undefined;
  const { user, tags, metadata } = batch.options.labels;
  return {
    'fi.span.kind': isRetrieval(span) ? 'RETRIEVER' : KINDS[span.type],
    ...genAiIdentity(span),
    'llm.model_name': span.model,
    ...genAiUsage(usage),
    'llm.token_count.prompt': usage?.input,
    'llm.token_count.completion': usage?.output,
    'llm.token_count.total': totalTokens(usage),
    'llm.token_count.prompt_details.cache_read': usage?.cacheRead,
    'llm.token_count.prompt_details.cache_write': usage?.cacheWrite,
    'gen_ai.cost.total': counted ? span.costUsd : undefined,
    'input.value': inputOf(span, batch),
    'output.value': outputOf(span, batch),
    'coding_agent.thinking': thinkingOf(span),
    'exception.message': errorTextOf(span),
    ...sessionContent(span),
    'user.id': user,
    'tag.tags': tags,
    metadata: metadata && JSON.stringify(metadata),
  };
}

export const futureAgiDialect: Dialect = {
  errorText: errorTextOf,
  attributes(span, batch) {
    // Its lists read tokens from root spans only and its charts add up all spans, so a root turn takes them over.
    const turnIsRoot = batch.scope === 'turn';
    const counted = span.type === 'turn' ? turnIsRoot : !(turnIsRoot && span.inTurnTotal);
    return futureAgiAttributes(span, batch, counted);
  },
  resource: (batch) => ({ project_name: batch.options.labels.project ?? batch.app, project_type: 'observe' }),
};

export const localDialect: Dialect = {
  attributes: (span, batch) => futureAgiAttributes(span, batch, span.type === 'llm'),
  resource: futureAgiDialect.resource,
};
