// A day without a collector, on a clock that the sender moves on whenever it would wait.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../support/cursor.mjs';
import { filesIn, readIfThere, tracedMachine, write } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';
import { assertSentOnce, assertTrees } from '../support/traces.mjs';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const LIMITS = { bytes: 256 * 2 ** 20, ageMs: 14 * DAY_MS };
const TURNS = 30;
const TIMEOUT_S = 600;

/** `allowed` is how far ahead of the real clock the sender may get, and where hooks are. It notes each try's time. */
const clockScript = (folder) => `
  const fs = require('node:fs');
  const [{ now }, { statSync }, timer, clear] = [Date, fs, setTimeout, clearTimeout];
  const allowed = () => Number(fs.readFileSync('${folder}/allowed', 'utf8'));
  let [ahead, request] = [allowed()];
  Date.now = () => now() + Math.round(ahead);
  fs.statSync = (...args) => {
    const stats = statSync(...args);
    if (stats) stats.mtimeMs += ahead;
    return stats;
  };
  globalThis.clearTimeout = (id) => (id === request && (request = undefined), clear(id));
  globalThis.setTimeout = (action, ms) => {
    if (ms === ${TIMEOUT_S * 1000}) {
      fs.appendFileSync('${folder}/tries', Date.now() + '\\n');
      return (request = timer(action, ms));
    }
    if (request) return timer(action, ms);
    // A whole second is a routine look, and ten of them pass at once.
    const step = Math.min(ms === 1000 ? 10_000 : ms, allowed() - ahead);
    if (step > 0) return (ahead += step), void setImmediate(action);
    fs.writeFileSync('${folder}/reached', String(ahead));
    return timer(action, Math.min(ms, 10));
  };`;

test('a collector that is away for a day, with hooks throughout', async (t) => {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: String(TIMEOUT_S) }, 503);
  const chat = cursorSession();
  const own = (name) => path.join(machine.folder, name);
  const allow = (ms) => fs.renameSync(write(own('next'), String(ms)), own('allowed'));
  const parcels = () => filesIn(machine.state).filter((file) => file.includes('/outbox/'));
  const numbersIn = (file) => path.basename(file, '.json').split('-').map(Number);

  // Left from before: a batch that grows too old today, and one that all but fills the queue.
  await machine.play('cursor', cursorSession('earlier').turn('zero'));
  await until('a queue', () => parcels().some((file) => readIfThere(file).includes('"turn"')));
  await machine.stopSenders();
  const [outbox, text] = [path.dirname(parcels()[0]), readIfThere(parcels()[0])];
  const route = path.dirname(outbox);
  for (const used of [outbox, path.join(machine.state, 'v1/work')]) fs.rmSync(used, { recursive: true });
  const aged = write(`${outbox}/${Date.now() - LIMITS.ageMs + 60 * MINUTE_MS}-0-3-10.json`, text);
  const large = write(`${outbox}/${Date.now() - DAY_MS}-0-1-${LIMITS.bytes - 20_000}.json`, text);

  allow(0);
  const env = machine.preload('clock', clockScript(machine.folder));
  for (let turn = 1; turn <= TURNS; turn++) {
    await machine.play('cursor', chat.turn(`turn-${turn}`), env);
    await until('the sender to start', () => fs.existsSync(own('reached')));
    const ahead = (turn * DAY_MS) / TURNS;
    allow(ahead);
    await until(`part ${turn} of the day`, () => Number(readIfThere(own('reached'))) >= ahead - 1);
    const queued = parcels().map(numbersIn);
    assert.ok(queued.reduce((sum, [, , , bytes]) => sum + bytes, 0) <= LIMITS.bytes);
    assert.ok(queued.every(([createdAt]) => Date.now() + ahead - createdAt <= LIMITS.ageMs));
    if (turn === 2) assert.deepEqual([aged, large].map(fs.existsSync), [false, true]);
  }
  const tries = readIfThere(own('tries')).trim().split('\n').map(Number);
  const gaps = tries.slice(1).map((at, index) => at - tries[index]);
  assert.ok(gaps.every((gap, index) => gap >= 0.75 * Math.min(500 * 2 ** index, MINUTE_MS) - 1));
  assert.ok(tries.length > 1000, `only ${tries.length} tries`);

  receiver.answer = 200;
  allow(DAY_MS + 2 * MINUTE_MS);
  await until('every span', () => receiver.spans().length === 1 + 2 * TURNS && parcels().length === 0);
  assertTrees(receiver.spans());
  assertSentOnce(receiver.received());
  assert.equal(JSON.parse(readIfThere(path.join(route, 'health.json'))).dropped, 3 + 1);
});
