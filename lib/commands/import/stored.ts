// What the store already holds of a session. Live spans stand, unless their tokens are wrong. Imported ones are corrected.
import { otlpRequest, type OtlpRequest } from '../../delivery/otlp.ts';
import local from '../../destinations/local.ts';
import type { TraceScope } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { FOLDERS } from '../../store/folders.ts';
import { sessionFile, storeFolder } from '../../store/layout.ts';
import { scopeOf, spansIn, spansInFile, type StoredSpan } from '../../store/read.ts';
import { summariseWritten, type CacheEntries } from '../../store/summaries.ts';
import { entryOf } from '../../store/totals.ts';
import { usageOf } from '../../store/usage.ts';
import { appendBatch } from '../../store/write.ts';
import { PRIVATE_FILE, randomName, remove } from '../../system/files.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { linesOf } from '../../system/lines.ts';
import { attempt, fs } from '../../system/node.ts';
import { HOOK_LAG_MS, UNACCOUNTED } from '../../trace/session.ts';
import { hashOf, type Batch, type Span } from '../../trace/span.ts';

/** The resource attribute of imported spans. */
export const IMPORTED = 'coding_agent.imported';
/** A session that takes more of the store is not kept in memory, and is left for `show` to summarise. */
const MAX_SUMMARISED_BYTES = 8_000_000;
const CALL_ID = 'gen_ai.tool.call.id';
const RESPONSE_ID = 'gen_ai.response.id';

/** Live work that a transcript may know under another id, or none. */
interface Twin extends Pick<Span, 'spanId' | 'parentSpanId' | 'name' | 'start' | 'end' | 'turnId'> {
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
  /** By their starts, the calls that stand for those of this name which only hooks report. */
  readonly standIns = new Map<number, string | undefined>();
  private readonly file: string;
  private readonly isNew: boolean;
  /** All that the file holds, if this import made it and it is small. */
  private written?: { spans: Map<string, StoredSpan>; bytes: number };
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

  constructor(
    private readonly settings: Settings,
    private readonly app: string,
    private readonly id: string,
  ) {
    this.file = sessionFile(storeFolder(settings), app, id);
    this.isNew = !fs.existsSync(this.file);
    if (this.isNew) this.written = { spans: new Map(), bytes: 0 };
    else this.readFile();
  }

  private readFile(): void {
    const subagents = new Map<string, number>();
    const callers = new Set<string | undefined>();
    for (const span of spansInFile(this.file)) {
      const { spanId, parentSpanId, name, start, end, attributes, resource } = span;
      const [type, turnId] = [scopeOf(span), attributes['coding_agent.turn.id'] as string | undefined];
      if (type === 'session') this.scope = 'session';
      if (type === 'subagent') subagents.set(spanId, end);
      if (type === 'llm') callers.add(parentSpanId);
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
      else
        this.twins.set(spanId, { type, name, start, end, spanId, parentSpanId, turnId, callId: attributes[CALL_ID] });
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

  /** Stores the spans that are news, and returns how many those are. */
  add(batch: Batch): number {
    const spans = this.isNew ? batch.spans : this.news(batch);
    if (spans.length === 0) return 0;
    for (const { line, request } of appendBatch(storeFolder(this.settings), { ...batch, spans }, local)) {
      if (!this.written) break;
      for (const span of spansIn(request)) this.written.spans.set(span.spanId, span);
      this.written.bytes += Buffer.byteLength(line) + 1;
      if (this.written.bytes > MAX_SUMMARISED_BYTES) this.written = undefined;
    }
    return spans.length;
  }

  /** It spares the next `show` reading the file back. */
  summary(): CacheEntries | undefined {
    const { file, written, app, id, settings } = this;
    return written && summariseWritten(file, written.bytes, { app, id, spans: [...written.spans.values()] }, settings);
  }

  /** The spans that are not stored, or whose imported copy is wrong or tells less. */
  private news(batch: Batch): Span[] {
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

  removeIfImported(): void {
    if (this.live.size === 0 && this.copies.size > 0) remove(this.file);
  }

  private isLive(span: Span): boolean {
    if (this.live.has(span.spanId) || this.claim(span.start, (twin) => mayBeTwins(twin, span))) return true;
    // Version 0.1 stored the commands of a Codex 0.145 script, where the transcript has only the script.
    const inner = span.type === 'tool' && this.standIns.get(span.start);
    const ranInside = ({ name, parentSpanId, start }: Twin): boolean =>
      name === inner && parentSpanId === span.parentSpanId && start >= span.start && start <= span.end;
    return !!inner && !!this.claim(span.start, ranInside);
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
