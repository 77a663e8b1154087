// Whatever has happened to our own files, hooks stay harmless and other sessions get through.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { hashOf } from '../../lib/trace/span.ts';
import { cursorSession } from '../support/cursor.mjs';
import { filesIn, readIfThere, tracedMachine, write } from '../support/machine.mjs';
import { mutate, placesIn, WRONG_VALUES } from '../support/mutate.mjs';
import { seededRandom } from '../support/random.mjs';
import { queueOf, withoutSender, workOf } from '../support/state.mjs';

const COPIES = 150;

/** Makes many sessions out of one's records, and takes them as far as the outbox. */
async function crowdedRoute(t) {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' }, 401);
  const chat = cursorSession('chat-N');
  const start = chat.row('subagentStart', 'chat-N', { subagent_id: 'task' });
  await machine.play('cursor', [chat.row('sessionStart', '')]);
  await machine.flush();
  const [queue, work] = [queueOf(machine), workOf(machine)];
  const inbox = path.join(work, 'inbox');
  async function recordsOf(rows) {
    await withoutSender(machine, () => machine.play('cursor', rows));
    return filesIn(inbox).map((file) => [parseInt(path.basename(file)), readIfThere(file), fs.rmSync(file)]);
  }
  const store = (records, wanted = () => true) => {
    for (let copy = 0; copy < COPIES; copy++) {
      for (const [at, text] of wanted(copy) ? records : [])
        write(path.join(inbox, `${at}-1-${copy}.json`), text.replaceAll('chat-N', `chat-${copy}`));
    }
  };
  const first = await recordsOf([...chat.turn('one'), chat.prompt('two'), start]);
  const end = await recordsOf([chat.end()]);
  const next = await recordsOf([chat.tool('two', 'late'), chat.stop('two', { input_tokens: 5 })]);
  store(first);
  store(end, (copy) => copy % 3 === 0);
  await machine.run(['flush', '--timeout', '300']);
  await machine.stopSenders();
  store(next);
  write(path.join(work, 'staging/plan.json'), JSON.stringify([['inbox/1-1-1.json', null]]));
  return { machine, receiver, queue, work };
}

describe('mutated state files', { concurrency: 2 }, () => {
  for (const parts of [['outbox', 'staging', 'health.json'], ['sessions', 'ended'], ['inbox']]) {
    for (const seed of [1, 2]) {
      test(`${parts.join(', ')}: seed ${seed}`, async (t) => {
        const { machine, receiver, queue, work } = await crowdedRoute(t);
        const random = seededRandom(seed);
        for (const part of parts) {
          const places = [queue, work].map((folder) => path.join(folder, part));
          const files = part.endsWith('.json') ? places : places.flatMap(filesIn).sort();
          assert.ok(files.length > 0, part);
          for (const file of files) fs.utimesSync(write(file, mutate(readIfThere(file), random)), 1, 1);
        }
        receiver.answer = 200;
        await machine.play('cursor', cursorSession('bystander').turn('one'));
        const { stderr } = await machine.run(['flush', '--all', '--timeout', '300']);
        assert.match(stderr, /^(.* refused .*\n)?$/);
        assert.deepEqual([...filesIn(path.join(work, 'inbox')), ...filesIn(path.join(queue, 'outbox'))], []);
        const own = receiver.spans().filter(({ attributes }) => attributes['session.id'] === 'bystander');
        assert.equal(own.length, 3);
        assert.equal((await machine.run(['status'])).stderr, '');
      });
    }
  }
});

test('no wrong value in any field of a session holds up the route', async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  const chat = cursorSession('chat');
  await machine.play('cursor', [chat.prompt('one'), chat.row('subagentStart', 'chat', { subagent_id: 'task' })]);
  await machine.flush();
  await machine.stopSenders();
  const folder = path.join(workOf(machine), 'sessions');
  const sound = { ...JSON.parse(readIfThere(filesIn(folder)[0])), waitUntil: undefined, untimed: undefined };
  const ending = { state: 'stopped', transcribed: 'begun', dueAt: Date.now() };
  for (const work of Object.values(sound.open)) Object.assign(work, ending);
  for (const place of placesIn(sound).keys()) {
    for (const [index, value] of WRONG_VALUES.entries()) {
      const session = { ...structuredClone(sound), id: `chat-${place}-${index}` };
      const file = path.join(folder, `${hashOf('cursor', session.id).slice(0, 32)}.json`);
      const [holder, key] = placesIn(session)[place];
      holder[key] = value;
      write(file, JSON.stringify(session));
    }
  }
  await machine.play('cursor', cursorSession('bystander').turn('one'));
  assert.equal((await machine.run(['flush', '--all', '--timeout', '300'])).stderr, '');
  assert.equal(receiver.spans().filter(({ attributes }) => attributes['session.id'] === 'bystander').length, 3);
});
