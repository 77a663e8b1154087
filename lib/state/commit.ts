// Changes several files as one, so that a sender killed at any point neither loses nor repeats a span.
import { list } from '../../adapters/values.ts';
import { makeFolder, move, namesIn, PRIVATE_FILE, readJson, remove } from '../system/files.ts';
import { fs, path } from '../system/node.ts';

/** Paths within the folder, or from `inQueueOf`, each with its new text, or null to delete it. */
export type Changes = Map<string, string | null>;

const STAGING = 'staging';
const PLAN = 'plan.json';

type Step = [file: string, draft: string | null];

/** The path of a route's file as seen from a work folder. */
export function inQueueOf(routeId: string, file: string): string {
  return `../../routes/${routeId}/${file}`;
}

function isStep(step: unknown): step is Step {
  return /^\["(\.\.\/\.\.\/routes\/\w[\w.-]*\/)?\w+\/[\w-][\w.-]*",(null|"\d+")\]$/.test(JSON.stringify(step));
}

/** Completes a commit whose plan was written, and undoes any other. */
export function completeCommit(folder: string): void {
  const staging = path.join(folder, STAGING);
  for (const [file, draft] of list(readJson(path.join(staging, PLAN))).filter(isStep)) {
    const target = path.join(folder, file);
    if (draft === null) remove(target);
    else if (fs.existsSync(path.join(staging, draft))) move(path.join(staging, draft), target);
  }
  for (const name of namesIn(staging)) remove(path.join(staging, name));
}

export function commit(folder: string, changes: Changes): void {
  if (changes.size === 0) return;
  const staging = path.join(folder, STAGING);
  makeFolder(staging);
  const write = (name: string, text: string): string => {
    fs.writeFileSync(path.join(staging, name), text, { mode: PRIVATE_FILE, flush: true });
    return name;
  };
  const steps = [...changes].map(([file, text], index) => [file, text === null ? null : write(String(index), text)]);
  // Deletions come last, so that whoever looks without the lock never finds the work in neither place.
  const plan = [...steps.filter(([, draft]) => draft), ...steps.filter(([, draft]) => !draft)];
  // A plan that was cut short does not parse, and so counts as unwritten.
  write(PLAN, JSON.stringify(plan));
  completeCommit(folder);
}
