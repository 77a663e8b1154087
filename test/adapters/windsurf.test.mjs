import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { testHookContentKinds } from '../support/content-kinds.mjs';
import { tracedMachine, write } from '../support/machine.mjs';
import { replayed, valuesOf } from '../support/recorded.mjs';
import { ofScope, recording } from '../support/traces.mjs';
import { testWithoutIds } from '../support/without-ids.mjs';

testWithoutIds('windsurf', {
  files: { user: '.codeium/windsurf/hooks.json', project: '.windsurf/hooks.json' },
  commandsIn: ({ hooks }, event) => (hooks[event] ?? []).map(({ command }) => command),
  stamp: (payload) => ({ ...payload, timestamp: new Date().toISOString() }),
  toolEvent: 'post_run_command',
});

const KINDS = { user_prompt: 'prompts', response: 'responses', edits: 'files', mcp_result: 'tool-output' };

testHookContentKinds('windsurf', recording('windsurf', 'basic').rows, (keys) => {
  const [, field] = keys.split('.');
  return !field || field.endsWith('_name') ? undefined : (KINDS[field] ?? 'tool-input');
});

test('no span claims an outcome, and turns and MCP calls are named', async (t) => {
  const spans = await replayed(t, 'windsurf', 'basic');
  assert.deepEqual(
    spans.filter(({ status }) => status.code),
    [],
  );
  assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'gen_ai.request.model'), ['Claude Sonnet 4', 'Claude Sonnet 4']);
  assert.deepEqual(valuesOf(spans, 'coding_agent.mcp.server').filter(Boolean), ['tracker']);
});

test("work in a switched-off workspace is not traced when the hook runs in another one's folder", async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  const off = path.dirname(write(path.join(machine.folder, 'client/.fi-hook.env'), 'FI_HOOK_DISABLED=1\n'));
  for (const folder of [off, machine.home]) {
    const send = (event, info) => machine.hook('windsurf', event, { trajectory_id: folder, tool_info: info });
    await send('post_run_command', { command_line: 'ls', cwd: folder });
    await send('post_write_code', { file_path: path.join(folder, 'new/a.js'), edits: [] });
  }
  await machine.flush(['--all']);
  assert.deepEqual(valuesOf(receiver.spans('tool'), 'session.id'), [machine.home, machine.home]);
});
