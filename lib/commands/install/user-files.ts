// Reads and writes files that people also edit by hand.
import { namesIn, replaceFile } from '../../system/files.ts';
import { errorCode, errorMessage, fs, path } from '../../system/node.ts';

const MAX_BYTES = 1024 * 1024;

/** Undefined if there is no such file. Refuses what could not be written back unchanged. */
export function readText(file: string): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it is not a regular file of at most 1 MB');
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
}

/** Where a file really is, even if a link leads to one that does not exist yet. */
export function realFile(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return file;
  return realFile(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** The folders that writing a file would create, the deepest first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(realFile(file));
  return folder === file || fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Keeps the file's mode unless given one. */
export function writeThroughLink(file: string, text: string, mode?: number): void {
  const real = realFile(file);
  const kept = mode ?? fs.statSync(real, { throwIfNoEntry: false })?.mode;
  fs.mkdirSync(path.dirname(real), { recursive: true });
  replaceFile(real, text, kept ?? 0o644);
  if (kept) fs.chmodSync(real, kept);
}

export function unusable(file: string, error: unknown): string {
  const cause = errorCode(error)?.includes('ENCODING') ? 'it is not saved as UTF-8' : errorMessage(error);
  return `${file} cannot be used (${cause}). Correct it and try again.`;
}

export function removeIfEmpty(folder: string): void {
  if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && namesIn(folder).length === 0) {
    fs.rmdirSync(folder);
  }
}
