import assert from 'node:assert/strict';
import http2 from 'node:http2';
import { describe, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { proxyFor } from '../../../lib/delivery/proxy.ts';
import {
  assertHas,
  check,
  dumpingMachine,
  failedFlush,
  machineFor,
  sendRows,
  settingsFor,
} from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, readIfThere } from '../../support/machine.mjs';
import { spansIn, until } from '../../support/receiver.mjs';
import { droppedOn, failureOf, keepSendersAway, storeTurn } from '../../support/state.mjs';
import { assertTrees } from '../../support/traces.mjs';

const PROTOCOL = 'OTEL_EXPORTER_OTLP_PROTOCOL';
const chat = cursorSession();
const isJson = ({ headers }) => headers['content-type'] === 'application/json';

/** One turn with these tool calls, all queued at once. */
function sendCalls(machine, ids) {
  const rows = [chat.prompt('turn'), ...ids.map((id) => chat.tool('turn', id)), chat.stop('turn')];
  return sendRows(keepSendersAway(machine), rows);
}
const callIds = (count) => Array.from({ length: count }, (_, index) => `call-${index}`);

describe('the standard variables', { concurrency: 3 }, () => {
  test('endpoint, headers and gzip', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', {
      OTEL_EXPORTER_OTLP_HEADERS: ' X-Team = a%2Cb%20c , token=dG8=,',
      OTEL_EXPORTER_OTLP_COMPRESSION: 'GZIP',
    });
    machine.env.OTEL_EXPORTER_OTLP_ENDPOINT += '/base/?tenant=1';
    await sendCalls(machine, ['call']);
    const [{ url, headers }] = receiver.requests;
    assert.equal(url, '/base/v1/traces?tenant=1');
    assertHas(headers, { 'x-team': 'a,b c', token: 'dG8=', 'content-encoding': 'gzip' });
    assert.deepEqual(
      receiver.requests.map(({ bytes }) => gunzipSync(bytes).toString()),
      machine.bodies(),
    );
  });

  test('each TRACES variable overrides the general one, unless it is empty', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', {
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: 'x-team=traces',
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: '',
      [PROTOCOL]: 'http/protobuf',
    });
    machine.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT = `${receiver.url}/as-written`;
    await sendCalls(machine, ['call']);
    const [{ url, headers }] = receiver.requests;
    assert.equal(url, '/as-written');
    assertHas(headers, { 'x-team': 'traces', authorization: undefined, 'content-type': 'application/x-protobuf' });
  });

  test('sessions that share a sender keep their own service name and resource', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp');
    const sessions = {
      named: { OTEL_SERVICE_NAME: 'one', OTEL_RESOURCE_ATTRIBUTES: 'service.name=outranked,team=a%20b' },
      listed: { OTEL_RESOURCE_ATTRIBUTES: 'service.name=two' },
      malformed: { OTEL_RESOURCE_ATTRIBUTES: 'team=c,bad=%zz' },
    };
    for (const [id, env] of Object.entries(sessions)) await storeTurn(machine, { session: id }, env);
    await until('three turns', () => receiver.spans('turn').length === 3);
    const seen = receiver.spans('turn').map(({ attributes, resource }) => {
      return [attributes['session.id'], [resource['service.name'], resource.team]];
    });
    assert.deepEqual(Object.fromEntries(seen), {
      named: ['one', 'a b'],
      listed: ['two', undefined],
      malformed: ['custom', undefined],
    });
  });

  for (const [settings, message] of [
    [{ OTEL_SDK_DISABLED: 'TRUE' }, /OTEL_SDK_DISABLED is true/],
    [{ OTEL_EXPORTER_OTLP_HEADERS: 'Bearer hush' }, /OTEL_EXPORTER_OTLP_HEADERS must be key=value/],
  ]) {
    test(`${JSON.stringify(settings)} sends nothing, and flush says why`, async (t) => {
      const { machine, receiver } = await machineFor(t, 'otlp', settings);
      await storeTurn(machine);
      assert.match(await failedFlush(machine), message);
      assert.deepEqual([receiver.requests, filesIn(machine.state)], [[], []]);
    });
  }

  test('a header with a line break is refused in words', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', { OTEL_EXPORTER_OTLP_HEADERS: 'a=b%0D%0Ac' });
    assert.match((await sendCalls(machine, ['call'])).stderr, /a character that HTTP forbids/);
    assert.deepEqual([receiver.requests, machine.bodies()], [[], []]);
  });

  test('the timeout is in milliseconds', async (t) => {
    const settings = { OTEL_EXPORTER_OTLP_TIMEOUT: '50', FI_HOOK_TIMEOUT: '600' };
    const { machine } = await machineFor(t, 'otlp', settings, () => undefined);
    assert.match((await check(machine)).problem, /error=timeout/);
  });
});

describe('refusals', { concurrency: 3 }, () => {
  test('a request holds at most 500 spans and about a megabyte', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', { FI_HOOK_CAPTURE_CONTENT: '1' });
    await sendCalls(machine, callIds(1100));
    assertTrees(receiver.received());
    assert.equal(receiver.received().length, 1101);
    assert.ok(receiver.requests.every(({ body }) => spansIn(body).length <= 500 && body.length < 2 ** 21));
  });

  test('413 splits a request until its parts fit', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', {}, ({ body }) => (spansIn(body).length > 3 ? 413 : 200));
    assert.equal((await sendCalls(machine, callIds(20))).code, 0);
    assertTrees(receiver.received());
    assert.equal(receiver.received().length, 21);
    assert.ok(receiver.requests.some(({ status }) => status === 413));
  });

  for (const status of [400, 413]) {
    test(`one span that gets ${status} is kept aside, and the others arrive`, async (t) => {
      const answer = ({ body }) => (body.includes('"call-7"') ? status : 200);
      const { machine, receiver } = await machineFor(t, 'otlp', {}, answer);
      assert.match((await sendCalls(machine, callIds(20))).stderr, /1 span refused by the backend and kept/);
      assert.equal(receiver.received().length, 20);
      receiver.answer = 200;
      await machine.flush();
      assertTrees(receiver.received());
      assert.equal(receiver.received().length, 21);
    });
  }

  test('a backend that refuses requests without spans does not make one bad span block the rest', async (t) => {
    const answer = ({ body }) => (body.includes('"call-1"') || !body.includes('spanId') ? 400 : 200);
    const { machine, receiver } = await machineFor(t, 'otlp', {}, answer);
    assert.match((await sendCalls(machine, callIds(4))).stderr, /1 span refused/);
    assert.equal(receiver.received().length, 4);
  });

  for (const [protocol, type, reply] of [
    ['http/json', 'application/json', '{"partialSuccess":{"rejectedSpans":"1"}}'],
    ['http/protobuf', 'application/x-protobuf', Buffer.from([10, 6, 18, 2, 110, 111, 8, 1])],
  ]) {
    test(`a partial success in ${protocol} is counted, and not sent again`, async (t) => {
      const answer = (_, response) => void response.writeHead(200, { 'content-type': type }).end(reply);
      const { machine, receiver } = await machineFor(t, 'otlp', { [PROTOCOL]: protocol }, answer);
      await sendCalls(machine, ['call']);
      await machine.flush();
      assertTrees(machine.dumped());
      assert.equal(droppedOn(machine), receiver.requests.length);
    });
  }

  for (const [form, header] of [
    ['seconds', () => '600'],
    ['a date', () => new Date(Date.now() + 600_000).toUTCString()],
  ]) {
    test(`Retry-After in ${form} sets the next attempt`, async (t) => {
      const answer = (_, response) => void response.writeHead(429, { 'retry-after': header() }).end();
      const { machine, receiver } = await machineFor(t, 'otlp', {}, answer);
      await storeTurn(machine);
      await until('a failure', () => receiver.requests.length > 0 && failureOf(machine));
      const { at, retryAt } = failureOf(machine);
      assert.equal(Math.round((retryAt - at) / 60_000), 10);
    });
  }

  test('spans for Future AGI wait too, if its address leads to an endpoint that refuses JSON', async (t) => {
    const { machine } = await machineFor(t, 'futureagi', {}, (request) => (isJson(request) ? 400 : 200));
    assert.match((await sendCalls(machine, ['call'])).stderr, /^[^\n]*3 spans still queued.*refuses JSON[^\n]*\n$/);
  });

  for (const status of [400, 415]) {
    test(`an endpoint that answers JSON with ${status}: spans wait, and the setting is named`, async (t) => {
      const { machine, receiver } = await machineFor(t, 'otlp', {}, (request) => (isJson(request) ? status : 200));
      const { stderr } = await sendCalls(machine, callIds(3));
      assert.match(stderr, /4 spans still queued.*refuses JSON. Set OTEL_EXPORTER_OTLP_PROTOCOL=http\/protobuf/);
      const { remedy } = await check(machine);
      assert.deepEqual(remedy, { [PROTOCOL]: 'http/protobuf' });
      assert.deepEqual(await check(machine, remedy), {});
      await machine.flush([], remedy);
      const accepted = receiver.requests.filter((request) => request.status === 200);
      assert.equal(accepted.flatMap(({ body }) => body.match(/call-\d/g) ?? []).length, 3);
    });
  }
});

describe('install and status', { concurrency: 3 }, () => {
  const install = (machine, env) => machine.run(['install', 'cursor', '--to', 'otlp'], { env });

  test('status names the protobuf setting, and install picks it', async (t) => {
    const { machine } = await machineFor(t, 'otlp', {}, (request) => (isJson(request) ? 400 : 200));
    const status = await machine.run(['status']);
    assert.match(status.stdout + status.stderr, /refuses JSON.*OTEL_EXPORTER_OTLP_PROTOCOL=http\/protobuf/);
    assert.equal((await install(machine)).code, 0);
    assert.match(readIfThere(machine.envFile), /^OTEL_EXPORTER_OTLP_PROTOCOL=http\/protobuf$/m);
  });

  test('status shows a span that was kept aside', async (t) => {
    const { machine } = await machineFor(t, 'otlp', {}, ({ body }) => (body.includes('"call-1"') ? 400 : 200));
    await sendCalls(machine, callIds(3));
    const { stdout, stderr } = await machine.run(['status']);
    assert.match(stdout + stderr, /otlp refused 1 span/);
  });

  test("install does not take saved keys to the shell's endpoint", async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', { OTEL_EXPORTER_OTLP_HEADERS: '' });
    machine.writeSettings(settingsFor('otlp', `${receiver.url}/old`));
    assert.equal((await install(machine)).code, 0);
    assert.deepEqual(
      receiver.requests.map(({ url, headers }) => [url, headers.authorization]),
      [['/v1/traces', undefined]],
    );
  });
});

describe('gRPC statuses', { concurrency: 3 }, () => {
  async function grpcMachine(t, trailers, reply = []) {
    const server = http2.createServer().on('stream', (stream) => {
      let body = '';
      stream.on('error', () => undefined).on('data', (chunk) => (body += chunk));
      stream.on('end', () => {
        stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
        stream.on('wantTrailers', () =>
          stream.sendTrailers(typeof trailers === 'function' ? trailers(body) : trailers),
        );
        stream.end(Buffer.from([0, 0, 0, 0, reply.length, ...reply]));
      });
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.after(() => server.close());
    const settings = settingsFor('otlp', `127.0.0.1:${server.address().port}`);
    return dumpingMachine(t, { ...settings, [PROTOCOL]: 'grpc', OTEL_EXPORTER_OTLP_INSECURE: 'true' });
  }

  test('a partial success is counted', async (t) => {
    const machine = await grpcMachine(t, { 'grpc-status': 0 }, [10, 2, 8, 1]);
    assert.equal((await sendCalls(machine, [])).code, 0);
    assert.equal(droppedOn(machine), 1);
  });

  for (const trailers of [{ 'grpc-status': 3 }, { 'grpc-status': 8, 'grpc-message': 'message larger than max' }]) {
    test(`${JSON.stringify(trailers)} sets aside the span that gets it`, async (t) => {
      const machine = await grpcMachine(t, (body) => (body.includes('call-1') ? trailers : { 'grpc-status': 0 }));
      assert.match((await sendCalls(machine, callIds(3))).stderr, /^otlp: 1 span refused[^\n]*\n$/);
    });
  }

  test('throttling waits as long as the server asks', async (t) => {
    const twoMinutes = Buffer.from([8, 8, 26, 9, 10, 1, 120, 18, 4, 10, 2, 8, 120]).toString('base64');
    const machine = await grpcMachine(t, { 'grpc-status': 8, 'grpc-status-details-bin': twoMinutes });
    await storeTurn(machine);
    await until('a failure', () => machine.bodies().length > 0 && failureOf(machine));
    const { at, retryAt } = failureOf(machine);
    assert.equal(Math.round((retryAt - at) / 60_000), 2);
  });
});

test('which addresses NO_PROXY exempts', () => {
  const isDirect = (url, noProxy) => !proxyFor(new URL(url), { httpsProxy: 'proxy.test:3128', noProxy });
  for (const [url, noProxy, direct] of [
    ['https://a.example.test', '', false],
    ['https://a.example.test', '*', true],
    ['https://a.example.test', 'other.test, EXAMPLE.test', true],
    ['https://example.test', '.example.test', true],
    ['https://a.example.test', '*.example.test', true],
    ['https://badexample.test', 'example.test', false],
    ['https://example.test', 'example.test:443', true],
    ['https://example.test', 'example.test:8443', false],
    ['https://192.0.2.9', '192.0.2.0/24', true],
    ['https://192.0.2.9', '192.0.2.16/28,192.0.2.0/99,192.0.2.0/,2.9', false],
    ['https://[2001:db8::1]', '2001:db8::/32', true],
    ['https://[2001:db8::1]', '[2001:db8::1]:443', true],
    ['https://localhost', '', true],
    ['https://127.0.0.2', '', true],
    ['https://[::1]', '', true],
    ['http://example.test', '', true],
  ]) {
    assert.equal(isDirect(url, noProxy), direct, `${url} with ${noProxy}`);
  }
  assert.throws(
    () => proxyFor(new URL('https://a.test'), { httpsProxy: 'socks5://proxy.test' }),
    /HTTPS_PROXY must be/,
  );
});
