// Attribute names that more than one destination reads.
import type { Attributes, Usage, WorkType } from '../../adapters/contract.ts';
import { cut } from '../privacy/content.ts';
import type { Batch, Span } from '../trace/span.ts';

const OPERATIONS: Partial<Record<WorkType, string>> = {
  session: 'invoke_agent',
  turn: 'invoke_agent',
  subagent: 'invoke_agent',
  tool: 'execute_tool',
  llm: 'chat',
};

function join({ options }: Batch, ...parts: (string | undefined)[]): string | undefined {
  return cut(parts.filter(Boolean).join('\n\n'), options.maxChars) || undefined;
}

export function inputOf({ content = {} }: Span, batch: Batch): string | undefined {
  return content.prompt ?? join(batch, content.toolInput, content.fileInput);
}

export function outputOf({ content = {} }: Span, batch: Batch): string | undefined {
  return join(batch, content.response ?? content.thinking, content.toolCalls, content.toolOutput, content.fileOutput);
}

export function errorTextOf({ content = {} }: Span): string | undefined {
  return content.toolError ?? content.error;
}

export function totalTokens({ input, output }: Usage = {}): number | undefined {
  return input === undefined || output === undefined ? undefined : input + output;
}

export const isRetrieval = ({ attributes }: Span): boolean => attributes['gen_ai.operation.name'] === 'retrieval';

export function genAiIdentity(span: Span): Attributes {
  return {
    'gen_ai.operation.name': isRetrieval(span) ? 'retrieval' : OPERATIONS[span.type],
    'gen_ai.request.model': span.model,
    'gen_ai.provider.name': span.provider,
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

export function repoAttributes({ content = {} }: Span): Attributes {
  return {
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
