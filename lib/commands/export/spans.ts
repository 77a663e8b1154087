// From stored work back to the spans that a destination would have got live, under today's settings.
import type { Attributes, Usage, WorkType } from '../../../adapters/contract.ts';
import { object, text, unwrap } from '../../../adapters/values.ts';
import local from '../../destinations/local.ts';
import { keepKinds, type Content, type Privacy } from '../../privacy/content.ts';
import type { Labels, Options, TraceScope } from '../../settings/options.ts';
import { isContentKey, storedContent } from '../../store/content.ts';
import { scopeOf, type StoredSpan } from '../../store/read.ts';
import { modelOf } from '../../store/usage.ts';
import { callOf, type WorkRow } from '../../store/work.ts';
import { assignKnown } from '../../trace/merge.ts';
import { hashOf, type Batch, type Span } from '../../trace/span.ts';

export interface Target {
  options: Options;
  privacy: Privacy;
  /** The folders that the session ran in, where they were found. */
  workspace: string[];
  /** The policy's, which replace those that were stored. */
  fixedLabels: Labels;
  scope: TraceScope;
  /** What the destination's own settings add. */
  resource?: Attributes;
}

/** A turn with the work beneath it, or work that is in no turn. */
export interface Tree {
  top: StoredSpan;
  /** What may leave this machine. */
  allowed: WorkRow[];
  /** The part of that which the destination lacks. */
  missing: WorkRow[];
}

const ESTIMATED = 'coding_agent.cost.estimated';
/** On the store's resource, but made anew for each destination or meant for the store alone. */
const NOT_PASSED_ON =
  /^(service|deployment|telemetry|vcs)\.|^project_|^coding_agent\.(content_captured|spans_dropped|folders)$/;

function without(attributes: Attributes, isDropped: (key: string) => boolean): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([key]) => !isDropped(key)));
}

/** Those that the work was recorded with, since a project may have set its own. Today's fill the gaps. */
function labelsOf({ attributes, resource }: StoredSpan, app: string, today: Labels): Labels {
  const { 'tag.tags': tags, metadata } = attributes;
  return {
    project: (resource.project_name !== app && text(resource.project_name)) || today.project,
    user: text(attributes['user.id']) ?? today.user,
    tags: Array.isArray(tags) ? tags : today.tags,
    metadata: metadata ? (object(unwrap(metadata)) as Labels['metadata']) : today.metadata,
    environment: text(resource['deployment.environment.name']) ?? today.environment,
    release: text(resource['service.version']) ?? today.release,
  };
}

/** Without what reaches into a folder that is left out today. */
function allowedContent(span: StoredSpan, { privacy, workspace }: Target): Content | undefined {
  const content = storedContent(span, privacy.kinds);
  if (!content) return undefined;
  const isHidden = (input: unknown, shown?: string[]): boolean =>
    privacy.namesHiddenPath({ workspace, asked: unwrap(input), shown });
  const { toolInput = span.attributes['input.value'], ...bodies } = content;
  if (scopeOf(span) === 'tool' && isHidden(toolInput, Object.values(bodies))) return undefined;
  if (content.toolCalls && isHidden(content.toolCalls)) delete content.toolCalls;
  return content;
}

function contentOf({ span, labels }: WorkRow, target: Target): Content | undefined {
  const { kinds, redact } = target.privacy;
  const isDescribed = scopeOf(span) === 'turn' || scopeOf(span) === 'session';
  const repo = isDescribed ? { repoName: labels.repo, repoBranch: labels.branch } : {};
  const content = keepKinds({ ...repo, ...allowedContent(span, target) }, kinds);
  return content && Object.fromEntries(Object.entries(content).map(([slot, value]) => [slot, redact(value)]));
}

function usageIn({ span, own }: WorkRow): Usage | undefined {
  const usage = callOf(span)?.usage ?? (own.outputTokens === undefined ? undefined : { output: own.outputTokens });
  return usage && own.callsWithPartialOutput ? { ...usage, output: undefined } : usage;
}

function spanOf(row: WorkRow, batch: Batch, target: Target): Span {
  const { traceId, spanId, parentSpanId, link, name, start, end, failed, succeeded, attributes } = row.span;
  const span: Span = {
    ...{ traceId, spanId, parentSpanId, link, name, start, end },
    type: scopeOf(row.span) as WorkType,
    status: failed ? 'error' : attributes['coding_agent.aborted'] ? 'aborted' : succeeded ? 'ok' : undefined,
    errorType: text(attributes['error.type']),
    turnId: text(attributes['coding_agent.turn.id']),
    model: modelOf(row.span),
    provider: text(attributes['gen_ai.provider.name']),
    usage: usageIn(row),
    costUsd: row.own.costUsd,
    attributes: {},
    content: contentOf(row, target),
  };
  const dialectKeys = local.dialect.attributes(span, batch);
  span.attributes = without(attributes, (key) => Object.hasOwn(dialectKeys, key) || isContentKey(key));
  span.attributes[ESTIMATED] = row.own.estimatedUsd === undefined ? undefined : true;
  if (attributes['gen_ai.operation.name'] === 'retrieval') span.attributes['gen_ai.operation.name'] = 'retrieval';
  return span;
}

/** The store has figures only on model calls, and some dialects want their sum on the turn. */
function addTotals(turn: Span, rows: WorkRow[]): void {
  for (const usage of rows.map(usageIn)) {
    for (const [key, tokens] of Object.entries(usage ?? {}) as [keyof Usage, number | undefined][]) {
      if (tokens !== undefined) (turn.usage ??= {})[key] = (turn.usage[key] ?? 0) + tokens;
    }
  }
  const priced = rows.map(({ own }) => own).filter(({ costUsd }) => costUsd !== undefined);
  if (priced.length === 0 || rows.some(({ own }) => own.callsWithoutPrice)) return;
  turn.costUsd = priced.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
  turn.attributes[ESTIMATED] = priced.some(({ estimatedUsd }) => estimatedUsd !== undefined) || undefined;
}

/** Makes a tree of the session's trace a trace of its own. A trace id that the user chose is kept. */
function detach(spans: Span[], top: StoredSpan, root: StoredSpan, { app, session }: Batch): void {
  const id = (scopeOf(top) === 'turn' && text(top.attributes['coding_agent.turn.id'])) || top.spanId;
  const [usual, own] = [hashOf('trace', app, session), hashOf('trace', app, session, id)];
  for (const span of spans) {
    if (usual.startsWith(span.traceId)) span.traceId = own.slice(0, 32);
    if (span.parentSpanId === root.spanId) Object.assign(span, { parentSpanId: root.parentSpanId, link: root.link });
  }
}

export interface ExportedSession {
  app: string;
  id: string;
  /** Absent if it was stored with a trace for each turn, and then it goes that way. */
  root?: WorkRow;
  target: Target;
}

function emptyBatch({ app, id, root, target }: ExportedSession, first: StoredSpan): Batch {
  const { options, scope, fixedLabels } = target;
  return {
    app,
    session: id,
    scope: root ? scope : 'turn',
    options: { ...options, labels: assignKnown(labelsOf(first, app, options.labels), fixedLabels) },
    resource: { ...without(first.resource, (key) => NOT_PASSED_ON.test(key)), ...target.resource },
    spans: [],
  };
}

export function treeBatch(session: ExportedSession, { top, allowed, missing }: Tree): Batch {
  const batch = emptyBatch(session, missing[0]?.span ?? top);
  batch.spans = missing.map((row) => spanOf(row, batch, session.target));
  const turn = batch.spans.find(({ type }) => type === 'turn');
  if (turn) addTotals(turn, allowed);
  for (const span of batch.spans) if (turn && span.type === 'llm') span.inTurnTotal = true;
  if (session.root && batch.scope === 'turn') detach(batch.spans, top, session.root.span, batch);
  return batch;
}

/** The session's span repeats text from its turns, so it has that only if all of them may go. */
export function rootBatch(session: ExportedSession, root: WorkRow, isWhole: boolean): Batch {
  const batch = emptyBatch(session, root.span);
  const span = spanOf(root, batch, session.target);
  return { ...batch, spans: [isWhole ? span : { ...span, content: keepKinds(span.content, ['repo']) }] };
}
