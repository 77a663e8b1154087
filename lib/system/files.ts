// Every file that we create is for its owner alone.
import { errorCode, fs, IS_WINDOWS, path } from './node.ts';

export const PRIVATE_FILE = 0o600;

/** Where programs are on Linux and macOS, whatever a session's PATH says. */
export const PROGRAM_FOLDERS = ['/usr/local/bin', '/opt/homebrew/bin', '/usr/bin', '/bin'];

const LOCKED_PAUSES_MS = [10, 20, 40, 80, 150, 300, 400];

/** On Windows a virus scanner or an indexer locks a new file for a moment. */
function whenUnlocked<T>(action: () => T): T {
  for (const ms of LOCKED_PAUSES_MS) {
    try {
      return action();
    } catch (error) {
      const code = errorCode(error);
      if (code !== 'EPERM' && code !== 'EBUSY' && !(IS_WINDOWS && code === 'EACCES')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    }
  }
  return action();
}

/** Not a process id, which a container and its host may both be using. */
export function randomName(): string {
  return Math.floor(Math.random() * 2 ** 40).toString(36);
}

export function makeFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** A missing folder is an empty one. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** Whole paths. A file manager leaves files of its own beside them. */
export function foldersIn(folder: string): string[] {
  const all = namesIn(folder).map((name) => path.join(folder, name));
  return all.filter((one) => fs.statSync(one, { throwIfNoEntry: false })?.isDirectory());
}

/** Undefined when the system is out of watches, so callers also look from time to time. */
export function watchNames(folder: string, changed: () => void): { close(): void } | undefined {
  try {
    return fs.watch(folder, (type) => type === 'rename' && changed()).on('error', () => undefined);
  } catch {
    return undefined;
  }
}

export function remove(file: string): void {
  whenUnlocked(() => fs.rmSync(file, { force: true }));
}

/** Makes the folder that it moves to. */
export function move(from: string, to: string): void {
  makeFolder(path.dirname(to));
  whenUnlocked(() => fs.renameSync(from, to));
}

/** Undefined if there is no such file. */
export function modifiedAt(file: string): number | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}

export function removeOlderThan(folder: string, ageMs: number): void {
  for (const file of namesIn(folder).map((name) => path.join(folder, name))) {
    if (Date.now() - (modifiedAt(file) ?? Infinity) > ageMs) remove(file);
  }
}

/** Undefined if the file is missing or is not whole JSON. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(whenUnlocked(() => fs.readFileSync(file, 'utf8'))) as T;
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Readers see the old text or the new, never a part. */
export function replaceFile(file: string, text: string | Buffer | Buffer[], mode = PRIVATE_FILE): void {
  const draft = `${file}.${randomName()}.tmp`;
  try {
    for (const part of [text].flat()) fs.appendFileSync(draft, part, { mode });
    whenUnlocked(() => fs.renameSync(draft, file));
  } catch (error) {
    remove(draft);
    throw error;
  }
}

export function appendLine(file: string, line: string): void {
  if (!fs.existsSync(file)) makeFolder(path.dirname(file));
  whenUnlocked(() => fs.appendFileSync(file, `${line}\n`, { mode: PRIVATE_FILE }));
}
