// OpenCode. Its provider settings travel in the environment, so it needs no file.
import path from 'node:path';
import { use } from '../steps.mjs';
import { commonScenarios } from './common-scenarios.mjs';

const DOLLARS_PER_MILLION_TOKENS = { input: 2, output: 10, cache_read: 1 };

export const terminal = { quit: '/exit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'bash', input: { command, description: 'Run a command' }, outcome }),
  read: (file, outcome) => ({ name: 'read', input: { filePath: path.join(project, file) }, outcome }),
  write: (file, content) => ({ name: 'write', input: { filePath: path.join(project, file), content } }),
  edit: (file, oldString, newString, outcome) => ({
    name: 'edit',
    input: { filePath: path.join(project, file), oldString, newString },
    outcome,
  }),
  subagent: (prompt, steps) => ({
    name: 'task',
    input: { description: 'Delegated job', prompt, subagent_type: 'general' },
    subagent: { prompt, steps },
  }),
});

export const scenarios = (project) => commonScenarios(tools(project), { interruptKeys: ['Escape', 'Escape'] });

const config = (modelUrl, apiKey) => ({
  model: 'mock/mock-model',
  enabled_providers: ['mock'],
  provider: {
    mock: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1`, apiKey },
      models: { 'mock-model': { cost: DOLLARS_PER_MILLION_TOKENS, limit: { context: 200000, output: 8000 } } },
    },
  },
});

/** `prefix` starts the names of its variables. */
export const launch = ({ modelUrl, apiKey, scenario, extraArgs }, prefix = 'OPENCODE') => ({
  env: {
    [`${prefix}_CONFIG_CONTENT`]: JSON.stringify(config(modelUrl, apiKey)),
    [`${prefix}_DISABLE_AUTOUPDATE`]: '1',
    [`${prefix}_DISABLE_MODELS_FETCH`]: '1',
    [`${prefix}_DISABLE_LSP_DOWNLOAD`]: '1',
    // With a plugin, start-up waits for an npm install in the config folder; this makes it give up at once.
    npm_config_offline: 'true',
  },
  args: ({ prompt, resume }) => [
    scenario.interactive ? '--prompt' : 'run',
    prompt,
    ...(resume ? ['--continue'] : []),
    ...extraArgs,
  ],
});
