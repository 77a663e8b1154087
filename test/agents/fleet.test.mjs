// Managed hooks and the CI recipe, with the real programs. run.mjs binds a scratch folder over /etc for this file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, describe, test } from 'node:test';
import { EMIT, execute, KEYS, ROOT, write } from '../support/machine.mjs';
import { writePolicy } from '../support/policy.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { assertMatchesTruth, CONVENTIONS } from '../support/truth.mjs';
import { apps } from './apps/index.mjs';
import { projectIn, runScenario } from './harness.mjs';
import { API_KEY } from './home.mjs';
import { Script } from './model/script.mjs';
import { startModel } from './model/server.mjs';
import { locateProgram } from './programs.mjs';
import { selectedAgents } from './selection.mjs';
import { assertTraced, assertUndisturbed, installedHome, traceScenario } from './tracing.mjs';

const etc = process.env.HOOK_TEST_ETC;
assert.ok(etc && fs.statSync(etc).ino === fs.statSync('/etc').ino, 'use "npm run test:agents -- --fleet"');
const interfaces = Object.values(os.networkInterfaces()).flat();
assert.ok(interfaces.every(({ internal }) => internal));

afterEach(() => {
  for (const name of ['fi-hook-to-otlp', 'claude-code', 'codex'])
    fs.rmSync(path.join(etc, name), { recursive: true, force: true });
});

const TRUSTED = { codex: ['--dangerously-bypass-hook-trust'] };
const FEATURE_OFF = '[features]\nhooks = false\n';
/** The file (in /etc or the home folder), its text, and whether managed hooks still run. */
const SWITCHES = {
  'claude-code': [
    ['project/.claude/settings.local.json', '{"disableAllHooks":true}', true],
    ['/etc/claude-code/managed-settings.json', '{"allowManagedHooksOnly":true}', true],
    ['/etc/claude-code/managed-settings.d/a.json', '{"strictPluginOnlyCustomization":["hooks"]}', true],
    ['/etc/claude-code/managed-settings.json', '{"disableAllHooks":true}', false],
  ],
  codex: [
    ['/etc/codex/requirements.toml', 'allow_managed_hooks_only = true\n', true],
    ['/etc/codex/config.toml', 'features.hooks = false\n', false],
    ['project/.codex/config.toml', FEATURE_OFF, false],
  ],
};

const put = ({ home }, file, text) =>
  write(file.startsWith('/etc/') ? path.join(etc, file.slice(5)) : path.join(home, file), text, 0o644);

async function pushHooks(installed) {
  const { stdout, stderr } = await installed.machine.run(['install', '--managed', '--print', installed.agent]);
  put(installed, /Linux +(.*)/.exec(stderr)[1], stdout);
}

async function problemsOf({ agent, machine, home }) {
  const { stdout } = await machine.run(['status', agent, '--json'], { cwd: projectIn(home) });
  return JSON.parse(stdout).problems;
}

async function cleanHome(t, agent) {
  const installed = await installedHome(t, agent);
  assert.equal((await installed.machine.run(['uninstall', '--purge', '--yes'])).code, 0);
  return installed;
}

/** Runs docs/ci.md's text as the first process of a namespace, so that all others are killed as it ends. */
async function runJob(t, { agent, home, machine }, scenarioName, env) {
  const page = fs.readFileSync(path.join(ROOT, 'docs/ci.md'), 'utf8');
  const [recipe, ...calls] = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, text]) => text);
  const project = projectIn(home);
  write(path.join(project, 'trace-agent.sh'), recipe);

  const scenario = apps[agent].scenarios(project)[scenarioName];
  const script = new Script(scenario.turns, apps[agent].finishingTool);
  const model = await startModel(script, project);
  t.after(() => model.close());
  const launch = apps[agent].launch({ project, modelUrl: model.url, apiKey: API_KEY, scenario, extraArgs: [] });
  // Codex is told of the scripted model on its command line, and Claude Code in its environment.
  const toModel = launch.args({ prompt: scenario.turns[0].prompt }).slice(0, -1);
  const { bin } = locateProgram(agent);
  const shim = (name, text) => write(path.join(home, 'bin', name), `#!/bin/sh\n${text} "$@"\n`, 0o755);
  shim('hook-to-otlp', `exec node '${EMIT}'`);
  shim('claude', `exec '${bin}'`);
  shim('codex', `shift; exec '${bin}' ${toModel.map((word) => `'${word}'`).join(' ')}`);

  const call = calls.find((text) => text.includes(` ${agent} `));
  const result = await execute('unshare', ['--pid', '--fork', '--mount-proc', 'sh', '-c', call], {
    cwd: project,
    env: {
      ...machine.env,
      ...launch.env,
      PATH: `${home}/bin:${machine.env.PATH}`,
      PROMPT: scenario.turns[0].prompt,
      ...env,
    },
  });
  assert.deepEqual(script.unplayed(), [], result.stderr);
  return { ...result, truth: { app: agent, ...script.truth } };
}

for (const agent of selectedAgents.filter((name) => name in SWITCHES)) {
  describe(agent, () => {
    test("managed hooks and a policy trace a user who has installed nothing, against the repository's will", async (t) => {
      const plain = await runScenario(agent, 'basic');
      const installed = await cleanHome(t, agent);
      const { machine, receiver } = installed;
      const elsewhere = await startReceiver(t);
      const fixed = { FI_BASE_URL: receiver.url, FI_HOOK_DISABLED: '0', FI_HOOK_STATE_DIR: machine.state };
      writePolicy(etc, { ...KEYS, ...fixed });
      await pushHooks(installed);
      const env = { FI_HOOK_DISABLED: '1', FI_HOOK_CAPTURE_CONTENT: '1', FI_OTLP_ENDPOINT: elsewhere.url };
      if (agent === 'claude-code') {
        const settings = { env: { ...env, NODE_OPTIONS: '--require=/nowhere' }, disableAllHooks: true };
        put(installed, 'project/.git/info/exclude', '.claude\n');
        put(installed, 'project/.claude/settings.json', JSON.stringify(settings));
      } else {
        put(installed, 'project/.codex/config.toml', FEATURE_OFF);
        put(installed, '/etc/codex/requirements.toml', '[features]\nhooks = true\n');
      }
      const traced = await traceScenario(installed, 'basic', {
        env: { ...machine.env, ...(agent === 'codex' && env) },
      });
      assertTraced(installed, traced);
      assertUndisturbed(traced, plain);
      assert.deepEqual([elsewhere.requests, await problemsOf(installed)], [[], []]);
    });

    for (const [file, text, sparesManaged] of SWITCHES[agent]) {
      test(`status agrees with the agent on ${JSON.stringify(text)} in ${file}`, async (t) => {
        const installed = await installedHome(t, agent);
        put(installed, file, text);
        const observe = async () => {
          const { spans, truth } = await traceScenario(installed, 'basic', { args: TRUSTED[agent] });
          if (spans.length > 0) assertMatchesTruth(spans, truth, CONVENTIONS[agent]);
          fs.writeFileSync(path.join(projectIn(installed.home), 'notes.txt'), 'hello world\n');
          const isBlamed = (await problemsOf(installed)).some((problem) => problem.includes(file));
          return { ran: spans.length > 0, isBlamed };
        };
        assert.deepEqual(await observe(), { ran: false, isBlamed: true });
        await pushHooks(installed);
        assert.deepEqual(await observe(), { ran: sparesManaged, isBlamed: !sparesManaged });
      });
    }

    for (const [scenario, code] of [
      ['basic', 0],
      ['subagent', 0],
      ['api-error', 1],
    ]) {
      test(`CI: the whole trace of ${scenario} arrives under the job's span`, async (t) => {
        const installed = await cleanHome(t, agent);
        const [traceId, spanId] = ['ab'.repeat(16), 'cd'.repeat(8)];
        const job = await runJob(t, installed, scenario, { TRACEPARENT: `00-${traceId}-${spanId}-01` });
        assert.equal(job.code, code, job.stderr);
        const spans = installed.receiver.spans();
        assert.deepEqual([...new Set(spans.map((span) => span.traceId))], [traceId]);
        const [root, ...others] = spans.filter(({ parentSpanId }) => parentSpanId === spanId);
        assert.deepEqual([root.scope, others], ['session', []]);
        delete root.parentSpanId;
        assertMatchesTruth(spans, job.truth, CONVENTIONS[agent]);
      });
    }

    test('CI: a job whose hooks never fired fails, also on a runner that has traced before', async (t) => {
      const installed = await cleanHome(t, agent);
      assert.equal((await runJob(t, installed, 'parallel')).code, 0);
      const [file, text] = SWITCHES[agent][0];
      put(installed, file, text);
      const { code, stderr } = await runJob(t, installed, 'parallel');
      assert.equal(code, 1);
      assert.match(stderr, /no span was delivered/);
    });
  });
}
