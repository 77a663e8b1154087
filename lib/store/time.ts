// Where a session's time went. Each moment is counted once, however much was going on in it.
import { amount } from '../../adapters/values.ts';
import { scopeOf, type StoredSpan } from './read.ts';

/** A moment goes to the first of these that covers it. */
const USES = ['toolMs', 'modelMs', 'approvalMs', 'unattributedMs'] as const;
/** A longer pause between turns is time away, not an agent waiting. */
const AWAY_MS = 30 * 60 * 1000;

export type TimeSplit = Partial<Record<(typeof USES)[number] | 'betweenTurnsMs' | 'awayMs', number>>;

/** A call that was reported only at its end, with no duration, was not instant: its length is unknown. */
export function lengthOf({ start, end, attributes }: StoredSpan): number | undefined {
  return end > start || Object.keys(attributes).some((key) => key.endsWith('.tool.duration_ms'))
    ? end - start
    : undefined;
}

export function extentOf(spans: StoredSpan[]): { start: number; end: number } {
  return {
    start: spans.reduce((first, { start }) => Math.min(first, start), Infinity),
    end: spans.reduce((last, { end }) => Math.max(last, end), 0),
  };
}

export function splitTime(spans: StoredSpan[], from: number, to: number): TimeSplit {
  const parents = new Set(spans.map(({ parentSpanId }) => parentSpanId));
  const edges = [{ at: to, use: -1, step: 0 }];
  const cover = (name: (typeof USES)[number], start: number, end: number): void => {
    const use = USES.indexOf(name);
    if (end > start) edges.push({ at: start, use, step: 1 }, { at: end, use, step: -1 });
  };
  for (const span of spans) {
    const { start, end, attributes } = span;
    const scope = scopeOf(span);
    // A call that spawned a subagent only holds the work beneath it.
    if (scope === 'tool' && !parents.has(span.spanId)) cover('toolMs', start, end);
    else if (scope !== 'session') cover(scope === 'llm' ? 'modelMs' : 'unattributedMs', start, end);
    cover('approvalMs', start - (amount(attributes['coding_agent.tool.approval_wait_ms']) ?? 0), start);
  }

  const split: TimeSplit = {};
  const running = USES.map(() => 0);
  let now = from;
  for (const { at, use, step } of edges.sort((a, b) => a.at - b.at)) {
    const ms = Math.round(at) - Math.round(now);
    if (ms > 0) {
      const name = USES[running.findIndex(Boolean)] ?? (ms > AWAY_MS ? 'awayMs' : 'betweenTurnsMs');
      split[name] = (split[name] ?? 0) + ms;
      now = at;
    }
    if (step) running[use] = (running[use] ?? 0) + step;
  }
  return split;
}

/** As YYYY-MM-DD HH. */
export function localHour(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 13).replace('T', ' ');
}
