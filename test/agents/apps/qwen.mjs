// Qwen Code, through its OpenAI-compatible provider.
import path from 'node:path';
import { writeIfMissing } from '../files.mjs';
import { use } from '../steps.mjs';
import { commonScenarios } from './common-scenarios.mjs';

export const terminal = { quit: '/quit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'run_shell_command', input: { command, is_background: false }, outcome }),
  read: (file, outcome) => ({ name: 'read_file', input: { file_path: path.join(project, file) }, outcome }),
  write: (file, content) => ({ name: 'write_file', input: { file_path: path.join(project, file), content } }),
  edit: (file, old_string, new_string, outcome) => ({
    name: 'edit',
    input: { file_path: path.join(project, file), old_string, new_string },
    outcome,
  }),
  subagent: (prompt, steps, { background = false } = {}) => ({
    name: 'agent',
    input: { description: 'Delegated job', prompt, subagent_type: 'general-purpose', run_in_background: background },
    subagent: { prompt, steps },
  }),
});

export const scenarios = (project) => commonScenarios(tools(project), { hasBackground: true });

export function prepare({ home, env }) {
  writeIfMissing(path.join(env.QWEN_HOME ?? path.join(home, '.qwen'), 'settings.json'), {
    security: { auth: { selectedType: 'openai' } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    // In its pseudo-terminal the output of a quick command is sometimes lost, and then two runs differ.
    tools: { shell: { enableInteractiveShell: false } },
  });
}

export const launch = ({ modelUrl, apiKey, scenario, extraArgs }) => ({
  env: { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_MODEL: 'mock-model' },
  args: ({ prompt, resume }) => [
    '--yolo',
    ...(resume ? ['--continue'] : []),
    scenario.interactive ? '-i' : '-p',
    prompt,
    ...extraArgs,
  ],
});
