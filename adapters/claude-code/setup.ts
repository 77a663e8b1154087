import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';
import { text } from '../values.ts';
import { whyOff } from './switches.ts';

export function folder(env: Environment, home: string): string {
  return text(env.CLAUDE_CONFIG_DIR) ?? `${home}/.claude`;
}

export function setup(env: Environment, home: string): Setup {
  return {
    folder: folder(env, home),
    userFile: `${folder(env, home)}/settings.json`,
    projectFile: '.claude/settings.json',
    managedFile: {
      Linux: '/etc/claude-code/managed-settings.d/hook-to-otlp.json',
      macOS: '/Library/Application Support/ClaudeCode/managed-settings.d/hook-to-otlp.json',
      Windows: 'C:\\Program Files\\ClaudeCode\\managed-settings.d\\hook-to-otlp.json',
    },
    hooks: {
      UserPromptSubmit: {},
      PermissionRequest: {},
      PostToolUse: {},
      PostToolUseFailure: {},
      SubagentStart: {},
      SubagentStop: {},
      SessionStart: { matcher: 'compact' },
      Stop: {},
      StopFailure: {},
      Interrupt: {},
      SessionEnd: {},
    },
    // Calls that were denied or interrupted get no later hook.
    hooksFor: ({ transcripts }) => ({ ...(!transcripts && { PreToolUse: {}, UserPromptExpansion: {} }) }),
    // Without a timeout, SessionEnd is cancelled after 1.5 s.
    entry: (command, extra) => ({ ...extra, hooks: [{ type: 'command', command, timeout: 30 }] }),
    shell: 'sh',
    projectRoot: '$CLAUDE_PROJECT_DIR',
    diagnose: (installed) => whyOff(installed, `${folder(env, home)}/settings.json`),
  };
}
