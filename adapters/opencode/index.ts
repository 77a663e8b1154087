// OpenCode has no command hooks. A plugin streams its events to one process, under the names of its own callbacks.
import type { Adapter, Event, Json } from '../contract.ts';
import { oneMoreRetry } from '../timing.ts';
import { count, list, object, text, texts, time, word } from '../values.ts';
import { failureOf, isDone, modelCall, partsOf, stateOf, toolCall } from './calls.ts';
import { chatOf, rootOf, workOf, type Chat, type Message } from './memory.ts';
import { setupOf } from './setup.ts';

let directory: unknown;

const propertiesOf = (payload: Json): Json => object(object(payload.event).properties);
const isComplete = ({ info }: Message): boolean => object(info.time).completed !== undefined;

function chatIn(payload: Json): Chat {
  const { sessionID, info, part } = propertiesOf(payload);
  const holders = [part, info, payload.input, object(payload.output).message].map((holder) => object(holder).sessionID);
  return chatOf(texts(sessionID, ...holders, object(info).id)[0]);
}

function prompted(payload: Json): Event[] {
  const chat = chatIn(payload);
  const { message, parts } = object(payload.output);
  const { id, agent, model, time: times } = object(message);
  if (typeof id !== 'string') throw new Error('the message has no id');
  // A start would close the turn that this prompt is queued behind.
  const phase = chat.prompts.push(id) > 1 ? 'update' : 'start';
  // Synthetic parts hold the files that the prompt mentions.
  const typed = list(parts).flatMap((part) => (object(part).synthetic ? [] : texts(object(part).text)));
  const at = (chat.lastAt = time(object(times).created));
  const facts = { name: word(agent), model: text(object(model).modelID), details: { agent: word(agent) } };
  const content = { prompt: typed.join('\n') };
  // A child session reports its own idle, also if it outlives the turn.
  return [{ ...workOf(chat, id), ...facts, phase, at, startedAt: at, background: true, content }];
}

function requested(payload: Json): Event[] {
  const { agent, model } = object(payload.input);
  const at = time(payload.at);
  for (const message of chatIn(payload).messages.values()) {
    // The request for a session's title comes under an agent of its own, and has no message.
    if (message.info.agent !== agent || isComplete(message)) continue;
    if (at && message.failedAt) message.retries = oneMoreRetry(message.retries, at - message.failedAt);
    message.requestedAt ??= at;
    // A model with no known limit has 0.
    const windowTokens = count(object(object(model).limit).context) || undefined;
    Object.assign(message, { windowTokens, triedAt: at, failedAt: undefined, firstOutputAt: undefined });
  }
  return [];
}

function answered(chat: Chat, prompts: string[], at: number | undefined, provisional?: boolean): Event[] {
  return prompts.map((id) => ({ ...workOf(chat, id), phase: 'end', status: 'ok', at, provisional }));
}

function forgetIfOver(chat: Chat, message: Message): void {
  if (isComplete(message) && partsOf(message, 'tool').every(isDone)) chat.messages.delete(message.info.id);
}

function messageBegan(chat: Chat, info: Json): Event[] {
  // A queued prompt takes over with no idle between. Compaction answers a message that is no prompt.
  const earlier = chat.prompts.splice(0, Math.max(chat.prompts.indexOf(String(info.parentID)), 0));
  const place = { [chat.info.parentID ? 'agent' : 'turn']: chat.prompts[0] };
  chat.messages.set(info.id, { info, place, parts: new Map(), approvals: new Map() });
  return answered(chat, earlier, time(object(info.time).created));
}

function messageUpdated(chat: Chat, info: Json): Event[] {
  const message = chat.messages.get(info.id);
  const completed = time(object(info.time).completed);
  // A fork announces the finished messages that it copies.
  if (!message) return info.role === 'assistant' && !completed ? messageBegan(chat, info) : [];
  message.info = info;
  if (!completed) return [];
  chat.lastAt = completed;
  forgetIfOver(chat, message);
  // A command that the user runs with ! has a message too.
  if (!info.error && partsOf(message, 'step-start').length === 0) return [];
  const call = modelCall(message);
  const prompt = call.turn ?? call.agent;
  const outcome = info.error ? failureOf(info.error) : {};
  const content = { response: info.summary === true ? undefined : call.content?.response };
  return prompt ? [call, { ...workOf(chat, prompt), ...outcome, phase: 'update', at: completed, content }] : [call];
}

function partUpdated(chat: Chat, part: Json, at: number | undefined): Event[] {
  // Pruning rewrites the tool parts of messages that ended long ago.
  const message = chat.messages.get(part.messageID);
  // Kilo shows its own progress as text of the reply.
  if (!message || part.synthetic) return [];
  const before = message.parts.get(part.id) ?? {};
  message.parts.set(part.id, part);
  forgetIfOver(chat, message);
  if (part.type === 'step-start') return [modelCall(message)];
  if (part.type !== 'step-finish') message.firstOutputAt ??= at;
  const { status, metadata } = stateOf(part);
  const child = object(metadata).sessionId;
  if (child) chatOf(child).spawnedBy = text(part.id);
  return part.type === 'tool' && status !== 'pending' && status !== stateOf(before).status
    ? toolCall(part, message)
    : [];
}

function idle(chat: Chat, at: number | undefined): Event[] {
  // After an error or an interrupt, the message completes between a first idle and a second.
  const isEarly = ![...chat.messages.values()].every(isComplete);
  return answered(chat, isEarly ? chat.prompts : chat.prompts.splice(0), at, isEarly);
}

function failed(chat: Chat, error: unknown, at: number | undefined): Event[] {
  // An overflow is followed by compaction, and the turn goes on.
  if (object(error).name === 'ContextOverflowError') return [];
  return chat.prompts.map((id) => ({ ...workOf(chat, id), ...failureOf(error), phase: 'update', at }));
}

/** A call can raise several questions. Its wait runs from the first of them to the last answer. */
function permission(chat: Chat, { id, requestID, tool }: Json, at: number | undefined): Event[] {
  const { messageID, callID } = object(requestID ? chat.questions.get(requestID) : tool);
  if (requestID) chat.questions.delete(requestID);
  else chat.questions.set(id, tool);
  const approvals = chat.messages.get(messageID)?.approvals;
  approvals?.set(callID, { askedAt: approvals.get(callID)?.askedAt ?? at, answeredAt: requestID ? at : undefined });
  return [];
}

function described(chat: Chat, info: Json, at: number | undefined): Event[] {
  const isTitled = info.title !== chat.info.title && !info.parentID && !/^New session - \d/.test(String(info.title));
  chat.info = info;
  return isTitled ? [{ type: 'session', phase: 'update', at, content: { title: info.title } }] : [];
}

function onBus(payload: Json): Event[] {
  const chat = chatIn(payload);
  const properties = propertiesOf(payload);
  const at = time(payload.at) ?? chat.lastAt;
  switch (object(payload.event).type) {
    case 'session.created':
    case 'session.updated':
      return described(chat, object(properties.info), at);
    case 'session.status':
      if (object(properties.status).type === 'retry')
        for (const message of chat.messages.values()) message.failedAt = at;
      return [];
    case 'message.updated':
      return messageUpdated(chat, object(properties.info));
    case 'message.part.updated':
      return partUpdated(chat, object(properties.part), at);
    case 'permission.asked':
    case 'permission.replied':
      return permission(chat, properties, at);
    case 'session.error':
      return failed(chat, properties.error, at);
    case 'session.idle':
      return idle(chat, at);
    default:
      return [];
  }
}

const shared: Omit<Adapter, 'name' | 'title' | 'prefix'> = {
  answer: '',
  eventField: 'hook_event_name',
  hooks: {
    init(payload) {
      directory = payload.directory;
      return [];
    },
    'chat.message': prompted,
    'chat.params': requested,
    event: onBus,
  },
  envelope(payload) {
    const { id, info } = rootOf(chatIn(payload));
    return {
      session: id,
      folders: texts(info.directory, directory),
      resource: { 'coding_agent.app.version': word(info.version) },
    };
  },
};

function named(name: string, title: string): Adapter {
  return { ...shared, name, title, prefix: name, setup: (env, home) => setupOf(name, env, home) };
}

/** A fork of OpenCode, with the same plugins and events. */
export const kilo = named('kilo', 'Kilo');

export default named('opencode', 'OpenCode');
