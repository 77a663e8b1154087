// Pi's tool calls and token counts, which have one shape in its events and in its session files.
import { ended, exitCodeIn, isFileTool, type Call, type Result } from '../calls.ts';
import { inputContent, mcpServerOf, skillIn } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { lineCounts } from '../counts.ts';
import { amount, count, object, prose, text, total } from '../values.ts';

/** `reply` is the id of the entry that asked for it, since some providers number their calls anew in each. */
function callOf(reply: string | undefined, id: unknown, given: unknown): Call {
  const [callId, name] = [text(id), text(given) ?? 'Unknown tool'];
  return { type: 'tool', id: `${reply}:${callId}`, callId, name, mcpServer: mcpServerOf(name) };
}

export function callStart(reply: string | undefined, { id, name, arguments: input }: Json): Event {
  const call = callOf(reply, id, name);
  const skill = name === 'read' ? skillIn(object(input).path, 'path') : undefined;
  return { ...call, phase: 'start', skill, content: inputContent(isFileTool(call.name), input) };
}

/** A command's fate is told only by the last line of its output. */
function failureOf(output = ''): Pick<Result, 'errorType' | 'exitCode'> {
  const last = output.slice(output.lastIndexOf('\n') + 1);
  if (/^(Command|Operation) aborted$/.test(last)) return { errorType: 'interrupted' };
  if (last.startsWith('Command timed out after')) return { errorType: 'timeout' };
  if (/^(Tool \S+ not found|Validation failed for tool)/.test(output)) return { errorType: 'invalid_call' };
  return { errorType: 'error', exitCode: exitCodeIn(last, /^Command exited with code (\d{1,10})$/) };
}

/** An edit's diff has a sign, a line number and the line. */
function linesOf(diff: string | undefined): Event['attributes'] {
  return diff ? lineCounts(diff.match(/^\+ *\d/gm)?.length ?? 0, diff.match(/^- *\d/gm)?.length ?? 0) : undefined;
}

export function callEnd(reply: string | undefined, result: Json): Event {
  const { toolCallId, toolName, isError, content, details, durationMs } = result;
  const output = prose(content);
  const lines = toolName === 'edit' ? linesOf(text(object(details).diff)) : undefined;
  const call = { ...callOf(reply, toolCallId, toolName), durationMs: amount(durationMs) };
  return ended(call, { output, lines, ...(isError ? failureOf(output) : {}) });
}

/** Its input leaves out the cache. All zeros means that it has no figures, and a model with no known price costs 0. */
export function spending(given: unknown): Partial<Event> | undefined {
  const { input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning, cost } = object(given);
  const usage = {
    input: total(input, cacheRead, cacheWrite),
    output: count(output),
    cacheRead: count(cacheRead),
    cacheWrite: count(cacheWrite),
    reasoning: count(reasoning),
  };
  const attributes = { 'coding_agent.usage.cache_write_1h_tokens': count(cacheWrite1h) || undefined };
  return usage.input || usage.output
    ? { usage, costUsd: amount(object(cost).total) || undefined, attributes }
    : undefined;
}
