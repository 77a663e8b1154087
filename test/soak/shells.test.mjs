// The commands that install writes, in the shells that run them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../support/cursor.mjs';
import {
  assertTracesATurn,
  configuredMachine,
  findProgram,
  hooksFile,
  hooksHaveEnded,
  hooksIn,
  newRepository,
  pluginCommand,
  read,
  succeed,
} from '../support/installed.mjs';
import { EMIT, filesIn, newMachine, ROOT, write } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';

const AWKWARD = 'Zoë\'s "big" $HOME `id` ’folder';
const FORMS = ['--no-handoff', '--handoff'];

describe('on a POSIX system', { concurrency: 3 }, () => {
  for (const name of ['sh', 'bash', 'zsh', 'fish']) {
    for (const form of FORMS) {
      for (const place of ['home', 'data', 'project']) {
        test(`${name} ${form}: a bare PATH and an awkward ${place} folder`, async (t) => {
          const shell = findProgram(t, name);
          if (!shell) return;
          const { machine, receiver } = await configuredMachine(t, {}, place === 'data' ? 'home' : AWKWARD);
          const data = path.join(machine.folder, `${AWKWARD}\\\\`);
          const env = { SHELL: shell, ...(place === 'data' && { FI_HOOK_DATA_DIR: data }) };
          const cwd = place === 'project' ? newRepository(machine) : machine.home;
          // A shared file cannot name the home folder, which fish 3 garbles without a locale.
          const locale = name === 'fish' && place === 'project' && { LANG: 'C.UTF-8' };
          const args = ['install', 'cursor', form, ...(place === 'project' ? ['--project'] : [])];
          await succeed(machine, args, { env, cwd });
          const bare = { PATH: machine.folder, ...locale };
          await assertTracesATurn(machine, receiver, { shell, folders: [cwd], env: bare });
          // Only fish has a spelling of its own.
          if (/^(sh|fish)$/.test(name)) assert.match(await succeed(machine, args, { env, cwd }), /up to date/);
        });
      }
    }
  }

  for (const name of ['sh', 'bash', 'zsh', 'fish']) {
    test(`${name} runs the command of Cursor's plugin, and none of its part for Windows`, async (t) => {
      const shell = findProgram(t, name);
      if (!shell) return;
      const { machine, receiver } = await configuredMachine(t, { FI_HOOK_LOG_FILE: '~/log' });
      const root = path.join(machine.folder, "O'Neil & co (2)");
      fs.cpSync(path.join(ROOT, 'dist'), root, { recursive: true });
      const { event, payload } = cursorSession().tool('turn-1', 'call-1');
      const command = pluginCommand('cursor', event, root);
      const result = await machine.exec(shell, ['-c', command], { input: JSON.stringify(payload) });
      assert.deepEqual(result, { code: 0, stdout: '{}', stderr: '' });
      await until('the tool', () => receiver.spans('tool').length === 1);
      await hooksHaveEnded(machine);
      assert.equal(read(path.join(machine.home, 'log')).match(/ hook /g).length, 1);
    });
  }

  test('a login shell that is neither POSIX nor fish runs the command', async (t) => {
    const shell = findProgram(t, 'pwsh');
    if (!shell) return;
    const machine = newMachine(t, { SHELL: shell });
    await succeed(machine, ['install', 'cursor']);
    assert.match((await machine.run(['status', 'cursor'])).stdout, /self-test passed/);
  });

  test("a project's hooks run in a folder that git does not know", async (t) => {
    const machine = newMachine(t);
    const cwd = path.dirname(write(path.join(machine.home, 'notes/todo.txt'), ''));
    await succeed(machine, ['install', 'copilot', '--project'], { cwd });
    assert.match((await machine.run(['status', 'copilot'], { cwd })).stdout, /self-test passed/);
  });

  for (const form of FORMS) {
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
      await hooksHaveEnded(machine);
      fs.rmSync(machine.data, { recursive: true });
      assert.deepEqual(await run(rows[0]), { code: 0, stdout: '', stderr: '' });
    });

    test(`${form}: prefers the Node that installed, and outlives an upgrade and its removal`, async (t) => {
      const { machine, receiver } = await configuredMachine(t);
      const [old, stable] = ['Cellar/1/node', 'bin/node'].map((name) =>
        write(path.join(machine.folder, name), '', 0o755),
      );
      const pointAt = (node) => (fs.rmSync(stable), fs.symlinkSync(node, stable));
      fs.copyFileSync(process.execPath, old);
      pointAt(old);
      // A Node that is linked against its own libraries has to be told where they are.
      const libraries = { LD_LIBRARY_PATH: path.join(process.execPath, '../../lib') };
      const env = { ...libraries, PATH: path.dirname(stable) };
      assert.equal((await machine.exec('node', [EMIT, 'install', 'cursor', form], { env })).code, 0);
      const installed = read(hooksFile(machine.home));
      const broken = write(path.join(machine.folder, 'broken/node'), '#!/bin/sh\nexit 134\n', 0o755);
      const tracesWith = (PATH) => assertTracesATurn(machine, receiver, { env: { ...libraries, PATH } });
      await tracesWith(path.dirname(broken));

      pointAt(process.execPath);
      fs.rmSync(old);
      await tracesWith(machine.folder);
      fs.copyFileSync(broken, old);
      await tracesWith(machine.folder);
      fs.rmSync(stable);
      await tracesWith(path.dirname(process.execPath));
      await succeed(machine, ['install']);
      assert.equal(read(hooksFile(machine.home)), installed);
    });
  }
});

describe('for Windows', { concurrency: 3 }, () => {
  const INSTALL = ['install', 'cursor', '--shell', 'powershell'];
  /** Each way in which an agent there gives a command its payload. test/windows has cmd.exe. */
  const TRANSPORTS = {
    'Git Bash': ['bash', (command) => command],
    PowerShell: ['pwsh', (command) => command],
    "Cursor's $input": ['pwsh', (command) => `$input | ${command}`],
    "Cursor's script block": ['pwsh', (command, payload) => `'${payload}' | & { $input | ${command} }`],
    "Cursor's older &": ['pwsh', (command, payload) => `'${payload}' | & ${command}`],
  };
  for (const [name, [program, wrap]] of Object.entries(TRANSPORTS)) {
    test(`${name} runs the command, which exits 0 even once the script has gone`, async (t) => {
      const shell = findProgram(t, program);
      if (!shell) return;
      const { machine, receiver } = await configuredMachine(t, {}, "Zoë O'Neil & co (2)");
      await succeed(machine, INSTALL);
      const { event, payload } = cursorSession().tool('turn-1', 'call-1');
      const input = JSON.stringify(payload);
      const run = () => machine.exec(shell, ['-c', wrap(hooksIn(machine.home)[event][0].command, input)], { input });
      assert.deepEqual(await run(), { code: 0, stdout: '{}', stderr: '' });
      await until('the tool', () => receiver.spans('tool').length === 1);
      fs.rmSync(machine.data, { recursive: true });
      assert.equal((await run()).code, 0);
    });
  }

  for (const [app, event, key, transport] of [
    ['claude-code', 'Stop', 'command', 'PowerShell'],
    ['codex', 'Stop', 'commandWindows', 'PowerShell'],
    ['codex', 'Stop', 'commandWindows', 'Git Bash'],
    ['cursor', 'stop', 'command', "Cursor's $input"],
    ['cursor', 'stop', 'command', "Cursor's script block"],
    ['cursor', 'stop', 'command', "Cursor's older &"],
  ]) {
    test(`${transport} gives the payload to ${app}'s plugin once, where there is no /bin/sh`, async (t) => {
      const [program, wrap] = TRANSPORTS[transport];
      const shell = findProgram(t, program);
      if (!shell) return;
      const machine = newMachine(t);
      const echo = "console.log(...process.argv.slice(2), require('fs').readFileSync(0, 'utf8').trim())";
      const root = path.dirname(write(path.join(machine.folder, "O'Neil & co (2)/emit.js"), echo));
      const command = pluginCommand(app, event, root, key).replaceAll('/bin/sh', '/no/sh');
      const input = '{"a":"$b"}';
      const { code, stdout } = await machine.exec(shell, ['-c', wrap(command, input)], { input });
      assert.deepEqual([code, stdout], [0, `${app} ${event} --plugin ${input}\n`]);
    });
  }

  test("a project's hook that was written on Linux reaches Node in PowerShell, and prints nothing", async (t) => {
    const shell = findProgram(t, 'pwsh');
    if (!shell) return;
    const machine = newMachine(t);
    const cwd = newRepository(machine);
    await succeed(machine, ['install', 'qwen', '--project'], { cwd });
    write(path.join(cwd, '.fi-hook/emit.js'), "process.stdin.pipe(require('fs').createWriteStream('heard'))");
    const [{ command }] = JSON.parse(read(path.join(cwd, '.qwen/settings.json'))).hooks.UserPromptSubmit[0].hooks;
    const { code, stdout } = await machine.exec(shell, ['-c', command.replaceAll('/bin/sh', '/no/sh')], {
      cwd,
      input: '{}',
    });
    assert.deepEqual([code, stdout, read(path.join(cwd, 'heard'))], [0, '', '{}']);
  });

  test('a folder that one of the shells would misread is refused', async (t) => {
    for (const name of ['a`b', 'a$b', '%a%']) {
      const machine = newMachine(t, {}, name);
      const { code, stderr } = await machine.run(INSTALL);
      assert.deepEqual([code, filesIn(machine.home)], [1, []]);
      assert.match(stderr, /would misread\. Set FI_HOOK_DATA_DIR/);
    }
  });
});
