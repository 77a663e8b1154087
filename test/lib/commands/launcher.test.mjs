// The hand-off launcher, and who gets it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { assertTracesATurn, configuredMachine, hooksFile, hooksIn, read, succeed } from '../../support/installed.mjs';
import { EMIT, filesIn, newMachine, readIfThere, ROOT, write } from '../../support/machine.mjs';
import { until } from '../../support/receiver.mjs';

/** A machine whose `node` waits for `release`, which then gives the arguments and the payload that it got. */
async function withSlowNode(t) {
  const machine = newMachine(t);
  await succeed(machine, ['install', 'cursor']);
  const [gate, copy] = ['gate', 'copy'].map((name) => path.join(machine.folder, name));
  const node = `#!/bin/sh\nuntil [ -e ${gate} ] || [ ! -e "$0" ]; do sleep 0.05; done\n{ echo "$2 $3"; cat; } >>${copy}\n`;
  const folder = path.dirname(write(path.join(machine.folder, 'slow/node'), node, 0o755));
  Object.assign(machine.env, { PATH: `${folder}:/usr/bin:/bin`, fi_in: 'exported' });
  const assertNodeGets = async (text) => {
    write(gate, '');
    await until('the payload', () => readIfThere(copy) === text);
    for (const file of [gate, copy]) fs.rmSync(file);
  };
  return { machine, launcher: path.join(machine.data, 'handoff.sh'), assertNodeGets };
}

describe('the launcher', { concurrency: 3 }, () => {
  test('answers as the calling app needs, without waiting, and passes a large payload whole', async (t) => {
    const { machine, launcher, assertNodeGets } = await withSlowNode(t);
    const launch = async (app, payload) => {
      const input = JSON.stringify(payload);
      const { stdout } = await machine.exec('/bin/sh', [launcher, app, 'Stop'], { input });
      await assertNodeGets(`${app} Stop\n${input}`);
      return stdout;
    };
    assert.equal(await launch('cursor', { text: '%s \\n é'.repeat(300_000) }), '{}');
    assert.equal(await launch('claude-code', { cursor_version: '3.24.18' }), '{}');
    assert.equal(await launch('claude-code', { prompt: 'What is "cursor_version"?' }), '');
  });

  // /bin/sh is dash on Debian, and bash on macOS.
  for (const shell of ['dash', 'bash --posix']) {
    test(`in ${shell}, loses nothing when the hook's process group is killed as it returns`, async (t) => {
      const { machine, launcher, assertNodeGets } = await withSlowNode(t);
      const input = JSON.stringify({ text: 'x'.repeat(200_000) });
      for (let round = 0; round < 3; round++) {
        const hook = `${shell} ${launcher} cursor stop 2>/dev/null; kill -KILL 0`;
        const { code, stdout } = await machine.exec('/bin/sh', ['-c', hook], { input, detached: true });
        assert.deepEqual([code, stdout], [null, '{}']);
        await assertNodeGets(`cursor stop\n${input}`);
      }
    });
  }

  test('tries again when a signal ends Node after it has read the payload', async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    await succeed(machine, ['install', 'cursor']);
    const env = machine.preload(
      'hang-up',
      `const fs = require('fs'), mark = '${machine.folder}/ended';
      if (process.argv.includes('postToolUse') && !fs.existsSync(mark)) {
        fs.writeFileSync(mark, fs.readFileSync(0));
        process.kill(process.pid, 'SIGHUP');
      }`,
    );
    await assertTracesATurn(machine, receiver, { env });
    assert.match(read(path.join(machine.folder, 'ended')), /turn-1-call/);
  });

  test('waits for the delivery if FI_HOOK_SYNC is on in the environment', async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    await succeed(machine, ['install', 'cursor']);
    const input = JSON.stringify(cursorSession().tool('turn-1', 'call-1').payload);
    const { command } = hooksIn(machine.home).postToolUse[0];
    const { stdout } = await machine.exec('/bin/sh', ['-c', command], { input, env: { FI_HOOK_SYNC: 'True' } });
    assert.deepEqual([stdout, receiver.spans('tool').length], ['{}', 1]);
  });

  test('serves managed hooks with the Node that they name, whatever the environment says', async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    const script = write(path.join(machine.folder, "it's $here/emit.js"), read(EMIT));
    const launcher = read(path.join(ROOT, 'dist/handoff.sh'));
    write(path.join(script, '../handoff.sh'), `${launcher}: >${machine.folder}/launched\n`);
    const { stdout } = await machine.run(['install', 'cursor', '--managed', '--print', '--script', script]);
    write(hooksFile(machine.home), stdout);
    const repository = path.join(machine.folder, 'bin');
    for (const name of ['node', 'cat']) write(path.join(repository, name), '#!/bin/sh\nexit 1\n', 0o755);
    const env = { PATH: repository, fi_node: 'false', NODE_OPTIONS: '--require=/nowhere' };
    await assertTracesATurn(machine, receiver, { env });
    assert.ok(fs.existsSync(path.join(machine.folder, 'launched')));
  });
});

describe('an upgrade', { concurrency: 3 }, () => {
  const handsOff = (machine) => read(hooksFile(machine.home)).includes('handoff.sh');

  test('keeps the guarded command that was asked for, or that FI_HOOK_SYNC needs', async (t) => {
    const machine = newMachine(t);
    const forms = [];
    for (const [flags, env] of [[[]], [['--no-handoff']], [[]], [['--handoff']], [[], { FI_HOOK_SYNC: '1' }]]) {
      await succeed(machine, ['install', 'cursor', ...flags], { env });
      forms.push(handsOff(machine));
    }
    assert.deepEqual(forms, [true, false, false, true, false]);
  });

  test('status waits for a launcher that cannot be made to wait, as that of release 0.1.0', async (t) => {
    const { machine } = await configuredMachine(t);
    await succeed(machine, ['install', 'cursor']);
    const launcher = path.join(machine.data, 'handoff.sh');
    write(launcher, read(launcher).replace(/.*FI_HOOK_SYNC.*\n/, ''));
    assert.match((await machine.run(['status', 'cursor'])).stdout, /self-test passed/);
  });

  test("from release 0.1.0 hands Cursor off, keeps Codex's text, and clears the dead link and the old cache", async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    await succeed(machine, ['install', 'cursor', 'codex', '--no-handoff']);
    // What that release left, where it differs.
    for (const file of filesIn(machine.data).filter((name) => name.endsWith('.json'))) {
      write(file, read(file).replace(/"format":\d+,/, ''));
    }
    write(path.join(machine.data, 'emit.js'), '// hook-to-otlp\nvar version = "0.0.9";\n');
    const link = path.join(machine.data, 'node-link/node');
    fs.rmSync(link);
    fs.symlinkSync(path.join(machine.folder, 'gone'), link);
    const cached = write(path.join(machine.state, 'v1/code/sender'), '');
    const codexFile = path.join(machine.home, '.codex/hooks.json');
    const trusted = read(codexFile);
    assert.equal(
      JSON.parse(trusted).hooks.Stop[0].hooks[0].command,
      '(PATH="$HOME/.local/share/fi-hook-to-otlp/node-link":"$PATH" node "$HOME/.local/share/fi-hook-to-otlp/emit.js" codex Stop 2>/dev/null || true)',
    );

    const { version } = JSON.parse(read(path.join(ROOT, 'package.json')));
    assert.ok((await succeed(machine, ['install'])).includes(`Version ${version} replaced 0.0.9`));
    assert.deepEqual([handsOff(machine), read(codexFile), fs.existsSync(cached)], [true, trusted, false]);
    await assertTracesATurn(machine, receiver, { env: { PATH: machine.folder } });
  });
});
