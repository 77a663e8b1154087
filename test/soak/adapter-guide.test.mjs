import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { blocksIn, treeOf } from '../support/examples.mjs';
import { hooksHaveEnded, read } from '../support/installed.mjs';
import { ROOT, tracedMachine, write } from '../support/machine.mjs';
import { outcomeOf } from '../support/truth.mjs';

test('following docs/adapters.md in a copy of the source gives a working app', async (t) => {
  const [recorded, adapter, line, commands, tree] = blocksIn('adapters.md').map(({ code }) => code);
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_DESTINATION: 'futureagi' });
  const cwd = path.join(machine.folder, 'source');
  for (const name of ['adapters', 'lib', '.ci', 'emit.ts', 'package.json', 'tsconfig.json']) {
    fs.cpSync(path.join(ROOT, name), path.join(cwd, name), { recursive: true });
  }
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
  const list = path.join(cwd, 'adapters/all.ts');
  write(path.join(cwd, 'test/recordings/acme/basic.jsonl'), recorded);
  write(path.join(cwd, 'adapters/acme.ts'), adapter);
  write(list, read(list) + line);

  const env = { npm_config_update_notifier: 'false' };
  const { code, stdout, stderr } = await machine.exec('sh', ['-ec', commands], { cwd, env });
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /Acme turn/);

  const { hooks } = JSON.parse(read(path.join(machine.home, '.acme/hooks.json')));
  for (const row of recorded.trim().split('\n')) {
    const { event, payload } = JSON.parse(row);
    await machine.exec('sh', ['-c', hooks[event][0].command], { input: JSON.stringify(payload) });
  }
  await hooksHaveEnded(machine);
  for (const command of ['flush', 'status', 'uninstall']) {
    assert.equal((await machine.exec(process.execPath, ['dist/emit.js', command], { cwd })).code, 0, command);
  }
  assert.equal(treeOf(receiver.spans()), tree);
  assert.deepEqual(receiver.spans('tool').map(outcomeOf), ['failed']);
});
