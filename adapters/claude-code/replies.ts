// The rows that hold a model's reply, one for each of its blocks.
import { replyContent } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { count, list, object, prose, text, texts, word } from '../values.ts';
import { callIds, callOf, isFileTool } from './calls.ts';
import { begin, endReply, ownEvent, stop, whereIs, withAdded, type Reply, type Thread } from './thread.ts';
import { billOf, consultationsIn, isPlaceholder, providerOf } from './usage.ts';

const ANTHROPIC_ID = /^msg_(bdrk_|vrtx_)?01\w{22}$/;

function callsIn(blocks: Json[], thread: Thread): Event[] {
  return blocks.flatMap((block): Event[] => {
    const { id, callId } = callIds(text(block.id), thread.agent);
    if (block.type !== 'tool_use' || !id) return [];
    const name = text(block.name) ?? 'Unknown tool';
    const { subagent_type, prompt, task_id, bash_id } = object(block.input);
    const task =
      name === 'Task' || name === 'Agent' ? { agentType: word(subagent_type), promptChars: text(prompt)?.length } : {};
    thread.calls = withAdded(thread.calls, [{ id, holdsFile: isFileTool(name), ...task }]);
    const watches = thread.tasks?.find((running) => running.task === (task_id ?? bash_id))?.id;
    return [{ ...callOf(name, block.input, whereIs(thread)), phase: 'start', id, callId, watches }];
  });
}

/** A gateway may give every reply one id. The request tells them apart, or else that a new question changed the input. */
function continues(
  { reply, askedAt = 0 }: Thread,
  key: string,
  hasRequest: boolean,
  input: number | undefined,
): boolean {
  return reply?.key === key && (hasRequest || reply.input === input || askedAt < (reply.at ?? 0));
}

/** The row's id is added where a gateway repeats its own, or may be giving it to another subagent at the same time. */
function newReplyId(thread: Thread, row: Json, given: string): string {
  const isUnique = ANTHROPIC_ID.test(given) || (given.startsWith('msg_') && row.requestId !== undefined);
  const mayClash = given === thread.lastGivenId || (thread.agent && !isUnique);
  thread.lastGivenId = given;
  return mayClash ? texts(given, row.uuid).join(' ') : given;
}

/** The events up to a reply's start. No prompt precedes one that answers a `!` command or a timer. */
function beginReply(thread: Thread, row: Json, id: string): Event[] {
  const { askedAt, requests, retries, state, turn, promptId = turn } = thread;
  const isUnasked = !state || state === 'stopped' || (state === 'answered' && promptId !== turn);
  const before = isUnasked ? begin(thread, row, { automatic: true, at: askedAt }) : endReply(thread);
  thread.retries = undefined;
  const at = requests?.find((request) => request.id === row.requestRef)?.at ?? askedAt;
  const attributes = { 'coding_agent.retry.count': retries?.count, 'coding_agent.retry.wait_ms': retries?.waitMs };
  return [...before, { type: 'llm', phase: 'start', ...whereIs(thread), id, at, attributes }];
}

function countsOf(message: Json, { chars, hasCalls }: Reply): Partial<Event> {
  const { usage, attributes } = billOf(object(message.usage));
  const reason = word(message.stop_reason);
  if (reason) return { usage, attributes: { ...attributes, 'gen_ai.response.finish_reasons': [reason] } };
  const { output } = usage;
  if (output === undefined || !isPlaceholder(output, chars, hasCalls)) return { usage, attributes };
  return { usage: { ...usage, output: undefined }, attributes, partial: true, outputAtLeast: output };
}

export function readReply(row: Json, thread: Thread, at: number | undefined): Event[] {
  const message = object(row.message);
  const response = prose(message.content);
  if (row.isApiErrorMessage === true) {
    const details = { 'api_error.status': count(row.apiErrorStatus) };
    return stop(thread, { status: 'error', errorType: word(row.error), details, content: { error: response } });
  }
  const givenId = text(message.id);
  if (!givenId || message.model === '<synthetic>') return [];

  const request = text(row.requestRef) ?? text(row.requestId);
  const key = `${givenId} ${request}`;
  const input = billOf(object(message.usage)).usage.input;
  const earlier = continues(thread, key, Boolean(request), input) ? thread.reply : undefined;
  const id = earlier?.id ?? newReplyId(thread, row, givenId);
  const events = earlier ? [] : beginReply(thread, row, id);

  const blocks = list(message.content).map(object);
  const calls = callsIn(blocks, thread);
  const inputs = blocks.map((block) => block.input && JSON.stringify(block.input));
  const chars = (earlier?.chars ?? 0) + texts(response, ...inputs).join('').length;
  const hasCalls = earlier?.hasCalls || calls.length > 0;
  thread.reply = { id, key, input, at, chars, hasCalls };

  const model = text(message.model);
  const call = { type: 'llm', ...whereIs(thread), model, provider: providerOf(model, givenId), status: 'ok' } as const;
  const asked = calls.map((each) => ({ ...each, id: each.callId ?? each.id }));
  const content = replyContent(response, texts(...blocks.map((block) => block.thinking)).join('\n'), asked);
  events.push({
    ...call,
    phase: 'update',
    id,
    callId: givenId,
    ...countsOf(message, thread.reply),
    append: true,
    content,
  });
  for (const [index, usage] of consultationsIn(object(message.usage)).entries()) {
    const facts = { ...billOf(usage), model: text(usage.model) ?? model, callId: givenId };
    events.push({ ...call, ...facts, phase: 'end', id: `${id} ${index + 1}`, provisional: true });
  }

  thread.state = hasCalls || message.stop_reason === 'tool_use' ? 'working' : 'answered';
  if (thread.state === 'working' || !response) return [...events, ...calls];
  // Many releases mark no stop, and only a later row shows that this was not the answer.
  const provisional = !thread.agent || message.stop_reason !== 'end_turn';
  return [...events, ownEvent(thread, 'end', { status: 'ok', provisional, model, content: { response } })];
}
