// FI_HOOK_HEADERS_COMMAND: short-lived headers from a program. They are kept in memory only.
import { isObject, unwrap } from '../../adapters/values.ts';
import type { Settings } from '../settings/settings.ts';
import { PROGRAM_FOLDERS } from '../system/files.ts';
import { accountVariables, attempt, errorCode, IS_WINDOWS, path, sleep } from '../system/node.ts';
import { readReply } from './exchange.ts';
import { connectionVariables } from './network.ts';

const KEEP_MS = 5 * 60 * 1000;

let kept: { command: string; at: number; headers: Record<string, string> } | undefined;

async function run(command: string, { env, home, timeoutMs }: Settings): Promise<Buffer | string> {
  // Not the session's PATH, which a project can set.
  const PATH = IS_WINDOWS ? env.PATH : [...PROGRAM_FOLDERS, path.dirname(process.execPath)].join(':');
  const child = process.getBuiltinModule('node:child_process').spawn(command, {
    shell: true,
    cwd: home,
    env: { ...accountVariables(env), ...connectionVariables(env), PATH },
    stdio: ['ignore', 'pipe', 'ignore'],
    // A group of its own, so that all of it can be ended.
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  const output = readReply(child.stdout);
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  try {
    const [code, killedBy] = await process.getBuiltinModule('node:events').once(child, 'exit', { signal });
    if (code !== 0) return `failed with ${killedBy ?? `exit code ${code}`}`;
    // A login agent that it left running may keep its output open.
    await Promise.race([output, sleep(200)]);
  } catch (error) {
    if (!signal.aborted) return `could not be started (${errorCode(error)})`;
    attempt(() => (IS_WINDOWS || !child.pid ? child.kill() : process.kill(-child.pid, 'SIGKILL')));
    return `did not finish in ${timeoutMs / 1000} s`;
  } finally {
    child.stdout.destroy();
  }
  return output;
}

/** Or in words what went wrong. What the command printed may hold a key, so none of it is repeated. */
export async function headersFrom(command: string, settings: Settings): Promise<Record<string, string> | string> {
  if (kept?.command === command && Math.abs(Date.now() - kept.at) < KEEP_MS) return kept.headers;
  const output = await run(command, settings);
  if (typeof output === 'string') return output;
  const printed = unwrap(output.toString().trim());
  if (!isObject(printed) || Object.values(printed).some((value) => typeof value !== 'string')) {
    return 'did not print a JSON object of strings';
  }
  const headers = Object.fromEntries(Object.entries(printed).map(([name, value]) => [name.toLowerCase(), `${value}`]));
  kept = { command, at: Date.now(), headers };
  return headers;
}

export function forgetHeaders(): void {
  kept = undefined;
}
