// How a call ended and what it changed, as told by its item or by the text that Codex gives the model.
import type { Attributes, Json } from '../contract.ts';
import { countMarked, lineCounts, linesIn } from '../counts.ts';
import { amount, isObject, object, text, unwrap } from '../values.ts';

export interface Result {
  /** Absent if the text does not say. */
  status?: 'ok' | 'error';
  errorType?: string;
  exitCode?: number;
  /** The command's own output, where the text wraps it in JSON. */
  output?: string;
  ranMs?: number;
  /** It runs on, and later calls name it by this. */
  handle?: string;
}

export const OK = { status: 'ok' } as const;
export const failed = (errorType: string): Result => ({ status: 'error', errorType });

function exited(exitCode: number): Result {
  return exitCode === 0 ? { status: 'ok', exitCode } : { status: 'error', errorType: 'error', exitCode };
}

/** Most outputs are plain text, and failing to parse one is slow. */
export function jsonIn(output: string): unknown {
  return output.startsWith('{') ? unwrap(output) : undefined;
}

/** What Codex says in place of any tool's result. */
function refusal(output: string): Result | undefined {
  if (/^(Wall time.*\n)?aborted/.test(output)) return failed('interrupted');
  if (/^(unsupported (custom tool )?call|failed to parse function arguments)/.test(output))
    return failed('invalid_call');
  if (/^(exec command|patch) rejected/.test(output)) return failed('permission_denied');
  if (!/^[\w/]+ (\w+ )?failed(:| for )/.test(output)) return undefined;
  return failed(output.includes('message: "Rejected(') ? 'permission_denied' : 'error');
}

/** The `shell` tool, and patches up to 0.130. */
function jsonResult(output: string): Result | undefined {
  const { output: own, metadata } = object(jsonIn(output));
  const { exit_code: code, duration_seconds: seconds } = object(metadata);
  if (!Number.isInteger(code)) return undefined;
  return { ...exited(Number(code)), output: text(own) ?? '', ranMs: (amount(seconds) ?? 0) * 1000 };
}

/** `shell_command` begins with the code. `exec_command` has it after the wall time, and in 0.118 after the command. */
function headedResult(output: string): Result | undefined {
  const [, code, handle] =
    /^Exit code: (-?\d{1,10})\n/.exec(output) ??
    /^Wall time: .*\nProcess (?:exited with code (-?\d{1,10})|running with session ID (\d{1,10}))$/m.exec(output) ??
    [];
  if (handle) return { handle };
  return code ? exited(Number(code)) : undefined;
}

/** For a command, a patch, or a look at a running command. */
export function processResult(output: string): Result {
  const known = refusal(output) ?? jsonResult(output) ?? headedResult(output);
  if (known) return known;
  if (/^(error:|execution error|failed in sandbox|command timed out)/.test(output)) return failed('error');
  return output.startsWith('Success') ? OK : {};
}

export function scriptResult(output: string): Result {
  const [, state, cell] = /^Script (\w+)(?: with cell ID (\w{1,20}))?/.exec(output) ?? [];
  if (cell) return { handle: `cell ${cell}` };
  if (state === 'failed') return failed('error');
  if (state === 'terminated') return failed('interrupted');
  return state === 'completed' ? OK : (refusal(output) ?? {});
}

/** A script completes whatever its commands do, but it may print the objects that they returned. */
export function failedCommandIn(output: string): Result | undefined {
  const code = /"wall_time_seconds": ?[\d.e-]{1,32},\s{0,16}"exit_code": ?(-?[1-9]\d{0,9})/.exec(output)?.[1];
  return code ? exited(Number(code)) : undefined;
}

/** Most other tools answer in plain text whether or not they failed. */
export function otherResult(output: string): Result {
  return refusal(output) ?? (output === 'Plan updated' || isObject(jsonIn(output)) ? OK : {});
}

export function itemResult({ type, status, exit_code: code, process_id }: Json): Result {
  // A command that was not allowed to start has no exit code.
  const refused = status === 'declined' || (type === 'CommandExecution' && status === 'failed' && code === undefined);
  if (refused) return failed('permission_denied');
  // Codex's own code for a command that it killed, as it does at exit.
  if (code === -1 && process_id) return failed('interrupted');
  const exitCode = Number.isInteger(code) ? Number(code) : undefined;
  if (status === 'failed' || exitCode) return { status: 'error', errorType: 'error', exitCode };
  return { status: status === 'completed' ? 'ok' : undefined, exitCode };
}

/** From the model's own text, which does not say how long a file that it deletes was. */
export function patchLines(patch: unknown): Attributes {
  const lines = linesIn(patch);
  const deletes = text(patch)?.includes('\n*** Delete File');
  return lineCounts(countMarked(lines, '+'), deletes ? undefined : countMarked(lines, '-'));
}

/** From an item, which has a diff for each changed file, and the whole text of one that was added or deleted. */
export function changedLines(changes: Json): Attributes {
  let [added, removed] = [0, 0];
  for (const { type, content, unified_diff } of Object.values(changes).map(object)) {
    const diff = linesIn(unified_diff);
    added += type === 'add' ? linesIn(content).length : countMarked(diff, '+');
    removed += type === 'delete' ? linesIn(content).length : countMarked(diff, '-');
  }
  return lineCounts(added, removed);
}
