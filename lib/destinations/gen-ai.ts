// OpenTelemetry's GenAI conventions.
import type { Attributes, Json } from '../../adapters/contract.ts';
import type { Dialect } from '../delivery/contract.ts';
import type { Batch, Span } from '../trace/span.ts';
import {
  errorTextOf,
  genAiIdentity,
  genAiUsage,
  inputOf,
  outputOf,
  ownFigures,
  plainLabels,
  repoAttributes,
} from './attributes.ts';

type Part = Json | '' | undefined;

function message(role: string, ...candidates: Part[]): string | undefined {
  const parts = candidates.filter(Boolean);
  return parts.length > 0 ? JSON.stringify([{ role, parts }]) : undefined;
}

const textPart = (content: string | undefined, type = 'text'): Part => content && { type, content };

function conversation(span: Span, batch: Batch, error?: string): Attributes {
  const { thinking, ...content } = span.content ?? {};
  const output = outputOf({ ...span, content }, batch);
  return {
    'gen_ai.input.messages': message('user', textPart(inputOf(span, batch))),
    'gen_ai.output.messages': message('assistant', textPart(thinking, 'reasoning'), textPart(output), textPart(error)),
  };
}

function toolMessages(span: Span, batch: Batch): Attributes {
  const { 'gen_ai.tool.call.id': id, 'gen_ai.tool.name': name } = span.attributes;
  const input = inputOf(span, batch);
  const results = [outputOf(span, batch), errorTextOf(span)];
  return {
    'gen_ai.input.messages': message('assistant', input && { type: 'tool_call', id, name, arguments: input }),
    'gen_ai.output.messages': message(
      'tool',
      ...results.map((response) => response && { type: 'tool_call_response', id, response }),
    ),
  };
}

function structure(span: Span, batch: Batch): Attributes {
  return {
    ...genAiIdentity(span),
    ...genAiUsage(ownFigures(span).usage),
    ...(span.type === 'turn' && { 'gen_ai.agent.name': batch.app }),
    ...plainLabels(batch),
  };
}

export const genAiDialect: Dialect = {
  attributes: (span, batch) => ({
    ...structure(span, batch),
    'gen_ai.usage.cost': ownFigures(span).costUsd,
    ...(span.type === 'tool'
      ? { 'gen_ai.tool.call.arguments': inputOf(span, batch), 'gen_ai.tool.call.result': outputOf(span, batch) }
      : conversation(span, batch)),
    'exception.message': errorTextOf(span),
    ...repoAttributes(span),
  }),
};

/** It encrypts the two message keys and would store content under any other key in clear. */
export const introspectionDialect: Dialect = {
  attributes: (span, batch) => ({
    ...structure(span, batch),
    'gen_ai.cost.usd': ownFigures(span).costUsd,
    'identity.user.id': batch.options.labels.user,
    ...(span.type === 'turn' && { 'gen_ai.response.id': span.spanId }),
    ...(span.type === 'tool' ? toolMessages(span, batch) : conversation(span, batch, errorTextOf(span))),
  }),
};
