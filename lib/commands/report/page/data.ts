// Unpacks what page-data.ts put in the page.
import type { Summary, Totals } from '../../../store/totals.ts';
import type { Filter } from '../../view/filter.ts';
import { cost, tokens } from '../../view/format.ts';
import type { PageSession, Report, Step } from '../page-data.ts';
import type { Address } from './address.ts';

/** What every part of the page is drawn from. */
export interface View {
  report: Report;
  address: Address;
  filter: Filter;
  /** The sessions with work that matches, each with only that work. */
  sessions: PageSession[];
  totals: Totals;
}

export function unpack<T>(id: string): Promise<T> {
  const binary = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}

export async function stepsOf({ block }: PageSession): Promise<Step[]> {
  return block === undefined ? [] : unpack(`steps-${block}`);
}

/** Two agents may use one id. */
export const keyOf = ({ app, id }: Pick<Summary, 'app' | 'id'>): string => `${app}:${id}`;

/** A plus marks a figure of which a part is not known. */
export const paidFor = (totals: Totals): string =>
  cost(totals) + (totals.costUsd && totals.callsWithoutPrice ? '+' : '');
export const outputOf = (totals: Totals): string =>
  tokens(totals.outputTokens) + (totals.callsWithPartialOutput ? '+' : '');
