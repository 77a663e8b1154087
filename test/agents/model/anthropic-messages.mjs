// Anthropic Messages API. A step may set `sentId`, to send in place of its own, and `advice`, an advisor's usage.
import { textOf } from './text.mjs';

const COMPACTION_PROMPT = /summary of the conversation|<summary>[^]*<\/analysis>|<\/analysis>[^]*<summary>/;

export const idPrefixes = { reply: 'msg', tool: 'toolu' };
export const countsNotReported = { reasoning: 0 };
export const serves = (path) => path === '/v1/messages';

function purposeOf(body, lastText = '') {
  if (COMPACTION_PROMPT.test(lastText)) return 'compaction';
  return body.tools?.length && !lastText.includes('SUGGESTION MODE') ? 'agent' : 'side';
}

export function parse({ body }) {
  const blocks = body.messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content));
  const userTexts = blocks.filter(({ type }) => type === 'text').map(({ text }) => text);
  return {
    model: body.model,
    stream: body.stream,
    purpose: purposeOf(body, userTexts.at(-1)),
    userTexts,
    toolResults: blocks.filter(({ type }) => type === 'tool_result').map((b) => [b.tool_use_id, textOf(b.content)]),
  };
}

export const errorBody = (status) => ({
  type: 'error',
  error: { type: status === 429 ? 'rate_limit_error' : 'api_error', message: `Scripted failure ${status}` },
});

export const wholeBody = ({ id, sentId = id, model, text, tools, usage }) => ({
  id: sentId,
  type: 'message',
  role: 'assistant',
  model,
  content: [
    ...(text ? [{ type: 'text', text }] : []),
    ...tools.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })),
  ],
  stop_reason: tools.length ? 'tool_use' : 'end_turn',
  stop_sequence: null,
  usage: {
    input_tokens: usage.input - usage.cacheRead - usage.cacheWrite,
    output_tokens: usage.output,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
  },
});

// Each block as [opening form, ...deltas].
const streamedBlocks = ({ thinking, text, tools }) =>
  [
    thinking && [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature: 'bW9jaw==' },
    ],
    text && [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
    ...tools.map(({ id, name, input }) => [
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]),
  ].filter(Boolean);

export function events(reply) {
  const event = (type, data, pauseMs) => ({ name: type, data: { type, ...data }, pauseMs });
  const { usage, stop_reason, ...message } = wholeBody(reply);
  return [
    // As in the real API, the output count is final only in message_delta.
    event('message_start', {
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    }),
    ...streamedBlocks(reply).flatMap(([content_block, ...deltas], index) => [
      event('content_block_start', { index, content_block }),
      ...deltas.map((delta) => event('content_block_delta', { index, delta })),
      event('content_block_stop', { index }, reply.blockGapMs ?? 20),
    ]),
    event('message_delta', {
      delta: { stop_reason, stop_sequence: null },
      usage: {
        output_tokens: usage.output_tokens,
        ...(reply.advice && {
          iterations: [
            { type: 'message', ...usage },
            { type: 'advisor_message', ...reply.advice },
          ],
        }),
      },
    }),
    event('message_stop'),
  ];
}
