// The real receivers, at pinned versions, in the git-ignored cache.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { cacheDir } from '../agents/programs.mjs';
import { readIfThere } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';

/** An address that run.mjs gives the loopback device, because 127.0.0.1 never goes through a proxy. */
export const FAR_HOST = '192.0.2.10';

const CONDA = { mlflow: '3.10.1', 'otel-tui': '0.7.1' };
const NPM = {
  // Later versions no longer ship the generated codec.
  codec: '@opentelemetry/otlp-transformer@0.200.0',
  messages: '@arizeai/openinference-genai@0.3.10',
};
const POSTGRES_ROOT = '/usr/lib/postgresql';

const folderOf = (name) => path.join(cacheDir, 'backends', name);
export const condaBin = (name) => path.join(folderOf(`${name}-${CONDA[name]}`), 'bin');
export const codecFile = path.join(
  folderOf('codec'),
  'node_modules/@opentelemetry/otlp-transformer/build/src/generated/root.js',
);
export const messageTypesFolder = path.join(
  folderOf('messages'),
  'node_modules/@arizeai/openinference-genai/src/__generated__',
);
export const postgresBin = () => path.join(POSTGRES_ROOT, fs.readdirSync(POSTGRES_ROOT).sort().at(-1), 'bin');

// A conda environment holds its own path, so it is built in place and marked when it is whole.
function install(folder, command, args) {
  const mark = path.join(folder, '.installed');
  if (fs.existsSync(mark)) return;
  console.error(`Installing ${path.basename(folder)}`);
  fs.rmSync(folder, { recursive: true, force: true });
  execFileSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  fs.writeFileSync(mark, '');
}

export function installPrograms() {
  const onPath = (name) => process.env.PATH.split(':').some((folder) => fs.existsSync(path.join(folder, name)));
  if (!fs.existsSync(POSTGRES_ROOT) || !['psql', 'tinyproxy', 'tmux', 'openssl', 'micromamba'].every(onPath)) {
    throw new Error('These tests need micromamba, and: apt-get install iproute2 openssl postgresql tinyproxy-bin tmux');
  }
  for (const [name, version] of Object.entries(CONDA)) {
    const folder = path.dirname(condaBin(name));
    install(folder, 'micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', `${name}=${version}`]);
  }
  for (const [name, version] of Object.entries(NPM)) {
    install(folderOf(name), 'npm', ['install', '--prefix', folderOf(name), '--ignore-scripts', '--no-audit', version]);
  }
}

export const scratchFolder = () => fs.mkdtempSync(path.join(os.tmpdir(), 'hook-backend-'));

export function listening(port) {
  const accepts = () =>
    new Promise((resolve) => {
      const socket = net.connect(port, '127.0.0.1', () => resolve(socket.destroy())).on('error', () => resolve(false));
    });
  return until(`port ${port}`, accepts, 180_000);
}

/** otel-tui, which embeds the OpenTelemetry Collector, in a terminal. Its screen is the only way to read back. */
export function startCollector(args, variables = {}) {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: cwd, LANG: 'C.UTF-8', ...variables };
  const tmux = (...words) => execFileSync('tmux', ['-S', 'sock', '-f', '/dev/null', ...words], { cwd, env }).toString();
  const command = [path.join(condaBin('otel-tui'), 'otel-tui'), '--host', '127.0.0.1', '--disable-internal-metrics'];
  tmux('new-session', '-d', '-x', '240', '-y', '200', ...command, ...args);
  return {
    screen: () => tmux('capture-pane', '-p'),
    press: (key) => tmux('send-keys', key),
    async stop() {
      // It would outlive its terminal. The tmux server leaves with it.
      const pid = Number(tmux('display', '-p', '#{pane_pid}'));
      process.kill(pid, 'SIGKILL');
      await until('the Collector to end', () => !readIfThere(`/proc/${pid}/cmdline`));
      fs.rmSync(cwd, { recursive: true, force: true });
    },
  };
}

/** Runs a server in `options.cwd`. `stop` ends it with its children, and removes that folder. */
export function startServer(program, args, options) {
  const child = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const server = {
    output: '',
    async stop(signal = 'SIGKILL') {
      if (child.exitCode === null) process.kill(-child.pid, signal);
      await closed;
      fs.rmSync(options.cwd, { recursive: true, force: true });
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (server.output += text));
  return server;
}
