// Cline's CLI, through its OpenAI-compatible provider.
import path from 'node:path';
import { writeFile } from '../files.mjs';
import { say, turn, use } from '../steps.mjs';
import { MCP_FILE, someScenarios } from './common-scenarios.mjs';

export const terminal = { quit: '/exit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'run_commands', input: { commands: [command] }, outcome }),
  read: (file, outcome) => ({ name: 'read_files', input: { files: [{ path: path.join(project, file) }] }, outcome }),
  edit: (file, old_text, new_text, outcome) => ({
    name: 'editor',
    input: { path: path.join(project, file), old_text, new_text },
    outcome,
  }),
  subagent: (task, steps) => ({
    name: 'spawn_agent',
    input: { systemPrompt: 'Do the job.', task },
    subagent: { prompt: task, steps },
  }),
});

function teammate({ shell }) {
  const prompt = 'Child task: run a command.';
  const subagent = { prompt, steps: [use(shell('echo child')), say('The child has finished.')] };
  return turn('Give a teammate a job.', [
    use({ name: 'team_spawn_teammate', input: { agentId: 'helper', rolePrompt: 'Do the job.' } }),
    use({ name: 'team_run_task', input: { agentId: 'helper', task: prompt, runMode: 'sync' }, subagent }),
    say('The job is done.'),
  ]);
}

// The adapter's times rest on this: the second call would fail if it did not wait for the first.
const inOrder = ({ shell }) =>
  turn('Run two commands.', [use(shell('sleep 1; touch first'), shell('test -e first')), say('Both have run.')]);

export const scenarios = (project) => ({
  ...someScenarios(tools(project), 'basic failing invalid interactive api-error subagent interrupt'),
  teammate: { turns: [teammate(tools(project))] },
  'in-order': { turns: [inOrder(tools(project))] },
  mcp: {
    files: { '../.cline/data/settings/cline_mcp_settings.json': MCP_FILE },
    turns: [
      turn('Call the test server.', [
        use({ name: 'demo__echo', input: { text: 'hi' } }),
        use({ name: 'demo__explode', input: {}, outcome: 'failed' }),
        say('One of its tools failed.'),
      ]),
    ],
  },
});

export function launch({ project, modelUrl, apiKey, scenario, extraArgs }) {
  const provider = 'openai-compatible';
  const settings = { provider, apiKey, model: 'mock-model', baseUrl: `${modelUrl}/v1` };
  writeFile(path.join(project, '../.cline/data/settings/providers.json'), {
    version: 1,
    lastUsedProvider: provider,
    providers: { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' } },
  });
  return {
    env: {
      // In any other mode a daemon runs the session.
      CLINE_SESSION_BACKEND_MODE: 'local',
      CLINE_NO_AUTO_UPDATE: '1',
      CLINE_DISABLE_CLINE_PASS_NOTICE: '1',
      // It goes on without plugins that take 4 s to load, as they can on a busy machine.
      CLINE_PLUGIN_IMPORT_TIMEOUT_MS: '100000',
    },
    args: ({ prompt }) => [
      '--act',
      '--auto-approve',
      'true',
      ...extraArgs,
      ...(scenario.interactive ? ['-i'] : []),
      prompt,
    ],
  };
}
