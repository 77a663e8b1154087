// The repository as a plugin, installed from a git URL by the real programs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { hooksHaveEnded, newRelease, read, succeed } from '../support/installed.mjs';
import { KEYS, newMachine } from '../support/machine.mjs';
import { startReceiver, until } from '../support/receiver.mjs';
import { assertMatchesTruth, CONVENTIONS } from '../support/truth.mjs';
import { serveRepository } from './git-server.mjs';
import { homeEnv, prepareHome, projectIn, removeHome, runScenario, say, turn } from './harness.mjs';
import { locateProgram } from './programs.mjs';
import { selectedAgents } from './selection.mjs';
import { assertUndisturbed, traceScenario } from './tracing.mjs';
import { trustHooks } from './trust-in-codex.mjs';

const PLUGIN = 'hook-to-otlp@hook-to-otlp';
/** The agent's words for adding and removing a plugin. */
const VERBS = { 'claude-code': ['install', 'uninstall'], codex: ['add', 'remove'], copilot: ['install', 'uninstall'] };

/** A HOME with the plugin and nothing else. An application's Future AGI keys are in the environment. */
async function homeWithPlugin(t, agent, options = () => []) {
  const [home, machine, receiver] = [prepareHome(agent), newMachine(t), await startReceiver(t)];
  t.after(() => removeHome(home));
  const folders = { FI_HOOK_STATE_DIR: machine.state, FI_HOOK_DATA_DIR: machine.data };
  Object.assign(machine.env, homeEnv(agent, home), folders, { FI_API_KEY: 'app', FI_SECRET_KEY: 'app' });
  machine.env.FI_BASE_URL = receiver.url;
  const plugin = async (...args) => {
    const { code, stdout, stderr } = await machine.exec(locateProgram(agent).bin, ['plugin', ...args], { cwd: home });
    assert.equal(code, 0, stdout + stderr);
  };
  const release = newRelease(machine);
  await plugin('marketplace', 'add', await serveRepository(t, release.folder));
  await plugin(VERBS[agent][0], PLUGIN, ...options(receiver));
  const status = async () =>
    JSON.parse((await machine.run(['status', agent, '--json'], { cwd: projectIn(home) })).stdout);
  const play = async (scenario) => {
    const run = await runScenario(agent, scenario, { home, env: machine.env });
    await hooksHaveEnded(machine);
    return run;
  };
  return { agent, home, machine, receiver, release, plugin, status, play };
}

describe('plugins', { concurrency: 2 }, () => {
  for (const agent of selectedAgents.filter((name) => name in VERBS)) {
    const trust = (installed) => agent === 'codex' && trustHooks(installed);

    test(`${agent}: alone, it traces to the local store, changes nothing and is known to status`, async (t) => {
      const installed = await homeWithPlugin(t, agent);
      const { machine, receiver, plugin, status, play } = installed;
      await trust(installed);
      const run = await play('basic');
      assertUndisturbed(run, await runScenario(agent, 'basic'));
      await machine.flush();
      const { totals } = JSON.parse(await succeed(machine, ['show', '--json']));
      assert.deepEqual([totals.turns, totals.tools], [run.truth.turns.length, 3]);
      const { ok, problems, agents } = await status();
      assert.ok(ok, problems.join('\n'));
      assert.deepEqual([agents[0].installs[0].plugin, agents[0].installs[0].selfTest], [PLUGIN, 'passed']);
      assert.deepEqual(receiver.requests, []);

      await plugin(VERBS[agent][1], PLUGIN);
      assert.deepEqual((await status()).agents[0].installs, []);
    });

    test(`${agent}: beside install, nothing is counted twice`, async (t) => {
      const installed = await homeWithPlugin(t, agent);
      await succeed(installed.machine, ['install', agent, '--to', 'futureagi']);
      await trust(installed);
      const { spans, truth } = await traceScenario(installed, 'subagent');
      assertMatchesTruth(spans, truth, CONVENTIONS[agent]);
      assert.equal((await installed.status()).agents[0].installs.length, 2);
    });
  }

  test("claude-code: the plugin's options give the keys, and its status command names the script", async (t) => {
    if (!selectedAgents.includes('claude-code')) return t.skip();
    const given = ({ url }) => [`api_key=${KEYS.FI_API_KEY}`, `secret_key=${KEYS.FI_SECRET_KEY}`, `base_url=${url}`];
    const { receiver, status, play } = await homeWithPlugin(t, 'claude-code', (to) =>
      given(to).flatMap((pair) => ['--config', pair]),
    );
    const { requests } = await play({ turns: [turn('/hook-to-otlp:status', [say('It works.')])] });
    await until('the turn', () => receiver.spans('turn').length === 1);
    assert.equal(receiver.requests[0].headers['x-api-key'], KEYS.FI_API_KEY);
    const chat = JSON.stringify(requests);
    assert.ok(fs.existsSync(/node \\"(\S+emit\.js)\\" status/.exec(chat)[1]));
    assert.ok(!chat.includes(KEYS.FI_SECRET_KEY));
    const { ok, problems, notes } = await status();
    assert.ok(ok, problems.join('\n'));
    assert.match(notes.join(), new RegExp(`plugin last sent to ${receiver.url}`));

    receiver.answer = 401;
    await play({ turns: [turn('Say hi.', [say('Hi.')])] });
    await until('the refusal', async () => /That fails.*Correct the options/.test((await status()).problems.join()));
  });

  test('codex: status says when it wants the hooks trusted, also after an update', async (t) => {
    if (!selectedAgents.includes('codex')) return t.skip();
    const installed = await homeWithPlugin(t, 'codex');
    const { machine, release, plugin, status, play } = installed;
    const problemsAfterAPrompt = async () => {
      await play({ turns: [turn('Say hi.', [say('Hi.')])] });
      await machine.flush();
      return (await status()).problems.join();
    };
    assert.match((await status()).problems[0], /not trusted/);
    await trustHooks(installed);
    assert.equal(await problemsAfterAPrompt(), '');

    const manifest = path.join(release.folder, 'dist/.codex-plugin/plugin.json');
    fs.writeFileSync(manifest, JSON.stringify({ ...JSON.parse(read(manifest)), version: '99.0.0' }));
    release.commit();
    await plugin('marketplace', 'upgrade');
    await plugin('add', PLUGIN);
    assert.match(await problemsAfterAPrompt(), /wants it trusted again/);
    await trustHooks(installed);
    assert.equal(await problemsAfterAPrompt(), '');
  });
});
