// The keys of TruLens, which Snowflake reads too.
import type { Attributes, WorkType } from '../../../adapters/contract.ts';
import type { Dialect } from '../../delivery/contract.ts';
import type { Batch, Span } from '../../trace/span.ts';
import {
  errorTextOf,
  inputOf,
  isRetrieval,
  outputOf,
  ownFigures,
  plainLabels,
  prefixed,
  repoAttributes,
  totalTokens,
} from '../attributes.ts';

const PREFIX = 'ai.observability.';

const TYPES: Record<WorkType, string> = {
  session: 'record_root',
  turn: 'record_root',
  subagent: 'agent',
  tool: 'tool',
  llm: 'generation',
  event: 'workflow_step',
};

function md5(text: string): string {
  return process.getBuiltinModule('node:crypto').createHash('md5').update(text).digest('hex');
}

export function appOf({ app, resource }: Batch): { app_id: string; app_name: string; app_version: string } {
  const name = String(resource[`${PREFIX}app_name`] ?? app);
  const version = String(resource[`${PREFIX}app_version`] ?? resource['coding_agent.app.version'] ?? 'unknown');
  const hash = md5(`app_name:${md5(name)},app_version:${md5(version)},`);
  return { app_id: `app_hash_${hash}`, app_name: name, app_version: version };
}

/** Work outside any turn is a record of its own, since TruLens lists nothing that lacks a root. */
export function isRecordRoot(span: Span, { options }: Batch): boolean {
  return span.type === 'turn' || span.parentSpanId === options.parent?.spanId;
}

function call(span: Span, batch: Batch): Attributes {
  const [input, output] = [inputOf(span, batch), outputOf(span, batch)];
  const error = errorTextOf(span) ?? span.errorType;
  if (isRecordRoot(span, batch)) {
    return { span_type: 'record_root', ...prefixed('record_root.', { input, output, error }) };
  }
  const server = span.attributes['coding_agent.mcp.server'];
  const mcp = {
    server_name: server,
    tool_name: span.name,
    input_arguments: input,
    output_content: output,
    output_is_error: span.status && span.status === 'error',
  };
  return {
    span_type: server ? 'MCP' : isRetrieval(span) ? 'retrieval' : TYPES[span.type],
    ...prefixed('call.', { 'kwargs.input': input, return: output, error }),
    ...(server ? prefixed('mcp.', mcp) : {}),
  };
}

export const trulensDialect: Dialect = {
  attributes(span, batch) {
    const { usage, costUsd } = ownFigures(span);
    const inputId = span.turnId ?? span.traceId;
    return {
      ...prefixed(PREFIX, {
        ...appOf(batch),
        record_id: `${batch.app}:${batch.session}:${inputId}`,
        conversation_id: batch.session,
        'run.name': batch.resource[`${PREFIX}run.name`] ?? batch.session,
        input_id: inputId,
        input_records_count: 1,
        'call.function': span.name,
        ...call(span, batch),
        'cost.model': span.model,
        'cost.num_tokens': totalTokens(usage),
        'cost.num_prompt_tokens': usage?.input,
        'cost.num_completion_tokens': usage?.output,
        'cost.cost': costUsd,
        'cost.cost_currency': costUsd === undefined ? undefined : 'USD',
        'coding_agent.client': batch.app,
      }),
      'coding_agent.thinking': span.content?.response && span.content.thinking,
      ...plainLabels(batch),
      ...repoAttributes(span),
    };
  },
  resource: (batch) => prefixed(PREFIX, appOf(batch)),
};
