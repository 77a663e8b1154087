// A machine's state folder, for tests that look into it or tamper with it. Each assumes a single route.
import fs from 'node:fs';
import path from 'node:path';
import { filesIn, readIfThere, write } from './machine.mjs';

const onlyFolder = (parent) => path.join(parent, fs.readdirSync(parent).at(-1));
export const queueOf = (machine) => onlyFolder(path.join(machine.state, 'v1/routes'));
export const workOf = (machine) => onlyFolder(path.join(machine.state, 'v1/work'));

export const statusOf = async (machine, env) => JSON.parse((await machine.run(['status', '--json'], { env })).stdout);

const healthOf = (machine) =>
  filesIn(machine.state)
    .filter((file) => file.endsWith('health.json'))
    .map((file) => JSON.parse(readIfThere(file) || '{}'));
export const failureOf = (machine) => healthOf(machine).find(({ failure }) => failure)?.failure;
export const droppedOn = (machine) => healthOf(machine).reduce((sum, { dropped = 0 }) => sum + dropped, 0);
export const setAsideOn = (machine) => filesIn(machine.state).filter((file) => file.includes('/refused/'));

/** While this process seems to be the route's sender, hooks start none, and their records stay in the inbox. */
export async function withoutSender(machine, action) {
  await machine.stopSenders();
  const claim = write(path.join(queueOf(machine), `senders/${process.pid}.sender`), '');
  try {
    return await action();
  } finally {
    fs.rmSync(claim, { force: true });
  }
}

/** From now on the machine starts no sender, so only the commands that a test runs trace and deliver. */
export function keepSendersAway(machine) {
  const script = `const programs = require('node:child_process');
    const { spawn } = programs;
    programs.spawn = (file, args, options) => args?.includes?.('--sender') ? spawn('/bin/true') : spawn(file, args, options);`;
  machine.env.NODE_OPTIONS = `--require ${write(path.join(machine.folder, 'no-senders.cjs'), script)}`;
  return machine;
}

/** One hook with a whole turn of tool calls, `<session>-<turn>-0.` and so on. `fields` gives more for each. */
export function storeTurn(machine, { session = 'chat', turn = 'one', calls = 1, fields = () => ({}) } = {}, env) {
  const call = (_, index) => ({
    type: 'tool',
    id: `${session}-${turn}-${index}.`,
    turn,
    name: 'make',
    ...fields(index),
  });
  const events = [...Array.from({ length: calls }, call), { type: 'turn', id: turn }];
  return machine.hook('custom', undefined, { session, events }, env);
}

/** Makes the whole state folder look as if it was last used this long ago. */
export function age(machine, ms) {
  const then = new Date(Date.now() - ms);
  const below = () => fs.readdirSync(machine.state, { recursive: true }).map((name) => path.join(machine.state, name));
  for (const file of below().filter((one) => one.includes('/outbox/'))) {
    fs.renameSync(
      file,
      file.replace(/(?<=\/outbox\/)\d+/, (time) => time - ms),
    );
  }
  for (const file of below()) fs.utimesSync(file, then, then);
}
