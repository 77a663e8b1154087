// Cursor, Copilot, Grok Build, Devin and others run the hooks in Claude Code's settings, with payloads in its shape.
import type { Environment, Json } from '../contract.ts';
import { text } from '../values.ts';

/**
 * Every version names a transcript in its own `projects` folder, also when it writes none. Variables alone prove
 * nothing, since an agent that is started from Claude Code inherits them.
 */
function isOwn(payload: Json, env: Environment): boolean {
  const folders = text(payload.transcript_path)?.split(/[\\/]+/) ?? [];
  const names = ['.claude', env.CLAUDE_CONFIG_DIR?.split(/[\\/]/).findLast(Boolean)];
  if (folders.some((name, index) => names.includes(name) && folders[index + 1] === 'projects')) return true;
  const session = text(env.CLAUDE_CODE_SESSION_ID);
  // Grok Build gives every field in two spellings.
  return session !== undefined && session === payload.session_id && payload.hookEventName === undefined;
}

export function hostOf(payload: Json, env: Environment): string | undefined {
  if (text(payload.cursor_version)) return 'cursor';
  // The self-test of `status` names no session, and stores nothing.
  if (isOwn(payload, env) || (payload.session_id === undefined && payload.fi_hook_self_test)) return undefined;
  return env.COPILOT_CLI && payload.timestamp !== undefined ? 'copilot' : 'unknown';
}
