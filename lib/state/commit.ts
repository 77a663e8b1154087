// Changes several files as one, so that a sender killed at any point neither loses nor repeats a span.
import { list } from '../../adapters/values.ts';
import { makeFolder, namesIn, PRIVATE_FILE, readJson, remove } from '../system/files.ts';
import { fs, path } from '../system/node.ts';

/** Paths within the route's folder, each with its new text, or null to delete it. */
export type Changes = Map<string, string | null>;

const STAGING = 'staging';
const PLAN = 'plan.json';

type Step = [file: string, draft: string | null];

function isStep(step: unknown): step is Step {
  return /^\["\w+\/[\w-][\w.-]*",(null|"\d+")\]$/.test(JSON.stringify(step));
}

/** Completes a commit whose plan was written, and undoes any other. */
export function completeCommit(routeFolder: string): void {
  const staging = path.join(routeFolder, STAGING);
  for (const [file, draft] of list(readJson(path.join(staging, PLAN))).filter(isStep)) {
    const target = path.join(routeFolder, file);
    if (draft === null) remove(target);
    else if (fs.existsSync(path.join(staging, draft))) {
      makeFolder(path.dirname(target));
      fs.renameSync(path.join(staging, draft), target);
    }
  }
  for (const name of namesIn(staging)) remove(path.join(staging, name));
}

export function commit(routeFolder: string, changes: Changes): void {
  if (changes.size === 0) return;
  const staging = path.join(routeFolder, STAGING);
  makeFolder(staging);
  const write = (name: string, text: string): string => {
    fs.writeFileSync(path.join(staging, name), text, { mode: PRIVATE_FILE, flush: true });
    return name;
  };
  const plan = [...changes].map(([file, text], index) => [file, text === null ? null : write(String(index), text)]);
  // A plan that was cut short does not parse, and so counts as unwritten.
  write(PLAN, JSON.stringify(plan));
  completeCommit(routeFolder);
}
