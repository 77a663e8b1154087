// Records what the installed hooks or plugin give the script: node test/agents/record-installed.mjs AGENT SCENARIO...
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { hooksHaveEnded } from '../support/installed.mjs';
import { writeFile } from './files.mjs';
import { homeEnv, prepareHome, removeHome, runScenario } from './harness.mjs';
import { runIsolated } from './isolated.mjs';
import { installProgram } from './programs.mjs';

const [agent, ...names] = process.argv.slice(2);
const TRANSCRIPTS = /^\.(pi\/agent\/sessions\/.*|grok\/sessions\/.*updates)\.jsonl$/;
// The makers' own text.
const SYSTEM_PROMPT = /"role":"system"/;

const RECORDER = `const fs = require('node:fs');
const [event] = process.argv.slice(3);
const input = fs.readFileSync(0, 'utf8').trim();
fs.appendFileSync(process.env.HOME + '/hooks.log', (event === '--stream' ? input : JSON.stringify({ event, payload: JSON.parse(input) })) + '\\n');`;

const linesIn = (file) => fs.readFileSync(file, 'utf8').split(/(?<=\n)/);

function save(name, home, truth) {
  const moved = (text) =>
    text
      .replaceAll(home, '/home/dev')
      .replaceAll(encodeURIComponent(home), '%2Fhome%2Fdev')
      .replaceAll(home.slice(1).replaceAll('/', '-'), 'home-dev')
      .replaceAll(path.basename(home), 'dev');
  const write = (file, text) => writeFile(path.join(import.meta.dirname, '../recordings', agent, file), moved(text));

  const files = {};
  const transcripts = fs.readdirSync(home, { recursive: true }).filter((file) => TRANSCRIPTS.test(file));
  for (const [index, file] of transcripts.sort().entries()) {
    const copy = (files[path.join(home, file)] = `${name}.${index ? `${index + 1}.` : ''}transcript.jsonl`);
    write(
      copy,
      linesIn(path.join(home, file))
        .filter((line) => !SYSTEM_PROMPT.test(line))
        .join(''),
    );
  }
  const timeOf = ({ payload }) => payload.at ?? Date.parse(payload.timestamp);
  const rows = linesIn(path.join(home, 'hooks.log'))
    .map((line) => JSON.parse(line))
    .sort((a, b) => timeOf(a) - timeOf(b));
  const firstAt = timeOf(rows[0]);
  write(`${name}.jsonl`, rows.map((row) => `${JSON.stringify({ t_ms: timeOf(row) - firstAt, ...row })}\n`).join(''));
  write(
    `${name}.truth.json`,
    `${JSON.stringify({ ...truth, recording: { first_hook_at: new Date(firstAt), files } })}\n`,
  );
}

async function record(name) {
  const home = prepareHome(agent);
  try {
    execFileSync(process.execPath, ['dist/emit.js', 'install', agent, '--no-handoff'], { env: homeEnv(agent, home) });
    writeFile(path.join(home, '.local/share/fi-hook-to-otlp/emit.js'), RECORDER);
    const { truth } = await runScenario(agent, name, { home });
    await hooksHaveEnded({ folder: home });
    save(name, home, truth);
  } finally {
    removeHome(home);
  }
}

if (process.env.HOOK_TEST_ISOLATED) {
  for (const name of names) await record(name);
} else {
  installProgram(agent);
  const command = [process.execPath, '--import', 'tsx', import.meta.filename, agent, ...names];
  process.exitCode = runIsolated(command, { HOOK_TEST_ISOLATED: '1' });
}
