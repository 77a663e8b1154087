import type { Attributes, Usage, WorkType } from '../../../adapters/contract.ts';
import { count, text, texts } from '../../../adapters/values.ts';
import type { Dialect } from '../../delivery/otlp.ts';
import type { Batch, Span } from '../../trace/span.ts';
import { isRetrieval, ownFigures, prefixed, providerOf, sessionContent, totalTokens } from '../attributes.ts';
import { callsOf, errorTextOf, inputOf, outputOf, replyOf, resultsOf, thinkingOf } from '../content.ts';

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
function usageDetails(usage: Usage, { attributes }: Span): string {
  const { input, output, cacheRead, cacheWrite } = usage;
  const keptAnHour = Math.min(count(attributes['coding_agent.usage.cache_write_1h_tokens']) ?? 0, cacheWrite ?? 0);
  return JSON.stringify({
    input: input && Math.max(input - (cacheRead ?? 0) - (cacheWrite ?? 0), 0),
    input_cached_tokens: cacheRead,
    input_cache_creation: cacheWrite && cacheWrite - keptAnHour,
    input_cache_creation_1h: keptAnHour || undefined,
    output,
    total: totalTokens(usage),
  });
}

/** Its price list finds Anthropic's fast mode by `speed`, and OpenAI's tiers by `service_tier`. */
function modelParameters(span: Span): string | undefined {
  const own = Object.entries(span.attributes).flatMap(([key, value]) => {
    const name = key.split('.model_params.')[1];
    return name ? [[name, value]] : [];
  });
  const tiers = text(span.attributes['coding_agent.service_tier'])?.split('_') ?? [];
  const isSpeed = (tier: string): boolean => tier === 'fast' && providerOf(span) !== 'openai';
  const pairs = [...own, ...tiers.map((tier) => [isSpeed(tier) ? 'speed' : 'service_tier', tier])];
  return pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : undefined;
}

/** Results and calls are recognised only in chat messages. Text alone stays text. */
function inputMessages(span: Span): string | undefined {
  const results = resultsOf(span).map(({ id, name, response }) => ({
    role: 'tool',
    tool_call_id: id,
    name,
    content: response,
  }));
  const typed = texts(span.content?.summary, span.content?.prompt).map((content) => ({ role: 'user', content }));
  return results.length > 0 ? JSON.stringify([...results, ...typed]) : undefined;
}

function outputMessage(span: Span, batch: Batch): string | undefined {
  const calls = callsOf(span).map(({ id, name, input = {} }) => ({
    id,
    type: 'function',
    function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
  }));
  if (calls.length === 0) return undefined;
  const thought = span.content?.thinking;
  const thinking = thought && [{ type: 'thinking', content: thought }];
  return JSON.stringify({ role: 'assistant', content: replyOf(span, batch), thinking, tool_calls: calls });
}

function outcome(span: Span): Attributes {
  if (span.status === 'error') return { level: 'ERROR', status_message: errorTextOf(span) ?? span.errorType };
  const warning = span.status === 'aborted' ? 'aborted' : span.attributes['coding_agent.incomplete'] && 'incomplete';
  return warning ? { level: 'WARNING', status_message: warning } : {};
}

function observation(span: Span, batch: Batch): Attributes {
  const { usage, costUsd } = ownFigures(span);
  const [input, output] = [
    inputMessages(span) ?? inputOf(span, batch),
    outputMessage(span, batch) ?? outputOf(span, batch),
  ];
  // Given a model and text but no usage, Langfuse estimates tokens, which another span has counted already.
  const namesModel = span.type === 'llm' && (usage || !(input || output));
  return {
    type: isRetrieval(span) ? 'retriever' : TYPES[span.type],
    ...outcome(span),
    input,
    output,
    'model.name': namesModel ? span.model : undefined,
    'model.parameters': span.type === 'llm' ? modelParameters(span) : undefined,
    usage_details: usage && usageDetails(usage, span),
    cost_details: costUsd === undefined ? undefined : JSON.stringify({ total: costUsd }),
    ...prefixed('metadata.', {
      model: span.model,
      provider: providerOf(span),
      reasoning_tokens: usage?.reasoning,
      thinking: thinkingOf(span),
    }),
  };
}

/** As Langfuse's own plugins name it. */
function skillCallName({ type, attributes }: Span): string | undefined {
  const skill = type === 'tool' && text(attributes['coding_agent.skill']);
  return skill ? `skill:${skill}` : undefined;
}

/** Langfuse takes no other character, no more than 40, and none that starts with its own name. */
function environmentName(given: string): string {
  const name = given.toLowerCase().replace(/[^\w-]+/g, '-');
  return name.replace(/^langfuse/, 'env-$&').slice(0, 40);
}

export const langfuseDialect: Dialect = {
  name: skillCallName,
  attributes(span, batch) {
    const { project, user, tags = [], metadata, environment, release } = batch.options.labels;
    const skills = texts(...[span.attributes['coding_agent.skill'], span.attributes['coding_agent.skills']].flat());
    return {
      ...prefixed('langfuse.observation.', observation(span, batch)),
      ...sessionContent(span),
      // Langfuse takes this for the span's name.
      'gen_ai.tool.name': skillCallName(span) ?? span.attributes['gen_ai.tool.name'],
      // Version 4 filters single spans, so each one repeats what describes its trace.
      'user.id': user,
      'langfuse.trace.name': batch.options.parent ? undefined : `${batch.app} ${batch.scope}`,
      'langfuse.trace.tags': [...new Set([batch.app, ...tags, ...skills.map((skill) => `skill:${skill}`)])],
      ...prefixed('langfuse.trace.metadata.', { project, ...metadata }),
      'langfuse.environment': environment && environmentName(environment),
      'langfuse.release': release,
    };
  },
};
