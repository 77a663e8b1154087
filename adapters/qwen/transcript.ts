// Qwen Code's transcript: the main conversation, with telemetry rows that also cover its subagents.
import { callOf, ended, exitCodeIn, statusOf, type Call } from '../calls.ts';
import { COMPACTION, replyContent } from '../common.ts';
import type { Event, Json, Report, TranscriptReader } from '../contract.ts';
import {
  beginCall,
  beginTurn,
  endShell,
  joinTurn,
  keepShell,
  takeCall,
  turnEvent,
  turnOrAgent,
  type Conversation,
} from '../conversation.ts';
import { editedLines, resultOf, typedPrompt } from '../gemini/texts.ts';
import { oneMoreRetry, timingOf, type Retries } from '../timing.ts';
import { amount, count, list, object, prose, text, texts, time, total, word } from '../values.ts';

interface Memory extends Conversation {
  /** The main agent's last model call. */
  reply?: string;
  /** When the last try of the main agent's next model call failed. */
  failedAt?: number;
  retries?: Retries;
}

const PROVIDERS = new Map([
  ['gemini', 'gcp.gemini'],
  ['vertex-ai', 'gcp.vertex_ai'],
  ['qwen-oauth', 'qwen'],
]);
const MAIN_PROMPT_ID = /########|^[\da-f]+$/;
// Qwen Code answers these by waiting or compacting, and then tries again.
const MAY_BE_RETRIED = /context|token|too (long|large)|quota/i;

/** The subagent that a telemetry row is about. Old versions use an id that nothing else has. */
function agentOf(event: Json, memory: Memory): string | undefined {
  const id = /^[^#]*#([^#]+)#\d+$/.exec(text(event.prompt_id) ?? '')?.[1];
  if (!id || id.startsWith('managed-')) return undefined;
  if (event.subagent_id || event.call_id) return id;
  const [only, another] = memory.calls?.filter(({ name }) => name === 'agent') ?? [];
  return only && !another ? `${id.replace(/-[^-]*$/, '')}-${only.id}` : undefined;
}

function failureOf(status: unknown, errorType: unknown, hasRun: boolean): string | undefined {
  if (status === 'success') return undefined;
  if (errorType === 'execution_denied') return 'permission_denied';
  if (status === 'cancelled') return hasRun ? 'interrupted' : 'permission_denied';
  return errorType === 'tool_not_registered' || errorType === 'invalid_tool_params' ? 'invalid_call' : 'error';
}

function modelCall(event: Json, retries?: Retries): Event {
  const login = word(event.auth_type);
  // As Gemini's API does, unlike OpenAI's.
  const leavesOutThoughts =
    total(event.input_token_count, event.output_token_count, event.thoughts_token_count) === event.total_token_count;
  return {
    type: 'llm',
    phase: 'end',
    callId: text(event.response_id) ?? '',
    model: text(event.model),
    provider: PROVIDERS.get(login ?? '') ?? login,
    attributes: { ...timingOf(retries), 'coding_agent.time_to_first_token_ms': amount(event.ttft_ms) },
    status: 'ok',
    durationMs: amount(event.duration_ms),
    usage: {
      input: count(event.input_token_count),
      output: total(event.output_token_count, leavesOutThoughts ? event.thoughts_token_count : 0),
      cacheRead: count(event.cached_content_token_count),
      reasoning: count(event.thoughts_token_count),
    },
  };
}

function apiError(event: Json, memory: Memory): Event {
  const status = count(event.status_code);
  const isFinal = [400, 401, 403, 404].includes(status ?? 0) && !MAY_BE_RETRIED.test(text(event.error_message) ?? '');
  const why = { details: { 'api_error.status': status }, content: { error: event.error_message } };
  return turnEvent(memory, 'end', {
    ...(isFinal && why),
    status: 'error',
    errorType: word(event.error_type),
    provisional: !isFinal,
  });
}

function mainTelemetry(id: string | undefined, kind: string, event: Json, memory: Memory): Event[] {
  if (kind !== 'api_response' && kind !== 'api_error') return [];
  // No row marks that another hook refused the stop.
  const begun = memory.answered ? [beginTurn(memory, id)] : [];
  const at = time(event['event.timestamp']) ?? 0;
  const triedAt = at - (amount(event.duration_ms) ?? 0);
  memory.retries = memory.failedAt ? oneMoreRetry(memory.retries, triedAt - memory.failedAt) : undefined;
  memory.failedAt = kind === 'api_error' ? at : undefined;
  if (kind === 'api_error') return [...begun, apiError(event, memory)];
  memory.reply = id;
  return [...begun, { ...modelCall(event, memory.retries), id, turn: memory.turn }];
}

function telemetry(id: string | undefined, event: Json, memory: Memory): Event[] {
  const kind = String(event['event.name']).replace('qwen-code.', '');
  const promptId = text(event.prompt_id) ?? '';
  if (MAIN_PROMPT_ID.test(promptId) && !event.subagent_name) return mainTelemetry(id, kind, event, memory);

  const agent = agentOf(event, memory);
  // Side calls, such as the memory extractor's, can come after the turn has gone out.
  const place = agent || !memory.answered ? turnOrAgent(memory, agent) : {};
  if (kind === 'api_response') {
    const call = { ...modelCall(event), ...place, id, content: { response: event.response_text } };
    const name = text(event.subagent_type ?? event.subagent_name);
    const spawnedBy = memory.calls?.find((each) => agent === `${name}-${each.id}`)?.id;
    return spawnedBy
      ? [{ type: 'subagent', phase: 'update', id: agent, name, spawnedBy, turn: memory.turn }, call]
      : [call];
  }
  if (kind !== 'tool_call' || promptId.includes('#managed-')) return [];
  const call = { ...callOf(event.function_name, event.function_args), ...place, id: text(event.call_id) ?? id };
  const errorType = failureOf(event.status, event.error_type, event.execution_status !== 'not_started');
  const startedAt = (time(event['event.timestamp']) ?? NaN) - (amount(event.duration_ms) ?? 0) || undefined;
  const result = { output: event.error, errorType, lines: editedLines(event.metadata) };
  return [ended({ ...call, startedAt, callId: text(event.call_id) ?? '' }, result)];
}

/** Only the call has a subagent's task, until its result. A call that is refused makes no subagent, so this is a note. */
function taskOf({ id, name, content }: Call): Event[] {
  const { prompt, subagent_type: type = 'general-purpose' } = object(content?.toolInput);
  return name === 'agent' ? [{ type: 'subagent', phase: 'note', id: `${type}-${id}`, content: { prompt } }] : [];
}

function assistant(row: Json, parts: Json[], memory: Memory): Event[] {
  const { turn, reply: id } = memory;
  const calls = parts
    .map((part) => object(part.functionCall))
    .filter((call) => text(call.id))
    .map((call): Call => ({ ...callOf(call.name, call.args), id: text(call.id), turn }));
  const response = prose(parts.filter(({ thought }) => !thought));
  const content = replyContent(response, prose(parts.filter(({ thought }) => thought)), calls);
  const windowTokens = count(row.contextWindowSize);
  const reply: Event[] = id ? [{ type: 'llm', phase: 'update', id, turn, windowTokens, content }] : [];
  memory.reply = undefined;
  memory.answered = calls.length === 0;
  const starts = calls.flatMap((call) => [beginCall(memory, call, time(row.timestamp)), ...taskOf(call)]);
  if (!memory.answered) return [...reply, ...starts];
  return [...reply, turnEvent(memory, 'end', { status: 'ok', model: text(row.model), content: { response } })];
}

function subagentEnd(id: string, status: unknown, response: unknown): Event {
  return { type: 'subagent', phase: 'end', id, status: statusOf(status) ?? 'error', content: { response } };
}

/** A call's result says how its subagent ended, or that it runs on. */
function subagentOf({ id: spawnedBy }: Call, display: Json, { turn }: Memory): Event[] {
  const { type, subagentName, taskPrompt: prompt, status, result } = display;
  const name = text(subagentName);
  if (type !== 'task_execution' || !name) return [];
  const id = `${name}-${spawnedBy}`;
  const known: Event = { type: 'subagent', phase: 'update', id, name, spawnedBy, turn, content: { prompt } };
  return status === 'background' ? [known] : [known, subagentEnd(id, status, result)];
}

/** The notice that a background subagent or command has ended. */
function noticed(notice: string, memory: Memory): Event[] {
  const field = (name: string): string | undefined => notice.split(`<${name}>`, 2)[1]?.split(`</${name}>`, 1)[0];
  const id = word(field('task-id'));
  if (field('kind') === 'shell') {
    const exitCode = exitCodeIn(field('exit-code') ?? field('result'), /^(?:exited with code )?(-?\d{1,10})$/);
    const errorType = field('status') === 'failed' ? 'error' : undefined;
    return endShell(memory, id, { errorType, exitCode });
  }
  return id?.endsWith(`-${field('tool-use-id')}`) ? [subagentEnd(id, field('status'), field('result'))] : [];
}

function toolResult(
  { callId, status, errorType, executionStatus, resultDisplay }: Json,
  parts: Json[],
  memory: Memory,
): Event[] {
  const call = takeCall(memory, callId);
  if (!call) return [];
  const { output, error } = object(object(parts[0]?.functionResponse).response);
  const result = resultOf(call.name, output ?? error, resultDisplay);
  const failure = failureOf(status, errorType, executionStatus !== 'not_started') ?? result.errorType;
  const end = ended({ ...call, turn: memory.turn }, { ...result, errorType: failure });
  keepShell(memory, { ...call, turn: memory.turn }, result.shell);
  const events = [...subagentOf(call, object(resultDisplay), memory), end];
  // An interrupt fires no Stop.
  return executionStatus === 'cancelled' ? [...events, turnEvent(memory, 'end', { status: 'aborted' })] : events;
}

function eventsOf(row: Json, memory: Memory): Event[] {
  const id = text(row.uuid);
  const parts = list(object(row.message).parts).map(object);
  const { uiEvent, customTitle: title } = object(row.systemPayload);
  if (row.subtype === 'ui_telemetry') return telemetry(id, object(uiEvent), memory);
  if (row.subtype === 'custom_title') return [{ type: 'session', phase: 'update', content: { title } }];
  if (row.subtype === 'chat_compression') return [{ ...COMPACTION, phase: 'end', id, status: 'ok' }];
  if (row.type === 'assistant') return assistant(row, parts, memory);
  if (row.type === 'tool_result') return toolResult(object(row.toolCallResult), parts, memory);
  if (row.type !== 'user') return [];
  memory.failedAt = undefined;
  if (!row.subtype) return [beginTurn(memory, id, typedPrompt(parts) ?? '')];
  const notices = row.subtype === 'notification' ? (prose(parts)?.split('</task-notification>') ?? []) : [];
  const ends = notices.flatMap((notice) => noticed(notice, memory));
  if (memory.answered) return [...ends, beginTurn(memory, id)];
  return row.subtype === 'mid_turn_user_message' ? [joinTurn(memory, typedPrompt(parts))] : ends;
}

function read(row: Json, memory: Memory): Report {
  // A fork begins with the other session's rows.
  const events = row.forkedFrom ? [] : eventsOf(row, memory);
  const resource = { 'coding_agent.app.version': word(row.version) };
  const repo = row.gitBranch ? { branch: text(row.gitBranch) } : undefined;
  return { events, resource, repo, session: text(row.sessionId), folders: texts(row.cwd) };
}

const reader: TranscriptReader = {
  countsAllTokens: true,
  worksAfterStop: true,
  timeOf: (row) => time(row.timestamp),
  read,
};

export default reader;
