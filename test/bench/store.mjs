// `show`, `report` and `export` on a year's store: 2,000 sessions and 500,000 spans, laid out as live tracing leaves them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { sessionFile } from '../../lib/store/layout.ts';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, filesIn, newMachine, write } from '../support/machine.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { storeOf } from '../support/store.mjs';
import { emptyScript, median, withCleanup } from './measure.mjs';
import { inventSessions } from './sessions.mjs';

const SESSIONS = 2000;
const RUNS = 9;

async function measure(t) {
  // The machine's environment is its own, so NODE_EXTRA_CA_CERTS does not slow the empty script.
  const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
  const spans = inventSessions(machine.data, {
    sessions: SESSIONS,
    spansEach: 250,
    days: 365,
    until: Date.now() - 864e5,
  });
  assert.equal(spans, 500_000);
  const empty = emptyScript(machine);
  const peak = write(
    path.join(machine.folder, 'peak.cjs'),
    "process.on('exit', () => console.error(process.resourceUsage().maxRSS));",
  );
  async function timed(...args) {
    const start = performance.now();
    const result = await machine.exec(process.execPath, args);
    assert.equal(result.code, 0, result.stderr);
    return { ...result, ms: performance.now() - start };
  }
  async function starts(args, before) {
    const [ours, bare] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      await before?.(run);
      bare.push((await timed(empty)).ms);
      const { ms, stdout } = await timed(EMIT, ...args);
      assert.match(stdout, /Total +2,00\d sessions/);
      ours.push(ms);
    }
    return `${(median(ours) / median(bare)).toFixed(1)} empty starts`;
  }

  /** Its time on the whole store, over that on a tenth of it that has the newest sessions. */
  async function growth(action) {
    const times = { [machine.data]: [], [tenth]: [] };
    for (let run = 0; run <= RUNS; run++) {
      for (const FI_HOOK_DATA_DIR in times) {
        const start = performance.now();
        await action({ FI_HOOK_DATA_DIR, FI_HOOK_STATE_DIR: fs.mkdtempSync(path.join(machine.folder, 'state-')) });
        // The first run makes the summaries.
        if (run > 0) times[FI_HOOK_DATA_DIR].push(performance.now() - start);
      }
    }
    return `${(median(times[machine.data]) / median(times[tenth])).toFixed(1)} times`;
  }
  const tenth = path.join(machine.folder, 'tenth');
  fs.mkdirSync(storeOf(tenth), { recursive: true });
  const { url } = await startReceiver(t);
  const exportDays = async (env) => {
    const args = ['export', '--to', 'otlp', '--since', '3d', '--yes'];
    assert.match((await machine.run(args, { env: { ...env, OTEL_EXPORTER_OTLP_ENDPOINT: url } })).stdout, /^Sent/m);
  };

  const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
  const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
  const storeBytes = filesIn(storeOf(machine.data)).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const cold = await timed('--require', peak, EMIT, 'report');
  const page = cold.stdout.trim();
  for (const { app, id } of JSON.parse((await timed(EMIT, 'show', '--json')).stdout).sessions.slice(0, SESSIONS / 10)) {
    fs.copyFileSync(sessionFile(storeOf(machine.data), app, id), sessionFile(storeOf(tenth), app, id));
  }
  const firstFrame = async (env) => {
    await machine.play('cursor', [cursorSession().prompt('t')], env);
    const following = machine.run(['show', '--follow'], { env });
    following.child.stdout.on('data', (text) => text.includes('open') && following.child.kill());
    await following;
    await machine.stopSenders();
  };
  const traceLive = async (run) => {
    await machine.play('cursor', cursorSession(`live-${run}`).turn('t1'));
    await machine.flush();
  };
  return [
    ['store size', megabytes(storeBytes)],
    ['show', await starts(['show']), 'under 10'],
    ['show --all', await starts(['show', '--all']), 'under 10'],
    ['show --by tool', await starts(['show', '--by', 'tool'])],
    ['first show after live tracing', await starts(['show'], traceLive), 'under 10'],
    ['export of three days, against a tenth of the store', await growth(exportDays)],
    ['show --follow to its first frame, against a tenth', await growth(firstFrame)],
    ['report, no summaries: peak memory', megabytes(Number(cold.stderr) * 1024), 'under 300 MB'],
    ['report, no summaries: time', seconds(cold.ms)],
    ['report: time', seconds((await timed(EMIT, 'report')).ms)],
    ['report: page size', megabytes(fs.statSync(page).size)],
  ];
}

export async function benchStore() {
  return (await withCleanup(measure)).map(([measure, value, target = '']) => ({ measure, value, target }));
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.table(await benchStore());
