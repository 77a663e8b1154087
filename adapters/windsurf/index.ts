// Windsurf's Cascade hooks. They have no call id, and never say how a call or a turn went.
import { inputContent, isMcpFileTool, outputContent, skillIn } from '../common.ts';
import type { Adapter, Event, Json } from '../contract.ts';
import { object, text, texts, time } from '../values.ts';
import { setup, TOOLS } from './setup.ts';

function turn(payload: Json, phase: Event['phase'], content: Event['content']): Event[] {
  // A label for display, such as "Claude Sonnet 4".
  const model = payload.model_name === 'Unknown' ? undefined : text(payload.model_name);
  return [{ type: 'turn', phase, id: text(payload.execution_id), at: time(payload.timestamp), model, content }];
}

function call(payload: Json, tool: string, phase: Event['phase']): Event[] {
  const { mcp_result: result, ...info } = object(payload.tool_info);
  const isMcp = tool === 'mcp_tool_use';
  const name = isMcp ? text(info.mcp_tool_name) : tool;
  const input = isMcp ? info.mcp_tool_arguments : info;
  const holdsFile = isMcp ? isMcpFileTool(name ?? '') : tool !== 'run_command';
  return [
    {
      type: 'tool',
      phase,
      name,
      turn: text(payload.execution_id),
      at: time(payload.timestamp),
      match: [tool, payload.execution_id, info],
      distinct: [result],
      mcpServer: text(info.mcp_server_name),
      skill: tool === 'read_code' ? skillIn(info.file_path, 'path') : skillIn(info.command_line, 'command'),
      content: { ...inputContent(holdsFile, input), ...outputContent(holdsFile, result) },
    },
  ];
}

/** No payload names the workspace. Hooks run in its root, but with several open that can be another one's. */
function foldersOf(payload: Json): string[] {
  const { cwd, file_path: file, edits } = object(payload.tool_info);
  // A file that is only read may lie anywhere.
  return texts(process.cwd(), cwd, edits && text(file)?.replace(/[\\/][^\\/]*$/, ''));
}

const hooks: Adapter['hooks'] = {
  pre_user_prompt: (payload) => turn(payload, 'start', { prompt: object(payload.tool_info).user_prompt }),
  post_cascade_response: (payload) => turn(payload, 'end', { response: object(payload.tool_info).response }),
};
for (const tool of TOOLS) {
  hooks[`pre_${tool}`] = (payload) => call(payload, tool, 'start');
  hooks[`post_${tool}`] = (payload) => call(payload, tool, 'end');
}

const windsurf: Adapter = {
  name: 'windsurf',
  title: 'Windsurf',
  prefix: 'windsurf',
  answer: '',
  eventField: 'agent_action_name',
  hooks,
  envelope: (payload) => ({ session: text(payload.trajectory_id), folders: foldersOf(payload) }),
  setup,
};

export default windsurf;
