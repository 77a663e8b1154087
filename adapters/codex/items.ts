// Tool calls in Codex's transcript. The model's own calls are rows, and what then ran is an item. The default model
// calls only `exec`, whose script calls the real tools, so there the items are all that names them.
import { COMPACTION, outputContent } from '../common.ts';
import type { Event, Json, Place } from '../contract.ts';
import { amount, list, object, prose, text, texts, time, unwrap } from '../values.ts';
import { callOf, mayHoldFile, PATCH_TOOL, subjectOf } from './calls.ts';

/** A call of the model's that awaits its output. */
export interface Pending {
  id: string;
  at?: number;
  kind: 'script' | 'command' | 'patch' | 'other';
  /** Its output may quote a file. */
  withFile: boolean;
  /** A script that calls the patch tool, rather than one that only mentions it. */
  patches?: boolean;
}

const SCRIPT_TOOLS = ['exec', 'wait'];
const COMMAND_TOOLS = ['exec_command', 'shell_command', 'shell'];
const PATCH_FAILED = /apply_patch verification failed|patch rejected/g;
const REFUSED = /^(unsupported (custom tool )?call|failed to parse function arguments)/;

function result(
  withFile: boolean,
  output: unknown,
  errorType?: string,
): Pick<Event, 'type' | 'phase' | 'status' | 'errorType' | 'content'> {
  const content = outputContent(withFile, output, errorType);
  return { type: 'tool', phase: 'end', status: errorType ? 'error' : 'ok', errorType, content };
}

/** The call under the name and input that hooks give it. */
export function requested(payload: Json, place: Place, at: number | undefined): { call: Event; pending: Pending } {
  const id = text(payload.call_id) ?? '';
  const namespace = text(payload.namespace);
  let name = text(payload.name) ?? 'Unknown tool';
  let input = payload.input ?? unwrap(payload.arguments);
  let kind: Pending['kind'] = 'other';
  if (namespace?.startsWith('mcp__')) name = `${namespace.replace(/__$/, '')}__${name}`;
  else if (SCRIPT_TOOLS.includes(name)) kind = 'script';
  else if (name === PATCH_TOOL) [kind, input] = ['patch', { command: input }];
  else if (COMMAND_TOOLS.includes(name)) {
    const { cmd, command } = object(input);
    [kind, name, input] = ['command', 'Bash', { command: cmd ?? list(command).at(-1) ?? command }];
  }
  return {
    call: { phase: 'start', id, ...callOf(name, input, place) },
    pending: {
      id,
      at,
      kind,
      withFile: mayHoldFile(name, input),
      patches: text(input)?.includes(`tools.${PATCH_TOOL}`),
    },
  };
}

export function answered(
  { id, at, kind, withFile, patches }: Pending,
  payload: Json,
  place: Place,
  rowAt?: number,
): Event[] {
  const output = prose(payload.output) ?? '';
  const end = (errorType?: string): Event => ({ id, ...place, ...result(withFile, output, errorType) });
  if (/^(Wall time.*\n)?aborted/.test(output)) {
    return [{ ...end('interrupted'), ...(kind === 'script' && { id: undefined, allSince: at }) }];
  }
  if (kind === 'script') {
    // A patch that does not apply leaves no item. Each gets a time of its own, so that none is taken for a repeat.
    const failures = patches ? (output.match(PATCH_FAILED) ?? []) : [];
    const match = subjectOf(PATCH_TOOL, undefined, place);
    return failures.map((_, index) => ({
      ...end('error'),
      id: undefined,
      name: PATCH_TOOL,
      match,
      at: rowAt && rowAt + index,
    }));
  }
  if (REFUSED.test(output)) return [end('invalid_call')];
  if (kind === 'patch') return [end(/^(Exit code: 0|Success)/.test(output) ? undefined : 'error')];
  // A command's item says how it ended, which can be long after this.
  if (kind === 'command') return /^\w+ failed/.test(output) ? [end('error')] : [];
  // Any other output is plain text whether or not the call failed.
  return [{ ...end(), status: typeof unwrap(output) === 'object' ? 'ok' : undefined }];
}

function ran(payload: Json, place: Place, name: string, input: unknown, output: unknown): Event[] {
  const { id, status, exit_code: code, duration } = object(payload.item);
  // A command that was not allowed to start has no exit code.
  const refused = status === 'declined' || (name === 'Bash' && status === 'failed' && code === undefined);
  const errorType = refused ? 'permission_denied' : status === 'failed' ? 'error' : undefined;
  const { secs, nanos } = object(duration);
  const ranMs = amount(secs) === undefined ? undefined : Number(secs) * 1000 + (amount(nanos) ?? 0) / 1e6;
  const outcome = result(mayHoldFile(name, input), output, errorType);
  return [
    { phase: 'start', id: text(id), at: time(payload.started_at_ms), ...callOf(name, input, place) },
    {
      id: text(id),
      ...place,
      ...outcome,
      status: errorType || status === 'completed' ? outcome.status : undefined,
      exitCode: Number.isInteger(code) ? (code as number) : undefined,
      ranMs: refused ? 0 : ranMs,
    },
  ];
}

export function completed(payload: Json, place: Place): Event[] {
  const item = object(payload.item);
  const id = text(item.id);
  const spawned = (agent: unknown): Event[] =>
    texts(agent).map((child) => ({
      ...place,
      type: 'subagent',
      phase: 'update',
      id: child,
      spawnedBy: id,
      content: { prompt: item.prompt },
    }));
  if (!id) return [];
  switch (item.type) {
    case 'CommandExecution':
      return ran(payload, place, 'Bash', { command: list(item.command).at(-1) }, item.aggregated_output);
    case 'FileChange':
      return ran(
        payload,
        place,
        PATCH_TOOL,
        item.changes && { changes: item.changes },
        texts(item.stdout, item.stderr).join('\n'),
      );
    case 'McpToolCall':
      return ran(
        payload,
        place,
        `mcp__${text(item.server)}__${text(item.tool)}`,
        item.arguments,
        prose(object(item.result).content) ?? object(item.error).message,
      );
    case 'SubAgentActivity':
      return item.kind === 'started' ? spawned(item.agent_thread_id) : [];
    case 'CollabAgentToolCall':
      return item.tool === 'spawn_agent' ? spawned(list(item.receiver_thread_ids)[0]) : [];
    case 'ContextCompaction':
      return [
        {
          ...COMPACTION,
          ...place,
          phase: 'end',
          id,
          status: 'ok',
          startedAt: time(payload.started_at_ms),
          withoutHooks: true,
        },
      ];
    default:
      return [];
  }
}
