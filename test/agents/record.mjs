// Records older releases of an agent: node test/agents/record.mjs AGENT [VERSION...]
// An app's file exports `releases(project)`, which gives scenarios by version and name, and `recording`, with
// `hooks(commandFor)` (files by their path in HOME), `transcripts` (matches their paths), `drop` (matches lines)
// and, if the adapter names transcripts relative to a folder, `relativeTo`.
import fs from 'node:fs';
import path from 'node:path';
import { apps } from './apps/index.mjs';
import { writeFile } from './files.mjs';
import { prepareHome, projectIn, removeHome, runScenario } from './harness.mjs';
import { runIsolated } from './isolated.mjs';
import { installProgram, programs } from './programs.mjs';

const MAX_TEXT_CHARS = 600;
const [agent, ...versions] = process.argv.slice(2);
const { releases, recording } = apps[agent];

const commandFor = (event) =>
  `printf '{"at":%s,"event":"${event}","payload":%s}\\n' "$(date +%s%3N)" "$(cat)" >> "$HOME/hooks.log"`;
const linesIn = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').filter(Boolean) : []);
const shorten = (_key, value) => (typeof value === 'string' && value.length > MAX_TEXT_CHARS ? '[shortened]' : value);
const asLines = (rows) => rows.map((row) => `${JSON.stringify(row, shorten)}\n`).join('');

function save(name, { home, truth }) {
  const folder = path.join(import.meta.dirname, '../recordings', agent);
  const moved = (text) => text.replaceAll(home, '/home/dev').replaceAll(path.basename(home), 'dev');
  const write = (file, text) => writeFile(path.join(folder, 'releases', file), moved(text));

  const files = {};
  const transcripts = fs.readdirSync(home, { recursive: true }).filter((file) => recording.transcripts.test(file));
  for (const [index, file] of transcripts.sort().entries()) {
    const copy = `${name}.${index ? `${index + 1}.` : ''}transcript.jsonl`;
    const lines = linesIn(path.join(home, file)).filter((line) => !recording.drop.test(line));
    write(copy, asLines(lines.map((line) => JSON.parse(line))));
    files[recording.relativeTo ? path.relative(recording.relativeTo, file) : path.join(home, file)] = copy;
  }
  const hooks = linesIn(path.join(home, 'hooks.log')).map((line) => JSON.parse(line));
  // A replay moves stated times and rows by the same amount only if the first hook is at its stated time.
  for (const hook of hooks) if (typeof hook.payload.timestamp === 'number') hook.at = hook.payload.timestamp;
  const firstAt = hooks[0]?.at ?? Date.now();
  if (hooks.length > 0)
    write(`${name}.jsonl`, asLines(hooks.map(({ at, ...row }) => ({ t_ms: at - firstAt, ...row }))));
  write(`${name}.truth.json`, asLines([{ ...truth, recording: { first_hook_at: new Date(firstAt), files } }]));
}

async function record(version, name) {
  const home = prepareHome(agent);
  try {
    for (const [file, content] of Object.entries(recording.hooks(commandFor)))
      writeFile(path.join(home, file), content);
    const scenario = { name, ...releases(projectIn(home))[version][name] };
    save(`${version}-${name}`, await runScenario(agent, scenario, { home, timeoutMs: 60_000 }));
  } finally {
    removeHome(home);
  }
}

for (const version of versions.length > 0 ? versions : Object.keys(releases('.'))) {
  programs[agent].version = version;
  if (process.env.HOOK_TEST_ISOLATED) {
    for (const name of Object.keys(releases('.')[version])) await record(version, name);
  } else {
    installProgram(agent);
    const command = [process.execPath, import.meta.filename, agent, version];
    process.exitCode = runIsolated(command, { HOOK_TEST_ISOLATED: '1' }) || process.exitCode;
  }
}
