import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';

export const TOOLS = ['read_code', 'write_code', 'run_command', 'mcp_tool_use'];

export function setup(_env: Environment, home: string): Setup {
  return {
    folder: `${home}/.codeium/windsurf`,
    userFile: `${home}/.codeium/windsurf/hooks.json`,
    projectFile: '.windsurf/hooks.json',
    hooks: Object.fromEntries(
      ['pre_user_prompt', ...TOOLS.map((tool) => `post_${tool}`), 'post_cascade_response'].map((name) => [name, {}]),
    ),
    entry: (command, _extra, { syntax, sh, powershell }) => ({
      command: syntax === 'powershell' ? sh : command,
      powershell,
      show_output: false,
    }),
    shell: 'bash',
    notice: 'Only builds with Cascade run these hooks. Devin Desktop, as Windsurf is now called, dropped it in 3.9.19.',
    wasGuarded: true,
  };
}
