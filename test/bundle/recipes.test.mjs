// What the README and docs/install.md tell people to paste.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../support/cursor.mjs';
import { blocksIn } from '../support/examples.mjs';
import { assertTracesATurn, hooksFile, hooksIn, newRepository, playInstalled, succeed } from '../support/installed.mjs';
import { KEYS, newMachine, ROOT, write } from '../support/machine.mjs';
import { startReceiver } from '../support/receiver.mjs';

const blockWith = (page, text) => blocksIn(page).find(({ code }) => code.includes(text)).code;

test("the README's paste has the hooks of install, traces here, and sends once keys are in the env file", async (t) => {
  const [machine, receiver] = [newMachine(t, {}, 'my home'), await startReceiver(t)];
  const pasted = await machine.exec('sh', ['-ec', blockWith('../README.md', 'umask')], { cwd: ROOT });
  assert.equal(pasted.code, 0, pasted.stderr);
  write(hooksFile(machine.home), blockWith('../README.md', '"hooks"'));
  const essentials = (hooks) => Object.entries(hooks).map(([event, [hook]]) => [event, hook.matcher, hook.loop_limit]);
  const printed = JSON.parse(await succeed(machine, ['install', '--print', 'cursor']));
  assert.deepEqual(essentials(hooksIn(machine.home)), essentials(printed.hooks));

  await playInstalled(machine, cursorSession('local').turn('turn-1'));
  await machine.flush();
  assert.match(await succeed(machine, ['show', 'last']), /Cursor turn/);
  await succeed(machine, ['status']);
  const lines = Object.entries({ ...KEYS, FI_BASE_URL: receiver.url }).map((pair) => `${pair.join('=')}\n`);
  fs.appendFileSync(machine.envFile, lines.join(''));
  await assertTracesATurn(machine, receiver);
});

test("a dev container's sessions are in the host's store", async (t) => {
  const [host, guest] = [newMachine(t), newMachine(t)];
  const workspace = newRepository(host);
  await succeed(host, ['install', 'cursor', '--project'], { cwd: workspace });
  const recipe = blockWith('install.md', '"mounts"').replaceAll(/(?<==|")\/hook-to-otlp/g, guest.folder);
  const { initializeCommand, mounts, containerEnv } = JSON.parse(recipe.replaceAll('${localEnv:HOME}', host.home));
  assert.equal((await host.exec('sh', ['-c', initializeCommand])).code, 0);

  // Its own mounts, process ids and home folder stand in for the container.
  const mounting = mounts.map((mount) => {
    const { source, target } = Object.fromEntries(mount.split(',').map((field) => field.split('=')));
    return `mkdir ${target}; mount --bind ${mount.includes('readonly') ? '-r' : ''} ${source} ${target}`;
  });
  const hooks = cursorSession()
    .turn('turn-1')
    .map(({ event, payload }) => `echo '${JSON.stringify(payload)}' | ${hooksIn(workspace)[event][0].command}`);
  const stored = `until grep -rqs 'Cursor turn' ${path.join(guest.folder, 'traces')}; do sleep 0.1; done`;
  const namespaces = ['--map-root-user', '--mount', '--pid', '--fork', '--mount-proc', 'timeout', '120'];
  const script = [...mounting, ...hooks, stored].join('\n');
  const { code, stderr } = await guest.exec('unshare', [...namespaces, 'sh', '-ec', script], {
    cwd: workspace,
    env: containerEnv,
  });
  assert.equal(code, 0, stderr);
  assert.match(await succeed(host, ['show', 'last']), /Cursor turn/);
});
