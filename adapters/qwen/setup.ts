import type { Environment } from '../contract.ts';
import { switchedOff, type Setup } from '../setup.ts';
import { text } from '../values.ts';

export function folder(env: Environment, home: string): string {
  return text(env.QWEN_HOME) ?? `${home}/.qwen`;
}

export function setup(env: Environment, home: string): Setup {
  return {
    folder: folder(env, home),
    userFile: `${folder(env, home)}/settings.json`,
    projectFile: '.qwen/settings.json',
    hooks: {
      UserPromptSubmit: {},
      PostToolUse: {},
      PostToolUseFailure: {},
      SubagentStart: {},
      SubagentStop: {},
      Stop: {},
      StopFailure: {},
      SessionEnd: {},
    },
    hooksFor: ({ transcripts }) => ({ ...(!transcripts && { PreToolUse: {} }) }),
    // From 1000 up, every version takes it as milliseconds.
    entry: (command, _extra, { syntax }) => ({
      // Left to itself on Windows it may use cmd.exe, and garbles any quotes on the way there.
      hooks: [{ type: 'command', command, timeout: 30_000, ...(syntax === 'powershell' && { shell: syntax }) }],
    }),
    shell: 'bash',
    diagnose: (installed) => switchedOff(installed, folder(env, home), '.qwen', 'disableAllHooks', true),
  };
}
