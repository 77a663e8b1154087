// What the store already holds of a session. Live spans stand, unless their tokens are wrong. Imported ones are corrected.
import { otlpRequest, type OtlpRequest } from '../../delivery/otlp.ts';
import local from '../../destinations/local.ts';
import type { TraceScope } from '../../settings/options.ts';
import { FOLDERS } from '../../store/folders.ts';
import { scopeOf, spansIn, spansInFile, type StoredSpan } from '../../store/read.ts';
import { entryOf } from '../../store/totals.ts';
import { usageOf } from '../../store/usage.ts';
import { PRIVATE_FILE, randomName, remove } from '../../system/files.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { linesOf } from '../../system/lines.ts';
import { attempt, fs } from '../../system/node.ts';
import { HOOK_LAG_MS, UNACCOUNTED } from '../../trace/session.ts';
import { hashOf, type Batch, type Span } from '../../trace/span.ts';

/** The resource attribute of imported spans. */
export const IMPORTED = 'coding_agent.imported';
const CALL_ID = 'gen_ai.tool.call.id';
const RESPONSE_ID = 'gen_ai.response.id';

/** Live work that a transcript may know under another id, or none. */
interface Twin extends Pick<Span, 'spanId' | 'name' | 'start' | 'end' | 'turnId'> {
  type: string;
  callId: unknown;
}

/** A live model call. Where a gateway reuses ids, its span's id depends on which other calls were traced. */
interface LiveCall {
  responseId: unknown;
  input?: number;
  output?: number;
  /** This import has made it again. */
  isClaimed?: boolean;
}

/** The last imported copy of a span. */
interface Copy {
  /** Fingerprints of what content settings do not change, and of all of it. */
  facts: string;
  whole: string;
  /** With content, the number of its attributes. */
  richness: number;
  isComplete: boolean;
  parentSpanId?: string;
}

function copyOf(span: StoredSpan): Copy {
  const { parentSpanId, name, start, end, failed, attributes, resource } = span;
  const isComplete = !attributes['coding_agent.incomplete'];
  // Its times depend on when the totals were read, and it has no content, so only its figures can be wrong.
  if (attributes[UNACCOUNTED])
    return { facts: JSON.stringify(usageOf(span)), whole: '', richness: 0, isComplete, parentSpanId };
  const facts = [parentSpanId, name, start, end, failed, isComplete, attributes['error.type'], usageOf(span)];
  return {
    facts: fingerprint(JSON.stringify(facts)),
    whole: hashOf(
      JSON.stringify([attributes, resource['vcs.repository.name'], resource['vcs.ref.head.name'], resource[FOLDERS]]),
    ).slice(0, 16),
    richness: resource['coding_agent.content_captured'] ? Object.keys(attributes).length : 0,
    isComplete,
    parentSpanId,
  };
}

const signatureOf = ({ responseId, input, output }: LiveCall): string => [responseId, input, output].join();

function mayBeTwins(twin: Twin, { type, name, start, end, attributes }: Span): boolean {
  const callId = attributes[CALL_ID];
  const idsAgree = type === 'event' || (type === 'tool' && (!twin.callId || !callId || twin.callId === callId));
  const overlaps = twin.start < end + HOOK_LAG_MS && start < twin.end + HOOK_LAG_MS;
  return twin.type === type && twin.name === name && idsAgree && overlaps;
}

export class Stored {
  /** The scope in which it was stored, if it was. */
  scope?: TraceScope;
  readonly isNew: boolean;
  private readonly live = new Set<string>();
  private readonly twins = new Map<string, Twin>();
  /** By span id, and those with a response id also by `signatureOf`. */
  private readonly calls = new Map<string, LiveCall>();
  private readonly alikeCalls = new Map<string, LiveCall[]>();
  /** Those that this import has not made again. */
  private readonly copies = new Map<string, Copy>();
  /** The ends of stored subagents that have model calls, until this import gives them one. */
  private readonly unreadSubagents = new Map<string | undefined, number>();
  /** Trace ids by turn id, and under no turn the session's. A seed or a parent may have chosen them. */
  private readonly traces = new Map<unknown, string>();

  constructor(readonly file: string) {
    const subagents = new Map<string, number>();
    const callers = new Set<string | undefined>();
    this.isNew = !fs.existsSync(file);
    for (const span of this.isNew ? [] : spansInFile(file)) {
      const { spanId, name, start, end, attributes, resource } = span;
      const [type, turnId] = [scopeOf(span), attributes['coding_agent.turn.id'] as string | undefined];
      if (type === 'session') this.scope = 'session';
      if (type === 'subagent') subagents.set(spanId, end);
      if (type === 'llm') callers.add(span.parentSpanId);
      // What is unaccounted depends on which calls were found, so it stands no more than an imported span does.
      if (resource[IMPORTED] || attributes[UNACCOUNTED]) {
        if (this.calls.delete(spanId)) this.live.delete(spanId);
        this.copies.set(spanId, copyOf(span));
        continue;
      }
      this.scope ??= 'turn';
      this.live.add(spanId);
      if (turnId !== undefined || type === 'session') this.traces.set(turnId, span.traceId);
      const { inputTokens: input, outputTokens: output } = usageOf(span);
      if (type === 'llm') this.calls.set(spanId, { responseId: attributes[RESPONSE_ID], input, output });
      else this.twins.set(spanId, { type, name, start, end, spanId, turnId, callId: attributes[CALL_ID] });
    }
    for (const call of this.calls.values())
      if (call.responseId) entryOf(this.alikeCalls, signatureOf(call), () => []).push(call);
    for (const [spanId, end] of subagents) if (callers.has(spanId)) this.unreadSubagents.set(spanId, end);
    for (const spanId of this.live) this.copies.delete(spanId);
  }

  /**
   * The id that hooks made up for the turn whose prompt has this time. `lagMs` is how late their times can be. If tracing
   * came on in its course, it begins later and is over by the next prompt.
   */
  liveTurnAt(at: number, lagMs: number, nextPromptAt: () => number): string | undefined {
    return this.claim(
      at,
      ({ type, turnId, start, end }) =>
        type === 'turn' && !!turnId?.startsWith('@') && at <= end && (start <= at + lagMs || end < nextPromptAt()),
    )?.turnId;
  }

  /** The spans that are not stored, or whose imported copy is wrong or tells less. */
  news(batch: Batch): Span[] {
    if (this.isNew) return batch.spans;
    for (const { spanId, parentSpanId, type } of batch.spans) {
      this.twins.delete(spanId);
      if (type === 'llm') this.unreadSubagents.delete(parentSpanId);
    }
    return batch.spans.filter((span) => {
      if (span.type === 'llm' ? this.claimCall(span) : this.isLive(span)) return false;
      const { spanId, end, attributes } = span;
      span.traceId = this.traces.get(span.turnId) ?? this.traces.get(undefined) ?? span.traceId;
      const known = this.copies.get(spanId);
      this.copies.delete(spanId);
      // The calls of a subagent whose file has gone are stored already, and the agent's totals would add them again.
      const isCounted = attributes[UNACCOUNTED] && [...this.unreadSubagents.values()].some((at) => at <= end);
      if (isCounted || !known) return !isCounted;
      const [copy = known] = spansIn(otlpRequest([{ ...batch, spans: [span] }], local)).map(copyOf);
      // The rows that ended it may have been deleted since.
      if (known.isComplete && !copy.isComplete) return false;
      return copy.facts !== known.facts || (copy.whole !== known.whole && copy.richness >= known.richness);
    });
  }

  /** Removes what an earlier import made and this one has not, except the work of subagents whose files have gone. */
  removeWrongSpans(): void {
    const isKept = (id: string | undefined): boolean => this.unreadSubagents.has(id);
    const wrong = new Set(
      [...this.copies].filter(([id, copy]) => !isKept(id) && !isKept(copy.parentSpanId)).map(([id]) => id),
    );
    if (wrong.size > 0) rewriteWithout(this.file, wrong);
  }

  /** An earlier import may have taken a subagent's transcript for a session's. */
  removeIfImported(): void {
    if (this.live.size === 0 && this.copies.size > 0) remove(this.file);
  }

  private isLive(span: Span): boolean {
    return this.live.has(span.spanId) || !!this.claim(span.start, (twin) => mayBeTwins(twin, span));
  }

  /**
   * Whether a model call is stored live with the right tokens. If a live span has its id and other tokens, the call
   * replaces it, unless that is another call under a reused id, in which case the span is given a new id.
   */
  private claimCall(span: Span): boolean {
    const { attributes, usage } = span;
    const output = usage?.output ?? (attributes['coding_agent.usage.output_tokens_at_least'] as number | undefined);
    const call = { responseId: attributes[RESPONSE_ID], input: usage?.input, output };
    const namesake = this.calls.get(span.spanId);
    const isRight = namesake && !namesake.isClaimed && namesake.input === call.input && namesake.output === output;
    const twin = isRight ? namesake : this.alikeCalls.get(signatureOf(call))?.find(({ isClaimed }) => !isClaimed);
    if (twin) return (twin.isClaimed = true);
    if (!namesake) return false;
    const isOtherCall = namesake.isClaimed || (call.responseId && namesake.input !== call.input);
    if (isOtherCall) span.spanId = hashOf(span.spanId, IMPORTED).slice(0, 16);
    else namesake.isClaimed = true;
    return false;
  }

  /** The nearest live span that may be this work. Each stands for one piece of work only. */
  private claim(at: number, isSame: (twin: Twin) => boolean): Twin | undefined {
    const [nearest] = [...this.twins.values()]
      .filter(isSame)
      .sort((a, b) => Math.abs(a.start - at) - Math.abs(b.start - at));
    if (nearest) this.twins.delete(nearest.spanId);
    return nearest;
  }
}

/** Gives up if a sender appends to the file meanwhile, since its spans would be lost. */
function rewriteWithout(file: string, spanIds: Set<string>): void {
  const draft = `${file}.${randomName()}.tmp`;
  const descriptor = fs.openSync(file, 'r');
  let read = 0;
  try {
    for (const { text, next } of linesOf(descriptor, 0, fs.fstatSync(descriptor).size)) {
      const kept = attempt(() => {
        const request = JSON.parse(text) as OtlpRequest;
        for (const scope of request.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans))
          scope.spans = scope.spans.filter(({ spanId }) => !spanIds.has(spanId));
        return spansIn(request).length > 0 ? `${JSON.stringify(request)}\n` : '';
      });
      fs.appendFileSync(draft, kept instanceof Error ? `${text}\n` : kept, { mode: PRIVATE_FILE });
      read = next;
    }
  } finally {
    fs.closeSync(descriptor);
  }
  if (fs.statSync(file).size === read) fs.renameSync(draft, file);
  else remove(draft);
}
