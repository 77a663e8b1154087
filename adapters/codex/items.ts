// Tool calls in Codex's transcript. The model's calls and their outputs are rows, and what ran may also be an item.
// Newer models call only `exec`, whose script calls the real tools, so there the items are all that names them.
import { outputContent } from '../common.ts';
import type { Attributes, Event, Json, Place } from '../contract.ts';
import { amount, list, object, prose, text, texts, time, unwrap, withAdded, word } from '../values.ts';
import { callStart, mayHoldFile, PATCH_TOOL, subjectOf } from './calls.ts';
import {
  changedLines,
  failed,
  failedCommandIn,
  itemResult,
  jsonIn,
  OK,
  otherResult,
  patchLines,
  processResult,
  scriptResult,
  type Result,
} from './results.ts';

/** A call that awaits its output, or that runs on after it. */
interface Pending {
  id: string;
  turn?: string;
  at?: number;
  kind: 'script' | 'process' | 'spawn' | 'other';
  /** A script whose work the items tell is a span only if it throws. */
  hidden?: boolean;
  /** Its output may quote a file. */
  withFile: boolean;
  /** A script that calls the patch tool, rather than one that only mentions it. */
  patches?: boolean;
  lines?: Attributes;
  /** The handle of the running call that this one looks at. */
  polls?: string;
  handle?: string;
}

export interface Calls {
  /** In the legacy history mode, a command in a script leaves no item. */
  legacy?: boolean;
  pending?: Pending[];
}

const COMMAND_TOOLS = ['exec_command', 'shell_command', 'shell', 'local_shell', 'container.exec'];
const PATCH_FAILED = /apply_patch verification failed|patch rejected/g;

function commandLine(command: unknown): unknown {
  if (!Array.isArray(command)) return command;
  return /^(-l?c|-Command)$/.test(text(command.at(-2)) ?? '') ? command.at(-1) : texts(...command).join(' ');
}

function takePending(calls: Calls, isWanted: (call: Pending) => boolean): Pending | undefined {
  const call = calls.pending?.find(isWanted);
  if (call) calls.pending = calls.pending?.filter((other) => other !== call);
  return call;
}

/** A call's name and input as hooks give them. */
function asHooked(payload: Json): [name: string, input: unknown] {
  const namespace = text(payload.namespace);
  // The API's own tools, such as `web_search_call`, are named by their row's type.
  const name = text(payload.name) ?? String(payload.type).replace(/_call$/, '');
  const input = payload.input ?? payload.action ?? unwrap(payload.arguments);
  const { cmd, command, input: patch, workdir, working_directory } = object(input);
  if (namespace?.startsWith('mcp__')) return [`${namespace.replace(/__$/, '')}__${name}`, input];
  if (name === PATCH_TOOL) return [name, { command: patch ?? input }];
  if (!COMMAND_TOOLS.includes(name)) return [name, input];
  const [program, argument] = list(command);
  // Hooks leave the folder out, but it decides whether the call's content is kept.
  const folder = { workdir: text(workdir ?? working_directory) };
  if (program === PATCH_TOOL) return [program, { command: argument, ...folder }];
  return ['Bash', { command: cmd ?? commandLine(command), ...folder }];
}

function aboutCall(name: string, input: unknown, calls: Calls): Omit<Pending, 'id' | 'withFile'> {
  const { command, session_id: session, cell_id: cell } = object(input);
  const script = text(input) ?? '';
  switch (name) {
    case 'exec': {
      const hidden = !calls.legacy || (script.includes('tools.') && !/tools\.(?!apply_patch|mcp__)/.test(script));
      return { kind: 'script', hidden, patches: script.includes(`tools.${PATCH_TOOL}`) };
    }
    case 'wait':
      return { kind: 'script', hidden: !calls.legacy, polls: `cell ${word(cell) ?? amount(cell)}` };
    case 'write_stdin':
      return { kind: 'process', polls: String(amount(session)) };
    case PATCH_TOOL:
      return { kind: 'process', lines: patchLines(command) };
    default:
      return { kind: name === 'Bash' ? 'process' : name === 'spawn_agent' ? 'spawn' : 'other' };
  }
}

/** The call as the model's reply shows it, and its events. */
export function readCall(payload: Json, calls: Calls, place: Place, at?: number): [shown: Json, events: Event[]] {
  const [name, input] = asHooked(payload);
  const id = text(payload.call_id ?? payload.id);
  const start = callStart(name, id, input, place);
  const shown = { id, name: payload.name ?? name, input: start.content?.toolInput };
  // The server runs a search, so its row is written when it is over.
  if (payload.call_id === undefined)
    return [shown, [{ ...start, phase: 'end', status: payload.status === 'failed' ? 'error' : 'ok' }]];
  if (!id) return [shown, []];
  const call = { id, turn: place.turn, at, withFile: mayHoldFile(name, input), ...aboutCall(name, input, calls) };
  calls.pending = withAdded(calls.pending, call);
  return [shown, call.hidden ? [] : [start]];
}

function endOf(
  { id, turn, withFile, lines }: Omit<Pending, 'kind'>,
  { agent }: Place,
  result: Result,
  output?: unknown,
): Event {
  const { status, errorType, exitCode } = result;
  const content = outputContent(withFile, result.output ?? output, errorType);
  const attributes = status === 'ok' ? lines : undefined;
  return { type: 'tool', phase: 'end', id, turn, agent, status, errorType, exitCode, content, attributes };
}

function scriptEnd(script: Pending, calls: Calls, place: Place, result: Result, output: string, at?: number): Event[] {
  const end = endOf(script, place, result, output);
  const inside: Event = { type: 'tool', phase: 'end', turn: script.turn, agent: place.agent, allSince: script.at };
  // The commands that hooks began and no item has ended. Where there are items, they are still running. Where there
  // are none, nothing tells when or how each ended, and the script's span stands for them.
  const commands: Event = { ...inside, name: 'Bash', ...(calls.legacy ? { standIn: true } : { background: true }) };
  if (result.errorType === 'interrupted')
    return [...(calls.legacy ? [commands] : []), { ...end, ...inside, id: undefined }];

  // A patch that does not apply leaves no item. Each gets a time of its own, so that none is taken for a repeat.
  const patches = (script.patches ? (output.match(PATCH_FAILED) ?? []) : []).map((_, index): Event => ({
    ...endOf(script, place, failed('error'), output),
    id: undefined,
    name: PATCH_TOOL,
    match: subjectOf(PATCH_TOOL, undefined, place),
    at: at && at + index,
  }));
  const isShown = !script.hidden || (result.errorType && patches.length === 0);
  const shown = { ...end, ...(!result.errorType && failedCommandIn(output)), name: 'exec', startedAt: script.at };
  return [...patches, ...(isShown ? [shown] : []), commands];
}

/** A look at a running call succeeds even if it finds that the call failed. */
function pollEnd(poll: Pending, calls: Calls, place: Place, result: Result, output: string, at?: number): Event[] {
  const isOver = poll.kind === 'script' ? !result.handle : result.exitCode !== undefined;
  const isTarget = ({ handle }: Pending): boolean => handle === poll.polls;
  const target = calls.pending?.find(isTarget);
  const withFile = poll.withFile || target?.withFile === true;
  const own = endOf({ ...poll, withFile }, place, isOver || result.handle ? OK : result, output);
  own.watches = target?.id;
  const running = isOver ? takePending(calls, isTarget) : undefined;
  const events = poll.hidden ? [] : [own];
  if (running?.kind === 'script') return [...events, ...scriptEnd(running, calls, place, result, output, at)];
  return running ? [...events, endOf(running, place, result, output)] : events;
}

export function readOutput(payload: Json, calls: Calls, place: Place, at?: number): Event[] {
  const call = takePending(calls, ({ id, handle }) => id === payload.call_id && !handle);
  if (!call) return [];
  const { id, kind } = call;
  const output = prose(payload.output) ?? '';
  const result = (kind === 'script' ? scriptResult : kind === 'process' ? processResult : otherResult)(output);
  if (call.polls) return pollEnd(call, calls, place, result, output, at);

  const end = endOf(call, place, result, output);
  if (result.handle) {
    calls.pending = withAdded(calls.pending, { ...call, handle: result.handle });
    return call.hidden ? [] : [{ ...end, background: true }];
  }
  if (kind === 'script') return scriptEnd(call, calls, place, result, output, at);
  if (kind === 'spawn') {
    const { agent_id: agent } = object(jsonIn(output));
    return end.status ? [end, ...spawned(agent, id, place)] : [{ ...end, ...failed('error') }];
  }
  // Old versions write a call's row only with its output.
  const isLate = at && result.ranMs && result.ranMs > at - (call.at ?? at);
  return [isLate ? { ...end, durationMs: result.ranMs } : end];
}

/** Ends the calls that an interrupt left with no output. */
export function interruptCalls(calls: Calls, place: Place): Event[] {
  const waiting = calls.pending?.filter(({ handle, hidden }) => !handle && !hidden) ?? [];
  calls.pending = calls.pending?.filter((call) => !waiting.includes(call));
  return waiting.map((call) => endOf(call, place, failed('interrupted')));
}

function spawned(agent: unknown, spawnedBy: string, place: Place): Event[] {
  return texts(agent).map((id) => ({ ...place, type: 'subagent', phase: 'update', id, spawnedBy }));
}

export function readToolItem(item: Json, payload: Json, calls: Calls, place: Place, at?: number): Event[] {
  const id = text(item.id);
  if (!id) return [];
  const ran = (name: string, input: unknown, output: unknown, lines?: Attributes): Event[] => {
    // The item says more than the call's output, which is then passed over.
    const asked = takePending(calls, (call) => call.id === id);
    const call = { id, turn: (asked ?? place).turn, withFile: asked?.withFile ?? mayHoldFile(name, input), lines };
    const result = itemResult(item);
    const { secs, nanos } = object(item.duration);
    const tookMs = amount(secs) === undefined ? undefined : Number(secs) * 1000 + (amount(nanos) ?? 0) / 1e6;
    const ranMs = result.errorType === 'permission_denied' ? 0 : tookMs;
    const end = { ranMs, folder: text(item.cwd), ...endOf(call, place, result, output) };
    const startedAt = time(payload.started_at_ms) ?? (at && at - (ranMs ?? 0));
    return asked ? [end] : [{ at: startedAt, ...callStart(name, id, input, place) }, end];
  };
  const { changes } = item;
  switch (item.type) {
    case 'CommandExecution':
      return ran('Bash', { command: commandLine(item.command) }, item.aggregated_output);
    case 'FileChange': {
      const output = texts(item.stdout, item.stderr).join('\n');
      return ran(PATCH_TOOL, changes && { changes }, output, changes ? changedLines(object(changes)) : undefined);
    }
    case 'McpToolCall': {
      const output = prose(object(item.result).content) ?? object(item.error).message;
      return ran(`mcp__${text(item.server)}__${text(item.tool)}`, item.arguments, output);
    }
    case 'SubAgentActivity':
      return item.kind === 'started' ? spawned(item.agent_thread_id, id, place) : [];
    case 'CollabAgentToolCall':
      return item.tool === 'spawn_agent' ? spawned(list(item.receiver_thread_ids)[0], id, place) : [];
    default:
      return [];
  }
}
