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
