// Grok Build, with a model of its own in config.toml.
import path from 'node:path';
import { writeFile } from '../files.mjs';
import { say, turn, untilMark, use } from '../steps.mjs';
import { MCP_FILE, someScenarios } from './common-scenarios.mjs';

export const terminal = { quit: '/quit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'run_terminal_command', input: { command, description: 'Run' }, outcome }),
  read: (file, outcome) => ({ name: 'read_file', input: { target_file: path.join(project, file) }, outcome }),
  edit: (file, old_string, new_string, outcome) => ({
    name: 'search_replace',
    input: { file_path: path.join(project, file), old_string, new_string },
    outcome,
  }),
  subagent: (prompt, steps) => ({
    name: 'spawn_subagent',
    input: { description: 'Delegated job', prompt, background: false },
    subagent: { prompt, steps },
  }),
});

const mcp = (tool_name, outcome) => ({ name: 'use_tool', input: { tool_name, tool_input: { text: 'hi' } }, outcome });

function inBackground({ shell }) {
  const call = shell(`${untilMark('answered')}; sleep 2; exit 3`, 'failed');
  const begun = use({ ...call, input: { ...call.input, background: true } });
  return [
    turn('Search, then run it in the background.', [
      use({ name: 'grep', input: { pattern: 'absent text' } }),
      use({ name: 'grep', input: { pattern: 'hello' } }),
      begun,
      { text: 'Started.', creates: 'answered' },
    ]),
    turn('Background task "', [say('It failed.')], { automatic: true }),
  ];
}

// The hook of a refused call does not say that it is a subagent's, and here it is the first to name that one's file.
function refusedInSubagent({ shell, subagent }) {
  const steps = [use(shell('echo refused', 'denied')), say('It was refused.')];
  return turn('Delegate what a rule forbids.', [use(subagent('Child task: try it.', steps)), say('Nothing was done.')]);
}

export const scenarios = (project) => ({
  ...someScenarios(tools(project), 'basic failing invalid resume api-error subagent interactive interrupt', {
    interruptKeys: ['C-c'],
  }),
  denied: { args: ['--deny', 'Bash(echo*)'], turns: [refusedInSubagent(tools(project))] },
  background: { interactive: true, turns: inBackground(tools(project)) },
  mcp: {
    files: {
      '.mcp.json': { mcpServers: { demo: { ...MCP_FILE.mcpServers.demo, env: { MARKS: `${project}/.git` } } } },
    },
    args: ['--trust'],
    turns: [
      turn('Call the test server.', [
        // Grok Build does not wait for a server to start.
        { ...use({ name: 'search_tool', input: { query: 'demo' } }), awaits: 'listed', delayMs: 1000 },
        use(mcp('demo__echo')),
        use(mcp('demo__explode', 'failed')),
        say('One of its tools failed.'),
      ]),
    ],
  },
});

export function launch({ project, modelUrl, apiKey, scenario, extraArgs }) {
  const model = { model: 'mock-model', base_url: `${modelUrl}/v1`, api_key: apiKey, api_backend: 'chat_completions' };
  const lines = Object.entries(model).map(([key, value]) => `${key} = "${value}"\n`);
  writeFile(path.join(project, '../.grok/config.toml'), `[model.mock]\n${lines.join('')}`);
  return {
    env: { GROK_DISABLE_AUTOUPDATER: '1' },
    args: ({ prompt, resume }) => [
      ...['-m', 'mock', '--always-approve', ...extraArgs],
      ...(resume ? ['--continue'] : []),
      ...(scenario.interactive ? [] : ['-p']),
      prompt,
    ],
  };
}
