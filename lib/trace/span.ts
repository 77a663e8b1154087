// A finished span, in no backend's dialect. This is what waits in an outbox.
import type { Attributes, Status, Usage, WorkType } from '../../adapters/contract.ts';
import type { Content } from '../privacy/content.ts';
import type { Options, SpanContext, TraceScope } from '../settings/options.ts';

export interface Span extends SpanContext {
  parentSpanId?: string;
  link?: SpanContext;
  type: WorkType;
  name: string;
  /** Epoch milliseconds. */
  start: number;
  end: number;
  status?: Status;
  errorType?: string;
  turnId?: string;
  model?: string;
  provider?: string;
  /** On a model call: its own figures. On a turn: the sum of the calls beneath it. */
  usage?: Usage;
  costUsd?: number;
  /** On a model call: its turn's span includes its figures. */
  inTurnTotal?: boolean;
  /** The attributes that every destination gets. */
  attributes: Attributes;
  content?: Content;
}

/** Spans of one session that finished together. */
export interface Batch {
  app: string;
  session: string;
  scope: TraceScope;
  options: Options;
  resource: Attributes;
  spans: Span[];
}

let crypto: typeof import('node:crypto') | undefined;

export function hashOf(...parts: string[]): string {
  crypto ??= process.getBuiltinModule('node:crypto');
  return crypto.hash('sha256', parts.join('\x1f'));
}

export function spanIdOf(app: string, session: string, type: WorkType, id: string): string {
  return hashOf('span', app, session, type, id).slice(0, 16);
}

/** Joins each session's batches, keeping only the last copy of a span that was queued more than once. */
export function combine(batches: Batch[]): Batch[] {
  const groups = new Map<string, Batch>();
  const latest = new Map(batches.flatMap(({ spans }) => spans.map((span) => [span.traceId + span.spanId, span])));
  for (const { spans, ...header } of batches) {
    const key = JSON.stringify(header);
    const group = groups.get(key) ?? { ...header, spans: [] };
    for (const span of spans) if (latest.get(span.traceId + span.spanId) === span) group.spans.push(span);
    groups.set(key, group);
  }
  return [...groups.values()].filter(({ spans }) => spans.length > 0);
}
