// Estimates what a model call cost, from the user's file in the shape of LiteLLM's price list. No hook loads this.
import type { Json } from '../../adapters/contract.ts';
import { amount, count, isObject, object, text, unwrap } from '../../adapters/values.ts';
import { errorCode, errorMessage, fs } from '../system/node.ts';
import type { Work } from '../trace/session.ts';

const MAX_BYTES = 32 * 1024 * 1024;
const TIER = /^(?:in|out)put_cost_per_token(_above_(\d+)(k?)_tokens)$/;

export type Call = Pick<Work, 'model' | 'provider' | 'usage' | 'attributes' | 'callId' | 'end'>;
/** Estimates a model call's cost in US dollars, if it can. */
export type Pricer = (call: Call) => number | undefined;

type Prices = Map<string, Json>;

const known = new Map<string, { stamp: string; prices: Prices | string }>();

function parsePrices(file: string): Prices {
  const stats = fs.statSync(file);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it is not a regular file of under 32 MB');
  const list = unwrap(new TextDecoder().decode(fs.readFileSync(file)));
  if (!isObject(list)) throw new Error('it is not a JSON object');
  const prices = new Map(Object.entries(list).map(([name, rates]) => [name, object(rates)]));
  if ([...prices.values()].some((rates) => amount(rates.input_cost_per_token) !== undefined)) return prices;
  throw new Error('no model in it has a number as input_cost_per_token');
}

/** The prices, or what is wrong with the file. */
export function readPrices(file: string): Prices | string {
  try {
    return parsePrices(file);
  } catch (error) {
    const reason = errorCode(error) === 'ENOENT' ? 'no such file' : (errorCode(error) ?? errorMessage(error));
    return `FI_HOOK_PRICES names ${file}, which cannot be used: ${reason}. No cost is estimated until it is a price list in LiteLLM's shape.`;
  }
}

/** Names match exactly, but for the provider's prefix. A similar name can cost several times as much. */
function ratesOf(prices: Prices, model: string, provider: string | undefined): Json | undefined {
  const exact = (provider && prices.get(`${provider}/${model}`)) || prices.get(model);
  if (exact) return exact;
  const [, prefix, bare = ''] = /^([^/]+)\/(.+)/.exec(model) ?? [];
  if (prefix) return prices.get(bare)?.litellm_provider === prefix ? prices.get(bare) : undefined;
  const [only, another] = provider ? [] : [...prices.keys()].filter((name) => name.endsWith(`/${model}`));
  return only && !another ? prices.get(only) : undefined;
}

/** The ending of the price keys for a request of this size. A long request pays the higher rate on all its tokens. */
function tierOf(rates: Json, input: number): string {
  let [passed, ending] = [0, ''];
  for (const key in rates) {
    const [, suffix = '', digits, k] = TIER.exec(key) ?? [];
    const limit = Number(digits) * (k ? 1000 : 1);
    if (input > limit && limit > passed) [passed, ending] = [limit, suffix];
  }
  return ending;
}

function costOf(prices: Prices, { model, provider, usage = {}, attributes = {}, callId }: Call): number | undefined {
  const rates = model && ratesOf(prices, model, provider);
  const { input, output, cacheRead = 0, cacheWrite = 0 } = usage;
  if (!rates || rates.tiered_pricing || input === undefined || output === undefined) return undefined;
  const tier = tierOf(rates, input);
  // With no id of its own, it is the sum of a turn's requests, and any of them may or may not have been long.
  if (tier && callId === '') return undefined;
  const service = text(attributes['coding_agent.service_tier']);
  const keptAnHour = count(attributes['coding_agent.usage.cache_write_1h_tokens']) ?? 0;
  const { output_cost_per_token: outputRate, output_cost_per_reasoning_token: reasoningRate } = rates;
  const reasoning = (reasoningRate ?? outputRate) === outputRate ? 0 : (usage.reasoning ?? NaN);
  const tokens = {
    input_cost_per_token: input - cacheRead - cacheWrite,
    cache_read_input_token_cost: cacheRead,
    cache_creation_input_token_cost: cacheWrite - keptAnHour,
    cache_creation_input_token_cost_above_1hr: keptAnHour,
    output_cost_per_token: output - reasoning,
    output_cost_per_reasoning_token: reasoning,
  };
  let cost = 0;
  for (const [key, used] of Object.entries(tokens)) {
    const rate = used === 0 ? 0 : amount(rates[key + tier + (service ? `_${service}` : '')]);
    if (rate === undefined || !(used >= 0)) return undefined;
    cost += used * rate;
  }
  return Number(cost.toPrecision(12));
}

/** Differs once any price may have changed. */
export function pricesStamp(file: string | undefined): string {
  const stats = file && fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

/** The file is read when a call first needs it, and again once it has changed. `complain` hears of each bad version. */
export function pricer(file: string | undefined, complain?: (problem: string) => void): Pricer {
  if (!file) return () => undefined;
  let prices: Prices | string | undefined;
  const current = (): Prices | string => {
    const stamp = pricesStamp(file);
    let entry = known.get(file);
    if (entry?.stamp !== stamp) {
      known.set(file, (entry = { stamp, prices: readPrices(file) }));
      if (typeof entry.prices === 'string') complain?.(entry.prices);
    }
    return entry.prices;
  };
  return (call) => (typeof (prices ??= current()) === 'string' ? undefined : costOf(prices as Prices, call));
}
