// Codex CLI. A scenario may set `config`, a list of `-c` overrides, and a turn's `command` may be `review` or `fork`.
//
// The default model works in "code mode": it calls one tool, `exec`, whose JavaScript calls the real tools. Codex gives
// those inner calls ids of its own, so the truth lists them under `nested`, without ids. The `-direct` scenarios use an
// older model that calls the tools itself.
import fs from 'node:fs';
import path from 'node:path';
import { say, turn, untilMark, use } from '../steps.mjs';
import { GREETING_SKILL, recordingHooks, sharedScenarios, twoTurns } from './claude-code-and-codex.mjs';

export const terminal = { ready: /›/, quit: '/quit' };

const shell = (cmd, outcome = 'ok', extra) => ({ name: 'exec_command', input: { cmd, ...extra }, outcome });
const patch = (lines, outcome = 'ok') => ({
  name: 'apply_patch',
  input: `*** Begin Patch\n${lines}\n*** End Patch\n`,
  outcome,
});
const edit = (file, oldLine, newLine, outcome) =>
  patch(`*** Update File: ${file}\n@@\n-${oldLine}\n+${newLine}`, outcome);
const spawn = (task_name, prompt, steps, fork_turns = 'none') => ({
  namespace: 'collaboration',
  name: 'spawn_agent',
  input: { task_name, message: prompt, fork_turns },
  subagent: { prompt, steps },
});
const waitForSubagent = { namespace: 'collaboration', name: 'wait_agent', input: { timeout_ms: 20000 } };

const escalated = (cmd, outcome) =>
  shell(cmd, outcome, { sandbox_permissions: 'require_escalated', justification: 'May I write a file?' });
const askingOf = (who) => ['sandbox_mode="read-only"', 'approval_policy="on-request"', `approvals_reviewer="${who}"`];

// The command runs on until the model has been asked again, and the reply waits for its end.
const outliving = (cmd, outcome) =>
  shell(`${untilMark('asked')}; touch .git/ended; ${cmd}`, outcome, { yield_time_ms: 250 });
const afterOutliving = (text) => ({ text, creates: 'asked', awaits: 'ended', delayMs: 2000 });

function code(...nested) {
  const calls = nested.map(({ name, input }) => `tools.${name}(${JSON.stringify(input)})`);
  return use({ name: 'exec', input: `text(await Promise.allSettled([${calls.join(', ')}]));`, nested });
}

export const tools = () => ({
  use: code,
  shell,
  read: (file, outcome) => shell(`cat ${file}`, outcome),
  write: (file, content) => patch(`*** Add File: ${file}\n${content.replace(/^/gm, '+')}`),
  edit,
  spawn,
  waitForSubagent,
});

const [first] = twoTurns(tools());

export function prepare({ home, env }) {
  fs.mkdirSync(env.CODEX_HOME ?? path.join(home, '.codex'), { recursive: true });
}

function firstSessionIn(home) {
  const files = fs.readdirSync(path.join(home, '.codex/sessions'), { recursive: true }).sort();
  return files.find((file) => file.endsWith('.jsonl')).slice(-42, -6);
}

export function launch({ project, modelUrl, apiKey, scenario, extraArgs }) {
  // On the command line, so that config.toml stays as the caller left it.
  const config = [
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${modelUrl}/v1",env_key="MOCK_API_KEY",wire_api="responses",request_max_retries=1,stream_max_retries=0}`,
    `projects={${JSON.stringify(project)}={trust_level="trusted"}}`,
    'sandbox_mode="danger-full-access"',
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    ...(scenario.config ?? []),
  ];
  const common = [...config.flatMap((pair) => ['-c', pair]), ...extraArgs];
  const commandFor = (prompt, resume) => {
    const { command } = scenario.turns.find((each) => each.prompt === prompt);
    if (command === 'fork') return [command, firstSessionIn(path.dirname(project))];
    return command ? [command] : resume ? ['resume', '--last'] : [];
  };
  return {
    env: { MOCK_API_KEY: apiKey },
    // The shared background server would outlive the run.
    args: ({ prompt, resume }) =>
      scenario.interactive
        ? [...common, '--no-daemon', '--no-alt-screen']
        : ['exec', ...common, ...commandFor(prompt, resume), prompt],
  };
}

export function scenarios() {
  const direct = ['model="gpt-5.5"'];
  const basic = (call) => [
    turn('Change the greeting in notes.txt.', [
      { text: 'Looking around.', ...call(shell('ls')) },
      call(shell('cat notes.txt')),
      call(edit('notes.txt', 'hello world', 'goodbye world')),
      say('Changed the greeting.'),
    ]),
  ];
  const failing = (call) => [
    turn('Run the failing things.', [
      call(shell('echo oops >&2; exit 3', 'failed')),
      call(edit('notes.txt', 'no such text', 'goodbye world', 'failed')),
      call(shell('echo fine')),
      say('Two of those failed.'),
    ]),
  ];
  const parallel = (call) => [
    turn('Do three things at once.', [
      call(shell('sleep 1; echo slow'), shell('echo fast'), shell('cat notes.txt')),
      say('All three done.'),
    ]),
  ];
  // A subagent that ended before its parent's next request would be in that request.
  const inspect = [
    { ...code(shell('wc -l notes.txt')), awaits: 'asked' },
    code(shell('cat notes.txt')),
    say('One line.'),
  ];
  const wait = { ...use(waitForSubagent), creates: 'asked' };
  const asking = askingOf('user');

  return {
    ...sharedScenarios(tools()),
    basic: { turns: basic(code) },
    'basic-direct': { config: direct, turns: basic(use) },
    'failing-tool': { turns: failing(code) },
    'failing-tool-direct': { config: direct, turns: failing(use) },
    parallel: { turns: parallel(code) },
    'parallel-direct': { config: direct, turns: parallel(use) },
    'long-command': {
      turns: [turn('Start a slow command.', [code(outliving('echo late', 'ok')), afterOutliving('Started it.')])],
    },
    subagent: {
      turns: [
        turn('Delegate the inspection.', [
          use(spawn('inspect', 'Inspect notes.txt and report.', inspect)),
          wait,
          say('The subagent found one line.'),
        ]),
      ],
    },
    'subagent-v1': {
      config: direct,
      turns: [
        turn('Delegate the inspection.', [
          use({
            namespace: 'multi_agent_v1',
            name: 'spawn_agent',
            input: { message: 'Inspect notes.txt and report.' },
            subagent: {
              prompt: 'Inspect notes.txt and report.',
              steps: [
                { ...use(shell('wc -l notes.txt')), awaits: 'asked' },
                { text: 'One line.', creates: 'ended' },
              ],
            },
          }),
          { text: 'Delegated.', creates: 'asked', awaits: 'ended', delayMs: 4000 },
          say('The subagent found one line.'),
        ]),
      ],
    },
    'subagent-fork': {
      turns: [
        first,
        turn('Delegate with history.', [
          use(spawn('inspect', 'Inspect notes.txt and report.', inspect, 'all')),
          wait,
          say('The subagent found one line.'),
        ]),
      ],
    },
    'subagent-background': {
      interactive: true,
      turns: [
        turn(
          'Count the lines in the background.',
          [
            use(
              spawn('count', 'Slowly count the lines of notes.txt.', [
                code(shell('sleep 2; wc -l notes.txt')),
                say('One line.'),
              ]),
            ),
            say('Started it.'),
          ],
          { settleMs: 5000 },
        ),
      ],
    },
    mcp: {
      config: [
        `mcp_servers.demo={command="node",args=[${JSON.stringify(path.join(import.meta.dirname, 'mcp-server.mjs'))}],required=true}`,
      ],
      turns: [
        turn('Call the demo server.', [
          code({ name: 'mcp__demo__echo', input: { text: 'hi' }, outcome: 'ok' }),
          code({ name: 'mcp__demo__explode', input: {}, outcome: 'failed' }),
          say('One worked, one failed.'),
        ]),
      ],
    },
    'permission-denied': {
      config: asking,
      turns: [turn('Try a forbidden thing.', [code(escalated('touch no.txt', 'denied')), say('Not allowed.')])],
    },
    'permission-prompt': {
      interactive: true,
      config: asking,
      turns: [
        turn('Create yes.txt.', [code(escalated('touch yes.txt', 'ok')), say('Created.')], {
          actions: [{ screen: /Would you like/ }, { pauseMs: 1500 }, { key: 'Enter' }],
        }),
        turn('Create no.txt.', [code(escalated('touch no.txt', 'denied'))], {
          actions: [{ screen: /Would you like/ }, { pauseMs: 700 }, { key: 'Escape' }],
          outcome: 'interrupted',
        }),
      ],
    },
    compaction: {
      config: ['model_auto_compact_token_limit=50000'],
      turns: [
        turn('Fill the context.', [
          { ...code(shell('echo one')), inputTokens: 60000 },
          code(shell('echo two')),
          say('Done.'),
        ]),
      ],
    },
    skill: {
      files: { '.agents/skills/greet/SKILL.md': GREETING_SKILL },
      turns: [
        turn('Use the greeting skill.', [code(shell('cat .agents/skills/greet/SKILL.md')), say('Hello there.')]),
        turn('$greet Ada Lovelace', [say('Hello again.')]),
      ],
    },
  };
}

const throws = use({ name: 'exec', input: 'throw new Error("no such thing");', outcome: 'failed' });
const review = (step) => turn('Check the notes for typos.', [step, say('No typos.')], { command: 'review' });
const again = (step) => turn('Look once more.', [step, say('Looked again.')]);

/** What users reported, played live and recorded. */
export const reported = {
  review: { turns: [review(code(shell('cat notes.txt')))] },
  'approval-reviewer': {
    config: askingOf('auto_review'),
    turns: [turn('Create yes.txt.', [code(escalated('touch yes.txt')), say('Created.')])],
  },
  'fast-tier': { config: ['model="gpt-5.5"', 'service_tier="fast"'], turns: [turn('Say hi to me.', [say('Hi.')])] },
  'late-failures': {
    turns: [turn('Fail in two ways.', [throws, code(outliving('exit 4', 'failed')), afterOutliving('Both failed.')])],
  },
  fork: {
    turns: [first, turn('Go another way.', [say('Went another way.')], { command: 'fork' })],
  },
};

/** The approval reviewer is a subagent that no call spawned. */
export function revealReviewer({ modelCalls, subagents }) {
  for (const call of modelCalls.filter(({ purpose }) => purpose === 'approval')) {
    call.agent = 'reviewer';
    subagents.push({ agent: call.agent, turn: call.turn });
  }
}

/** One turn with a command and a patch that work, and one of each that fails. */
const tour = (run, change, ...more) =>
  turn('Try a few things.', [
    { text: 'Looking around.', ...run('cat notes.txt', 'ok') },
    run('echo oops >&2; exit 3', 'failed'),
    change(edit('notes.txt', 'hello world', 'goodbye world\n+and more')),
    change(edit('notes.txt', 'no such text', 'goodbye world', 'failed')),
    ...more,
    say('Some of those failed.'),
  ]);

export function releases() {
  const argv = (command, outcome) => use({ name: 'shell', input: { command }, outcome });
  const line = (command, outcome) => use({ name: 'shell_command', input: { command }, outcome });
  const direct = (...args) => use(shell(...args));
  const scripted = (...args) => code(shell(...args));
  const inspect = (run) => ({ prompt: 'Inspect notes.txt and report.', steps: [run('wc -l notes.txt'), say('Two.')] });
  const { prompt, steps } = inspect(scripted);
  const delegate = [use(spawn('inspect', prompt, steps, 'all')), use(waitForSubagent)];
  const args = ['--dangerously-bypass-hook-trust'];
  const spawnFork = { name: 'spawn_agent', input: { message: prompt, fork_context: true }, subagent: inspect(direct) };
  return {
    // Results are JSON, and patches go through the shell tool.
    '0.34.0': {
      tour: {
        config: ['model="gpt-5"'],
        turns: [
          tour(
            (command, outcome) => argv(['bash', '-lc', command], outcome),
            ({ input, outcome }) => argv(['apply_patch', input], outcome),
          ),
        ],
      },
    },
    // The last with no turn ids.
    '0.92.0': { tour: { turns: [tour(line, use), again(line('ls'))] }, review: { turns: [review(line('ls'))] } },
    // Turn ids, commands that outlive their call, and subagents.
    '0.118.0': {
      tour: {
        config: ['model="gpt-5.4"'],
        turns: [tour(direct, use, use(spawnFork), { ...direct('sleep 1'), delayMs: 1500 }), again(direct('ls'))],
      },
      review: { config: ['model="gpt-5.4"'], turns: [review(direct('ls'))] },
    },
    // Scripts, whose commands leave no row.
    '0.145.0': {
      tour: { args, turns: [tour(scripted, code, throws, ...delegate), again(scripted('ls'))] },
      review: { args, turns: [review(scripted('ls'))] },
    },
    '0.155.0': { tour: { args, turns: [tour(scripted, code, throws, ...delegate), again(scripted('ls'))] } },
    '0.177.4': Object.fromEntries(Object.entries(reported).map(([name, scenario]) => [name, { args, ...scenario }])),
  };
}

const EVENTS = 'UserPromptSubmit PreToolUse PostToolUse PermissionRequest SubagentStart SubagentStop Stop SessionEnd';

export const recording = {
  hooks: (commandFor) => ({ '.codex/hooks.json': recordingHooks(EVENTS.split(' '), commandFor) }),
  transcripts: /^\.codex\/sessions\/.*\.jsonl$/,
  drop: /"type":"world_state"|"role":"developer"/,
};
