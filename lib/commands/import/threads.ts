// Shares a large import with a helper thread, which runs this same script. A third would take more memory than we allow.
import { fs } from '../../system/node.ts';

/** Does one task, and tells `count` of the bytes that it reads. Tasks and results are plain data. */
export type Runner<Task, Result> = (task: Task, count: (bytes: number) => void) => Result;

interface Shared<Task> {
  tasks: Task[];
  /** How many tasks have been taken. Each thread begins at its own end of the list, so none is taken twice. */
  taken: Int32Array;
  helperBytes: Float64Array;
}

const threads = (): typeof import('node:worker_threads') => process.getBuiltinModule('node:worker_threads');

function takeTasks<Task, Result>({ tasks, taken }: Shared<Task>, run: (task: Task) => Result): Result[] {
  const results: Result[] = [];
  for (const task of tasks) {
    if (Atomics.add(taken, 0, 1) >= tasks.length) break;
    results.push(run(task));
  }
  return results;
}

export const isHelper = (): boolean => !threads().isMainThread;

/** All that the helper does. */
export function help<Task, Result>(run: Runner<Task, Result>): void {
  const shared = threads().workerData as Shared<Task>;
  let read = 0;
  shared.tasks.reverse();
  const results = takeTasks(shared, (task) => run(task, (bytes) => (shared.helperBytes[0] = read += bytes)));
  threads().parentPort?.postMessage(results.reverse());
}

function startHelper<Result>(workerData: Shared<unknown>): Promise<Result[]> {
  return new Promise((resolve, reject) => {
    const helper = new (threads().Worker)(fs.realpathSync(process.argv[1] ?? ''), { argv: ['import'], workerData });
    helper.on('message', resolve).on('error', reject).on('exit', reject);
  });
}

/** The results, in the order of the tasks. `progress` hears how many bytes both threads have read. */
export async function runShared<Task, Result>(
  tasks: Task[],
  run: Runner<Task, Result>,
  progress: (bytes: number) => void,
): Promise<Result[]> {
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const helperBytes = new Float64Array(new SharedArrayBuffer(8));
  const shared = { tasks, taken, helperBytes };
  const hasHelper = tasks.length > 1 && process.getBuiltinModule('node:os').availableParallelism() > 1;
  const helped = hasHelper ? startHelper<Result>(shared).catch(() => []) : [];
  let read = 0;
  const runHere = (task: Task): Result => run(task, (bytes) => progress((read += bytes) + (helperBytes[0] ?? 0)));
  const first = takeTasks(shared, runHere);
  const last = await helped;
  // The tasks of a helper that failed are done again here, where their error reaches the user.
  return [...first, ...tasks.slice(first.length, tasks.length - last.length).map(runHere), ...last];
}
