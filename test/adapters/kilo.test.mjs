import assert from 'node:assert/strict';
import { test } from 'node:test';
import { replayRows, testRecorded } from '../support/replays.mjs';
import { recording } from '../support/traces.mjs';

testRecorded('kilo', '.config/kilo/plugins/hook-to-otlp.js');

test("a notebook's cells are file content", async (t) => {
  const text = JSON.stringify(recording('kilo', 'subagent').rows).replaceAll('"tool":"read"', '"tool":"notebook_read"');
  for (const kind of ['tool-output', 'files']) {
    const spans = await replayRows(t, 'kilo', JSON.parse(text), { FI_HOOK_CAPTURE_CONTENT: kind });
    const { attributes } = spans.find(({ name }) => name === 'notebook_read');
    assert.equal(/hello world/.test(attributes['output.value']), kind === 'files');
  }
});
