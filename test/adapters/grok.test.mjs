import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { succeed } from '../support/installed.mjs';
import { newMachine, tracedMachine, write } from '../support/machine.mjs';
import { loadRecording } from '../support/playback.mjs';
import { current, spansIn } from '../support/receiver.mjs';
import { replayed, valuesOf } from '../support/recorded.mjs';
import { replayRows, testMarkers, testRecorded } from '../support/replays.mjs';
import { ofScope, parentOf, recording } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

testRecorded('grok', '.grok/hooks/hook-to-otlp.json');

testMarkers('grok', recording('grok', 'basic').rows, (keys, { toolName }) => {
  if (keys === 'prompt') return 'prompts';
  if (keys === 'lastAssistantMessage') return 'responses';
  if (keys.startsWith('toolInput.')) return keys.endsWith('_string') ? 'files' : 'tool-input';
  if (keys === 'toolResult.type') return undefined;
  if (keys.startsWith('toolResult.')) return toolName === 'run_terminal_command' ? 'tool-output' : 'files';
  return /^(cwd|workspaceRoot|tool_.*)$/.test(keys) ? 'never' : undefined;
});

test('without its transcript, the hooks alone show which calls failed', async (t) => {
  const spans = await replayRows(t, 'grok', recording('grok', 'failing').rows, { FI_HOOK_TRANSCRIPTS: '0' });
  assert.deepEqual(ofScope(spans, 'tool').map(outcomeOf), ['failed', 'failed', 'ok', 'failed']);
  assert.deepEqual(ofScope(spans, 'turn').map(outcomeOf), ['ok']);
});

test("a search is text, a background command has its code, and the turn that it wakes is not the user's", async (t) => {
  const spans = await replayed(t, 'grok', 'background', { FI_HOOK_CAPTURE_CONTENT: 'prompts,tool-output' });
  const [, found, command] = ofScope(spans, 'tool');
  assert.match(found.attributes['output.value'], /1:hello world/);
  assert.deepEqual(valuesOf(ofScope(spans, 'tool'), 'process.exit.code'), [undefined, undefined, 3]);
  assert.ok(command.end - command.start >= 2000);
  const { attributes } = ofScope(spans, 'turn')[1];
  assert.deepEqual([attributes['grok.turn.automatic'], attributes['input.value']], [true, undefined]);
});

test('no output is kept as a list of bytes, which would pass redaction', async (t) => {
  const { rows } = recording('grok', 'background');
  const [{ payload }] = rows.filter(({ event }) => event === 'PostToolUse');
  payload.toolResult = `${JSON.stringify(payload.toolResult)} [truncated]`;
  const spans = await replayRows(t, 'grok', rows, { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_TRANSCRIPTS: '0' });
  assert.doesNotMatch(valuesOf(spans, 'output.value').join(' '), /\d+,\d+,\d+/);
  assert.match(valuesOf(spans, 'output.value').join(' '), /hello world/);
});

/** The spans of a recording whose hooks or transcripts a test has changed. */
async function replayEdited(t, scenario, { hooks = (rows) => rows, transcript = (lines) => lines }) {
  const machine = newMachine(t);
  const { rows, truth, files } = loadRecording('grok', scenario);
  const save = (name, text) => write(path.join(machine.home, name), text);
  for (const [file, lines] of Object.entries(files)) save(truth.recording.files[file], transcript(lines).join(''));
  save('rows.truth.json', JSON.stringify(truth));
  const file = save(
    'rows.jsonl',
    hooks(rows)
      .map((row) => JSON.stringify(row))
      .join('\n'),
  );
  return { truth, spans: current(spansIn(await succeed(machine, ['replay', '--json', '--app', 'grok', file]))) };
}

test("a background command's end may be written before its call's", async (t) => {
  const { spans } = await replayEdited(t, 'background', {
    transcript(lines) {
      const indexOf = (word) => lines.findIndex((line) => line.includes(word));
      const [begun, ended] = ['"task_backgrounded"', '"task_completed"'].map(indexOf);
      const early = lines[ended].replace(/"agentTimestampMs":\d+/, /"agentTimestampMs":\d+/.exec(lines[begun])[0]);
      return lines.toSpliced(ended, 1).toSpliced(begun + 1, 0, early);
    },
  });
  assert.deepEqual(valuesOf(spans, 'process.exit.code').filter(Boolean), [3]);
});

test("a subagent that its turn's figures do not include has its own", async (t) => {
  // With that row gone, the turn did not start the subagent that finishes in it.
  const { spans, truth } = await replayEdited(t, 'subagent', {
    transcript: (lines) => lines.filter((line) => !line.includes('subagent_spawned')),
  });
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

test('a turn with a compaction, whose tokens are in no row, states no total', async (t) => {
  const withCompaction = (rows) => rows.toSpliced(2, 0, { ...rows[1], event: 'PostCompact' });
  const totals = [];
  for (const hooks of [undefined, withCompaction]) {
    const { spans } = await replayEdited(t, 'basic', { hooks });
    totals.push(typeof ofScope(spans, 'turn')[0].attributes['grok.usage.input_tokens']);
  }
  assert.deepEqual(totals, ['number', 'undefined']);
});
