// Runs a real agent with our hooks installed, and gives what a receiver got.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { assertEqualsImport } from '../support/history.mjs';
import { hooksHaveEnded } from '../support/installed.mjs';
import { readIfThere, tracedMachine } from '../support/machine.mjs';
import { assertPrivate } from '../support/recorded.mjs';
import { assertSentOnce } from '../support/traces.mjs';
import { assertMatchesTruth, CONVENTIONS } from '../support/truth.mjs';
import { apps } from './apps/index.mjs';
import {
  homeEnv,
  isSelected,
  normalRequests,
  prepareHome,
  projectIn,
  removeHome,
  runScenario,
  say,
  scenariosOf,
  toolsOf,
  turn,
} from './harness.mjs';
import { API_KEY } from './home.mjs';

// `codex exec` logs these on stderr for any hook, whatever it does, and Gemini CLI's status line names it.
// Codex also picks a tip at random, and one is about hooks.
const PROGRESS = /^hook: \w+( Completed)?$|k: hook-to-otlp\b|^ *Tip: /;

/** A scratch HOME for the agent, after `install`. `settings` go to both the installer and the agent. */
export async function installedHome(t, agent, { settings, install = [] } = {}) {
  const home = prepareHome(agent);
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_DESTINATION: 'futureagi' });
  t.after(() => removeHome(home));
  // Where the machine looks for its senders.
  machine.state = path.join(machine.folder, 'state');
  Object.assign(machine.env, homeEnv(agent, home), { FI_HOOK_STATE_DIR: machine.state }, settings?.(home));
  // `settings` may move the agent's folder, and its first-start settings can share a file with our hooks.
  apps[agent].prepare?.({ home, project: projectIn(home), env: machine.env, apiKey: API_KEY });
  const { code, stdout, stderr } = await machine.run(['install', agent, ...install], { cwd: projectIn(home) });
  assert.equal(code, 0, stderr);
  return { agent, home, machine, receiver, installOutput: stdout };
}

/** The options are those of runScenario, and `flush`, the arguments for the flush that follows. */
export async function traceScenario({ agent, home, machine, receiver }, scenario, { flush, ...options } = {}) {
  const run = await runScenario(agent, scenario, { home, env: machine.env, ...options });
  await hooksHaveEnded(machine);
  await machine.flush(flush);
  assertSentOnce(receiver.received());
  return { ...run, spans: receiver.spans() };
}

export function assertTraced({ agent, home, machine, receiver }, { spans, truth }) {
  assertMatchesTruth(spans, truth, CONVENTIONS[agent]);
  if (machine.env.FI_HOOK_CAPTURE_CONTENT) return;
  assertPrivate(machine.disk(machine.state) + receiver.requests.map(({ body }) => body).join(), truth, home);
}

/** The same requests reach the model, and the agent says nothing about hooks that it did not say without them. */
export function assertUndisturbed(traced, plain) {
  assert.deepEqual(normalRequests(traced), normalRequests(plain));
  assert.deepEqual(traced.exitCodes, plain.exitCodes);
  const aboutHooks = ({ output }) =>
    output.split('\n').filter((line) => /hook|emit\.js|handoff/i.test(line) && !PROGRESS.test(line));
  assert.deepEqual(aboutHooks(traced), aboutHooks(plain));
}

/** Adds a Stop hook of the user's that takes longer than we wait for a late row, and refuses the first stop. */
function addRefusingHook({ home }, file, event) {
  const config = JSON.parse(fs.readFileSync(path.join(home, file), 'utf8'));
  const refusal = JSON.stringify({ decision: 'block', reason: 'Check once more.' });
  const command = `[ -e "$HOME/refused" ] || { touch "$HOME/refused"; sleep 4; echo '${refusal}'; }`;
  const handler = { type: 'command', command };
  config.hooks[event].push(config.hooks[event][0].hooks ? { hooks: [handler] } : handler);
  fs.writeFileSync(path.join(home, file), JSON.stringify(config));
}

/** Where a refusal reaches the agent as a new prompt, what follows is a second turn. */
function splitAtRefusal({ turns, toolCalls, modelCalls }) {
  turns.push({ turn: 2, outcome: 'ok' });
  for (const call of [toolCalls[1], ...modelCalls.filter(({ purpose }) => purpose === 'agent').slice(2)]) call.turn = 2;
}

/**
 * The live tests that agents with transcripts share. `hooksFile` is relative to HOME, `folderVariable` moves the agent's
 * folder, `overlapping` names a scenario whose hooks overlap, and `enable` does what the user must do after `install`.
 * `own` has further cases by name, each with a `scenario` (a name, or a function of the agent's tools), and perhaps
 * `interactive`, `settings`, `amend(truth)` and `check(traced)`. `large` is a scenario with a large payload.
 */
export function testLive(
  agent,
  {
    hooksFile,
    folderVariable,
    overlapping,
    enable,
    own = {},
    stopEvent = 'Stop',
    refusalPrompts,
    inTerminal = 'multi-turn',
    large,
  },
) {
  const live = (name, { scenario = name, prepare, run, amend, check, ...how } = {}) => {
    if (!how.selected && !isSelected(name, how)) return;
    test(name, async (t) => {
      const installed = await installedHome(t, agent, how);
      prepare?.(installed);
      await enable?.(installed);
      const played = typeof scenario === 'function' ? scenario(toolsOf(agent, installed.home)) : scenario;
      const traced = await traceScenario(installed, played, run);
      amend?.(traced.truth);
      assertTraced(installed, traced);
      if (how.selected && !how.install) await assertEqualsImport(installed.machine, agent, traced.spans);
      await check?.(traced, installed);
    });
  };
  const forms = {
    handoff: {},
    guarded: { install: ['--no-handoff'] },
    sync: { settings: () => ({ FI_HOOK_SYNC: '1' }) },
  };
  const bigFile = ({ use, write }) => ({
    turns: [
      turn('Write a large file.', [use(write('big.txt', `${'large '.repeat(20)}\n`.repeat(44_000))), say('Written.')]),
    ],
  });
  const refusedStop = ({ use, shell }) => ({
    turns: [turn('Stop twice.', [use(shell('echo first')), say('Done.'), use(shell('echo second')), say('Now done.')])],
  });

  describe(agent, { concurrency: 2 }, () => {
    for (const name of scenariosOf(agent)) {
      live(name, {
        selected: true,
        check: async (traced) => assertUndisturbed(traced, await runScenario(agent, name)),
      });
      live(`${name}-guarded`, { ...forms.guarded, scenario: name, selected: true });
    }
    for (const [name, how] of Object.entries(own)) live(name, how);
    live('overlapping-sync', { ...forms.sync, scenario: overlapping });
    for (const [form, how] of Object.entries(forms)) {
      live(`large-payload-${form}`, { ...how, scenario: large ?? bigFile });
      live(`refused-stop-${form}`, {
        ...how,
        scenario: refusedStop,
        prepare: (installed) => addRefusingHook(installed, hooksFile, stopEvent),
        amend: refusalPrompts && splitAtRefusal,
      });
      live(`closed-terminal-${form}`, {
        ...how,
        scenario: inTerminal,
        interactive: true,
        run: { closeTerminal: true },
      });
    }
    live('moved-folder', {
      scenario: 'basic',
      settings: (home) => ({ [folderVariable]: path.join(home, 'elsewhere') }),
      check: (_, { home }) => assert.doesNotMatch(readIfThere(path.join(home, hooksFile)), /hooks/),
    });
    live('project-install', { scenario: 'basic', install: ['--project'] });
  });
}
