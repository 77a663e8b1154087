import assert from 'node:assert/strict';
import { assertCounts, tokensOf } from '../support/sessions.mjs';
import { ofScope } from '../support/traces.mjs';
import { reusingIds } from './apps/claude-code.mjs';
import { httpError, say, turn } from './harness.mjs';
import { testLive } from './tracing.mjs';

const ADVICE = { model: 'claude-opus-4-7', input_tokens: 50_000, output_tokens: 4000 };
const NOTICE = turn('<task-notification>', [say('It has ended.')], { automatic: true });
/** A reply that work in the background waits for, since its notice would otherwise join the running turn. */
const sayAndMark = (text, creates) => ({ text, creates });
const withInput = (call, input) => ({ ...call, input: { ...call.input, ...input } });
const valueOf = (spans, scope, key) => ofScope(spans, scope).map(({ attributes }) => attributes[key]);

testLive('claude-code', {
  hooksFile: '.claude/settings.json',
  folderVariable: 'CLAUDE_CONFIG_DIR',
  overlapping: 'subagent-parallel',
  own: {
    fork: {
      scenario: ({ use, shell }) => ({
        args: ['--fork-session'],
        turns: ['one', 'two'].map((word) =>
          turn(`Print the word ${word}.`, [use(shell(`echo ${word}`)), say('Printed.')]),
        ),
      }),
      check({ spans }) {
        assert.equal(ofScope(spans, 'session').length, 2);
        assert.deepEqual(valueOf(spans, 'llm', 'coding_agent.unaccounted').filter(Boolean), []);
      },
    },
    branch: {
      interactive: true,
      scenario: () => ({
        interactive: true,
        turns: [turn('Say one.', [say('One.')]), turn('/branch'), turn('Say two.', [say('Two.')])],
      }),
      check({ spans, truth }) {
        assertCounts(spans, { sessions: 2, turns: 2, ...tokensOf(truth) });
      },
    },
    'forked-subagents': {
      settings: () => ({ CLAUDE_CODE_FORK_SUBAGENT: '1' }),
      scenario({ use, shell, subagent }) {
        const fork = (prompt, awaits) =>
          withInput(subagent(prompt, [{ ...use(shell('sleep 1')), awaits }, say('Forked.')]), {
            subagent_type: 'fork',
          });
        const outer = subagent('Fork in turn.', [
          { ...use(shell('echo one')), awaits: 'second' },
          use(fork('Inner job.')),
          say('Both done.'),
        ]);
        return {
          turns: [
            turn('Fork yourself.', [use(fork('Outer job.', 'first')), sayAndMark('Started.', 'first')]),
            NOTICE,
            turn('Have a subagent fork.', [use(outer), sayAndMark('Started.', 'second')]),
            { ...NOTICE, match: 'Both done.' },
          ],
        };
      },
    },
    workflow: {
      scenario({ use, shell, subagent }) {
        const job = subagent('Count the lines.', [
          { ...use(shell('sleep 1; wc -l notes.txt')), awaits: 'asked' },
          say('One line.'),
        ]);
        const script = `export const meta = { name: 'count', description: 'Count' }\nreturn await agent('Count the lines.')`;
        return {
          turns: [
            turn('Use a workflow.', [
              use({ ...job, name: 'Workflow', input: { script } }),
              sayAndMark('Started.', 'asked'),
            ]),
            NOTICE,
          ],
        };
      },
    },
    teammate: {
      interactive: true,
      settings: () => ({ CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' }),
      scenario: ({ use, shell, subagent }) => ({
        interactive: true,
        turns: [
          turn('Start a teammate.', [
            use(
              withInput(subagent('Count the lines.', [use(shell('sleep 2')), say('One line.')]), { name: 'counter' }),
            ),
            say('Started.'),
          ]),
          turn('teammate_id="counter"', [use(shell('echo checked')), say('It found one.')], { automatic: true }),
        ],
      }),
    },
    'gateway-with-an-advisor': {
      scenario({ use, shell }) {
        const call = (word) => use(shell(`echo ${word}`));
        const steps = [call('one'), call('two'), call('one'), { ...say('Printed.'), advice: ADVICE }];
        return {
          turns: [turn('Print three words.', reusingIds(steps))],
        };
      },
      amend({ modelCalls }) {
        for (const call of modelCalls) call.id = 'reused';
        const usage = {
          input: ADVICE.input_tokens,
          output: ADVICE.output_tokens,
          cacheRead: 0,
          cacheWrite: 0,
          reasoning: 0,
        };
        modelCalls.push({ ...modelCalls.at(-1), model: ADVICE.model, usage });
      },
    },
    'queued-prompt': {
      interactive: true,
      settings: () => ({ FI_HOOK_CAPTURE_CONTENT: 'prompts' }),
      scenario: ({ use, shell }) => ({
        interactive: true,
        turns: [
          turn('Run something slow.', [use(shell('touch started; sleep 3')), say('Done.')], {
            actions: [{ file: 'started' }, { key: 'Mention bananas.' }, { pauseMs: 300 }, { key: 'Enter' }],
          }),
        ],
      }),
      check: ({ spans }) =>
        assert.match(valueOf(spans, 'turn', 'input.value')[0], /^Run something slow\.\s+Mention bananas\.$/),
    },
    'retry-and-background-failure': {
      scenario: ({ use, shell }) => ({
        turns: [
          turn('Run it in the background.', [
            {
              ...use(withInput(shell('sleep 0.5; touch ended; exit 3', 'failed'), { run_in_background: true })),
              failOnce: 529,
            },
            use(shell('until [ -e ended ]; do sleep 0.1; done; sleep 2')),
            say('It failed.'),
          ]),
        ],
      }),
      check({ spans }) {
        assert.deepEqual(valueOf(spans, 'tool', 'process.exit.code').filter(Boolean), [3]);
        assert.deepEqual(valueOf(spans, 'llm', 'coding_agent.retry.count').filter(Boolean), [1]);
      },
    },
    'subagent-api-error': {
      scenario: ({ use, shell, subagent }) => ({
        turns: [
          turn('Delegate the job.', [
            use({ ...subagent('Meet an error.', [use(shell('echo before')), httpError(500)]), outcome: 'failed' }),
            say('It failed.'),
          ]),
        ],
      }),
      amend: (truth) => (truth.subagents[0].outcome = 'error'),
    },
    'inside-another-agent': {
      scenario: 'basic',
      settings: () => ({ COPILOT_CLI: '1', CURSOR_VERSION: '3.24.18', CURSOR_PROJECT_DIR: '/elsewhere' }),
    },
    'automatic-compaction': {
      scenario: ({ use, shell }) => ({
        turns: [
          turn('Fill the context.', [
            use(shell('echo zero')),
            { ...use(shell('echo one')), inputTokens: 990_000 },
            say('All done.'),
          ]),
        ],
      }),
      check({ spans, truth }) {
        assert.deepEqual(valueOf(spans, 'event', 'claude_code.compaction.trigger'), ['auto']);
        assert.deepEqual(valueOf(spans, 'turn', 'claude_code.usage.input_tokens'), [undefined]);
        assertCounts(spans, tokensOf(truth));
      },
    },
    'terminal-closed-during-a-tool': {
      interactive: true,
      scenario: ({ use, shell }) => ({
        interactive: true,
        turns: [
          turn('Run something slow.', [use(shell('touch started; timeout 20 tail -f /dev/null', 'failed'))], {
            actions: [{ file: 'started' }, { closeTerminal: true }],
            // Claude Code kills the command, and records no end for the turn.
            outcome: 'incomplete',
          }),
        ],
      }),
    },
  },
});
