// The user's own prices (FI_HOOK_PRICES), in the shape of LiteLLM's price list.
import type { Json } from '../../adapters/contract.ts';
import { amount, isObject, object, unwrap } from '../../adapters/values.ts';
import { errorCode, errorMessage, fs } from '../system/node.ts';

const MAX_BYTES = 32 * 1024 * 1024;
const LONG_KEY = /^(?:in|out)put_cost_per_token(_above_(\d+)(k?)_tokens)$/;

export type Prices = Map<string, Json>;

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
    return `FI_HOOK_PRICES names ${file}, which cannot be used: ${reason}. Only the built-in prices apply until it is a price list in LiteLLM's shape.`;
  }
}

/** Names match exactly, but for the provider's prefix. A similar name can cost several times as much. */
export function findOwnPrice(prices: Prices, model: string, provider: string | undefined): Json | undefined {
  const exact = (provider && prices.get(`${provider}/${model}`)) || prices.get(model);
  if (exact) return exact;
  const [, prefix, bare = ''] = /^([^/]+)\/(.+)/.exec(model) ?? [];
  if (prefix) return prices.get(bare)?.litellm_provider === prefix ? prices.get(bare) : undefined;
  const [only, another] = provider ? [] : [...prices.keys()].filter((name) => name.endsWith(`/${model}`));
  return only && !another ? prices.get(only) : undefined;
}

/** The ending of the price keys for a request of this size. A long request pays the higher rate on all its tokens. */
export function longEnding(rates: Json, input: number): string {
  let [passed, ending] = [0, ''];
  for (const key in rates) {
    const [, suffix = '', digits, k] = LONG_KEY.exec(key) ?? [];
    const limit = Number(digits) * (k ? 1000 : 1);
    if (input > limit && limit > passed) [passed, ending] = [limit, suffix];
  }
  return ending;
}
