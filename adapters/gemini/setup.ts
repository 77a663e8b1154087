import type { Environment } from '../contract.ts';
import { switchedOff, type Setup } from '../setup.ts';
import { text } from '../values.ts';

export function folder(env: Environment, home: string): string {
  return `${text(env.GEMINI_CLI_HOME) ?? home}/.gemini`;
}

export function setup(env: Environment, home: string): Setup {
  return {
    folder: folder(env, home),
    userFile: `${folder(env, home)}/settings.json`,
    projectFile: '.gemini/settings.json',
    hooks: { BeforeAgent: {}, AfterTool: {}, AfterAgent: {}, SessionEnd: {} },
    hooksFor: ({ transcripts }) => ({ ...(!transcripts && { BeforeTool: {} }) }),
    // The terminal shows a running hook's name, or else its whole command.
    entry: (command) => ({ hooks: [{ name: 'hook-to-otlp', type: 'command', command, timeout: 30_000 }] }),
    shell: 'bash',
    notice: 'Gemini CLI runs no hooks in a folder that you have not trusted.',
    diagnose: (installed) => switchedOff(installed, folder(env, home), '.gemini', 'hooksConfig.enabled', false),
  };
}
