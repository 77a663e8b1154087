// Telling a bad span or a large request from an outage, and what a reply or a file can be mistaken for.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { filesIn, readIfThere, tracedMachine, write } from '../../support/machine.mjs';
import { spansIn, until } from '../../support/receiver.mjs';
import {
  age,
  droppedOn,
  failureOf,
  keepSendersAway,
  setAsideOn,
  statusOf,
  storeTurn,
  withoutSender,
  workOf,
} from '../../support/state.mjs';
import { assertSentOnce } from '../../support/traces.mjs';

const FIFTEEN_DAYS_MS = 15 * 24 * 60 * 60 * 1000;
const reset = (response) => void response.socket.resetAndDestroy();

describe('a failing request', { concurrency: 5 }, () => {
  for (const status of [500, 403]) {
    test(`one span that always gets ${status} is set aside, and the rest arrive`, async (t) => {
      const { machine, receiver } = await tracedMachine(t, {}, ({ body }) =>
        body.includes('chat-one-7.') ? status : 200,
      );
      await storeTurn(machine, { calls: 40 });
      await storeTurn(machine, { session: 'behind' });
      await until('the rest', () => receiver.spans('tool').length === 40 && setAsideOn(machine).length === 1);
      assert.match(readIfThere(setAsideOn(machine)[0]), /chat-one-7\./);
      assertSentOnce(receiver.received());
    });
  }

  test('a session whose every span is blocked holds up no other', async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, ({ body }) => (body.includes('blocked') ? 403 : 200));
    await storeTurn(machine, { session: 'blocked', calls: 30 });
    await storeTurn(machine, { session: 'behind', calls: 10 });
    await until('the other session', () => receiver.spans().length === 12);
  });

  test('large bodies that get a reset are made smaller', async (t) => {
    const answer = ({ bytes }, response) => (bytes.length > 10_000 ? reset(response) : 200);
    const { machine, receiver } = await tracedMachine(t, {}, answer);
    await storeTurn(keepSendersAway(machine), { calls: 60 });
    await machine.flush(['--timeout', '300']);
    assert.equal(receiver.spans().length, 62);
    assertSentOnce(receiver.received());
  });

  for (const status of [500, 403, 400]) {
    test(`${status} for every span sets none aside, and the newest session span is the one that stands`, async (t) => {
      const { machine, receiver } = await tracedMachine(t, {}, ({ body }) => (body.includes('spanId') ? status : 200));
      const singles = () => receiver.requests.filter(({ body }) => spansIn(body).length === 1);
      await storeTurn(machine, { calls: 20 });
      await until('a failure', () => failureOf(machine));
      await storeTurn(machine, { turn: 'two' });
      await until('single spans to be tried', () => singles().length >= 3);
      assert.deepEqual(setAsideOn(machine), []);
      receiver.answer = 200;
      await machine.flush(['--timeout', '300']);
      assert.equal(receiver.spans().length, 24);
      assertSentOnce(receiver.received());
      assert.ok(receiver.spans('session')[0].end >= Math.max(...receiver.spans('turn').map(({ end }) => end)));
    });
  }

  test('an older copy of a span that was set aside does not replace a newer one', async (t) => {
    const isFirstRoot = ({ scope, end }) => scope === 'session' && end === (isFirstRoot.end ??= end);
    const { machine, receiver } = await tracedMachine(t, {}, ({ body }) =>
      spansIn(body).some(isFirstRoot) ? 400 : 200,
    );
    await storeTurn(machine);
    await until('a span to be set aside', () => setAsideOn(machine).length === 1);
    await withoutSender(machine, () => storeTurn(machine, { turn: 'two' }));
    const flush = machine.run(['flush', '--timeout', '600']);
    t.after(() => flush.child.kill('SIGKILL'));
    await until('flush to end', () => flush.child.exitCode === 0);
    assert.deepEqual([setAsideOn(machine), receiver.spans().length], [[], 5]);
  });
});

describe('a reply of 200', { concurrency: 4 }, () => {
  const answering = (type, body) => (_, response) =>
    void response.writeHead(200, type && { 'content-type': type }).end(body);

  test('with a web page keeps the spans, whatever its content type', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_SYNC: '1' }, 401);
    await storeTurn(keepSendersAway(machine));
    for (const [type, body] of [
      [undefined, '\ufeff\r\n<!DOCTYPE html><title>Sign in</title>'],
      ['application/json', '<HTML>Blocked</HTML>'],
    ]) {
      receiver.answer = answering(type, body);
      assert.match((await machine.run(['flush'])).stderr, /3 spans still queued \(http=200 error=web-page\)/);
    }
    receiver.answer = answering('text/html; charset=utf-8', 'OK');
    await machine.flush();
  });

  test('with a partial success in snake case counts what was rejected', async (t) => {
    const answer = answering(undefined, '{"partial_success":{"rejected_spans":"2"}}');
    const { machine } = await tracedMachine(t, { FI_HOOK_SYNC: '1' }, answer);
    await storeTurn(machine);
    assert.equal(droppedOn(machine), 2);
  });
});

describe('files', { concurrency: 4 }, () => {
  test('a queue that waited fifteen days is tried before it is dropped', async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, 503);
    await storeTurn(machine);
    await until('a failure', () => failureOf(machine));
    await machine.stopSenders();
    age(machine, FIFTEEN_DAYS_MS);
    const failing = receiver.requests.length + 1;
    receiver.answer = () => (receiver.requests.length <= failing ? 503 : 200);
    await storeTurn(machine, { session: 'later' });
    await until('both sessions', () => receiver.spans().length === 6);
    assert.equal(droppedOn(machine), 0);
  });

  test('what an abandoned route held is counted, as is an empty event, and the old code cache goes', async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, 503);
    await storeTurn(machine);
    await until('a failure', () => failureOf(machine));
    await withoutSender(machine, () => storeTurn(machine, { turn: 'two' }));
    const cache = write(path.join(machine.state, 'v1/code/hook-0f3a'), 'compiled');
    const abandoned = workOf(machine);
    age(machine, FIFTEEN_DAYS_MS);

    receiver.answer = 200;
    const env = { FI_API_KEY: 'another' };
    await storeTurn(machine, { session: 'other' }, env);
    await until('the other account', () => receiver.spans().length === 3);
    assert.deepEqual([droppedOn(machine), fs.existsSync(path.dirname(cache))], [3 + 1, false]);
    assert.deepEqual(filesIn(path.join(abandoned, 'inbox')), []);

    const [inUse] = filesIn(machine.state).filter((file) => /\/work\/.*\/sessions\//.test(file));
    fs.utimesSync(write(path.join(inUse, '../../inbox/1-1-1.json'), ''), 1, 1);
    await machine.flush([], env);
    const { routes, notes } = await statusOf(machine, env);
    assert.equal(routes[0].dropped, 1);
    assert.match(notes.join(), /3 dropped under other settings/);
  });

  test('one that is locked for a moment is tried again', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const lockEachOnce = `
      const fs = require('node:fs');
      for (const name of ['rmSync', 'renameSync']) {
        const [real, seen] = [fs[name], new Set()];
        fs[name] = (file, ...rest) => {
          if (!seen.delete(file) && seen.add(file)) throw Object.assign(new Error('locked'), { code: 'EPERM' });
          return real(file, ...rest);
        };
      }`;
    await storeTurn(machine, {}, machine.preload('locks', lockEachOnce));
    await until('the turn', () => receiver.spans('turn').length === 1);
    await machine.flush();
    assertSentOnce(receiver.received());
    assert.equal((await statusOf(machine)).routes[0].lastError, undefined);
  });

  test('a dump or log file that holds something else is left as it is, and spans still arrive', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_SYNC: '1' });
    const text = '#!/bin/sh\necho mine\n';
    const script = write(path.join(machine.home, 'build.sh'), text, 0o755);
    await storeTurn(machine, {}, { FI_HOOK_DUMP_FILE: script, FI_HOOK_LOG_FILE: '~/log' });
    assert.match(readIfThere(path.join(machine.home, 'log')), /build\.sh is not a dump/);
    const env = { FI_HOOK_DUMP_FILE: script, FI_HOOK_LOG_FILE: script };
    await storeTurn(machine, { turn: 'two' }, env);
    assert.match(
      (await statusOf(machine, env)).problems.join(),
      /DUMP_FILE: .*build\.sh is not.*LOG_FILE: .*build\.sh is not/,
    );
    assert.deepEqual([readIfThere(script), fs.statSync(script).mode & 0o777], [text, 0o755]);
    assert.equal(receiver.spans('turn').length, 2);
  });
});
