// Grok Build's updates.jsonl. It has the tokens, as a total for each turn, and the calls that fire no hook.
import { statusOf } from '../calls.ts';
import type { Event, Json, Place, Report, TranscriptFile, TranscriptReader } from '../contract.ts';
import {
  beginCall,
  endShell,
  interruptCalls,
  keepShell,
  takeCall,
  turnOrAgent,
  type Conversation,
} from '../conversation.ts';
import { amount, count, list, object, prose, text, time } from '../values.ts';
import { callEnd, callOf, taskOf } from './calls.ts';

interface Memory extends Conversation {
  /** The subagents that the running turn has started. */
  spawned?: (string | undefined)[];
  /** The last background command that ended. A quick one's row comes before that of its call. */
  lastTask?: { shell: unknown; exitCode?: number; errorType?: string };
}

const TICKS_PER_DOLLAR = 1e10;

function failureOf(output = ''): string {
  if (output.startsWith('Failed to parse arguments')) return 'invalid_call';
  return /^Tool `[^`]*` was not executed|^User rejected/.test(output) ? 'permission_denied' : 'error';
}

function taskEnded(memory: Memory, { task_id: shell, exit_code, signal, explicitly_killed }: Json): Event[] {
  const errorType = explicitly_killed ? 'interrupted' : signal === 'timeout' ? signal : signal ? 'error' : undefined;
  memory.lastTask = { shell, exitCode: count(exit_code), errorType };
  return endShell(memory, shell, memory.lastTask);
}

function resulted({ toolCallId, status, content, rawOutput }: Json, memory: Memory, place: Place): Event[] {
  const taken = status === 'completed' || status === 'failed' ? takeCall(memory, toolCallId) : undefined;
  if (!taken) return [];
  const call = { ...taken, ...place };
  const output = prose(list(content).map((block) => object(block).content));
  const end = callEnd(call, rawOutput, output, status === 'failed' ? failureOf(output) : undefined);
  end.link ??= /^Subagent started.*\nsubagent_id: ([\w-]+)/.exec(output ?? '')?.[1];
  keepShell(memory, call, taskOf(object(rawOutput)));
  return memory.lastTask ? [end, ...endShell(memory, memory.lastTask.shell, memory.lastTask)] : [end];
}

function sumOf(figures: Json, model: string | undefined): Omit<Event, 'phase'> {
  const ticks = figures.costIsPartial ? undefined : amount(figures.costUsdTicks);
  return {
    type: 'llm',
    callId: '',
    model,
    status: 'ok',
    usage: {
      input: count(figures.inputTokens),
      output: count(figures.outputTokens),
      cacheRead: count(figures.cachedReadTokens),
      cacheWrite: count(figures.cacheCreationTokens),
      reasoning: count(figures.reasoningTokens),
    },
    costUsd: ticks ? ticks / TICKS_PER_DOLLAR : undefined,
    attributes: { 'coding_agent.usage.summed': true },
    details: { model_calls: count(figures.modelCalls), api_duration_ms: amount(figures.apiDurationMs) },
  };
}

function completed({ usage, stop_reason, elapsed_ms }: Json, memory: Memory, agent: string | undefined): Event[] {
  const byModel = Object.entries(object(object(usage).modelUsage));
  const { turn } = memory;
  memory.spawned = undefined;
  // Only the parent's file shows whether these are also in a turn's figures.
  if (agent) return [{ ...sumOf(object(usage), byModel[1] ? undefined : byModel[0]?.[0]), phase: 'note', id: agent }];
  const whole = { phase: 'end', turn, durationMs: amount(elapsed_ms) } as const;
  const sums = byModel.map(([model, sum], index) => ({
    ...sumOf(object(sum), model),
    ...whole,
    id: `${turn}:${index}`,
  }));
  return [...sums, { type: 'turn', phase: 'end', id: turn, status: statusOf(stop_reason) ?? 'ok' }];
}

/** A turn's figures include those of its subagents, except for one that outlives it. */
function finished({ subagent_id, status, duration_ms }: Json, { spawned }: Memory): Event[] {
  const id = text(subagent_id);
  const end: Event = { type: 'subagent', phase: 'end', id, status: statusOf(status) };
  if (spawned?.includes(id)) return [end];
  return [{ type: 'llm', phase: 'end', id, callId: '', agent: id, status: 'ok', durationMs: amount(duration_ms) }, end];
}

function eventsOf(update: Json, memory: Memory, agent: string | undefined): Event[] {
  const place = turnOrAgent(memory, agent);
  const id = text(update.subagent_id);
  switch (update.sessionUpdate) {
    case 'tool_call':
      return [beginCall(memory, { ...callOf(update.toolCallId, update.title, update.rawInput), ...place }, undefined)];
    case 'tool_call_update':
      return resulted(update, memory, place);
    case 'task_completed':
      return taskEnded(memory, object(update.task_snapshot));
    case 'subagent_spawned':
      memory.spawned = [...(memory.spawned ?? []), id];
      return [{ ...place, type: 'subagent', phase: 'start', id, link: id, name: text(update.subagent_type) }];
    case 'subagent_finished':
      return finished(update, memory);
    case 'turn_completed':
      return [
        ...(update.stop_reason === 'cancelled' ? [interruptCalls(place)] : []),
        ...completed(update, memory, agent),
      ];
    default:
      return [];
  }
}

function read(row: Json, memory: Memory, { agent }: TranscriptFile): Report {
  const { update: given, _meta: meta } = object(row.params);
  const update = object(given);
  // A prompt's own row lacks the id, so a turn begins with the first row that has it.
  const id = text(update.sessionUpdate === 'turn_completed' ? update.prompt_id : object(meta).promptId);
  const begins = !agent && id !== undefined && id !== memory.turn;
  if (begins) memory.turn = id;
  const start: Event[] = begins ? [{ type: 'turn', phase: 'start', id, background: true }] : [];
  return { events: [...start, ...eventsOf(update, memory, agent)] };
}

export const reader: TranscriptReader = {
  timeOf: (row) => time(object(object(row.params)._meta).agentTimestampMs),
  read,
};
