// The sender's cost: with a backlog, and while it waits.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, filesIn, tracedMachine, write } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';
import { withoutSender, workOf } from '../support/state.mjs';
import { cpuMsOf, ratios, withCleanup } from './measure.mjs';

const TOOLS_PER_TURN = 50;
const TURNS_PER_SESSION = 20;

/** Fills the inbox with copies of real hooks' records, as if no sender had run, and times one flush. */
const drainBacklog = (spans) =>
  withCleanup(async (t) => {
    let accepted = 0;
    const { machine, receiver } = await tracedMachine(t, {}, ({ body }) => {
      accepted += body.split('"name":"Shell"').length - 1;
      receiver.requests.length = 0;
      return 200;
    });
    const session = cursorSession('SESSION');
    await machine.play('cursor', [session.row('sessionStart', '')]);
    await until('the sender to own its route', () => machine.disk().includes('.owner'));
    await machine.flush();
    const inbox = path.join(workOf(machine), 'inbox');
    const rows = [session.prompt('TURN'), session.tool('TURN', 'CALL'), session.stop('TURN')];
    await withoutSender(machine, () => machine.play('cursor', rows));
    const files = filesIn(inbox).sort();
    const [prompt, tool, stop] = files.map((file) => fs.readFileSync(file, 'utf8'));
    files.forEach((file) => fs.rmSync(file));

    let at = Date.now() - spans * 110 - 10_000;
    for (let turn = 0; turn < spans / TOOLS_PER_TURN; turn++) {
      for (const [call, record] of [prompt, ...Array(TOOLS_PER_TURN).fill(tool), stop].entries()) {
        const text = record
          .replace(/"at":[\d.]+/, `"at":${(at += 100)}`)
          .replace('SESSION', `session-${Math.floor(turn / TURNS_PER_SESSION)}`)
          .replaceAll('TURN', `turn-${turn}`)
          .replaceAll('CALL', `call-${turn}-${call}`);
        fs.writeFileSync(path.join(inbox, `${at}-1-1.json`), text);
      }
    }

    // A real backlog has reached the disk, and deleting such a file costs more.
    await machine.exec('sync', ['-f', inbox]);
    const report = write(
      path.join(machine.folder, 'peak.cjs'),
      `process.on('exit', () => console.log(process.resourceUsage().maxRSS))`,
    );
    const start = performance.now();
    const { stdout, stderr } = await machine.exec(process.execPath, [
      '--require',
      report,
      EMIT,
      'flush',
      '--timeout',
      '900',
    ]);
    if (accepted !== spans) throw new Error(`${accepted} of ${spans} spans arrived: ${stderr}`);
    return { ms: performance.now() - start, megabytes: (Number(stdout.trim().split('\n').at(-1)) * 1024) / 1e6 };
  });

export async function backlog() {
  let large;
  const [ratio] = await ratios(3, [
    async () => (await drainBacklog(10_000)).ms,
    async () => (large = await drainBacklog(100_000)).ms,
  ]);
  return [
    { measure: 'Sender: time for a backlog of 100,000 spans against 10,000', value: ratio, target: 11 },
    { measure: 'Sender: peak MB for that backlog', value: large.megabytes, target: 150 },
  ];
}

export const waiting = () =>
  withCleanup(async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', cursorSession().turn('one'));
    await until('the trace', () => receiver.spans().length === 3);
    const start = performance.now();
    const [pid] = machine.senders();
    await sleep(10_000);
    const before = cpuMsOf(pid);
    await sleep(20_000);
    const percent = (cpuMsOf(pid) - before) / 200;
    await until('the sender to go', () => machine.senders().length === 0, 120_000);
    return [
      { measure: 'Sender while it waits: % of one core', value: percent, target: 0.1 },
      {
        measure: 'Sender: seconds until it is gone, once nothing is open or queued',
        value: (performance.now() - start) / 1000,
        target: 60,
      },
    ];
  });
