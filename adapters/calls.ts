// Tool calls and outcomes as several agents report them, in hooks and transcripts.
import { inputContent, isMcpFileTool, mcpServerOf, outputContent } from './common.ts';
import type { Adapter, Attributes, Event, Json, Status } from './contract.ts';
import { object, prose, text, time, word } from './values.ts';

export type Call = Omit<Event, 'phase'> & { name: string };

export interface Result {
  output: unknown;
  errorType?: string;
  exitCode?: number;
  lines?: Attributes;
  /** The command runs on in the background, under this id. */
  shell?: string;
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

export const isFileTool = (name: string): boolean => FILE_TOOL.test(name) || isMcpFileTool(name.toLowerCase());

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
