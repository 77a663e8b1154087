// Estimates what a model call cost: by the user's prices if they cover it, else by the shipped list prices.
import type { Json } from '../../adapters/contract.ts';
import { amount, count, text } from '../../adapters/values.ts';
import { fs } from '../system/node.ts';
import type { Work } from '../trace/session.ts';
import { findOwnPrice, longEnding, readPrices, type Prices } from './file.ts';
import { findListPrice, type ListPrice } from './list.ts';
import { TABLE_DATE } from './table.ts';

export type Call = Pick<Work, 'model' | 'provider' | 'usage' | 'outputAtLeast' | 'attributes' | 'end'>;
/** Estimates a model call's cost in US dollars, if it can. */
export type Pricer = (call: Call) => number | undefined;

/** Marks a call whose tokens are the sum of several requests. */
export const SUMMED = 'coding_agent.usage.summed';

/** What each rate applies to. */
interface Billed {
  /** What decides whether the long rates apply. A sum says nothing of its requests' sizes, and few are ever long. */
  requestSize: number;
  fresh: number;
  cacheRead: number;
  cacheWrite: number;
  hourCacheWrite: number;
  output: number;
  reasoning?: number;
  tier?: string;
}

const filesRead = new Map<string, { stamp: string; prices: Prices | string }>();

function billedOf({ usage = {}, outputAtLeast, attributes = {} }: Call): Billed | undefined {
  const { input, output = outputAtLeast, cacheRead = 0, cacheWrite = 0, reasoning } = usage;
  if (input === undefined || output === undefined) return undefined;
  const hourCacheWrite = count(attributes['coding_agent.usage.cache_write_1h_tokens']) ?? 0;
  return {
    requestSize: attributes[SUMMED] || attributes['coding_agent.unaccounted'] ? 0 : input,
    fresh: input - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite: cacheWrite - hourCacheWrite,
    hourCacheWrite,
    output,
    reasoning,
    tier: text(attributes['coding_agent.service_tier']),
  };
}

/** Undefined if some tokens have no rate, or their count makes no sense. */
function costOf(items: [tokens: number, rate: number | undefined][], factor = 1): number | undefined {
  const charged = items.filter(([tokens]) => tokens !== 0);
  if (charged.some(([tokens, rate]) => !(tokens > 0) || rate === undefined)) return undefined;
  const sum = charged.reduce((all, [tokens, rate]) => all + tokens * Number(rate), 0);
  return Number((sum * factor).toPrecision(12));
}

function ownCost(rates: Json | undefined, billed: Billed): number | undefined {
  if (!rates || rates.tiered_pricing) return undefined;
  const long = longEnding(rates, billed.requestSize);
  const rate = (key: string): number | undefined => amount(rates[key + long + (billed.tier ? `_${billed.tier}` : '')]);
  const { output_cost_per_token: outputRate, output_cost_per_reasoning_token: reasoningRate } = rates;
  const reasoning = (reasoningRate ?? outputRate) === outputRate ? 0 : (billed.reasoning ?? NaN);
  return costOf([
    [billed.fresh, rate('input_cost_per_token')],
    [billed.cacheRead, rate('cache_read_input_token_cost')],
    [billed.cacheWrite, rate('cache_creation_input_token_cost')],
    [billed.hourCacheWrite, rate('cache_creation_input_token_cost_above_1hr')],
    [billed.output - reasoning, rate('output_cost_per_token')],
    [reasoning, rate('output_cost_per_reasoning_token')],
  ]);
}

function tierFactor({ models, fast }: ListPrice, tier: string): number | undefined {
  // OpenAI's priority is its fast tier. Anthropic's is reserved capacity, at the usual rates.
  if (tier === 'priority') return models.startsWith('claude') ? 1 : fast;
  if (tier === 'fast') return fast;
  return tier === 'flex' || tier === 'batch' ? 0.5 : undefined;
}

function listCost(row: ListPrice, billed: Billed): number | undefined {
  const long = billed.requestSize > (row.above ?? Infinity) ? row.long : undefined;
  const factor = (billed.tier?.split('_') ?? []).reduce((all, tier) => all * (tierFactor(row, tier) ?? NaN), 1e-6);
  if (Number.isNaN(factor)) return undefined;
  // A model with no rate for cache writes charges them as input.
  const [input, output, cacheRead, cacheWrite = input, hourCacheWrite] = long ?? row.rates;
  return costOf(
    [
      [billed.fresh, input],
      [billed.cacheRead, cacheRead],
      [billed.cacheWrite, cacheWrite],
      [billed.hourCacheWrite, hourCacheWrite],
      [billed.output, output],
    ],
    factor,
  );
}

function estimate(call: Call, prices: Prices | undefined): number | undefined {
  const { model, provider, end } = call;
  const billed = billedOf(call);
  if (!model || !billed) return undefined;
  const own = prices && ownCost(findOwnPrice(prices, model, provider), billed);
  const listed = own === undefined && findListPrice(model, end, billed.tier === 'fast');
  if (!listed) return own;
  if (listed.isFast || billed.tier === 'fast') billed.tier = listed.isFast ? 'fast' : undefined;
  // The user's price for a model also holds for the spellings that the table knows of it.
  const [name = model] = listed.row.models.split(' ');
  return ownCost(prices?.get(name), billed) ?? listCost(listed.row, billed);
}

export const listPricer: Pricer = (call) => estimate(call, undefined);

/** Differs once any price may have changed. */
export function pricesStamp(file: string | undefined): string {
  const stats = file && fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
  return stats ? `${TABLE_DATE} ${stats.ino} ${stats.size} ${stats.ctimeMs}` : TABLE_DATE;
}

/** The file is read when a call first needs it, and again once it has changed. `complain` hears of each bad version. */
export function pricer(file?: string, complain?: (problem: string) => void): Pricer {
  if (!file) return listPricer;
  let prices: Prices | string | undefined;
  const current = (): Prices | string => {
    const stamp = pricesStamp(file);
    let entry = filesRead.get(file);
    if (entry?.stamp !== stamp) {
      filesRead.set(file, (entry = { stamp, prices: readPrices(file) }));
      if (typeof entry.prices === 'string') complain?.(entry.prices);
    }
    return entry.prices;
  };
  return (call) => {
    prices ??= current();
    return estimate(call, typeof prices === 'string' ? undefined : prices);
  };
}
