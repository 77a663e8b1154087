import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tracedMachine } from '../../support/machine.mjs';
import { until } from '../../support/receiver.mjs';
import { keepSendersAway, storeTurn } from '../../support/state.mjs';
import { assertSentOnce } from '../../support/traces.mjs';

/** Stores a turn with no sender, and returns once the request of `flush` has got `answer`. */
async function flushing(t, answer) {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: '120' }, () => answer);
  await storeTurn(keepSendersAway(machine));
  delete machine.env.NODE_OPTIONS;
  const flush = machine.run(['flush', '--timeout', '600']);
  t.after(() => flush.child.kill('SIGKILL'));
  await until("flush's request", () => receiver.requests.length > 0);
  return { machine, receiver, flush };
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} during flush leaves a sender that delivers the queue`, async (t) => {
    const { receiver, flush } = await flushing(t, 503);
    flush.child.kill(signal);
    await flush;
    assert.equal(flush.child.signalCode, signal);
    receiver.answer = 200;
    await until('the turn', () => receiver.spans('turn').length === 1);
  });
}

test('a signal lets a request under way end, so that no span is sent twice', async (t) => {
  let reply;
  const { machine, receiver, flush } = await flushing(t, new Promise((resolve) => (reply = resolve)));
  receiver.answer = 200;
  flush.child.kill('SIGINT');
  reply(200);
  await flush;
  await machine.flush();
  assert.equal(receiver.spans('turn').length, 1);
  assertSentOnce(receiver.received());
});

test('a second signal does not wait for the reply, and leaves a sender too', async (t) => {
  const { receiver, flush } = await flushing(t, undefined);
  receiver.answer = 200;
  flush.child.kill('SIGINT');
  flush.child.kill('SIGTERM');
  await until('the turn', () => receiver.spans('turn').length === 1);
  assert.equal((await flush).code, null);
});
