// Each fault must end with every stored event delivered, and no span twice.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, filesIn, readIfThere, tracedMachine, write } from '../support/machine.mjs';
import { seededRandom } from '../support/random.mjs';
import { until } from '../support/receiver.mjs';
import { droppedOn, failureOf, keepSendersAway, queueOf, workOf } from '../support/state.mjs';
import { assertSentOnce, assertTrees, ofScope } from '../support/traces.mjs';

const DAY_MS = 24 * 60 * 60 * 1000;
const chat = cursorSession();
const range = (length) => Array.from({ length }, (_, index) => index);

/** The environment for a process whose clock is off by this much. */
function clockShift(machine, ms) {
  const script = `const { now } = Date; Date.now = () => now() + ${ms};`;
  return machine.preload(`clock${ms}`, script);
}

async function inParallel(width, jobs) {
  const queue = jobs.values();
  await Promise.all(
    range(width).map(async () => {
      for (const job of queue) await job();
    }),
  );
}

test('1,000 hooks from 20 sessions, 50 at a time', async (t) => {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: '600' });
  // Or the tests that run beside this one would all but stop.
  const { exec } = machine;
  machine.exec = (program, args, options) => exec('nice', [program, ...args], options);
  const sessions = range(20).map((index) => cursorSession(`chat-${index}`));
  const stages = [
    sessions.map((session) => session.prompt('one')),
    range(47).flatMap((call) => sessions.map((session) => session.tool('one', `call-${call}`))),
    sessions.flatMap((session) => range(2).map(() => session.stop('one', { input_tokens: 5 }))),
  ];
  for (const rows of stages)
    await inParallel(
      50,
      rows.map((row) => () => machine.play('cursor', [row])),
    );
  await machine.flush(['--timeout', '300']);
  assertTrees(receiver.spans(), 20);
  assertSentOnce(receiver.received());
  assert.deepEqual(
    ['turn', 'tool', 'llm'].map((scope) => receiver.spans(scope).length),
    [20, 940, 20],
  );
});

test('hooks and senders killed at random points, 200 times', async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  const random = seededRandom(7);
  const completed = [];
  for (let index = 0, kills = 0; kills < 200; index++) {
    const { payload } = chat.tool(`turn-${index >> 3}`, `call-${index}`);
    const hook = machine.run(['cursor', 'postToolUse'], { input: JSON.stringify(payload) });
    await sleep(random() * 70);
    if (random() < 0.4) hook.child.kill('SIGKILL');
    if ((await hook).code === 0) completed.push(`call-${index}`);
    else kills++;
    await sleep(random() * 40);
    if (random() < 0.5) continue;
    kills += machine.senders().length;
    machine.killSenders();
  }
  assert.ok(completed.length > 20);
  await machine.flush(['--all']);
  assertTrees(receiver.spans());
  const arrived = new Set(receiver.spans('tool').map(({ attributes }) => attributes['gen_ai.tool.call.id']));
  assert.deepEqual(
    completed.filter((id) => !arrived.has(id)),
    [],
  );
  // A sender killed between the reply and its own bookkeeping sends again, and then sends the very same span.
  const copies = ofScope(receiver.received(), 'tool');
  assert.equal(new Set(copies.map((span) => JSON.stringify(span))).size, arrived.size);
});

test('a sender killed at each step of storing spans repeats none', async (t) => {
  for (let step = 1, killed = true; killed; step++) {
    const { machine, receiver } = await tracedMachine(t);
    await keepSendersAway(machine).play('cursor', chat.turn('one'));

    const dieAtStep = `
      const fs = require('node:fs');
      let left = ${step};
      for (const name of ['writeFileSync', 'renameSync', 'rmSync']) {
        const real = fs[name];
        fs[name] = (file, ...rest) => {
          if (/staging|inbox/.test(file) && --left === 0) process.kill(process.pid, 'SIGKILL');
          return real(file, ...rest);
        };
      }`;
    receiver.answer = 401;
    const NODE_OPTIONS = `${machine.env.NODE_OPTIONS} --require ${write(`${machine.folder}/die.cjs`, dieAtStep)}`;
    killed = (await machine.run(['flush'], { env: { NODE_OPTIONS } })).code === null;
    receiver.answer = 200;
    await machine.flush();
    assert.equal(receiver.spans().length, 3, `step ${step}`);
    assertSentOnce(receiver.received());
    assert.ok(killed || step > 5);
  }
});

describe('the state folder', { concurrency: 3 }, () => {
  test("a stale claim whose process id is now another's", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', [chat.prompt('one')]);
    await machine.stopSenders();
    for (const folder of [queueOf(machine), workOf(machine)]) {
      for (const role of ['sender', 'owner'])
        fs.utimesSync(write(path.join(folder, `senders/${process.pid}.${role}`), ''), 1, 1);
    }
    await machine.play('cursor', [chat.stop('one')]);
    await until('the turn', () => receiver.spans('turn').length === 1);
    assertSentOnce(receiver.received());
  });

  test('a hook that arrives as the sender leaves', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    // The sender's clock jumps so that it wants to leave, and it dawdles before giving up its claim.
    const leaving = path.join(machine.folder, 'leaving');
    const script = `
      if (process.argv.includes('--sender')) {
        const fs = require('node:fs');
        const [{ now }, { rmSync }] = [Date, fs];
        Date.now = () => now() + (fs.existsSync('${leaving}.due') && !fs.existsSync('${leaving}') ? 60_000 : 0);
        fs.rmSync = (file, options) => {
          if (file.endsWith('.sender') && !fs.existsSync('${leaving}')) {
            fs.writeFileSync('${leaving}', '');
            while (!fs.existsSync('${leaving}.go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
          }
          rmSync(file, options);
        };
      }`;
    await machine.play('cursor', chat.turn('one'), machine.preload('slow', script));
    await until('the first turn', () => receiver.spans().length === 3 && !machine.disk().includes('/outbox/'));
    write(`${leaving}.due`, '');
    await until('the sender to start leaving', () => fs.existsSync(leaving));
    await machine.play('cursor', chat.turn('two'));
    write(`${leaving}.go`, '');
    await until('five spans', () => receiver.spans().length === 5);
    assertSentOnce(receiver.received());
  });

  test("a hook that arrives as the sender puts its session's state file away", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const moving = path.join(machine.folder, 'moving');
    const script = `
      const fs = require('node:fs');
      const { renameSync } = fs;
      fs.renameSync = (from, to) => {
        renameSync(from, to);
        if (!to.includes('/ended/') || fs.existsSync('${moving}')) return;
        fs.writeFileSync('${moving}', '');
        while (!fs.existsSync('${moving}.go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      };`;
    await machine.play('cursor', [...chat.turn('one'), chat.end()], machine.preload('slow', script));
    await until('the file to move', () => fs.existsSync(moving));
    await machine.play('cursor', [chat.tool('one', 'one-call'), ...chat.turn('two')]);
    write(`${moving}.go`, '');
    await until('five spans', () => receiver.spans().length === 5);
    assertTrees(receiver.spans());
    assertSentOnce(receiver.received());
  });

  test('two versions of the script share it', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const other = write(
      path.join(machine.folder, 'other.js'),
      fs.readFileSync(EMIT, 'utf8').replace(/version = "[\d.]+"/, 'version = "99.0.0"'),
    );
    assert.match((await machine.exec(process.execPath, [other, '--version'])).stdout, /99\.0\.0/);
    for (const { payload } of chat.turn('one')) {
      await Promise.all(
        [EMIT, other].map((script) =>
          machine.exec(process.execPath, [script, 'cursor'], { input: JSON.stringify(payload) }),
        ),
      );
    }
    await machine.flush();
    assert.equal(receiver.spans().length, 3);
    assertSentOnce(receiver.received());
  });

  test('it may be a symbolic link', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    fs.mkdirSync(path.dirname(machine.state), { recursive: true });
    fs.symlinkSync(fs.mkdtempSync(path.join(machine.folder, 'real')), machine.state);
    await machine.play('cursor', chat.turn('one'));
    await machine.flush();
    assert.equal(receiver.spans().length, 3);
  });

  test('torn and damaged files cost only themselves, and are reported', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_LOG_FILE: '~/log' });
    await machine.play('cursor', chat.turn('one'));
    await machine.stopSenders();
    const damage = {
      'inbox/1-1-1.json': '{"at":1,"app":"cur',
      'inbox/2-1-1.json': '{"at":2,"app":"cursor","session":"x","options":{},"events":[null]}',
      'inbox/3-1-1.json': '',
      'sessions/damaged.json': '{"root":',
      [`outbox/${Date.now()}-0-4-9.json`]: '{"spans":[',
      'outbox/.DS_Store': '',
    };
    for (const [file, text] of Object.entries(damage))
      fs.utimesSync(write(path.join((file.startsWith('outbox') ? queueOf : workOf)(machine), file), text), 1, 1);
    await machine.flush();
    assert.equal(receiver.spans().length, 3);
    assert.equal(droppedOn(machine), 4 + 4);
    assert.match(
      readIfThere(path.join(machine.home, 'log')),
      /state file damaged\.json was damaged[^]*a hook was stopped/,
    );
  });

  test('an app that only a newer script knows is left for it, and holds up nothing', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', chat.turn('one'));
    await machine.stopSenders();
    const events = [{ type: 'tool', phase: 'end', id: 'a' }];
    const record = { at: Date.now() - 1000, app: 'future', session: 'x', options: { content: [] }, events };
    write(path.join(workOf(machine), `inbox/${record.at}-1-1.json`), JSON.stringify(record));
    await machine.flush();
    assert.equal(receiver.spans().length, 3);
    assert.match(machine.disk(path.join(workOf(machine), 'sessions')), /"future"/);
  });

  test("a file manager's own files are not ours", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', [chat.prompt('one')]);
    await machine.flush();
    await machine.stopSenders();
    const parents = [queueOf(machine), workOf(machine)];
    for (const folder of ['..', '.', 'inbox', 'sessions', 'senders', 'staging', 'outbox', 'refused', 'ended'])
      for (const parent of parents) write(path.join(parent, folder, '.DS_Store'), 'Bud1');
    await machine.play('cursor', [chat.stop('one')]);
    await until('the turn', () => receiver.spans('turn').length === 1);
    await machine.flush([], { FI_API_KEY: 'another' });
  });

  test('a full disk stops new events, and loses none that were stored', { skip: process.getuid() !== 0 }, async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_LOG_FILE: '~/log' });
    const input = chat.turn('one').map(({ payload }) => JSON.stringify(payload));
    const script = `
      set -e
      mkdir -p "$FI_HOOK_STATE_DIR"; mount -t tmpfs -o size=256k tmpfs "$FI_HOOK_STATE_DIR"
      hook() { printf %s "$1" | node "$EMIT" cursor; }
      hook "$1"; hook "$2"
      # The sender may free a little room at any moment.
      until grep -q 'event=stop error' ~/log; do
        cat /dev/zero >>"$FI_HOOK_STATE_DIR/filler" 2>/dev/null || true
        hook "$3" >/dev/null
      done
      hook "$3"; sleep 2
      rm "$FI_HOOK_STATE_DIR/filler"
      node "$EMIT" flush --all >/dev/null`;
    const env = { EMIT, FI_HOOK_STATE_DIR: machine.state };
    const result = await machine.exec(
      'unshare',
      ['--mount', '--pid', '--fork', '--mount-proc', 'sh', '-c', script, 'sh', ...input],
      { env },
    );
    assert.deepEqual(result, { code: 0, stdout: '{}{}{}', stderr: '' });
    assert.equal(receiver.spans().length, 3);
    assertSentOnce(receiver.received());
    assert.match(readIfThere(path.join(machine.home, 'log')), /event=stop error="ENOSPC/);
  });
});

describe('time', { concurrency: 3 }, () => {
  test('a clock that steps back', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    // In the foreground, so that no sender keeps the earlier clock.
    const ahead = { ...clockShift(machine, 3_600_000), FI_HOOK_SYNC: '1' };
    await machine.play('cursor', [chat.prompt('one'), chat.tool('one', 'a')], ahead);
    await machine.play('cursor', [chat.tool('one', 'b'), chat.stop('one'), ...chat.turn('two')]);
    await until('six spans', () => receiver.spans().length === 6);
    assertTrees(receiver.spans());
    assertSentOnce(receiver.received());
  });

  test('a day of silence closes open work, and frees the state file', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    await machine.play('cursor', [chat.prompt('one'), chat.tool('one', 'a')]);
    await machine.flush();
    await machine.stopSenders();
    await machine.flush([], clockShift(machine, DAY_MS + 60_000));
    const [turn] = receiver.spans('turn');
    assert.deepEqual([turn.attributes['coding_agent.incomplete'], turn.end], [true, receiver.spans('tool')[0].end]);
    assert.deepEqual(filesIn(path.join(workOf(machine), 'sessions')), []);
  });

  test('a sender that fails for an hour with no new event leaves, and a flush carries on', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_TIMEOUT: '600' }, 503);
    // The sender's clock and timers run a thousand times faster, except for a request's timeout.
    const script = `
      if (process.argv.includes('--sender')) {
        const [{ now }, timer, start] = [Date, setTimeout, Date.now()];
        Date.now = () => start + (now() - start) * 1000;
        globalThis.setTimeout = (action, ms) => timer(action, ms === 600_000 ? ms : ms / 1000);
      }`;
    await machine.play('cursor', chat.turn('one'));
    await until('a failure', () => failureOf(machine));
    await machine.stopSenders();
    const before = receiver.requests.length;
    await machine.play('cursor', [chat.prompt('two')], machine.preload('fast', script));
    await until(
      'the sender to give up after its hour',
      () => receiver.requests.length > before && machine.senders().length === 0,
    );
    assert.ok(receiver.requests.length - before <= 90, `${receiver.requests.length - before} tries in an hour`);
    receiver.answer = 200;
    await machine.flush([], clockShift(machine, DAY_MS));
    assert.equal(receiver.spans('tool').length, 1);
  });

  test('past the size limit the oldest spans are dropped and counted', async (t) => {
    const { machine, receiver } = await tracedMachine(t, {}, 401);
    await machine.play('cursor', chat.turn('one'));
    await machine.run(['flush']);
    await machine.stopSenders();
    const outbox = path.join(queueOf(machine), 'outbox');
    const text = readIfThere(filesIn(outbox)[0]).replaceAll('chat-1', 'old');
    write(path.join(outbox, `${Date.now() - DAY_MS}-0-7-${2 ** 28}.json`), text);
    receiver.answer = 200;
    await machine.flush();
    assert.doesNotMatch(receiver.requests.map(({ body }) => body).join(), /"old"/);
    assert.deepEqual([receiver.spans().length, droppedOn(machine)], [3, 7]);
  });
});
