// Batches as an OTLP export request in JSON.
import type { Attributes } from '../../adapters/contract.ts';
import { version } from '../../package.json';
import type { Batch, Span } from '../trace/span.ts';

/** What one backend wants, beyond what every destination gets. */
export interface Dialect {
  attributes(span: Span, batch: Batch): Attributes;
  resource?(batch: Batch): Attributes;
  /** Undefined keeps our own name. */
  name?(span: Span, batch: Batch): string | undefined;
  /** For a backend that wants another tree. */
  spans?(batch: Batch): Span[];
  /** A failed span's status message, in place of the error's type. */
  errorText?(span: Span): string | undefined;
  /** Whether a failed span gets an `exception` event. */
  exceptionEvents?: boolean;
}

type Recipient = { dialect: Dialect };

export interface AnyValue {
  stringValue?: string;
  boolValue?: boolean;
  intValue?: string;
  doubleValue?: number;
  arrayValue?: { values: AnyValue[] };
}

export interface KeyValue {
  key: string;
  value: AnyValue;
}

export interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  attributes: KeyValue[];
  events?: { timeUnixNano: string; name: string; attributes: KeyValue[] }[];
  links?: { traceId: string; spanId: string }[];
  status: { code: number; message?: string };
}

export interface OtlpRequest {
  resourceSpans: {
    resource: { attributes: KeyValue[] };
    scopeSpans: { scope: { name: string; version: string }; spans: OtlpSpan[] }[];
  }[];
}

type Value = NonNullable<Attributes[string]>;

const SCOPE_NAME = 'fi-hook-to-otlp';
const KIND = { internal: 1, client: 3 };
export const STATUS = { unset: 0, ok: 1, error: 2 };

// Half a surrogate pair is valid in JSON but not in UTF-8, and a backend would refuse the whole request.
function anyValue(value: Value): AnyValue {
  if (typeof value === 'string') return { stringValue: value.toWellFormed() };
  if (typeof value === 'boolean') return { boolValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
}

/** Of two attributes with one key, the one in `added` stands. */
function keyValues(attributes: Attributes, added: Attributes = {}): KeyValue[] {
  const pairs: KeyValue[] = [];
  const add = (key: string, value: Attributes[string]): void => {
    if (value !== undefined && value !== null) pairs.push({ key: key.toWellFormed(), value: anyValue(value) });
  };
  for (const key in attributes) if (!Object.hasOwn(added, key)) add(key, attributes[key]);
  for (const key in added) add(key, added[key]);
  return pairs;
}

// A double holds epoch microseconds exactly, but not nanoseconds.
function nanoseconds(ms: number): string {
  return `${Math.max(Math.round(ms * 1000), 1)}000`;
}

export function resourceOf(batch: Batch, { dialect }: Recipient): Attributes {
  return {
    'service.name': batch.app,
    'service.version': batch.options.labels.release,
    'deployment.environment.name': batch.options.labels.environment,
    'telemetry.sdk.name': SCOPE_NAME,
    'telemetry.sdk.version': version,
    'coding_agent.app': batch.app,
    'coding_agent.content_captured': batch.options.content.length > 0,
    ...batch.resource,
    ...dialect.resource?.(batch),
  };
}

export function spansOf(batch: Batch, { dialect }: Recipient): Span[] {
  return dialect.spans?.(batch) ?? batch.spans;
}

export function attributesOf(span: Span, batch: Batch, { dialect }: Recipient): Attributes {
  return { ...span.attributes, ...dialect.attributes(span, batch) };
}

export function otlpSpan(span: Span, batch: Batch, { dialect }: Recipient): OtlpSpan {
  const failed = span.status === 'error';
  const errorText = failed ? dialect.errorText?.(span) : undefined;
  const exception = { 'exception.type': span.errorType, 'exception.message': errorText };
  const name = dialect.name?.(span, batch);
  const added = dialect.attributes(span, batch);
  if (name) added['coding_agent.name'] = span.name;
  const endTimeUnixNano = nanoseconds(span.end);
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: (name ?? span.name).toWellFormed(),
    kind: span.type === 'llm' ? KIND.client : KIND.internal,
    startTimeUnixNano: nanoseconds(span.start),
    endTimeUnixNano,
    attributes: keyValues(span.attributes, added),
    events:
      failed && dialect.exceptionEvents
        ? [{ timeUnixNano: endTimeUnixNano, name: 'exception', attributes: keyValues(exception) }]
        : undefined,
    links: span.link && [span.link],
    status: {
      code: failed ? STATUS.error : span.status ? STATUS.ok : STATUS.unset,
      message: (errorText ?? span.errorType)?.toWellFormed(),
    },
  };
}

export function otlpRequest(batches: Batch[], destination: Recipient): OtlpRequest {
  return {
    resourceSpans: batches.map((batch) => ({
      resource: { attributes: keyValues(resourceOf(batch, destination)) },
      scopeSpans: [
        {
          scope: { name: SCOPE_NAME, version },
          spans: spansOf(batch, destination).map((span) => otlpSpan(span, batch, destination)),
        },
      ],
    })),
  };
}

export function encodeJson(batches: Batch[], destination: Recipient): string {
  return JSON.stringify(otlpRequest(batches, destination));
}
