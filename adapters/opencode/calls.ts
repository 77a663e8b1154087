// From OpenCode's messages and their parts to model calls and tool calls.
import { isFileTool } from '../calls.ts';
import { COMPACTION, inputContent, outputContent } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { lineCounts } from '../counts.ts';
import { timingOf } from '../timing.ts';
import { amount, count, list, object, text, texts, time, total, word } from '../values.ts';
import type { Message } from './memory.ts';

export const stateOf = (part: Json): Json => object(part.state);
export const isDone = (part: Json): boolean => ['completed', 'error'].includes(String(stateOf(part).status));
export const partsOf = ({ parts }: Message, type: string): Json[] =>
  [...parts.values()].filter((part) => part.type === type);

export function failureOf(error: unknown): Partial<Event> {
  const { name, data } = object(error);
  if (name === 'MessageAbortedError') return { status: 'aborted' };
  return { status: 'error', errorType: word(name), details: { 'error.status_code': count(object(data).statusCode) } };
}

function errorTypeOf(part: Json): string | undefined {
  const { status, error, output, metadata } = stateOf(part);
  const { exit, interrupted } = object(metadata);
  if (part.tool === 'invalid') return 'invalid_call';
  if (status === 'error') {
    if (interrupted === true) return 'interrupted';
    return /^The user (rejected permission|has specified a rule)/.test(String(error)) ? 'permission_denied' : 'error';
  }
  // A command counts as completed however it ended. One that was killed has no exit code, and a note after its output.
  if (exit !== null) return exit ? 'error' : undefined;
  const note = String(output).slice(-400);
  return note.includes('User aborted the command') ? 'interrupted' : note.includes('timeout') ? 'timeout' : 'error';
}

/** A patch has figures for each of its files. A write has none. */
function linesOf({ filediff, files }: Json): Event['attributes'] {
  const diffs = (filediff ? [filediff] : list(files)).map(object);
  const sum = (key: string): number | undefined => total(diffs[0]?.[key], ...diffs.slice(1).map((diff) => diff[key]));
  return lineCounts(sum('additions'), sum('deletions'));
}

export function toolCall(part: Json, { place, approvals }: Message): Event[] {
  const state = stateOf(part);
  const [input, times] = [object(state.input), object(state.time)];
  // A call that cannot be made becomes one of a tool named "invalid", with an error that can quote its arguments.
  const name = part.tool === 'invalid' ? (word(input.tool) ?? 'invalid') : text(part.tool);
  const holdsFile = isFileTool(name ?? '');
  const content = inputContent(holdsFile, input);
  const call: Event = {
    ...place,
    type: 'tool',
    phase: 'start',
    // Some providers number their calls from the start in every reply.
    id: text(part.id),
    callId: text(part.callID),
    name,
    at: time(times.start),
    skill: name === 'skill' ? word(input.name) : undefined,
    content,
  };
  if (!isDone(part)) return [call];
  const errorType = errorTypeOf(part);
  const at = time(times.end);
  const end: Event = {
    ...call,
    phase: 'end',
    startedAt: call.at,
    at,
    status: errorType ? 'error' : 'ok',
    errorType,
    exitCode: count(object(state.metadata).exit),
    attributes: errorType ? undefined : linesOf(object(state.metadata)),
    content: { ...content, ...outputContent(holdsFile, state.output ?? state.error, state.status === 'error') },
  };
  const { askedAt, answeredAt = at } = approvals.get(part.callID) ?? {};
  if (!askedAt || !answeredAt || !at) return [end];
  const ranMs = Math.max(at - answeredAt, 0);
  return [{ type: 'tool', phase: 'note', id: call.id, at: askedAt, approvalAsked: true, ranMs }, end];
}

/** OpenCode's input leaves out the cache and its output leaves out reasoning. All zeros means that it has no figures. */
function usageOf(tokens: Json): Event['usage'] {
  const { read, write } = object(tokens.cache);
  const [input, output] = [total(tokens.input, read, write), total(tokens.output, tokens.reasoning)];
  const parts = { cacheRead: count(read), cacheWrite: count(write), reasoning: count(tokens.reasoning) };
  return input || output ? { input, output, ...parts } : undefined;
}

/** A message completes only when its tools have. The model's share ends with its last text or tool request. */
function lastOutputAt({ parts }: Message): number | undefined {
  const outputs = [...parts.values()].filter(({ type }) => type !== 'step-finish');
  const times = outputs.map((part) => time(object(part.time).end ?? object(stateOf(part).time).start) ?? 0);
  return Math.max(0, ...times) || undefined;
}

/** Kilo adds a subagent's cost to the message that started it, and not to its steps. With no known price it is 0. */
function costOf(message: Message): number | undefined {
  const steps = partsOf(message, 'step-finish');
  return (
    (steps.length > 0 ? steps : [message.info]).reduce((sum, { cost }) => sum + (amount(cost) ?? 0), 0) || undefined
  );
}

export function modelCall(message: Message): Event {
  const { info, place, requestedAt, triedAt, firstOutputAt, retries, windowTokens } = message;
  const { created, completed } = object(info.time);
  const startedAt = requestedAt ?? time(created);
  const call: Event = {
    ...place,
    type: 'llm',
    phase: 'start',
    id: text(info.id),
    name: info.summary === true ? COMPACTION.name : undefined,
    model: text(info.modelID),
    provider: text(info.providerID),
    at: startedAt,
    startedAt,
  };
  if (!completed) return call;
  const outcome = info.error ? failureOf(info.error) : { status: 'ok' as const };
  const said = (type: string): string => texts(...partsOf(message, type).map((part) => part.text)).join('\n');
  return {
    ...call,
    ...outcome,
    phase: 'end',
    at: lastOutputAt(message) ?? time(completed),
    usage: usageOf(object(info.tokens)),
    windowTokens,
    attributes: timingOf(retries, triedAt, firstOutputAt),
    costUsd: costOf(message),
    details: { ...outcome.details, finish_reason: word(info.finish) },
    content: { response: said('text'), thinking: said('reasoning') },
  };
}
