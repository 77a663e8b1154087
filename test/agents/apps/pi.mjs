// Pi, through its provider for OpenAI's Chat Completions.
import path from 'node:path';
import { writeFile } from '../files.mjs';
import { say, turn, use } from '../steps.mjs';
import { MCP_FILE, someScenarios } from './common-scenarios.mjs';

export const terminal = { quit: '/quit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'bash', input: { command }, outcome }),
  read: (file, outcome) => ({ name: 'read', input: { path: path.join(project, file) }, outcome }),
  write: (file, content) => ({ name: 'write', input: { path: path.join(project, file), content } }),
  edit: (file, oldText, newText, outcome) => ({
    name: 'edit',
    input: { path: path.join(project, file), edits: [{ oldText, newText }] },
    outcome,
  }),
});

const script = {
  name: 'codemode',
  input: { code: 'await tools.mcp__demo__echo({ text: "hi" }); await tools.mcp__demo__explode({}); return 1;' },
  nested: [
    { name: 'mcp__demo__echo', outcome: 'ok' },
    { name: 'mcp__demo__explode', outcome: 'failed' },
  ],
};

export const scenarios = (project) => ({
  ...someScenarios(tools(project), 'basic failing invalid resume api-error api-retry interrupt interactive'),
  mcp: {
    files: { '.pi/mcp.json': MCP_FILE },
    args: ['--approve'],
    turns: [turn('Call the test server.', [use(script), say('One of its tools failed.')])],
  },
});

export function launch({ project, modelUrl, apiKey, scenario, extraArgs }) {
  const home = path.dirname(project);
  const model = {
    id: 'mock-model',
    contextWindow: 200000,
    cost: { input: 2, output: 10, cacheRead: 1, cacheWrite: 0 },
  };
  const mock = { baseUrl: `${modelUrl}/v1`, api: 'openai-completions', apiKey, models: [model] };
  writeFile(path.join(home, '.pi/agent/models.json'), { providers: { mock } });
  writeFile(path.join(home, '.pi/agent/settings.json'), { retry: { baseDelayMs: 200 } });
  return {
    env: { PI_OFFLINE: '1' },
    args: ({ prompt, resume }) => [
      ...['--provider', 'mock', '--model', 'mock-model', ...extraArgs],
      ...(resume ? ['--continue'] : []),
      ...(scenario.interactive ? [] : ['--print']),
      prompt,
    ],
  };
}
