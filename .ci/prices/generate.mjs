// Writes lib/prices/table.ts. genai-prices has older models and past prices, and pi-ai the newest models.
import { findProvider } from '@pydantic/genai-prices';
import fs from 'node:fs';

/** The families that coding agents use. Every hook parses the table, so it holds no others. */
const WANTED =
  /^(claude-(3-[57]|[a-z]+-\d)|gpt-(4o|4\.1|[5-9])|o[34]|codex|gemini-(2\.5|[3-9])|grok-(4\.[3-9]|[5-9]|code)|composer|qwen[\d.]+-(plus|max)$)/;
const UNWANTED =
  /audio|realtime|tts|image|live|transcribe|search|healthcare|chat|customtools|\.ft-|:|2\.5-flash-preview/;
/** Neither source lists these. They are what Claude Code 2.1.358 charges for a scripted fast reply. */
const FAST_FACTORS = { 'claude-opus-4-6': 6, 'claude-opus-4-7': 6, 'claude-opus-5-6': 2 };

const read = (file) => JSON.parse(fs.readFileSync(new URL(`node_modules/${file}`, import.meta.url), 'utf8'));
const piData = (name) => read(`@earendil-works/pi-ai/dist/providers/data/${name}.json`);
const piModels = (provider) => Object.values(piData(provider)).flatMap(Object.values);
const isWanted = (name) => WANTED.test(name) && !UNWANTED.test(name);
const dashed = (name) => name.replaceAll('.', '-');
const rounded = (value) => Number(value.toPrecision(6));

/** Without the unknown ones at its end. */
function ratesOf(list) {
  const rates = list.slice(0, list.findLastIndex(Boolean) + 1);
  if (!rates.every(Boolean)) throw new Error(`a rate is missing in ${list}`);
  return rates;
}

function fromGenAi({ id, match, prices, price_variants: variants = [] }) {
  const aliases = (match.or ?? []).map(({ equals }) => equals).filter((name) => /\.\d-codex|^gpt-5-codex/.test(name));
  const eras = (Array.isArray(prices) ? prices : [{ prices }]).map(({ constraint, prices: rates }) => {
    const list = ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'].map((key) => rates[`${key}_mtok`]);
    const above = list[0].tiers?.[0].start;
    const long = above && ratesOf(list.map((rate) => rate?.tiers?.[0].price ?? rate));
    return { from: constraint?.start_date, rates: ratesOf(list.map((rate) => rate?.base ?? rate)), above, long };
  });
  const fast = variants.find(({ when }) => when.service_tier === 'priority')?.prices.input_mtok;
  const factor = fast && rounded((fast.base ?? fast) / eras.at(-1).rates[0]);
  return eras
    .filter((era, index) => String([era.rates, era.long]) !== String([eras[index - 1]?.rates, eras[index - 1]?.long]))
    .map((era) => ({ models: [...new Set([id.replace(/-(latest|0)$/, ''), ...aliases])], ...era, fast: factor }));
}

function fromPi({ id, cost }) {
  // Anthropic's one-hour cache costs twice the input.
  const listOf = ({ input, output, cacheRead, cacheWrite }) =>
    ratesOf([input, output, cacheRead, cacheRead && cacheWrite, id.startsWith('claude') && 2 * input]);
  const [tier, another] = cost.tiers ?? [];
  if (another || !cost.output) return [];
  return { models: [id], rates: listOf(cost), above: tier?.inputTokensAbove, long: tier && listOf(tier) };
}

const rows = [];
function addNew(found) {
  const known = new Set(rows.flatMap(({ models }) => models.map(dashed)));
  rows.push(...found.filter(({ models: [name] }) => isWanted(name) && !known.has(dashed(name).replace(/-\d{8}$/, ''))));
}

for (const providerId of ['anthropic', 'openai', 'google', 'x-ai', 'cursor']) {
  // Google's list repeats Anthropic's under other names.
  const models = findProvider({ providerId }).models.filter(({ id }) => providerId !== 'google' || /^gemini/.test(id));
  addNew(models.filter(({ id }) => isWanted(id)).flatMap(fromGenAi));
}
const gateway = piModels('vercel-ai-gateway').map((model) => ({ ...model, id: model.id.replace(/.*\//, '') }));
const qwen = gateway.filter(({ id }) => id.startsWith('qwen'));
for (const models of [...['anthropic', 'openai', 'google', 'xai'].map(piModels), qwen]) {
  addNew(models.filter(({ id }) => isWanted(id) && !/-\d{4}-\d\d-\d\d$/.test(id)).flatMap(fromPi));
}
// The gateway lists a fast tier as a model of its own.
for (const row of rows) {
  const inputOf = (name) => gateway.find(({ id }) => dashed(id) === dashed(name))?.cost.input;
  const [name] = row.models;
  const factor = /^(claude|gpt)/.test(name) && inputOf(`${name}-fast`) / inputOf(name);
  row.fast ??= FAST_FACTORS[name] ?? (factor ? rounded(factor) : undefined);
}

const credit = (name) => `${name} ${read(`${name}/package.json`).version}`;
const lineOf = (row) =>
  JSON.stringify({ ...row, models: row.models.join(' ') })
    .replace(/"(\w+)":/g, '$1: ')
    .replaceAll(',', ', ')
    .replaceAll('"', "'")
    .replace(/^\{(.*)\}$/, '  { $1 },');
rows.sort((a, b) => a.models[0].localeCompare(b.models[0], 'en'));
fs.writeFileSync(
  new URL('../../lib/prices/table.ts', import.meta.url),
  `// Written by .ci/prices/generate.mjs, from the prices that these two MIT-licensed packages collect:
// ${credit('@pydantic/genai-prices')} and ${credit('@earendil-works/pi-ai')}.
import type { ListPrice } from './list.ts';

export const TABLE_DATE = '${piData('.manifest').generatedAt.slice(0, 10)}';

// prettier-ignore
export const priceTable = (): ListPrice[] => [
${rows.map(lineOf).join('\n')}
];
`,
);
