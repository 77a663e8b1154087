// The shipped file on Windows's own Node. Wine has cmd.exe; soak/shells.test.mjs tries the commands in the other shells.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, execute, filesIn, KEYS, readIfThere, write } from '../support/machine.mjs';
import { startReceiver, until } from '../support/receiver.mjs';

assert.equal(process.platform, 'win32', 'use "node test/windows/run.mjs"');

/** libuv's flag for a file that no other process may open, as when a virus scanner has it. */
const EXCLUSIVE = 0x10000000;

function newUser(t, name) {
  const home = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'user-')), name);
  fs.mkdirSync(home);
  const env = {
    SystemRoot: process.env.SystemRoot,
    ComSpec: process.env.ComSpec,
    PATHEXT: process.env.PATHEXT,
    TEMP: os.tmpdir(),
    PATH: `${path.dirname(process.execPath)};${process.env.SystemRoot}\\system32`,
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData/Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData/Local'),
  };
  const run = (args, { env: more, cwd = home } = {}) =>
    execute(process.execPath, [EMIT, ...args], { cwd, env: { ...env, ...more } });
  const user = {
    home,
    env,
    data: path.join(env.LOCALAPPDATA, 'fi-hook-to-otlp/share'),
    hooksFile: path.join(home, '.cursor/hooks.json'),
    run,
    async succeed(args, options) {
      const { code, stdout, stderr } = await run(args, options);
      assert.deepEqual({ code, stderr }, { code: 0, stderr: '' }, stdout);
      return stdout;
    },
    status: async (app, options) => JSON.parse((await run(['status', ...app, '--json'], options)).stdout),
    /** As Cursor does on Windows: with a byte order mark and CRLF. */
    async play(rows, file = user.hooksFile) {
      const { hooks } = JSON.parse(readIfThere(file));
      for (const { event, payload } of rows) {
        const input = `\uFEFF${JSON.stringify(payload)}\r\n`;
        const result = await execute(hooks[event][0].command, [], { shell: true, cwd: home, env, input });
        assert.deepEqual(result, { code: 0, stdout: '{}', stderr: '' });
      }
    },
  };
  // This also ends the senders.
  t.after(() => run(['uninstall', '--purge', '--yes']));
  return user;
}

async function tracedUser(t, name = 'dev') {
  const [user, receiver] = [newUser(t, name), await startReceiver(t)];
  await user.succeed(['install', 'cursor', '--to', 'futureagi'], { env: { ...KEYS, FI_BASE_URL: receiver.url } });
  return { user, receiver };
}

const hasTurns = (receiver, count) => until(`${count} turns`, () => receiver.spans('turn').length === count);
const chat = cursorSession('chat-1', { workspace_roots: ['/c:/work/project'] });

describe('on Windows', { concurrency: 2 }, () => {
  test('install, hooks, the sender, status and uninstall work for an awkward name', async (t) => {
    const { user, receiver } = await tracedUser(t, "Zoë O'Neil & co (2)");
    await user.play(chat.turn('turn-1'));
    await hasTurns(receiver, 1);
    assert.equal(receiver.spans('tool').length, 1);
    assert.match(await user.succeed(['status']), /self-test passed[^]*Tracing works/);
    assert.match(await user.succeed(['install']), /up to date/);
    await user.succeed(['uninstall', '--purge', '--yes']);
    assert.deepEqual(filesIn(user.home), []);
  });

  test("every agent's hooks pass the self-test, the user's and a project's", async (t) => {
    const user = newUser(t, 'dev');
    const apps = /Name one of: (.*)\./.exec((await user.run(['install'])).stderr)[1].split(', ');
    const cwd = path.dirname(write(path.join(user.home, 'my repo/.git'), ''));
    // cmd.exe would rather run this than the Node on the PATH.
    write(path.join(cwd, 'node.cmd'), '@echo ran> ran\r\n');
    for (const scope of [[], ['--project']]) await user.succeed(['install', ...apps, ...scope], { cwd });
    const { agents, problems } = await user.status([], { cwd });
    assert.deepEqual(
      agents.map(({ app, installs }) => [app, ...installs.map(({ selfTest }) => selfTest)]),
      apps.map((app) => [app, 'passed', 'passed']),
      problems.join('\n'),
    );
    assert.equal(fs.existsSync(path.join(cwd, 'ran')), false);
  });

  test("a user's hook in cmd.exe runs Node and not the repository's node.cmd", async (t) => {
    const user = newUser(t, "Zoë O'Neil & co (2)");
    const cwd = path.dirname(write(path.join(user.home, 'my repo/node.cmd'), '@echo ran> ran\r\n'));
    await user.succeed(['install', 'kiro']);
    const { hooks } = JSON.parse(readIfThere(path.join(user.home, '.kiro/hooks/hook-to-otlp.json')));
    const run = (event) => {
      const { command } = hooks.find(({ trigger }) => trigger === event).action;
      const input = JSON.stringify({ session_id: 'chat-1', cwd, prompt: 'Hi.' });
      return execute(command, [], { shell: true, cwd, env: user.env, input });
    };
    for (const event of ['UserPromptSubmit', 'Stop']) {
      assert.deepEqual(await run(event), { code: 0, stdout: '', stderr: '' });
    }
    assert.equal(fs.existsSync(path.join(cwd, 'ran')), false);
    await user.succeed(['flush']);
    assert.match(await user.succeed(['show', 'last']), /Kiro turn/);
    assert.match(await user.succeed(['status']), /self-test passed/);
    fs.rmSync(path.join(user.data, 'emit.js'));
    assert.equal((await run('Stop')).code, 0);
  });

  test("Codex's plugin in cmd.exe runs Node and not the repository's node.cmd", async (t) => {
    const user = newUser(t, "Zoë O'Neil & co (2)");
    const cwd = path.dirname(write(path.join(user.home, 'my repo/node.cmd'), '@echo ran> ran\r\n'));
    const root = path.join(user.home, '.codex/plugins/cache/hook-to-otlp/hook-to-otlp/1');
    for (const name of ['emit.js', 'emit.cmd', 'hooks/codex.json']) {
      write(path.join(root, name), fs.readFileSync(path.join(EMIT, '..', name)));
    }
    write(path.join(user.home, '.codex/config.toml'), '[plugins."hook-to-otlp@hook-to-otlp"]\nenabled = true\n');
    const { hooks } = JSON.parse(readIfThere(path.join(root, 'hooks/codex.json')));
    for (const event of ['UserPromptSubmit', 'Stop']) {
      const command = hooks[event][0].hooks[0].commandWindows.replaceAll('${PLUGIN_ROOT}', root);
      const input = JSON.stringify({ session_id: 'chat-1', turn_id: 'turn-1', cwd, prompt: 'Hi.' });
      const result = await execute(command, [], { shell: true, cwd, env: user.env, input });
      assert.deepEqual(result, { code: 0, stdout: '', stderr: '' });
    }
    assert.equal(fs.existsSync(path.join(cwd, 'ran')), false);
    await user.succeed(['flush', '--all']);
    assert.match(await user.succeed(['show', 'last']), /Codex turn/);
    const { agents, problems } = await user.status(['codex']);
    assert.equal(agents[0].installs[0].selfTest, 'passed', problems.join('\n'));
  });

  test('status flags the hooks of release 0.1.0, and install replaces them', async (t) => {
    const user = newUser(t, 'dev');
    const folder = '$HOME/AppData/Local/fi-hook-to-otlp/share';
    const command = `& @(Get-Command "${folder}/node-link/node",node -ErrorAction Ignore)[0] "${folder}/emit.js" cursor stop; exit 0`;
    write(user.hooksFile, JSON.stringify({ version: 1, hooks: { stop: [{ command, timeout: 10 }] } }));
    write(path.join(user.data, 'emit.js'), '// hook-to-otlp\nvar version = "0.0.1";\n');
    assert.match((await user.status(['cursor'])).problems.join(), /old form.*Run install cursor again/);

    assert.match(await user.succeed(['install']), /replaced 0\.0\.1/);
    assert.doesNotMatch(readIfThere(user.hooksFile), /Get-Command/);
    await user.play(chat.turn('turn-1'));
    await user.succeed(['flush']);
    assert.match(await user.succeed(['show', 'last']), /Cursor turn/);
    await user.succeed(['status']);
  });

  test("the sender does not hold a pipe that the hook's shell let it inherit", async (t) => {
    const { user, receiver } = await tracedUser(t);
    const { event, payload } = chat.prompt('turn-1');
    const { command } = JSON.parse(readIfThere(user.hooksFile)).hooks[event][0];
    write(path.join(user.home, 'payload'), JSON.stringify(payload));
    // Redirected, the shell's own pipes reach Node as they do from PowerShell: as handles of which it is not told.
    const options = { shell: true, cwd: user.home, env: user.env };
    const hook = execute(`${command} <payload >answer 2>nul`, [], options);
    assert.equal(await Promise.race([hook.then(({ code }) => code), sleep(20_000, 'held', { ref: false })]), 0);
    assert.equal(readIfThere(path.join(user.home, 'answer')), '{}');
    await user.play([chat.stop('turn-1')]);
    await hasTurns(receiver, 1);
  });

  test('a file that is locked for a moment is tried again', async (t) => {
    const { user, receiver } = await tracedUser(t);
    const lockBriefly = (file) => {
      const descriptor = fs.openSync(file, fs.constants.O_RDONLY | EXCLUSIVE);
      setTimeout(() => fs.closeSync(descriptor), 250);
    };
    const locked = [];
    receiver.answer = () => {
      const queued = filesIn(user.home).filter((file) => file.includes('outbox') && !locked.includes(file));
      queued.forEach(lockBriefly);
      locked.push(...queued);
      return 200;
    };
    await user.play(chat.turn('turn-1'));
    await hasTurns(receiver, 1);
    receiver.answer = 200;
    await user.succeed(['flush']);
    assert.ok(locked.length > 0);
    assert.equal(receiver.received().filter(({ scope }) => scope !== 'session').length, 2);
  });

  test('managed hooks run a Node whose path has a space', async (t) => {
    const { user, receiver } = await tracedUser(t);
    const folder = path.join(user.home, '../Program Files');
    const [node, script] = [process.execPath, EMIT].map((file) => path.join(folder, path.basename(file)));
    write(script, fs.readFileSync(EMIT));
    fs.copyFileSync(process.execPath, node);
    const config = await user.run(['install', 'cursor', '--managed', '--print', '--node', node, '--script', script]);
    await user.play(chat.turn('turn-1'), write(path.join(folder, 'hooks.json'), config.stdout));
    await hasTurns(receiver, 1);
  });
});
