import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { hooksHaveEnded, succeed } from '../support/installed.mjs';
import { tracedMachine, write } from '../support/machine.mjs';
import { replayed, valuesOf } from '../support/recorded.mjs';
import { replayRows, testMarkers, testRecorded } from '../support/replays.mjs';
import { ofScope, recording } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

testRecorded('cline', '.cline/plugins/hook-to-otlp.js');

// A marker has to be inside the prompt's wrapper.
const unwrapped = JSON.parse(JSON.stringify(recording('cline', 'basic').rows).replace('</user_input>', ''));

testMarkers('cline', unwrapped, (keys, { results, message }) => {
  if (keys === 'response') return 'responses';
  if (keys.endsWith('.text')) return message.role === 'user' ? 'prompts' : 'responses';
  if (keys.includes('.input.')) return /_text$/.test(keys) ? 'files' : 'tool-input';
  if (keys.includes('.output.')) return results[0].content[0].toolName === 'run_commands' ? 'tool-output' : 'files';
  return /^(cwd|root)$/.test(keys) ? 'never' : undefined;
});

test('a call fails if any one of its commands does', async (t) => {
  const { rows } = recording('cline', 'failing');
  const { output } = rows.find(({ payload }) => payload.results?.length).payload.results[0].content[0];
  output.unshift({ query: 'true', result: '', success: true });
  const [call] = ofScope(await replayRows(t, 'cline', rows), 'tool');
  assert.deepEqual([call.failed, call.attributes['process.exit.code']], [true, 3]);
});

test('a prompt is what the user typed', async (t) => {
  const spans = await replayed(t, 'cline', 'basic', { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
  assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'input.value'), ['Greet, then update the notes.']);
});

test('a call starts when the one before it ends, but subagents start together', async (t) => {
  const { rows } = recording('cline', 'basic');
  const [asking, next] = rows.filter(({ event }) => event === 'afterModel').map(({ payload }) => payload);
  const askedAt = asking.message.createdAt;
  const calls = ['run_commands', 'spawn_agent', 'spawn_agent', 'search_codebase'].map((toolName, index) => ({
    toolName,
    toolCallId: `call${index}`,
  }));
  asking.message.content = calls.map((call) => ({ ...call, type: 'tool-call' }));
  next.results = calls.map((call, index) => ({
    content: [{ ...call, type: 'tool-result' }],
    createdAt: askedAt + index + 1,
  }));
  const spans = await replayRows(t, 'cline', rows);
  const [reply, nextReply] = ofScope(spans, 'llm');
  const sinceReply = (time) => Math.round(Number(time - reply.end));
  const times = ofScope(spans, 'tool').map(({ start, end }) => `${sinceReply(start)}-${sinceReply(end)}`);
  assert.deepEqual(times.slice(0, 4).sort(), ['0-1', '1-2', '1-3', '3-4']);
  assert.equal(sinceReply(nextReply.start), 4);
});

test('a tool that the provider ran has its outcome', async (t) => {
  const { rows } = recording('cline', 'basic');
  const modelToolActivities = [{ toolCallId: 'search', toolName: 'web_search', output: 'No.', isError: true }];
  rows.find(({ event }) => event === 'afterModel').payload.message.metadata = { modelToolActivities };
  const failed = ofScope(await replayRows(t, 'cline', rows), 'tool').filter((call) => call.failed);
  assert.deepEqual(valuesOf(failed, 'gen_ai.tool.name'), ['web_search']);
});

test("a failed run does not take an earlier run's answer", async (t) => {
  const { rows } = recording('cline', 'basic');
  Object.assign(rows.at(-1).payload, { status: 'failed', response: 'An earlier answer.' });
  const spans = await replayRows(t, 'cline', rows, { FI_HOOK_CAPTURE_CONTENT: 'responses' });
  assert.deepEqual(ofScope(spans, 'turn').map(outcomeOf), ['error']);
  assert.doesNotMatch(JSON.stringify(spans), /An earlier answer/);
});

test('a run goes on when Cline has restarted the plugin during a call', async (t) => {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_DESTINATION: 'futureagi' });
  await succeed(machine, ['install', 'cline']);
  write(path.join(machine.home, 'package.json'), '{"type":"module"}');
  const host = `import plugin from './.cline/plugins/hook-to-otlp.js';
    let dispose;
    await plugin.setup({}, { session: { sessionId: 'one' }, cwd: process.cwd(), onDispose: (action) => (dispose = action) });
    for (const [hook, argument] of JSON.parse(process.argv[1])) await plugin.hooks[hook](argument);
    await dispose();`;
  const runPlugin = async (...calls) => {
    await machine.exec(process.execPath, ['--input-type=module', '-e', host, JSON.stringify(calls)]);
    await hooksHaveEnded(machine);
    await machine.flush();
  };
  const call = { toolCallId: 'call', toolName: 'run_commands' };
  const message = (role, id, ...content) => ({ role, id, content, createdAt: Date.now(), metrics: { inputTokens: 9 } });
  const after = (...messages) => ({ snapshot: { runId: 'run', agentId: 'lead', messages } });

  const asking = message('assistant', 'first', { ...call, type: 'tool-call' });
  await runPlugin(['beforeRun', after()], ['afterModel', { ...after(), assistantMessage: asking }]);
  const [result, answer] = [message('tool', 'result', { ...call, type: 'tool-result' }), message('assistant', 'last')];
  await runPlugin(
    ['afterModel', { ...after(asking, result), assistantMessage: answer }],
    ['afterRun', { ...after(asking, result, answer), result: { status: 'completed' } }],
  );
  assert.deepEqual(
    ['turn', 'tool', 'llm'].map((scope) => receiver.spans(scope).map(outcomeOf)),
    [['ok'], ['ok'], ['ok', 'ok']],
  );
  assert.deepEqual(valuesOf(receiver.spans('turn'), 'cline.usage.input_tokens'), [18]);
});
