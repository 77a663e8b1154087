// What the store already holds of a session, and so which imported spans are news.
import type { TraceScope } from '../../settings/options.ts';
import { scopeOf, spansInFile } from '../../store/read.ts';
import { usageOf } from '../../store/usage.ts';
import { fs } from '../../system/node.ts';
import { HOOK_LAG_MS } from '../../trace/session.ts';
import type { Span } from '../../trace/span.ts';
import { Marks } from './marks.ts';

/** The resource attribute of imported spans. */
export const IMPORTED = 'coding_agent.imported';

const TRAITS = 8;
const LIVE = Infinity;

interface Twin {
  type: string;
  name: string;
  start: number;
  end: number;
  spanId: string;
  turnId?: string;
}

/** An imported copy's end and traits in one number, since a session can have a million spans. */
function markOf(end: number, isComplete: boolean, hasCost: boolean, hasContent: boolean): number {
  return Math.round(end) * TRAITS + Number(isComplete) + 2 * Number(hasCost) + 4 * Number(hasContent);
}

export class Stored {
  /** The scope in which it was stored, if it was. */
  scope?: TraceScope;
  private readonly marks = new Marks();
  /** Trace ids by turn id, and under no turn the session's. A seed or a parent may have chosen them. */
  private readonly traces = new Map<unknown, string>();
  /** Live work that a transcript may know under another id, or none. */
  private readonly twins = new Map<string, Twin>();

  constructor(file: string) {
    for (const span of fs.existsSync(file) ? spansInFile(file) : []) {
      const { spanId, name, start, end, attributes, resource } = span;
      const [type, turnId] = [scopeOf(span), attributes['coding_agent.turn.id'] as string | undefined];
      if (type === 'session') this.scope = 'session';
      if (resource[IMPORTED]) {
        const hasCost = usageOf(span).costUsd !== undefined;
        const hasContent = resource['coding_agent.content_captured'] === true;
        this.marks.set(spanId, markOf(end, !attributes['coding_agent.incomplete'], hasCost, hasContent));
        continue;
      }
      this.scope ??= 'turn';
      this.marks.set(spanId, LIVE);
      if (turnId !== undefined || type === 'session') this.traces.set(turnId, span.traceId);
      if (type !== 'llm') this.twins.set(spanId, { type, name, start, end, spanId, turnId });
    }
  }

  /** The id that the hooks made up for a turn that began at this time, where the app gave it none. */
  liveTurnAt(at: number): string | undefined {
    const isSame = ({ type, turnId }: Twin): boolean => type === 'turn' && !!turnId?.startsWith('@');
    return this.claim(at, at, isSame)?.turnId;
  }

  /** A live span is never replaced. An imported one is, by a copy that ends later or tells more. */
  news(spans: Span[], withContent: boolean): Span[] {
    for (const { spanId } of spans) this.twins.delete(spanId);
    return spans.filter((span) => {
      const { spanId, type, name, start, end, attributes } = span;
      const known = this.marks.get(spanId);
      const hasSharedId = type !== 'event' && (type !== 'tool' || attributes['gen_ai.tool.call.id']);
      const isSame = (twin: Twin): boolean => twin.type === type && twin.name === name;
      if (known === LIVE || (!hasSharedId && this.claim(start, end, isSame))) return false;
      const hasCost = type === 'llm' && span.costUsd !== undefined;
      const mark = markOf(end, !attributes['coding_agent.incomplete'], hasCost, withContent);
      if (known !== undefined && mark <= known && !((mark % TRAITS) & ~(known % TRAITS))) return false;
      this.marks.set(spanId, mark);
      span.traceId = this.traces.get(span.turnId) ?? this.traces.get(undefined) ?? span.traceId;
      return true;
    });
  }

  /** The nearest live span that may be this work. Each stands for one piece of work only. */
  private claim(start: number, end: number, isSame: (twin: Twin) => boolean): Twin | undefined {
    const near = [...this.twins.values()].filter(
      (twin) => isSame(twin) && twin.start < end + HOOK_LAG_MS && start < twin.end + HOOK_LAG_MS,
    );
    const [nearest] = near.sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
    if (nearest) this.twins.delete(nearest.spanId);
    return nearest;
  }
}
