// OTLP over gRPC: one unary call on a connection of its own.
import type { Call } from './connect.ts';
import type { Outcome } from './contract.ts';
import { connect, readReply, type Body } from './exchange.ts';
import { numberAt, rejectedIn } from './protobuf.ts';

const METHOD = '/opentelemetry.proto.collector.trace.v1.TraceService/Export';
const FRAME_HEAD_BYTES = 5;
const CODE = { ok: 0, invalidArgument: 3, resourceExhausted: 8 };
const PASSING_FAILURES = [1, 4, 8, 10, 11, 14, 15];
/** Status.details, then Any.value, RetryInfo.retry_delay and Duration.seconds. */
const RETRY_SECONDS = [3, 2, 1, 1];

function outcomeOf(headers: Record<string, string>, reply: Buffer): Outcome {
  const code = Number(headers['grpc-status']);
  const detail = `grpc=${code}`;
  if (code === CODE.ok)
    return { kind: 'delivered', detail, rejectedSpans: rejectedIn(reply.subarray(FRAME_HEAD_BYTES)) };
  // One code stands for both "too large" and "slow down".
  const isTooLarge = code === CODE.resourceExhausted && /large|exceeds.*size/i.test(headers['grpc-message'] ?? '');
  if (code === CODE.invalidArgument || isTooLarge) return { kind: 'refused', detail };
  const afterMs = numberAt(Buffer.from(headers['grpc-status-details-bin'] ?? '', 'base64'), RETRY_SECONDS) * 1000;
  return { kind: 'retry', detail, afterMs, lasting: !PASSING_FAILURES.includes(code) };
}

export async function exportOverGrpc(call: Call, body: Body): Promise<Outcome> {
  const { socket } = await connect(call, 'h2');
  const session = process.getBuiltinModule('node:http2').connect(call.url.origin, { createConnection: () => socket });
  const close = (): void => session.destroy();
  session.on('error', close);
  call.signal.addEventListener('abort', close);

  const encoding = body.headers['content-encoding'];
  const stream = session.request({
    ...call.headers,
    ':method': 'POST',
    ':path': METHOD,
    'content-type': 'application/grpc',
    'grpc-encoding': encoding,
    te: 'trailers',
  });
  const headers: Record<string, string> = {};
  for (const event of ['response', 'trailers']) stream.on(event, (more) => Object.assign(headers, more));
  const head = Buffer.alloc(FRAME_HEAD_BYTES, encoding ? 1 : 0);
  head.writeUInt32BE(body.bytes.length, 1);
  body.leaving();
  stream.end(Buffer.concat([head, body.bytes]));

  const reply = await readReply(stream);
  if ('grpc-status' in headers) return outcomeOf(headers, reply);
  const status = headers[':status'] ? `http=${headers[':status']} ` : '';
  return { kind: 'retry', detail: `${status}error=${call.signal.aborted ? 'timeout' : 'no-grpc-reply'}` };
}
