import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, test } from 'node:test';
import { machineFor, replay } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { until } from '../../support/receiver.mjs';
import { above, assertTrees, ofScope, recording, scenariosOf, sumOf } from '../../support/traces.mjs';

const INPUT = 'gen_ai.usage.input_tokens';
const CALLER = { traceId: '0af7651916cd43dd8448eb211c80319c', spanId: 'b7ad6b7169203331' };
const TRACEPARENT = `00-${CALLER.traceId}-${CALLER.spanId}-01`;
const chat = cursorSession();

async function twoTurns(t, settings) {
  const { machine, receiver } = await machineFor(t, 'otlp', settings);
  await machine.play('cursor', [...chat.turn('first'), ...chat.turn('second')]);
  await machine.flush();
  return receiver.received().sort((a, b) => a.end - b.end);
}

describe('a trace for each turn', { concurrency: 3 }, () => {
  for (const scenario of scenariosOf('cursor')) {
    test(`${scenario}: each span is sent once, under its turn, with the tokens counted once`, async (t) => {
      const { machine, receiver } = await machineFor(t, 'otlp');
      await replay(machine, scenario);
      const { truth } = recording('cursor', scenario);
      const spans = receiver.received();
      assertTrees(spans, truth.turns);
      assert.equal(ofScope(spans, 'turn').length, truth.turns);
      assert.equal(ofScope(spans, 'tool').length, truth.tools.length + (truth.detail.optional_tools?.length ?? 0));
      assert.equal(sumOf(spans, INPUT), truth.tokens?.input_tokens ?? 0);
      assert.ok(spans.every(({ attributes }) => attributes['session.id'] === truth.detail.session_id));
    });
  }

  test('Future AGI gets the tokens on the turn alone', async (t) => {
    const { machine, receiver } = await machineFor(t, 'futureagi', { FI_HOOK_TRACE_SCOPE: 'turn' });
    await replay(machine, 'subagent');
    const counted = receiver.received().filter(({ attributes }) => INPUT in attributes);
    assert.deepEqual(
      counted.sort((a, b) => a.end - b.end).map((span) => [span.parentSpanId, span.attributes[INPUT]]),
      recording('cursor', 'subagent').truth.detail.turns.map(({ tokens }) => [undefined, tokens.input_tokens]),
    );
  });

  test('a turn that never stops still gets its root, once', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp');
    await machine.play('cursor', [chat.prompt('lost'), chat.tool('lost', 'call')]);
    await machine.flush(['--all']);
    await machine.play('cursor', [chat.stop('lost')]);
    await machine.flush(['--all']);
    assertTrees(receiver.received());
    assert.equal(receiver.spans('turn')[0].attributes['coding_agent.incomplete'], true);
  });

  test('work that ends after its turn was sent joins that turn', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp');
    const subagent = { subagent_id: 'late', subagent_type: 'explore', status: 'completed' };
    await machine.play('cursor', [chat.prompt('one'), chat.row('subagentStart', 'one', subagent), chat.stop('one')]);
    await until('the turn', () => receiver.spans('turn').length > 0);
    await machine.play('cursor', [chat.row('subagentStop', 'chat-1', subagent)]);
    await machine.flush();
    const spans = receiver.received();
    assertTrees(spans);
    assert.equal(above(spans, ofScope(spans, 'subagent')[0], 'turn').attributes['coding_agent.turn.id'], 'one');
  });
});

describe('a turn with background work', { concurrency: 3 }, () => {
  const row = (event, fields) => ({
    event,
    payload: {
      session_id: 'chat',
      prompt_id: 'first',
      transcript_path: '/nowhere/.claude/projects/p/chat.jsonl',
      ...fields,
    },
  });
  const helper = { agent_id: 'helper', agent_type: 'Explore' };
  const untilStop = [row('UserPromptSubmit'), row('SubagentStart', helper), row('Stop')];
  const nextTurn = ['UserPromptSubmit', 'Stop'].map((event) => row(event, { prompt_id: 'second' }));
  const turnIds = (receiver) => receiver.spans('turn').map(({ attributes }) => attributes['coding_agent.turn.id']);

  test('waits for the last stop, and holds up neither the next turn nor flush', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp');
    await machine.play('claude-code', [...untilStop, ...nextTurn]);
    await machine.flush();
    assert.deepEqual(turnIds(receiver), ['second']);

    const call = row('PostToolUse', { ...helper, tool_name: 'Bash', tool_use_id: 'call' });
    await machine.play('claude-code', [call, row('SubagentStop', helper)]);
    await until('the first turn', () => turnIds(receiver).includes('first'));
    const spans = receiver.received();
    assertTrees(spans, 2);
    const [tool] = ofScope(spans, 'tool');
    assert.equal(above(spans, tool, 'turn').attributes['coding_agent.turn.id'], 'first');
    assert.equal(above(spans, tool, 'subagent').attributes['coding_agent.incomplete'], undefined);
  });

  test('does not hold up a hook under FI_HOOK_SYNC, and is sent if the session ends first', async (t) => {
    const { machine, receiver } = await machineFor(t, 'otlp', { FI_HOOK_SYNC: '1', FI_HOOK_TIMEOUT: '600' });
    let played = false;
    const playing = machine.play('claude-code', untilStop).finally(() => (played = true));
    await until('the hooks to exit', () => played);
    await playing;
    assert.deepEqual(receiver.received(), []);
    await machine.play('claude-code', [row('SessionEnd')]);
    assertTrees(receiver.received());
    assert.equal(receiver.spans('subagent')[0].attributes['coding_agent.incomplete'], true);
  });
});

describe("joining a caller's trace", { concurrency: 3 }, () => {
  test('FI_HOOK_TRACEPARENT puts the turns under its span', async (t) => {
    const spans = await twoTurns(t, { FI_HOOK_TRACEPARENT: TRACEPARENT });
    assert.deepEqual([...new Set(spans.map(({ traceId }) => traceId))], [CALLER.traceId]);
    assert.deepEqual(
      ofScope(spans, 'turn').map(({ parentSpanId }) => parentSpanId),
      [CALLER.spanId, CALLER.spanId],
    );
  });

  test('TRACEPARENT becomes a link on each turn', async (t) => {
    const spans = await twoTurns(t, { TRACEPARENT });
    assertTrees(spans, 2);
    for (const { scope, links } of spans) assert.deepEqual(links, scope === 'turn' ? [CALLER] : undefined);
  });

  test('FI_HOOK_TRACE_SEED gives turn N the hash of seed:N', async (t) => {
    const spans = await twoTurns(t, { FI_HOOK_TRACE_SEED: 'build-é7' });
    assertTrees(spans, 2);
    assert.deepEqual(
      ofScope(spans, 'turn').map(({ traceId }) => traceId),
      [1, 2].map((turn) => createHash('sha256').update(`build-é7:${turn}`).digest('hex').slice(0, 32)),
    );
  });
});
