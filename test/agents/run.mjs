// Installs the agents that are missing, then runs their tests with no network and an empty environment.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { apps } from './apps/index.mjs';
import { runIsolated } from './isolated.mjs';
import { installProgram } from './programs.mjs';
import { selectionEnv } from './selection.mjs';

const USAGE = `Usage: npm run test:agents -- [agent...] [options]

Agents: ${Object.keys(apps).join(', ')} (default: all)

  --interactive     also run the scenarios that need a terminal
  --scenario NAME   run only this scenario; may be repeated
  --fleet           run only the tests of managed hooks and the CI recipe, with a scratch /etc
  --plugins         run only the tests of the repository as a plugin
  --report          run only the test of a real session on the report's page
  --self-check      test the rig instead: run each scenario twice, with no hooks`;

const OPTIONS = {
  interactive: { type: 'boolean' },
  scenario: { type: 'string', multiple: true, default: [] },
  fleet: { type: 'boolean' },
  plugins: { type: 'boolean' },
  report: { type: 'boolean' },
  'self-check': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
};

const AGENTS_OF = {
  fleet: ['claude-code', 'codex'],
  plugins: ['claude-code', 'codex', 'copilot'],
  report: ['claude-code'],
};

const testFile = (name) => path.join(import.meta.dirname, `${name}.test.mjs`);

function runWithOwnEtc(command, env) {
  const etc = fs.mkdtempSync(path.join(os.tmpdir(), 'agent-etc-'));
  try {
    for (const name of ['passwd', 'group', 'hosts']) fs.copyFileSync(`/etc/${name}`, path.join(etc, name));
    return runIsolated(command, { ...env, HOOK_TEST_ETC: etc });
  } finally {
    fs.rmSync(etc, { recursive: true });
  }
}

function main() {
  const { values: options, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (options.help) return console.log(USAGE);
  const unknown = positionals.find((agent) => !Object.hasOwn(apps, agent));
  if (unknown) throw new Error(`unknown agent "${unknown}"\n\n${USAGE}`);

  const special = ['self-check', 'fleet', 'plugins', 'report'].find((name) => options[name]);
  const asked = positionals.length ? positionals : (AGENTS_OF[special] ?? Object.keys(apps));
  const agents = options['self-check'] ? asked : asked.filter((agent) => fs.existsSync(testFile(agent)));
  for (const agent of asked.filter((agent) => !agents.includes(agent))) console.error(`No test file for ${agent}`);
  if (!agents.length) throw new Error('Nothing to run');

  // Only a warning, because a test file may have scenarios of its own.
  const known = agents.flatMap((agent) => Object.keys(apps[agent].scenarios('.')));
  for (const name of options.scenario.filter((name) => !known.includes(name))) {
    console.error(`"${name}" is not among the built-in scenarios: ${[...new Set(known)].join(', ')}`);
  }

  agents.forEach(installProgram);
  const files = (special ? [special] : agents).map(testFile);
  return (options.fleet ? runWithOwnEtc : runIsolated)(
    [process.execPath, '--import', 'tsx', '--test', '--test-reporter=spec', '--test-concurrency=2', ...files],
    selectionEnv({ agents, interactive: options.interactive, names: options.scenario }),
  );
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
