import assert from 'node:assert/strict';
import { test } from 'node:test';
import { replayRows, testRecorded } from '../support/replays.mjs';
import { ofScope, recording } from '../support/traces.mjs';

testRecorded('kilo', '.config/kilo/plugins/hook-to-otlp.js');

test("a notebook's cells are file content", async (t) => {
  const text = JSON.stringify(recording('kilo', 'subagent').rows).replaceAll('"tool":"read"', '"tool":"notebook_read"');
  for (const kind of ['tool-output', 'files']) {
    const spans = await replayRows(t, 'kilo', JSON.parse(text), { FI_HOOK_CAPTURE_CONTENT: kind });
    const { attributes } = spans.find(({ name }) => name === 'notebook_read');
    assert.equal(/hello world/.test(attributes['output.value']), kind === 'files');
  }
});

test("Kilo's progress line is neither the model's text nor its first token", async (t) => {
  const { rows } = recording('kilo', 'subagent');
  const index = rows.findIndex(({ payload }) => payload.event?.properties.part?.type === 'step-start');
  const progress = structuredClone(rows[index]);
  const part = { id: 'progress', type: 'text', synthetic: true, text: 'Initializing snapshot' };
  Object.assign(progress.payload.event.properties.part, part);
  const firstCall = async (played) =>
    ofScope(await replayRows(t, 'kilo', played, { FI_HOOK_CAPTURE_CONTENT: 'responses' }), 'llm')[0].attributes;
  assert.deepEqual(await firstCall(rows.toSpliced(index, 0, progress)), await firstCall(rows));
});
