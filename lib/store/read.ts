// Reads OTLP JSON back: the local store, a dump file, or a replay's output.
import type { Attributes } from '../../adapters/contract.ts';
import { STATUS, type AnyValue, type KeyValue, type OtlpRequest, type OtlpSpan } from '../delivery/otlp.ts';
import { lastLineOf, linesOf } from '../system/lines.ts';
import { attempt, fs } from '../system/node.ts';
import { usageOf } from './usage.ts';

export interface StoredSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  /** Epoch milliseconds. */
  start: number;
  end: number;
  /** Neither is true if the agent did not say. */
  failed: boolean;
  succeeded: boolean;
  link?: { traceId: string; spanId: string };
  attributes: Attributes;
  resource: Attributes;
}

export interface StoredSession {
  app: string;
  id: string;
  /** The current copy of each span. */
  spans: StoredSpan[];
}

const LATEST_TIME = Date.UTC(2200, 0);

function plainValue(value: AnyValue = {}): Attributes[string] {
  if (value.intValue !== undefined) return Number(value.intValue);
  return (
    value.stringValue ??
    value.boolValue ??
    value.doubleValue ??
    value.arrayValue?.values?.map((item) => String(plainValue(item)))
  );
}

function plainAttributes(pairs: KeyValue[] = []): Attributes {
  const attributes: Attributes = {};
  for (const { key, value } of pairs) attributes[key] = plainValue(value);
  return attributes;
}

// Through a double, nanoseconds would lose their last digits, and equal times could differ.
function milliseconds(nanoseconds: string): number {
  const ms = Number(String(nanoseconds).slice(0, -3)) / 1000;
  if (!(ms >= 0 && ms < LATEST_TIME)) throw new Error('not a time');
  return ms;
}

function storedSpan(span: OtlpSpan, resource: Attributes): StoredSpan {
  const attributes = plainAttributes(span.attributes);
  const start = milliseconds(span.startTimeUnixNano);
  return {
    traceId: span.traceId.toLowerCase(),
    spanId: span.spanId.toLowerCase(),
    parentSpanId: span.parentSpanId?.toLowerCase(),
    // Some dialects rename a span, and keep our name for it here.
    name: String(attributes['coding_agent.name'] ?? span.name),
    start,
    end: Math.max(start, milliseconds(span.endTimeUnixNano)),
    failed: span.status?.code === STATUS.error,
    succeeded: span.status?.code === STATUS.ok,
    link: span.links?.[0],
    attributes,
    resource,
  };
}

/** Throws if the request is not OTLP. */
export function spansIn(request: OtlpRequest): StoredSpan[] {
  const found: StoredSpan[] = [];
  for (const { resource, scopeSpans } of request.resourceSpans) {
    const shared = plainAttributes(resource?.attributes);
    for (const { spans } of scopeSpans) for (const span of spans) found.push(storedSpan(span, shared));
  }
  return found;
}

export function scopeOf(span: StoredSpan): string {
  return String(span.attributes['coding_agent.scope']);
}

/**
 * A dump can hold several destinations' copies of a span. Not all carry every figure, and one may have moved its
 * calls' tokens to the turn. So a call's fullest copy is kept, and a turn's emptiest.
 */
function replaces(later: StoredSpan, earlier: StoredSpan | undefined): boolean {
  const scope = scopeOf(later);
  if (!earlier || (scope !== 'llm' && scope !== 'turn')) return true;
  const known = (span: StoredSpan): number => Object.values(usageOf(span)).filter((value) => value >= 0).length;
  return scope === 'llm' ? known(later) >= known(earlier) : known(later) <= known(earlier);
}

/** Unlike a transcript's, a last line with no newline is read too. */
function* textLines(descriptor: number): Generator<string> {
  const { size } = fs.fstatSync(descriptor);
  let offset = 0;
  for (const { text, next } of linesOf(descriptor, 0, size)) {
    yield text;
    offset = next;
  }
  yield lastLineOf(descriptor, offset, size);
}

/** Every copy of every span in an OTLP JSON Lines file. `damaged` gets the numbers of the lines that cannot be read. */
export function* spansInFile(file: string, damaged: number[] = []): Generator<StoredSpan> {
  const descriptor = fs.openSync(file, 'r');
  try {
    let number = 0;
    for (const line of textLines(descriptor)) {
      number++;
      if (line.trim() === '') continue;
      try {
        yield* spansIn(JSON.parse(line.trim()));
      } catch {
        damaged.push(number);
      }
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The sessions in such a file, and the numbers of the lines that could not be read. */
export function readSessions(file: string): { sessions: StoredSession[]; damaged: number[] } {
  const groups = new Map<string, { app: string; id: string; spans: Map<string, StoredSpan> }>();
  const damaged: number[] = [];
  for (const span of spansInFile(file, damaged)) {
    const app = String(span.attributes['coding_agent.app'] ?? span.resource['service.name'] ?? 'unknown');
    const id = String(span.attributes['session.id'] ?? span.traceId);
    const key = `${app}\x1f${id}`;
    const group = groups.get(key) ?? { app, id, spans: new Map() };
    groups.set(key, group);
    if (replaces(span, group.spans.get(span.spanId))) group.spans.set(span.spanId, span);
  }
  return { sessions: [...groups.values()].map((group) => ({ ...group, spans: [...group.spans.values()] })), damaged };
}

/** Each call gives the current spans of a session's file, and reads only the lines that were added since the last. */
export function followFile(file: string): () => Iterable<StoredSpan> {
  const spans = new Map<string, StoredSpan>();
  let offset = 0;
  return () => {
    if (!fs.existsSync(file)) return spans.values();
    const descriptor = fs.openSync(file, 'r');
    try {
      for (const { text, next } of linesOf(descriptor, offset, fs.fstatSync(descriptor).size)) {
        // A damaged line is for `show` to report, which can do so without drawing over it.
        attempt(() => spansIn(JSON.parse(text)).forEach((span) => spans.set(span.spanId, span)));
        offset = next;
      }
    } finally {
      fs.closeSync(descriptor);
    }
    return spans.values();
  };
}
