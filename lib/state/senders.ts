// Starting a route's sender.
import type { SpawnOptions } from 'node:child_process';
import type { Environment } from '../../adapters/contract.ts';
import { connectionVariables } from '../delivery/network.ts';
import { DESTINATIONS, settingsOf } from '../destinations/index.ts';
import type { Settings } from '../settings/settings.ts';
import { replaceFile } from '../system/files.ts';
import { accountVariables, attempt, IS_WINDOWS, path, variablesNamed } from '../system/node.ts';
import { stateRoot } from './folders.ts';
import { addClaim, claimsIn, isLive, type Claim } from './lock.ts';
import type { Route } from './routes.ts';

export const SENDER_WORD = '--sender';
/** The exit code by which a go-between says that it has started the sender. */
const STARTED = 7;
const START_SCRIPT = `var shell = WScript.CreateObject('WScript.Shell');
shell.Run(shell.ExpandEnvironmentStrings('"%SENDER_PROGRAM%" %SENDER_ARGUMENTS%'), 0);
WScript.Quit(${STARTED});`;

/** To run Node and the destinations' programs, which leave the project's own folders out of PATH. */
const PROGRAMS = /^(PATH|PWD|VIRTUAL_ENV|LD_LIBRARY_PATH|ELECTRON_RUN_AS_NODE|XDG_CONFIG_HOME)$/i;

/** A sender serves other sessions too, so it gets little: NODE_OPTIONS=--require ./x.cjs would keep it from starting. */
function senderEnvironment({ env, envFile, stateFolder, dataFolder }: Settings): Environment {
  const names = DESTINATIONS.flatMap(settingsOf);
  const families = new Set(names.map((name) => name.replace(/_.*/, '_')));
  const settingNames = new RegExp(`^(${[...families].join('|')}|CLAUDE_PLUGIN_OPTION_)`, 'i');
  return {
    ...accountVariables(env),
    ...variablesNamed(env, PROGRAMS),
    ...variablesNamed(env, settingNames),
    ...connectionVariables(env),
    FI_HOOK_ENV_FILE: envFile,
    FI_HOOK_STATE_DIR: stateFolder,
    FI_HOOK_DATA_DIR: dataFolder,
  };
}

/** One in another container does not count, since it may be gone by now. Ours then stands by. */
export function isSenderHere(claim: Claim): boolean {
  return claim.isHere && claim.role !== 'owner' && claim.role !== 'waiting' && isLive(claim);
}

/**
 * On Windows a child of Node inherits every handle that it can. A hook under PowerShell has the agent's pipes among
 * those, and the agent waits for them to close. Windows Script Host and Start-Process pass on no handles. The first
 * is much quicker, but some companies turn it off.
 */
function startThroughWindows(args: string[], options: SpawnOptions, folder: string): boolean {
  const script = path.join(folder, 'start-sender.js');
  attempt(() => replaceFile(script, START_SCRIPT));
  const start = 'Start-Process $env:SENDER_PROGRAM $env:SENDER_ARGUMENTS -WindowStyle Hidden -ErrorAction Stop';
  const goBetweens = {
    'wscript.exe': ['//B', script],
    'WindowsPowerShell\\v1.0\\powershell.exe': [
      '-NoProfile',
      '-NonInteractive',
      '-Command',
      `${start}; exit ${STARTED}`,
    ],
  };
  const env = { ...options.env, SENDER_PROGRAM: process.execPath, SENDER_ARGUMENTS: `"${args.join('" "')}"` };
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return Object.entries(goBetweens).some(([name, words]) => {
    const program = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);
    return spawnSync(program, words, { ...options, env, stdio: 'ignore', timeout: 4000 }).status === STARTED;
  });
}

export function ensureSender(route: Route, settings: Settings): void {
  if (claimsIn(route.folder).some(isSenderHere)) return;
  const args = [process.argv[1] ?? '', SENDER_WORD, route.id];
  // Away from the workspace, which it must not hold open.
  const options = { cwd: settings.stateFolder, env: senderEnvironment(settings), windowsHide: true };
  if (IS_WINDOWS && startThroughWindows(args, options, stateRoot(settings))) return;
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(process.execPath, args, { ...options, stdio: 'ignore', detached: true });
  // The events are stored, and the next hook tries again.
  child.on('error', () => undefined).unref();
  if (child.pid) addClaim(route.folder, 'sender', child.pid);
}
