// Prompts, turns and tool calls as several agents report them, in hooks and transcripts.
import { inputContent, isMcpFileTool, mcpServerOf, outputContent } from './common.ts';
import type { Adapter, Attributes, Event, Json, Place, Status } from './contract.ts';
import { lineCounts } from './counts.ts';
import { count, object, prose, text, time, withAdded, word } from './values.ts';

export type Call = Omit<Event, 'phase'> & { name: string };

export interface Result {
  output: unknown;
  errorType?: string;
  exitCode?: number;
  lines?: Attributes;
  /** The command runs on in the background, under this id. */
  shell?: string;
}

/** What a reader remembers. */
export interface Conversation extends Json {
  /** The id of the row that began the turn. */
  turn?: string;
  /** The last reply asked for no tool. */
  answered?: boolean;
  /** Calls that await their result, whose row has only the id. */
  calls?: { id?: string; name: string; startedAt?: number }[];
  /** Commands that run on after their call. */
  shells?: { shell: string; call: Call }[];
}

/** One list for all agents, since a name that is missing shows a file's body under another content kind. */
const FILE_TOOL =
  /^(read|view|write|create|insert|(multi)?edit|editor|(search_)?replace|(apply_?)?patch|codemode)$|^(str_?replace|(edit)?notebook|hashline_)/i;
const STATUSES = new Map<unknown, Status>([
  ['completed', 'ok'],
  ['aborted', 'aborted'],
  ['cancelled', 'aborted'],
  ['error', 'error'],
  ['failed', 'error'],
]);
const TRAILER_CHARS = 2000;
/** How Qwen Code and Gemini CLI name a command that they began in the background, or that the user moved there. */
const IN_BACKGROUND = [
  /^Background shell started\.\nid: ([\w-]{1,64})/,
  /^Foreground command "[^]{0,2000}?" promoted to background as ([\w-]{1,64})/,
  /^(?:<\w+>\n)?Command (?:is running in|moved to) background\W+PID: (\d{1,10})/,
];

export const isFileTool = (name: string): boolean => FILE_TOOL.test(name) || isMcpFileTool(name);

export const statusOf = (outcome: unknown): Status | undefined => STATUSES.get(outcome);

/** `pattern` has the code as its first group. */
export function exitCodeIn(output: string | undefined, pattern: RegExp): number | undefined {
  const code = pattern.exec(output ?? '')?.[1];
  return code ? Number(code) : undefined;
}

export function sessionEnded({ reason }: Json, background?: boolean): Event[] {
  return [{ type: 'session', phase: 'end', background, details: { 'session.reason': word(reason) } }];
}

/** Gives each event its payload's time, which is the same for every delivery of it. */
export function timed(hooks: Adapter['hooks']): Adapter['hooks'] {
  for (const [name, read] of Object.entries(hooks)) {
    hooks[name] = (payload) => read(payload).map((event) => ({ ...event, at: time(payload.timestamp) }));
  }
  return hooks;
}

/** For Gemini CLI, Qwen Code and Copilot CLI, whose hooks find their call by what it acted on. */
export function callOf(given: unknown, input: unknown, agent?: string): Call {
  const name = text(given) ?? 'Unknown tool';
  const { command, file_path, path, prompt, pattern, url, skill, name: activated } = object(input);
  return {
    type: 'tool',
    name,
    agent,
    // An agent may add to the input between the model's call and the hook.
    match: [name, command ?? file_path ?? prompt ?? pattern ?? path ?? url],
    mcpServer: mcpServerOf(name),
    skill: name === 'skill' || name === 'activate_skill' ? word(skill ?? activated) : undefined,
    content: inputContent(isFileTool(name), input),
  };
}

export function ended(call: Call, { output, errorType, exitCode, lines, shell }: Result): Event {
  const failure = errorType ?? (exitCode ? 'error' : undefined);
  const content = { ...call.content, ...outputContent(isFileTool(call.name), prose(output) ?? output, failure) };
  if (shell && !failure) return { ...call, phase: 'end', background: true, content };
  const outcome = failure
    ? ({ status: 'error', errorType: failure } as const)
    : ({ status: 'ok', attributes: lines } as const);
  return { ...call, ...outcome, phase: 'end', exitCode, content };
}

/** The user can change an edit before accepting it, and then the model's counts are not the file's. */
export function editedLines(stat: unknown): Attributes | undefined {
  const { model_added_lines, model_removed_lines, user_added_lines, user_removed_lines } = object(stat);
  if (user_added_lines || user_removed_lines) return undefined;
  return lineCounts(count(model_added_lines), count(model_removed_lines));
}

/** Gemini CLI and Qwen Code tell how a command ended only in lines after its output, which `display` holds alone. */
export function resultOf(name: string, output: unknown, display?: unknown): Result {
  const all = name === 'run_shell_command' && prose(output);
  if (!all) return { output, lines: editedLines(object(display).diffStat) };
  const shell = IN_BACKGROUND.map((form) => form.exec(all)?.[1]).find(Boolean);
  if (shell) return { output, shell };
  const shown = text(display) ?? '';
  const start = all.indexOf(`Output: ${shown}`);
  const trailer = all.slice(start < 0 ? 0 : start + `Output: ${shown}`.length).slice(-TRAILER_CHARS);
  const code = [...trailer.matchAll(/^Exit Code: (-?\d{1,10})$/gm)].at(-1)?.[1];
  const cancelled = /^(?:<\w+>\n)?Command (was cancelled by user|was automatically cancelled|timed out)/.exec(all)?.[1];
  const killed = !code && /^Signal: [1-9A-Z]/m.test(trailer) ? 'error' : undefined;
  return {
    output,
    exitCode: code && !cancelled ? Number(code) : undefined,
    errorType: cancelled ? (cancelled.endsWith('user') ? 'interrupted' : 'timeout') : killed,
  };
}

/** Gemini CLI and Qwen Code append the files that a prompt names with @. */
export function typedPrompt(prompt: unknown): string | undefined {
  return prose(prompt)?.split(/\n?--- Content from referenced/, 1)[0];
}

export function turnEvent({ turn }: Conversation, phase: Event['phase'], facts?: Partial<Event>): Event {
  return { ...facts, type: 'turn', phase, id: turn, background: true };
}

/** With no prompt, the agent went on by itself, as it does when a background subagent ends. */
export function beginTurn(memory: Conversation, id: string | undefined, prompt?: string): Event {
  memory.turn = id;
  memory.answered = false;
  return turnEvent(memory, 'start', prompt === undefined ? { automatic: true } : { content: { prompt } });
}

/** A message that is typed in the course of a turn joins it. */
export function joinTurn(memory: Conversation, prompt: string | undefined): Event {
  return turnEvent(memory, 'update', { append: true, content: { prompt } });
}

/** A subagent's work stays with it, whichever turn is running. */
export function turnOrAgent({ turn }: Conversation, agent: string | undefined): Place {
  return agent ? { agent } : { turn };
}

/** The running command that a call looks at: by Copilot's `shellId`, or Gemini's `pid`. */
export function watchedBy({ shells }: Conversation, { content }: Call): string | undefined {
  const { shellId, pid } = object(content?.toolInput);
  return shells?.find(({ shell }) => shell === String(shellId ?? pid))?.call.id;
}

export function beginCall(memory: Conversation, call: Call, startedAt: number | undefined): Event {
  memory.calls = withAdded(memory.calls, { id: call.id, name: call.name, startedAt });
  return { ...call, phase: 'start', watches: watchedBy(memory, call) };
}

export function takeCall(memory: Conversation, id: unknown): Call | undefined {
  const call = memory.calls?.find((each) => each.id === id);
  memory.calls = memory.calls?.filter((each) => each !== call);
  return call && { ...call, type: 'tool' };
}

/** An interrupt gives no result to the calls that it cuts short. */
export function interruptCalls(place: Place): Event {
  return { ...place, type: 'tool', phase: 'end', allSince: 0, status: 'error', errorType: 'interrupted' };
}

/** Remembers a command that runs on, with none of its text. */
export function keepShell(memory: Conversation, { id, name, turn, agent }: Call, shell: string | undefined): void {
  if (!shell) return;
  const others = memory.shells?.filter((each) => each.shell !== shell);
  memory.shells = withAdded(others, { shell, call: { type: 'tool', id, name, turn, agent } });
}

export function endShell(memory: Conversation, shell: unknown, how: Pick<Result, 'exitCode' | 'errorType'>): Event[] {
  const running = memory.shells?.find((each) => each.shell === shell);
  if (!running) return [];
  memory.shells = memory.shells?.filter((each) => each !== running);
  return [ended(running.call, { ...how, output: undefined })];
}
