import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, test } from 'node:test';
import cursor from '../../adapters/cursor/index.ts';
import { cursorSession, storeHooks } from '../support/cursor.mjs';
import { KEYS, tracedMachine, write } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';
import {
  above,
  assertSentOnce,
  assertTrees,
  ofScope,
  parentOf,
  recording,
  scenariosOf,
  sumOf,
} from '../support/traces.mjs';

const TOKEN_KEYS = {
  input_tokens: 'gen_ai.usage.input_tokens',
  output_tokens: 'gen_ai.usage.output_tokens',
  cache_read_tokens: 'gen_ai.usage.cache_read.input_tokens',
  cache_write_tokens: 'gen_ai.usage.cache_creation.input_tokens',
};
const { hooks } = cursor.setup({}, '');
const isRegistered = ({ event, payload }) =>
  event in hooks && new RegExp(hooks[event].matcher ?? '').test(payload.tool_name);
const DELIVERIES = {
  'registered hooks': (rows) => rows.filter(isRegistered),
  'all hooks': (rows) => rows,
  'each hook twice': (rows) => rows.flatMap((row) => [row, row]),
};

async function playHooks(t, rows) {
  const { machine, receiver } = await tracedMachine(t);
  await storeHooks(machine, rows);
  await machine.flush(['--all']);
  assertSentOnce(receiver.received());
  return receiver.spans();
}

/** The same in one process, which costs far less than one for each hook. Open work stays open. */
async function traceOf(t, rows, settings) {
  const { machine, receiver } = await tracedMachine(t, settings);
  const lines = rows.map((row, index) => JSON.stringify({ ...row, t_ms: index * 50 }));
  const file = write(`${machine.home}/hooks.jsonl`, lines.join('\n'));
  const { code, stderr } = await machine.run(['replay', '--app', 'cursor', '--send', file]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  assertSentOnce(receiver.received());
  return receiver.spans();
}

function assertMatchesTruth(spans, { detail, ...truth }) {
  assertTrees(spans);
  assert.ok(spans.every(({ attributes }) => attributes['session.id'] === detail.session_id));

  const turns = ofScope(spans, 'turn').sort((a, b) => a.end - b.end);
  assert.deepEqual(
    turns.map(({ attributes }) => [attributes['cursor.stop.status'] ?? null, attributes['cursor.usage.input_tokens']]),
    detail.turns.map(({ status, tokens }) => [status, tokens?.input_tokens]),
  );
  assert.deepEqual(
    turns.map(({ failed }) => failed),
    detail.turns.map(({ status }) => status === 'error'),
  );
  assert.ok(
    turns.every((turn) => !turn.attributes['coding_agent.incomplete'] && parentOf(spans, turn).scope === 'session'),
  );
  const turnNumber = (span) => turns.indexOf(above(spans, span, 'turn')) + 1;

  const tools = ofScope(spans, 'tool')
    .sort((a, b) => a.end - b.end)
    .map((span) => ({
      id: span.attributes['gen_ai.tool.call.id'] ?? '',
      name: span.name,
      failed: span.failed,
      turn: turnNumber(span),
      subagent: parentOf(spans, span).attributes['gen_ai.agent.id'] ?? null,
    }))
    .filter(({ id }) => !detail.optional_tools.some((optional) => optional.id === id));
  assert.deepEqual(
    tools,
    truth.tools.map((tool, index) => ({ ...tool, ...detail.tool_parents[index] })),
  );

  const byId = (a, b) => a.id.localeCompare(b.id);
  assert.deepEqual(
    ofScope(spans, 'subagent')
      .map((span) => ({
        id: span.attributes['gen_ai.agent.id'],
        turn: turnNumber(span),
        status: span.attributes['coding_agent.incomplete'] ? null : span.attributes['cursor.subagent.status'],
      }))
      .sort(byId),
    detail.subagents.map(({ id, turn, status }) => ({ id, turn, status })).sort(byId),
  );
  assert.equal(spans.filter(({ name }) => name === 'Agent thought').length, detail.thoughts);

  for (const [name, key] of Object.entries(TOKEN_KEYS)) {
    const carriers = spans.filter(({ attributes }) => key in attributes);
    assert.equal(carriers.length > 0 ? sumOf(carriers, key) : undefined, truth.tokens[name], name);
    assert.ok(carriers.every(({ scope }) => scope === 'llm'));
  }
}

describe('recordings match their truth', { concurrency: 3 }, () => {
  for (const scenario of scenariosOf('cursor')) {
    for (const [delivery, select] of Object.entries(DELIVERIES)) {
      test(`${scenario}, ${delivery}`, async (t) => {
        const { rows, truth } = recording('cursor', scenario);
        const trace = scenario.startsWith('subagent') && delivery === 'registered hooks' ? playHooks : traceOf;
        assertMatchesTruth(await trace(t, select(rows)), truth);
      });
    }
  }
  for (const scenario of ['subagent', 'subagent-legacy']) {
    test(`${scenario}: with no word of a subagent's start, its tools still nest`, async (t) => {
      const { rows, truth } = recording('cursor', scenario);
      const late = rows.filter(({ event }) => event !== 'subagentStart' && event !== 'preToolUse');
      assertMatchesTruth(await traceOf(t, late), { ...truth, detail: withLateSubagentInSession(truth.detail) });
    });
  }
});

// A background subagent that is first heard of after its turn has ended cannot be tied to that turn.
function withLateSubagentInSession(detail) {
  const unended = detail.subagents.filter(({ status }) => status === null).map(({ id }) => id);
  return {
    ...detail,
    subagents: detail.subagents.map((one) => (unended.includes(one.id) ? { ...one, turn: 0 } : one)),
    tool_parents: detail.tool_parents.map((one) => (unended.includes(one.subagent) ? { ...one, turn: 0 } : one)),
  };
}

describe('spans', { concurrency: 3 }, () => {
  const chat = cursorSession();

  test("the request, ids and attributes are those of Future AGI's emitter", async (t) => {
    const { rows, truth } = recording('cursor', 'multi-turn');
    const { machine, receiver } = await tracedMachine(t, { FI_PROJECT_NAME: 'shop' });
    await storeHooks(machine, rows);
    await machine.flush();
    const [{ url, headers }] = receiver.requests;
    assert.deepEqual(
      [url, headers['x-api-key'], headers['x-secret-key']],
      ['/tracer/v1/traces', ...Object.values(KEYS)],
    );

    const hash = (...parts) => createHash('sha256').update(parts.join('\x1f')).digest('hex');
    const session = truth.detail.session_id;
    const [root] = receiver.spans('session');
    assert.equal(root.traceId, hash('trace', 'cursor', session).slice(0, 32));
    assert.equal(root.spanId, hash('span', 'cursor', session, 'session', '').slice(0, 16));
    assert.equal(new Set(ofScope(receiver.received(), 'session').map(({ start }) => start)).size, 1);
    assert.deepEqual(root.resource, {
      'service.name': 'cursor',
      project_name: 'shop',
      project_type: 'observe',
      'telemetry.sdk.name': 'fi-hook-to-otlp',
      'telemetry.sdk.version': (await machine.run(['--version'])).stdout.trim(),
      'coding_agent.app': 'cursor',
      'coding_agent.app.version': '3.30.14',
      'coding_agent.content_captured': false,
      'coding_agent.spans_dropped': 0,
    });

    const spans = receiver.spans();
    const turn = spans.find(
      ({ spanId }) => spanId === hash('span', 'cursor', session, 'turn', truth.detail.turns[2].id).slice(0, 16),
    );
    const pick = (name, key) => spans.find((span) => span.name === name).attributes[key];
    assert.deepEqual(
      [turn.name, turn.attributes['fi.span.kind'], turn.attributes['llm.model_name']],
      ['Cursor turn', 'CHAIN', 'claude-opus-4-7'],
    );
    assert.equal(turn.attributes['cursor.model_params.effort'], 'max');
    assert.equal(pick('Shell', 'cursor.tool.sandbox'), true);
    assert.equal(pick('Shell', 'process.exit.code'), 0);
    assert.equal(pick('MCP:get_ticket', 'coding_agent.mcp.server'), 'tracker');
    assert.equal(pick('Context compaction', 'cursor.compaction.context_usage_percent'), 90.25);
    assert.equal(sumOf(spans, 'llm.token_count.prompt'), truth.tokens.input_tokens);
  });

  test('finished spans arrive with no flush and no session end', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', chat.turn('one'));
    await until('three spans', () => receiver.spans().length === 3);
    assertTrees(receiver.spans());
  });

  test('durations are milliseconds', async (t) => {
    const [tool] = ofScope(await traceOf(t, [chat.tool('one', 'a', { duration: 12.5 })]), 'tool');
    assert.equal(BigInt(tool.endTimeUnixNano) - BigInt(tool.startTimeUnixNano), 12_500_000n);
  });

  test('a long output keeps its exit code, and is redacted', async (t) => {
    const tool_output = JSON.stringify({ output: `a\nDB_PASSWORD="hunter2"\n${'x '.repeat(100_000)}`, exitCode: 3 });
    const spans = await traceOf(t, [chat.tool('one', 'a', { tool_output })], { FI_HOOK_CAPTURE_CONTENT: '1' });
    const [{ attributes, failed }] = ofScope(spans, 'tool');
    assert.deepEqual([failed, attributes['process.exit.code']], [true, 3]);
    assert.match(attributes['output.value'], /^\{"output":"a\\nDB_PASSWORD=\W*\[REDACTED\]/);
  });

  test('an impossible duration is left out', async (t) => {
    const [tool] = ofScope(await traceOf(t, [chat.tool('one', 'a', { duration: Date.now() })]), 'tool');
    assert.deepEqual([tool.end - tool.start, tool.attributes['cursor.tool.duration_ms']], [0, undefined]);
  });

  test('a response that follows its stop keeps its text, and its tokens count once', async (t) => {
    const tokens = { input_tokens: 30000, output_tokens: 7, cache_write_tokens: 29990 };
    const rows = [
      chat.prompt('one'),
      chat.stop('one', tokens),
      chat.row('afterAgentResponse', 'one', { text: 'Done', ...tokens }),
    ];
    const spans = await traceOf(t, rows, { FI_HOOK_CAPTURE_CONTENT: '1' });
    assert.equal(sumOf(spans, 'gen_ai.usage.input_tokens'), 30000);
    assert.deepEqual(
      spans
        .filter(({ attributes }) => attributes['output.value'] === 'Done')
        .map(({ scope }) => scope)
        .sort(),
      ['llm', 'session', 'turn'],
    );
  });

  test('any one hook alone makes a whole tree or nothing', async (t) => {
    const { rows } = recording('cursor', 'multi-turn');
    for (const [event, spanCount] of Object.entries({
      stop: 7,
      postToolUse: 8,
      afterAgentResponse: 7,
      beforeSubmitPrompt: 4,
      afterShellExecution: 0,
      sessionStart: 0,
    })) {
      const spans = await playHooks(
        t,
        rows.filter((row) => row.event === event),
      );
      assert.equal(spans.length, spanCount, event);
      assertTrees(spans, Math.sign(spanCount));
    }
  });

  test('the next prompt closes a turn as incomplete, and its late stop corrects it', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', [chat.prompt('one'), chat.tool('one', 'a'), chat.prompt('two')]);
    await machine.flush();
    const [first] = receiver.spans('turn');
    assert.deepEqual(
      [first.attributes['coding_agent.incomplete'], first.status.code, first.end],
      [true, 0, receiver.spans('tool')[0].end],
    );
    await machine.play('cursor', [chat.stop('one')]);
    await machine.flush();
    const [second, ...others] = receiver.spans('turn');
    assert.deepEqual(
      [second.attributes['coding_agent.incomplete'], second.status.code, second.start, others],
      [undefined, 1, first.start, []],
    );
  });

  test("an aborted stop with the next turn's id leaves that id free, also when no turn is open", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', [...chat.turn('one'), chat.stop('two', { status: 'aborted' })]);
    await machine.flush();
    await machine.play('cursor', [chat.prompt('two'), chat.stop('two', { input_tokens: 3 })]);
    await machine.flush();
    const { attributes } = receiver.spans('turn').at(-1);
    assert.deepEqual([attributes['cursor.stop.status'], attributes['cursor.usage.input_tokens']], ['completed', 3]);
  });

  test('a resumed headless session keeps its trace and its start, and gets a new turn', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    for (const call of ['a', 'b']) {
      await machine.play('cursor', [chat.tool('chat-1', call), chat.end()]);
      await machine.flush();
    }
    assertTrees(receiver.spans());
    assert.equal(receiver.spans('turn').length, 2);
    assert.equal(new Set(ofScope(receiver.received(), 'session').map(({ start }) => start)).size, 1);
  });

  test("a headless run's subagent holds its own tools", async (t) => {
    const child = cursorSession('child', { transcript_path: null, parent_tool_call_id: 'task-1\nfc' });
    const task = chat.row('preToolUse', 'chat-1', {
      tool_name: 'Task',
      tool_use_id: 'task-1\nfc',
      tool_input: { subagent_type: 'explore' },
    });
    const spans = await traceOf(t, [task, child.tool('g', 'a'), chat.end()]);
    assertTrees(spans);
    assert.equal(parentOf(spans, ofScope(spans, 'tool')[0]).name, 'Subagent: explore');
    assert.equal(above(spans, ofScope(spans, 'tool')[0], 'turn').name, 'Cursor turn');
  });

  test('a nested subagent goes under the one that started it', async (t) => {
    const start = (session, id) => session.row('subagentStart', undefined, { subagent_id: id, subagent_type: id });
    const child = cursorSession('child', { transcript_path: null, parent_tool_call_id: 'outer' });
    const grandchild = cursorSession('grandchild', { transcript_path: null, parent_tool_call_id: 'inner' });
    const spans = await playHooks(t, [
      chat.prompt('one'),
      start(chat, 'outer'),
      start(child, 'inner'),
      grandchild.tool('g', 'a'),
      chat.stop('one'),
    ]);
    assertTrees(spans);
    const inner = parentOf(spans, ofScope(spans, 'tool')[0]);
    assert.deepEqual([inner.name, parentOf(spans, inner).name], ['Subagent: inner', 'Subagent: outer']);
  });

  test('with two subagents and no link, a tool joins the turn rather than a guess', async (t) => {
    const start = (id) => chat.row('subagentStart', 'chat-1', { subagent_id: id });
    const child = cursorSession('child', { transcript_path: null });
    const spans = await traceOf(t, [
      chat.prompt('one'),
      start('a'),
      start('b'),
      child.tool('g', 'call'),
      chat.stop('one'),
    ]);
    assertTrees(spans);
    assert.equal(parentOf(spans, ofScope(spans, 'tool')[0]).scope, 'turn');
  });

  test('a second chat in the workspace is not taken for a subagent', async (t) => {
    const other = cursorSession('chat-2', { transcript_path: null });
    const rows = [
      chat.prompt('one'),
      chat.row('subagentStart', 'chat-1', { subagent_id: 'a' }),
      ...other.turn('two'),
      chat.stop('one'),
    ];
    const spans = await traceOf(t, rows);
    assertTrees(spans, 2);
    assert.equal(ofScope(spans, 'tool')[0].attributes['session.id'], 'chat-2');
  });

  test('skills are named when a call opens SKILL.md or runs its scripts', async (t) => {
    const calls = [
      ['Read', { file_path: '/home/dev/.cursor/skills/pdf/SKILL.md' }, 'pdf'],
      ['Read', { file_path: 'C:\\Users\\dev\\.cursor\\skills-cursor\\make-rule\\SKILL.md' }, 'make-rule'],
      ['Shell', { command: 'python ".agents/skills/office/xlsx/scripts/sum.py" in.xlsx' }, 'xlsx'],
      ['Shell', { command: 'cat skills/tidy/SKILL.md' }, 'tidy'],
      ['Write', { file_path: '/p/.cursor/skills/draft/SKILL.md' }, undefined],
      ['Read', { file_path: '/home/dev/SKILL.md' }, undefined],
      ['Shell', { command: 'sh scripts/build.sh' }, undefined],
    ];
    const rows = calls.map(([tool_name, tool_input], index) =>
      chat.tool('one', `call-${index}`, { tool_name, tool_input }),
    );
    const tools = ofScope(await traceOf(t, rows), 'tool').sort((a, b) => a.end - b.end);
    assert.deepEqual(
      tools.map(({ attributes }) => attributes['coding_agent.skill']),
      calls.map(([, , skill]) => skill),
    );
  });

  test('a session with no activity is not exported', async (t) => {
    assert.deepEqual(await playHooks(t, [chat.row('sessionStart', ''), chat.end()]), []);
  });
});
