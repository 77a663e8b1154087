// Claude Code. A scenario may set `allowedTools` and `permissionMode`.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { writeIfMissing } from '../files.mjs';
import { programs } from '../programs.mjs';
import { say, turn, use } from '../steps.mjs';
import { GREETING_SKILL, recordingHooks, sharedScenarios, twoTurns } from './claude-code-and-codex.mjs';

export const terminal = { ready: /❯/, quit: '/exit' };

export const tools = (project) => ({
  use,
  shell: (command, outcome) => ({ name: 'Bash', input: { command, description: 'Run a command' }, outcome }),
  read: (file, outcome) => ({ name: 'Read', input: { file_path: path.join(project, file) }, outcome }),
  write: (file, content) => ({ name: 'Write', input: { file_path: path.join(project, file), content } }),
  edit: (file, old_string, new_string, outcome) => ({
    name: 'Edit',
    input: { file_path: path.join(project, file), old_string, new_string },
    outcome,
  }),
  subagent: (prompt, steps, { background = false } = {}) => ({
    name: 'Agent',
    input: { description: 'Delegated work', subagent_type: 'general-purpose', prompt, run_in_background: background },
    subagent: { prompt, steps },
  }),
});

export function prepare({ home, project, env, apiKey }) {
  writeIfMissing(path.join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json'), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [apiKey], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true, allowedTools: [] } },
  });
}

export function launch({ modelUrl, apiKey, scenario, extraArgs }) {
  const { interactive, permissionMode = 'manual' } = scenario;
  const { allowedTools = 'Bash,Read,Write,Edit,Agent,Skill,Workflow,mcp__demo' } = scenario;
  const common = ['--allowedTools', allowedTools, '--permission-mode', permissionMode, ...extraArgs];
  const session = randomUUID();
  return {
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: apiKey,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
    },
    args: ({ prompt, resume }) =>
      interactive ? common : ['-p', prompt, resume ? '--resume' : '--session-id', session, ...common],
  };
}

export function scenarios(project) {
  const { shell, read, edit, subagent } = tools(project);
  const [first, second] = twoTurns({ use, shell });
  const mcpServers = { demo: { command: 'node', args: [path.join(import.meta.dirname, 'mcp-server.mjs')] } };
  // A subagent that ended before its parent's next request would be in that request.
  const slowCount = [{ ...use(shell('sleep 1; wc -l notes.txt')), awaits: 'asked' }, say('One line.')];
  const background = [
    turn('Count the lines in the background.', [
      use(subagent('Slowly count the lines of notes.txt.', slowCount, { background: true })),
      { text: 'Started it.', creates: 'asked' },
    ]),
    // Not typed: Claude Code starts this turn itself when the subagent ends.
    turn('<task-notification>', [say('The background agent found one line.')], { automatic: true }),
  ];

  return {
    ...sharedScenarios({ use, shell }),
    basic: {
      turns: [
        turn('Change the greeting in notes.txt.', [
          { thinking: 'List the files first.', text: 'Looking around.', tools: [shell('ls')] },
          use(read('notes.txt')),
          use(edit('notes.txt', 'hello', 'goodbye')),
          say('Changed the greeting.'),
        ]),
      ],
    },
    'failing-tool': {
      turns: [
        turn('Run the failing things.', [
          use(shell('echo oops >&2; exit 3', 'failed')),
          use(read('missing.txt', 'failed')),
          use(read('notes.txt')),
          use(edit('notes.txt', 'no such text', 'goodbye', 'failed')),
          use({ name: 'NoSuchTool', input: {}, outcome: 'failed' }),
          say('Those failed.'),
        ]),
      ],
    },
    parallel: {
      turns: [
        turn('Do three things at once.', [
          {
            text: 'All at once.',
            tools: [shell('sleep 1; echo slow'), shell('echo fast'), read('notes.txt')],
            blockGapMs: 300,
          },
          say('All three done.'),
        ]),
      ],
    },
    subagent: {
      turns: [
        turn('Delegate the inspection.', [
          use(
            subagent('Inspect notes.txt and report.', [
              { text: 'Counting.', tools: [shell('wc -l notes.txt')], blockGapMs: 300 },
              use(read('notes.txt')),
              say('One line.'),
            ]),
          ),
          say('The subagent found one line.'),
        ]),
      ],
    },
    'subagent-parallel': {
      turns: [
        turn('Delegate two jobs.', [
          use(
            subagent('Job A: print a.', [use(shell('sleep 1; echo a')), say('Printed a.')]),
            subagent('Job B: delegate again.', [
              use(subagent('Job C: print c.', [use(shell('echo c')), say('Printed c.')])),
              say('C is done.'),
            ]),
          ),
          say('Both jobs done.'),
        ]),
      ],
    },
    'subagent-background': { turns: background },
    'subagent-background-interactive': { interactive: true, turns: background },
    mcp: {
      args: ['--mcp-config', JSON.stringify({ mcpServers })],
      turns: [
        turn('Call the demo server.', [
          use({ name: 'mcp__demo__echo', input: { text: 'hi' } }),
          use({ name: 'mcp__demo__explode', input: {}, outcome: 'failed' }),
          say('One worked, one failed.'),
        ]),
      ],
    },
    'permission-denied': {
      allowedTools: 'Read',
      args: ['--disallowedTools', 'Bash(rm *)'],
      turns: [
        turn('Try two forbidden things.', [
          use(shell('touch new.txt', 'denied')),
          use(shell('rm notes.txt', 'denied')),
          say('Not allowed.'),
        ]),
      ],
    },
    'permission-prompt': {
      interactive: true,
      allowedTools: 'Read',
      turns: [
        turn('Create yes.txt.', [use(shell('touch yes.txt')), say('Created.')], {
          actions: [{ screen: /Do you want/ }, { pauseMs: 1500 }, { key: 'Enter' }],
        }),
        turn('Create no.txt.', [use(shell('touch no.txt', 'denied'))], {
          actions: [{ screen: /Do you want/ }, { key: 'Escape' }],
          outcome: 'interrupted',
        }),
      ],
    },
    compaction: { turns: [first, turn('/compact'), second] },
    skill: {
      files: { '.claude/skills/greet/SKILL.md': GREETING_SKILL },
      turns: [
        turn('Use the greet skill.', [use({ name: 'Skill', input: { skill: 'greet' } }), say('Hello there.')]),
        turn('/greet Ada Lovelace', [say('Hello again.')], { match: 'Ada Lovelace' }),
      ],
    },
  };
}

const FIRST_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'SubagentStop',
  'Stop',
  'SessionEnd',
];
const LATER_EVENTS = ['PostToolUseFailure', 'PermissionRequest', 'SubagentStart'];

export const recording = {
  hooks(commandFor) {
    const { version } = programs['claude-code'];
    const events = version.startsWith('2.1.') ? [...FIRST_EVENTS, ...LATER_EVENTS] : FIRST_EVENTS;
    return { '.claude/settings.json': recordingHooks(events, commandFor) };
  },
  transcripts: /^\.claude\/projects\/.*(\.jsonl|\.meta\.json)$/,
  drop: /"type":"(hook_progress|api-request-\w+|call-started|last-prompt|atis-latch)"|"attachment":\{"type":"(?!queued)/,
};

/** As a gateway that gives every reply one id, and numbers the calls within each. */
export const reusingIds = (steps) =>
  steps.map((step) => ({
    ...step,
    sentId: 'reused',
    tools: step.tools?.map((call, index) => ({ ...call, id: `call_${index}` })),
  }));

/** One older release for each format: docs/agents/claude-code.md says what sets each apart. */
export function releases(project) {
  const { shell, write, subagent } = tools(project);
  const delegate = subagent('Print the word three.', [use(shell('echo three')), say('Printed three.')]);
  const session = (spawner) => ({
    session: {
      permissionMode: 'default',
      allowedTools: `Bash(echo:*),Bash(ls:*),Write,${spawner}`,
      turns: [
        turn('Print the word one, and delegate.', [
          { text: 'Printing it now.', tools: [shell('echo one')] },
          use(shell('ls missing.txt', 'failed')),
          use({ ...delegate, name: spawner, input: { ...delegate.input, run_in_background: undefined } }),
          say('Printed them.'),
        ]),
        turn('Now make two files.', [
          use(write('new.txt', 'first line\nsecond line\n')),
          use(shell('touch other.md', 'denied')),
          say('Made one of them.'),
        ]),
      ],
    },
  });
  const fork = subagent('Inner job.', [use(shell('echo two')), say('Inner done.')]);
  const forking = [
    use(shell('echo one')),
    use({ ...fork, input: { ...fork.input, subagent_type: 'fork' } }),
    say('Outer done.'),
  ];
  const job = (name) => subagent(`Job ${name}.`, reusingIds([use(shell(`sleep 0.2; echo ${name}`)), say('Job done.')]));
  const background = {
    name: 'Bash',
    input: { command: 'sleep 0.5; exit 3', run_in_background: true },
    outcome: 'failed',
  };
  return {
    '1.0.98': session('Task'),
    '2.0.37': session('Task'),
    '2.1.37': session('Task'),
    '2.1.112': session('Agent'),
    '2.1.358': {
      'compacted-fork': {
        args: ['--fork-session'],
        turns: [twoTurns({ use, shell })[0], turn('/compact')],
      },
      'nested-fork': {
        env: { CLAUDE_CODE_FORK_SUBAGENT: '1' },
        turns: [
          turn('Have a subagent fork.', [use(subagent('Outer job.', forking)), say('Started.')]),
          turn('<task-notification>', [say('It has ended.')], { automatic: true }),
        ],
      },
      gateway: {
        turns: [
          turn('Delegate two jobs.', reusingIds([use(shell('echo one')), use(job('A'), job('B')), say('Both done.')])),
        ],
      },
      background: {
        args: ['--name', 'Nightly check'],
        turns: [
          turn('Run it in the background.', [
            { ...use(background), failOnce: 529 },
            use(shell('sleep 1')),
            say('It failed.'),
          ]),
        ],
      },
    },
  };
}
