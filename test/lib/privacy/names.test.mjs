// Names are sent whatever the content settings, so none may carry a path, an account or a file.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { newMachine, write } from '../../support/machine.mjs';
import { current, spansIn } from '../../support/receiver.mjs';

const chat = cursorSession();

async function replay(t, rows, settings) {
  const machine = newMachine(t, settings);
  const lines = rows.map((row, index) => JSON.stringify({ t_ms: index * 100, ...row }));
  const { stdout } = await machine.run([
    'replay',
    '--json',
    write(path.join(machine.home, 'a.jsonl'), lines.join('\n')),
  ]);
  const spans = current(spansIn(stdout)).sort((a, b) => a.end - b.end);
  return {
    stdout,
    values: (scope, key) => spans.filter((span) => span.scope === scope).map((span) => span.attributes[key]),
  };
}

test("a model's name loses its folder and its account", async (t) => {
  const names = {
    '/home/alice/models/qwen3.gguf': 'qwen3.gguf',
    'C:\\Users\\alice\\models\\qwen3': 'qwen3',
    '~/alice/qwen3/': 'qwen3',
    'openai//Users/alice/qwen3': 'qwen3',
    'https://alice:x@models.example.com/qwen3?key=alice': 'qwen3',
    'arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-opus-4-7-v1:0':
      'arn:aws:bedrock:us-east-1::inference-profile/us.anthropic.claude-opus-4-7-v1:0',
    'bedrock/arn%3Aaws%3Abedrock%3Aus-east-1%3A123456789012%3Ap%2Fx':
      'bedrock/arn%3Aaws%3Abedrock%3Aus-east-1%3A%3Ap%2Fx',
    'projects/alice/locations/global/publishers/google/models/gemini-3-pro': 'publishers/google/models/gemini-3-pro',
    'anthropic/claude-opus-4.7': 'anthropic/claude-opus-4.7',
    'qwen3:8b': 'qwen3:8b',
  };
  const rows = Object.keys(names).flatMap((model, turn) => [chat.prompt(`t${turn}`), chat.stop(`t${turn}`, { model })]);
  const { stdout, values } = await replay(t, rows);
  assert.deepEqual(values('turn', 'gen_ai.request.model'), Object.values(names));
  assert.doesNotMatch(stdout, /alice|123456789012/);
});

test("only a skill's folder is sent as a skill", async (t) => {
  const commands = {
    'cat ~/.cursor/skills-cursor/canvas/SKILL.md': 'canvas',
    'python .agents/skills/pdf/scripts/fill.py': 'pdf',
    'type C:\\work\\skills\\review\\SKILL.md': 'review',
    'sh ~/skills-audit/acme-merger/scripts/run.sh': undefined,
    'cat ~/skills-audit/acme-merger/SKILL.md': undefined,
    'sh ~/work/skills/acme-merger/scripts/run.sh': undefined,
  };
  const calls = Object.keys(commands).map((command, id) => chat.tool('one', `c${id}`, { tool_input: { command } }));
  const { values } = await replay(t, [chat.prompt('one'), ...calls, chat.stop('one')]);
  assert.deepEqual(values('tool', 'coding_agent.skill'), Object.values(commands));
});

test("a Cursor file tool's error is of the files kind, and a result's size needs no content", async (t) => {
  const failure = (id, tool_name, error_message) =>
    chat.row('postToolUseFailure', 'one', { tool_name, tool_use_id: id, tool_input: {}, error_message });
  const rows = [
    chat.prompt('one'),
    failure('a', 'StrReplace', 'no match in: the body'),
    failure('b', 'Shell', 'Command failed with exit code 3'),
    chat.row('subagentStop', 'one', { subagent_id: 's', status: 'error', error_message: 'out of budget' }),
    chat.stop('one'),
  ];
  const { stdout, values } = await replay(t, rows, { FI_HOOK_CAPTURE_CONTENT: 'tool-output,responses' });
  assert.doesNotMatch(stdout, /the body/);
  assert.match(stdout, /out of budget/);
  assert.deepEqual(values('tool', 'process.exit.code'), [undefined, 3]);
  assert.deepEqual((await replay(t, rows)).values('tool', 'coding_agent.tool.result_chars'), [21, 31]);
  assert.match((await replay(t, rows, { FI_HOOK_CAPTURE_CONTENT: 'files' })).stdout, /the body/);
});
