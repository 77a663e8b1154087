// The rows that say how a tool call ended, at once or later in the background.
import type { Event, Facts, Json } from '../contract.ts';
import { count, object, prose, text, withAdded, word } from '../values.ts';
import { backgroundTaskOf, callEnd, spawnedIn, uniqueCallId } from './calls.ts';
import { INTERRUPT } from './prompts.ts';
import type { Thread } from './thread.ts';

/** How refusals read in the releases that have no `toolDenialKind`. */
const DENIALS = [
  /^The user doesn't want to /,
  /^Permission (for this (action|tool use) (was|has been) denied|to (use|read|edit) .* has been denied)/s,
  /^Claude requested permissions to /,
  /^This (\w+ )?command (requires approval|contains multiple operations)/,
  /^\S+ (in|to) '[^']*' was blocked\. For security/,
];

function errorTypeOf(row: Json, output: string): string {
  if (row.toolCallEnded === 'stopped_during_run' || output.startsWith(INTERRUPT)) return 'interrupted';
  if (row.toolDenialKind || DENIALS.some((denial) => denial.test(output))) return 'permission_denied';
  return output.startsWith('<tool_use_error>') ? 'invalid_call' : 'error';
}

/** From a notice, or from the result of TaskOutput or of BashOutput before it. */
export function endTask(thread: Thread, { task_id, shellId, status, exitCode }: Json): Event[] {
  const call = thread.tasks?.find(({ task }) => task === (task_id ?? shellId));
  if (!call || !text(status) || status === 'running' || status === 'pending') return [];
  thread.tasks = thread.tasks?.filter((other) => other !== call);
  const { task, id, turn, isSubagent } = call;
  const end = { phase: 'end', turn, agent: thread.agent } as const;
  const outcome: Facts = status === 'failed' ? { status: 'error', errorType: 'error' } : { status: 'ok' };
  if (!isSubagent) return [{ type: 'tool', id, ...end, ...outcome, exitCode: count(exitCode) }];
  // The file of a subagent that is stopped just breaks off.
  const wasStopped = status !== 'failed' && status !== 'completed';
  return [{ type: 'subagent', id: task, spawnedBy: id, ...end, status: wasStopped ? 'aborted' : outcome.status }];
}

export function readResult(block: Json, row: Json, thread: Thread): Event[] {
  const { turn, agent } = thread;
  const id = uniqueCallId(text(block.tool_use_id), agent);
  // A session that carries out a plan begins with the result of the call that proposed it in another.
  if (!id || !thread.state) return [];
  const call = thread.calls?.find((each) => each.id === id);
  thread.calls = thread.calls?.filter((each) => each !== call);
  const [output, result] = [prose(block.content), object(row.toolUseResult)];
  const isSubagent = result.status === 'async_launched';
  const task = isSubagent ? word(result.agentId) : backgroundTaskOf(result, output);
  if (task) thread.tasks = withAdded(thread.tasks, { task, id, turn, isSubagent });

  const errorType = block.is_error === true ? errorTypeOf(row, output ?? '') : undefined;
  const end = callEnd(call?.holdsFile ?? true, result, output, errorType);
  const ranMs = errorType === 'permission_denied' ? 0 : undefined;
  const ended = result.status === 'completed' ? ({ phase: 'end', status: 'ok' } as const) : {};
  // A teammate goes by its own name.
  const name = result.teammate_id ? undefined : call?.agentType;
  return [
    ...spawnedIn(result, id, { turn, agent }).map((subagent) => ({ ...subagent, name, ...ended })),
    Object.assign(end, { id, turn, agent, ranMs }),
    ...endTask(thread, object(result.task ?? result)),
  ];
}
