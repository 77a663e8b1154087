// Cline's tool calls and replies.
import { inputContent, isMcpFileTool, outputContent, replyContent } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { amount, count, list, object, prose, text, total, word } from '../values.ts';

const holdsFile = (name = ''): boolean => /^(read_files|editor|apply_patch)$/.test(name) || isMcpFileTool(name);

export const startsSubagent = ({ name = '' }: Event): boolean => /^(spawn_agent$|subagent_)/.test(name);

export function callOf({ toolCallId, toolName, input }: Json): Partial<Event> {
  const name = text(toolName);
  return {
    callId: text(toolCallId),
    name,
    // An MCP tool is named SERVER__TOOL.
    mcpServer: /^(.+?)__./.exec(name ?? '')?.[1],
    skill: name === 'skills' ? word(object(input).skill) : undefined,
    // What read_files is given is only paths.
    content: inputContent(name !== 'read_files' && holdsFile(name), input),
  };
}

function errorTypeOf(error: string): string {
  if (error.includes('NOT a tool or system failure')) return 'permission_denied';
  if (/^(Tool call \S+ was rejected before execution|Unknown tool|\u2716)/.test(error)) return 'invalid_call';
  if (/^Command (failed: Command )?timed out/.test(error)) return 'timeout';
  return /^Command (failed: Command )?was aborted/.test(error) ? 'interrupted' : 'error';
}

/** A call can run several commands or read several files. It counts as a success however each of them went. */
export function outcomeOf({ toolName, output, isError }: Json): Partial<Event> {
  const results = [output].flat().map(object);
  const failed = results.find((result) => isError || result.success === false || result.isError === true);
  const content = outputContent(holdsFile(text(toolName)), output, failed);
  if (!failed) return { status: 'ok', content };
  const error = text(failed.error) ?? '';
  const exitCode = count(Number(/^Command exited with code (\d+)/.exec(error)?.[1]));
  return { status: 'error', errorType: errorTypeOf(error), exitCode, content };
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
