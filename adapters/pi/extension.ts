import { streamText, type PluginPaths } from '../stream.ts';

export const extensionText = (paths: PluginPaths): string => `${streamText('pi', paths)}
export default function (pi) {
  let stream, entriesSent, firstOutputAt;

  // Pi adds a message to the session after that message's own events, so each event first passes on what is new.
  const on = (name, pass) =>
    pi.on(name, quietly((event, { sessionManager, model }) => {
      if (!stream) return;
      const entries = sessionManager.getEntries().slice(entriesSent);
      entriesSent += entries.length;
      for (const entry of entries) {
        const role = entry.message?.role;
        if (role === 'system' || entry.type === 'custom') continue;
        stream.send('entry', { entry, firstOutputAt, windowTokens: model?.contextWindow }, role === 'user');
      }
      return pass?.(event);
    }));

  pi.on('session_start', quietly((_, { sessionManager, cwd }) => {
    const session = sessionManager.getSessionId();
    stream ??= openStream(session, { session, cwd, title: sessionManager.getSessionName() });
    entriesSent = sessionManager.getEntries().length;
  }));
  pi.on('message_update', () => void (firstOutputAt ??= Date.now()));
  on('before_provider_request', () => (firstOutputAt = undefined));
  for (const name of ['turn_end', 'session_compact', 'session_tree', 'session_info_changed']) on(name);
  for (const name of ['tool_execution_start', 'tool_execution_end', 'agent_settled']) {
    on(name, (event) => stream.send(name, event));
  }
  on('session_shutdown', async () => {
    stream.send('session_shutdown');
    await stream.close();
    stream = undefined;
  });
}
`;
