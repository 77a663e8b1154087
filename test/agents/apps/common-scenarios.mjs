// The scenarios that all agents but Claude Code and Codex share, each with its own tools.
import path from 'node:path';
import { httpError, say, turn } from '../steps.mjs';

// Without a timeout, Cline goes on without a server that takes 3 s to start.
export const MCP_FILE = {
  mcpServers: { demo: { command: 'node', args: [path.join(import.meta.dirname, 'mcp-server.mjs')], timeout: 100 } },
};

/** Only the scenarios of these names, for an agent that has a short suite. */
export function someScenarios(tools, names, options) {
  const all = commonScenarios({ subagent: () => ({}), ...tools }, options);
  return Object.fromEntries(names.split(' ').map((name) => [name, all[name]]));
}

export function commonScenarios(tools, { interruptKeys = ['Escape'], hasBackground } = {}) {
  const { use, shell, read, edit, subagent } = tools;
  const first = turn('First question: run a command.', [use(shell('echo one')), say('The first answer is ready.')]);
  const second = turn('Second question: read the notes.', [use(read('notes.txt')), say('The second answer is ready.')]);
  const oneTurn = (...args) => ({ turns: [turn(...args)] });
  // Copilot CLI takes a second Escape only if it follows soon.
  const interrupt = interruptKeys.map((key) => ({ key, pauseMs: 400 }));

  return {
    basic: oneTurn('Greet, then update the notes.', [
      use(shell('echo hi')),
      use(read('notes.txt')),
      use(edit('notes.txt', 'hello', 'goodbye')),
      say('The notes are updated.'),
    ]),
    resume: { turns: [first, second] },
    interactive: { interactive: true, turns: [first, second] },
    failing: oneTurn('Try some things that fail.', [
      // Qwen Code sometimes loses the output of a command that exits at once.
      use(shell('echo oops >&2; sleep 0.3; exit 3', 'failed')),
      use(read('missing.txt', 'failed')),
      use(read('notes.txt')),
      use(edit('notes.txt', 'absent text', 'other words', 'failed')),
      say('Three of those calls failed.'),
    ]),
    invalid: oneTurn('Make two malformed tool calls.', [
      use({ name: 'no_such_tool', input: {}, outcome: 'invalid' }),
      use({ ...read('notes.txt', 'invalid'), input: {} }),
      say('Both calls were rejected.'),
    ]),
    interrupt: {
      interactive: true,
      turns: [
        turn('Start a long command.', [use(shell('touch started; sleep 20', 'interrupted'))], {
          actions: [{ file: 'started' }, { pauseMs: 1500 }, ...interrupt],
          outcome: 'interrupted',
        }),
        second,
      ],
    },
    parallel: oneTurn('Do several things at once.', [
      use(shell('sleep 1.5; echo slow'), shell('sleep 0.2; echo fast'), shell('sleep 0.2; echo fast')),
      use(read('notes.txt'), read('other.txt')),
      say('All of them finished.'),
    ]),
    subagent: oneTurn('Delegate a look at the notes.', [
      use(
        subagent('Child task: inspect the notes.', [
          use(shell('echo child')),
          use(read('notes.txt')),
          say('The child saw the notes.'),
        ]),
      ),
      use(shell('echo parent')),
      say('The delegated work is done.'),
    ]),
    'parallel-subagents': oneTurn('Delegate two jobs at once.', [
      use(
        subagent('Child task A: run the slow job.', [use(shell('sleep 1.5; echo A')), say('Child A has finished.')]),
        subagent('Child task B: run the fast job.', [use(shell('echo B')), say('Child B has finished.')]),
      ),
      say('Both jobs are done.'),
    ]),
    // OpenCode and Gemini CLI have no background mode, and start an ordinary subagent.
    'background-subagent': oneTurn('Start a job in the background.', [
      use(
        subagent(
          'Child task: work in the background.',
          [{ ...use(shell('sleep 1; echo child')), awaits: hasBackground && 'asked' }, say('The child has finished.')],
          { background: true },
        ),
      ),
      { text: 'The job is running.', creates: 'asked' },
    ]),
    'api-error': oneTurn('Run a command, then hit an API error.', [use(shell('echo before')), httpError(400)], {
      outcome: 'error',
    }),
    'interactive-error': {
      interactive: true,
      turns: [turn('Hit an API error at once.', [httpError(400)], { outcome: 'error' }), second],
    },
    'api-retry': oneTurn('Answer after one server error.', [{ ...say('It worked on the retry.'), failOnce: 503 }]),
  };
}
