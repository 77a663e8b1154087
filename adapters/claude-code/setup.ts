import type { Environment } from '../contract.ts';
import type { AppFiles, Installed, Setup } from '../setup.ts';
import { list, text } from '../values.ts';

/** Hooks get each as CLAUDE_PLUGIN_OPTION_NAME. */
const PLUGIN_OPTIONS = {
  api_key: {
    type: 'string',
    title: 'Future AGI API key',
    description: 'With both keys, traces go to Future AGI. Without them they stay on this machine.',
    sensitive: true,
  },
  secret_key: { type: 'string', title: 'Future AGI secret key', description: 'The second key.', sensitive: true },
  base_url: { type: 'string', title: 'Future AGI address', description: 'Only for a server of your own.' },
};

function settingsFiles({ project }: AppFiles, userFile: string): string[] {
  return [
    userFile,
    ...(project ? ['settings', 'settings.local'].map((name) => `${project}/.claude/${name}.json`) : []),
  ];
}

/** The settings that keep Claude Code from running hooks. */
function whyOff(installed: Installed, userFile: string): string[] {
  const { managed, managedFiles, plugin, lookUp } = installed;
  const check = (key: string, files: string[], what: string): string[] => {
    const { file, value } = lookUp(key, files) ?? {};
    return value === true || list(value).includes('hooks') ? [`${what} while "${key}" is set in ${file}.`] : [];
  };
  if (managed) return check('disableAllHooks', managedFiles, 'no hook runs').map((cause) => `${cause} Remove it.`);
  return [
    ...check('disableAllHooks', [...settingsFiles(installed, userFile), ...managedFiles], 'these hooks do not run'),
    ...['allowManagedHooksOnly', ...(plugin ? [] : ['strictPluginOnlyCustomization'])].flatMap((key) =>
      check(key, managedFiles, 'only managed hooks run'),
    ),
  ].map((cause) => `${cause} Remove it, or have an administrator use install --managed --print.`);
}

export function folder(env: Environment, home: string): string {
  return text(env.CLAUDE_CONFIG_DIR) ?? `${home}/.claude`;
}

export function setup(env: Environment, home: string): Setup {
  const userFile = `${folder(env, home)}/settings.json`;
  return {
    folder: folder(env, home),
    userFile,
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
    // Seen with 2.0.37 and 2.1.37. The transcript gives what the other hooks would.
    oldReleases: {
      program: 'claude',
      before: '2.1.112',
      events: ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStop', 'SessionStart', 'Stop', 'SessionEnd'],
    },
    // Without a timeout, SessionEnd is cancelled after 1.5 s.
    entry: (command, extra) => ({ ...extra, hooks: [{ type: 'command', command, timeout: 30 }] }),
    shell: 'sh',
    projectRoot: '$CLAUDE_PROJECT_DIR',
    marketplace: {
      manifestFolder: '.claude-plugin',
      manifest: { userConfig: PLUGIN_OPTIONS },
      rootVariable: 'CLAUDE_PLUGIN_ROOT',
      stores: [`${folder(env, home)}/plugins/cache`],
      isOn: (id, files) => files.lookUp(`enabledPlugins.${id}`, settingsFiles(files, userFile))?.value === true,
    },
    diagnose: (installed) => whyOff(installed, userFile),
  };
}
