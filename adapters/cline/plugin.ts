import { streamText, type PluginPaths } from '../stream.ts';

// Cline prints a warning for a plugin that has beforeModel, beforeTool or afterTool, so onEvent has to do.
export const pluginText = (paths: PluginPaths): string => `${streamText('cline', paths)}
const EVENTS = /^(run-|turn-started|assistant-message|tool-(started|finished)|status-notice)/;
const firstOutputs = new Map();
let stream;

function pass({ type, snapshot, message, toolCall, finishReason, metadata, result, error }) {
  const { runId, agentId, parentAgentId, messages, lastErrorClass } = snapshot;
  if (type.endsWith('-delta') && !firstOutputs.has(runId)) firstOutputs.set(runId, Date.now());
  if (!EVENTS.test(type)) return;
  const run = { runId, agentId, parentAgentId, firstOutputAt: firstOutputs.get(runId) };
  firstOutputs.delete(runId);
  const isPrompt = type === 'run-started';
  const outcome = { status: result?.status, response: result?.outputText, error: error?.message, lastErrorClass };
  const said = { message: isPrompt ? messages.at(-1) : message, toolCall, finishReason, metadata };
  stream?.send(type, { ...run, ...outcome, ...said }, isPrompt);
}

export default {
  name: 'hook-to-otlp',
  manifest: { capabilities: ['hooks'] },
  setup: quietly((_, { session, client, cwd, workspaceInfo, onDispose }) => {
    const opening = { session: session.sessionId, version: client?.version, cwd, root: workspaceInfo?.rootPath };
    stream = openStream(opening.session, opening);
    if (stream) onDispose(quietly(stream.close));
  }),
  hooks: { onEvent: quietly(pass) },
};
`;
