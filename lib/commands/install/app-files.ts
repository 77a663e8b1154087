// Lets an adapter read its app's other settings, for the switches that keep hooks from running.
import type { AppFiles } from '../../../adapters/setup.ts';
import { valueAt } from './entries.ts';
import { parse } from './jsonc.ts';
import { readText } from './user-files.ts';

export function orElse<T>(empty: T, read: () => T | undefined): T {
  try {
    return read() ?? empty;
  } catch {
    return empty;
  }
}

export function appFiles(project: string | undefined): AppFiles {
  const read = (file: string): string => orElse('', () => readText(file)).replace(/^\uFEFF/, '');
  return {
    project,
    readText: read,
    lookUp: (key, files) =>
      files
        .map((file) => ({ file, value: orElse(undefined, () => valueAt(parse(read(file)), key.split('.'))) }))
        .findLast(({ value }) => value !== undefined),
  };
}
