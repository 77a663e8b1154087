import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { HTTP_DESTINATIONS, machineFor } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { imported, leaveTranscripts, storedCopies } from '../../support/history.mjs';
import { newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { loadRecording } from '../../support/playback.mjs';
import { until } from '../../support/receiver.mjs';
import { replayed } from '../../support/recorded.mjs';
import { shownJson, storeSession, usage } from '../../support/store.mjs';
import { ofScope } from '../../support/traces.mjs';

// Whole dollars, so that the sums can be checked by eye.
const PLAIN = { input_cost_per_token: 3, output_cost_per_token: 20 };
const CACHED = { ...PLAIN, cache_read_input_token_cost: 1, cache_creation_input_token_cost: 4 };
const LONG = { input_cost_per_token_above_200k_tokens: 6, output_cost_per_token_above_200k_tokens: 30 };
const PRICES = {
  sample_spec: { max_tokens: 'text' },
  plain: PLAIN,
  cached: { ...CACHED, litellm_provider: 'acme' },
  'cloud/cached': { ...CACHED, input_cost_per_token: 5 },
  'acme/prefixed': PLAIN,
  'acme/twice': PLAIN,
  'cloud/twice': CACHED,
  long: { ...CACHED, ...LONG },
  thinker: { ...PLAIN, output_cost_per_reasoning_token: 50 },
  free: { input_cost_per_token: 0, output_cost_per_token: 0 },
  'claude-opus-5-6': { ...CACHED, cache_creation_input_token_cost_above_1hr: 7 },
};
const SMALL = { input: 100, output: 10 };

const usePrices = (machine, text = JSON.stringify(PRICES)) =>
  (machine.env.FI_HOOK_PRICES = write(path.join(machine.folder, 'prices.json'), text));
const costOf = ({ attributes }) => [attributes['gen_ai.cost.total'], attributes['coding_agent.cost.estimated']];
const estimate = (cost) => [cost, cost === undefined ? undefined : true];

/** One turn of a custom agent with these model calls. */
function traceTurn(machine, id, calls) {
  const made = calls.map((call, index) => ({ type: 'llm', id: `${id}-${index}`, turn: id, status: 'ok', ...call }));
  const events = [...made, { type: 'turn', id, status: 'ok' }].map((event) => ({ ...event, durationMs: 5 }));
  return machine.hook('custom', undefined, { session: 's', events });
}

describe('cost', { concurrency: 4 }, () => {
  test('each call gets the right cost, or none', async (t) => {
    const cases = [
      [{ model: 'plain' }, 500],
      [{ model: 'free' }, 0],
      [{ model: 'cached', usage: { ...SMALL, cacheRead: 60, cacheWrite: 30 } }, 30 + 60 + 120 + 200],
      [{ model: 'plain', usage: { ...SMALL, cacheRead: 0, cacheWrite: 0 } }, 500],
      [{ model: 'plain', usage: { ...SMALL, cacheRead: 60 } }],
      [{ model: 'plain', usage: { ...SMALL, cacheWrite: 60 } }],
      [{ model: 'plain', usage: { input: 100 } }],
      [{ model: 'cached', provider: 'cloud' }, 700],
      [{ model: 'acme/cached' }, 500],
      [{ model: 'other/cached' }],
      [{ model: 'prefixed', provider: 'acme' }, 500],
      [{ model: 'prefixed' }, 500],
      [{ model: 'prefixed', provider: 'other' }],
      [{ model: 'twice' }],
      [{ model: 'plain-2' }],
      [{ model: 'constructor' }],
      [{ model: 'long', usage: { input: 200_000, output: 10 } }, 600_200],
      [{ model: 'long', usage: { input: 200_001, output: 10 } }, 1_200_306],
      [{ model: 'long', usage: { input: 200_001, output: 10, cacheRead: 5 } }],
      [{ model: 'thinker', usage: { ...SMALL, reasoning: 4 } }, 300 + 120 + 200],
      [{ model: 'thinker' }],
      [{ model: 'plain', usage: { ...SMALL, reasoning: 4 } }, 500],
    ];
    const { machine, receiver } = await tracedMachine(t);
    usePrices(machine, `\ufeff${JSON.stringify(PRICES, null, 1).replaceAll('\n', '\r\n')}`);
    const calls = cases.map(([call]) => ({ usage: SMALL, ...call }));
    await traceTurn(machine, 't', calls);
    await machine.flush(['--all']);
    for (const [index, [call, cost]] of cases.entries()) {
      const span = receiver.spans().find(({ attributes }) => attributes['gen_ai.response.id'] === `t-${index}`);
      assert.deepEqual(costOf(span), estimate(cost), JSON.stringify(call));
    }
  });

  test("the app's cost wins, and a turn's total is whole or absent", async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TRACE_SCOPE: 'turn' });
    usePrices(machine);
    const priced = { model: 'plain', usage: SMALL };
    const reported = { ...priced, costUsd: 7 };
    const turns = { reported: [reported], mixed: [reported, priced, {}], partial: [priced, { usage: SMALL }] };
    for (const [id, calls] of Object.entries(turns)) await traceTurn(machine, id, calls);
    await machine.flush(['--all']);
    const totals = ofScope(receiver.spans(), 'turn').map((turn) => [
      turn.attributes['coding_agent.turn.id'],
      costOf(turn),
    ]);
    assert.deepEqual(Object.fromEntries(totals), { reported: [7, undefined], mixed: [507, true], partial: estimate() });
  });

  test("Cursor's total for a turn has the ordinary rates, however large it is", async (t) => {
    const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
    usePrices(machine);
    const turns = [
      ['long', 1000],
      ['long', 300_000],
      ['plain', 300_000],
    ];
    for (const [index, [model, input_tokens]] of turns.entries()) {
      const stop = cursorSession('chat', { model }).stop(`t${index}`, { input_tokens, output_tokens: 1 });
      await machine.play('cursor', [stop]);
    }
    await machine.flush(['--all']);
    const calls = ofScope(storedCopies(machine), 'llm').sort((a, b) => a.end - b.end);
    assert.deepEqual(calls.map(costOf), [3020, 900_020, 900_020].map(estimate));
    const { totals } = await shownJson(machine);
    assert.deepEqual([totals.costUsd, totals.estimatedUsd, totals.turnsWithoutPrice], [1_803_060, 1_803_060, 0]);
  });

  test("Cursor's fast mode is priced as such, live and as version 0.1 stored it", async (t) => {
    const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
    const model_params = [{ id: 'fast', value: 'true' }];
    const session = cursorSession('live', { model: 'composer-2.5-fast', model_id: 'composer-2.5', model_params });
    await machine.play('cursor', [session.stop('t', { input_tokens: 1e6, output_tokens: 0 })]);
    await machine.flush(['--all']);
    const call = (name, model, more) => {
      const attributes = { ...usage(model, 1e6, 0), 'cursor.llm.part': 'response', ...more };
      return { scope: 'llm', name, start: 1, end: 2, attributes };
    };
    const children = [call('fast', 'composer-2.5', { 'cursor.model_params.fast': 'true' }), call('sum', 'gpt-5.5')];
    storeSession(machine.data, 'cursor', 'old', [{ scope: 'turn', start: 1, end: 2, children }]);
    assert.deepEqual(
      ofScope(storedCopies(machine), 'llm').flatMap((span) => costOf(span)[0] ?? []),
      [3],
    );
    const { totals, unpricedModels } = await shownJson(machine);
    assert.deepEqual([totals.costUsd, unpricedModels], [11, []]);
  });

  for (const name of HTTP_DESTINATIONS) {
    test(`an estimate reaches ${name}`, async (t) => {
      const { machine } = await machineFor(t, name);
      usePrices(machine);
      await traceTurn(machine, 't', [{ model: 'plain', usage: SMALL }]);
      await machine.flush(['--all']);
      const { totals } = await shownJson(machine, ['--file', machine.env.FI_HOOK_DUMP_FILE]);
      assert.deepEqual([totals.costUsd, totals.estimatedUsd], [500, 500]);
    });
  }

  test("the user's prices outrank list prices, also on what is stored, and reach replay", async (t) => {
    const machine = newMachine(t);
    leaveTranscripts(machine, loadRecording('claude-code', 'basic'));
    await imported(machine);
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = (await shownJson(machine)).totals;
    // What Claude Code itself counted.
    assert.equal(costUsd.toFixed(6), '0.010292');
    const cost = 3 * inputTokens - 2 * cacheReadTokens + cacheWriteTokens + 20 * outputTokens;
    const FI_HOOK_PRICES = usePrices(machine);
    assert.equal((await shownJson(machine)).totals.estimatedUsd, cost);
    const calls = ofScope(await replayed(t, 'claude-code', 'basic', { FI_HOOK_PRICES }), 'llm');
    assert.equal(
      calls.reduce((sum, call) => sum + costOf(call)[0], 0),
      cost,
    );
  });

  test('a stored call with no cost is priced when a price comes, and any other keeps its own', async (t) => {
    const machine = newMachine(t);
    const call = (name, ...figures) => ({ scope: 'llm', name, start: 1, end: 2, attributes: usage(...figures) });
    const children = [
      call('listed', 'claude-haiku-4-5', 1e6, 0),
      call('unknown', 'plain', 100, 10),
      call('reported', 'plain', 100, 10, 0, 20),
      call('estimated', 'plain', 100, 10, 0, 30, true),
    ];
    storeSession(machine.data, 'codex', 'one', [{ scope: 'turn', start: 1, end: 2, children }]);
    const before = await shownJson(machine);
    assert.deepEqual([before.totals.costUsd, before.unpricedModels], [51, ['plain']]);
    usePrices(machine);
    const after = await shownJson(machine);
    assert.deepEqual([after.totals.costUsd, after.totals.estimatedUsd, after.unpricedModels], [551, 531, []]);
    const { stderr } = await machine.run(['show'], { env: { FI_HOOK_PRICES: '~/missing.json' } });
    assert.match(stderr, /FI_HOOK_PRICES .*missing\.json.*no such file/);
  });

  test("Claude Code's one-hour cache and fast mode are not priced at the usual rates", async (t) => {
    const firstCall = async (from, to) => {
      const machine = newMachine(t);
      usePrices(machine);
      const edit = (lines) => lines.map((line) => line.replace(from, to));
      leaveTranscripts(machine, loadRecording('claude-code', 'basic'), { edit });
      await imported(machine);
      return costOf(ofScope(storedCopies(machine), 'llm').sort((a, b) => a.end - b.end)[0])[0];
    };
    const hourly = await firstCall('"ephemeral_1h_input_tokens":0', '"ephemeral_1h_input_tokens":300');
    assert.equal(hourly, 101 * 3 + 1001 + 4 + 300 * 7 + 21 * 20);
    // The file has no fast rates, so the list's apply.
    const fast = await firstCall('"speed":"standard"', '"speed":"fast"');
    assert.equal(Math.round(fast * 1e7), 2 * (101 * 40 + 1001 * 2 + 301 * 50 + 21 * 200));
  });

  test('a bad file is named in the log, costs no span, and is read again once it changes', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const log = (machine.env.FI_HOOK_LOG_FILE = path.join(machine.folder, 'log'));
    const costs = [];
    for (const text of ['{"plain": hush', JSON.stringify(PRICES), JSON.stringify({ plain: PRICES.free })]) {
      usePrices(machine, text);
      await traceTurn(machine, `t${costs.length}`, [{ model: 'plain', usage: SMALL }]);
      await until('the call', () => receiver.spans('llm').length > costs.length);
      costs.push(costOf(ofScope(receiver.spans(), 'llm').at(-1))[0]);
    }
    assert.deepEqual(costs, [undefined, 500, 0]);
    const complaints = fs.readFileSync(log, 'utf8').match(/FI_HOOK_PRICES.*/g);
    assert.equal(complaints.length, 1);
    assert.match(complaints[0], /prices.json, which cannot be used: it is not a JSON object/);
  });
});
