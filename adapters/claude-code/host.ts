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

/** A script that calls the hooks itself names no transcript, so all else has to be in Claude Code's own form. */
function isScripted(payload: Json, env: Environment): boolean {
  const { transcript_path, cwd, prompt_id, tool_name } = payload;
  const hasOtherField = Object.keys(payload).some((key) => /^timestamp$|[A-Z]/.test(key));
  // As Devin sets DEVIN_PROJECT_DIR.
  const hasOtherHost = Object.keys(env).some((name) => /(?<!^CLAUDE)_PROJECT_DIR$/.test(name));
  const hasOtherTool = tool_name !== undefined && !/^([A-Z]|mcp__)/.test(text(tool_name) ?? '');
  return !transcript_path && Boolean(cwd && prompt_id) && !hasOtherField && !hasOtherHost && !hasOtherTool;
}

export function hostOf(payload: Json, env: Environment): string | undefined {
  if (text(payload.cursor_version)) return 'cursor';
  if (isOwn(payload, env) || isScripted(payload, env)) return undefined;
  // The self-test of `status` names no session, and stores nothing.
  if (payload.session_id === undefined && payload.fi_hook_self_test) return undefined;
  return env.COPILOT_CLI && payload.timestamp !== undefined ? 'copilot' : 'unknown';
}
