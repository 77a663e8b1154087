import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testHookContentKinds } from '../support/content-kinds.mjs';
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
