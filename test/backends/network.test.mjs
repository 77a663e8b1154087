// A real proxy, a private CA and client certificates. Every setting is in the env file unless a test says otherwise.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import { after, before, test } from 'node:test';
import { check, failedFlush, settingsFor } from '../support/backends.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { newMachine, write } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';
import { failureOf } from '../support/state.mjs';
import { FAR_HOST, listening, scratchFolder, startServer } from './programs.mjs';

const PROXY_PORT = 8899;
/** The proxy connects from this address, which is how a receiver tells. */
const PROXY_SOURCE = '127.0.0.7';
const PROXY = `http://ada:hush%2D1@127.0.0.1:${PROXY_PORT}`;
const cwd = scratchFolder();
const pem = (name) => path.join(cwd, `${name}.pem`);
const identity = (name) => ({ cert: fs.readFileSync(pem(name)), key: fs.readFileSync(pem(`${name}-key`)) });
const TRUST = { NODE_EXTRA_CA_CERTS: pem('ca') };
let proxy;

before(async () => {
  const issue = (name, ...more) => {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`.split(' ');
    execFileSync('openssl', [...args, '-out', pem(name), '-keyout', pem(`${name}-key`), ...more], { stdio: 'pipe' });
  };
  const signed = ['-CA', pem('ca'), '-CAkey', pem('ca-key')];
  issue('ca');
  issue('server', ...signed, '-addext', `subjectAltName=IP:${FAR_HOST}`);
  issue('client', ...signed);
  const config = `Port ${PROXY_PORT}\nListen 127.0.0.1\nBind ${PROXY_SOURCE}\nBasicAuth ada hush-1\nTimeout 60\n`;
  proxy = startServer('tinyproxy', ['-d', '-c', write(path.join(cwd, 'proxy.conf'), config)], { cwd });
  await listening(PROXY_PORT);
});
after(() => proxy.stop());

async function listen(t, server) {
  await new Promise((resolve) => server.listen(0, FAR_HOST, resolve));
  t.after(() => server.close());
  return server.address().port;
}

/** Sends one turn to a new receiver, which takes HTTP/1.1 and gRPC. */
async function send(t, { scheme = 'https', to = 'otlp', serverOptions, file, env }) {
  const turns = [];
  const answer = async (request, response) => {
    const { remoteAddress } = request.socket;
    const body = Buffer.concat(await request.toArray().catch(() => []));
    if (body.includes('Cursor turn')) turns.push({ proxied: remoteAddress === PROXY_SOURCE, ...request.headers });
    if (request.httpVersionMajor === 2) response.setHeader('grpc-status', 0);
    response.end();
  };
  const plain = file.OTEL_EXPORTER_OTLP_PROTOCOL === 'grpc' ? http2 : http;
  const secure = { ...identity('server'), allowHTTP1: true, ...serverOptions };
  const port = await listen(
    t,
    scheme === 'http' ? plain.createServer(answer) : http2.createSecureServer(secure, answer),
  );
  const machine = newMachine(t, env);
  const save = (more) =>
    machine.writeSettings({ ...settingsFor(to, `${scheme}://${FAR_HOST}:${port}`), ...file, ...more });
  save();
  await machine.play('cursor', cursorSession().turn('turn'));
  const arrival = () => until('the turn', () => turns.length > 0).then(() => turns[0]);
  return { machine, save, turns, arrival };
}

for (const protocol of ['http/json', 'grpc']) {
  for (const scheme of ['https', 'http']) {
    test(`${protocol} over ${scheme} goes through the proxy, which keeps its credentials`, async (t) => {
      const file = { ...TRUST, [`${scheme.toUpperCase()}_PROXY`]: PROXY, OTEL_EXPORTER_OTLP_PROTOCOL: protocol };
      const turn = await (await send(t, { scheme, file })).arrival();
      assert.deepEqual([turn.proxied, turn['proxy-authorization']], [true, undefined]);
    });
  }
}

test('a proxy and a CA in the environment', async (t) => {
  const { arrival } = await send(t, { to: 'langfuse', file: {}, env: { ...TRUST, https_proxy: PROXY } });
  assert.equal((await arrival()).proxied, true);
});

test("install checks the keys through the shell's proxy, and does not save it", async (t) => {
  const answer = ({ socket }, response) => response.writeHead(socket.remoteAddress === PROXY_SOURCE ? 200 : 403).end();
  const url = `http://${FAR_HOST}:${await listen(t, http.createServer(answer))}`;
  const machine = newMachine(t, { ...settingsFor('langfuse', url), HTTP_PROXY: PROXY });
  const { code, stderr } = await machine.run(['install', 'cursor', '--to', 'langfuse']);
  assert.equal(code, 0, stderr);
  assert.doesNotMatch(fs.readFileSync(machine.envFile, 'utf8'), /PROXY/);
});

test('a proxy that is reached over TLS', async (t) => {
  const front = tls.createServer(identity('server'), (socket) => {
    const back = net.connect(PROXY_PORT, '127.0.0.1');
    for (const end of [socket, back]) end.on('error', () => undefined);
    socket.pipe(back).pipe(socket);
  });
  const HTTPS_PROXY = `https://ada:hush-1@${FAR_HOST}:${await listen(t, front)}`;
  assert.equal((await (await send(t, { file: { ...TRUST, HTTPS_PROXY } })).arrival()).proxied, true);
});

test('NO_PROXY in the file exempts from a proxy in the environment', async (t) => {
  const { arrival } = await send(t, { file: { ...TRUST, NO_PROXY: '192.0.2.0/24' }, env: { HTTPS_PROXY: PROXY } });
  assert.equal((await arrival()).proxied, false);
});

test('with wrong proxy credentials or no proxy running, spans wait and never go direct', async (t) => {
  const { machine, save, turns, arrival } = await send(t, {
    file: { ...TRUST, HTTPS_PROXY: PROXY.replace('hush', 'oops') },
  });
  assert.match(await failedFlush(machine), /The proxy refused the connection \(40[17]\)/);
  save({ HTTPS_PROXY: `127.0.0.1:${PROXY_PORT + 1}` });
  assert.match((await check(machine)).problem, /unreachable through the proxy/);
  assert.deepEqual(turns, []);
  assert.doesNotMatch(machine.disk(machine.state), /oops/);
  save({ HTTPS_PROXY: PROXY });
  assert.equal((await arrival()).proxied, true);
});

test('an unknown CA is refused, whatever the environment says, until it is trusted', async (t) => {
  const { machine, save, turns, arrival } = await send(t, { file: {}, env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } });
  await until('a failure', () => failureOf(machine));
  assert.match(await failedFlush(machine, ['--timeout', '1']), /UNABLE_TO_VERIFY/);
  assert.match((await check(machine)).problem, /not trusted.*NODE_EXTRA_CA_CERTS/);
  save({ OTEL_EXPORTER_OTLP_CERTIFICATE: 'missing.pem' });
  assert.match((await check(machine)).problem, /missing\.pem cannot be read/);
  assert.deepEqual(turns, []);
  save({ OTEL_EXPORTER_OTLP_CERTIFICATE: pem('ca') });
  await arrival();
});

test('a certificate for another host is refused through the proxy too', async (t) => {
  const { machine } = await send(t, { serverOptions: identity('client'), file: { ...TRUST, HTTPS_PROXY: PROXY } });
  assert.match((await check(machine)).problem, /ALTNAME_INVALID/);
});

for (const [to, prefix, more] of [
  ['futureagi', 'FI_HOOK'],
  ['otlp', 'OTEL_EXPORTER_OTLP', { HTTPS_PROXY: PROXY }],
  ['otlp', 'OTEL_EXPORTER_OTLP_TRACES', { OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }],
]) {
  test(`a client certificate in ${prefix}_CLIENT_CERTIFICATE`, async (t) => {
    const serverOptions = { ca: fs.readFileSync(pem('ca')), requestCert: true, rejectUnauthorized: true };
    const client = { [`${prefix}_CLIENT_CERTIFICATE`]: pem('client'), [`${prefix}_CLIENT_KEY`]: pem('client-key') };
    const { machine, save, arrival } = await send(t, { to, serverOptions, file: { ...TRUST, ...client, ...more } });
    await arrival();
    save({ [`${prefix}_CLIENT_CERTIFICATE`]: '', [`${prefix}_CLIENT_KEY`]: '' });
    assert.ok((await check(machine)).problem);
  });
}
