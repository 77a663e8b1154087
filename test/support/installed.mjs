// Installs hooks on a scratch machine, and runs them as an agent would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from '../../lib/commands/install/jsonc.ts';
import { cursorSession } from './cursor.mjs';
import { execute, EMIT, KEYS, newMachine, readIfThere, ROOT } from './machine.mjs';
import { startReceiver, until } from './receiver.mjs';

export const hooksFile = (folder) => path.join(folder, '.cursor/hooks.json');
export const read = (file) => fs.readFileSync(file, 'utf8');
export const hooksIn = (folder) => parse(read(hooksFile(folder))).hooks;

/** A program's path. One that is missing skips the test, except in CI. */
export function findProgram(t, name) {
  const cache = process.env.HOOK_TEST_CACHE ?? path.join(ROOT, '.cache');
  const folders = [...process.env.PATH.split(path.delimiter), path.join(cache, 'powershell/bin')];
  const program = folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
  assert.ok(program || process.env.CI !== 'true', `${name} is not installed`);
  if (!program) t.skip(`${name} is not installed`);
  return program;
}

/** Runs a command that has to succeed, and returns what it printed. */
export async function succeed(machine, args, options) {
  const { code, stdout, stderr } = await machine.run(args, options);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' }, stdout);
  return stdout;
}

/** A machine whose env file, and not its environment, sends to a new receiver. */
export async function configuredMachine(t, settings = {}, homeName = undefined) {
  const receiver = await startReceiver(t);
  const machine = newMachine(t, {}, homeName);
  const saved = { ...KEYS, FI_BASE_URL: receiver.url, ...settings };
  machine.writeSettings(saved);
  return { machine, receiver, saved };
}

export function newRepository(machine) {
  const root = path.join(machine.home, 'my repo');
  fs.mkdirSync(path.join(root, '.git'), { recursive: true });
  return root;
}

/** A git repository of what a release holds. `commit` takes later changes in. */
export function newRelease(machine) {
  const folder = path.join(machine.folder, 'release');
  for (const name of ['package.json', 'package-lock.json', '.gitignore', '.claude-plugin', 'dist']) {
    fs.cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
  }
  const author = ['-c', 'user.name=a', '-c', 'user.email=a@example.com'];
  const git = (...args) => execFileSync('git', [...author, ...args], { cwd: folder, env: machine.env, stdio: 'pipe' });
  const commit = () => [git('add', '.'), git('commit', '-m', 'Release')];
  git('init');
  commit();
  return { folder, commit };
}

/** A command of the plugin in dist/, with `root` put in as the agent does. */
export function pluginCommand(app, event, root, key = 'command') {
  const [entry] = JSON.parse(read(path.join(ROOT, `dist/hooks/${app}.json`))).hooks[event];
  return (entry.hooks?.[0] ?? entry)[key].replaceAll(/\$\{\w+_ROOT\}/g, () => root);
}

/** Waits for the hooks that the launcher has left in the background. */
export function hooksHaveEnded({ folder }) {
  const isHook = (pid) => {
    const command = readIfThere(`/proc/${pid}/cmdline`);
    return (
      /emit\.js|handoff\.sh/.test(command) &&
      !command.includes('--sender') &&
      readIfThere(`/proc/${pid}/environ`).includes(folder)
    );
  };
  return until('the last hooks', () => !fs.readdirSync('/proc').filter(Number).some(isHook));
}

/** Runs the commands in each folder's hook file for each row, as Cursor does. */
export async function playInstalled(machine, rows, { shell = '/bin/sh', folders = [machine.home], env } = {}) {
  for (const { event, payload } of rows) {
    const calls = folders.flatMap((cwd) =>
      (hooksIn(cwd)[event] ?? [])
        .filter(({ matcher = '' }) => new RegExp(matcher).test(payload.tool_name))
        .map(({ command }) => machine.exec(shell, ['-c', command], { input: JSON.stringify(payload), cwd, env })),
    );
    for (const result of await Promise.all(calls)) assert.deepEqual(result, { code: 0, stdout: '{}', stderr: '' });
  }
  await hooksHaveEnded(machine);
}

export async function assertTracesATurn(machine, receiver, options) {
  const count = receiver.spans('turn').length + 1;
  await playInstalled(machine, cursorSession(`chat-${count}`).turn('turn-1'), options);
  await until('the turn', () => receiver.spans('turn').length === count && receiver.spans('tool').length === count);
}

/** Runs the script on a terminal, and types each answer once its question has appeared. */
export function runOnTerminal(machine, args, answers) {
  const command = [process.execPath, EMIT, ...args].map((word) => `'${word}'`).join(' ');
  const running = execute('script', ['-qec', command, '/dev/null'], { env: machine.env, input: null });
  const pending = Object.entries(answers);
  let screen = '';
  running.child.stdout.on('data', (text) => {
    screen += text;
    if (pending.length > 0 && screen.includes(pending[0][0])) running.child.stdin.write(`${pending.shift()[1]}\r`);
  });
  return running;
}
