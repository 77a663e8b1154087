import assert from 'node:assert/strict';
import { test } from 'node:test';
import { replayed, valuesOf } from '../support/recorded.mjs';
import { replayRows, testMarkers, testRecorded } from '../support/replays.mjs';
import { ofScope, recording } from '../support/traces.mjs';

testRecorded('cline', '.cline/plugins/hook-to-otlp.js');

// A marker has to be inside the prompt's wrapper.
const unwrapped = JSON.parse(JSON.stringify(recording('cline', 'basic').rows).replace('</user_input>', ''));

testMarkers('cline', unwrapped, (keys, { toolCall, message }) => {
  if (keys === 'response') return 'responses';
  if (keys.endsWith('.text')) return message.role === 'user' ? 'prompts' : 'responses';
  if (keys.includes('.input.')) return /_text$/.test(keys) ? 'files' : 'tool-input';
  if (keys.includes('.output.')) return toolCall.toolName === 'run_commands' ? 'tool-output' : 'files';
  return /^(cwd|root)$/.test(keys) ? 'never' : undefined;
});

test('a call fails if any one of its commands does', async (t) => {
  const { rows } = recording('cline', 'failing');
  const { output } = rows.find(({ event }) => event === 'tool-finished').payload.message.content[0];
  output.unshift({ query: 'true', result: '', success: true });
  const [call] = ofScope(await replayRows(t, 'cline', rows), 'tool');
  assert.deepEqual([call.failed, call.attributes['process.exit.code']], [true, 3]);
});

test('a prompt is what the user typed', async (t) => {
  const spans = await replayed(t, 'cline', 'basic', { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
  assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'input.value'), ['Greet, then update the notes.']);
});
