// Grok Build's tool calls, which have one shape in its hooks and in its transcript.
import type { Call } from '../calls.ts';
import { inputContent, isMcpFileTool, outputContent } from '../common.ts';
import type { Event, Json } from '../contract.ts';
import { count, object, text } from '../values.ts';

/** A result that is not a command's has its kind as a key, such as FileNotFound or NoMatchesFound. */
const FAILURE_KEY = /^(?=[A-Z])\w{0,40}(Error|NotFound|MatchesFound|Denied|Invalid|TooL(arge|ong)|Directory|Exists)/;

const holdsFile = (name: string): boolean =>
  /^(write|search_replace|apply_patch)$|^hashline_/.test(name) || isMcpFileTool(name);

export function callOf(id: unknown, given: unknown, args: unknown): Call {
  // MCP tools are reached through use_tool, and named SERVER__TOOL.
  const { tool_name, tool_input } = given === 'use_tool' || String(given).includes('__') ? object(args) : {};
  const name = text(tool_name ?? given) ?? 'Unknown tool';
  return {
    type: 'tool',
    id: text(id),
    name,
    mcpServer: /^(.+?)__./.exec(name)?.[1],
    // What read_file is given is only a place in a file.
    content: inputContent(name !== 'read_file' && holdsFile(name), tool_name ? tool_input : args),
  };
}

export function callEnd(call: Call, result: Json, output: unknown, failure?: string): Event {
  const exitCode = count(result.exit_code);
  const hasFailed = exitCode || result.signal || Object.keys(result).some((key) => FAILURE_KEY.test(key));
  const errorType = result.timed_out === true ? 'timeout' : (failure ?? (hasFailed ? 'error' : undefined));
  return {
    ...call,
    phase: 'end',
    status: errorType ? 'error' : 'ok',
    errorType,
    exitCode,
    link: text(result.subagent_id),
    content: { ...call.content, ...outputContent(holdsFile(call.name), output, errorType) },
  };
}
