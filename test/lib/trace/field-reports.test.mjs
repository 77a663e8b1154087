// What has gone wrong for people who trace agents with other tools. The reports that other files cover:
//
//   a failed upload leaves no sign               delivery (401), status (what is queued)
//   the reply is written after Stop              transcripts (waits for a reply)
//   an interrupt fires no stop                   cursor (the next prompt closes a turn), the interrupt recordings
//   headless runs have no prompt or tokens       cursor (headless)
//   byte order marks, and no roots               hook (two BOMs)
//   generic and specific hooks make two spans    cursor (recordings, all hooks)
//   Cursor runs Claude Code's hooks              claude-code (Cursor's payload is traced once)
//   milliseconds taken for seconds               cursor (durations)
//   rows share a message id; a turn stops twice  the claude-code recordings, transcripts (another hook refuses the stop)
//   the root waits for a session end             cursor (finished spans arrive)
//   subagents that outlive their turn, report
//     under their own id, or never stop          cursor (subagent, subagent-legacy), the subagent-background recordings
//   a gate gets no valid answer                  hook (bad input, off means off)
//   PowerShell cannot parse the command          soak/shells (pwsh)
//   one session or repository cannot be left out hook (off means off), workspace, status (says why)
//   no parent trace is accepted                  turn-scope (FI_HOOK_TRACEPARENT, TRACEPARENT)
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { EMIT, execute, tracedMachine } from '../../support/machine.mjs';
import { until } from '../../support/receiver.mjs';
import { assertTrees, parentOf, sumOf } from '../../support/traces.mjs';

const chat = cursorSession();

describe('field reports', { concurrency: 2 }, () => {
  test("a host that kills the session end hook's process group loses no finished turn", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const rows = [...chat.turn('one'), chat.end()].map(({ payload }) => JSON.stringify(payload));
    const script = 'for row; do printf %s "$row" | node "$EMIT" cursor; done; kill -KILL 0';
    await execute('sh', ['-c', script, 'sh', ...rows], { env: { ...machine.env, EMIT }, detached: true });
    await until('the end', () => receiver.spans('session')[0]?.attributes['cursor.session.reason']);
    await until('the turn', () => receiver.spans().length === 3);
    assertTrees(receiver.spans());
  });

  test('cached tokens are part of the input, counted once, under the keys that the backend reads', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const tokens = { input_tokens: 30000, output_tokens: 7, cache_write_tokens: 29990 };
    const rows = [chat.prompt('one'), chat.row('afterAgentResponse', 'one', tokens), chat.stop('one', tokens)];
    await machine.play('cursor', rows);
    await machine.flush();
    const keys = ['prompt', 'prompt_details.cache_write', 'total'];
    assert.deepEqual(
      keys.map((key) => sumOf(receiver.spans(), `llm.token_count.${key}`)),
      [30000, 29990, 30007],
    );
  });

  test('a subagent that never stops is incomplete, with our own count of its tools', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const child = cursorSession('child', { transcript_path: null, parent_tool_call_id: 'task' });
    const start = chat.row('subagentStart', 'chat-1', { subagent_id: 'task' });
    const late = [child.tool('g', 'a'), child.tool('g', 'b')];
    await machine.play('cursor', [chat.prompt('one'), start, chat.stop('one'), ...late]);
    await machine.flush(['--all']);
    const [{ attributes }] = receiver.spans('subagent');
    assert.deepEqual([attributes['coding_agent.incomplete'], attributes['cursor.subagent.tool_call_count']], [true, 2]);
  });

  test("calls with every id empty join their workspace's open turn, each once", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const elsewhere = cursorSession('chat-2', { workspace_roots: ['/home/dev/other'] });
    const lost = [8, 8, 9.5].map((duration) => cursorSession('').tool('', '', { duration }));
    await machine.play('cursor', [chat.prompt('one'), elsewhere.prompt('two'), ...lost, chat.stop('one')]);
    await machine.flush(['--all']);
    assertTrees(receiver.spans(), 2);
    assert.deepEqual(
      receiver.spans('tool').map((tool) => parentOf(receiver.spans(), tool).attributes['coding_agent.turn.id']),
      ['one', 'one'],
    );
  });
});
