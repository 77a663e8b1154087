// Hooks leave one small file each, so they need no lock and cost the same however long the session is.
import { makeFolder, PRIVATE_FILE, randomName } from '../system/files.ts';
import { fs, path } from '../system/node.ts';
import type { HookRecord } from '../trace/record.ts';

export function inboxFolder(routeFolder: string): string {
  return path.join(routeFolder, 'inbox');
}

export function writeRecord(routeFolder: string, record: HookRecord): void {
  const folder = inboxFolder(routeFolder);
  const name = `${Math.floor(record.at)}-${process.pid}-${randomName()}.json`;
  makeFolder(folder);
  fs.writeFileSync(path.join(folder, name), JSON.stringify(record), { mode: PRIVATE_FILE });
}
