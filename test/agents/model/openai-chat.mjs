// OpenAI Chat Completions API.
import { piecesOf, textOf } from './text.mjs';

export const idPrefixes = { reply: 'chatcmpl', tool: 'call' };
export const countsNotReported = { cacheWrite: 0 };
export const serves = (path) => path === '/v1/chat/completions';

export const parse = ({ body }) => ({
  model: body.model,
  stream: body.stream,
  // Grok Build asks for a title by forcing a call.
  purpose: body.tools?.length && !body.tool_choice?.function ? 'agent' : 'side',
  userTexts: body.messages.filter(({ role }) => role === 'user').map(({ content }) => textOf(content)),
  toolResults: body.messages.filter(({ role }) => role === 'tool').map((m) => [m.tool_call_id, textOf(m.content)]),
});

export const errorBody = (status) => ({
  error: { message: `Scripted failure ${status}`, type: 'mock_error', code: String(status) },
});

export function wholeBody({ id, model, text = null, tools, usage }) {
  const calls = tools.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: 'assistant', content: text, ...(calls.length && { tool_calls: calls }) };
  return {
    id,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [{ index: 0, message, finish_reason: calls.length ? 'tool_calls' : 'stop' }],
    usage: {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cacheRead },
      completion_tokens: usage.output,
      completion_tokens_details: { reasoning_tokens: usage.reasoning },
      total_tokens: usage.input + usage.output,
    },
  };
}

export function events(reply) {
  const { choices, usage, ...head } = wholeBody(reply);
  const [{ message, finish_reason }] = choices;
  const chunk = (fields) => ({ data: { ...head, object: 'chat.completion.chunk', ...fields }, pauseMs: 20 });
  const change = (delta, reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason: reason }] });
  return [
    change({ role: 'assistant', content: '' }),
    ...piecesOf(message.content).map((content) => change({ content })),
    ...(message.tool_calls ?? []).map((call) => change({ tool_calls: [call] })),
    change({}, finish_reason),
    chunk({ choices: [], usage }),
    { data: '[DONE]' },
  ];
}
