// One session's environment never affects another session's spans.
import assert from 'node:assert/strict';
import https from 'node:https';
import { describe, test } from 'node:test';
import { failedFlush, sendTurn } from '../../support/backends.mjs';
import { selfSigned } from '../../support/certificate.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { KEYS, newMachine, readIfThere, tracedMachine, write } from '../../support/machine.mjs';
import { spansIn, startReceiver, until } from '../../support/receiver.mjs';
import { failureOf, statusOf, storeTurn } from '../../support/state.mjs';

const sessionsIn = (spans) => [...new Set(spans.map(({ attributes }) => attributes['session.id']))];

/** Two proxies that answer for a host that does not exist, and the environments that name them. */
async function behindProxies(t) {
  const proxies = [await startReceiver(t), await startReceiver(t)];
  const machine = newMachine(t);
  machine.writeSettings({ ...KEYS, FI_BASE_URL: 'http://collector.invalid', FI_HOOK_CAPTURE_CONTENT: 1 });
  return { machine, proxies, envs: proxies.map(({ port }) => ({ HTTP_PROXY: `http://me:hush-5@127.0.0.1:${port}` })) };
}

describe("a session's environment", { concurrency: 4 }, () => {
  test("NODE_OPTIONS does not reach the sender, which a project's relative preload would stop", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    write(`${machine.home}/x.cjs`, `require('node:fs').appendFileSync('${machine.home}/runs', 'x')`);
    await storeTurn(machine, {}, { NODE_OPTIONS: '--require ./x.cjs' });
    await until('the turn', () => receiver.spans('turn').length === 1);
    assert.equal(readIfThere(`${machine.home}/runs`), 'x');
  });

  test('each session goes through its own proxy, and one that is failing holds up no other', async (t) => {
    const { machine, proxies, envs } = await behindProxies(t);
    proxies[0].answer = 503;
    await storeTurn(machine, { session: 'a' }, envs[0]);
    await until('a failure', () => failureOf(machine));
    await storeTurn(machine, { session: 'b' }, envs[1]);
    await until("b's turn", () => proxies[1].spans('turn').length === 1);
    assert.match((await statusOf(machine, envs[1])).problems.join(), /delivery failed \(http=503\)/);
    proxies[0].answer = 200;
    await until("a's turn", () => proxies[0].spans('turn').length === 1);
    const seen = proxies.map(({ requests }) => sessionsIn(requests.flatMap(({ body }) => spansIn(body))));
    assert.deepEqual(seen, [['a'], ['b']]);
    assert.doesNotMatch(machine.disk(), /hush-5/);
  });

  test('a turn goes on whole under another proxy, and flush takes it by its own only when told to', async (t) => {
    const { machine, proxies, envs } = await behindProxies(t);
    const chat = cursorSession();
    proxies[1].answer = 503;
    await machine.play('cursor', [chat.prompt('one')], envs[0]);
    await machine.play('cursor', [chat.stop('one')], envs[1]);
    await until('the turn to be tried', () => proxies[1].requests.some(({ body }) => body.includes('Cursor turn')));
    await machine.stopSenders();
    assert.match(await failedFlush(machine, [], envs[0]), /2 spans still queued.* another proxy.*flush --adopt/);
    assert.deepEqual(proxies[0].requests, []);
    await machine.flush(['--adopt'], envs[0]);
    assert.equal(proxies[0].spans('turn')[0].attributes['input.value'], 'Hello');
  });

  test('flush waits for the sender of another proxy to try again', async (t) => {
    const { machine, proxies, envs } = await behindProxies(t);
    proxies[0].answer = () => (proxies[0].requests.length <= 3 ? 503 : 200);
    await storeTurn(machine, {}, envs[0]);
    await until('the first try', () => proxies[0].requests.length > 0);
    await machine.flush([], envs[1]);
    assert.deepEqual([proxies[0].spans('turn').length, proxies[1].requests], [1, []]);
  });

  test("each session's spans go to the psql on its own PATH", async (t) => {
    const machine = newMachine(t);
    machine.writeSettings({ FI_HOOK_DESTINATION: 'trulens', TRULENS_DATABASE_URL: 'postgresql://127.0.0.1:1/db' });
    const sessionsSeenBy = (name) => [...new Set(readIfThere(`${machine.folder}/${name}/psql.sql`).match(/chat-\w+/g))];
    for (const name of ['ada', 'bob']) {
      write(`${machine.folder}/${name}/psql`, '#!/bin/sh\n/bin/cat >> "$0.sql"\n', 0o755);
      await storeTurn(machine, { session: `chat-${name}` }, { PATH: `${machine.folder}/${name}` });
    }
    await until('both turns', () => ['ada', 'bob'].flatMap(sessionsSeenBy).length >= 2);
    assert.deepEqual(['ada', 'bob'].map(sessionsSeenBy), [['chat-ada'], ['chat-bob']]);
  });

  test('@git-email is found by a sender whose starter had no git on its PATH', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    write(`${machine.home}/.gitconfig`, '[user]\nemail = ada@example.com\n');
    await storeTurn(machine, { session: 'starter' }, { PATH: machine.folder });
    await storeTurn(machine, { session: 'named' }, { FI_HOOK_USER_ID: '@git-email' });
    await until('both turns', () => receiver.spans('turn').length === 2);
    assert.ok(receiver.spans('turn').some(({ attributes }) => attributes['user.id'] === 'ada@example.com'));
  });

  test("a session that captures less takes nothing from another's queued spans", async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, 503);
    await sendTurn(machine, { session: 'a', prompt: 'Hello' }, { FI_HOOK_CAPTURE_CONTENT: '1' });
    await until('the turn to be queued', () => machine.disk(`${machine.state}/v1/routes`).includes('Custom turn'));
    await machine.stopSenders();
    receiver.answer = 200;
    await storeTurn(machine, { session: 'b' });
    await until('both turns', () => receiver.spans('turn').length === 2);
    assert.deepEqual(
      receiver.spans('turn').map(({ attributes }) => attributes['input.value']),
      ['Hello', undefined],
    );
  });

  test('a CA that one session trusts is not trusted for another', async (t) => {
    const machine = newMachine(t);
    const { file, identity } = selfSigned(machine.folder);
    const spans = [];
    const server = https.createServer(identity, async (request, response) => {
      const chunks = await request.toArray().catch(() => undefined);
      if (chunks) spans.push(...spansIn(Buffer.concat(chunks)));
      response.end();
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.after(() => server.close());
    machine.writeSettings({ ...KEYS, FI_BASE_URL: `https://127.0.0.1:${server.address().port}` });
    await storeTurn(machine, { session: 'trusting' }, { NODE_EXTRA_CA_CERTS: file });
    await storeTurn(machine, { session: 'wary' });
    await until('both tries', () => spans.length > 0 && /SELF_SIGNED/.test(failureOf(machine)?.message));
    await machine.stopSenders();
    assert.match(await failedFlush(machine, [], { NODE_EXTRA_CA_CERTS: file }), /SELF_SIGNED.*certificate/);
    assert.deepEqual(sessionsIn(spans), ['trusting']);
  });
});
