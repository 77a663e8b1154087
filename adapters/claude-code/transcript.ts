// Claude Code's transcript: one file for the session, and one for each subagent.
import { COMPACTION, replyContent } from '../common.ts';
import type { Attributes, Event, Json, Place, Report, TranscriptFile, TranscriptReader, Usage } from '../contract.ts';
import { amount, count, list, object, prose, text, texts, time, total, word } from '../values.ts';
import { callOf, isFileTool, outcomeOf, promptOf, spawnedIn, subagentFiles } from './calls.ts';

interface Memory extends Json {
  /** Only user rows name the turn. */
  turn?: string;
  /** The last turn whose prompt was read. */
  prompted?: string;
  /** The rows are a fork's copy of another session's. */
  copied?: boolean;
  /** The reply whose rows are coming in. */
  reply?: { id: string; at?: number };
  /** The last reply asked for no tool. */
  answered?: boolean;
  /** When the model was last given something to answer. */
  askedAt?: number;
  /** The ids and times of the latest requests. */
  requests?: [string, number][];
  /** The ids of calls that await a result which cannot be a file's text. */
  plainCalls?: string[];
}

const MAX_REQUESTS = 8;
const MAX_CALLS = 200;
const INTERRUPT = '[Request interrupted by user';
const STOP_REFUSED = 'Stop hook feedback:';
// Rows of the commands that Claude Code runs itself, with no model call.
const LOCAL_COMMAND = /^<(command-name|local-command|bash-)/;
const TYPED_SKILL =
  /^<command-message>[^<]*<\/command-message>\s*<command-name>\/([^<]*)<\/command-name>\s*(?:<command-args>(.*)<\/command-args>)?/s;

/** The turn, or in a subagent's file the subagent. */
function ownEvent({ turn, agent }: Place, phase: Event['phase'], facts: Partial<Event>): Event {
  return agent
    ? { type: 'subagent', phase, id: agent, turn, ...facts }
    : { type: 'turn', phase, id: turn, background: true, ...facts };
}

/** A reply has a row for each block, with tool results between them, so it ends only when something else begins. */
function endReply(memory: Memory, place: Place): Event[] {
  const { reply } = memory;
  memory.reply = undefined;
  return reply ? [{ type: 'llm', phase: 'end', ...place, ...reply }] : [];
}

function usageOf(usage: Json): Usage | undefined {
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  const input = total(usage.input_tokens, read, written);
  // Thinking is given as 0 where the API did not count it.
  const reasoning = count(object(usage.output_tokens_details).thinking_tokens) || undefined;
  const output = count(usage.output_tokens);
  return input === undefined
    ? undefined
    : { input, output, cacheRead: count(read), cacheWrite: count(written), reasoning };
}

/** What makes a call cost other than the usual price. */
function billingOf(usage: Json): Attributes {
  const tiers = [word(usage.speed), word(usage.service_tier)].filter((tier) => tier && tier !== 'standard');
  return {
    'coding_agent.service_tier': tiers.join('_') || undefined,
    'coding_agent.usage.cache_write_1h_tokens':
      count(object(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
  };
}

function assistant(row: Json, memory: Memory, place: Place, at: number | undefined): Event[] {
  const message = object(row.message);
  const id = text(message.id);
  const response = prose(message.content);
  if (row.isApiErrorMessage === true) {
    const details = { 'api_error.status': count(row.apiErrorStatus) };
    const failure = { status: 'error', errorType: word(row.error), details, content: { error: response } } as const;
    return [...endReply(memory, place), ownEvent(place, 'end', failure)];
  }
  if (!id || message.model === '<synthetic>') return [];

  const blocks = list(message.content).map(object);
  const calls = blocks
    .filter((block) => block.type === 'tool_use' && text(block.id))
    .map((block): Event => ({
      phase: 'start',
      id: text(block.id),
      ...callOf(text(block.name) ?? 'Unknown tool', block.input, place),
    }));
  const plainCalls = texts(...calls.filter(({ name }) => !isFileTool(name ?? '')).map((call) => call.id));
  memory.plainCalls = [...(memory.plainCalls ?? []), ...plainCalls].slice(-MAX_CALLS);

  const isFirst = memory.reply?.id !== id;
  const earlier = isFirst ? endReply(memory, place) : [];
  memory.reply = { id, at };
  const model = text(message.model);
  const reply: Event = {
    type: 'llm',
    phase: 'update',
    ...place,
    id,
    model,
    provider: model?.includes('claude') ? 'anthropic' : undefined,
    status: 'ok',
    startedAt: isFirst
      ? (memory.requests?.find(([request]) => request === row.requestRef)?.[1] ?? memory.askedAt)
      : undefined,
    usage: usageOf(object(message.usage)),
    attributes: {
      'gen_ai.response.finish_reasons': word(message.stop_reason) && texts(message.stop_reason),
      ...billingOf(object(message.usage)),
    },
    append: true,
    content: replyContent(response, texts(...blocks.map((block) => block.thinking)).join('\n'), calls),
  };
  memory.answered = message.stop_reason !== 'tool_use' && calls.length === 0;
  if (message.stop_reason !== 'end_turn' || !response) return [...earlier, reply, ...calls];
  // A stop hook can still send the turn on. Without hooks, nothing else marks a headless turn's end.
  return [
    ...earlier,
    reply,
    ownEvent(place, 'end', { status: 'ok', provisional: !place.agent, model, content: { response } }),
  ];
}

function errorTypeOf(row: Json, output: string): string {
  if (row.toolCallEnded === 'stopped_during_run' || output.startsWith(INTERRUPT)) return 'interrupted';
  if (row.toolDenialKind) return 'permission_denied';
  return output.startsWith('<tool_use_error>') ? 'invalid_call' : 'error';
}

function toolResult(block: Json, row: Json, memory: Memory, place: Place): Event[] {
  const id = text(block.tool_use_id);
  if (!id) return [];
  const output = prose(block.content);
  const errorType = block.is_error === true ? errorTypeOf(row, output ?? '') : undefined;
  const outcome = outcomeOf(!memory.plainCalls?.includes(id), output, errorType);
  memory.plainCalls = memory.plainCalls?.filter((call) => call !== id);
  const result = object(row.toolUseResult);
  const ended = result.status === 'completed' ? ({ phase: 'end', status: 'ok' } as const) : {};
  return [
    { type: 'tool', phase: 'end', id, ranMs: errorType === 'permission_denied' ? 0 : undefined, ...place, ...outcome },
    ...spawnedIn(result, id, place).map((subagent) => ({ ...subagent, ...ended })),
  ];
}

function user(row: Json, memory: Memory, place: Place): Event[] {
  const { content } = object(row.message);
  const results = list(content)
    .map(object)
    .filter(({ type }) => type === 'tool_result');
  if (results.length > 0) return results.flatMap((block) => toolResult(block, row, memory, place));

  const said = prose(content) ?? '';
  if (said.startsWith(INTERRUPT)) return [...endReply(memory, place), ownEvent(place, 'end', { status: 'aborted' })];
  if (said.startsWith(STOP_REFUSED)) memory.answered = false;
  if (row.isMeta || row.isCompactSummary || LOCAL_COMMAND.test(said)) return [];
  if (place.turn && memory.prompted === place.turn && !place.agent) return [];
  memory.prompted = place.turn;
  const [, skill, args] = TYPED_SKILL.exec(said) ?? [];
  const start = ownEvent(place, 'start', {
    skill: word(skill),
    content: { prompt: skill ? `/${skill} ${args ?? ''}`.trim() : promptOf(said) },
  });
  // Versions with no prompt ids have none in their hooks either.
  return [start.id ? start : { ...start, id: text(row.uuid), withoutHooks: true }];
}

function system(row: Json, memory: Memory, place: Place): Event[] {
  if (row.subtype === 'compact_boundary') {
    const { trigger, preTokens, postTokens, durationMs } = object(row.compactMetadata);
    const details = {
      'compaction.trigger': word(trigger),
      'compaction.context_tokens': count(preTokens),
      'compaction.tokens_after': count(postTokens),
    };
    const facts = { ...COMPACTION, ...(trigger !== 'manual' && place), details, durationMs: amount(durationMs) };
    return [
      { ...facts, phase: 'note', match: [COMPACTION.name, place.agent] },
      { ...facts, phase: 'end', id: text(row.uuid), status: 'ok', withoutHooks: true },
    ];
  }
  const hasStopped =
    row.subtype === 'stop_hook_summary'
      ? memory.answered || row.preventedContinuation === true
      : row.subtype === 'turn_duration' && memory.answered;
  if (!hasStopped) return [];
  memory.answered = false;
  return [...endReply(memory, place), ownEvent(place, 'end', { status: 'ok' })];
}

function eventsOf(row: Json, memory: Memory, agent: string | undefined, at: number | undefined): Event[] {
  const id = text(row.id);
  if (row.type === 'api-request' && id && at)
    memory.requests = [...(memory.requests ?? []).slice(1 - MAX_REQUESTS), [id, at]];
  const place = { turn: memory.turn, agent };
  if (row.type === 'assistant') return assistant(row, memory, place, at);
  if (row.type === 'system') return system(row, memory, place);
  if (row.type !== 'user') return [];
  memory.askedAt = at;
  memory.turn = text(row.promptId) ?? memory.turn;
  const earlier = memory.turn === place.turn ? [] : endReply(memory, place);
  return [...earlier, ...user(row, memory, { turn: memory.turn, agent })];
}

/** A fork begins with the other session's rows, stamped with the fork's own session id and first prompt id. */
function isCopied(row: Json, memory: Memory): boolean {
  if (row.turnPromptId) memory.copied = row.turnPromptId !== row.promptId;
  if (row.type === 'assistant' && object(row.message).model !== '<synthetic>') {
    memory.copied = (row.requestSessionId ?? row.sessionId) !== row.sessionId;
  }
  return Boolean(row.forkedFrom ?? memory.copied);
}

function read(row: Json, memory: Memory, file: TranscriptFile, at?: number): Report {
  if (file.whole) {
    const link = { name: text(row.agentType), spawnedBy: text(row.toolUseId), agent: word(row.parentAgentId) };
    return { events: [{ ...link, type: 'subagent', phase: 'update', id: file.agent }] };
  }
  if (!file.agent && isCopied(row, memory)) {
    memory.turn = text(row.promptId) ?? memory.turn;
    return { events: [] };
  }
  const events = eventsOf(row, memory, file.agent ?? (row.isSidechain === true ? word(row.agentId) : undefined), at);
  return {
    events,
    session: text(row.sessionId),
    folders: texts(row.cwd),
    resource:
      events.length > 0
        ? { 'coding_agent.app.version': word(row.version), 'coding_agent.app.entrypoint': word(row.entrypoint) }
        : undefined,
    transcripts: events.flatMap(({ id, spawnedBy }) => (id && spawnedBy ? subagentFiles(file.path, id) : [])),
  };
}

const reader: TranscriptReader = {
  ignores: /^\{"type":"(api-request-|file-history|queue-operation|call-started)|^\{"parentUuid":[^{]*"attachment":/,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
