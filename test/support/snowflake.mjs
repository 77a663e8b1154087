import fs from 'node:fs';
import path from 'node:path';
import { dumpingMachine } from './backends.mjs';
import { write } from './machine.mjs';
import { keepSendersAway } from './state.mjs';

/**
 * A machine whose `snow` is a stand-in. `account()` is what that has been given, and `change` sets it up.
 * It has no senders, since one could be running the stand-in while a test changes its file.
 */
export function snowflakeMachine(t, settings, start) {
  const machine = keepSendersAway(dumpingMachine(t));
  const folder = path.join(machine.folder, 'snow');
  const standIn = path.join(import.meta.dirname, 'snow-stand-in.mjs');
  write(path.join(folder, 'snow'), `#!/bin/sh\nexec '${process.execPath}' '${standIn}' '${folder}' "$@"\n`, 0o755);
  machine.env.PATH = `${folder}:${machine.env.PATH}`;
  machine.writeSettings({ FI_HOOK_DESTINATION: 'snowflake', TRULENS_SNOWFLAKE_CONNECTION: 'work', ...settings });

  const file = path.join(folder, 'account.json');
  const account = () => JSON.parse(fs.readFileSync(file, 'utf8'));
  const empty = { agents: {}, runs: [], uploads: [], starts: [], statements: [], calls: [] };
  write(file, JSON.stringify({ ...empty, place: { database: 'DB', schema: 'PUBLIC' }, ...start }));
  return { machine, account, change: (changes) => write(file, JSON.stringify({ ...account(), ...changes })) };
}
