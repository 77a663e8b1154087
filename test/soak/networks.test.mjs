// Slow links, passing faults and shared home folders. These take time, so they wait side by side.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http2 from 'node:http2';
import net from 'node:net';
import path from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { settingsFor } from '../support/backends.mjs';
import { selfSigned } from '../support/certificate.mjs';
import { EMIT, KEYS, newMachine, tracedMachine, write } from '../support/machine.mjs';
import { startReceiver, until } from '../support/receiver.mjs';
import { failureOf, queueOf, setAsideOn, storeTurn, workOf } from '../support/state.mjs';
import { assertSentOnce } from '../support/traces.mjs';

/** Passes everything on in the end, as a link with a deep buffer does. Returns its URL. */
async function slowLink(t, port, bytesPerSecond) {
  const server = net.createServer({ allowHalfOpen: true }, async (near) => {
    const far = net.connect(port, '127.0.0.1');
    let sent = Promise.resolve();
    for (const end of [near, far]) end.on('error', () => undefined);
    far.pipe(near);
    near.on('data', (chunk) => {
      sent = sent.then(() => sleep((1000 * chunk.length) / bytesPerSecond)).then(() => far.write(chunk));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('networks and machines', { concurrency: true }, () => {
  test('a backlog of 600 KB on a link of 256 kbit/s arrives, and nothing twice', async (t) => {
    const receiver = await startReceiver(t);
    const machine = newMachine(t, { ...KEYS, FI_BASE_URL: await slowLink(t, receiver.port, 32_000) });
    await storeTurn(machine, { calls: 800 });
    await until('every span', () => receiver.spans().length === 802, 120_000);
    assert.ok(receiver.requests.reduce((sum, { bytes }) => sum + bytes.length, 0) > 600_000);
    assertSentOnce(receiver.received());
  });

  test('requests that time out shrink to what gets through', async (t) => {
    const answer = ({ bytes }) => (bytes.length > 30_000 ? undefined : 200);
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: '2' }, answer);
    await storeTurn(machine, { calls: 60 });
    await until('every span', () => receiver.spans().length === 62, 120_000);
    assert.deepEqual(setAsideOn(machine), []);
  });

  for (const protocol of ['http/json', 'grpc']) {
    test(`${protocol} over TLS that times out is cut off, and tried again`, async (t) => {
      const machine = newMachine(t);
      const { file, identity } = selfSigned(machine.folder);
      let requests = 0;
      const server = http2.createSecureServer({ ...identity, allowHTTP1: true }, () => requests++);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      t.after(() => server.close());
      const settings = settingsFor('otlp', `https://127.0.0.1:${server.address().port}`);
      machine.writeSettings({
        ...settings,
        OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
        NODE_EXTRA_CA_CERTS: file,
        FI_HOOK_TIMEOUT: 1,
      });
      await storeTurn(machine);
      await until('three tries', () => requests >= 3);
      assert.equal(failureOf(machine).message, 'error=timeout');
    });
  }

  test('a spell of 400s costs few requests, and ends with no help', async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, 400);
    await storeTurn(machine, { calls: 990 });
    await until('a failure', () => failureOf(machine));
    await sleep(10_000);
    assert.ok(receiver.requests.length < 60, `${receiver.requests.length} requests`);
    assert.deepEqual(setAsideOn(machine), []);
    receiver.answer = 200;
    await until('every span', () => receiver.spans().length === 992, 120_000);
    assertSentOnce(receiver.received());
  });

  test('a span that was set aside is offered again with no help', async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, ({ body }) => (body.includes('one-1.') ? 400 : 200));
    await storeTurn(machine, { calls: 4 });
    await until('the rest', () => receiver.spans().length === 5 && setAsideOn(machine).length === 1);
    await sleep(1000);
    receiver.answer = 200;
    await until('the last', () => receiver.spans().length === 6);
  });

  test('a host whose first address is slow and whose second is dead', async (t) => {
    // While this server is stopped and its backlog is full, the system ignores new connections, which try again later.
    const script = `require('node:http').createServer((request, reply) => request.resume().on('end', () => reply.end()))
      .listen({ host: '127.0.0.1', port: 0, backlog: 1 }, function () { console.log(this.address().port); })`;
    const server = spawn(process.execPath, ['-e', script]);
    t.after(() => server.kill('SIGKILL'));
    const port = parseInt(await once(server.stdout, 'data'));
    server.kill('SIGSTOP');
    const fillers = [1, 2].map(() => net.connect(port, '127.0.0.1').on('error', () => undefined));
    await Promise.all(fillers.map((socket) => once(socket, 'connect')));

    const machine = newMachine(t, { ...KEYS, FI_BASE_URL: `http://collector.invalid:${port}` });
    const twoAddresses = `require('node:dns').lookup = (host, options, done) => {
      setTimeout(() => process.kill(${server.pid}, 'SIGCONT'), 700);
      done(null, ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 })));
    };`;
    const { stdout } = await machine.run(['status', '--json'], { env: machine.preload('dns', twoAddresses) });
    assert.equal(JSON.parse(stdout).routes[0].connected, true);
  });

  test('a container and its host share a home folder', { skip: process.getuid() !== 0 }, async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, () => sleep(100, 200));
    const turns = Array.from({ length: 8 }, (_, index) => `turn-${index}`);
    const payloadOf = (turn) => ({
      session: 'inside',
      events: [
        { type: 'tool', id: turn, turn },
        { type: 'turn', id: turn },
      ],
    });
    const script = 'for payload; do printf %s "$payload" | node "$EMIT" custom; done; echo done; exec sleep 600';
    const inside = turns.map((turn) => JSON.stringify(payloadOf(turn)));
    const unshare = ['--pid', '--fork', '--kill-child', '--mount-proc', 'sh', '-c', script, 'sh', ...inside];
    const container = machine.exec('unshare', unshare, { env: { EMIT } });
    t.after(() => container.child.kill('SIGKILL'));
    const done = once(container.child.stdout, 'data');
    await until("the container's sender", () => machine.disk().includes('.owner'));
    for (const turn of turns) await storeTurn(machine, { session: 'outside', turn });
    await done;
    await until('every turn', () => receiver.spans('turn').length === 16);
    await until('the queue to empty', () => !machine.disk().includes('/outbox/'));

    // The container's sender dies with its claims fresh, and the host's last hook comes at once.
    container.child.kill('SIGKILL');
    await storeTurn(machine, { session: 'outside', turn: 'last' });
    await until('the last turn', () => receiver.spans('turn').length === 17);
    assert.equal(receiver.spans('tool').length, 17);
    assertSentOnce(receiver.received());
  });

  test('a sender that is frozen is replaced, and repeats nothing when it wakes', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await storeTurn(machine);
    await until('the first turn', () => receiver.spans('turn').length === 1 && !machine.disk().includes('/outbox/'));
    const [frozen] = machine.senders();
    process.kill(frozen, 'SIGSTOP');
    await storeTurn(machine, { turn: 'two' });
    await machine.flush(['--timeout', '50']);
    process.kill(frozen, 'SIGCONT');
    await storeTurn(machine, { turn: 'three' });
    await until('three turns', () => receiver.spans('turn').length === 3);
    assertSentOnce(receiver.received());
  });

  test('a living owner on a host whose clock is an hour off keeps its lock', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await storeTurn(machine);
    await machine.flush();
    await machine.stopSenders();
    const claims = [workOf(machine), queueOf(machine)].map((folder) =>
      write(path.join(folder, 'senders/1@far.owner'), ''),
    );
    // In a process of its own, since this one can be busy for seconds.
    const heartbeat = spawn('sh', [
      '-c',
      'while touch -cd "1 hour ago" "$@"; do echo; sleep 0.5; done',
      'sh',
      ...claims,
    ]);
    t.after(() => heartbeat.kill('SIGKILL'));
    await once(heartbeat.stdout, 'data');
    await storeTurn(machine, { turn: 'two' });
    await sleep(7000);
    assert.equal(receiver.spans('turn').length, 1);
    heartbeat.kill('SIGKILL');
    await until('the turn', () => receiver.spans('turn').length === 2);
  });
});
