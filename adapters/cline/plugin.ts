import { streamText, type PluginPaths } from '../stream.ts';

// The other hooks would disturb Cline. For onEvent it copies the conversation with each streamed chunk, and for
// beforeModel, beforeTool and afterTool it prints a warning. So tools' results are read from the conversation.
export const pluginText = (paths: PluginPaths): string => `${streamText('cline', paths)}
let stream;

function resultsOfLastReply(messages) {
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return since.filter(({ role }) => role === 'tool');
}

function beforeRun({ snapshot: { runId, agentId, parentAgentId, messages } }) {
  stream?.send('beforeRun', { runId, agentId, parentAgentId, message: messages.at(-1) }, true);
}

function afterModel({ snapshot: { runId, messages }, assistantMessage, finishReason }) {
  stream?.send('afterModel', { runId, results: resultsOfLastReply(messages), message: assistantMessage, finishReason });
}

function afterRun({ snapshot: { runId, messages, lastError, lastErrorClass }, result: { status, outputText } }) {
  const outcome = { status, response: outputText, error: status === 'failed' ? lastError : undefined, lastErrorClass };
  stream?.send('afterRun', { runId, results: resultsOfLastReply(messages), ...outcome });
}

export default {
  name: 'hook-to-otlp',
  manifest: { capabilities: ['hooks'] },
  setup: quietly((_, { session, client, cwd, workspaceInfo, onDispose }) => {
    const opening = { session: session.sessionId, version: client?.version, cwd, root: workspaceInfo?.rootPath };
    stream = openStream(opening.session, opening);
    if (stream) onDispose(quietly(stream.close));
  }),
  hooks: { beforeRun: quietly(beforeRun), afterModel: quietly(afterModel), afterRun: quietly(afterRun) },
};
`;
