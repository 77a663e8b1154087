import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { dumpingMachine, KEY } from '../support/backends.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { blocksIn } from '../support/examples.mjs';
import { ROOT, write } from '../support/machine.mjs';
import { startReceiver } from '../support/receiver.mjs';

const SOURCE = ['adapters', 'lib', '.ci', 'emit.ts', 'package.json', 'tsconfig.json', 'test/recordings/cursor'];

test('following docs/adding-a-destination.md in a copy of the source gives a working destination', async (t) => {
  const [destination, line, commands] = blocksIn('adding-a-destination.md').map(({ code }) => code);
  const [ours, theirs] = [await startReceiver(t), await startReceiver(t)];
  const machine = dumpingMachine(t, { npm_config_update_notifier: 'false', FI_HOOK_CAPTURE_CONTENT: '1' });
  const cwd = path.join(machine.folder, 'source');
  for (const name of SOURCE) fs.cpSync(path.join(ROOT, name), path.join(cwd, name), { recursive: true });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
  write(path.join(cwd, 'lib/destinations/acme.ts'), destination);
  fs.appendFileSync(path.join(cwd, 'lib/destinations/all.ts'), line);

  const env = { ACME_URL: ours.url, ACME_TOKEN: KEY };
  const { code, stdout, stderr } = await machine.exec('sh', ['-ec', commands], { cwd, env });
  assert.equal(code, 0, stdout + stderr);

  const emit = (args, options) => machine.exec(process.execPath, ['dist/emit.js', ...args], { cwd, ...options });
  for (const { event, payload } of cursorSession().turn('turn', `Use ${KEY}`)) {
    await emit(['cursor', event], { input: JSON.stringify(payload), env: { ACME_URL: theirs.url } });
  }
  assert.equal((await emit(['flush'])).code, 0);
  assert.equal(ours.spans('turn').at(-1).attributes['acme.input'], 'Use [REDACTED]');
  assert.ok(ours.requests.every(({ headers }) => headers['x-acme-token'] === KEY));
  assert.deepEqual(theirs.requests, []);
  assert.match((await emit(['status'])).stdout, /ACME_TOKEN=\*+ .*check passed/s);
  assert.match((await emit(['show', '--file', machine.env.FI_HOOK_DUMP_FILE])).stdout, /Tokens +[\d,]+ in/);
});
