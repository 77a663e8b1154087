import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { assertMatchesOpenCode } from '../support/opencode.mjs';
import { assertPrivate, valuesOf } from '../support/recorded.mjs';
import { ofScope, sumOf } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';
import { isSelected, projectIn, runScenario, say, scenariosOf, toolsOf, turn } from './harness.mjs';
import { API_KEY } from './home.mjs';
import { assertUndisturbed, installedHome, traceScenario } from './tracing.mjs';

const AGENT = 'opencode';
const logFile = (home) => path.join(home, 'hook.log');

function assertTraced({ home, machine, receiver }, { spans, truth }) {
  assertMatchesOpenCode(spans, truth);
  const kept = machine.disk(machine.state) + receiver.requests.map(({ body }) => body).join();
  assertPrivate(kept, truth, home);
  assert.ok(!kept.includes(API_KEY));
}

function live(name, how, body) {
  if (isSelected(name, how)) test(name, async (t) => body(await installedHome(t, AGENT, how)));
}

/** One turn, whose steps are a function of OpenCode's tools. */
function traceTurn(installed, steps, options) {
  return traceScenario(installed, { turns: [turn('Do the job.', steps(toolsOf(AGENT, installed.home)))] }, options);
}

describe(AGENT, { concurrency: 2 }, () => {
  for (const name of scenariosOf(AGENT)) {
    test(name, async (t) => {
      const installed = await installedHome(t, AGENT);
      const traced = await traceScenario(installed, name);
      assertTraced(installed, traced);
      assertUndisturbed(traced, await runScenario(AGENT, name));
    });
  }

  live('project-install', { install: ['--project'] }, async (installed) => {
    assertTraced(installed, await traceScenario(installed, 'basic'));
  });

  const logging = { settings: (home) => ({ FI_HOOK_LOG_FILE: logFile(home) }) };
  live('both-installs-then-uninstall', logging, async (installed) => {
    const { machine, home, receiver } = installed;
    const run = async (...args) => assert.equal((await machine.run(args, { cwd: projectIn(home) })).code, 0);
    await run('install', AGENT, '--project');
    assertTraced(installed, await traceScenario(installed, 'basic'));
    assert.equal(fs.readFileSync(logFile(home), 'utf8').match(/event=chat\.message/g).length, 1);

    await run('uninstall', AGENT);
    await run('uninstall', AGENT, '--project');
    const before = receiver.received().length;
    await traceScenario(installed, 'api-retry');
    assert.equal(receiver.received().length, before);
  });

  for (const signal of ['INT', 'KILL']) {
    live(`sig${signal.toLowerCase()}`, {}, async (installed) => {
      const { spans } = await traceTurn(installed, ({ use, shell }) => [
        use(shell('echo first')),
        use(shell(`sleep 3; kill -${signal} $PPID; while kill -0 $PPID; do sleep 0.1; done`)),
      ]);
      const outcomes = (scope) => ofScope(spans, scope).map(outcomeOf).sort();
      assert.deepEqual(['turn', 'tool', 'llm'].map(outcomes), [
        ['incomplete'],
        ['incomplete', 'ok'],
        ['incomplete', 'ok'],
      ]);
    });
  }

  live('sync', { settings: () => ({ FI_HOOK_SYNC: '1' }) }, async (installed) => {
    const { truth } = await runScenario(AGENT, 'subagent', { home: installed.home, env: installed.machine.env });
    assertTraced(installed, { truth, spans: installed.receiver.spans() });
  });

  live('large-payload', {}, async (installed) => {
    const big = `${'large '.repeat(20)}\n`.repeat(20_000);
    const traced = await traceTurn(installed, ({ use, write }) => [use(write('big.txt', big)), say('Written.')]);
    assertTraced(installed, traced);
  });

  live('refused', {}, async (installed) => {
    // `opencode run` answers no to every question.
    const env = { ...installed.machine.env, OPENCODE_PERMISSION: '{"bash":"ask"}' };
    const traced = await traceTurn(installed, ({ use, shell }) => [use(shell('echo refused', 'denied'))], { env });
    assertTraced(installed, traced);
    assert.equal(typeof valuesOf(ofScope(traced.spans, 'tool'), 'coding_agent.tool.approval_wait_ms')[0], 'number');
  });

  live('compaction', {}, async (installed) => {
    const { spans, truth } = await traceTurn(installed, ({ use, shell }) => [
      { ...use(shell('echo full')), inputTokens: 199_000 },
    ]);
    const [only, ...others] = ofScope(spans, 'turn');
    assert.deepEqual([outcomeOf(only), others], ['ok', []]);
    const calls = ofScope(spans, 'llm');
    assert.equal(calls.filter(({ name }) => name === 'Context compaction').length, 1);
    assert.ok(calls.every(({ parentSpanId }) => parentSpanId === only.spanId));
    // All but the title.
    assert.equal(calls.length, truth.modelCalls.length - 1);
    assert.equal(only.attributes['opencode.usage.input_tokens'], sumOf(calls, 'gen_ai.usage.input_tokens'));
  });

  live('closed-terminal', { interactive: true }, async (installed) => {
    assertTraced(installed, await traceScenario(installed, 'interactive', { closeTerminal: true }));
  });
});
