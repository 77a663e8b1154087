import type { Environment } from '../contract.ts';
import { switchedOff, type Setup } from '../setup.ts';
import { text } from '../values.ts';

export function folder(env: Environment, home: string): string {
  return text(env.COPILOT_HOME) ?? `${home}/.copilot`;
}

export function setup(env: Environment, home: string): Setup {
  const settingsFiles = [`${folder(env, home)}/settings.json`];
  return {
    folder: folder(env, home),
    userFile: `${folder(env, home)}/hooks/hook-to-otlp.json`,
    projectFile: '.github/hooks/hook-to-otlp.json',
    required: { version: 1 },
    hooks: {
      userPromptSubmitted: {},
      postToolUse: {},
      postToolUseFailure: {},
      subagentStart: {},
      subagentStop: {},
      agentStop: {},
      sessionEnd: {},
    },
    hooksFor: ({ transcripts }) => ({ ...(!transcripts && { preToolUse: {} }) }),
    entry: (command) => ({ type: 'command', command, timeoutSec: 30 }),
    shell: 'bash',
    projectRoot: '$(git rev-parse --show-toplevel)',
    notice: 'Copilot CLI hides OTEL_* variables from hooks, so put those in the settings file.',
    marketplace: {
      manifestFolder: '.github/plugin',
      rootVariable: 'PLUGIN_ROOT',
      windowsKey: 'powershell',
      stores: [`${folder(env, home)}/installed-plugins`],
      clone: ({ lookUp }) => text(lookUp('extraKnownMarketplaces.hook-to-otlp.source.path', settingsFiles)?.value),
      isOn: (id, { lookUp }) => lookUp(`enabledPlugins.${id}`, settingsFiles)?.value === true,
    },
    diagnose: (installed) => switchedOff(installed, folder(env, home), '.github/copilot', 'disableAllHooks', true),
  };
}
