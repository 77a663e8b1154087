// The rows that hold a model's reply, one for each of its blocks.
import { replyContent } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { timingOf } from '../timing.ts';
import { count, list, object, prose, text, texts, withAdded, word } from '../values.ts';
import { callStart, isFileTool } from './calls.ts';
import { beginRun, endReply, endRun, ownEvent, type Reply, type Thread } from './thread.ts';
import { consultationsIn, isPlaceholder, pricingIn, providerOf, tokensIn } from './usage.ts';

const ANTHROPIC_ID = /^msg_(bdrk_|vrtx_)?01\w{22}$/;

function readCall(block: Json, thread: Thread): Event {
  const call = callStart(block.name, block.id, block.input, thread);
  const { id = '', name } = call;
  const { subagent_type, prompt, task_id, bash_id } = object(block.input);
  const task =
    name === 'Task' || name === 'Agent' ? { agentType: word(subagent_type), promptChars: text(prompt)?.length } : {};
  thread.calls = withAdded(thread.calls, { id, holdsFile: isFileTool(name), ...task });
  call.watches = thread.tasks?.find((running) => running.task === (task_id ?? bash_id))?.id;
  return call;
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
  const before = isUnasked ? beginRun(thread, row, { automatic: true, at: askedAt }) : endReply(thread);
  thread.retries = undefined;
  const at = requests?.find((request) => request.id === row.requestRef)?.at ?? askedAt;
  const attributes = retries && timingOf(retries);
  return [...before, { type: 'llm', phase: 'start', id, turn: thread.turn, agent: thread.agent, at, attributes }];
}

function charsIn(blocks: Json[]): number {
  const written = blocks.map((block) => (block.input ? JSON.stringify(block.input) : text(block.text)));
  return texts(...written).join('').length;
}

/** What a row says of its model call, apart from the content. */
function modelCallIn(message: Json, { id, chars, hasCalls }: Reply, { turn, agent }: Thread): Event {
  const [model, callId, reason] = [text(message.model), text(message.id), word(message.stop_reason)];
  const usage = tokensIn(object(message.usage));
  const attributes = pricingIn(object(message.usage));
  if (reason) attributes['gen_ai.response.finish_reasons'] = [reason];
  const provider = providerOf(model, callId ?? '');
  const call: Event = {
    type: 'llm',
    phase: 'update',
    id,
    callId,
    turn,
    agent,
    model,
    provider,
    status: 'ok',
    usage,
    attributes,
  };
  if (reason || usage.output === undefined || !isPlaceholder(usage.output, chars, hasCalls)) return call;
  return Object.assign(call, { usage: { ...usage, output: undefined }, partial: true, outputAtLeast: usage.output });
}

function consultations(message: Json, reply: Event): Event[] {
  const { id, callId, turn, agent, model, provider } = reply;
  return consultationsIn(object(message.usage)).map((usage, index) => ({
    type: 'llm',
    phase: 'end',
    id: `${id} ${index + 1}`,
    callId,
    turn,
    agent,
    model: text(usage.model) ?? model,
    provider,
    status: 'ok',
    usage: tokensIn(usage),
    attributes: pricingIn(usage),
    provisional: true,
  }));
}

export function readReply(row: Json, thread: Thread, at: number | undefined): Event[] {
  const message = object(row.message);
  const response = prose(message.content);
  if (row.isApiErrorMessage === true) {
    const details = { 'api_error.status': count(row.apiErrorStatus) };
    return endRun(thread, { status: 'error', errorType: word(row.error), details, content: { error: response } });
  }
  const givenId = text(message.id);
  if (!givenId || message.model === '<synthetic>') return [];

  const request = text(row.requestRef) ?? text(row.requestId);
  const key = `${givenId} ${request}`;
  const { input } = tokensIn(object(message.usage));
  const earlier = continues(thread, key, Boolean(request), input) ? thread.reply : undefined;
  const id = earlier?.id ?? newReplyId(thread, row, givenId);
  const events = earlier ? [] : beginReply(thread, row, id);

  const blocks = list(message.content).map(object);
  const uses = blocks.filter((block) => block.type === 'tool_use' && text(block.id));
  const calls = uses.map((block) => readCall(block, thread));
  const chars = (earlier?.chars ?? 0) + (message.stop_reason ? 0 : charsIn(blocks));
  const hasCalls = earlier?.hasCalls || calls.length > 0;
  thread.reply = { id, key, input, at, chars, hasCalls };

  const call = modelCallIn(message, thread.reply, thread);
  const thinking = texts(...blocks.map((block) => block.thinking)).join('\n');
  const asked = calls.map(({ id, callId = id, name, content }) => ({ id: callId, name, content }));
  call.content = replyContent(response, thinking, asked);
  call.append = true;
  events.push(call, ...consultations(message, call), ...calls);

  thread.state = hasCalls || message.stop_reason === 'tool_use' ? 'working' : 'answered';
  if (thread.state === 'working' || !response) return events;
  // Many releases mark no stop, and only a later row shows that this was not the answer.
  const provisional = !thread.agent || message.stop_reason !== 'end_turn';
  return [...events, ownEvent(thread, 'end', { status: 'ok', provisional, model: call.model, content: { response } })];
}
