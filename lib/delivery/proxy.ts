// HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
import type { IncomingMessage } from 'node:http';
import { errorCode } from '../system/node.ts';
import { basicAuth, hostOf, open, portOf, type Call, type Connection } from './connect.ts';
import type { Network } from './contract.ts';
import { Blocked } from './outcome.ts';

/** A proxy would look for these on its own machine. */
const LOOPBACK = 'localhost,127.0.0.0/8,::1';

function isInSubnet(host: string, entry: string): boolean {
  const { BlockList, isIP } = process.getBuiltinModule('node:net');
  const [address = '', bits] = entry.split('/');
  if (isIP(host) !== isIP(address)) return false;
  const [family, width] = isIP(host) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= width)) return false;
  const subnet = new BlockList();
  subnet.addSubnet(address, Number(bits ?? width), family);
  return subnet.check(host, family);
}

function exempts(entry: string, url: URL): boolean {
  const [, bracketed, plain, port] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(entry) ?? [];
  const name = (bracketed ?? plain ?? entry).replace(/^\*?\./, '');
  if (!name || (port && Number(port) !== portOf(url))) return false;
  if (name === '*') return true;
  const host = hostOf(url);
  return process.getBuiltinModule('node:net').isIP(host) ? isInSubnet(host, name) : `.${host}`.endsWith(`.${name}`);
}

export function proxyFor(url: URL, { httpsProxy, httpProxy, noProxy = '' }: Network): URL | undefined {
  const [setting, value] = url.protocol === 'https:' ? ['HTTPS_PROXY', httpsProxy] : ['HTTP_PROXY', httpProxy];
  const exceptions = `${LOOPBACK},${noProxy}`.toLowerCase().split(/[\s,]+/);
  if (!value || exceptions.some((entry) => exempts(entry, url))) return undefined;
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Blocked(`${setting} must be an http:// or https:// URL, with a percent-encoded password.`);
}

export async function connectThrough(proxy: URL, call: Call, alpn?: string): Promise<Connection> {
  const { url, network, signal } = call;
  const { extraCa, builtInRoots } = network;
  const socket = await open({ url: proxy, network: { extraCa, builtInRoots }, signal }).catch((error) => {
    if (error instanceof Blocked || signal.aborted) throw error;
    throw Object.assign(error, { code: `proxy-${errorCode(error)}` });
  });
  const proxyHeaders = basicAuth('Proxy-Authorization', proxy);
  // Many proxies open tunnels to port 443 only, so plain HTTP is handed to them as it is.
  if (url.protocol === 'http:' && !alpn) return { socket, proxyHeaders };

  const authority = `${url.hostname}:${portOf(url)}`;
  const request = process.getBuiltinModule('node:http').request({
    method: 'CONNECT',
    path: authority,
    headers: { Host: authority, ...proxyHeaders },
    createConnection: () => socket,
  });
  request.on('error', () => undefined).end();
  const { once } = process.getBuiltinModule('node:events');
  const [{ statusCode = 0 }, , head] = (await once(request, 'connect', { signal })) as [
    IncomingMessage,
    unknown,
    Buffer,
  ];
  if (statusCode >= 500) throw Object.assign(new Error(), { code: `proxy-${statusCode}` });
  if (statusCode !== 200) {
    throw new Blocked(`The proxy refused the connection (${statusCode}). Check its credentials, or set NO_PROXY.`);
  }
  // An HTTP/2 server speaks first.
  if (head.length > 0) socket.unshift(head);
  return { socket: await open(call, alpn, socket) };
}
