import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reported, revealReviewer } from './apps/codex.mjs';
import { isSelected, say, turn } from './harness.mjs';
import { installedHome, testLive, traceScenario } from './tracing.mjs';
import { trustHooks } from './trust-in-codex.mjs';

const AGENT = 'codex';

testLive(AGENT, {
  hooksFile: '.codex/hooks.json',
  folderVariable: 'CODEX_HOME',
  overlapping: 'subagent',
  enable: trustHooks,
  own: {
    ...Object.fromEntries(Object.entries(reported).map(([name, scenario]) => [name, { scenario: () => scenario }])),
    'approval-reviewer': { scenario: () => reported['approval-reviewer'], amend: revealReviewer },
    'tool-without-item': {
      scenario: ({ use }) => ({
        turns: [
          turn('Check the time.', [use({ name: 'clock__curr_time', input: {}, outcome: 'ok' }), say('It is late.')]),
        ],
      }),
    },
    'subagent-nested': {
      scenario: ({ use, shell, spawn, waitForSubagent }) => {
        // A wait that begins after the subagent has ended lasts until its time is up.
        const delegate = (name, [first, ...rest]) => [
          { tools: [spawn(name, `Do job ${name}.`, [{ ...first, awaits: name }, ...rest])] },
          { tools: [waitForSubagent], creates: name },
          say('Delegated.'),
        ];
        const inner = delegate('inner', [use(shell('sleep 1')), say('Slept.')]);
        return { turns: [turn('Delegate twice over.', delegate('outer', inner))] };
      },
    },
    'typed-compaction': {
      interactive: true,
      scenario: () => ({ interactive: true, turns: [turn('Say hello.', [say('Hello.')]), turn('/compact')] }),
      amend(truth) {
        truth.turns.push({ turn: 2, outcome: 'ok' });
        Object.assign(
          truth.modelCalls.find(({ purpose }) => purpose === 'compaction'),
          { turn: 2, purpose: 'agent' },
        );
      },
    },
  },
});

if (isSelected('trust')) {
  test('trust', async (t) => {
    const installed = await installedHome(t, AGENT);
    const status = async () => (await installed.machine.run(['status'])).stdout;
    assert.match(installed.installOutput, /skips hooks until you trust them/);
    assert.deepEqual((await traceScenario(installed, 'basic')).spans, []);
    assert.match(await status(), /not trusted/);
    await trustHooks(installed);
    assert.doesNotMatch(await status(), /not trusted/);
  });
}
