// Attribute names that more than one destination reads.
import type { Attributes, Usage, WorkType } from '../../adapters/contract.ts';
import type { Batch, Span } from '../trace/span.ts';

const OPERATIONS: Partial<Record<WorkType, string>> = {
  session: 'invoke_agent',
  turn: 'invoke_agent',
  subagent: 'invoke_agent',
  tool: 'execute_tool',
  llm: 'chat',
};

/** By how a model's name starts, in the conventions' words. */
const PROVIDERS: [RegExp, string][] = [
  [/^arn:aws[\w-]*:bedrock:|^(\w+\.)?anthropic\./, 'aws.bedrock'],
  [/^(anthropic\/)?claude/, 'anthropic'],
  [/^(openai\/)?(gpt-\d|o\d|codex-)/, 'openai'],
  [/^(google\/)?gemini/, 'gcp.gemini'],
  [/^(x-?ai\/)?grok/, 'x_ai'],
  [/^deepseek/, 'deepseek'],
  [/^(mistral|codestral|devstral)/, 'mistral_ai'],
];

export function totalTokens({ input, output }: Usage = {}): number | undefined {
  return input === undefined || output === undefined ? undefined : input + output;
}

export const isRetrieval = ({ attributes }: Span): boolean => attributes['gen_ai.operation.name'] === 'retrieval';

export const operationOf = (span: Span): string | undefined =>
  isRetrieval(span) ? 'retrieval' : OPERATIONS[span.type];

/** What the agent says, or else the maker of the model. */
export function providerOf({ provider, model = '' }: Span): string | undefined {
  return provider ?? PROVIDERS.find(([start]) => start.test(model.toLowerCase()))?.[1];
}

export function genAiIdentity(span: Span): Attributes {
  return {
    'gen_ai.operation.name': operationOf(span),
    'gen_ai.request.model': span.model,
    'gen_ai.provider.name': providerOf(span),
  };
}

export function genAiUsage(usage: Usage | undefined): Attributes {
  return {
    'gen_ai.usage.input_tokens': usage?.input,
    'gen_ai.usage.output_tokens': usage?.output,
    'gen_ai.usage.cache_read.input_tokens': usage?.cacheRead,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWrite,
    'gen_ai.usage.reasoning.output_tokens': usage?.reasoning,
  };
}

/** The captured text that describes the session, which its turns repeat. */
export function sessionContent({ content = {} }: Span): Attributes {
  return {
    'coding_agent.session.title': content.title,
    'vcs.repository.name': content.repoName,
    'vcs.repository.url.full': content.repoRemote,
    'vcs.ref.head.name': content.repoBranch,
    'vcs.ref.head.revision': content.repoCommit,
  };
}

/** A turn repeats the sum of its model calls, which a backend would count a second time. */
export function ownFigures(span: Span): Pick<Span, 'usage' | 'costUsd'> {
  return span.type === 'llm' ? span : {};
}

export function prefixed(prefix: string, attributes: Attributes = {}): Attributes {
  return Object.fromEntries(Object.entries(attributes).map(([key, value]) => [prefix + key, value]));
}

/** For a backend with no keys of its own for these labels. Environment and release are on the resource. */
export function plainLabels({ options: { labels } }: Batch): Attributes {
  return {
    'user.id': labels.user,
    'coding_agent.project': labels.project,
    'coding_agent.tags': labels.tags,
    ...prefixed('coding_agent.metadata.', labels.metadata),
  };
}
