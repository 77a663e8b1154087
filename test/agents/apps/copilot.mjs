// GitHub Copilot CLI, offline with a provider of its user's own.
import path from 'node:path';
import { writeIfMissing } from '../files.mjs';
import { say, turn, use } from '../steps.mjs';
import { commonScenarios } from './common-scenarios.mjs';

export const terminal = { quit: '/exit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'bash', input: { command, description: 'Run a command' }, outcome }),
  read: (file, outcome) => ({ name: 'view', input: { path: path.join(project, file) }, outcome }),
  write: (file, file_text) => ({ name: 'create', input: { path: path.join(project, file), file_text } }),
  edit: (file, old_str, new_str, outcome) => ({
    name: 'edit',
    input: { path: path.join(project, file), old_str, new_str },
    outcome,
  }),
  subagent: (prompt, steps, { background = false } = {}) => ({
    name: 'task',
    input: {
      name: 'job',
      description: 'Delegated job',
      prompt,
      agent_type: 'general-purpose',
      mode: background ? 'background' : 'sync',
    },
    subagent: { prompt, steps },
  }),
});

export const scenarios = (project) =>
  commonScenarios(tools(project), { interruptKeys: ['Escape', 'Escape'], hasBackground: true });

export function prepare({ home, project, env }) {
  const configDir = env.COPILOT_HOME ?? path.join(home, '.copilot');
  writeIfMissing(path.join(configDir, 'config.json'), { trustedFolders: [project] });
}

export const launch = ({ modelUrl, apiKey, scenario, extraArgs }) => ({
  env: {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'mock-model',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: apiKey,
  },
  args: ({ prompt, resume }) => [
    '--allow-all-tools',
    ...(resume ? ['--continue'] : []),
    scenario.interactive ? '-i' : '-p',
    prompt,
    ...extraArgs,
  ],
});

export function releases(project) {
  const { shell, read, edit, subagent } = tools(project);
  const turns = [
    turn('Try a few things.', [
      use(shell('echo oops >&2; exit 3', 'failed')),
      use(read('missing.txt', 'failed'), read('notes.txt')),
      use(edit('notes.txt', 'hello world', 'goodbye world\nand more')),
      use(subagent('Child task: inspect the notes.', [use(shell('echo child')), say('The child saw the notes.')])),
      say('Some of those failed.'),
    ]),
    turn('Look once more.', [use(shell('echo again')), { ...say('Looked again.'), failOnce: 503 }]),
  ];
  return Object.fromEntries(['1.0.60', '1.0.68', '1.0.85', '1.0.102'].map((version) => [version, { tour: { turns } }]));
}

const EVENTS = 'userPromptSubmitted postToolUse postToolUseFailure subagentStart subagentStop agentStop sessionEnd';

export const recording = {
  hooks(commandFor) {
    const entry = (event) => [event, [{ type: 'command', command: commandFor(event) }]];
    return { '.copilot/hooks/record.json': { version: 1, hooks: Object.fromEntries(EVENTS.split(' ').map(entry)) } };
  },
  transcripts: /^\.copilot\/session-state\/.*events\.jsonl$/,
  relativeTo: '.copilot',
  drop: /^\{"type":"(hook\.|system\.message)/,
};
