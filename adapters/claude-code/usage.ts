// Tokens, as the Messages API gives them for a reply and as Claude Code sums them for a session.
import type { Attributes, Json, Totals, Usage } from '../contract.ts';
import { count, list, object, text, total, word } from '../values.ts';

/** A call's name, id and wrapping take more than this. */
const MIN_CALL_TOKENS = 30;
/** Three times what is usual. */
const MAX_CHARS_PER_TOKEN = 12;

/** Claude Code's input leaves the cache out. */
function usageOf(input: unknown, output: unknown, cacheRead: unknown, cacheWrite: unknown, thinking: unknown): Usage {
  return {
    input: total(input, cacheRead, cacheWrite),
    output: count(output),
    cacheRead: count(cacheRead),
    cacheWrite: count(cacheWrite),
    // Thinking is given as 0 where the API did not count it.
    reasoning: count(thinking) || undefined,
  };
}

export function tokensIn(usage: Json): Usage {
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
  const { thinking_tokens } = object(usage.output_tokens_details);
  return usageOf(input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens, thinking_tokens);
}

/** What makes a call's tokens cost other than the usual price. */
export function pricingIn({ speed, service_tier, cache_creation }: Json): Attributes {
  const tiers = [word(speed), word(service_tier)].filter((tier) => tier && tier !== 'standard');
  return {
    'coding_agent.service_tier': tiers.join('_') || undefined,
    'coding_agent.usage.cache_write_1h_tokens': count(object(cache_creation).ephemeral_1h_input_tokens) || undefined,
  };
}

/**
 * A stream opens with a small output count, and gives the true one with the stop reason. Many releases write a row
 * before that, and some mend the count and not the reason, so a count is doubted only if the reply cannot fit in it.
 */
export function isPlaceholder(output: number, chars: number, hasCalls: boolean): boolean {
  return output <= 1 || (hasCalls && output < MIN_CALL_TOKENS) || output * MAX_CHARS_PER_TOKEN < chars;
}

/** The calls of other models, such as an advisor, that the server made for a reply. Its own counts leave them out. */
export function consultationsIn(usage: Json): Json[] {
  return list(usage.iterations)
    .map(object)
    .filter(({ type }) => type === 'advisor_message' || type === 'compaction');
}

export function providerOf(model: string | undefined, replyId: string): string | undefined {
  if (replyId.startsWith('msg_bdrk_')) return 'aws.bedrock';
  if (replyId.startsWith('msg_vrtx_')) return 'gcp.vertex_ai';
  return model?.includes('claude') ? 'anthropic' : undefined;
}

/** From a `cost-state` row. */
export function totalsOf(modelUsage: unknown): Totals['models'] {
  return Object.entries(object(modelUsage)).map(([model, counts]) => {
    const { inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens, thinkingTokens } =
      object(counts);
    return {
      // The suffix asks for the larger context window.
      model: text(model.replace(/\[1m\]$/i, '')),
      usage: usageOf(inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens, thinkingTokens),
    };
  });
}
