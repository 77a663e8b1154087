// What Claude Code's hooks and transcripts both say about tool calls and the subagents that they spawn.
import { inputContent, isMcpFileTool, mcpServerOf, outputContent } from '../common.ts';
import type { Attributes, Event, Json, Place } from '../contract.ts';
import { countMarked, lineCounts, linesIn } from '../counts.ts';
import { list, object, text, word } from '../values.ts';

const FILE_TOOLS = ['read', 'write', 'edit', 'multiedit', 'notebookread', 'notebookedit'];
const NUMBERED_ID = /(^|[_:.-])\d{1,4}$/;

export function isFileTool(name: string): boolean {
  return FILE_TOOLS.includes(name.toLowerCase()) || isMcpFileTool(name);
}

/** Some models number their calls within each reply, so subagents that run side by side would share an id. */
export function uniqueCallId(callId: string | undefined, agent: string | undefined): string | undefined {
  return callId && agent && NUMBERED_ID.test(callId) ? `${agent} ${callId}` : callId;
}

/** Some hooks have no call id, and the transcript lacks the input's defaults, so calls also pair by their subject. */
export function callStart(
  givenName: unknown,
  givenId: unknown,
  input: unknown,
  { turn, agent }: Place,
): Event & { name: string } {
  const name = text(givenName) ?? 'Unknown tool';
  const id = uniqueCallId(text(givenId), agent);
  const { command, file_path, notebook_path, url, pattern, prompt, skill } = object(input);
  return {
    type: 'tool',
    phase: 'start',
    id,
    callId: id === givenId ? undefined : text(givenId),
    turn,
    agent,
    name,
    match: [name, command ?? file_path ?? notebook_path ?? url ?? pattern ?? prompt],
    mcpServer: mcpServerOf(name),
    skill: name === 'Skill' ? word(skill) : undefined,
    content: inputContent(isFileTool(name), input),
  };
}

function changedLines({ type, content, structuredPatch }: Json): Attributes | undefined {
  if (!Array.isArray(structuredPatch)) return undefined;
  const patch = structuredPatch.flatMap((hunk) => list(object(hunk).lines));
  // A new file has an empty patch.
  const added = type === 'create' && text(content) ? linesIn(content).length : countMarked(patch, '+');
  return lineCounts(added, countMarked(patch, '-'));
}

/** The id of the task that a command goes on as. A subagent's rows have only the text. */
export function backgroundTaskOf(result: Json, output: unknown): string | undefined {
  return word(result.backgroundTaskId) ?? /^Command running in background with ID: (\w+)/.exec(text(output) ?? '')?.[1];
}

/** `result` is the tool's structured result, and `output` what is shown of it. */
export function callEnd(mayHoldFile: boolean, result: Json, output: unknown, errorType?: string): Event {
  const code = errorType && /^Exit code (-?\d{1,10})\b/.exec(text(output) ?? '')?.[1];
  return {
    type: 'tool',
    phase: 'end',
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
  if (!id || !text(result.prompt)) return [];
  return [{ type: 'subagent', phase: 'update', id, ...place, spawnedBy: callId, content: { prompt: result.prompt } }];
}
