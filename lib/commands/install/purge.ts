// Deletes what we keep on this machine.
import { PRODUCT_FOLDER, type Settings } from '../../settings/settings.ts';
import { routeFolders, stateRoot } from '../../state/folders.ts';
import { Lock } from '../../state/lock.ts';
import { cacheFolder, storeFolder } from '../../store/layout.ts';
import { fs, path, sleep } from '../../system/node.ts';
import { backupFolder } from './config-file.ts';
import { CMD_LAUNCHER, LAUNCHER, nodeFolder, SCRIPT } from './script.ts';
import { removeIfEmpty } from './user-files.ts';

const QUIET_MS = 1000;
/** A plugin's hooks go on tracing, so the files may never stop coming. */
const MAX_ROUNDS = 5;

const removeAll = (file: string): Promise<void> =>
  fs.promises.rm(file, { recursive: true, force: true, maxRetries: 15 });
const isOurFolder = (folder: string): boolean => folder.split(path.sep).slice(-2).includes(PRODUCT_FOLDER);

/** A folder that the user chose may hold other things, so there only our own names are listed. */
export function ownPaths(settings: Settings): string[] {
  const { envFile, stateFolder, dataFolder, sources } = settings;
  const store = storeFolder(settings);
  const scripts = [SCRIPT, LAUNCHER, CMD_LAUNCHER].map((name) => path.join(dataFolder, name));
  const data = [...scripts, nodeFolder(settings), backupFolder(settings), store, cacheFolder(store)];
  // The script goes before the env file, so that no hook starts without that file's exclusions.
  return [
    ...(sources.text('FI_HOOK_DATA_DIR') ? data : [dataFolder]),
    ...(fs.statSync(envFile, { throwIfNoEntry: false })?.isFile() ? [envFile] : []),
    sources.text('FI_HOOK_STATE_DIR') ? stateRoot(settings) : stateFolder,
  ].filter((file) => fs.existsSync(file));
}

async function stopSendersAndRemove(settings: Settings): Promise<void> {
  // Taking a route's lock stops its sender, once any request under way has ended.
  const locks = routeFolders(settings).map((folder) => new Lock(folder));
  await Promise.all(locks.map((lock) => lock.acquire(Date.now() + 2 * settings.timeoutMs)));
  const files = ownPaths(settings);
  // Senders leave once their state has gone. Until then Windows locks the folder around it, which is their working one.
  await removeAll(stateRoot(settings));
  for (const file of files) {
    await removeAll(file);
    if (isOurFolder(path.dirname(file))) removeIfEmpty(path.dirname(file));
  }
  for (const lock of locks) lock.release();
}

/** A hook or a sender that has already read the settings makes its files anew, so we stay until none comes back. */
export async function purge(settings: Settings): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS && ownPaths(settings).length > 0; round++) {
    await stopSendersAndRemove(settings);
    await sleep(QUIET_MS);
  }
}
