import type { Attributes, Usage, WorkType } from '../../../adapters/contract.ts';
import { texts } from '../../../adapters/values.ts';
import type { Dialect } from '../../delivery/contract.ts';
import type { Batch, Span } from '../../trace/span.ts';
import {
  errorTextOf,
  inputOf,
  isRetrieval,
  outputOf,
  ownFigures,
  prefixed,
  repoAttributes,
  totalTokens,
} from '../attributes.ts';

const TYPES: Record<WorkType, string> = {
  session: 'agent',
  turn: 'agent',
  subagent: 'agent',
  tool: 'tool',
  llm: 'generation',
  event: 'span',
};

/**
 * Langfuse prices each bucket by its name and adds them up, so they must not overlap. Reasoning stays within
 * output, because its price list has no reasoning bucket for most models and would count those tokens as free.
 */
function usageDetails(usage: Usage): string {
  const { input, output, cacheRead, cacheWrite } = usage;
  return JSON.stringify({
    input: input && Math.max(input - (cacheRead ?? 0) - (cacheWrite ?? 0), 0),
    input_cached_tokens: cacheRead,
    input_cache_creation: cacheWrite,
    output,
    total: totalTokens(usage),
  });
}

function modelParameters({ attributes }: Span): string | undefined {
  const pairs = Object.entries(attributes).flatMap(([key, value]) => {
    const name = key.split('.model_params.')[1];
    return name ? [[name, value]] : [];
  });
  return pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : undefined;
}

function outcome(span: Span): Attributes {
  if (span.status === 'error') return { level: 'ERROR', status_message: errorTextOf(span) ?? span.errorType };
  const warning = span.status === 'aborted' ? 'aborted' : span.attributes['coding_agent.incomplete'] && 'incomplete';
  return warning ? { level: 'WARNING', status_message: warning } : {};
}

function observation(span: Span, batch: Batch): Attributes {
  const { usage, costUsd } = ownFigures(span);
  const [input, output] = [inputOf(span, batch), outputOf(span, batch)];
  // Given a model and text but no usage, Langfuse estimates tokens, which another span has counted already.
  const namesModel = span.type === 'llm' && (usage || !(input || output));
  return {
    type: isRetrieval(span) ? 'retriever' : TYPES[span.type],
    ...outcome(span),
    input,
    output,
    'model.name': namesModel ? span.model : undefined,
    'model.parameters': span.type === 'llm' ? modelParameters(span) : undefined,
    usage_details: usage && usageDetails(usage),
    cost_details: costUsd === undefined ? undefined : JSON.stringify({ total: costUsd }),
    ...prefixed('metadata.', {
      model: span.model,
      provider: span.provider,
      reasoning_tokens: usage?.reasoning,
      thinking: span.content?.response && span.content.thinking,
    }),
  };
}

export const langfuseDialect: Dialect = {
  attributes(span, batch) {
    const { project, user, tags = [], metadata, environment, release } = batch.options.labels;
    const skills = texts(...[span.attributes['coding_agent.skill'], span.attributes['coding_agent.skills']].flat());
    return {
      ...prefixed('langfuse.observation.', observation(span, batch)),
      ...repoAttributes(span),
      // Version 4 filters single spans, so each one repeats what describes its trace.
      'user.id': user,
      'langfuse.trace.name': batch.options.parent ? undefined : `${batch.app} ${batch.scope}`,
      'langfuse.trace.tags': [...new Set([batch.app, ...tags, ...skills.map((skill) => `skill:${skill}`)])],
      ...prefixed('langfuse.trace.metadata.', { project, ...metadata }),
      'langfuse.environment': environment,
      'langfuse.release': release,
    };
  },
};
