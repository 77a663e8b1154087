// Copilot CLI's events.jsonl: one file for a session and all its subagents.
import { callOf, ended, type Call } from '../calls.ts';
import { COMPACTION, replyContent } from '../common.ts';
import type { Event, Json, Report, TranscriptFile, TranscriptReader } from '../contract.ts';
import {
  beginCall,
  beginTurn,
  endShell,
  interruptCalls,
  joinTurn,
  keepShell,
  takeCall,
  turnEvent,
  turnOrAgent,
  type Conversation,
} from '../conversation.ts';
import { lineCounts } from '../counts.ts';
import { count, list, object, text, texts, time, withAdded, word } from '../values.ts';
import { shellResult } from './shell.ts';
import { callFacts, correct, totalsAt, type Ledger } from './usage.ts';

interface Reply {
  agent?: string;
  /** The id of the row that told of the call. */
  id?: string;
  /** What its messages share, once one has come. */
  key?: string;
  /** When the next call began. */
  askedAt?: number;
}

interface Memory extends Conversation, Ledger {
  /** A fork's copied rows keep their times, which are before this. Cleared at the first row of its own. */
  ownFrom?: number;
  /** The latest model call of the main agent and of each subagent. */
  replies?: Reply[];
}

const MAX_REPLIES = 32;
/** Without a usage record, a model call is taken to begin at the last of these. */
const BEFORE_A_CALL: unknown[] = ['assistant.turn_start', 'tool.execution_complete', 'subagent.started'];

function latestReply(memory: Memory, agent: string | undefined): Reply {
  return memory.replies?.find((each) => each.agent === agent) ?? { agent };
}

function keepReply(memory: Memory, reply: Reply): void {
  const others = memory.replies?.filter(({ agent }) => agent !== reply.agent);
  memory.replies = withAdded(others, reply, MAX_REPLIES);
}

function modelCall(row: Json, memory: Memory, agent: string | undefined, facts: Partial<Event>): Event {
  const id = text(row.id);
  keepReply(memory, { agent, id });
  if (memory.sinceResume !== undefined) memory.sinceResume++;
  return { ...facts, ...turnOrAgent(memory, agent), type: 'llm', phase: 'end', id, status: 'ok' };
}

function message(row: Json, data: Json, memory: Memory, agent: string | undefined): Event[] {
  // Copilot makes up a reply of its own, to fetch the result of what ran in the background.
  if (!data.model && !data.apiCallId && data.outputTokens === undefined && list(data.toolRequests).length) return [];
  const calls = list(data.toolRequests)
    .map(object)
    .map((request): Call => ({ ...callOf(request.name, request.arguments), id: text(request.toolCallId) }));
  const last = latestReply(memory, agent);
  const key = texts(data.interactionId, data.turnId, data.apiCallId ?? row.id).join();
  const isKnown = last.id && (last.key ?? key) === key;
  const { model, apiCallId, outputTokens } = data;
  const facts = { ...callFacts({ model, apiCallId, outputTokens }), partial: true, startedAt: last.askedAt };
  const events = isKnown ? [] : [modelCall(row, memory, agent, facts)];
  const id = isKnown ? last.id : text(row.id);
  keepReply(memory, { agent, id, key, askedAt: time(row.timestamp) });
  const content = replyContent(data.content, data.reasoningText, calls);
  events.push({ ...turnOrAgent(memory, agent), type: 'llm', phase: 'update', id, append: true, content });
  if (agent) return events;
  memory.answered = calls.length === 0;
  const answer = turnEvent(memory, 'update', { model: text(model), content: { response: data.content } });
  return memory.answered ? [...events, answer] : events;
}

function shellEnd(memory: Memory, shell: unknown, exitCode: unknown): Event[] {
  return Number.isInteger(exitCode) ? endShell(memory, shell, { exitCode: Number(exitCode) }) : [];
}

function toolEnd(data: Json, memory: Memory, agent: string | undefined): Event[] {
  const taken = takeCall(memory, data.toolCallId);
  if (!taken) return [];
  const call = { ...taken, ...turnOrAgent(memory, agent) };
  const { code, message } = object(data.error);
  const failure = code === 'denied' || code === 'rejected' ? 'permission_denied' : 'error';
  const { linesAdded, linesRemoved } = object(object(data.toolTelemetry).metrics);
  const result = {
    output: object(data.result).content ?? message,
    errorType: data.success === false ? failure : undefined,
    lines: lineCounts(count(linesAdded), count(linesRemoved)),
  };
  // Only newer versions have the code as a field.
  const stated = object(data.shellExecution).exitCode;
  const { shell, exitCode: noted } = shellResult(call.name, result.output);
  const exitCode = Number.isInteger(stated) ? Number(stated) : noted;
  // A look at a running command succeeds even if it finds that the command failed.
  if (/^(read|write)_/.test(call.name)) return [ended(call, result), ...shellEnd(memory, shell, exitCode)];
  if (exitCode !== undefined || result.errorType) return [ended(call, { ...result, exitCode })];
  keepShell(memory, call, shell);
  return [ended(call, { ...result, shell })];
}

function compaction(row: Json, data: Json, memory: Memory, agent: string | undefined): Event[] {
  const status = data.success === false ? 'error' : 'ok';
  const common = { id: text(row.id), agent, phase: 'end', status } as const;
  const event = { ...COMPACTION, ...common, details: { 'compaction.trigger': word(data.trigger) } };
  const usage = object(data.compactionTokensUsed);
  if (count(usage.inputTokens) === undefined) return [{ ...event, partial: true }];
  correct(memory, usage, 1);
  return [event, { ...callFacts(usage), ...common, type: 'llm' }];
}

function userMessage(id: string | undefined, data: Json, memory: Memory): Event[] {
  const isRunning = memory.turn !== undefined && !memory.answered;
  // A skill's text, or the nudge to go on in autopilot.
  if (data.source || data.isAutopilotContinuation) return isRunning ? [] : [beginTurn(memory, id)];
  const prompt = text(data.content) ?? '';
  const joins = data.delivery ? data.delivery === 'steering' : isRunning;
  return [joins ? joinTurn(memory, prompt) : beginTurn(memory, id, prompt)];
}

/** Rows about the turn itself. */
function turnEvents(row: Json, data: Json, memory: Memory): Event[] {
  const end = (facts: Partial<Event>): Event => {
    memory.answered = true;
    return turnEvent(memory, 'end', facts);
  };
  switch (row.type) {
    case 'user.message':
      return userMessage(text(row.id), data, memory);
    case 'system.notification':
    case 'assistant.turn_start':
      return memory.answered ? [beginTurn(memory, text(row.id))] : [];
    case 'assistant.turn_end':
      return memory.answered ? [end({ status: 'ok' })] : [];
    case 'session.resume':
      Object.assign(memory, { answered: true, sinceResume: 0 });
      return [];
    case 'abort':
      return [interruptCalls({ turn: memory.turn }), end({ status: 'aborted' })];
    case 'session.error': {
      const details = { 'api_error.status': count(data.statusCode) };
      const failure = { errorType: word(data.errorType), details, content: { error: data.message } };
      return memory.answered ? [] : [end({ ...failure, status: 'error' })];
    }
    default:
      return [];
  }
}

function eventsOf(row: Json, data: Json, memory: Memory, at: number | undefined): Event[] {
  const agent = word(row.agentId);
  const subagent = (phase: Event['phase'], facts: Partial<Event>): Event[] =>
    agent ? [{ ...facts, type: 'subagent', phase, id: agent, turn: memory.turn, model: text(data.model) }] : [];
  if (BEFORE_A_CALL.includes(row.type)) keepReply(memory, { agent, askedAt: at });
  switch (row.type) {
    case 'session.usage_record':
      return [modelCall(row, memory, agent, callFacts(object(data.usage)))];
    case 'assistant.message':
      return message(row, data, memory, agent);
    case 'tool.execution_start': {
      // The call of a reply that Copilot made up.
      if (text(data.toolName)?.startsWith('read_') && !data.model) return [];
      const call = { ...callOf(data.toolName, data.arguments), id: text(data.toolCallId) };
      return [beginCall(memory, { ...call, ...turnOrAgent(memory, agent) }, at)];
    }
    case 'tool.execution_complete':
      return toolEnd(data, memory, agent);
    case 'session.compaction_complete':
      return compaction(row, data, memory, agent);
    case 'subagent.started': {
      const name = text(data.agentType ?? data.agentName);
      return subagent('start', { name, spawnedBy: text(data.toolCallId), thread: agent });
    }
    case 'subagent.completed':
      return subagent('end', { status: data.cancelled === true ? 'aborted' : 'ok' });
    case 'subagent.failed':
      return subagent('end', { status: 'error', content: { error: data.error } });
    default: {
      const { shellId, exitCode } = object(data.kind);
      return [...shellEnd(memory, shellId, exitCode), ...(agent ? [] : turnEvents(row, data, memory))];
    }
  }
}

function whereabouts({ cwd, repository, repositoryHost: host, branch }: Json): Partial<Report> {
  const remote = text(repository) && `https://${text(host) ?? 'github.com'}/${text(repository)}`;
  return cwd ? { folders: texts(cwd), repo: { remote, branch: text(branch) } } : {};
}

function read(row: Json, memory: Memory, _file: TranscriptFile, at?: number): Report {
  const data = object(row.data);
  if (row.type === 'session.start') {
    memory.ownFrom = time(data.startTime);
    const resource = { 'coding_agent.app.version': word(data.copilotVersion) };
    return { events: [], resource, session: text(data.sessionId), ...whereabouts(object(data.context)) };
  }
  if (at && at >= (memory.ownFrom ?? 0)) memory.ownFrom = undefined;
  const isCopy = memory.ownFrom !== undefined;
  if (row.type === 'session.shutdown') return { events: [], totals: totalsAt(data, memory, isCopy) };
  if (isCopy && row.type === 'session.usage_record') correct(memory, object(data.usage), -1);
  if (isCopy) return { events: [] };
  const context = row.type === 'session.context_changed' ? data : object(data.context);
  return { events: eventsOf(row, data, memory, at), ...whereabouts(context) };
}

const reader: TranscriptReader = {
  // Hook rows repeat every payload, and model rows a compaction's whole request.
  ignores: /^\{"type":"(hook\.|model\.|system\.message)/,
  countsAllTokens: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
