// One HTTP request and its reply. Redirects are never followed: they would take our keys to another host.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { isObject, object, unwrap } from '../../adapters/values.ts';
import type { Settings } from '../settings/settings.ts';
import { errorCode } from '../system/node.ts';
import { basicAuth, open, TIMED_OUT, type Call, type Connection } from './connect.ts';
import type { Outcome, Target } from './contract.ts';
import { networkOf } from './network.ts';
import { Blocked, blocked, httpOutcome } from './outcome.ts';
import { rejectedIn } from './protobuf.ts';
import { connectThrough, proxyFor } from './proxy.ts';

const MAX_REPLY_BYTES = 64 * 1024;
const WEB_PAGE = /^<[!?a-z]|<html[\s>]/i;

export interface Body {
  bytes: Buffer;
  headers: Record<string, string>;
  /** Called once there is a connection. */
  leaving(): void;
}

/** Runs `action` under one deadline, so that a reply which drips cannot hold the sender. Never throws. */
export async function withDeadline(
  target: Target,
  settings: Settings,
  action: (call: Call) => Promise<Outcome>,
): Promise<Outcome> {
  if (target.blocked) return blocked(target.blocked);
  if (!/^https?:\/\//i.test(target.endpoint) || !URL.canParse(target.endpoint)) {
    return { ...blocked('The address must be an http:// or https:// URL.'), detail: 'error=not-an-http-url' };
  }
  const url = new URL(target.endpoint);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(TIMED_OUT), target.timeoutMs ?? settings.timeoutMs);
  try {
    const headers = { ...basicAuth('authorization', url), ...target.headers };
    const network = { ...networkOf(settings), ...target.network };
    return await action({ url, headers, network, signal: deadline.signal });
  } catch (error) {
    if (error instanceof Blocked) return blocked(error.message);
    const code = deadline.signal.aborted ? 'timeout' : (errorCode(error) ?? 'internal');
    if (/INVALID_(CHAR|HTTP_TOKEN)/.test(code)) return blocked('A key or header holds a character that HTTP forbids.');
    return { kind: 'retry', detail: `error=${code}` };
  } finally {
    clearTimeout(timer);
    deadline.abort();
  }
}

export async function connect(call: Call, alpn?: string): Promise<Connection> {
  const proxy = proxyFor(call.url, call.network);
  return proxy ? connectThrough(proxy, call, alpn) : { socket: await open(call, alpn) };
}

/** The start of a reply's body. Its status stands even if the rest never comes. */
export function readReply(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve) => {
    const done = (): void => resolve(Buffer.concat(chunks));
    stream.on('error', done).on('end', done).on('close', done);
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_REPLY_BYTES) stream.destroy();
    });
  });
}

/** A GET if there is no body. A reply can echo our keys, so nothing of it goes into the outcome but numbers. */
export async function exchange(call: Call, body?: Body): Promise<Outcome> {
  const { url, signal } = call;
  const { socket, proxyHeaders } = await connect(call);
  const request = process.getBuiltinModule('node:http').request({
    method: body ? 'POST' : 'GET',
    path: (proxyHeaders ? url.origin : '') + url.pathname + url.search,
    headers: {
      host: url.host,
      'user-agent': 'hook-to-otlp',
      ...call.headers,
      ...proxyHeaders,
      ...(body && { ...body.headers, 'content-length': body.bytes.length }),
    },
    createConnection: () => socket,
  });
  body?.leaving();
  request.on('error', () => undefined).end(body?.bytes);
  const [reply] = (await process.getBuiltinModule('node:events').once(request, 'response', { signal })) as [
    IncomingMessage,
  ];
  const outcome = httpOutcome(reply.statusCode ?? 0, reply.headers['retry-after']);
  if (reply.statusCode === 407) return blocked('The proxy needs credentials. Put them in its URL.', outcome.detail);
  if (outcome.kind !== 'delivered') return outcome;

  const bytes = await readReply(reply);
  const text = bytes.toString().trim();
  const json = unwrap(text);
  if (isObject(json)) {
    // Protobuf's JSON allows both spellings.
    const partial = object(json.partialSuccess ?? json.partial_success);
    return { ...outcome, rejectedSpans: Number(partial.rejectedSpans ?? partial.rejected_spans) || 0 };
  }
  const type = reply.headers['content-type']?.toLowerCase() ?? '';
  // A sign-in page, a firewall or a wrong address also answers 200. Web frameworks call even a bare "OK" HTML.
  if (WEB_PAGE.test(text) || (type.includes('html') && !/^ok$/i.test(text))) {
    return { kind: 'retry', detail: `${outcome.detail} error=web-page`, lasting: true };
  }
  return { ...outcome, rejectedSpans: type.startsWith('text/') ? 0 : rejectedIn(bytes) };
}
