// The commands that install writes, in the shells that run them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import {
  assertTracesATurn,
  configuredMachine,
  findProgram,
  hooksFile,
  hooksIn,
  newRepository,
  playInstalled,
  read,
  succeed,
} from '../../support/installed.mjs';
import { EMIT, newMachine, readIfThere, write } from '../../support/machine.mjs';
import { until } from '../../support/receiver.mjs';

const AWKWARD = 'Zoë\'s "big" $HOME `id` ’folder';

/** A PATH with no Node on it. PowerShell's own start script needs dirname. */
function barePath(machine) {
  const folder = path.join(machine.folder, 'bare');
  fs.mkdirSync(folder);
  fs.symlinkSync('/usr/bin/dirname', path.join(folder, 'dirname'));
  return folder;
}

for (const name of ['sh', 'bash', 'zsh', 'fish', 'pwsh']) {
  for (const form of name === 'pwsh' ? ['--shell=powershell'] : ['--no-handoff', '--handoff']) {
    for (const place of ['home', 'data', 'project']) {
      test(`${name} ${form}: a bare PATH and an awkward ${place} folder`, async (t) => {
        const shell = findProgram(t, name);
        if (!shell) return;
        const { machine, receiver } = await configuredMachine(t, {}, place === 'data' ? 'home' : AWKWARD);
        // PowerShell reads a backslash as a separator.
        const data = path.join(machine.folder, name === 'pwsh' ? AWKWARD : `${AWKWARD}\\\\`);
        const env = { SHELL: shell, ...(place === 'data' && { FI_HOOK_DATA_DIR: data }) };
        const cwd = place === 'project' ? newRepository(machine) : machine.home;
        // A shared file cannot name the home folder, which fish 3 garbles without a locale.
        const locale = name === 'fish' && place === 'project' && { LANG: 'C.UTF-8' };
        const scope = place === 'project' ? ['--project'] : [];
        await succeed(machine, ['install', 'cursor', form, ...scope], { env, cwd });
        await assertTracesATurn(machine, receiver, {
          shell,
          folders: [cwd],
          env: { PATH: barePath(machine), ...locale },
        });
        assert.match(await succeed(machine, ['install', 'cursor', form, ...scope], { env, cwd }), /up to date/);
      });
    }
  }
}

for (const form of ['--no-handoff', '--handoff']) {
  test(`${form}: prefers the Node that installed, and survives its removal`, async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    const node = path.join(machine.folder, 'node-20');
    fs.copyFileSync(process.execPath, node);
    // A Node that is linked against its own libraries has to be told where they are.
    const libraries = { LD_LIBRARY_PATH: path.join(process.execPath, '../../lib') };
    assert.equal((await machine.exec(node, [EMIT, 'install', 'cursor', form], { env: libraries })).code, 0);
    const installed = read(hooksFile(machine.home));
    const broken = path.dirname(write(path.join(machine.folder, 'broken/node'), '#!/bin/sh\nexit 1\n', 0o755));
    await assertTracesATurn(machine, receiver, { env: { ...libraries, PATH: broken } });

    fs.rmSync(node);
    await playInstalled(machine, cursorSession('chat-2').turn('turn-2'));
    await until('the second turn', () => receiver.spans('turn').length === 2);
    await succeed(machine, ['install']);
    assert.equal(read(hooksFile(machine.home)), installed);
  });

  test(`${form}: takes a payload appended as a here-document, and is silent once the script has gone`, async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    await succeed(machine, ['install', 'cursor', form]);
    const run = ({ event, payload }) =>
      machine.exec('/bin/sh', [
        '-c',
        `${hooksIn(machine.home)[event][0].command} <<'END'\n${JSON.stringify(payload)}\nEND`,
      ]);
    const rows = cursorSession().turn('turn-1');
    for (const row of rows) await run(row);
    await until('the tool', () => receiver.spans('tool').length === 1);
    fs.rmSync(machine.data, { recursive: true });
    assert.deepEqual(await run(rows[0]), { code: 0, stdout: '', stderr: '' });
  });
}

test('the launcher answers as the calling app needs, without waiting, and passes a large payload whole', async (t) => {
  const machine = newMachine(t);
  await succeed(machine, ['install', 'cursor']);
  const [gate, copy] = ['gate', 'copy'].map((name) => path.join(machine.folder, name));
  const slowNode = `#!/bin/sh\nuntil [ -e ${gate} ] || [ ! -e "$0" ]; do sleep 0.05; done\n{ echo "$2 $3"; cat; } >>${copy}\n`;
  const folder = path.dirname(write(path.join(machine.folder, 'slow/node'), slowNode, 0o755));
  const env = { PATH: `${folder}:/usr/bin:/bin`, fi_in: 'exported' };
  const launch = async (app, payload) => {
    const input = JSON.stringify(payload);
    const { stdout } = await machine.exec('/bin/sh', [path.join(machine.data, 'handoff.sh'), app, 'Stop'], {
      input,
      env,
    });
    write(gate, '');
    await until('the payload', () => readIfThere(copy) === `${app} Stop\n${input}`);
    for (const file of [gate, copy]) fs.rmSync(file);
    return stdout;
  };
  assert.equal(await launch('cursor', { text: '%s \\n é'.repeat(300_000) }), '{}');
  assert.equal(await launch('claude-code', { cursor_version: '3.24.18' }), '{}');
  assert.equal(await launch('claude-code', { prompt: 'What is "cursor_version"?' }), '');
});
