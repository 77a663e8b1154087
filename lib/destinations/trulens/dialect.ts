// The keys of TruLens, which Snowflake reads too.
import type { Attributes, WorkType } from '../../../adapters/contract.ts';
import { total } from '../../../adapters/values.ts';
import type { Dialect } from '../../delivery/otlp.ts';
import { spanIdOf, type Batch, type Span } from '../../trace/span.ts';
import {
  genAiIdentity,
  genAiUsage,
  isRetrieval,
  ownFigures,
  plainLabels,
  prefixed,
  providerOf,
  sessionContent,
} from '../attributes.ts';
import { contextsOf, errorTextOf, inputOf, outputOf, thinkingOf } from '../content.ts';
import { genAiContent } from '../gen-ai.ts';

const PREFIX = 'ai.observability.';
const EDITING_TOOL = /edit|write|patch|replace|create/i;

const TYPES: Record<WorkType, string> = {
  session: 'record_root',
  turn: 'record_root',
  subagent: 'agent',
  tool: 'tool',
  llm: 'generation',
  event: 'workflow_step',
};

const md5 = (text: string): string => process.getBuiltinModule('node:crypto').hash('md5', text);

export function appOf({ app, resource }: Batch): { app_id: string; app_name: string; app_version: string } {
  const name = String(resource[`${PREFIX}app_name`] ?? app);
  const version = String(resource[`${PREFIX}app_version`] ?? resource['coding_agent.app.version'] ?? 'unknown');
  const hash = md5(`app_name:${md5(name)},app_version:${md5(version)},`);
  return { app_id: `app_hash_${hash}`, app_name: name, app_version: version };
}

const inputIdOf = ({ turnId, traceId }: Span): string => turnId ?? traceId;
export const recordIdOf = (span: Span, { app, session }: Batch): string => `${app}:${session}:${inputIdOf(span)}`;
export const runNameOf = ({ resource, session }: Batch): string => String(resource[`${PREFIX}run.name`] ?? session);

/** Work outside any turn is a record of its own, since TruLens lists nothing that lacks a root. */
export function isRecordRoot(span: Span, { options }: Batch): boolean {
  return span.type === 'turn' || span.parentSpanId === options.parent?.spanId;
}

/** TruLens's own hooks put an agent span between a record's root and its steps, and its agent metrics select that. */
function withAgentSpan(span: Span, { app, session }: Batch): Span[] {
  const { traceId, turnId, start, end, status, errorType, model, content = {} } = span;
  if (turnId === undefined) return [span];
  const turnSpanId = spanIdOf(app, session, 'turn', turnId);
  const spanId = spanIdOf(app, session, 'subagent', turnSpanId);
  if (span.type !== 'turn') return [span.parentSpanId === turnSpanId ? { ...span, parentSpanId: spanId } : span];
  const agent: Span = {
    ...{ traceId, spanId, turnId, start, end, status, errorType, model },
    parentSpanId: span.spanId,
    type: 'subagent',
    name: `${app}.agent`,
    attributes: {
      'session.id': session,
      'gen_ai.conversation.id': session,
      'gen_ai.agent.name': app,
      'coding_agent.app': app,
      'coding_agent.scope': 'agent',
      'coding_agent.turn.id': turnId,
    },
    content: { prompt: content.prompt, response: content.response },
  };
  return [span, agent];
}

function call(span: Span, batch: Batch): Attributes {
  const [input, output] = [inputOf(span, batch), outputOf(span, batch)];
  const error = errorTextOf(span) ?? span.errorType;
  if (isRecordRoot(span, batch)) {
    return { span_type: 'record_root', ...prefixed('record_root.', { input, output, error }) };
  }
  const common = {
    span_type: TYPES[span.type],
    ...prefixed('call.', { 'kwargs.input': input, return: output, error }),
  };
  if (isRetrieval(span)) {
    const count = span.attributes['coding_agent.retrieval.document_count'];
    const retrieval = { query_text: input, num_contexts: count, retrieved_contexts: contextsOf(span) };
    return { ...common, span_type: 'retrieval', ...prefixed('retrieval.', retrieval) };
  }
  const server = span.attributes['coding_agent.mcp.server'];
  const mcp = {
    server_name: server,
    tool_name: span.name,
    input_arguments: input,
    output_content: output,
    output_is_error: span.status && span.status === 'error',
    execution_time_ms: Math.round(span.end - span.start),
  };
  return server ? { ...common, span_type: 'MCP', ...prefixed('mcp.', mcp) } : common;
}

/** A record's tokens are the sum of `num_tokens` alone, so a call whose output is unknown still gives its input. */
function cost(span: Span): Attributes {
  const { usage = {}, costUsd } = ownFigures(span);
  return {
    model: span.model,
    num_tokens: total(usage.input, usage.output ?? span.attributes['coding_agent.usage.output_tokens_at_least']),
    num_prompt_tokens: usage.input,
    num_completion_tokens: usage.output,
    cost: costUsd,
    cost_currency: costUsd === undefined ? undefined : 'USD',
  };
}

function codingAgent({ name, attributes, content = {} }: Span, { app, resource }: Batch): Attributes {
  return {
    client: app,
    native_event: attributes['coding_agent.hook.event'],
    editor_version: resource['coding_agent.app.version'],
    // Its own hooks give the folder's path, which we never export.
    workspace: content.repoName,
    diff: EDITING_TOOL.test(name) ? (content.fileInput ?? content.fileOutput) : undefined,
  };
}

export const trulensDialect: Dialect = {
  spans: (batch) => batch.spans.flatMap((span) => withAgentSpan(span, batch)),
  errorText: errorTextOf,
  attributes: (span, batch) => ({
    ...prefixed(PREFIX, {
      ...appOf(batch),
      record_id: recordIdOf(span, batch),
      conversation_id: batch.session,
      'run.name': runNameOf(batch),
      input_id: inputIdOf(span),
      input_records_count: 1,
      'call.function': span.name,
      'workflow.agent_name': span.type === 'turn' ? batch.app : span.attributes['gen_ai.agent.name'],
      ...call(span, batch),
      ...prefixed('cost.', cost(span)),
      ...prefixed('coding_agent.', codingAgent(span, batch)),
    }),
    ...genAiIdentity(span),
    // TruLens keeps to the older name for the provider.
    'gen_ai.system': providerOf(span),
    ...genAiUsage(ownFigures(span).usage),
    ...((span.type === 'llm' || span.type === 'tool' || isRetrieval(span)) && genAiContent(span, batch)),
    'coding_agent.thinking': thinkingOf(span),
    ...plainLabels(batch),
    ...sessionContent(span),
  }),
  resource: (batch) => prefixed(PREFIX, appOf(batch)),
};
