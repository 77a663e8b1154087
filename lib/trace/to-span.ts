// From ended work to its span: ids, name and the attributes that every destination shares.
import type { Adapter, Attributes } from '../../adapters/contract.ts';
import { keepKinds } from '../privacy/content.ts';
import { assignKnown } from './merge.ts';
import { ancestorsOf, everyOf, hasOwnId, type Session, type Work } from './session.ts';
import { hashOf, spanIdOf, type Batch, type Span } from './span.ts';

type Naming = Pick<Adapter, 'title' | 'prefix'>;

/** `top` is the span at the top of this trace. */
function traceIdOf({ app, id, options }: Session, top: Work): string {
  if (options.parent) return options.parent.traceId;
  if (options.seed && top.type === 'turn') return hashOf(`${options.seed}:${top.number}`).slice(0, 32);
  if (options.seed && top.type === 'session') return hashOf(options.seed).slice(0, 32);
  const own = top.type === 'session' ? [] : top.type === 'turn' ? [top.id] : [top.type, top.id];
  return hashOf('trace', app, id, ...own).slice(0, 32);
}

function nameOf({ type, name, model, attributes }: Work, { title }: Naming): string {
  if (type === 'session' || type === 'turn') return `${title} ${type}`;
  if (type === 'subagent') return name ? `Subagent: ${name}` : 'Subagent';
  if (attributes?.['gen_ai.operation.name'] === 'retrieval') return name ?? 'Retrieval';
  return name ?? (type === 'llm' ? 'Agent response' : type === 'tool' ? 'Unknown tool' : (model ?? 'Event'));
}

function shownId(work: Work): string | undefined {
  return (work.callId ?? (hasOwnId(work) ? work.id : '')) || undefined;
}

/** Only where the app says how long the call itself ran. One that was refused did nothing but wait. */
function approvalWaitMs({
  approvalAskedAt,
  start,
  end,
  durationMs,
  ranMs = durationMs,
  errorType,
}: Work): number | undefined {
  const askedAt = approvalAskedAt ?? (errorType === 'permission_denied' && ranMs === 0 ? start : undefined);
  return askedAt === undefined || ranMs === undefined ? undefined : Math.max(Math.round(end - ranMs - askedAt), 0);
}

function ownAttributes(work: Work, prefix: string): Attributes {
  switch (work.type) {
    case 'tool':
      return {
        'gen_ai.tool.name': work.name,
        'gen_ai.tool.call.id': shownId(work),
        'process.exit.code': work.exitCode,
        'coding_agent.mcp.server': work.mcpServer,
        'coding_agent.tool.approval_wait_ms': approvalWaitMs(work),
        [`${prefix}.tool.name`]: work.name,
        [`${prefix}.tool.duration_ms`]: work.durationMs,
      };
    case 'subagent':
      return {
        'gen_ai.agent.name': work.name,
        'gen_ai.agent.id': shownId(work),
        [`${prefix}.subagent.type`]: work.name,
        [`${prefix}.subagent.duration_ms`]: work.durationMs,
        [`${prefix}.subagent.tool_call_count`]: work.toolCount,
      };
    case 'llm':
      return {
        'gen_ai.response.id': shownId(work),
        'coding_agent.context.window_tokens': work.windowTokens,
        'coding_agent.usage.output_tokens_at_least': work.usage?.output === undefined ? work.outputAtLeast : undefined,
      };
    case 'turn':
      return {
        'coding_agent.skills': work.skills,
        [`${prefix}.usage.input_tokens`]: work.usage?.input,
        [`${prefix}.usage.output_tokens`]: work.usage?.output,
        [`${prefix}.usage.cache_read_tokens`]: work.usage?.cacheRead,
        [`${prefix}.usage.cache_write_tokens`]: work.usage?.cacheWrite,
        [`${prefix}.usage.reasoning_tokens`]: work.usage?.reasoning,
      };
    default:
      return {};
  }
}

/** What is above work that has no turn. With no session span, a compaction or a model call joins the turn before it. */
function homeOf(session: Session, top: Work): Work[] {
  if (session.scope === 'session') return top === session.root ? [] : [session.root];
  if (top.type !== 'event' && top.type !== 'llm') return [];
  const turns = everyOf(session, 'turn').sort((a, b) => a.start - b.start);
  const turn = turns.findLast(({ start }) => start <= top.start) ?? turns[0];
  return turn ? [turn] : [];
}

export function batchOf({ app, id, scope, options, resource }: Session, spans: Span[]): Batch {
  return { app, session: id, scope, options, resource: { ...resource }, spans };
}

/** A turn's `usage` and `costUsd` are its totals. */
export function toSpan(session: Session, work: Work, app: Naming, inTurnTotal?: boolean): Span {
  const lineage = [work, ...ancestorsOf(session, work)];
  lineage.push(...homeOf(session, lineage.at(-1) ?? work));
  const parent = lineage[1];
  const turn = lineage.find(({ type }) => type === 'turn');
  const { costUsd, details } = work;
  const repo = work === turn && keepKinds(session.root.content, ['repo']);
  const errorType = work.status === 'error' ? (work.errorType ?? '_OTHER') : undefined;

  const attributes: Attributes = {
    'session.id': session.id,
    'gen_ai.conversation.id': session.id,
    'coding_agent.app': session.app,
    'coding_agent.scope': work.type,
    'coding_agent.hook.event': work.hook,
    'coding_agent.turn.id': turn?.id,
    'coding_agent.turn.inferred': (work.spawnedBy === undefined && work.turnInferred) || work.implied || undefined,
    'coding_agent.incomplete': work.state === 'abandoned' || undefined,
    'coding_agent.aborted': work.status === 'aborted' || undefined,
    'coding_agent.cost.estimated': costUsd === undefined ? undefined : work.estimated,
    'coding_agent.skill': work.skill,
    'error.type': errorType,
  };
  assignKnown(attributes, work.attributes);
  assignKnown(attributes, ownAttributes(work, app.prefix));
  for (const key in details) if (details[key] !== undefined) attributes[`${app.prefix}.${key}`] = details[key];

  return {
    traceId: traceIdOf(session, lineage.at(-1) ?? work),
    spanId: spanIdOf(session.app, session.id, work.type, work.id),
    parentSpanId: parent ? spanIdOf(session.app, session.id, parent.type, parent.id) : session.options.parent?.spanId,
    link: parent ? undefined : session.options.link,
    type: work.type,
    name: nameOf(work, app),
    // A call's span leaves out the wait for approval.
    start: approvalWaitMs(work) && work.ranMs !== undefined && !work.sentBefore ? work.end - work.ranMs : work.start,
    end: Math.max(work.start, work.end),
    status: work.status,
    errorType,
    turnId: turn?.id,
    model: work.model,
    provider: work.provider,
    usage: work.usage,
    costUsd,
    inTurnTotal,
    attributes,
    // The session holds the repository's description, and each turn repeats it.
    content: repo ? { ...repo, ...work.content } : work.content,
  };
}
