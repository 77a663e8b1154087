import local from '../../destinations/local.ts';
import { pricer } from '../../prices/pricer.ts';
import type { Privacy } from '../../privacy/content.ts';
import type { HookRecord } from '../../trace/record.ts';
import { CONFIRM_MS, HOOK_LAG_MS, SETTLE_MS } from '../../trace/session.ts';
import type { Batch } from '../../trace/span.ts';
import { Tracer } from '../../trace/tracer.ts';
import { warn } from '../ui/terminal.ts';

/** What the sender does, with the recording's own clock. */
export function trace(records: HookRecord[], privacy: Privacy): Batch[] {
  const tracer = new Tracer(new Set(), {
    defaultScope: local.scope,
    recall: () => undefined,
    privacy: () => privacy,
    pricer: ({ pricesFile }) => pricer(pricesFile, warn),
    complain: (_options, app, problem) => warn(`${app}: ${problem}`),
  });
  const batches: Batch[] = [];
  let held: HookRecord[] = [];
  let now = 0;
  for (const record of records.toSorted((a, b) => a.at - b.at)) {
    now = record.at;
    batches.push(...tracer.finish(now - SETTLE_MS));
    held = tracer.add([...held, record], now);
  }
  tracer.add(held, Infinity);
  now += HOOK_LAG_MS;
  batches.push(...tracer.finish(now));
  tracer.abandonAll(now);
  return [...batches, ...tracer.finish(now + CONFIRM_MS), ...tracer.finish(now + 2 * CONFIRM_MS)];
}
