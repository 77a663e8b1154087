// What a released script stored has to open whole. released/v1.json is a home folder as version 0.1.0 left it, with
// the collector down: an ended session, and a live one with a turn queued, a turn open and an event in the inbox.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fingerprint } from '../../../lib/system/fingerprint.ts';
import { KEY, settingsFor } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { newMachine, ROOT, write } from '../../support/machine.mjs';
import { current, startReceiver, until } from '../../support/receiver.mjs';
import { keepSendersAway } from '../../support/state.mjs';

/** A route's folder is named after its endpoint and account, and the endpoint's port is new in each test. */
const ACCOUNTS = {
  futureagi: (url) => `${url}/tracer/v1/traces ${KEY}`,
  otlp: (url) => `${url}/v1/traces [[["authorization","Bearer ${KEY}"]],null]`,
};

async function upgradedMachine(t, name = 'futureagi') {
  const [machine, receiver] = [newMachine(t, { FI_HOOK_CAPTURE_CONTENT: 'prompts' }), await startReceiver(t)];
  machine.writeSettings(settingsFor(name, receiver.url));
  const { savedAt, files } = JSON.parse(fs.readFileSync(path.join(ROOT, 'test/released/v1.json'), 'utf8'));
  // A queue expires, so its times move to the present.
  const shift = Date.now() - savedAt;
  const moved = (text) => text.replace(/(?<=[:/])\d{13}\b/g, (time) => Number(time) + shift);
  const route = `${name}-${fingerprint(ACCOUNTS[name](receiver.url))}`;
  for (const [file, text] of Object.entries(files)) {
    write(path.join(machine.home, moved(file).replace(/futureagi-\w+/, route)), moved(text));
  }
  return { machine, receiver };
}

test('an OTLP queue of version 1, which was named after its token, goes out with the next hook', async (t) => {
  const { machine, receiver } = await upgradedMachine(t, 'otlp');
  await machine.play('cursor', [cursorSession('live').stop('two')]);
  await until('three turns', () => receiver.spans('turn').length === 3);
});

test('state version 1 is delivered, and its open turn goes on', async (t) => {
  const { machine, receiver } = await upgradedMachine(t);
  await keepSendersAway(machine).flush();
  const live = cursorSession('live');
  await machine.play('cursor', [live.tool('two', 'b'), live.stop('two')]);
  await machine.flush();

  const children = receiver.spans().filter(({ parentSpanId }) => parentSpanId);
  const labels = children.map(({ name, attributes }) => {
    const { 'gen_ai.tool.call.id': call, 'input.value': prompt, 'gen_ai.usage.input_tokens': tokens } = attributes;
    return `${attributes['coding_agent.turn.id']} ${name} ${call ?? prompt ?? tokens}`;
  });
  assert.deepEqual(labels.sort(), [
    'one Agent response 100',
    'one Cursor turn First',
    'one Shell a',
    'two Cursor turn Second',
    'two Shell b',
    'two Shell c',
    'zero Cursor turn Hello',
    'zero Shell zero-call',
  ]);
  const ids = current(receiver.spans()).map(({ spanId }) => spanId);
  assert.ok(children.every(({ parentSpanId }) => ids.includes(parentSpanId)));
});

test('store version 1 is shown', async (t) => {
  const { machine } = await upgradedMachine(t);
  const { stdout, stderr } = await machine.run(['show', '--json']);
  assert.equal(stderr, '');
  const { sessions, tools, inputTokens, outputTokens } = JSON.parse(stdout).totals;
  assert.deepEqual(
    { sessions, tools, inputTokens, outputTokens },
    { sessions: 2, tools: 3, inputTokens: 100, outputTokens: 7 },
  );
});
