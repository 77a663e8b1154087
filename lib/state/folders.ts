// The state folder. Its layout is in docs/state.md.
import type { Settings } from '../settings/settings.ts';
import { foldersIn, makeFolder, PRIVATE_FILE, randomName, readJson, remove, replaceFile } from '../system/files.ts';
import { errorCode, fs, path } from '../system/node.ts';

const STATE_FORMAT = 'v1';

export interface Problem {
  at: number;
  message: string;
}

export function stateRoot(settings: Settings): string {
  return path.join(settings.stateFolder, STATE_FORMAT);
}

export function routesFolder(settings: Settings): string {
  return path.join(stateRoot(settings), 'routes');
}

/** Every folder of open work, and then those of the queues that it feeds. */
export function routeFolders(settings: Settings): string[] {
  return [path.join(stateRoot(settings), 'work'), routesFolder(settings)].flatMap(foldersIn);
}

/** Whoever owns the folder could read our content and feed the sender, so it has to be the user's own. */
export function openState(settings: Settings): void {
  for (const folder of [settings.stateFolder, stateRoot(settings)]) {
    const stats = fs.statSync(folder, { throwIfNoEntry: false });
    if (!stats) makeFolder(folder);
    else if (process.getuid && stats.uid !== process.getuid()) throw new Error(`${folder} belongs to another user`);
  }
}

/** Keeps a fingerprint that ends up in a span id from confirming a guess at the text behind it. */
export function readSalt(settings: Settings): string {
  const file = path.join(stateRoot(settings), 'salt');
  if (!fs.existsSync(file)) {
    const draft = `${file}.${randomName()}.tmp`;
    fs.writeFileSync(draft, crypto.randomUUID(), { mode: PRIVATE_FILE });
    try {
      // A link appears whole, and only for the first of several hooks that try at once.
      fs.linkSync(draft, file);
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') fs.copyFileSync(draft, file);
    }
    remove(draft);
  }
  return fs.readFileSync(file, 'utf8');
}

function problemFile(settings: Settings): string {
  return path.join(stateRoot(settings), 'hook-problem.json');
}

/** The last payload that a hook had to refuse, for `status`. */
export function readHookProblem(settings: Settings): Problem | undefined {
  return readJson(problemFile(settings));
}

export function writeHookProblem(settings: Settings, message: string): void {
  openState(settings);
  replaceFile(problemFile(settings), JSON.stringify({ at: Date.now(), message }));
}
