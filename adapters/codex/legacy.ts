// The "legacy" history mode, which was the only one up to 0.146, has a row type of its own for each kind of item.
import type { Json } from '../contract.ts';
import { object } from '../values.ts';

function mcpCall({ call_id: id, invocation, duration, result }: Json): Json {
  const { Ok: answer, Err: message } = object(result);
  const status = answer && !object(answer).isError ? 'completed' : 'failed';
  return { ...object(invocation), type: 'McpToolCall', id, duration, status, result: answer, error: { message } };
}

/** The item that an `event_msg` row stands for in either mode, if any. */
export function itemIn(payload: Json): Json | undefined {
  const { type, call_id: id } = payload;
  switch (type) {
    case 'item_completed':
      return object(payload.item);
    case 'user_message':
      // 0.34 also has kinds for instructions and the environment.
      return (payload.kind ?? 'plain') === 'plain' ? { type: 'UserMessage', content: payload.message } : undefined;
    case 'exec_command_end':
      return { id, ...payload, type: 'CommandExecution' };
    case 'patch_apply_end':
      return { id, status: payload.success ? 'completed' : 'failed', ...payload, type: 'FileChange' };
    case 'mcp_tool_call_end':
      return mcpCall(payload);
    case 'sub_agent_activity':
      return { id: payload.event_id, ...payload, type: 'SubAgentActivity' };
    case 'context_compacted':
      return { type: 'ContextCompaction' };
    case 'entered_review_mode':
      return { type: 'EnteredReviewMode' };
    default:
      return undefined;
  }
}
