// A real OTLP/HTTP JSON receiver on loopback.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const plainValue = (value) =>
  value.intValue !== undefined
    ? Number(value.intValue)
    : (value.arrayValue?.values.map(plainValue) ?? Object.values(value)[0]);
const plain = (pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, plainValue(value)]));

/** The spans of an OTLP JSON body, with plain attributes and times in milliseconds. */
export function spansIn(body) {
  return JSON.parse(body).resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => {
        const attributes = plain(span.attributes);
        return {
          ...span,
          attributes,
          resource: plain(resource.attributes),
          scope: attributes['coding_agent.scope'],
          start: Number(span.startTimeUnixNano) / 1e6,
          end: Number(span.endTimeUnixNano) / 1e6,
          failed: span.status.code === 2,
        };
      }),
  );
}

const parsed = new WeakMap();

/** Once for each request, since tests ask many times a second. */
function spansOf(request) {
  if (!parsed.has(request)) parsed.set(request, spansIn(request.body));
  return parsed.get(request);
}

/** The last copy of each span, as a backend that replaces spans would hold them. */
export const current = (spans) => [...new Map(spans.map((span) => [span.traceId + span.spanId, span])).values()];

export async function until(what, test, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; !(await test()); await sleep(25)) {
    assert.ok(Date.now() < deadline, `timed out waiting for ${what}`);
  }
}

/**
 * Listens on a port that stays this test's while the server is stopped, or another test's server could get its spans.
 * The system hands out only higher ports by itself, and other receivers find this one held on a second address.
 */
async function listenOnOwnPort(t, server) {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    const holder = net.createServer();
    t.after(() => void holder.close());
    try {
      await once(holder.listen(port, '127.0.0.99'), 'listening');
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}

/** Set `answer` to a status code, or to `(request, response) => status`, which may also answer by itself. */
export async function startReceiver(t, answer = 200) {
  const server = http.createServer(async (incoming, response) => {
    const chunks = await incoming.toArray().catch(() => undefined);
    if (!chunks) return;
    const bytes = Buffer.concat(chunks);
    const request = { url: incoming.url, headers: incoming.headers, bytes, body: bytes.toString(), at: Date.now() };
    receiver.requests.push(request);
    request.status = typeof receiver.answer === 'function' ? await receiver.answer(request, response) : receiver.answer;
    if (request.status && !response.headersSent) response.writeHead(request.status).end('{}');
  });
  const receiver = {
    answer,
    requests: [],
    /** Every copy of every span that was accepted. */
    received: () => receiver.requests.filter(({ status }) => status === 200).flatMap(spansOf),
    spans: (scope) => current(receiver.received()).filter((span) => !scope || span.scope === scope),
    start: () => new Promise((resolve) => server.listen(receiver.port, '127.0.0.1', resolve)),
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  receiver.port = await listenOnOwnPort(t, server);
  receiver.url = `http://127.0.0.1:${receiver.port}`;
  t.after(receiver.stop);
  return receiver;
}
