// `import` on 1 GB of transcripts, against a loop that only parses each line.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { EMIT, newMachine, ROOT, write } from '../support/machine.mjs';
import { loadRecording } from '../support/playback.mjs';
import { ratios, withCleanup } from './measure.mjs';

const BYTES = Number(process.env.IMPORT_MB ?? 1000) * 1e6;
const ROUNDS = 5;
const TURNS_EACH = 25;
/** The turns in each session. */
const SHAPES = { 'many sessions': TURNS_EACH, 'one session': Infinity };
/** The recordings read a file of one line. Here it is source code of these sizes in turn. */
const FILE_CHARS = [300, 800, 1500, 3000, 6000, 12_000, 32_000];
const SOURCE = fs.readFileSync(path.join(ROOT, 'test/bench/hooks.mjs'), 'utf8').repeat(4);
const IDS = /\b[\da-f]{8}(?=-[\da-f]{4}-)|(?<=\b(?:msg|toolu|resp|call|req)_)[\da-f]{8}/g;
const TIMES = /(?<="timestamp":")[^"]+|(?<="(?:started|completed)_at_ms":)\d+/g;

/** Preloaded, it prints the process's peak memory in KB. */
export const PEAK = `if (require('node:worker_threads').isMainThread)
  process.on('exit', () => console.error(process.resourceUsage().maxRSS));`;

const BARE_LOOP = `
const fs = require('fs');
(async () => {
  for (const name of fs.readdirSync(process.argv[2], { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
    const input = fs.createReadStream(process.argv[2] + '/' + name);
    for await (const line of require('readline').createInterface({ input })) JSON.parse(line);
  }
})();`;

/** Repeats the real agent's recorded turn, under new ids and times. Returns the number of turns. */
export function inventTranscripts(home, app, bytes, turnsEach = TURNS_EACH) {
  const { files, rows } = loadRecording(app, 'basic');
  const [[recordedFile, lines]] = Object.entries(files);
  const sessionPart = rows[0].payload.session_id.slice(0, 8);
  const hex = (number) => number.toString(16).padStart(8, '0');
  const texts = FILE_CHARS.map((chars) => JSON.stringify(SOURCE.slice(0, chars)).slice(1, -1));
  const asRead = (line, text) => line.replace(/(?<!\\\\)hello world(?=\\n)/g, () => text);
  const templates = texts.map((text) => lines.map((line) => asRead(line, text)).join(''));
  let turn = 0;
  for (let written = 0; written < bytes; turn++) {
    const session = rows[0].payload.session_id.replace(sessionPart, hex(Math.floor(turn / turnsEach)));
    const shift = (turn - 100_000) * 60_000;
    const text = templates[turn % templates.length]
      .replaceAll(rows[0].payload.session_id, '\0')
      .replace(IDS, (id) => hex((parseInt(id, 16) + turn) % 2 ** 32))
      .replaceAll('\0', session)
      .replace(TIMES, (time) =>
        Number(time) ? Number(time) + shift : new Date(Date.parse(time) + shift).toISOString(),
      );
    const file = recordedFile.replace('/home/dev', home).replace(rows[0].payload.session_id, session);
    if (turn % turnsEach === 0) write(file, '');
    fs.appendFileSync(file, text);
    written += Buffer.byteLength(text);
  }
  return turn;
}

async function measure(t, app, shape, turnsEach) {
  const machine = newMachine(t);
  const turns = inventTranscripts(machine.home, app, BYTES, turnsEach);
  const peak = write(path.join(machine.folder, 'peak.cjs'), PEAK);
  async function timed(...args) {
    // Both should find the files in memory, or the disk would set the pace.
    await machine.exec('find', [machine.home, '-name', '*.jsonl', '-exec', 'cksum', '{}', '+']);
    const start = performance.now();
    const { code, stdout, stderr } = await machine.exec(process.execPath, ['--require', peak, ...args]);
    assert.equal(code, 0, stderr);
    return { stdout, ms: performance.now() - start, megabytes: Math.round((Number(stderr) * 1024) / 1e6) };
  }
  const loop = write(path.join(machine.folder, 'bare.cjs'), BARE_LOOP);
  let first;
  const [slowdown] = await ratios(ROUNDS, [
    async () => {
      fs.rmSync(machine.data, { recursive: true, force: true });
      return (await timed(loop, machine.home)).ms;
    },
    async () => (first = await timed(EMIT, 'import', app)).ms,
  ]);
  const again = await timed(EMIT, 'import', app);
  const spans = Number(/([\d,]+) spans stored/.exec(first.stdout)[1].replaceAll(',', ''));
  assert.ok(spans >= 5 * turns);
  assert.match(again.stdout, / 0 spans stored/);
  const name = `import ${app}, ${shape} (${spans} spans, ${(first.ms / 1000).toFixed(1)} s)`;
  return [
    { measure: `${name}: speed against a bare loop`, value: 1 / slowdown, target: 0.5, atLeast: true },
    { measure: `${name}: peak memory, MB`, value: first.megabytes, target: 200 },
    { measure: `${name}: peak memory of a second import, MB`, value: again.megabytes, target: 200 },
  ];
}

export async function benchImport(apps = ['claude-code', 'codex']) {
  const rows = [];
  for (const app of apps) {
    for (const [shape, turnsEach] of Object.entries(SHAPES)) {
      rows.push(...(await withCleanup((t) => measure(t, app, shape, turnsEach))));
    }
  }
  return rows;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.table(await benchImport());
