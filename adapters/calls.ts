// What the hooks and transcripts of Gemini CLI, Qwen Code and Copilot CLI all say about prompts and tool calls.
import { inputContent, isMcpFileTool, mcpServerOf, outputContent } from './common.ts';
import type { Adapter, Event } from './contract.ts';
import { object, prose, text, time, word } from './values.ts';

export type Call = Omit<Event, 'phase'> & { name: string };

export interface Result {
  output: unknown;
  errorType?: string;
  exitCode?: number;
}

const FILE_TOOLS = ['view', 'create', 'edit', 'replace', 'insert', 'apply_patch'];
const TRAILER_CHARS = 2000;

function isFileTool(name: string): boolean {
  return (
    FILE_TOOLS.includes(name) || name.startsWith('str_replace') || name.startsWith('notebook_') || isMcpFileTool(name)
  );
}

/** Gives each event its payload's time, which is the same for every delivery of it. */
export function timed(hooks: Adapter['hooks']): Adapter['hooks'] {
  for (const [name, read] of Object.entries(hooks)) {
    hooks[name] = (payload) => read(payload).map((event) => ({ ...event, at: time(payload.timestamp) }));
  }
  return hooks;
}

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

export function ended(call: Call, { output, errorType, exitCode }: Result): Event {
  const failure = errorType ?? (exitCode ? 'error' : undefined);
  const content = { ...call.content, ...outputContent(isFileTool(call.name), prose(output) ?? output, failure) };
  return { ...call, phase: 'end', status: failure ? 'error' : 'ok', errorType: failure, exitCode, content };
}

/** Gemini CLI and Qwen Code tell how a command ended only in lines after its output, which `display` holds alone. */
export function shellResult(name: string, output: unknown, display?: unknown): Result {
  const all = name === 'run_shell_command' && prose(output);
  if (!all) return { output };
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
