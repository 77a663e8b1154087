// OpenTelemetry's GenAI conventions.
import type { Attributes, Json } from '../../adapters/contract.ts';
import { list, text, unwrap } from '../../adapters/values.ts';
import type { Dialect } from '../delivery/otlp.ts';
import type { Batch, Span } from '../trace/span.ts';
import {
  genAiIdentity,
  genAiUsage,
  isRetrieval,
  operationOf,
  ownFigures,
  plainLabels,
  prefixed,
  sessionContent,
} from './attributes.ts';
import { callsOf, errorTextOf, inputOf, outputOf, replyOf, resultsOf } from './content.ts';

type Part = Json | '' | undefined;

/** The conventions' words for those of Anthropic and OpenAI. */
const FINISH_REASONS = new Map([
  ['end_turn', 'stop'],
  ['stop_sequence', 'stop'],
  ['max_tokens', 'length'],
  ['refusal', 'content_filter'],
  ['tool_use', 'tool_call'],
  ['tool_calls', 'tool_call'],
]);

/** The schema requires one on every output message, and Phoenix drops a message without it. */
function finishReasonOf(span: Span): string {
  if (span.status === 'error' || span.status === 'aborted') return span.status;
  const given = text(list(span.attributes['gen_ai.response.finish_reasons'])[0]);
  return given ? (FINISH_REASONS.get(given) ?? given) : span.content?.toolCalls ? 'tool_call' : 'stop';
}

function message(role: string, ...candidates: Part[]): Json[] {
  const parts = candidates.filter(Boolean);
  return parts.length > 0 ? [{ role, parts }] : [];
}

function messageAttributes(span: Span, input: Json[], output: Json[]): Attributes {
  const finished = output.map((one) => ({ ...one, finish_reason: finishReasonOf(span) }));
  return {
    'gen_ai.input.messages': input.length > 0 ? JSON.stringify(input) : undefined,
    'gen_ai.output.messages': output.length > 0 ? JSON.stringify(finished) : undefined,
  };
}

const textPart = (content: string | undefined, type = 'text'): Part => content && { type, content };

function conversation(span: Span, batch: Batch, error?: string): Attributes {
  const typed = { ...span.content, toolResults: undefined, fileResults: undefined };
  // One message for each result, since Phoenix shows only a message's last.
  const results = resultsOf(span).flatMap(({ id, response }) =>
    message('tool', { type: 'tool_call_response', id, response }),
  );
  const calls = callsOf(span).map(({ id, name, input }) => ({ type: 'tool_call', id, name, arguments: input }));
  const said = [textPart(typed.thinking, 'reasoning'), textPart(replyOf(span, batch)), ...calls, textPart(error)];
  return messageAttributes(
    span,
    [...results, ...message('user', textPart(inputOf({ ...span, content: typed }, batch)))],
    message('assistant', ...said),
  );
}

/** A span's content, under the keys for its kind. */
export function genAiContent(span: Span, batch: Batch): Attributes {
  if (isRetrieval(span)) return { 'gen_ai.retrieval.query.text': inputOf(span, batch) };
  if (span.type !== 'tool') return conversation(span, batch);
  return { 'gen_ai.tool.call.arguments': inputOf(span, batch), 'gen_ai.tool.call.result': outputOf(span, batch) };
}

const agentNameOf = (span: Span, { app }: Batch): Attributes[string] =>
  span.type === 'turn' || span.type === 'session' ? app : span.attributes['gen_ai.agent.name'];

/** The operation and what it acts on, such as `execute_tool Bash`. */
function conventionalName(span: Span, batch: Batch): string | undefined {
  const { 'gen_ai.tool.name': tool, 'gen_ai.data_source.id': source } = span.attributes;
  const subject = span.type === 'llm' ? span.model : (tool ?? source ?? agentNameOf(span, batch));
  const operation = operationOf(span);
  return operation && subject ? `${operation} ${subject}` : operation;
}

function structure(span: Span, batch: Batch): Attributes {
  return {
    ...genAiIdentity(span),
    ...genAiUsage(ownFigures(span).usage),
    'gen_ai.agent.name': agentNameOf(span, batch),
    ...plainLabels(batch),
  };
}

export const genAiDialect: Dialect = {
  name: conventionalName,
  errorText: errorTextOf,
  exceptionEvents: true,
  attributes: (span, batch) => ({
    ...structure(span, batch),
    'gen_ai.usage.cost': ownFigures(span).costUsd,
    ...genAiContent(span, batch),
    // Phoenix's list of traces reads only these. The conventions' key for retrieved documents needs ids and scores.
    ...(span.type !== 'tool' &&
      span.type !== 'llm' && { 'input.value': inputOf(span, batch), 'output.value': outputOf(span, batch) }),
    'exception.message': errorTextOf(span),
    ...sessionContent(span),
  }),
};

function toolMessages(span: Span, batch: Batch): Attributes {
  const { 'gen_ai.tool.call.id': id, 'gen_ai.tool.name': name = span.name } = span.attributes;
  const input = inputOf(span, batch);
  const response = [outputOf(span, batch), errorTextOf(span)].filter(Boolean).join('\n\n');
  return messageAttributes(
    span,
    message('assistant', input && { type: 'tool_call', id, name, arguments: unwrap(input) }),
    message('tool', response && { type: 'tool_call_response', id, response }),
  );
}

/** It encrypts the two message keys, and would store content anywhere else in clear. */
export const introspectionDialect: Dialect = {
  name: conventionalName,
  exceptionEvents: true,
  attributes: (span, batch) => ({
    ...structure(span, batch),
    'gen_ai.cost.usd': ownFigures(span).costUsd,
    'identity.user.id': batch.options.labels.user,
    ...(span.type === 'turn' && { 'gen_ai.response.id': span.spanId }),
    ...(span.type === 'tool' ? toolMessages(span, batch) : conversation(span, batch, errorTextOf(span))),
  }),
  resource: ({ app, resource }) =>
    prefixed('introspection.plugin.', {
      host: app,
      host_version: resource['coding_agent.app.version'],
      host_entrypoint: resource['coding_agent.app.entrypoint'],
    }),
};
