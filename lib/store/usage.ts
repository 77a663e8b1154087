// A span's tokens, cost and model, in any destination's dialect.
import type { Attributes } from '../../adapters/contract.ts';
import { amount, object, text, total, unwrap } from '../../adapters/values.ts';
import type { Totals } from './totals.ts';

export function usageOf({ attributes }: { attributes: Attributes }): Totals {
  const buckets = object(unwrap(attributes['langfuse.observation.usage_details']));
  const cached = buckets.input_cached_tokens;
  const created = total(buckets.input_cache_creation, buckets.input_cache_creation_1h);
  const inputTokens = amount(
    attributes['gen_ai.usage.input_tokens'] ??
      attributes['ai.observability.cost.num_prompt_tokens'] ??
      total(buckets.input, cached, created),
  );
  const cacheReadTokens = amount(attributes['gen_ai.usage.cache_read.input_tokens'] ?? cached);
  const outputTokens = amount(
    attributes['gen_ai.usage.output_tokens'] ??
      attributes['ai.observability.cost.num_completion_tokens'] ??
      buckets.output,
  );
  const outputAtLeast = amount(attributes['coding_agent.usage.output_tokens_at_least']);
  const costUsd = amount(
    attributes['gen_ai.cost.total'] ??
      attributes['gen_ai.usage.cost'] ??
      attributes['gen_ai.cost.usd'] ??
      attributes['ai.observability.cost.cost'] ??
      object(unwrap(attributes['langfuse.observation.cost_details'])).total,
  );
  return {
    inputTokens,
    outputTokens: outputTokens ?? outputAtLeast,
    callsWithPartialOutput: outputTokens === undefined && outputAtLeast !== undefined ? 1 : undefined,
    cacheReadTokens,
    cacheWriteTokens: amount(attributes['gen_ai.usage.cache_creation.input_tokens'] ?? created),
    cacheKnownTokens: cacheReadTokens === undefined ? undefined : inputTokens,
    costUsd,
    estimatedUsd: attributes['coding_agent.cost.estimated'] ? costUsd : undefined,
  };
}

export function hasTokens({ inputTokens, outputTokens }: Totals): boolean {
  return (inputTokens ?? outputTokens) !== undefined;
}

export function modelOf({ attributes }: { attributes: Attributes }): string | undefined {
  return text(
    attributes['gen_ai.request.model'] ??
      attributes['ai.observability.cost.model'] ??
      attributes['langfuse.observation.metadata.model'],
  );
}
