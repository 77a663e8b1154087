// What Claude Code's hooks and transcripts both say about tool calls and the subagents that they spawn.
import { inputContent, isMcpFileTool, mcpServerOf, outputContent } from '../common.ts';
import type { Attributes, Event, Json, Place } from '../contract.ts';
import { list, object, text, word } from '../values.ts';

const FILE_TOOLS = ['read', 'write', 'edit', 'multiedit', 'notebookread', 'notebookedit'];
const NUMBERED_ID = /(^|[_:.-])\d{1,4}$/;

export function isFileTool(name: string): boolean {
  return FILE_TOOLS.includes(name.toLowerCase()) || isMcpFileTool(name);
}

/** Some models number their calls within each reply, so subagents that run side by side would share an id. */
export function callIds(callId: string | undefined, agent: string | undefined): Pick<Event, 'id' | 'callId'> {
  return callId && agent && NUMBERED_ID.test(callId) ? { id: `${agent} ${callId}`, callId } : { id: callId };
}

/** Some hooks have no call id, and the transcript lacks the input's defaults, so calls also pair by their subject. */
export function callOf(name: string, rawInput: unknown, place: Place): Omit<Event, 'phase'> {
  const input = object(rawInput);
  return {
    type: 'tool',
    ...place,
    name,
    match: [
      name,
      input.command ?? input.file_path ?? input.notebook_path ?? input.url ?? input.pattern ?? input.prompt,
    ],
    mcpServer: mcpServerOf(name),
    skill: name === 'Skill' ? word(input.skill) : undefined,
    content: inputContent(isFileTool(name), rawInput),
  };
}

function changedLines({ type, content, structuredPatch }: Json): Attributes | undefined {
  if (!Array.isArray(structuredPatch)) return undefined;
  const patch = structuredPatch.flatMap((hunk) => list(object(hunk).lines));
  const marked = (sign: string): number => patch.filter((line) => text(line)?.startsWith(sign)).length;
  // A new file has an empty patch.
  const created = type === 'create' ? text(content)?.replace(/\n$/, '').split('\n').length : undefined;
  return { 'coding_agent.lines.added': created ?? marked('+'), 'coding_agent.lines.removed': marked('-') };
}

/** The id of the task that a command goes on as. A subagent's rows have only the text. */
export function backgroundTaskOf(result: Json, output: unknown): string | undefined {
  return word(result.backgroundTaskId) ?? /^Command running in background with ID: (\w+)/.exec(text(output) ?? '')?.[1];
}

/** `result` is the tool's structured result, and `output` what is shown of it. */
export function outcomeOf(mayHoldFile: boolean, result: Json, output: unknown, errorType?: string): Partial<Event> {
  const code = errorType && /^Exit code (-?\d{1,10})\b/.exec(text(output) ?? '')?.[1];
  return {
    status: errorType ? 'error' : 'ok',
    errorType,
    exitCode: code ? Number(code) : undefined,
    background: backgroundTaskOf(result, output) ? true : undefined,
    // A workflow's agents have their files in a folder of this name.
    link: result.transcriptDir ? word(result.runId) : undefined,
    attributes: changedLines(result),
    content: outputContent(mayHoldFile, output, errorType),
  };
}

/** The subagent that a call's result names. */
export function spawnedIn(result: Json, callId: string | undefined, place: Place): Event[] {
  const id = word(result.agentId);
  const isLaunch = id && text(result.prompt);
  return isLaunch
    ? [{ ...place, type: 'subagent', phase: 'update', id, spawnedBy: callId, content: { prompt: result.prompt } }]
    : [];
}
