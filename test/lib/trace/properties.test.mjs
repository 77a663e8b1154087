// Generated sessions whose hooks are repeated, dropped and reordered within a burst, traced by `replay`.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { newMachine, write } from '../../support/machine.mjs';
import { seededRandom } from '../../support/random.mjs';
import { spansIn } from '../../support/receiver.mjs';
import { assertTrees, ofScope, sumOf } from '../../support/traces.mjs';

const SESSIONS = 150;

function generate(seed) {
  const random = seededRandom(seed);
  const upTo = (most) => Array.from({ length: Math.floor(random() * (most + 1)) }, (_, index) => index);
  const common = { workspace_roots: [`/project-${seed}`] };
  const chat = cursorSession(`chat-${seed}`, common);
  const call = (session, turn, id) => [
    session.row('preToolUse', turn, { tool_name: 'Shell', tool_use_id: id }),
    session.tool(turn, id, { duration: random() * 300 }),
  ];
  const subagent = (id) => {
    const child = cursorSession(`child-${seed}-${id}`, { ...common, transcript_path: null, parent_tool_call_id: id });
    return [
      chat.row('subagentStart', `chat-${seed}`, { subagent_id: id }),
      ...upTo(2).flatMap((index) => call(child, 'own', `${id}-${index}`)),
      chat.row('subagentStop', `chat-${seed}`, { subagent_id: id, status: 'completed' }),
    ];
  };
  const turns = [...upTo(3), 'last'].flatMap((turn) => {
    const tokens = { input_tokens: 1 + Math.floor(random() * 1000) };
    return [
      chat.prompt(`t${turn}`),
      ...upTo(4).flatMap((index) =>
        random() < 0.3 ? subagent(`s${seed}-${turn}-${index}`) : call(chat, `t${turn}`, `c${turn}-${index}`),
      ),
      chat.row('afterAgentResponse', `t${turn}`, tokens),
      chat.stop(`t${turn}`, tokens),
    ];
  });
  let clock = seed * 1e6;
  return [chat.row('sessionStart', ''), ...turns, chat.end()].flatMap((row, index) => {
    clock += random() < 0.5 ? 5 : 3000;
    const copies = index === 0 ? 1 : random() < 0.1 ? 0 : random() < 0.2 ? 2 : 1;
    return Array.from({ length: copies }, () => ({ ...row, t_ms: clock + (index === 0 ? 0 : random() * 100) }));
  });
}

test('the spans form trees with unique ids, and each call and token counts once', async (t) => {
  const machine = newMachine(t);
  const sessions = Array.from({ length: SESSIONS }, (_, seed) => generate(seed));
  const file = write(
    path.join(machine.home, 'generated.jsonl'),
    sessions
      .flat()
      .map((row) => JSON.stringify(row))
      .join('\n'),
  );
  const { code, stdout, stderr } = await machine.run(['replay', file, '--json']);
  assert.deepEqual([code, stderr], [0, '']);
  const all = spansIn(stdout);
  assertTrees(all, SESSIONS);

  for (const [seed, rows] of sessions.entries()) {
    const spans = all.filter(({ attributes }) => attributes['session.id'] === `chat-${seed}`);
    const payloads = rows.map(({ payload }) => payload);
    const tokens = new Map(
      payloads.filter((one) => one.input_tokens).map((one) => [one.generation_id, one.input_tokens]),
    );
    const calls = new Set(payloads.flatMap((one) => one.tool_use_id ?? []));
    assert.equal(
      sumOf(spans, 'gen_ai.usage.input_tokens'),
      [...tokens.values()].reduce((a, b) => a + b, 0),
      `seed ${seed}`,
    );
    assert.equal(ofScope(spans, 'tool').length, calls.size, `seed ${seed}`);
    for (const { attributes } of ofScope(spans, 'turn')) {
      const total = attributes['cursor.usage.input_tokens'];
      assert.ok(total === undefined || total === tokens.get(attributes['coding_agent.turn.id']), `seed ${seed}`);
    }
  }
});
