import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testHookContentKinds } from '../support/content-kinds.mjs';
import { tracedMachine } from '../support/machine.mjs';
import { recording } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';
import { testWithoutIds } from '../support/without-ids.mjs';

const FILE = '.kiro/hooks/hook-to-otlp.json';
const row = (event, fields) => ({ event, payload: { session_id: 'chat', cwd: '/home/dev/project', ...fields } });

testWithoutIds('kiro', {
  files: { user: FILE, project: FILE },
  commandsIn: ({ hooks }, event) =>
    hooks.filter(({ trigger }) => trigger === event).map(({ action }) => action.command),
  toolEvent: 'PostToolUse',
});

const edit = {
  tool_name: 'str_replace',
  tool_input: { path: 'a.js', oldStr: 'a', newStr: 'b' },
  tool_response: 'diff',
};
const rows = [
  ...recording('kiro', 'basic').rows,
  row('UserPromptSubmit', { prompt: 'Edit it.' }),
  row('PostToolUse', edit),
  row('Stop', { assistant_response: 'Edited.' }),
];

testHookContentKinds('kiro', rows, (keys, { tool_name }) => {
  if (/^(session_id|hook_event_name|tool_name)$/.test(keys)) return undefined;
  if (tool_name && tool_name !== 'execute_bash' && /^tool_(?!input\.path)/.test(keys)) return 'files';
  const kinds = {
    prompt: 'prompts',
    assistant_response: 'responses',
    tool_input: 'tool-input',
    tool_response: 'tool-output',
  };
  return kinds[keys.split('.')[0]] ?? 'never';
});

test("CLI 2's spellings, MCP tools, stated outcomes and calls that end together", async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  await machine.play('kiro', [row('agentSpawn'), row('userPromptSubmit', { prompt: 'Query.' })]);
  const results = [{ success: true }, { success: false }, { items: [] }];
  const ends = results.map((tool_response) => row('postToolUse', { tool_name: '@db/query', tool_response }));
  await Promise.all(ends.map((end) => machine.play('kiro', [end])));
  await machine.play('kiro', [row('stop')]);
  await machine.flush();
  assert.deepEqual(receiver.spans('turn').map(outcomeOf), ['ok']);
  assert.deepEqual(receiver.spans('tool').map(outcomeOf).sort(), ['failed', 'ok', 'unknown']);
  assert.ok(receiver.spans('tool').every(({ attributes }) => attributes['coding_agent.mcp.server'] === 'db'));
});

test("CLI 2's runs with no session id are a session each, and a command's code is its outcome", async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  const bare = (event, fields) => row(event, { ...fields, session_id: undefined });
  for (const exit_status of ['0', '3']) {
    const tool_response = { success: true, result: [{ exit_status, stdout: '' }] };
    await machine.play('kiro', [
      bare('agentSpawn'),
      bare('userPromptSubmit', { prompt: 'Run it.' }),
      bare('postToolUse', { tool_name: 'execute_bash', tool_response }),
      bare('stop'),
    ]);
  }
  await machine.flush();
  const tools = receiver.spans('tool');
  assert.deepEqual(receiver.spans('turn').map(outcomeOf), ['ok', 'ok']);
  assert.deepEqual(tools.map(outcomeOf), ['ok', 'failed']);
  assert.equal(tools[1].attributes['process.exit.code'], 3);
  assert.notEqual(tools[0].traceId, tools[1].traceId);
});
