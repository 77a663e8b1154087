import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cursorSession } from '../support/cursor.mjs';
import { tracedMachine } from '../support/machine.mjs';
import { spansIn, until } from '../support/receiver.mjs';
import { assertSentOnce, assertTrees } from '../support/traces.mjs';

const chat = cursorSession();

test('a large session reaches a slow collector, in bounded requests', async (t) => {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  const settings = { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_TIMEOUT: '600' };
  const { machine, receiver } = await tracedMachine(t, settings, () => opened.then(() => sleep(300, 200)));
  const text = 'lorem ipsum '.repeat(400);
  const calls = Array.from({ length: 250 }, (_, index) =>
    chat.tool('one', `call-${index}`, { tool_input: { command: text }, tool_output: text }),
  );
  await machine.play('cursor', [chat.prompt('one'), ...calls, chat.stop('one')]);
  open();
  await until('every span', () => receiver.spans().length === 252);
  assertTrees(receiver.spans());
  assertSentOnce(receiver.received());
  assert.ok(receiver.requests.every(({ body }) => spansIn(body).length < 200));
});
