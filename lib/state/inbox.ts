// Hooks leave one small file each, so they need no lock and cost the same however long the session is.
import { makeFolder, namesIn, PRIVATE_FILE, randomName } from '../system/files.ts';
import { fs, path } from '../system/node.ts';
import type { HookRecord } from '../trace/record.ts';

export function inboxFolder(workFolder: string): string {
  return path.join(workFolder, 'inbox');
}

/** The names of the files, each of which starts with its time. */
export function recordsIn(workFolder: string): string[] {
  return namesIn(inboxFolder(workFolder)).filter((name) => parseInt(name) > 0);
}

export function writeRecord(workFolder: string, record: HookRecord): void {
  const folder = inboxFolder(workFolder);
  const name = `${Math.floor(record.at)}-${process.pid}-${randomName()}.json`;
  makeFolder(folder);
  fs.writeFileSync(path.join(folder, name), JSON.stringify(record), { mode: PRIVATE_FILE });
}
