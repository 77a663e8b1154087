// Hooks as under the hand-off on a busy machine: each starts a little late, and is stored later still.
// The lateness is what the seed plans and no more. If this machine holds a hook up, the sender's clock waits for it.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { write } from './machine.mjs';

export function lateDelivery(machine, app, seed) {
  const clock = path.join(machine.folder, 'clock');
  const env = machine.preload(
    'late',
    `const [{ now }, { readFileSync }] = [Date, require('node:fs')];
    if (process.argv.includes('--sender')) Date.now = () => Math.min(now(), readFileSync('${clock}', 'utf8'));
    else process.uptime = () => (now() - process.env.STARTS_AT) / 1000;`,
  );
  const pending = new Set();
  const holdClock = () =>
    fs.renameSync(write(`${clock}.new`, String(Math.min(...[...pending].map(({ storedAt }) => storedAt)))), clock);
  const all = [];

  async function run(hook, event, payload) {
    await sleep(Math.max(hook.storedAt - Date.now(), 0));
    await Promise.all([...pending].filter(({ storedAt }) => storedAt < hook.storedAt).map(({ done }) => done));
    await machine.hook(app, event, payload, { ...env, STARTS_AT: String(hook.startsAt) });
    pending.delete(hook);
    holdClock();
  }
  return {
    deliver({ event }, payload, index) {
      const jitter = (seed * 7919 + index * 104729) % 97;
      const startsAt = Date.now() + jitter * 4;
      const hook = { startsAt, storedAt: startsAt + 50 + (jitter % 4) * 300 };
      pending.add(hook);
      holdClock();
      all.push((hook.done = run(hook, event, payload)));
      return sleep(60);
    },
    done: () => Promise.all(all),
  };
}
