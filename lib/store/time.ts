// Where a session's time went. Each moment is counted once, however much was going on in it.
import { amount } from '../../adapters/values.ts';
import { scopeOf, type StoredSpan } from './read.ts';

/** A moment goes to the first of these that covers it. */
const USES = ['toolMs', 'modelMs', 'approvalMs', 'unattributedMs'] as const;
/** A longer pause between turns is time away, not an agent waiting. */
export const AWAY_MS = 30 * 60 * 1000;

interface Stretch {
  use: (typeof USES)[number] | 'betweenTurnsMs' | 'awayMs';
  ms: number;
  end: number;
  /** The work that took the time. For a pause, the work before it. */
  span?: StoredSpan;
}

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

interface Cover {
  use: (typeof USES)[number];
  span: StoredSpan;
  start: number;
  end: number;
}

function coversOf(spans: StoredSpan[]): Cover[] {
  const parents = new Set(spans.map(({ parentSpanId }) => parentSpanId));
  return spans.flatMap((span): Cover[] => {
    const [scope, start, end] = [scopeOf(span), Math.round(span.start), Math.round(span.end)];
    if (scope === 'session') return [];
    // A call that spawned a subagent only holds the work beneath it.
    const use =
      scope === 'llm' ? 'modelMs' : scope === 'tool' && !parents.has(span.spanId) ? 'toolMs' : 'unattributedMs';
    const wait = amount(span.attributes['coding_agent.tool.approval_wait_ms']);
    const work: Cover = { use, span, start, end };
    return wait ? [{ use: 'approvalMs', span, start: Math.round(start - wait), end: start }, work] : [work];
  });
}

/** The whole session, cut wherever work starts or ends. Of like work that overlaps, the latest to start has the time. */
export function* stretchesOf(spans: StoredSpan[]): Generator<Stretch> {
  const extent = extentOf(spans);
  const covers = coversOf(spans).filter(({ start, end }) => end > start);
  const toStart = covers.sort((a, b) => a.start - b.start).toReversed();
  const edges = Float64Array.from([...covers.flatMap(({ start, end }) => [start, end]), Math.round(extent.end)]).sort();
  const started = new Map(USES.map((use) => [use, [] as Cover[]]));
  let now = Math.round(extent.start);
  let span: StoredSpan | undefined;
  for (const end of edges) {
    if (end <= now) continue;
    while ((toStart.at(-1)?.start ?? Infinity) <= now) {
      const cover = toStart.pop() as Cover;
      started.get(cover.use)?.push(cover);
    }
    let running: Cover | undefined;
    for (const stack of started.values()) {
      while ((stack.at(-1)?.end ?? Infinity) <= now) stack.pop();
      running ??= stack.at(-1);
    }
    span = running?.span ?? span;
    yield { use: running?.use ?? (end - now > AWAY_MS ? 'awayMs' : 'betweenTurnsMs'), ms: end - now, end, span };
    now = end;
  }
}
