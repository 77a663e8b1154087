// released/open-turn-v1.json is a Claude Code turn as state format 1 held it: a finished subagent whose file had been
// let go, two calls that were sent, a reply that was still open, and rows that had not been read.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { claudeSession } from '../../support/claude-code.mjs';
import { storedCopies } from '../../support/history.mjs';
import { filesIn, newMachine, ROOT, write } from '../../support/machine.mjs';
import { current } from '../../support/receiver.mjs';
import { assertSentOnce, assertTrees, ofScope } from '../../support/traces.mjs';
import { outcomeOf } from '../../support/truth.mjs';

test('a turn that an earlier release left open finishes whole', async (t) => {
  const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local', FI_HOOK_SYNC: '1' });
  const chat = claudeSession(machine);
  await chat.hook('SessionStart');
  const folder = path.dirname(filesIn(machine.state).find((file) => file.includes('/sessions/')));
  const { savedAt, state, files } = JSON.parse(fs.readFileSync(path.join(ROOT, 'test/released/open-turn-v1.json')));
  const shift = Date.now() - savedAt;
  const moved = (text) =>
    text
      .replaceAll('/home/dev', machine.home)
      .replace(/(?<=:)\d{13}\b/g, (time) => Number(time) + shift)
      .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) + shift).toISOString());
  for (const [name, text] of Object.entries(state)) write(path.join(folder, name), moved(text));
  for (const [name, text] of Object.entries(files)) write(path.join(machine.home, name), moved(text));

  chat.append(chat.result('one', 'c'));
  await chat.stop('one');
  await chat.hook('SessionEnd', 'one');
  await machine.flush();
  assertSentOnce(storedCopies(machine));
  const spans = current(storedCopies(machine));
  assertTrees(spans);
  const calls = ofScope(spans, 'llm').map(({ attributes }) => attributes['gen_ai.response.id']);
  assert.deepEqual(calls.sort(), ['answer-one', 'ask-a', 'ask-b', 'ask-c', 'found']);
  assert.deepEqual(spans.filter(({ parentSpanId }) => parentSpanId).map(outcomeOf), Array(10).fill('ok'));
  assert.equal(ofScope(spans, 'turn')[0].attributes['claude_code.usage.input_tokens'], 50);
});
