// Whose account spans reach, and what install finds out about a backend.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http2 from 'node:http2';
import path from 'node:path';
import { describe, test } from 'node:test';
import {
  check,
  dumpingMachine,
  failedFlush,
  HTTP_DESTINATIONS,
  machineFor,
  sendTurn,
  settingsFor,
  variablesFor,
} from '../../support/backends.mjs';
import { filesIn, newMachine, readIfThere, write } from '../../support/machine.mjs';
import { startReceiver, until } from '../../support/receiver.mjs';
import { keepSendersAway } from '../../support/state.mjs';
import { assertTrees } from '../../support/traces.mjs';

/** Those whose variables an application reads too. */
const SHARED = HTTP_DESTINATIONS.filter((name) => name !== 'futureagi');
const variablesForAll = (names, url, key) => Object.assign({}, ...names.map((name) => variablesFor(name, url, key)));
const hasTurn = ({ body }) => body.includes('Custom turn');

describe('accounts', { concurrency: 3 }, () => {
  test('two sessions at once each reach only their own account', async (t) => {
    const receiver = await startReceiver(t);
    const machine = newMachine(t, { FI_HOOK_DESTINATION: HTTP_DESTINATIONS.join() });
    const variables = (who) => variablesForAll(HTTP_DESTINATIONS, receiver.url, `${who}-key`);
    await Promise.all(['ada', 'bob'].map((who) => sendTurn(machine, { session: `chat-of-${who}` }, variables(who))));
    await until('every turn', () => receiver.requests.filter(hasTurn).length === 2 * HTTP_DESTINATIONS.length);
    for (const { headers, body } of receiver.requests) {
      const key = headers['x-api-key'] ?? headers.authorization.replace(/^Basic (.*)/, (_, pair) => atob(pair));
      assert.deepEqual([...new Set(body.match(/(?<=chat-of-).../g))], key.match(/ada|bob/g));
    }
  });

  for (const name of HTTP_DESTINATIONS) {
    test(`${name}: the check tells good keys from bad, and sends no span`, async (t) => {
      const { machine, receiver } = await machineFor(t, name);
      assert.deepEqual(await check(machine), {});
      receiver.answer = 401;
      assert.match((await check(machine)).problem, /refused the keys \(http=401\)/);
      if (name === 'langfuse') assert.equal(receiver.requests[0].url, '/api/public/projects');
      assert.ok(receiver.requests.every(({ body }) => !body.includes('spanId')));
    });
  }

  test("the application's variables turn nothing on, and draw nothing away", async (t) => {
    const [ours, theirs] = [await startReceiver(t), await startReceiver(t)];
    const machine = newMachine(t, {
      ...variablesForAll(SHARED, theirs.url, 'their-key'),
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: theirs.url,
      OTEL_SERVICE_NAME: 'their-service',
      TRULENS_SNOWFLAKE_CONNECTION: 'their-connection',
    });
    await sendTurn(machine, { turn: 'off' });
    assert.deepEqual(filesIn(machine.home), []);
    machine.writeSettings({ FI_HOOK_DESTINATION: SHARED.join(), ...variablesForAll(SHARED, ours.url) });
    await sendTurn(machine, { turn: 'on' }, { FI_HOOK_SYNC: '1' });
    assert.deepEqual([theirs.requests.length, ours.requests.filter(hasTurn).length], [0, SHARED.length]);
    assert.doesNotMatch(JSON.stringify(ours.requests), /their-/);
  });

  test('keys in the file never go to an endpoint from the environment', async (t) => {
    for (const [name, endpoint] of [
      ['otlp', 'OTEL_EXPORTER_OTLP_ENDPOINT'],
      ['langfuse', 'LANGFUSE_BASE_URL'],
      ['snowflake', 'SNOWFLAKE_GATEWAY_URL'],
    ]) {
      const { machine, receiver } = await machineFor(t, name);
      machine.writeSettings(variablesFor(name, '', 'our-own-key'));
      await sendTurn(machine);
      assert.ok((await failedFlush(machine)).includes(`${endpoint} is not set in ${machine.envFile}`));
      assert.deepEqual(receiver.requests, []);
    }
  });

  test('a corrected secret delivers what was queued', async (t) => {
    const isMistyped = ({ authorization }) =>
      /mistyped/.test(authorization.replace(/^Basic (.*)/, (_, pair) => atob(pair)));
    const receiver = await startReceiver(t, ({ headers }) => (isMistyped(headers) ? 401 : 200));
    const machine = newMachine(t, { FI_HOOK_DESTINATION: 'langfuse,snowflake' });
    const right = variablesForAll(['langfuse', 'snowflake'], receiver.url);
    machine.writeSettings({ ...right, LANGFUSE_SECRET_KEY: 'mistyped', SNOWFLAKE_PAT: 'mistyped' });
    await sendTurn(keepSendersAway(machine));
    assert.match(await failedFlush(machine), /http=401.*http=401/s);
    machine.writeSettings(right);
    await machine.flush();
    assert.equal(receiver.requests.filter((request) => request.status === 200 && hasTurn(request)).length, 2);
  });

  test('an endpoint that speaks gRPC is named as such, and install saves the protocol', async (t) => {
    const server = http2.createServer().on('stream', (stream) => {
      stream.on('error', () => undefined).resume();
      stream.respond({ 'content-type': 'application/grpc', 'grpc-status': 0 }, { endStream: true });
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.after(() => server.close());
    const machine = newMachine(t, settingsFor('otlp', `http://127.0.0.1:${server.address().port}`));
    assert.match((await check(machine)).problem, /looks like gRPC. Set OTEL_EXPORTER_OTLP_PROTOCOL=grpc/);
    const { code, stderr } = await machine.run(['install', 'cursor', '--to', 'otlp']);
    assert.equal(code, 0, stderr);
    assert.match(readIfThere(machine.envFile), /^OTEL_EXPORTER_OTLP_PROTOCOL=grpc$/m);
  });

  test('install --to futureagi says what the turn scope would gain, unless that is chosen', async (t) => {
    const { machine } = await machineFor(t, 'futureagi');
    const install = async () => (await machine.run(['install', 'cursor', '--to', 'futureagi'])).stdout;
    assert.match(await install(), /FI_HOOK_TRACE_SCOPE=turn.*tokens and cost/);
    fs.appendFileSync(machine.envFile, 'FI_HOOK_TRACE_SCOPE=turn\n');
    assert.doesNotMatch(await install(), /tokens and cost/);
  });

  test('a destination that hangs delays no other, and catches up', async (t) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const [slow, quick] = [await startReceiver(t, () => held), await startReceiver(t)];
    const machine = newMachine(t, {
      ...variablesFor('langfuse', slow.url),
      ...variablesFor('otlp', quick.url),
      FI_HOOK_DESTINATION: 'langfuse,otlp',
      FI_HOOK_TIMEOUT: '600',
    });
    const turns = ['one', 'two', 'three'];
    for (const turn of turns) await sendTurn(machine, { turn });
    await until('every turn', () => quick.spans('turn').length === turns.length && slow.requests.length > 0);
    assert.deepEqual(slow.received(), []);
    release(200);
    await machine.flush();
    assertTrees(slow.received(), turns.length);
  });

  test('introspection gets only the apps that its consent lists, also of what is queued', async (t) => {
    const { machine, receiver } = await machineFor(t, 'introspection', { FI_HOOK_SYNC: '1' }, 503);
    const file = path.join(machine.home, '.introspection/telemetry.json');
    const consent = (...targets) => write(file, JSON.stringify({ version: 1, enabled: true, content: 'on', targets }));
    consent();
    await sendTurn(keepSendersAway(machine), { turn: 'queued' });
    consent('codex');
    await sendTurn(machine, { turn: 'refused' });
    receiver.answer = 200;
    await machine.flush();
    consent('codex', 'custom');
    await sendTurn(machine, { turn: 'listed' });
    const accepted = receiver.requests.filter(({ status }) => status === 200);
    assert.deepEqual(
      accepted
        .map(({ body }) => body)
        .join()
        .match(/\b[a-z]+(?=-call)/g),
      ['listed'],
    );
    assert.match(machine.disk(), /spans were dropped: custom is not among the targets in .*telemetry\.json/);
  });

  test("introspection: the CLI's login is only read, and spans wait while it is expired", async (t) => {
    const receiver = await startReceiver(t);
    const machine = dumpingMachine(t, { FI_HOOK_DESTINATION: 'introspection' });
    const file = path.join(machine.home, '.introspection/credentials.json');
    const logIn = (project, seconds) => {
      const claims = { org_id: 'org', project_id: project, exp: Math.floor(Date.now() / 1000) + seconds };
      const token = `head.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`;
      const login = JSON.stringify({ version: 2, access_token: token, expires_at: claims.exp, dp_url: receiver.url });
      fs.renameSync(write(`${file}.new`, login), file);
      return { token, login };
    };
    assert.match(await failedFlush(machine), /introspection login/);
    logIn('ours', -5);
    await sendTurn(keepSendersAway(machine));
    assert.match(await failedFlush(machine), /2 spans still queued.*The login has expired/);
    logIn('another', 3600);
    assert.match(await failedFlush(machine), /for another endpoint or account/);
    assert.deepEqual(receiver.requests, []);

    const { token, login } = logIn('ours', 3600);
    await machine.flush();
    assertTrees(machine.dumped());
    assert.ok(receiver.requests.every(({ headers }) => headers.authorization === `Bearer ${token}`));
    assert.equal(fs.readFileSync(file, 'utf8'), login);
  });
});
