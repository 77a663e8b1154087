import { streamText, type PluginPaths } from '../stream.ts';

export const pluginText = (app: string, paths: PluginPaths): string => String.raw`${streamText(app, paths)}
const EVENTS = /^(session\.(created|updated|idle|error)|message\.(part\.)?updated|permission\.(asked|replied))$/;
const PARTS = ['step-start', 'step-finish', 'text', 'reasoning', 'tool'];

// An API error holds the response's headers and body, and its message can quote them.
const bare = (error) => error && { name: error.name, data: { statusCode: error.data?.statusCode } };

// A running command is announced again with each piece of its output.
const running = new Set();
function isShellChunk({ id, state }) {
  const wasRunning = running.delete(id);
  if (state?.status === 'running') running.add(id);
  return wasRunning && running.has(id) && state.metadata?.output !== undefined;
}

function chosen({ type, properties }) {
  if (properties.status?.type === 'retry') return { type, properties: { ...properties, status: { type: 'retry' } } };
  if (!EVENTS.test(type)) return undefined;
  const { info, part, error } = properties;
  if (info?.role === 'user' || (part && (!PARTS.includes(part.type) || isShellChunk(part)))) return undefined;
  return { type, properties: { ...properties, error: bare(error), info: info && { ...info, error: bare(info.error) } } };
}

export const HookToOtlp = async ({ directory }) => {
  const { send, close } = openStream(directory, { directory }) ?? {};
  if (!send) return {};
  return {
    event: quietly(({ event }) => (event = chosen(event)) && send('event', { event })),
    'chat.message': quietly((_, { message, parts }) =>
      send('chat.message', { output: { message, parts: parts.filter(({ type }) => type === 'text') } }, true),
    ),
    // The rest of this input holds the provider's key.
    'chat.params': quietly(({ sessionID, agent, model }) =>
      send('chat.params', { input: { sessionID, agent, model: { limit: model?.limit } } }),
    ),
    dispose: quietly(close),
  };
};
`;
