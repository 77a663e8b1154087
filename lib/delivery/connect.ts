// A connection to an endpoint. Node 20 has no proxy support, and reads NODE_EXTRA_CA_CERTS only as it starts.
import type { LookupAddress } from 'node:dns';
import type { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { attempt, errorCode, fs } from '../system/node.ts';
import type { Network } from './contract.ts';
import { Blocked } from './outcome.ts';

const NEXT_ADDRESS_MS = 250;
/** The reason that a call's signal gives once its time is up. */
export const TIMED_OUT = 'timeout';

/** One request. Aborting `signal` closes every socket that it opened. */
export interface Call {
  url: URL;
  headers: Record<string, string>;
  network: Network;
  signal: AbortSignal;
}

export interface Connection {
  socket: Socket;
  /** Set if the socket leads to a proxy, which needs the whole URL and these headers. */
  proxyHeaders?: Record<string, string>;
}

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');
export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

export function basicAuth(header: string, { username, password }: URL): Record<string, string> {
  const credentials = process.getBuiltinModule('node:querystring').unescape(`${username}:${password}`);
  return username || password ? { [header]: `Basic ${Buffer.from(credentials).toString('base64')}` } : {};
}

function readPem(file: string | undefined): string | undefined {
  try {
    return file && fs.readFileSync(file, 'utf8');
  } catch (error) {
    throw new Blocked(`${file} cannot be read (${errorCode(error)}). Give the full path of a PEM file.`);
  }
}

function tlsOptions(
  url: URL,
  { onlyCa, extraCa, builtInRoots, clientCertificate, clientKey }: Network,
): ConnectionOptions {
  const extra = readPem(extraCa);
  const { rootCertificates } = process.getBuiltinModule('node:tls');
  const host = hostOf(url);
  return {
    host,
    servername: process.getBuiltinModule('node:net').isIP(host) ? undefined : host,
    ca: readPem(onlyCa) ?? (extra || builtInRoots ? rootCertificates.concat(extra || []) : undefined),
    cert: readPem(clientCertificate),
    key: readPem(clientKey ?? clientCertificate),
    // Whatever NODE_TLS_REJECT_UNAUTHORIZED says for the user's own programs.
    rejectUnauthorized: true,
  };
}

/**
 * The first of a host's addresses to answer. Node's own way gives up on each address as it tries the next,
 * so a distant host cannot be reached where its second address has no route.
 */
async function connectToAny(url: URL, signal: AbortSignal): Promise<Socket> {
  const { once } = process.getBuiltinModule('node:events');
  const { lookup } = process.getBuiltinModule('node:dns');
  const found = await new Promise<LookupAddress[]>((resolve, reject) => {
    signal.addEventListener('abort', reject);
    lookup(hostOf(url), { all: true }, (error, addresses) => (error ? reject(error) : resolve(addresses)));
  });
  const sockets: Socket[] = [];
  const tries: Promise<Socket>[] = [];
  let winner: Socket | undefined;
  signal.addEventListener('abort', () => {
    // A plain close goes on sending what the system has buffered, so a request that timed out could still arrive.
    if (signal.reason === TIMED_OUT) attempt(() => winner?.resetAndDestroy());
    for (const socket of sockets) socket.destroy(socket.connecting ? new Error('aborted') : undefined);
  });
  // A network that drops one family should not make us wait through all its addresses.
  const rank = (one: LookupAddress): number => found.filter(({ family }) => family === one.family).indexOf(one);
  for (const { address } of found.toSorted((a, b) => rank(a) - rank(b))) {
    if (winner || signal.aborted) break;
    const socket = process.getBuiltinModule('node:net').connect(portOf(url), address);
    sockets.push(socket.on('error', () => undefined));
    tries.push(once(socket, 'connect').then(() => (winner ??= socket)));
    await Promise.race([
      Promise.any(tries).catch(() => undefined),
      once(AbortSignal.timeout(NEXT_ADDRESS_MS), 'abort'),
    ]);
  }
  try {
    return await Promise.any(tries);
  } catch (error) {
    throw (error as AggregateError).errors[0];
  } finally {
    for (const socket of sockets) if (socket !== winner) socket.destroy();
  }
}

/** `tunnel` is a socket that already leads to the URL's host. */
export async function open(call: Omit<Call, 'headers'>, alpn = 'http/1.1', tunnel?: Socket): Promise<Socket> {
  const { url, network, signal } = call;
  const secure = url.protocol === 'https:' && tlsOptions(url, network);
  const socket = tunnel ?? (await connectToAny(url, signal));
  if (!secure) return socket;
  const tls = process.getBuiltinModule('node:tls');
  // Whoever uses the socket hears of its errors too.
  const secured = tls.connect({ ...secure, socket, ALPNProtocols: [alpn] }).on('error', () => undefined);
  signal.addEventListener('abort', () => secured.destroy());
  await process.getBuiltinModule('node:events').once(secured, 'secureConnect', { signal });
  return secured;
}
