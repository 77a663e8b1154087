// What a released script stored has to open whole. released/v1.json is a home folder as version 0.1.0 left it, with
// the collector down: an ended session, and a live one with a turn queued, a turn open and an event in the inbox.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { ROOT, tracedMachine, write } from '../../support/machine.mjs';
import { current } from '../../support/receiver.mjs';

async function upgradedMachine(t) {
  const traced = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
  const { savedAt, files } = JSON.parse(fs.readFileSync(path.join(ROOT, 'test/released/v1.json'), 'utf8'));
  // A queue expires, so its times move to the present.
  const shift = Date.now() - savedAt;
  const moved = (text) => text.replace(/(?<=[:/])\d{13}\b/g, (time) => Number(time) + shift);
  for (const [file, text] of Object.entries(files)) write(path.join(traced.machine.home, moved(file)), moved(text));
  return traced;
}

test('state version 1 is delivered, and its open turn goes on', async (t) => {
  const { machine, receiver } = await upgradedMachine(t);
  await machine.flush(['--adopt']);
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
