// Who is serving a route. Each process keeps empty files named `<pid>.<role>` in the route's senders folder.
import { networkOf } from '../delivery/network.ts';
import type { Settings } from '../settings/settings.ts';
import { makeFolder, namesIn, PRIVATE_FILE } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { fs, path } from '../system/node.ts';
import type { Route } from './routes.ts';

export const SENDER_WORD = '--sender';
/** A sender touches its files every few seconds. Older ones are dead, even if the process id is in use again. */
const SILENT_MS = 10_000;

export interface Claim {
  pid: number;
  /** `starting`, `waiting` (asks the owner to leave), `owner`, or `failing-<fingerprint of its settings>`. */
  role: string;
  file: string;
}

export function sendersFolder(routeFolder: string): string {
  return path.join(routeFolder, 'senders');
}

export function claimsIn(routeFolder: string): Claim[] {
  const folder = sendersFolder(routeFolder);
  return namesIn(folder).map((name) => ({
    pid: parseInt(name),
    role: name.slice(name.indexOf('.') + 1),
    file: path.join(folder, name),
  }));
}

export function addClaim(routeFolder: string, role: string, pid = process.pid): string {
  const file = path.join(sendersFolder(routeFolder), `${pid}.${role}`);
  makeFolder(path.dirname(file));
  fs.writeFileSync(file, '', { mode: PRIVATE_FILE });
  return file;
}

export function isRunning({ pid }: Claim): boolean {
  try {
    if (!(pid > 0 && process.kill(pid, 0))) return false;
  } catch {
    return false;
  }
  // In a container with no init, nobody reaps a killed sender. Such a process has an empty command line.
  const commandLine = `/proc/${pid}/cmdline`;
  try {
    return process.platform !== 'linux' || fs.readFileSync(commandLine, 'utf8') !== '';
  } catch {
    return true;
  }
}

export function isLive(claim: Claim): boolean {
  const touched = isRunning(claim) && fs.statSync(claim.file, { throwIfNoEntry: false })?.mtimeMs;
  return Boolean(touched) && Math.abs(Date.now() - Number(touched)) < SILENT_MS;
}

export function failingRole(route: Route, settings: Settings): string {
  const { env, timeoutMs, options } = settings;
  const network = [networkOf(settings), env.NODE_EXTRA_CA_CERTS];
  return `failing-${fingerprint(JSON.stringify([route.target, timeoutMs, options.content, network]))}`;
}

/** A failing sender makes way for one with other settings, which may be the user's fix. */
export function shouldReplace(claims: Claim[], route: Route, settings: Settings): boolean {
  const failing = claims.find(({ role }) => role.startsWith('failing-'));
  return failing !== undefined && failing.role !== failingRole(route, settings);
}

export function ensureSender(route: Route, settings: Settings): void {
  const live = claimsIn(route.folder).filter(isLive);
  if (live.some(({ role }) => role === 'starting' || role === 'waiting')) return;
  if (live.some(({ role }) => role === 'owner') && !shouldReplace(live, route, settings)) return;

  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(process.execPath, [process.argv[1] ?? '', SENDER_WORD, route.id], {
    // Away from the workspace, which it must not hold open. Agents wait for a child that keeps their pipes.
    cwd: settings.stateFolder,
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
    env: {
      ...settings.env,
      FI_HOOK_ENV_FILE: settings.envFile,
      FI_HOOK_STATE_DIR: settings.stateFolder,
      FI_HOOK_DATA_DIR: settings.dataFolder,
    },
  });
  // The events are stored, and the next hook tries again.
  child.on('error', () => undefined).unref();
  if (child.pid) addClaim(route.folder, 'starting', child.pid);
}
