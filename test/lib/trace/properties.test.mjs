// Generated sessions whose hooks are repeated, dropped and reordered within a burst, traced by `replay`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { APPS } from '../../../adapters/index.ts';
import { cursorSession } from '../../support/cursor.mjs';
import { newMachine, write } from '../../support/machine.mjs';
import { pick, placesIn } from '../../support/mutate.mjs';
import { seededRandom } from '../../support/random.mjs';
import { spansIn } from '../../support/receiver.mjs';
import { assertTrees, ofScope, recording, recordingFile, scenariosOf, sumOf } from '../../support/traces.mjs';

const SESSIONS = 150;
const TANGLED_SESSIONS = 24;
const SEED = Number(process.env.SEED ?? 0);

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

const ID_KEY = /(^|_)(id|uuid|parent)$|(Id|ID|Uuid)$/;
const SESSION_KEY = /^(session|conversation|trajectory)/i;

/** Gives some ids the values of others, so that work names itself or its children as parents, and drops and moves rows. */
function tangle(lists, random) {
  const places = placesIn(lists).filter(
    ([holder, key]) => ID_KEY.test(key) && !SESSION_KEY.test(key) && typeof holder[key] === 'string',
  );
  const ids = places.map(([holder, key]) => holder[key]);
  const rate = pick([0.03, 0.1, 0.4], random);
  for (const [holder, key] of places) if (random() < rate) holder[key] = pick(ids, random);
  for (const rows of lists) {
    for (let moves = rows.length * rate; moves >= 1; moves--) {
      const [row] = rows.splice(1 + random() * (rows.length - 1), 1);
      if (row && random() < 0.7) rows.splice(1 + random() * rows.length, 0, row);
    }
  }
}

/** Many recordings of an app as one, each with session ids of its own. */
function writeTangled(folder, app) {
  const [scenarios, hooks, files] = [scenariosOf(app), [], {}];
  const startedAt = Date.parse(recording(app, scenarios[0]).truth.recording?.first_hook_at);
  const linesIn = (text) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  for (let copy = 0; copy < TANGLED_SESSIONS; copy++) {
    const { rows, truth } = recording(app, scenarios[copy % scenarios.length]);
    const shift = startedAt - Date.parse(truth.recording?.first_hook_at) || 0;
    const own = (text) =>
      text
        .replace(/\b[\da-f]{2}(?=[\da-f]{6}(-[\da-f]{4}-|\.json))/g, String(copy).padStart(2, '0'))
        .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) + shift).toISOString())
        .replace(/(?<="timestamp":)\d+/g, (time) => Number(time) + shift);
    const saved = Object.entries(truth.recording?.files ?? {}).map(([named, name]) => {
      const text = own(fs.readFileSync(recordingFile(app, name), 'utf8'));
      return [(files[own(named)] = `${copy}-${name}`), name.endsWith('.jsonl') ? linesIn(text) : [JSON.parse(text)]];
    });
    const calls = JSON.parse(own(JSON.stringify(rows)));
    tangle([calls, ...saved.map(([, lines]) => lines)], seededRandom(SEED * TANGLED_SESSIONS + copy));
    hooks.push(...calls.map((call, index) => ({ ...call, t_ms: rows[index].t_ms })));
    for (const [name, lines] of saved)
      write(path.join(folder, name), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
  write(path.join(folder, 'all.truth.json'), JSON.stringify({ recording: { files, first_hook_at: startedAt } }));
  return write(path.join(folder, 'all.jsonl'), hooks.map((row) => JSON.stringify(row)).join('\n'));
}

describe('every tree has a root and no cycle, whatever ids the agent gives', { concurrency: 2 }, () => {
  for (const { name: app, transcript } of APPS.filter(
    ({ name }) => fs.existsSync(recordingFile(name, '')) && scenariosOf(name).length > 0,
  )) {
    test(app, async (t) => {
      const machine = newMachine(t);
      const file = writeTangled(machine.home, app);
      for (const FI_HOOK_TRACE_SCOPE of ['session', 'turn']) {
        const { code, stdout, stderr } = await machine.run(['replay', file, '--json', '--app', app], {
          env: { FI_HOOK_TRACE_SCOPE },
        });
        assert.equal(code, 0, stderr);
        assert.doesNotMatch(stderr, /could not be traced/);
        const spans = spansIn(stdout);
        assertTrees(spans, spans.filter(({ parentSpanId }) => !parentSpanId).length);
        assert.ok(ofScope(spans, transcript ? 'llm' : 'turn').length >= (transcript ? TANGLED_SESSIONS / 2 : 1));
      }
    });
  }
});
