// Sets our count of a session's tokens against the agent's own. The difference is work that has no row, such as a
// compaction's model call, or a feature that we have never heard of.
import type { Event, Totals, Usage } from '../../../adapters/contract.ts';
import { addUsage, FIGURES } from '../../../adapters/counts.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { UNACCOUNTED, type Ledger } from '../session.ts';

const MAX_RECENT = 32;

/** A model's name can hold an account's, so it is not stored. */
const keyFor = (model = ''): string => fingerprint(model);

function sumOf(usages: Usage[]): Usage {
  return usages.reduce((sum, usage) => addUsage(sum, usage), {});
}

function excess(usage: Usage, over: Usage | undefined, limit = usage): Usage {
  const figures = FIGURES.filter((key) => usage[key] !== undefined);
  return Object.fromEntries(
    figures.map((key) => [key, Math.max(Math.min((usage[key] ?? 0) - (over?.[key] ?? 0), limit[key] ?? 0), 0)]),
  );
}

function byModel({ models }: Totals): Record<string, Usage> {
  const usages: Record<string, Usage> = {};
  for (const { model, usage } of models) usages[keyFor(model)] = addUsage(usages[keyFor(model)], usage);
  return usages;
}

export function countCall(ledger: Ledger, { id, phase, model, usage }: Event): void {
  const { recent, fresh } = ledger;
  if (!usage && phase !== 'start') return;
  const index = id === undefined ? -1 : recent.findLastIndex((call) => call.id === id);
  const [earlier] = index < 0 ? [] : recent.splice(index, 1);
  if (!usage) return;
  const key = keyFor(model);
  fresh[key] = addUsage(fresh[key], earlier && phase !== 'start' ? addUsage(usage, earlier.usage, -1) : usage);
  if (recent.push({ id, usage }) > MAX_RECENT) recent.shift();
}

export function hasUnsettledCalls({ fresh }: Ledger): boolean {
  return Object.keys(fresh).length > 0;
}

/** A fork's count starts from its parent's. If that is not known, nothing can be told from the fork's first totals. */
export function inherit(ledger: Ledger, parents: Totals | undefined): void {
  if (parents) ledger.settled = byModel(parents);
  else ledger.hasGap = true;
}

/** The model calls that stand for what the agent has counted since its last totals, and we have not. */
export function settle(ledger: Ledger, totals: Totals): Event[] {
  const { fresh, hasGap, settlements } = ledger;
  const counted = settlements > 0 && totals.since !== ledger.since ? {} : ledger.settled;
  for (const [key, usage] of Object.entries(fresh)) counted[key] = addUsage(counted[key], usage);
  const settled = hasGap ? byModel(totals) : counted;
  Object.assign(ledger, { settled, fresh: {}, hasGap: undefined, since: totals.since, settlements: settlements + 1 });

  // The totals may spell a model otherwise than its calls do, so only the sums say how much is missing, and the
  // models that come closest take their share first.
  let missing = excess(sumOf(totals.models.map(({ usage }) => usage)), sumOf(Object.values(settled)));
  const gapOf = ({ model, usage }: Totals['models'][number]): number =>
    excess(usage, settled[keyFor(model)]).input ?? 0;
  return totals.models
    .toSorted((a, b) => gapOf(a) - gapOf(b))
    .flatMap(({ model, usage: stated }): Event | [] => {
      const usage = excess(stated, settled[keyFor(model)], missing);
      if (!usage.input && !usage.output) return [];
      missing = addUsage(missing, usage, -1);
      settled[keyFor(model)] = addUsage(settled[keyFor(model)], usage);
      const id = `unaccounted ${settlements} ${keyFor(model)}`;
      const attributes = { [UNACCOUNTED]: true };
      return {
        type: 'llm',
        phase: 'end',
        id,
        callId: '',
        name: 'Unaccounted usage',
        model,
        status: 'ok',
        usage,
        attributes,
      };
    });
}
