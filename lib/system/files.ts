// Every file that we create is for its owner alone.
import { errorCode, fs, path } from './node.ts';

export const PRIVATE_FILE = 0o600;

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

export function remove(file: string): void {
  fs.rmSync(file, { force: true });
}

export function removeOlderThan(folder: string, ageMs: number): void {
  for (const file of namesIn(folder).map((name) => path.join(folder, name))) {
    if (Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > ageMs) remove(file);
  }
}

/** Undefined if the file is missing or is not whole JSON. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) as T;
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Readers see the old text or the new, never a part. */
export function replaceFile(file: string, text: string | Buffer, mode = PRIVATE_FILE): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, text, { mode });
    fs.renameSync(draft, file);
  } catch (error) {
    remove(draft);
    throw error;
  }
}

export function appendLine(file: string, line: string): void {
  if (!fs.existsSync(file)) makeFolder(path.dirname(file));
  fs.appendFileSync(file, `${line}\n`, { mode: PRIVATE_FILE });
}
