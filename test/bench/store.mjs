// `show` and `report` on a year's store: 2,000 sessions and 500,000 spans, laid out as live tracing leaves them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, filesIn, newMachine, write } from '../support/machine.mjs';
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

  const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
  const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
  const storeBytes = filesIn(storeOf(machine.data)).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const cold = await timed('--require', peak, EMIT, 'report');
  const page = cold.stdout.trim();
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
