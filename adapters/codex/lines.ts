// The lines that a patch adds and removes.
import type { Attributes, Json } from '../contract.ts';
import { lineCounts } from '../counts.ts';
import { object, text } from '../values.ts';

function linesOf(value: unknown): string[] {
  return text(value)?.replace(/\n$/, '').split('\n') ?? [];
}

function marked(diff: unknown, mark: '+' | '-'): number {
  return linesOf(diff).filter((line) => line.startsWith(mark)).length;
}

/** From the model's own text, which does not say how long a file that it deletes was. */
export function patchLines(patch: unknown): Attributes {
  const deletes = text(patch)?.includes('\n*** Delete File');
  return lineCounts(marked(patch, '+'), deletes ? undefined : marked(patch, '-'));
}

/** From an item, which has a diff for each changed file, and the whole text of one that was added or deleted. */
export function changedLines(changes: Json): Attributes {
  let [added, removed] = [0, 0];
  for (const { type, content, unified_diff: diff } of Object.values(changes).map(object)) {
    added += type === 'add' ? linesOf(content).length : marked(diff, '+');
    removed += type === 'delete' ? linesOf(content).length : marked(diff, '-');
  }
  return lineCounts(added, removed);
}
