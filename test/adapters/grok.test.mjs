import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { succeed } from '../support/installed.mjs';
import { newMachine, tracedMachine, write } from '../support/machine.mjs';
import { loadRecording } from '../support/playback.mjs';
import { spansIn } from '../support/receiver.mjs';
import { replayRows, testMarkers, testRecorded } from '../support/replays.mjs';
import { ofScope, parentOf, recording } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

testRecorded('grok', '.grok/hooks/hook-to-otlp.json');

testMarkers('grok', recording('grok', 'basic').rows, (keys, { toolName }) => {
  if (keys === 'prompt') return 'prompts';
  if (keys === 'lastAssistantMessage') return 'responses';
  if (keys.startsWith('toolInput.')) return keys.endsWith('_string') ? 'files' : 'tool-input';
  if (keys.startsWith('toolResult.')) return toolName === 'run_terminal_command' ? 'tool-output' : 'files';
  return /^(cwd|workspaceRoot|tool_.*)$/.test(keys) ? 'never' : undefined;
});

test('without its transcript, the hooks alone show which calls failed', async (t) => {
  const spans = await replayRows(t, 'grok', recording('grok', 'failing').rows, { FI_HOOK_TRANSCRIPTS: '0' });
  assert.deepEqual(ofScope(spans, 'tool').map(outcomeOf), ['failed', 'failed', 'ok', 'failed']);
  assert.deepEqual(ofScope(spans, 'turn').map(outcomeOf), ['ok']);
});

test("a subagent that its turn's figures do not include has its own", async (t) => {
  const machine = newMachine(t);
  const { rows, truth, files } = loadRecording('grok', 'subagent');
  const save = (name, text) => write(path.join(machine.home, name), text);
  // With that row gone, the turn did not start the subagent that finishes in it.
  for (const [file, lines] of Object.entries(files)) {
    save(truth.recording.files[file], lines.filter((line) => !line.includes('subagent_spawned')).join(''));
  }
  save('rows.truth.json', JSON.stringify(truth));
  const file = save('rows.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  const spans = spansIn(await succeed(machine, ['replay', '--json', '--app', 'grok', file]));
  const own = ofScope(spans, 'llm').find((span) => parentOf(spans, span).scope === 'subagent');
  const calls = truth.modelCalls.filter(({ agent }) => agent === 'subagent-1');
  assert.equal(
    own.attributes['gen_ai.usage.input_tokens'],
    calls.reduce((sum, { usage }) => sum + usage.input, 0),
  );
});

test("its payloads make no span through Claude Code's hooks or Cursor's", async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  const [prompt, call] = recording('grok', 'basic').rows;
  await machine.hook('claude-code', prompt.event, prompt.payload);
  await machine.hook('claude-code', call.event, call.payload);
  await machine.hook('cursor', 'beforeSubmitPrompt', prompt.payload);
  await machine.hook('cursor', 'postToolUse', call.payload);
  await machine.flush(['--all']);
  assert.deepEqual(receiver.spans(), []);
  assert.doesNotMatch((await machine.run(['status'])).stdout, /session id/);
});
