// Runs a real agent against the scripted model. Test files import everything from here.
import os from 'node:os';
import path from 'node:path';
import { apps } from './apps/index.mjs';
import { writeFile } from './files.mjs';
import { runHeadless } from './headless.mjs';
import { API_KEY, homeEnv, prepareHome, projectIn, removeHome } from './home.mjs';
import { Script } from './model/script.mjs';
import { startModel } from './model/server.mjs';
import { locateProgram, programs } from './programs.mjs';
import { runInTerminal } from './terminal.mjs';

export { homeEnv, prepareHome, projectIn, removeHome } from './home.mjs';
export { normalRequests } from './requests.mjs';
export { isSelected, scenariosOf } from './selection.mjs';
export { httpError, say, turn } from './steps.mjs';
export { normalTruth } from './truth.mjs';

/** The agent's own tools, for a scenario of the caller's. */
export const toolsOf = (agent, home) => apps[agent].tools(projectIn(home));

function assertLoopbackOnly() {
  const reachable = Object.entries(os.networkInterfaces())
    .filter(([, addresses]) => addresses.some(({ internal }) => !internal))
    .map(([name]) => name);
  if (reachable.length) {
    throw new Error(`refusing to start an agent with a network (${reachable.join(', ')}): use "npm run test:agents"`);
  }
}

function scenarioNamed(name, agent, project) {
  const scenario = apps[agent].scenarios(project)[name];
  if (!scenario) throw new Error(`${agent} has no scenario "${name}"`);
  return { name, ...scenario };
}

// Interactive: one process for all turns. Headless: one for each, and the later ones resume.
async function playTurns({ turns, interactive }, commandFor, options) {
  if (interactive) return [await runInTerminal(commandFor({ prompt: turns[0].prompt }), { ...options, turns })];
  const processes = [];
  for (const { prompt } of turns.filter((turn) => !turn.automatic)) {
    processes.push(await runHeadless(commandFor({ prompt, resume: processes.length > 0 }), options));
  }
  return processes;
}

async function runInHome(agent, nameOrScenario, { home, env, args = [], closeTerminal, timeoutMs = 300_000 }) {
  const app = apps[agent];
  const project = projectIn(home);
  const scenario = typeof nameOrScenario === 'string' ? scenarioNamed(nameOrScenario, agent, project) : nameOrScenario;
  if (closeTerminal && !scenario.interactive) throw new Error('closeTerminal needs an interactive scenario');
  for (const [file, content] of Object.entries(scenario.files ?? {})) writeFile(path.join(project, file), content);
  // Again, since `env` may move the agent's settings folder.
  app.prepare?.({ home, project, env: { ...scenario.env, ...env }, apiKey: API_KEY });

  const { bin } = locateProgram(agent);
  const script = new Script(scenario.turns, app.finishingTool);
  const model = await startModel(script, project);
  let processes;
  try {
    const extraArgs = [...(scenario.args ?? []), ...args];
    const launch = app.launch({ project, modelUrl: model.url, apiKey: API_KEY, scenario, extraArgs });
    processes = await playTurns(scenario, (turn) => [bin, ...launch.args(turn)], {
      ...app.terminal,
      home,
      project,
      env: { ...homeEnv(agent, home), ...launch.env, ...scenario.env, ...env },
      timeoutMs,
      closeTerminal,
      hasPlayed: (prompt) => !script.unplayed().includes(prompt) && model.isIdle(),
    });
  } finally {
    model.close();
  }

  const output = processes.map((run) => run.output).join('\n');
  if (model.errors.length) throw new AggregateError(model.errors, 'the scripted model could not read a request');
  if (script.unplayed().length) throw new Error(`not played to the end: ${script.unplayed().join(' | ')}\n${output}`);

  const exitCodes = processes.map((run) => run.exitCode);
  const about = { app: agent, version: programs[agent].version, scenario: scenario.name ?? 'custom', exitCodes };
  return { truth: { ...about, ...script.truth }, requests: model.requests, output, exitCodes, home };
}

/**
 * Plays a scenario, given by name or as an object, with whatever hooks `options.home` has.
 * Without `home` it runs with no hooks, in a HOME that it removes afterwards.
 * Rejects if the script was not played to its end.
 */
export async function runScenario(agent, scenario, options = {}) {
  assertLoopbackOnly();
  const home = options.home ?? prepareHome(agent);
  try {
    return await runInHome(agent, scenario, { ...options, home });
  } finally {
    if (!options.home) removeHome(home);
  }
}
