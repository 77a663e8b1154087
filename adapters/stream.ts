// The start of every plugin's text. A plugin only chooses what to pass on: the script maps it and applies the privacy rules.
import type { PluginSetup } from './setup.ts';

export type PluginPaths = Parameters<PluginSetup['plugin']>[0];

export const streamText = (app: string, { script, nodeFolder }: PluginPaths): string =>
  String.raw`import { spawn } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const SCRIPT = path.resolve(fileURLToPath(import.meta.url), '..', ${JSON.stringify(script)});
const NODE_FOLDER = path.resolve(os.homedir(), ${JSON.stringify(nodeFolder)});
const served = (globalThis[Symbol.for('hook-to-otlp')] ??= new Set());

const quietly = (action) => async (...args) => {
  try {
    await action(...args);
  } catch {
    // A throw would fail the user's prompt.
  }
};

// One process takes every event, in order. It outlives the agent, so it gets all that was written before a kill.
function openStream(key, init) {
  // The user's copy of this file and a project's are both loaded. The first one serves.
  if (served.has(key)) return undefined;
  served.add(key);
  let child, exited, isRunning, mustWait;

  function start() {
    child = spawn('node', [SCRIPT, '${app}', '--stream'], {
      env: { ...process.env, PATH: NODE_FOLDER + path.delimiter + process.env.PATH },
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
      windowsHide: true,
    });
    isRunning = true;
    exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then(() => (isRunning = false));
    child.stdin.on('error', () => {});
    child.stdout.on('data', () => (mustWait = true));
    for (const handle of [child, child.stdin, child.stdout]) handle.unref?.();
    send('init', init);
  }

  function send(event, payload, isPrompt) {
    if (!child || (!isRunning && isPrompt)) start();
    if (isRunning) child.stdin.write(JSON.stringify({ event, payload: { ...payload, at: Date.now() } }) + '\n');
  }

  async function close() {
    served.delete(key);
    if (!isRunning) return;
    child.ref();
    // Only a backlog that the pipe could not hold takes any time.
    await new Promise((resolve) => {
      setTimeout(resolve, 2000).unref();
      child.stdin.end(resolve);
    });
    if (mustWait) await exited;
    child.unref();
  }

  return { send, close };
}
`;
