// What Claude Code's hooks and transcripts both say about tool calls and subagents.
import { inputContent, isMcpFileTool, mcpServerOf, outputContent } from '../common.ts';
import type { Event, Json, Place, TranscriptFile } from '../contract.ts';
import { object, text, word } from '../values.ts';

const FILE_TOOLS = ['read', 'write', 'edit', 'multiedit', 'notebookread', 'notebookedit'];
const TASK_NOTICE = '<task-notification>';

export function isFileTool(name: string): boolean {
  return FILE_TOOLS.includes(name.toLowerCase()) || isMcpFileTool(name);
}

/** PermissionRequest has no call id, and the transcript lacks the input's defaults, so calls pair by their subject. */
export function callOf(name: string, rawInput: unknown, place: Place): Omit<Event, 'phase'> {
  const input = object(rawInput);
  return {
    type: 'tool',
    ...place,
    name,
    match: [name, place.agent, input.command ?? input.file_path ?? input.notebook_path ?? input.url],
    mcpServer: mcpServerOf(name),
    skill: name === 'Skill' ? word(input.skill) : undefined,
    content: inputContent(isFileTool(name), rawInput),
  };
}

export function outcomeOf(mayHoldFile: boolean, output: unknown, errorType?: string): Partial<Event> {
  const code = errorType && /^Exit code (-?\d{1,10})\b/.exec(text(output) ?? '')?.[1];
  return {
    status: errorType ? 'error' : 'ok',
    errorType,
    exitCode: code ? Number(code) : undefined,
    content: outputContent(mayHoldFile, output, errorType),
  };
}

/** The notice of a background task's end holds its reply and a path, and neither is a prompt. */
export function promptOf(said: unknown): unknown {
  return text(said)?.startsWith(TASK_NOTICE) ? TASK_NOTICE : said;
}

/** The subagent that a call's result names. */
export function spawnedIn(result: Json, callId: string | undefined, place: Place): Event[] {
  const id = word(result.agentId);
  const isLaunch = id && text(result.prompt);
  return isLaunch
    ? [{ ...place, type: 'subagent', phase: 'update', id, spawnedBy: callId, content: { prompt: result.prompt } }]
    : [];
}

/** `transcript` is the session's own, or that of any of its subagents. */
export function subagentFiles(transcript: string, agent: string): TranscriptFile[] {
  const base = `${transcript.replace(/([\\/]subagents[\\/]agent-[^\\/]*)?\.jsonl$/, '')}/subagents/agent-${agent}`;
  return [
    { path: `${base}.meta.json`, agent, whole: true },
    { path: `${base}.jsonl`, agent },
  ];
}
