import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import qwen from '../../adapters/qwen/index.ts';
import { tracedMachine, write } from '../support/machine.mjs';
import { replayed, testRecordings, valuesOf } from '../support/recorded.mjs';
import { assertCounts, importedSpans, savedSession } from '../support/sessions.mjs';
import { testTimed } from '../support/timed.mjs';
import { ofScope, parentOf } from '../support/traces.mjs';

// With -p an API error fires no hook.
testRecordings(qwen);
testTimed(qwen, {
  files: { user: '.qwen/settings.json', project: '.qwen/settings.json' },
  off: { disableAllHooks: true },
});

test('version 0.15 reports a failed command as a success, and it is a failure all the same', async (t) => {
  for (const FI_HOOK_TRANSCRIPTS of ['1', '0']) {
    const [{ failed, attributes }] = ofScope(
      await replayed(t, 'qwen', '0.15-failing', { FI_HOOK_TRANSCRIPTS }),
      'tool',
    );
    assert.deepEqual([failed, attributes['process.exit.code']], [true, 3]);
  }
});

test("a subagent's first model call has its task as input", async (t) => {
  const spans = await replayed(t, 'qwen', 'subagent', { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
  const first = ofScope(spans, 'llm').find((span) => parentOf(spans, span).scope === 'subagent');
  assert.equal(first.attributes['input.value'], 'Child task: inspect the notes.');
});

test('the reply to a background subagent is marked as automatic', async (t) => {
  const turns = ofScope(await replayed(t, 'qwen', 'background-subagent'), 'turn');
  assert.deepEqual(valuesOf(turns, 'qwen.turn.automatic'), [undefined, true]);
});

test('import gives retries, the first token, the window, lines, the title and the branch', async (t) => {
  const [[file, text]] = Object.entries(savedSession('qwen', 'basic').files);
  const rows = text.trim().split('\n').map(JSON.parse);
  const index = rows.findIndex((row) => row.subtype === 'ui_telemetry');
  const { uiEvent } = rows[index].systemPayload;
  const failedAt = Date.parse(uiEvent['event.timestamp']) - uiEvent.duration_ms - 25;
  const failure = { ...uiEvent, 'event.name': 'qwen-code.api_error', 'event.timestamp': new Date(failedAt) };
  rows[index + 1].contextWindowSize = 131_072;
  rows.splice(index, 0, {
    ...rows[index],
    uuid: 'failure',
    timestamp: new Date(failedAt),
    systemPayload: { uiEvent: failure },
  });
  rows.push({ ...rows.at(-1), type: 'system', subtype: 'custom_title', systemPayload: { customTitle: 'Notes' } });
  const spans = await importedSpans(t, { [file]: rows.map((row) => ({ ...row, gitBranch: 'peas' })) });

  const [{ attributes, resource }, second] = ofScope(spans, 'llm');
  const keys = ['retry.count', 'retry.wait_ms', 'time_to_first_token_ms', 'context.window_tokens'];
  assert.deepEqual(
    keys.map((key) => attributes[`coding_agent.${key}`]),
    [1, 25, uiEvent.ttft_ms, 131_072],
  );
  assert.equal(second.attributes['coding_agent.retry.count'], undefined);
  assert.deepEqual([attributes['gen_ai.provider.name'], resource['vcs.ref.head.name']], ['openai', 'peas']);
  assertCounts(spans, { turns: 1, lines: [1, 1], incomplete: 0 });
  assert.ok(!spans.some(({ failed }) => failed));
  assert.deepEqual(valuesOf(ofScope(spans, 'session'), 'coding_agent.session.title'), ['Notes']);
});

test('a background command fails when a notice says so', async (t) => {
  const [[file, text]] = Object.entries(savedSession('qwen', 'basic').files);
  const rows = text.trim().split('\n').map(JSON.parse);
  const launch = rows.find((row) => row.message?.parts[0].functionResponse?.name === 'run_shell_command');
  launch.message.parts[0].functionResponse.response.output = 'Background shell started.\nid: bg_5c\npid: 7';
  const fields = '<task-id>bg_5c</task-id><kind>shell</kind><status>failed</status><result>exited with code 3</result>';
  const message = { parts: [{ text: `<task-notification>${fields}</task-notification>` }] };
  rows.push({ ...rows.at(-1), uuid: 'notice', type: 'user', subtype: 'notification', message });
  const tools = ofScope(await importedSpans(t, { [file]: rows }), 'tool');
  assert.deepEqual(
    valuesOf(
      tools.filter(({ failed }) => failed),
      'process.exit.code',
    ),
    [3],
  );
});

test('a turn that the agent began by itself waits for rows that are written late', async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  const file = write(path.join(machine.home, '.qwen/projects/garden/chats/one.jsonl'), '');
  const common = { session_id: 'one', cwd: machine.home, transcript_path: file };
  const hook = (event, more) => machine.hook('qwen', event, { ...common, timestamp: new Date(), ...more });
  const line = (row) => `${JSON.stringify({ uuid: randomUUID(), timestamp: new Date(), ...row })}\n`;
  const uiEvent = {
    'event.name': 'api_response',
    prompt_id: 'one########0',
    input_token_count: 9,
    output_token_count: 1,
  };
  const answer = () => line({ subtype: 'ui_telemetry', systemPayload: { uiEvent } }) + line({ type: 'assistant' });
  await hook('UserPromptSubmit', { prompt: 'Dig.' });
  fs.appendFileSync(file, line({ type: 'user' }));
  let late = answer();
  await hook('Stop');
  late += line({ type: 'user', subtype: 'notification' }) + answer();
  await hook('Stop');
  await machine.flush();
  fs.appendFileSync(file, late);
  await machine.flush();
  assert.deepEqual(valuesOf(receiver.spans('turn'), 'qwen.usage.input_tokens'), [9, 9]);
});
