import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';
import { SPAWNING_TOOLS } from './calls.ts';

export function setup(_env: Environment, home: string): Setup {
  return {
    folder: `${home}/.cursor`,
    userFile: `${home}/.cursor/hooks.json`,
    projectFile: '.cursor/hooks.json',
    managedFile: {
      Linux: '/etc/cursor/hooks.json',
      macOS: '/Library/Application Support/Cursor/hooks.json',
      Windows: 'C:\\ProgramData\\Cursor\\hooks.json',
    },
    hooks: {
      beforeSubmitPrompt: {},
      // The only sign of a subagent in a headless run.
      preToolUse: { matcher: `^(${SPAWNING_TOOLS.join('|')})$` },
      postToolUse: {},
      postToolUseFailure: {},
      subagentStart: {},
      // Without a null loop limit Cursor stops running these once another hook has looped five times.
      subagentStop: { loop_limit: null },
      afterAgentThought: {},
      afterAgentResponse: {},
      preCompact: {},
      stop: { loop_limit: null },
      sessionEnd: {},
    },
    hooksFor: ({ content }) => ({ ...(content.includes('files') && { afterFileEdit: {} }) }),
    entry: (command, extra) => ({ command, timeout: 10, ...extra }),
    required: { version: 1 },
    wasGuarded: true,
    marketplace: {
      manifestFolder: '.cursor-plugin',
      rootVariable: 'CURSOR_PLUGIN_ROOT',
      // The second is for a copy put in plugins/local by hand.
      stores: [`${home}/.cursor/plugins/cache`, `${home}/.cursor/plugins`],
    },
    signature: '"cursor_version"',
  };
}
