// Deletes what we keep on this machine.
import { routeFolders } from '../../sender/sweep.ts';
import { PRODUCT_FOLDER, type Settings } from '../../settings/settings.ts';
import { stateRoot } from '../../state/folders.ts';
import { Lock } from '../../state/lock.ts';
import { cacheFolder, storeFolder } from '../../store/layout.ts';
import { whenUnlocked } from '../../system/files.ts';
import { fs, path } from '../../system/node.ts';
import { backupFolder } from './config-file.ts';
import { LAUNCHER, nodeFolder, SCRIPT } from './script.ts';
import { removeIfEmpty } from './user-files.ts';

const isOurFolder = (folder: string): boolean => folder.split(path.sep).slice(-2).includes(PRODUCT_FOLDER);

/** A folder that the user chose may hold other things, so there only our own names are listed. */
export function ownPaths(settings: Settings): string[] {
  const { envFile, stateFolder, dataFolder, sources } = settings;
  const store = storeFolder(settings);
  const scripts = [SCRIPT, LAUNCHER].map((name) => path.join(dataFolder, name));
  const data = [...scripts, nodeFolder(settings), backupFolder(settings), store, cacheFolder(store)];
  return [
    ...(fs.statSync(envFile, { throwIfNoEntry: false })?.isFile() ? [envFile] : []),
    sources.text('FI_HOOK_STATE_DIR') ? stateRoot(settings) : stateFolder,
    ...(sources.text('FI_HOOK_DATA_DIR') ? data : [dataFolder]),
  ].filter((file) => fs.existsSync(file));
}

export async function purge(settings: Settings): Promise<void> {
  // Taking a route's lock makes its sender leave, once any request under way has ended.
  const locks = routeFolders(settings).map((folder) => new Lock(folder));
  await Promise.all(locks.map((lock) => lock.acquire(Date.now() + 2 * settings.timeoutMs)));
  for (const file of ownPaths(settings)) {
    // On Windows the state folder is locked until its last sender has gone.
    whenUnlocked(() => fs.rmSync(file, { recursive: true, force: true }));
    if (isOurFolder(path.dirname(file))) removeIfEmpty(path.dirname(file));
  }
  for (const lock of locks) lock.release();
}
