import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { sendRows, sendTurn, wholeLinesIn } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, KEYS, newMachine, readIfThere, tracedMachine } from '../../support/machine.mjs';
import { current, spansIn, startReceiver, until } from '../../support/receiver.mjs';
import { failureOf, keepSendersAway, storeTurn } from '../../support/state.mjs';
import { assertSentOnce, assertTrees, recording, recordingFile } from '../../support/traces.mjs';

const chat = cursorSession();
const spansInFile = (file) => current(wholeLinesIn(file).flatMap(spansIn));
const sessionsOf = (spans) => [...new Set(spans.map(({ attributes }) => attributes['session.id']))];

describe('a collector in trouble', { concurrency: 8 }, () => {
  const troubles = {
    429: 429,
    500: 500,
    503: 503,
    'never answers': () => undefined,
    'resets the connection': (_, response) => void response.socket.resetAndDestroy(),
    'answers garbage': (_, response) => void response.socket.end('hello\r\n\r\n'),
    'answers with a sign-in page': (_, response) =>
      void response.writeHead(200, { 'content-type': 'text/html' }).end('<html>'),
    'drips its headers'(_, { socket }) {
      socket.write('HTTP/1.1 200 OK\r\nX-Slow: ');
      const drip = setInterval(() => socket.write('a'), 50);
      socket.on('close', () => clearInterval(drip));
    },
  };
  for (const [trouble, answer] of Object.entries(troubles)) {
    test(`${trouble}: every span arrives once it recovers`, async (t) => {
      const [machine, receiver] = [newMachine(t), await startReceiver(t, answer)];
      machine.writeSettings({ ...KEYS, FI_BASE_URL: receiver.url, FI_HOOK_TIMEOUT: 1 });
      await storeTurn(machine);
      await until('a second try', () => receiver.requests.length > 1);
      await storeTurn(machine, { turn: 'two' });
      // A request with the short timeout could be accepted too late, so the others are told by their secret.
      receiver.answer = ({ headers }) => (headers['x-secret-key'] === 'patient' ? 200 : 503);
      machine.writeSettings({ ...KEYS, FI_BASE_URL: receiver.url, FI_HOOK_TIMEOUT: 600, FI_SECRET_KEY: 'patient' });
      await until('five spans', () => receiver.spans().length === 5);
      assertTrees(receiver.spans());
      assertSentOnce(receiver.received());
    });
  }

  test('down: the spans wait, through a reboot too, and the dump shows only what was sent', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_LOG_FILE: '~/log', FI_HOOK_DUMP_FILE: '~/dump' });
    await receiver.stop();
    await storeTurn(machine);
    await until('a failure', () => failureOf(machine));
    const { code, stderr } = await machine.run(['flush', '--timeout', '1']);
    assert.equal(code, 1);
    assert.match(stderr, /futureagi: \d spans still queued \(error=ECONNREFUSED\)/);
    assert.equal(readIfThere(path.join(machine.home, 'dump')), '');
    await machine.stopSenders();
    await receiver.start();
    await storeTurn(machine, { turn: 'two' });
    await until('five spans', () => receiver.spans().length === 5);
    await machine.flush();
    assertTrees(receiver.spans());
    assertSentOnce(receiver.received());
    assert.match(
      readIfThere(path.join(machine.home, 'log')),
      /request destination=futureagi spans=\d error=ECONNREFUSED[^]*spans=\d http=200/,
    );
  });

  test('hooks do not wait for a request that is under way', async (t) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: '600' }, () => released);
    await storeTurn(machine);
    await until('a request', () => receiver.requests.length === 1);
    await storeTurn(machine, { turn: 'two' });
    assert.equal(receiver.spans().length, 0);
    release(200);
    await until('five spans', () => receiver.spans().length === 5);
  });

  test('a flush that gives up waiting for a slow request leaves the sender at work', async (t) => {
    let answer;
    const answered = new Promise((resolve) => (answer = resolve));
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: '120' }, () => answered);
    await storeTurn(machine);
    await until('a request', () => receiver.requests.length > 0);
    await storeTurn(machine, { turn: 'two' });
    assert.equal((await machine.run(['flush', '--timeout', '1'])).code, 1);
    answer(200);
    await until('five spans', () => receiver.spans().length === 5);
    assertSentOnce(receiver.received());
  });

  test('a reply that drips after its 200 counts as accepted', async (t) => {
    const { machine, receiver } = await tracedMachine(
      t,
      { FI_HOOK_TIMEOUT: '2' },
      (_, response) => response.writeHead(200).write('{') && 200,
    );
    await storeTurn(keepSendersAway(machine));
    await machine.flush();
    assert.equal(receiver.spans().length, 3);
  });

  test('after a 401 the spans are kept, and go out once the secret is corrected', async (t) => {
    const receiver = await startReceiver(t, ({ headers }) =>
      headers['x-secret-key'] === KEYS.FI_SECRET_KEY ? 200 : 401,
    );
    const machine = newMachine(t);
    machine.writeSettings({ ...KEYS, FI_SECRET_KEY: 'mistyped', FI_BASE_URL: receiver.url });
    await storeTurn(machine);
    assert.match((await machine.run(['flush'])).stderr, /still queued \(http=401\)/);
    machine.writeSettings({ ...KEYS, FI_BASE_URL: receiver.url });
    await until('three spans', () => receiver.spans().length === 3);
  });

  test('a redirect is not followed', async (t) => {
    const elsewhere = await startReceiver(t);
    const { machine } = await tracedMachine(
      t,
      {},
      (_, response) => void response.writeHead(307, { location: elsewhere.url }).end(),
    );
    await storeTurn(keepSendersAway(machine));
    assert.match((await machine.run(['flush'])).stderr, /still queued \(http=307\)/);
    assert.deepEqual(elsewhere.requests, []);
  });
});

describe('settings', { concurrency: 4 }, () => {
  test('the dump is byte for byte what the receiver got', async (t) => {
    const settings = {
      FI_HOOK_DUMP_FILE: '~/audit/dump',
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_HOOK_DESTINATION: 'futureagi, LOCAL',
    };
    const { machine, receiver } = await tracedMachine(t, settings, () => (receiver.requests.length === 1 ? 503 : 200));
    assert.equal((await sendRows(keepSendersAway(machine), recording('cursor', 'quirks').rows)).code, 0);
    const sent = Buffer.concat(receiver.requests.flatMap(({ bytes }) => [bytes, Buffer.from('\n')]));
    assert.ok(sent.includes('価格表 🧾'));
    assert.ok(fs.readFileSync(path.join(machine.home, 'audit/dump')).equals(sent));

    const stored = filesIn(machine.data)
      .filter((file) => file.endsWith('.jsonl'))
      .flatMap(spansInFile);
    const byId = (a, b) => a.spanId.localeCompare(b.spanId);
    assert.deepEqual(
      stored.map(({ spanId, name }) => ({ spanId, name })).sort(byId),
      receiver
        .spans()
        .map(({ spanId, name }) => ({ spanId, name }))
        .sort(byId),
    );
  });

  test('sessions that run at once each get their own keys, dump, content and dry run', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const sessions = {
      a: { FI_HOOK_DUMP_FILE: '~/a' },
      b: { FI_HOOK_DUMP_FILE: '~/b', FI_HOOK_CAPTURE_CONTENT: '1', FI_PROJECT_NAME: 'other' },
      c: { FI_HOOK_DUMP_FILE: '~/c', FI_API_KEY: 'key-c', FI_SECRET_KEY: 'secret-c' },
      d: { FI_HOOK_DUMP_FILE: '~/d', FI_HOOK_DRY_RUN: 'true' },
    };
    await Promise.all(
      Object.entries(sessions).map(([id, env]) => sendTurn(machine, { session: id, prompt: 'Hello' }, env)),
    );
    const dumped = (id) => spansInFile(path.join(machine.home, id));
    await until(
      'every dump',
      () => Object.keys(sessions).every((id) => dumped(id).length === 3) && receiver.spans().length === 9,
    );

    for (const id of Object.keys(sessions)) {
      assert.deepEqual(sessionsOf(dumped(id)), [id]);
      assert.equal(JSON.stringify(dumped(id)).includes('Hello'), id === 'b');
      assert.equal(dumped(id)[0].resource.project_name, id === 'b' ? 'other' : 'custom');
    }
    const sentWith = (secret) =>
      sessionsOf(
        receiver.requests
          .filter(({ headers }) => headers['x-secret-key'] === secret)
          .flatMap(({ body }) => spansIn(body)),
      ).sort();
    assert.deepEqual([sentWith(KEYS.FI_SECRET_KEY), sentWith('secret-c')], [['a', 'b'], ['c']]);
  });

  test("a secret in an address's query or password is neither stored nor shown", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    keepSendersAway(machine);
    const host = `127.0.0.1:${receiver.port}`;
    for (const rest of [`${host}/v1?token=hush@hush`, `me:hush@${host}/v1?a=hush@hush`, `me:hush?a=hush@${host}/v1`]) {
      const env = { FI_OTLP_ENDPOINT: `http://${rest}`, FI_SECRET_KEY: 'another' };
      await storeTurn(machine, {}, env);
      const said = [await machine.run(['flush'], { env }), await machine.run(['status'], { env })];
      assert.doesNotMatch(JSON.stringify(said) + machine.disk(), /hush/);
    }
    assert.ok(machine.disk().includes(`"http://${host}/v1"`));
  });

  test('a dry run needs no keys, and is never sent later', async (t) => {
    const receiver = await startReceiver(t);
    const machine = newMachine(t, { FI_BASE_URL: receiver.url });
    await storeTurn(machine, {}, { FI_HOOK_DRY_RUN: '1', FI_HOOK_DUMP_FILE: 'dump' });
    await until('the dump', () => spansInFile(path.join(machine.home, 'dump')).length === 3);
    await machine.flush(['--adopt'], KEYS);
    assert.deepEqual(receiver.requests, []);
  });

  test('changing a setting does not split a running turn', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', [chat.prompt('one')]);
    await machine.play('cursor', [chat.tool('one', 'a'), chat.stop('one')], {
      FI_HOOK_DUMP_FILE: '~/dump',
      FI_HOOK_TIMEOUT: '5',
    });
    await machine.flush(['--all']);
    assert.deepEqual(
      receiver
        .spans('turn')
        .map(({ attributes }) => [attributes['cursor.generation_id'], attributes['cursor.stop.status']]),
      [['one', 'completed']],
    );
  });

  test("one account's spans go to another only with flush --adopt", async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, ({ headers }) =>
      headers['x-api-key'] === 'mistyped' ? 401 : 200,
    );
    await storeTurn(machine, {}, { FI_API_KEY: 'mistyped' });
    await until('a refusal', () => failureOf(machine));
    const { code, stderr } = await machine.run(['flush']);
    assert.deepEqual([code, receiver.spans()], [1, []]);
    assert.match(stderr, /flush --adopt/);
    await machine.flush(['--adopt']);
    assert.equal(receiver.spans().length, 3);
  });

  test('FI_HOOK_SYNC delivers before the hook exits', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_SYNC: '1' });
    await machine.play('cursor', chat.turn('one'));
    assert.equal(receiver.spans().length, 3);
    assert.deepEqual(machine.senders(), []);
  });

  test('FI_HOOK_SYNC keeps what it could not deliver', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_SYNC: '1' }, 503);
    await storeTurn(machine);
    receiver.answer = 200;
    await until('three spans', () => receiver.spans().length === 3);
  });

  test('the env file as people save it', async (t) => {
    const receiver = await startReceiver(t);
    const machine = newMachine(t, { FI_HOOK_ENV_FILE: 'réglages.env' });
    const lines = [
      '\ufeff# keys',
      'FI_API_KEY=from-file',
      '   ',
      '  # an indented comment',
      "export\tFI_SECRET_KEY = 'it#s'\t# mine",
      'stray',
      `fi_otlp_endpoint="${receiver.url}/v1/traces"`,
      'FI_PROJECT_NAME=café ',
      'FI_HOOK_STATE_DIR=$HOME/état',
    ];
    fs.writeFileSync(path.join(machine.home, 'réglages.env'), lines.join('\r\n'));
    await storeTurn(machine);
    await until('three spans', () => receiver.spans().length === 3);
    const [{ url, headers }] = receiver.requests;
    assert.deepEqual(
      [url, headers['x-api-key'], headers['x-secret-key'], receiver.spans()[0].resource.project_name],
      ['/v1/traces', 'from-file', 'it#s', 'café'],
    );
    assert.deepEqual(fs.readdirSync(machine.home).sort(), ['réglages.env', 'état']);
  });
});

describe('replay', () => {
  const file = recordingFile('cursor', 'subagent.jsonl');

  test('prints the tree, and neither stores nor sends', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const { code, stdout, stderr } = await machine.run(['replay', file]);
    assert.deepEqual([code, stderr, receiver.requests, filesIn(machine.home)], [0, '', [], []]);
    assert.match(stdout, /^Cursor session +1m 28s .*\n├─ Cursor turn +11\.6 s .*\n│ {2}├─ Subagent: explore +7\.1 s /);
    assert.match(stdout, /Agent response .* 52110 in, 530 out/);
  });

  test('--send delivers the spans that it prints', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const { code, stdout } = await machine.run(['replay', file, '--send', '--json']);
    assert.equal(code, 0);
    const ids = (spans) => spans.map(({ spanId }) => spanId).sort();
    assert.deepEqual(ids(receiver.spans()), ids(spansIn(stdout)));
    assertTrees(receiver.spans());
  });

  test('names the line that it cannot read, and prints escape sequences as text', async (t) => {
    const machine = newMachine(t);
    const line = JSON.stringify(chat.tool('one', 'a', { tool_name: '\x1b[2Jwipe' }));
    fs.writeFileSync(path.join(machine.home, 'good'), `\ufeff${line}\r\n\r\n`);
    fs.writeFileSync(path.join(machine.home, 'bad'), `${line}\n{"payload":`);
    assert.match((await machine.run(['replay', 'good'])).stdout, /\ufffd\[2Jwipe/);
    assert.match((await machine.run(['replay', 'bad'])).stderr, /bad, line 2: expected/);
  });
});
