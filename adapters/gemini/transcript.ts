// Gemini CLI's transcript. A reply's row is written again, under its first time, whenever its calls move on.
import { callOf, ended, exitCodeIn, type Call } from '../calls.ts';
import { replyContent } from '../common.ts';
import type { Event, Json, Report, TranscriptFile, TranscriptReader } from '../contract.ts';
import {
  beginTurn,
  endShell,
  keepShell,
  turnEvent,
  turnOrAgent,
  watchedBy,
  type Conversation,
} from '../conversation.ts';
import { count, list, object, prose, text, texts, time, total, word } from '../values.ts';
import { resultOf, typedPrompt } from './texts.ts';

interface Memory extends Conversation {
  agent?: string;
  /** When the model was last given something to answer. */
  askedAt?: number;
  /** The last reply that was read. */
  reply?: string;
  /** The history is being written again, as after a compression. It has the last row's id, if that looked typed. */
  rewriting?: { prompt?: string; at?: number };
}

const ERROR_TYPES: Json = { error: 'error', cancelled: 'interrupted' };

function recordsIn(row: Json): Json[] {
  return list(row.toolCalls).map(object);
}

/** Only the end of the call that started a subagent names it. */
function subagentOf(record: Json, end: Event): Event[] {
  const { terminateReason, result } = object(record.resultDisplay);
  const { agent_name, prompt } = object(record.args);
  if (!record.agentId && !terminateReason) return [];
  const { id, at, startedAt, turn, agent } = end;
  const isAborted = record.status === 'cancelled' || terminateReason === 'ABORTED';
  const isDone = end.status === 'ok' && (terminateReason ?? 'GOAL') === 'GOAL';
  const status = isAborted ? 'aborted' : isDone ? 'ok' : 'error';
  const facts = { at, startedAt, turn, agent, status, content: { prompt, response: result } } as const;
  const names = { id: word(record.agentId) ?? id, name: text(agent_name) ?? end.name, spawnedBy: id };
  return [{ ...facts, ...names, type: 'subagent', phase: 'end', errorType: word(terminateReason) }];
}

/** How a background command ended is written only when the model asks for the list of them. */
function endedShells(listing: string, memory: Memory): Event[] {
  return listing.split(/^- \[PID /m).flatMap((entry) => {
    const pid = /^(\d+)\] EXITED:/.exec(entry)?.[1];
    if (!pid) return [];
    const trailer = entry.slice(entry.lastIndexOf('`'));
    const errorType = trailer.includes('Signal: ') ? 'error' : undefined;
    return endShell(memory, pid, { errorType, exitCode: exitCodeIn(trailer, /Exit Code: (-?\d{1,10})/) });
  });
}

function progressOf(call: Call, record: Json, memory: Memory, startedAt: number | undefined): Event[] {
  const errorType = text(ERROR_TYPES[word(record.status) ?? '']);
  if (!errorType && record.status !== 'success') return [{ ...call, phase: 'start', at: startedAt }];
  const { output, error } = object(object(object(list(record.result)[0]).functionResponse).response);
  const result = resultOf(call.name, output ?? error, record.resultDisplay);
  const isDenied = /^(\[Operation Cancelled\] Reason: User denied|Tool execution .{0,200}denied by policy)/;
  const failure = errorType && isDenied.test(text(error) ?? '') ? 'permission_denied' : errorType;
  const end = ended(
    { ...call, startedAt, at: time(record.timestamp), watches: watchedBy(memory, call) },
    { ...result, errorType: failure ?? result.errorType },
  );
  keepShell(memory, call, result.shell);
  const shells = call.name === 'list_background_processes' ? endedShells(text(output) ?? '', memory) : [];
  return [end, ...subagentOf(record, end), ...shells];
}

function reply(row: Json, memory: Memory, agent: string | undefined): Event[] {
  const at = time(row.timestamp);
  const place = turnOrAgent(memory, agent);
  const callIn = (record: Json): Call => ({ ...callOf(record.name, record.args), ...place, id: text(record.id) });
  const records = recordsIn(row).filter(({ id }) => text(id));
  const tools = records.flatMap((record) => progressOf(callIn(record), record, memory, at));
  // Rows that Gemini CLI makes up, or copies when it compresses the history, have no tokens.
  if (!row.tokens) return tools;

  const { input, tool, output, thoughts, cached } = object(row.tokens);
  const [id, model, response] = [text(row.id), text(row.model), prose(row.content)];
  const thinking = texts(...list(row.thoughts).map((thought) => object(thought).description)).join('\n');
  const call: Event = {
    ...place,
    type: 'llm',
    phase: 'end',
    id,
    // The API's own id is not kept.
    callId: '',
    at,
    startedAt: memory.reply === id ? undefined : memory.askedAt,
    model,
    provider: 'gcp.gemini',
    status: 'ok',
    usage: {
      input: total(input, tool),
      output: total(output, thoughts),
      cacheRead: count(cached),
      reasoning: count(thoughts),
    },
    content: replyContent(response, thinking, records.map(callIn)),
  };
  memory.reply = id;
  if (agent || records.length > 0) return [call, ...tools];
  // Nothing but a hook says that this reply was the turn's last.
  const stop = turnEvent(memory, 'end', { status: 'ok', provisional: true, model, content: { response } });
  return response ? [call, stop] : [call];
}

/** Copied prompts get new ids and times. Only a real one is followed at once by a new `lastUpdated`. */
function changed({ sessionId, lastUpdated, summary }: Json, memory: Memory, agent: string | undefined): Event[] {
  const { prompt, at } = memory.rewriting ?? {};
  memory.rewriting = sessionId ? {} : undefined;
  if (prompt && lastUpdated) return [{ ...beginTurn(memory, prompt, ''), at }];
  return summary && !agent ? [{ type: 'session', phase: 'update', content: { title: summary } }] : [];
}

function eventsOf(row: Json, memory: Memory, agent: string | undefined): Event[] {
  if (row.$set || row.$patch) return changed(object(row.$set), memory, agent);
  if (memory.rewriting) memory.rewriting = row.tokens ? undefined : {};
  if (row.type === 'gemini') return reply(row, memory, agent);
  const said = typedPrompt(row.displayContent ?? row.content) ?? '';
  const isTask = agent && row.type === 'user' && !memory.askedAt;
  if (row.type === 'user') memory.askedAt = time(row.timestamp);
  if (isTask) return [{ type: 'subagent', phase: 'update', id: agent, content: { prompt: said } }];
  if (agent || !said) return [];
  if (row.type === 'user') {
    const isTyped =
      !said.startsWith('<session_context>') && !list(row.content).some((part) => object(part).functionResponse);
    if (isTyped && memory.rewriting) memory.rewriting = { prompt: text(row.id), at: memory.askedAt };
    return isTyped && !memory.rewriting ? [beginTurn(memory, text(row.id), said)] : [];
  }
  if (row.type === 'info' && said === 'Request cancelled.') return [turnEvent(memory, 'end', { status: 'aborted' })];
  if (row.type !== 'error' || !said.startsWith('[API Error')) return [];
  return [turnEvent(memory, 'end', { status: 'error', errorType: 'api_error', content: { error: said } })];
}

function read(row: Json, memory: Memory, file: TranscriptFile): Report {
  // In a subagent's file the session id is the subagent's.
  if (row.kind === 'subagent') memory.agent = word(row.sessionId);
  const agent = memory.agent ?? file.agent;
  return { events: eventsOf(row, memory, agent), session: agent ? undefined : word(row.sessionId) };
}

const reader: TranscriptReader = {
  countsAllTokens: true,
  timeOf: (row) =>
    Math.max(...[row, ...recordsIn(row)].map(({ timestamp }) => time(timestamp) ?? 0)) || time(row.startTime),
  read,
};

export default reader;
