// Grok Build's tool calls, which have one shape in its hooks and in its transcript.
import { ended, isFileTool, type Call } from '../calls.ts';
import { inputContent, skillIn } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { count, isObject, object, text } from '../values.ts';

/** A result that is not a command's has its kind as a key, such as FileNotFound or NoMatchesFound. */
const FAILURE_KEY = /^(?=[A-Z])\w{0,40}(Error|NotFound|MatchesFound|Denied|Invalid|TooL(arge|ong)|Directory|Exists)/;

export function callOf(id: unknown, given: unknown, args: unknown): Call {
  // MCP tools are reached through use_tool, and named SERVER__TOOL.
  const { tool_name, tool_input } = given === 'use_tool' || String(given).includes('__') ? object(args) : {};
  const name = text(tool_name ?? given) ?? 'Unknown tool';
  // What read_file is given is only a place in a file.
  const isRead = name === 'read_file';
  return {
    type: 'tool',
    id: text(id),
    name,
    mcpServer: /^(.+?)__./.exec(name)?.[1],
    skill: isRead ? skillIn(object(args).target_file, 'path') : undefined,
    content: inputContent(!isRead && isFileTool(name), tool_name ? tool_input : args),
  };
}

/** What the model is shown. Commands and searches also give their output as a list of bytes, which redaction cannot read. */
function outputOf(result: Json): unknown {
  if (Array.isArray(result.stdout)) return Buffer.from(result.stdout).toString();
  const { tool_output_for_prompt: receipt, content } = Object.values(result).find(isObject) ?? {};
  return result.output_for_prompt ?? receipt ?? content ?? result.summary ?? result.text ?? result;
}

/** The id of a command that runs on. One that takes over 15 seconds is moved to the background unasked. */
export const taskOf = ({ type, task_id }: Json): string | undefined =>
  type === 'BackgroundTaskStarted' ? text(task_id) : undefined;

/** A hook's result is cut to a string above 128 KB, and then only the transcript has it. */
export function callEnd(call: Call, given: unknown, message: unknown, failure?: string): Event {
  const result = object(given);
  // A search that finds nothing exits with 1.
  const exitCode = result.type === 'GrepSearch' && Number(result.exit_code) < 2 ? undefined : count(result.exit_code);
  const hasFailed = result.signal || result.is_error || Object.keys(result).some((key) => FAILURE_KEY.test(key));
  const errorType = result.timed_out === true ? 'timeout' : (failure ?? (hasFailed ? 'error' : undefined));
  const output = isObject(given) ? outputOf(given) : message;
  return { ...ended(call, { output, errorType, exitCode, shell: taskOf(result) }), link: text(result.subagent_id) };
}
