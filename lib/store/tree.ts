// A session's spans as a tree.
import { spanIdOf } from '../trace/span.ts';
import { scopeOf, type StoredSession, type StoredSpan } from './read.ts';

/** Marks work that is under way, or a stand-in for it. It is never stored. */
export const OPEN = 'coding_agent.open';

export interface TreeRow {
  span: StoredSpan;
  depth: number;
  isLast: boolean;
}

/** A span is stored when it ends, so a running turn or subagent is known only from its children. Adds stand-ins. */
export function withOpenWork({ app, id, spans }: StoredSession): StoredSpan[] {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const root = spans.find((span) => scopeOf(span) === 'session');
  for (const child of spans) {
    const turn = child.attributes['coding_agent.turn.id'];
    if (turn === undefined || scopeOf(child) === 'turn') continue;
    for (let spanId = child.parentSpanId, steps = 0; spanId && spanId !== root?.spanId && steps < 2; steps++) {
      let parent = byId.get(spanId);
      if (!parent) {
        const turnSpanId = spanIdOf(app, id, 'turn', String(turn));
        const isTurn = spanId === turnSpanId;
        // Above a subagent may be the call that spawned it or another subagent, so that one is counted as neither.
        const inner = scopeOf(child) === 'subagent' ? ['Call', 'event'] : ['Subagent', 'subagent'];
        const [name = '', scope] = isTurn ? ['Turn', 'turn'] : inner;
        const parentSpanId = isTurn ? root?.spanId : turnSpanId;
        const attributes = { 'coding_agent.scope': scope, 'coding_agent.turn.id': turn, [OPEN]: true };
        byId.set(
          spanId,
          (parent = { ...child, spanId, parentSpanId, name, failed: false, succeeded: false, attributes }),
        );
      }
      if (!parent.attributes[OPEN]) break;
      parent.start = Math.min(parent.start, child.start);
      parent.end = Math.max(parent.end, child.end);
      spanId = parent.parentSpanId;
    }
  }
  return [...byId.values()];
}

/** Every span once, each after its parent, and siblings by start. */
export function treeRows(spans: StoredSpan[]): TreeRow[] {
  const sorted = spans.toSorted((a, b) => a.start - b.start);
  const children = new Map<string | undefined, StoredSpan[]>(sorted.map(({ spanId }) => [spanId, []]));
  const roots: StoredSpan[] = [];
  for (const span of sorted) (children.get(span.parentSpanId) ?? roots).push(span);
  const rows = new Map<StoredSpan, TreeRow>();
  // After the roots, whatever they do not reach: in a damaged file, spans may name each other as parents.
  for (const top of [...roots, ...sorted]) {
    const stack = [{ span: top, depth: 0, isLast: true }];
    for (let row; (row = stack.pop());) {
      if (rows.has(row.span)) continue;
      rows.set(row.span, row);
      for (const [index, span] of (children.get(row.span.spanId) ?? []).toReversed().entries()) {
        stack.push({ span, depth: row.depth + 1, isLast: index === 0 });
      }
    }
  }
  return [...rows.values()];
}
