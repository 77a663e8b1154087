// Where a stored session ran, so that `export` can hold it to settings that came later. No path is stored: a folder is
// the fingerprints of itself and of each folder above it, which is enough to match a list, and to find it on this disk.
import type { Attributes } from '../../adapters/contract.ts';
import { aliasesOf, comparable, realPath, type FolderList } from '../settings/folder-lists.ts';
import type { Options } from '../settings/options.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { attempt, errorCode, fs, IS_WINDOWS, path } from '../system/node.ts';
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

interface FoundFolder {
  /** Absent if it has been moved or deleted. */
  folder?: string;
  /** It and the folders above it, as far as they exist. */
  places: string[];
  /** The way to it leads through a folder that may not be listed, or a network share. */
  isUnlisted: boolean;
}

/** Walks down from the root, into only those folders that have one of these fingerprints. */
export function findOnDisk(marks: string[], home: string): FoundFolder {
  const isOnTheWay = (place: string): boolean => marks.includes(markOf(place));
  const roots = IS_WINDOWS ? [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((drive) => `${drive}:\\`) : ['/'];
  // On a shared machine, the folder above the homes is often not for users to list.
  const places = new Set([...roots, ...withParents(home)].filter(isOnTheWay));
  const refused: string[] = [];
  for (const place of places) {
    const names = attempt(() => fs.readdirSync(place));
    if (names instanceof Error && !['ENOENT', 'ENOTDIR'].includes(String(errorCode(names)))) refused.push(place);
    const below = names instanceof Error ? [] : names.map((name) => path.join(place, name));
    for (const next of below.filter(isOnTheWay)) places.add(next);
  }
  const found = [...places];
  const folder = found.find((place) => markOf(place) === marks[0]);
  const isDeadEnd = (place: string): boolean =>
    !found.some((other) => other !== place && path.dirname(other) === place);
  return { folder, places: found, isUnlisted: !folder && (found.length === 0 || refused.some(isDeadEnd)) };
}
