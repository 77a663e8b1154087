// Cline's tool calls and replies.
import { ended, exitCodeIn, isFileTool, type Call } from '../calls.ts';
import { inputContent, replyContent } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { amount, count, list, object, prose, text, total, word } from '../values.ts';

export const startsSubagent = ({ name = '' }: Partial<Event>): boolean => /^(spawn_agent$|subagent_)/.test(name);

export function callOf({ toolCallId, toolName, input }: Json): Call {
  const name = text(toolName) ?? 'Unknown tool';
  return {
    type: 'tool',
    callId: text(toolCallId),
    name,
    // An MCP tool is named SERVER__TOOL.
    mcpServer: /^(.+?)__./.exec(name)?.[1],
    skill: name === 'skills' ? word(object(input).skill) : undefined,
    // What read_files is given is only paths.
    content: inputContent(name !== 'read_files' && isFileTool(name), input),
  };
}

function errorTypeOf(error: string): string {
  if (error.includes('NOT a tool or system failure')) return 'permission_denied';
  if (/^(Tool call \S+ was rejected before execution|Unknown tool|\u2716)/.test(error)) return 'invalid_call';
  if (/^Command (failed: Command )?timed out/.test(error)) return 'timeout';
  return /^Command (failed: Command )?was aborted/.test(error) ? 'interrupted' : 'error';
}

/** A call can run several commands or read several files. It counts as a success however each of them went. */
export function callEnd(call: Call, { output, isError }: Json): Event {
  const results = [output].flat().map(object);
  const failed = results.find((result) => isError || result.success === false || result.isError === true);
  const error = text(failed?.error) ?? '';
  const exitCode = exitCodeIn(error, /^Command exited with code (\d{1,10})/);
  return ended(call, { output, errorType: failed && errorTypeOf(error), exitCode });
}

export const partsOf = ({ content }: Json, type: string): Json[] =>
  list(content)
    .map(object)
    .filter((part) => part.type === type);

export function replyOf(message: Json): Partial<Event> {
  const { id, modelInfo, metrics } = message;
  const parts = (type: string): Json[] => partsOf(message, type);
  const calls = parts('tool-call').map((part) => ({ ...callOf(part), id: text(part.toolCallId) }));
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokenCount, cost } = object(metrics);
  // Its input includes the cache, and its output leaves out reasoning.
  const usage = {
    input: count(inputTokens),
    output: total(outputTokens, reasoningTokenCount),
    cacheRead: count(cacheReadTokens),
    cacheWrite: count(cacheWriteTokens),
    reasoning: count(reasoningTokenCount),
  };
  return {
    id: text(id),
    model: text(object(modelInfo).id),
    provider: text(object(modelInfo).provider),
    usage: usage.input || usage.output ? usage : undefined,
    costUsd: amount(cost) || undefined,
    content: replyContent(prose(parts('text')), prose(parts('reasoning')), calls),
  };
}
