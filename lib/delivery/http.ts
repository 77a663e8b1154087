// An OTLP export, in the target's protocol.
import type { Outcome, Protocol, Shipment, Target } from './contract.ts';
import { withDeadline, exchange, type Body } from './exchange.ts';
import { exportOverGrpc } from './grpc.ts';
import { forgetHeaders, headersFrom } from './headers-command.ts';
import { encodeJson } from './otlp.ts';
import { blocked } from './outcome.ts';
import { encodeProtobuf } from './protobuf.ts';

/** Stores nothing. MLflow refuses a request with no resource at all. */
const NO_SPANS = '{"resourceSpans":[{"resource":{"attributes":[]},"scopeSpans":[]}]}';

/** Replies that are about the key, the address or the backend's load, whatever the request holds. */
const ABOUT_NO_SPAN = /^http=(3..|40[1457]|415|429|503)\b|^grpc=(8|12|14|16)$/;
const KEY_REFUSED = /^http=40[13]\b|^grpc=(7|16)$/;

async function postOnce({ target, settings, dump }: Shipment, json: string, protocol: Protocol): Promise<Outcome> {
  let hasLeft = false;
  const outcome = await withDeadline(target, settings, (call) => {
    const isJson = protocol === 'http/json';
    const bytes = isJson ? Buffer.from(json) : encodeProtobuf(JSON.parse(json));
    const body: Body = {
      bytes: target.gzip ? process.getBuiltinModule('node:zlib').gzipSync(bytes) : bytes,
      headers: {
        'content-type': isJson ? 'application/json' : 'application/x-protobuf',
        ...(target.gzip && { 'content-encoding': 'gzip' }),
      },
      leaving() {
        hasLeft = true;
        dump(json);
      },
    };
    return protocol === 'grpc' ? exportOverGrpc(call, body) : exchange(call, body);
  });
  if (outcome.kind !== 'retry' || outcome.problem || outcome.afterMs) return outcome;
  return { ...outcome, suspect: hasLeft && !ABOUT_NO_SPAN.test(outcome.detail) };
}

/** With the headers of the target's command, which is run again if they are refused. */
async function post(shipment: Shipment, json: string, protocol: Protocol, mayRenew = true): Promise<Outcome> {
  const { target, settings } = shipment;
  if (!target.headersCommand) return postOnce(shipment, json, protocol);
  const printed = await headersFrom(target.headersCommand, settings);
  if (typeof printed === 'string') return blocked(`FI_HOOK_HEADERS_COMMAND ${printed}. Run it yourself to see why.`);
  const headers = { ...target.headers, ...printed };
  const outcome = await postOnce({ ...shipment, target: { ...target, headers } }, json, protocol);
  if (!mayRenew || !KEY_REFUSED.test(outcome.detail)) return outcome;
  forgetHeaders();
  return post(shipment, json, protocol, false);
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

/** A gRPC server answers HTTP/1 with bytes that are no reply, or hangs up. A hang-up is a sign only on its own port. */
async function grpcHint({ detail }: Outcome, shipment: Shipment): Promise<Outcome | undefined> {
  const { endpoint, protocol, protocolSetting: setting } = shipment.target;
  const onItsPort = /:4317(\/|$)/.test(endpoint) && /^error=(?!ECONNREFUSED|timeout)|^http=415/.test(detail);
  if (!setting || protocol === 'grpc' || !(onItsPort || detail.startsWith('error=HPE_'))) return undefined;
  const answer = await post({ ...shipment, dump: () => undefined }, NO_SPANS, 'grpc');
  if (!/^grpc=|not-an-http-url/.test(answer.detail)) return undefined;
  return { ...blocked(`The endpoint looks like gRPC. Set ${setting}=grpc`), remedy: { [setting]: 'grpc' } };
}

export async function postOtlp(shipment: Shipment): Promise<Outcome> {
  const { batches, destination, target } = shipment;
  const { protocol = 'http/json', protocolSetting } = target;
  const request = batches.length === 0 && protocolSetting ? NO_SPANS : encodeJson(batches, destination);
  const outcome = await post(shipment, request, protocol);
  const hint = await grpcHint(outcome, shipment);
  if (hint) return hint;
  return /^http=(400|415|422)$/.test(outcome.detail) ? explain(outcome, shipment, protocol) : outcome;
}
