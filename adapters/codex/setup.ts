import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';
import { text } from '../values.ts';
import { whyOff } from './switches.ts';
import { isPluginOn } from './trust.ts';

export function folder(env: Environment, home: string): string {
  return text(env.CODEX_HOME) ?? `${home}/.codex`;
}

export function setup(env: Environment, home: string): Setup {
  return {
    folder: folder(env, home),
    userFile: `${folder(env, home)}/hooks.json`,
    projectFile: '.codex/hooks.json',
    managedFile: {
      Linux: '/etc/codex/hooks.json',
      macOS: '/etc/codex/hooks.json',
      Windows: 'C:\\ProgramData\\OpenAI\\Codex\\hooks.json',
    },
    hooks: {
      UserPromptSubmit: {},
      // Every call fires this one, and most failures fire no other.
      PreToolUse: {},
      // The transcript has the ends of Bash, apply_patch (also matched as Edit and Write) and MCP calls, and of no
      // other call in a script. A matcher cannot say "not", so this one goes by the first letters.
      PostToolUse: { matcher: '^([^BEWam]|a[^p]|m[^c])' },
      PermissionRequest: {},
      SubagentStart: {},
      SubagentStop: {},
      PreCompact: {},
      PostCompact: {},
      Stop: {},
      // These two get 1 s unless they ask, and Codex warns if they ask for more than 3.
      Interrupt: { timeout: 3 },
      SessionEnd: { timeout: 3 },
    },
    hooksFor: ({ transcripts }) => ({ ...(!transcripts && { PostToolUse: {} }) }),
    entry: (command, { matcher, timeout = 30 }) => ({
      ...(matcher ? { matcher } : {}),
      hooks: [{ type: 'command', command, timeout }],
    }),
    usesCmd: true,
    projectRoot: '$(git rev-parse --show-toplevel)',
    notice: 'Codex silently skips hooks until you trust them: start codex and accept its question, or use /hooks.',
    marketplace: {
      manifestFolder: '.codex-plugin',
      rootVariable: 'PLUGIN_ROOT',
      windowsKey: 'commandWindows',
      stores: [`${folder(env, home)}/plugins/cache`],
      isOn: (id, { readText }) => isPluginOn(id, readText(`${folder(env, home)}/config.toml`)),
    },
    diagnose: (installed) => whyOff(installed, `${folder(env, home)}/config.toml`),
  };
}
