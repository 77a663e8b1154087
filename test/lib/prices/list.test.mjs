import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { findListPrice } from '../../../lib/prices/list.ts';
import { pricer } from '../../../lib/prices/pricer.ts';
import { priceTable } from '../../../lib/prices/table.ts';
import { newMachine, write } from '../../support/machine.mjs';
import { recordingFile } from '../../support/traces.mjs';

const JUNE = Date.UTC(2026, 5);
const TIER = 'coding_agent.service_tier';
const SMALL = { input: 100_000, output: 10_000, cacheRead: 80_000 };
const LONG = { input: 300_000, output: 10_000, cacheRead: 280_000 };

const costOf = (model, usage, more) => pricer()({ model, usage, end: JUNE, ...more });

test("providers' and agents' spellings name the same model", () => {
  for (const [listed, ...spellings] of [
    ['claude-sonnet-4-5', 'claude-sonnet-4-5-20250929', 'claude-sonnet-4-5@20250929', 'anthropic/claude-sonnet-4.5'],
    ['claude-sonnet-4-5', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'claude-4.5-sonnet-thinking'],
    ['claude-opus-4-6', 'arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-opus-4-6-v1'],
    ['claude-opus-4-7', 'claude-opus-4-7-thinking-max', 'claude-opus-4-7[1m]', 'Claude-Opus-4.7'],
    ['claude-opus-4', 'claude-opus-4-20250514', 'claude-opus-4-0', 'claude-4-opus'],
    ['claude-3-5-haiku', 'claude-3-5-haiku-20241022', 'claude-3-5-haiku-latest'],
    ['gpt-5.5', 'gpt-5.5-medium', 'gpt-5.5-2026-04-23', 'openai/gpt-5.5', 'gpt-5.5-xhigh-fast'],
    ['gpt-5.1', 'gpt-5.1-codex-max', 'gpt-5.1-codex-max-high'],
    ['gpt-5.1-codex-mini', 'gpt-5.1-codex-mini-low'],
    ['gpt-4o-2024-05-13', 'gpt-4o-2024-05-13'],
    ['gpt-5.5', 'gpt-5.5-extra-high', 'gpt-5.5[context=272k,fast=false]'],
    ['claude-opus-4-6', 'opus-4.6-thinking', 'claude-opus-4.6-1m'],
    ['gemini-3.1-pro-preview', 'gemini-3.1-pro', 'gemini-3.1-pro-preview-customtools'],
    ['gemini-3.1-flash-lite', 'gemini-3.1-flash-lite-preview'],
    ['gemini-2.5-pro', 'models/gemini-2.5-pro'],
    ['grok-4.6', 'cursor-grok-4.6-medium'],
    ['grok-4.6-fast', 'cursor-grok-4.6-medium-fast'],
    ['composer-2.5-fast', 'composer-2.5[fast=true]'],
    // A near name can cost several times as much, or nothing.
    [undefined, 'gpt-5.3-codex-spark', 'claude-opus-4-99', 'gpt-5.5-turbo', 'gpt-4o:free', 'default', 'constructor'],
  ]) {
    for (const name of spellings) assert.equal(findListPrice(name, JUNE)?.row.models.split(' ')[0], listed, name);
  }
});

test('long input, the tier, the one-hour cache and the date each change the price', () => {
  const tier = (name) => ({ attributes: { [TIER]: name } });
  const hourly = { attributes: { 'coding_agent.usage.cache_write_1h_tokens': 6000 } };
  for (const [model, usage, more, cost] of [
    ['gpt-5.4', SMALL, {}, 0.22],
    ['gpt-5.4', SMALL, tier('priority'), 0.44],
    ['gpt-5.5', SMALL, tier('fast'), 1.1],
    ['gpt-5.5-high-fast', SMALL, {}, 1.1],
    ['composer-2.5', SMALL, {}, 0.051],
    ['composer-2.5', SMALL, tier('fast'), 0.25],
    ['composer-2.5-fast', SMALL, tier('fast'), 0.25],
    ['gpt-5.4', SMALL, tier('flex'), 0.11],
    ['gpt-5.4', SMALL, tier('unheard-of'), undefined],
    ['gpt-5.4', LONG, {}, 0.465],
    ['gpt-5.4', LONG, { attributes: { 'coding_agent.usage.summed': true } }, 0.27],
    ['gpt-5.4[context=272k,fast=true]', SMALL, {}, 0.44],
    ['gpt-5.4', { ...SMALL, output: undefined }, { outputAtLeast: 10_000 }, 0.22],
    ['gpt-5.4', { ...SMALL, output: undefined }, {}, undefined],
    ['gpt-5.4', { ...SMALL, cacheRead: 100_001 }, {}, undefined],
    ['claude-opus-4-6', { ...SMALL, cacheWrite: 10_000 }, hourly, 0.425],
    ['claude-opus-4-6', SMALL, tier('priority'), 0.39],
    ['claude-opus-4-6', SMALL, tier('fast_priority'), 2.34],
    ['claude-opus-4-6', LONG, {}, 0.49],
    ['claude-opus-4-6', LONG, { end: Date.UTC(2026, 1, 20) }, 0.855],
    ['claude-haiku-4-5', SMALL, tier('fast'), undefined],
  ]) {
    assert.equal(costOf(model, usage, more), cost, JSON.stringify([model, usage, more]));
  }
});

test("the user's price for a model holds for its other spellings", (t) => {
  const rates = { 'gpt-5.5': { input_cost_per_token: 1, output_cost_per_token: 2 } };
  const price = pricer(write(path.join(newMachine(t).folder, 'prices.json'), JSON.stringify(rates)));
  assert.equal(price({ model: 'gpt-5.5-medium', usage: { input: 10, output: 1 }, end: JUNE }), 12);
});

test("the table gives what Claude Code's own counter gave in the recordings", () => {
  const folder = path.dirname(recordingFile('claude-code', 'basic.jsonl'));
  const counted = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.transcript.jsonl'))
    .flatMap((name) => fs.readFileSync(path.join(folder, name), 'utf8').match(/^\{"type":"cost-state".*/gm) ?? [])
    .flatMap((line) => Object.entries(JSON.parse(line).modelUsage));
  assert.ok(counted.length >= 10);
  for (const [model, used] of counted) {
    const { cacheReadInputTokens: cacheRead, cacheCreationInputTokens: cacheWrite } = used;
    const usage = {
      input: used.inputTokens + cacheRead + cacheWrite,
      output: used.outputTokens,
      cacheRead,
      cacheWrite,
    };
    assert.equal(costOf(model, usage).toFixed(9), used.costUSD.toFixed(9), model);
  }
});

test('every row of the table can be found, and is plausible', () => {
  for (const row of priceTable()) {
    const [input, output, cacheRead = 0] = row.rates;
    for (const name of row.models.split(' ')) assert.deepEqual(findListPrice(name, Date.parse(row.from ?? 0)).row, row);
    assert.ok(cacheRead < input && input < output && (row.fast ?? 2) > 1, row.models);
    assert.ok(!row.above || row.long.every((rate, index) => rate > row.rates[index]), row.models);
  }
});
