import { streamText, type PluginPaths } from '../stream.ts';

// The other hooks would disturb Cline. For onEvent it copies the conversation with each streamed chunk, and for
// beforeModel, beforeTool and afterTool it prints a warning. So tools' results are read from the conversation.
export const pluginText = (paths: PluginPaths): string => `${streamText('cline', paths)}
let stream;
const runs = new Set();

function beforeRun({ snapshot: { runId, agentId, parentAgentId, messages } }) {
  runs.add(runId);
  stream?.send('beforeRun', { runId, agentId, parentAgentId, message: messages.at(-1) }, true);
}

function sendStep(event, { runId, agentId, parentAgentId, messages }, step) {
  const reply = messages.findLastIndex(({ role }) => role === 'assistant');
  // Cline restarts its plugins after 30 idle minutes, also in a run that waits for a command or an approval.
  if (!runs.has(runId)) stream?.send('resumeRun', { runId, agentId, parentAgentId, message: messages[reply] });
  runs.add(runId);
  stream?.send(event, { runId, results: messages.slice(reply + 1).filter(({ role }) => role === 'tool'), ...step });
}

function afterModel({ snapshot, assistantMessage, finishReason }) {
  sendStep('afterModel', snapshot, { message: assistantMessage, finishReason });
}

function afterRun({ snapshot, result: { status, outputText } }) {
  const error = status === 'failed' ? snapshot.lastError : undefined;
  sendStep('afterRun', snapshot, { status, response: outputText, error, lastErrorClass: snapshot.lastErrorClass });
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
