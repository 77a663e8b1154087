// A connection to an endpoint. Node 20 has no proxy support, and reads NODE_EXTRA_CA_CERTS only as it starts.
import type { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { errorCode, fs } from '../system/node.ts';
import type { Network } from './contract.ts';
import { Blocked } from './outcome.ts';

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

async function ready(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  signal.addEventListener('abort', () => socket.destroy());
  // Whoever uses the socket hears of its errors too.
  socket.on('error', () => undefined);
  await process.getBuiltinModule('node:events').once(socket, event, { signal });
  return socket;
}

/** `tunnel` is a socket that already leads to the URL's host. */
export async function open(call: Omit<Call, 'headers'>, alpn = 'http/1.1', tunnel?: Socket): Promise<Socket> {
  const { url, network, signal } = call;
  const secure = url.protocol === 'https:' && tlsOptions(url, network);
  const net = process.getBuiltinModule('node:net');
  const socket = tunnel ?? (await ready(net.connect(portOf(url), hostOf(url)), 'connect', signal));
  if (!secure) return socket;
  const tls = process.getBuiltinModule('node:tls');
  return ready(tls.connect({ ...secure, socket, ALPNProtocols: [alpn] }), 'secureConnect', signal);
}
