// Cursor payloads for tests that need a small session of their own.
const COMMON = { cursor_version: '3.24.18', workspace_roots: ['/home/dev/project'], transcript_path: '/t.jsonl' };

export function cursorSession(id = 'chat-1', common = {}) {
  const row = (event, turn, fields) => ({
    event,
    payload: { ...COMMON, conversation_id: id, generation_id: turn, hook_event_name: event, ...common, ...fields },
  });
  const session = {
    row,
    prompt: (turn, prompt = 'Hello') => row('beforeSubmitPrompt', turn, { prompt }),
    tool: (turn, callId, fields) =>
      row('postToolUse', turn, {
        tool_name: 'Shell',
        tool_use_id: callId,
        tool_input: { command: 'ls' },
        duration: 5,
        ...fields,
      }),
    stop: (turn, fields) => row('stop', turn, { status: 'completed', ...fields }),
    end: () => row('sessionEnd', '', { reason: 'completed' }),
    /** A whole turn with one tool call: two spans, beside the session's. */
    turn: (turn, prompt) => [session.prompt(turn, prompt), session.tool(turn, `${turn}-call`), session.stop(turn)],
  };
  return session;
}

const NO_SENDER = `const programs = require('node:child_process');
const { spawn } = programs;
programs.spawn = () => spawn('true');`;

/** Runs hooks that start no sender. On a busy machine one would send a span between two hooks that both describe it. */
export const storeHooks = (machine, rows) => machine.play('cursor', rows, machine.preload('no-sender', NO_SENDER));
