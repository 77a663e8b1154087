// An OTLP export, in the target's protocol.
import type { Outcome, Protocol, Shipment, Target } from './contract.ts';
import { withDeadline, exchange, type Body } from './exchange.ts';
import { exportOverGrpc } from './grpc.ts';
import { encodeJson } from './otlp.ts';
import { blocked } from './outcome.ts';
import { encodeProtobuf } from './protobuf.ts';

/** Stores nothing. MLflow refuses a request with no resource at all. */
const NO_SPANS = '{"resourceSpans":[{"resource":{"attributes":[]},"scopeSpans":[]}]}';

function post({ target, settings, dump }: Shipment, json: string, protocol: Protocol): Promise<Outcome> {
  return withDeadline(target, settings, (call) => {
    const isJson = protocol === 'http/json';
    const bytes = isJson ? Buffer.from(json) : encodeProtobuf(JSON.parse(json));
    const body: Body = {
      bytes: target.gzip ? process.getBuiltinModule('node:zlib').gzipSync(bytes) : bytes,
      headers: {
        'content-type': isJson ? 'application/json' : 'application/x-protobuf',
        ...(target.gzip && { 'content-encoding': 'gzip' }),
      },
      leaving: () => dump(json),
    };
    return protocol === 'grpc' ? exportOverGrpc(call, body) : exchange(call, body);
  });
}

function jsonRefused({ protocolSetting: setting }: Target, detail: string): Outcome {
  const problem = 'The endpoint refuses JSON.';
  if (!setting) return blocked(`${problem} Only the otlp destination can send it protobuf.`, detail);
  const remedy = { [setting]: 'http/protobuf' };
  return { ...blocked(`${problem} Set ${setting}=http/protobuf`, detail), problem, remedy };
}

/** An endpoint that also refuses a request without spans objects to our settings, so no span should be blamed. */
async function explain(refusal: Outcome, shipment: Shipment, protocol: Protocol): Promise<Outcome> {
  const { detail } = refusal;
  const again = await post(shipment, NO_SPANS, protocol);
  if (again.kind === 'delivered') return refusal;
  if (again.detail !== detail) return again.kind === 'retry' ? again : refusal;
  if (protocol === 'http/json') {
    const other = detail === 'http=415' ? undefined : await post(shipment, NO_SPANS, 'http/protobuf');
    if (other?.kind === 'retry' && !other.lasting) return other;
    if (!other || other.kind === 'delivered') return jsonRefused(shipment.target, detail);
  }
  // Some backends answer 400 to any request without spans, which tells us nothing.
  if (detail === 'http=400') return refusal;
  return blocked('The endpoint refuses every request. Check the headers and encoding that it needs.', detail);
}

export async function postOtlp(shipment: Shipment): Promise<Outcome> {
  const { batches, destination, target } = shipment;
  const { protocol = 'http/json', protocolSetting } = target;
  const request = batches.length === 0 && protocolSetting ? NO_SPANS : encodeJson(batches, destination);
  const outcome = await post(shipment, request, protocol);
  return /^http=(400|415|422)$/.test(outcome.detail) ? explain(outcome, shipment, protocol) : outcome;
}
