// A user's machine in a scratch folder, on which the shipped file runs as a process.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startReceiver, until } from './receiver.mjs';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const EMIT = path.join(ROOT, 'dist/emit.js');
export const KEYS = { FI_API_KEY: 'account-0f3a9c', FI_SECRET_KEY: 'hush-77d1e2b4' };

export function write(file, text, mode = 0o600) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
  return file;
}

/** Every file below a folder. A sender may be moving them, so one that has gone is skipped. */
export function filesIn(folder) {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      return entry.isDirectory() ? filesIn(file) : entry.isFile() ? [file] : [];
    });
  } catch {
    return [];
  }
}

export function readIfThere(file) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** `input: null` leaves stdin open. The promise has the process as `child`. */
export function execute(program, args, { input = '', ...options } = {}) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => undefined);
  if (input !== null) child.stdin.end(input);
  const done = new Promise((resolve, reject) =>
    child.on('error', reject).on('close', (code) => resolve({ code, ...output })),
  );
  return Object.assign(done, { child });
}

function claimantsIn(folder) {
  const claims = filesIn(folder).filter((file) => path.basename(path.dirname(file)) === 'senders');
  return [...new Set(claims.map((file) => parseInt(path.basename(file))))];
}

function isRunningSender(folder, pid) {
  const [commandLine, environment, stat] = ['cmdline', 'environ', 'stat'].map((name) =>
    readIfThere(`/proc/${pid}/${name}`),
  );
  if (commandLine && environment) return commandLine.includes('--sender') && environment.includes(folder);
  // One that is just starting or dying has neither. It is a Node that leads its own session, and is no zombie.
  return new RegExp(`\\((node|node-MainThread|MainThread)\\) [^Z] \\d+ ${pid} ${pid} `).test(stat);
}

export function newMachine(t, settings = {}, homeName = 'home') {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'hook-test-')));
  const home = path.join(folder, homeName);
  fs.mkdirSync(home, { recursive: true });
  const machine = {
    folder,
    home,
    state: path.join(home, '.local/state/fi-hook-to-otlp'),
    data: path.join(home, '.local/share/fi-hook-to-otlp'),
    envFile: path.join(home, '.config/fi-hook-to-otlp/env'),
    env: { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`, ...settings },

    /** In one step, since a running sender reads the file again and again. */
    writeSettings(values) {
      const lines = Object.entries(values).map(([name, value]) => `${name}=${value}\n`);
      fs.renameSync(write(`${machine.envFile}.new`, lines.join('')), machine.envFile);
      return machine.envFile;
    },
    exec: (program, args, { env, ...options } = {}) =>
      execute(program, args, { cwd: home, ...options, env: { ...machine.env, ...env } }),
    run: (args, options) => machine.exec(process.execPath, [EMIT, ...args], options),

    /** Runs one hook, and checks that it did the agent no harm. Returns what it printed. */
    async hook(app, event, payload, env) {
      const input = typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
      const { code, stdout, stderr } = await machine.run(event ? [app, event] : [app], { input, env });
      assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
      return stdout;
    },
    async play(app, rows, env) {
      for (const { event, payload } of rows) await machine.hook(app, event, payload, env);
    },
    async flush(args = [], env) {
      const { code, stderr } = await machine.run(['flush', '--timeout', '300', ...args], { env });
      assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    },

    /** The names and text of all files in the home folder. */
    disk: (below = home) =>
      filesIn(below)
        .map((file) => `${file}\n${readIfThere(file)}`)
        .join('\n'),
    /** The ids of the senders that this machine's hooks started. */
    senders: () => claimantsIn(folder).filter((pid) => isRunningSender(folder, pid)),
    killSenders() {
      for (const pid of machine.senders()) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It has just left by itself.
        }
      }
    },
    stopSenders: () => until('the sender to go', () => (machine.killSenders(), machine.senders().length === 0)),
    /** The environment for processes that run this CommonJS code first. A sender drops NODE_OPTIONS, so it is put back. */
    preload(name, code) {
      const passOn = `{
        const programs = require('node:child_process');
        const { spawn } = programs;
        const withOptions = (options) => ({ ...options, env: { ...options.env, NODE_OPTIONS: process.env.NODE_OPTIONS } });
        programs.spawn = (file, args, options) =>
          spawn(file, args, args?.includes?.('--sender') ? withOptions(options) : options);
      }`;
      return { NODE_OPTIONS: `--require ${write(path.join(folder, `${name}.cjs`), `${passOn}\n${code}`)}` };
    },
  };
  t.after(() =>
    until('the scratch folder to go', () => {
      machine.killSenders();
      try {
        fs.rmSync(folder, { recursive: true, force: true });
        return true;
      } catch (error) {
        // A hook that was handed off, or a sender that is dying, has just written a file.
        if (error.code !== 'ENOTEMPTY') throw error;
        return false;
      }
    }),
  );
  return machine;
}

/** A machine whose environment sends to Future AGI at a new receiver. */
export async function tracedMachine(t, settings = {}, answer = 200) {
  const receiver = await startReceiver(t, answer);
  return { receiver, machine: newMachine(t, { ...KEYS, FI_BASE_URL: receiver.url, ...settings }) };
}
