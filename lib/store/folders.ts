// Where a stored session ran, so that `export` can hold it to folder lists that came later. No path is stored: a folder
// is the fingerprints of itself and of each folder above it, which is enough to tell whether a list covers it.
import type { Attributes } from '../../adapters/contract.ts';
import { aliasesOf, comparable, realPath, type FolderList } from '../settings/folder-lists.ts';
import type { Options } from '../settings/options.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { path } from '../system/node.ts';
import type { StoredSpan } from './read.ts';

export const FOLDERS = 'coding_agent.folders';

const markOf = (place: string): string => fingerprint(comparable(place)).slice(8);

function withParents(place: string): string[] {
  const parent = path.dirname(place);
  return parent === place ? [place] : [place, ...withParents(parent)];
}

/** For the store's resource only. */
export function folderAttributes({ localRepo }: Options, folders: string[]): Attributes {
  const marksOf = (folder: string): string => [...new Set(aliasesOf(folder).flatMap(withParents).map(markOf))].join();
  const known = localRepo ? folders.filter((folder) => path.isAbsolute(folder)) : [];
  return { [FOLDERS]: known.length > 0 ? known.map(marksOf) : undefined };
}

/** Each folder that these spans ran in, as its fingerprints. None if the store was not told. */
export function storedFolders(spans: StoredSpan[]): string[][] {
  const folders = new Set(spans.flatMap(({ resource }) => resource[FOLDERS] ?? []));
  return [...folders].map((marks) => String(marks).split(','));
}

export function leavesOutStored({ only, folders }: FolderList): (marks: string[]) => boolean {
  const roots = folders?.flatMap((folder) => [folder, realPath(folder)]).map(markOf);
  return (marks) => !roots || roots.some((root) => marks.includes(root)) !== only;
}
