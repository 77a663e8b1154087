// Copilot CLI's events.jsonl: one file for a session and all its subagents.
import { callOf, ended, type Call } from '../calls.ts';
import { replyContent } from '../common.ts';
import type { Event, Json, Report, TranscriptReader } from '../contract.ts';
import { beginCall, beginTurn, placeOf, takeCall, turnEvent, type Conversation } from '../replies.ts';
import { amount, count, list, object, text, texts, time, word } from '../values.ts';

interface Memory extends Conversation {
  /** The latest model calls: each one's subagent, if any, and its row's id. */
  replies?: { agent?: string; id?: string }[];
}

const MAX_REPLIES = 32;

function modelCall(row: Json, usage: Json, memory: Memory, agent: string | undefined): Event {
  const id = text(row.id);
  memory.replies = [
    ...(memory.replies ?? []).filter((each) => each.agent !== agent).slice(-MAX_REPLIES),
    { agent, id },
  ];
  return {
    ...placeOf(memory, agent),
    type: 'llm',
    phase: 'end',
    id,
    callId: text(usage.apiCallId) ?? '',
    model: text(usage.model),
    status: 'ok',
    durationMs: amount(usage.duration),
    usage: {
      input: count(usage.inputTokens),
      output: count(usage.outputTokens),
      cacheRead: count(usage.cacheReadTokens),
      cacheWrite: count(usage.cacheWriteTokens),
      reasoning: count(usage.reasoningTokens),
    },
    attributes: { 'gen_ai.response.finish_reasons': word(usage.finishReason) && texts(usage.finishReason) },
  };
}

function message(data: Json, memory: Memory, agent: string | undefined): Event[] {
  const calls = list(data.toolRequests)
    .map(object)
    .map((request): Call => ({ ...callOf(request.name, request.arguments), id: text(request.toolCallId) }));
  const id = memory.replies?.find((each) => each.agent === agent)?.id;
  memory.replies = memory.replies?.filter((each) => each.agent !== agent);
  const content = replyContent(data.content, data.reasoningText, calls);
  const reply: Event[] = id ? [{ ...placeOf(memory, agent), type: 'llm', phase: 'update', id, content }] : [];
  if (agent) return reply;
  memory.answered = calls.length === 0;
  const answer = turnEvent(memory, 'update', { model: text(data.model), content: { response: data.content } });
  return memory.answered ? [...reply, answer] : reply;
}

function toolEnd(data: Json, memory: Memory, agent: string | undefined): Event[] {
  const call = takeCall(memory, data.toolCallId);
  if (!call) return [];
  const { code, message } = object(data.error);
  const { exitCode } = object(data.shellExecution);
  const failure = code === 'denied' || code === 'rejected' ? 'permission_denied' : 'error';
  const result = {
    output: object(data.result).content ?? message,
    errorType: data.success === false ? failure : undefined,
    exitCode: Number.isInteger(exitCode) ? Number(exitCode) : undefined,
  };
  return [ended({ ...call, ...placeOf(memory, agent) }, result)];
}

/** Rows about the turn itself. */
function turnEvents(row: Json, data: Json, memory: Memory): Event[] {
  const end = (facts: Partial<Event>): Event => {
    memory.answered = true;
    return turnEvent(memory, 'end', facts);
  };
  switch (row.type) {
    case 'user.message':
      return data.delivery === 'steering' ? [] : [beginTurn(memory, text(row.id), text(data.content) ?? '')];
    case 'system.notification':
    case 'assistant.turn_start':
      return memory.answered ? [beginTurn(memory, text(row.id))] : [];
    case 'assistant.turn_end':
      return memory.answered ? [end({ status: 'ok' })] : [];
    case 'abort':
      return [
        { type: 'tool', phase: 'end', turn: memory.turn, allSince: 0, status: 'error', errorType: 'interrupted' },
        end({ status: 'aborted' }),
      ];
    case 'session.error': {
      const details = { 'api_error.status': count(data.statusCode) };
      const failure = {
        status: 'error',
        errorType: word(data.errorType),
        details,
        content: { error: data.message },
      } as const;
      return memory.answered ? [] : [end(failure)];
    }
    default:
      return [];
  }
}

function eventsOf(row: Json, data: Json, memory: Memory): Event[] {
  const agent = word(row.agentId);
  const subagent = (phase: Event['phase'], facts: Partial<Event>): Event[] =>
    agent ? [{ ...facts, type: 'subagent', phase, id: agent, turn: memory.turn, model: text(data.model) }] : [];
  switch (row.type) {
    case 'session.usage_record':
      return [modelCall(row, object(data.usage), memory, agent)];
    case 'assistant.message':
      return message(data, memory, agent);
    case 'tool.execution_start': {
      // Copilot makes up a call of its own to fetch a background subagent's answer.
      if (data.toolName === 'read_agent' && !data.model) return [];
      const call = { ...callOf(data.toolName, data.arguments), ...placeOf(memory, agent), id: text(data.toolCallId) };
      return [beginCall(memory, call, time(row.timestamp))];
    }
    case 'tool.execution_complete':
      return toolEnd(data, memory, agent);
    case 'subagent.started':
      return subagent('start', { name: text(data.agentType), spawnedBy: text(data.toolCallId) });
    case 'subagent.completed':
      return subagent('end', { status: data.cancelled === true ? 'aborted' : 'ok' });
    case 'subagent.failed':
      return subagent('end', { status: 'error', content: { error: data.error } });
    default:
      return agent ? [] : turnEvents(row, data, memory);
  }
}

function read(row: Json, memory: Memory): Report {
  const data = object(row.data);
  if (row.type !== 'session.start') return { events: eventsOf(row, data, memory) };
  const resource = { 'coding_agent.app.version': word(data.copilotVersion) };
  return { events: [], resource, session: text(data.sessionId), folders: texts(object(data.context).cwd) };
}

const reader: TranscriptReader = {
  // Hook rows repeat every payload.
  ignores: /^\{"type":"(hook\.|system\.message|session\.shutdown)/,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
