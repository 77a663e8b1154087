// Finds a model's list price in the shipped table, however a provider or an agent spells its name.
import { priceTable } from './table.ts';

/** US dollars for a million tokens. */
type Rates = [input: number, output: number, cacheRead?: number, cacheWrite?: number, hourCacheWrite?: number];

export interface ListPrice {
  /** Names, with a space between them. */
  models: string;
  /** The day on which it replaced the row before it. */
  from?: string;
  rates: Rates;
  /** A request with more input than `above` pays the `long` rates on all its tokens. */
  above?: number;
  long?: Rates;
  /** How many times as much the fast tier costs. */
  fast?: number;
}

/** Dates, versions, the window, and Cursor's effort and speed. Any other ending may be a model with another price. */
const SPARE_ENDING =
  /-(\d{8}|\d{4}-\d\d-\d\d|v\d(:\d)?|0|latest|customtools|1m|thinking|none|minimal|low|medium|(x|extra-)?high|max|fast)$/;

let rowsByName: Map<string, ListPrice[]> | undefined;

/** From `us.anthropic.claude-opus-4-5`, `claude-opus-4.5[1m]`, `claude-4.5-opus` or `opus-4.5` to `claude-opus-4-5`. */
function plainName(model: string): string {
  return model
    .toLowerCase()
    .replace(/\[[^\]]*\]$/, (parameters) => (parameters.includes('fast=true') ? '-fast' : ''))
    .replace(/^.*\//, '')
    .replace(/^([a-z-]+\.)?(anthropic|openai)\.|^cursor-|-preview\b/g, '')
    .replace(/[.@]/g, '-')
    .replace(/^claude-(\d(?:-\d)?)-([a-z]+)/, 'claude-$2-$1')
    .replace(/^(?=(opus|sonnet|haiku)-\d)/, 'claude-');
}

function indexOfTable(): Map<string, ListPrice[]> {
  const index = new Map<string, ListPrice[]>();
  for (const row of priceTable()) {
    for (const name of row.models.split(' ').map(plainName)) index.set(name, [...(index.get(name) ?? []), row]);
  }
  return index;
}

/** The row that held at a time, and whether its `fast` factor applies, as the caller or the name may ask. */
export function findListPrice(
  model: string,
  at: number,
  asksFast = false,
): { row: ListPrice; isFast: boolean } | undefined {
  const index = (rowsByName ??= indexOfTable());
  const rowOf = (name: string): ListPrice | undefined =>
    index.get(name)?.findLast(({ from }) => !from || Date.parse(from) <= at);
  for (let name = plainName(model), isFast = asksFast; ;) {
    // Cursor sells some fast models at prices of their own.
    const row = (isFast && rowOf(`${name}-fast`)) || rowOf(name);
    if (row) return { row, isFast: isFast && !row.models.endsWith('-fast') };
    const ending = SPARE_ENDING.exec(name);
    if (!ending) return undefined;
    isFast ||= ending[1] === 'fast';
    name = name.slice(0, ending.index);
  }
}
