// OpenAI Responses API. A tool whose input is a string goes out as a freeform (custom) call.
import { textOf } from './text.mjs';

export const idPrefixes = { reply: 'resp', tool: 'call' };
export const countsNotReported = {};
export const serves = (path) => path === '/v1/responses';

function purposeOf(body, headers) {
  const metadata = body.client_metadata?.['x-codex-turn-metadata'] ?? headers['x-codex-turn-metadata'] ?? '{}';
  if (JSON.parse(metadata).request_kind === 'compaction') return 'compaction';
  if (headers['x-openai-subagent'] === 'guardian') return 'approval';
  return body.text?.format ? 'side' : 'agent';
}

export const parse = ({ headers, body }) => ({
  model: body.model,
  stream: body.stream,
  purpose: purposeOf(body, headers),
  fixedReply: purposeOf(body, headers) === 'approval' && '{"outcome":"allow"}',
  userTexts: body.input
    .filter((item) => item.role === 'user' || item.type === 'agent_message')
    .flatMap((item) => item.content.map((part) => part.text ?? part.encrypted_content ?? '')),
  toolResults: body.input.filter((item) => item.type?.endsWith('_output')).map((i) => [i.call_id, textOf(i.output)]),
});

export const errorBody = (status) => ({ error: { type: 'mock_error', message: `Scripted failure ${status}` } });

function outputItems({ id, text, tools }) {
  const calls = tools.map(({ id: call_id, name, namespace, input }) =>
    typeof input === 'string'
      ? { type: 'custom_tool_call', id: `ctc_${call_id}`, call_id, name, namespace, input }
      : { type: 'function_call', id: `fc_${call_id}`, call_id, name, namespace, arguments: JSON.stringify(input) },
  );
  const message = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  return text ? [message, ...calls] : calls;
}

export function wholeBody(reply) {
  const { input, output, cacheRead, cacheWrite, reasoning } = reply.usage;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + output,
  };
  return { id: reply.id, status: 'completed', output: outputItems(reply), usage };
}

export function events(reply) {
  const event = (type, data) => ({ name: type, data: { type, ...data } });
  const { output, ...response } = wholeBody(reply);
  return [
    event('response.created', { response: { id: reply.id } }),
    ...output.flatMap((item, output_index) => [
      event('response.output_item.added', { output_index, item }),
      event('response.output_item.done', { output_index, item }),
    ]),
    event('response.completed', { response }),
  ];
}
