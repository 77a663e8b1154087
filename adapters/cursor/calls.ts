// Cursor's hooks about tool calls.
import { exitCodeIn, isFileTool } from '../calls.ts';
import { inputContent, outputContent, skillIn } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { amount, flag, isObject, object, text, unwrap, word } from '../values.ts';
import { idLine, parentOf } from './ids.ts';

export const SPAWNING_TOOLS = ['Task', 'Subagent', 'mcp_task'];
const FILE_RECEIPT = ['file_path', 'content_length', 'success'];

// The specific hooks have no call id on older builds, so they find their call by what it acted on.
export function subjectOf(name: string, input: Json): unknown {
  return [name, name.startsWith('MCP:') ? input : (input.command ?? input.file_path)];
}

export function tool(payload: Json, phase: 'start' | 'end', result: Partial<Event> = {}): Event[] {
  const name = text(payload.tool_name) ?? 'Unknown tool';
  const id = idLine(payload.tool_use_id);
  const rawInput = unwrap(payload.tool_input);
  const input = object(rawInput);
  const common = { ...parentOf(payload), ...result, phase, durationMs: amount(payload.duration) };
  if (id && SPAWNING_TOOLS.includes(name)) {
    const launched = input.run_in_background === true && result.status !== 'error';
    const content = { prompt: input.prompt, toolInput: { ...input, prompt: undefined }, ...result.content };
    const call: Event = {
      ...common,
      type: 'subagent',
      id,
      name: text(input.subagent_type),
      match: input.prompt,
      content,
    };
    return [launched ? { ...call, phase: 'start', status: undefined, durationMs: undefined } : call];
  }
  // With no id, only the duration tells a call that was made again from a hook that was, and a start has none.
  if (!id && phase === 'start') return [];
  const match = subjectOf(name, input);
  return [
    {
      ...common,
      type: 'tool',
      // An edit is a Read and a Write with one id, and an attached image is a Write with none.
      id: `${id ?? common.turn ?? ''}\x1f${name}`,
      distinct: id ? undefined : [common.durationMs, rawInput],
      callId: id ?? '',
      match,
      name,
      skill: name === 'Read' ? skillIn(input.file_path, 'path') : skillIn(input.command, 'command'),
      details: { ...result.details, 'tool.provider_call_id': idLine(payload.tool_use_id, 1) },
      content: { ...inputContent(isFileTool(name), rawInput), ...result.content },
    },
  ];
}

// An MCP call that failed still arrives on postToolUse.
function mcpFailure(output: Json): string | undefined {
  if (output.rejected || output.permissionDenied) return 'permission_denied';
  return output.isError || output.error ? 'error' : undefined;
}

export function postToolUse(payload: Json): Event[] {
  const name = text(payload.tool_name) ?? '';
  const output = unwrap(payload.tool_output);
  const { exitCode } = object(output);
  const code = name === 'Shell' && Number.isInteger(exitCode) ? (exitCode as number) : undefined;
  const errorType = name.startsWith('MCP:') ? mcpFailure(object(output)) : code ? 'error' : undefined;
  // A file tool's output is normally a path and a size. Anything more may be the file itself.
  const mayHoldFile =
    isFileTool(name) && !(isObject(output) && Object.keys(output).every((key) => FILE_RECEIPT.includes(key)));
  const content = outputContent(mayHoldFile, output);
  return tool(payload, 'end', { status: errorType ? 'error' : 'ok', errorType, exitCode: code, content });
}

export function postToolUseFailure(payload: Json): Event[] {
  const failureType = word(payload.failure_type) ?? 'error';
  const name = text(payload.tool_name) ?? '';
  // The message is the command's output. Only one that printed nothing has its code there.
  const exitCode = exitCodeIn(text(payload.error_message), /^Command failed with exit code (-?\d{1,10})$/);
  return tool(payload, 'end', {
    status: 'error',
    exitCode: name === 'Shell' ? exitCode : undefined,
    errorType: payload.is_interrupt === true ? 'interrupted' : failureType,
    details: { 'tool.failure_type': failureType, 'tool.is_interrupt': flag(payload.is_interrupt) },
    content: outputContent(isFileTool(name), payload.error_message, true),
  });
}

function toolNote(payload: Json, name: string, input: Json, facts: Partial<Event>): Event[] {
  return [{ ...parentOf(payload), ...facts, type: 'tool', phase: 'note', match: subjectOf(name, input) }];
}

/** The edits name no path, so their file's stands as the folder that decides whether they are kept. */
export function editNote(payload: Json): Event[] {
  const folder = text(payload.file_path);
  return toolNote(payload, 'Write', payload, { folder, content: { fileOutput: payload.edits } });
}

export function shellNote(payload: Json): Event[] {
  return toolNote(payload, 'Shell', payload, { details: { 'tool.sandbox': flag(payload.sandbox) } });
}

export function mcpNote(payload: Json): Event[] {
  const input = object(unwrap(payload.tool_input));
  return toolNote(payload, `MCP:${text(payload.tool_name)}`, input, { mcpServer: text(payload.mcp_server_name) });
}
