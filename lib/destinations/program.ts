// Runs a database's own client, for a backend that takes no HTTP request.
import type { Environment } from '../../adapters/contract.ts';
import type { Outcome } from '../delivery/contract.ts';
import { blocked } from '../delivery/outcome.ts';
import { isWithin } from '../settings/folder-lists.ts';
import type { Settings } from '../settings/settings.ts';
import type { Sources } from '../settings/sources.ts';
import { errorCode, fs, IS_WINDOWS, path } from '../system/node.ts';

interface Invocation {
  program: string;
  args: string[];
  input: string;
  /** The destination's own variables. The session's are left out, since they could choose another server. */
  env: Environment;
  timeoutMs: number;
  /** Open files, which the program gets from descriptor 3 on. */
  descriptors?: number[];
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** The PATH beside a destination's settings in their file, if there is one. */
export const savedPath = (group: Sources): string | undefined => group.all[0]?.file && group.text('PATH');

/** A program that a project brings along must not get the key. */
export function pathOutsideProject({ env: { PATH = '', PWD, VIRTUAL_ENV }, home }: Settings): string[] {
  const project = [PWD, VIRTUAL_ENV].flatMap((folder) => (folder && !isWithin(folder, home) ? folder : []));
  return PATH.split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry) && !/node_modules[\\/]\.bin/.test(entry))
    .filter((entry) => !project.some((folder) => isWithin(folder, entry)));
}

/** The folder in which the session's PATH has the program. */
export function findProgram(name: string, settings: Settings): string | undefined {
  const file = IS_WINDOWS ? `${name}.exe` : name;
  return pathOutsideProject(settings).find((folder) => fs.existsSync(path.join(folder, file)));
}

/** Gives an outcome if the program could not start or did not end in time. */
export async function runProgram(invocation: Invocation, settings: Settings): Promise<Exit | Outcome> {
  const { program, args, input, env, timeoutMs, descriptors = [] } = invocation;
  const { APPDATA, LOCALAPPDATA, SystemRoot, TEMP } = settings.env;
  const windows = { APPDATA, LOCALAPPDATA, SystemRoot, TEMP, USERPROFILE: SystemRoot && settings.home };
  // An empty one would mean the working folder.
  const PATH = env.PATH ?? pathOutsideProject(settings).join(path.delimiter);
  const child = process.getBuiltinModule('node:child_process').spawn(program, args, {
    env: { ...windows, HOME: settings.home, ...env, PATH: PATH || undefined },
    stdio: ['pipe', 'pipe', 'pipe', ...descriptors],
    cwd: settings.home,
    signal: AbortSignal.timeout(Math.ceil(timeoutMs)),
    windowsHide: true,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  child.stdin?.on('error', () => undefined).end(input);
  try {
    const [code] = await process.getBuiltinModule('node:events').once(child, 'close');
    return { code, ...output };
  } catch (error) {
    // A process that it started may still hold the pipes, which would keep us from leaving.
    child.stdio.forEach((stream) => stream?.destroy());
    return errorCode(error) === 'ENOENT' || errorCode(error) === 'EACCES'
      ? blocked(`${program} was not found. Install it outside any project, or set PATH in the env file.`)
      : { kind: 'retry', detail: `error=${child.killed ? 'timeout' : errorCode(error)}` };
  }
}
