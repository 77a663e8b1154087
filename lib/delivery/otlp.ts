// Batches as an OTLP export request in JSON. Writing the text directly takes a third of the time of building objects.
import type { Attributes } from '../../adapters/contract.ts';
import { version } from '../../package.json';
import type { Destination } from '../destinations/contract.ts';
import { DIALECTS } from '../destinations/dialects/index.ts';
import type { Batch, Span } from '../trace/span.ts';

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

const MAX_KEPT_KEYS = 1000;
const SCOPE_NAME = 'fi-hook-to-otlp';
const KIND = { internal: 1, client: 3 };
export const STATUS = { unset: 0, ok: 1, error: 2 };

// Half a surrogate pair is valid in JSON but not in UTF-8, and a backend would refuse the whole request.
const quoted = (text: string): string => JSON.stringify(text.toWellFormed());

function anyValue(value: Value): string {
  if (typeof value === 'string') return `{"stringValue":${quoted(value)}}`;
  if (typeof value === 'boolean') return `{"boolValue":${value}}`;
  if (Array.isArray(value)) return `{"arrayValue":{"values":[${value.map(anyValue).join()}]}}`;
  return Number.isSafeInteger(value) ? `{"intValue":"${value}"}` : `{"doubleValue":${JSON.stringify(value)}}`;
}

/** Most attributes have the value that they had on the span before, so each key's last text is kept. */
const lastPairs = new Map<string, { start: string; value?: Value; text: string }>();

function keyValue(key: string, value: Value): string {
  let last = lastPairs.get(key);
  if (!last) {
    if (lastPairs.size > MAX_KEPT_KEYS) lastPairs.clear();
    lastPairs.set(key, (last = { start: `{"key":${quoted(key)},"value":`, text: '' }));
  }
  if (last.value !== value) {
    last.text = `${last.start}${anyValue(value)}}`;
    last.value = value;
  }
  return last.text;
}

/** Where both have a key, the second decides. */
function keyValues(first: Attributes, second: Attributes): string {
  let pairs = '';
  for (const attributes of [first, second]) {
    for (const key in attributes) {
      const value = attributes[key];
      if (value === undefined || value === null || (attributes === first && key in second)) continue;
      pairs += pairs ? `,${keyValue(key, value)}` : keyValue(key, value);
    }
  }
  return `[${pairs}]`;
}

// A double holds epoch microseconds exactly, but not nanoseconds.
function nanoseconds(ms: number): string {
  return `${Math.max(Math.round(ms * 1000), 1)}000`;
}

export function resourceOf(batch: Batch, { name }: Destination): Attributes {
  return {
    'service.name': batch.app,
    'service.version': batch.options.labels.release,
    'deployment.environment.name': batch.options.labels.environment,
    'telemetry.sdk.name': SCOPE_NAME,
    'telemetry.sdk.version': version,
    'coding_agent.app': batch.app,
    'coding_agent.content_captured': batch.options.content.length > 0,
    ...batch.resource,
    ...DIALECTS[name].resource?.(batch),
  };
}

function otlpSpan(span: Span, batch: Batch, { name }: Destination): string {
  const code = span.status === 'error' ? STATUS.error : span.status ? STATUS.ok : STATUS.unset;
  return (
    `{"traceId":${quoted(span.traceId)},"spanId":${quoted(span.spanId)},` +
    (span.parentSpanId ? `"parentSpanId":${quoted(span.parentSpanId)},` : '') +
    `"name":${quoted(span.name)},"kind":${span.type === 'llm' ? KIND.client : KIND.internal},` +
    `"startTimeUnixNano":"${nanoseconds(span.start)}","endTimeUnixNano":"${nanoseconds(span.end)}",` +
    `"attributes":${keyValues(span.attributes, DIALECTS[name].attributes(span, batch))},` +
    (span.link ? `"links":[${JSON.stringify(span.link)}],` : '') +
    `"status":{"code":${code}${span.errorType ? `,"message":${quoted(span.errorType)}` : ''}}}`
  );
}

export function encodeJson(batches: Batch[], destination: Destination): string {
  const scope = JSON.stringify({ name: SCOPE_NAME, version });
  const resources = batches.map((batch) => {
    const resource = `{"attributes":${keyValues({}, resourceOf(batch, destination))}}`;
    const spans = batch.spans.map((span) => otlpSpan(span, batch, destination)).join();
    return `{"resource":${resource},"scopeSpans":[{"scope":${scope},"spans":[${spans}]}]}`;
  });
  return `{"resourceSpans":[${resources.join()}]}`;
}
