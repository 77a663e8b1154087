// Just enough of protobuf to write an OTLP trace request and read the numbers in a reply.
import type { OtlpRequest, OtlpSpan } from './otlp.ts';

type Scalar = 'string' | 'hex' | 'varint' | 'fixed64' | 'double';
interface Message {
  [name: string]: [field: number, type: Scalar | Message];
}

const WIRE = { varint: 0, eightBytes: 1, sized: 2 };

const ANY_VALUE: Message = {
  stringValue: [1, 'string'],
  boolValue: [2, 'varint'],
  intValue: [3, 'varint'],
  doubleValue: [4, 'double'],
};
ANY_VALUE.arrayValue = [5, { values: [1, ANY_VALUE] }];
const KEY_VALUE: Message = { key: [1, 'string'], value: [2, ANY_VALUE] };
const IDS: Message = { traceId: [1, 'hex'], spanId: [2, 'hex'] };
const SPAN: Message = {
  ...IDS,
  parentSpanId: [4, 'hex'],
  name: [5, 'string'],
  kind: [6, 'varint'],
  startTimeUnixNano: [7, 'fixed64'],
  endTimeUnixNano: [8, 'fixed64'],
  attributes: [9, KEY_VALUE],
  events: [11, { timeUnixNano: [1, 'fixed64'], name: [2, 'string'], attributes: [3, KEY_VALUE] }],
  links: [13, IDS],
  status: [15, { message: [2, 'string'], code: [3, 'varint'] }],
};
const SCOPE_SPANS: Message = { scope: [1, { name: [1, 'string'], version: [2, 'string'] }], spans: [2, SPAN] };
const REQUEST: Message = {
  resourceSpans: [1, { resource: [1, { attributes: [1, KEY_VALUE] }], scopeSpans: [2, SCOPE_SPANS] }],
};

function varint(value: number | string): number[] {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

function encodeField(field: number, type: Scalar | Message, value: unknown): Buffer[] {
  const head = (wire: number, ...rest: number[]): Buffer => Buffer.from([...varint(field * 8 + wire), ...rest]);
  if (type === 'varint') return [head(WIRE.varint, ...varint(value as string))];
  if (type === 'fixed64' || type === 'double') {
    const bytes = Buffer.alloc(8);
    if (type === 'double') bytes.writeDoubleLE(value as number);
    else bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value as string)));
    return [head(WIRE.eightBytes), bytes];
  }
  const bytes =
    typeof type === 'object' ? encode(type, value) : Buffer.from(value as string, type === 'hex' ? 'hex' : 'utf8');
  return [head(WIRE.sized, ...varint(bytes.length)), bytes];
}

function encode(message: Message, value: unknown): Buffer {
  const fields = Object.entries(message).flatMap(([name, [field, type]]) =>
    [(value as Record<string, unknown>)[name] ?? []].flat().flatMap((item) => encodeField(field, type, item)),
  );
  return Buffer.concat(fields);
}

export function encodeProtobuf(request: OtlpRequest): Buffer {
  return encode(REQUEST, request);
}

/** Bare spans, each after its length. */
export function encodeSpanStream(spans: OtlpSpan[]): Buffer {
  const messages = spans.map((span) => encode(SPAN, span));
  return Buffer.concat(messages.flatMap((bytes) => [Buffer.from(varint(bytes.length)), bytes]));
}

/** The number at a path of field numbers, or 0. The replies that we read have no fixed-width fields. */
export function numberAt(bytes: Buffer, [wanted, ...rest]: number[]): number {
  let at = 0;
  const next = (): number => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  while (at < bytes.length) {
    const [tag, value] = [next(), next()];
    const isWanted = tag >> 3 === wanted;
    if (tag % 8 === WIRE.varint) {
      if (isWanted && rest.length === 0) return value;
    } else if (tag % 8 !== WIRE.sized) break;
    else if (isWanted) return numberAt(bytes.subarray(at, at + value), rest);
    else at += value;
  }
  return 0;
}

/** partial_success.rejected_spans */
export function rejectedIn(reply: Buffer): number {
  return numberAt(reply, [1, 1]);
}
