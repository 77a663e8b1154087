// Our requests against what each backend's source says that it reads. No test here reaches a real account.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { describe, test } from 'node:test';
import { encodeJson } from '../../../lib/delivery/otlp.ts';
import { findDestination } from '../../../lib/destinations/index.ts';
import {
  assertHas,
  HTTP_DESTINATIONS,
  KEY,
  machineFor,
  machineForAll,
  replay,
  sendRows,
  sendTurn,
} from '../../support/backends.mjs';
import { claudeSession } from '../../support/claude-code.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { write } from '../../support/machine.mjs';
import { current, spansIn } from '../../support/receiver.mjs';
import { keepSendersAway } from '../../support/state.mjs';
import { assertTrees, ofScope, parentOf, sumOf } from '../../support/traces.mjs';

const chat = cursorSession();
const LABELS = {
  FI_HOOK_USER_ID: 'ada',
  FI_HOOK_TAGS: '["red", "blue"]',
  FI_HOOK_METADATA: 'team=core',
  FI_HOOK_ENVIRONMENT: 'Prod.EU',
  FI_HOOK_RELEASE: '1.2',
};
const MODEL = { model_id: 'gpt-5', model_params: [{ id: 'effort', value: 'high' }] };
const TOKENS = { input_tokens: 1000, output_tokens: 50, cache_read_tokens: 700, cache_write_tokens: 200 };
const EDIT = { tool_name: 'Write', tool_input: { file_path: '/p/a.js' } };
/** Every piece of content holds the word "said". */
const FULL_TURN = [
  chat.row('beforeSubmitPrompt', 'turn', { ...MODEL, prompt: `said-prompt ${KEY}` }),
  chat.row('afterAgentThought', 'turn', { ...MODEL, text: 'said-thinking', duration_ms: 1 }),
  chat.tool('turn', 'shell', { tool_input: { command: 'said-input' }, tool_output: 'said-output' }),
  chat.tool('turn', 'read', { tool_name: 'Read', tool_input: { file_path: '/p/.cursor/skills/deploy/SKILL.md' } }),
  chat.row('afterFileEdit', 'turn', { file_path: '/p/a.js', edits: [{ old_string: 'a', new_string: 'said-hunk' }] }),
  chat.tool('turn', 'edit', EDIT),
  chat.row('afterMCPExecution', 'turn', { tool_name: 'find', tool_input: {}, mcp_server_name: 'docs' }),
  chat.row('postToolUseFailure', 'turn', {
    tool_name: 'MCP:find',
    tool_use_id: 'mcp',
    tool_input: {},
    error_message: 'said-error',
  }),
  chat.row('afterAgentResponse', 'turn', { ...MODEL, ...TOKENS, text: 'said-reply' }),
  chat.stop('turn', { ...MODEL, ...TOKENS }),
];

const assertHasBelow = (prefix) => (attributes, expected) =>
  assertHas(attributes, Object.fromEntries(Object.entries(expected).map(([key, value]) => [prefix + key, value])));
const assertLangfuse = assertHasBelow('langfuse.observation.');
const assertTrulens = assertHasBelow('ai.observability.');
const messagesOf = (attributes, side) => JSON.parse(attributes[`gen_ai.${side}.messages`]);
const eventsOf = ({ events = [] }) =>
  events.map(({ name, attributes }) => [name, ...attributes.map(({ key, value }) => `${key}=${value.stringValue}`)]);

/** What one destination got. `span` and `of` find a span and its attributes by our own name for it. */
function sentTo(machine, name) {
  const spans = current(machine.bodiesFor(name).flatMap(spansIn));
  const span = (own) => spans.find((one) => (one.attributes['coding_agent.name'] ?? one.name) === own);
  return { spans, span, of: (own) => span(own).attributes, request: machine.receivers[name].requests[0] };
}

describe('dialects', { concurrency: 3 }, () => {
  test('a Cursor turn', async (t) => {
    const machine = await machineForAll(t, { FI_HOOK_CAPTURE_CONTENT: '1', ...LABELS });
    assert.equal((await sendRows(keepSendersAway(machine), FULL_TURN)).code, 0);

    await t.test('each gets all the content, no key, and only its own attributes', () => {
      const owners = { 'fi.': 'futureagi', 'langfuse.': 'langfuse', 'ai.observability.': 'snowflake' };
      assert.ok(!(machine.bodies().join() + machine.disk()).includes(KEY));
      for (const name of HTTP_DESTINATIONS) {
        assertTrees(sentTo(machine, name).spans);
        const text = machine.receivers[name].requests.map(({ body }) => body).join();
        for (const piece of JSON.stringify(FULL_TURN).match(/said-\w+/g)) assert.ok(text.includes(piece), piece);
        for (const [prefix, owner] of Object.entries(owners)) {
          assert.equal(
            machine.bodiesFor(name).join().includes(`"key":"${prefix}`),
            name === owner,
            `${prefix} ${name}`,
          );
        }
      }
    });

    await t.test('otlp', () => {
      const { spans, span, of } = sentTo(machine, 'otlp');
      assertHas(spans[0].resource, { 'service.version': '1.2', 'deployment.environment.name': 'Prod.EU' });
      assert.deepEqual(
        ['Cursor turn', 'Agent response', 'Shell'].map((name) => span(name).name),
        ['invoke_agent cursor', 'chat gpt-5', 'execute_tool Shell'],
      );
      assertHas(of('Cursor turn'), {
        'gen_ai.operation.name': 'invoke_agent',
        'gen_ai.agent.name': 'cursor',
        'gen_ai.input.messages': '[{"role":"user","parts":[{"type":"text","content":"said-prompt [REDACTED]"}]}]',
        'gen_ai.output.messages':
          '[{"role":"assistant","parts":[{"type":"text","content":"said-reply"}],"finish_reason":"stop"}]',
        'output.value': 'said-reply',
        'gen_ai.usage.input_tokens': undefined,
        'user.id': 'ada',
        'coding_agent.tags': ['red', 'blue'],
        'coding_agent.metadata.team': 'core',
      });
      assertHas(of('Agent response'), {
        'gen_ai.operation.name': 'chat',
        'gen_ai.request.model': 'gpt-5',
        'gen_ai.provider.name': 'openai',
        'gen_ai.usage.input_tokens': 1000,
        'gen_ai.usage.cache_creation.input_tokens': 200,
      });
      assertHas(of('Shell'), { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.call.result': 'said-output' });
      assert.deepEqual(spans.flatMap(eventsOf), [
        ['exception', 'exception.type=error', 'exception.message=said-error'],
      ]);
    });

    await t.test('langfuse', () => {
      const { spans, request, span, of } = sentTo(machine, 'langfuse');
      assert.equal(request.url, '/api/public/otel/v1/traces');
      assertHas(request.headers, {
        authorization: `Basic ${btoa(`${KEY}:hush-77d1e2b4`)}`,
        'x-langfuse-ingestion-version': '4',
      });
      for (const { attributes } of spans) {
        assertHas(attributes, {
          'session.id': 'chat-1',
          'user.id': 'ada',
          'langfuse.trace.name': 'cursor turn',
          'langfuse.trace.metadata.team': 'core',
          'langfuse.environment': 'prod-eu',
          'langfuse.release': '1.2',
        });
        assert.deepEqual(attributes['langfuse.trace.tags'].slice(0, 3), ['cursor', 'red', 'blue']);
      }
      assert.equal(of('Cursor turn')['langfuse.trace.tags'][3], 'skill:deploy');
      assert.deepEqual([span('Read').name, of('Read')['gen_ai.tool.name']], ['skill:deploy', 'skill:deploy']);
      assertLangfuse(of('Cursor turn'), {
        type: 'agent',
        output: 'said-reply',
        usage_details: undefined,
        'model.name': undefined,
      });
      assertLangfuse(of('Agent thought'), { type: 'generation', output: 'said-thinking', 'model.name': undefined });
      assertLangfuse(of('Agent response'), {
        type: 'generation',
        'model.name': 'gpt-5',
        'model.parameters': '{"effort":"high"}',
        usage_details: '{"input":100,"input_cached_tokens":700,"input_cache_creation":200,"output":50,"total":1050}',
      });
      assertLangfuse(of('Shell'), {
        type: 'tool',
        input: '{"command":"said-input"}',
        output: 'said-output',
        level: undefined,
      });
      assertLangfuse(of('MCP:find'), { level: 'ERROR', status_message: 'said-error' });
      assert.match(of('Write')['langfuse.observation.output'], /said-hunk/);
    });

    await t.test('snowflake and TruLens', () => {
      const { spans, request, span, of } = sentTo(machine, 'snowflake');
      assert.equal(request.url, '/telemetry/v1/traces');
      assertHas(request.headers, { authorization: `Bearer ${KEY}`, 'content-type': 'application/x-protobuf' });
      const md5 = (text) => createHash('md5').update(text).digest('hex');
      for (const { attributes } of spans) {
        assertTrulens(attributes, {
          app_name: 'cursor',
          app_version: '3.24.18',
          app_id: `app_hash_${md5(`app_name:${md5('cursor')},app_version:${md5('3.24.18')},`)}`,
          record_id: 'cursor:chat-1:turn',
          conversation_id: 'chat-1',
          'run.name': 'chat-1',
          input_id: 'turn',
          input_records_count: 1,
        });
      }
      assertTrulens(of('Cursor turn'), { span_type: 'record_root', 'record_root.output': 'said-reply' });
      assertTrulens(of('cursor.agent'), { span_type: 'agent', 'workflow.agent_name': 'cursor' });
      assert.deepEqual(
        spans.filter((one) => parentOf(spans, one) === span('Cursor turn')),
        [span('cursor.agent')],
      );
      assertTrulens(of('Shell'), {
        span_type: 'tool',
        'call.function': 'Shell',
        'call.return': 'said-output',
        'coding_agent.client': 'cursor',
        'coding_agent.native_event': 'postToolUse',
        'coding_agent.editor_version': '3.24.18',
        'coding_agent.diff': undefined,
      });
      assertHas(of('Shell'), { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.call.result': 'said-output' });
      assert.match(of('Write')['ai.observability.coding_agent.diff'], /said-hunk/);
      assertTrulens(of('MCP:find'), { span_type: 'MCP', 'mcp.server_name': 'docs', 'mcp.output_is_error': true });
      assertTrulens(of('Agent response'), {
        span_type: 'generation',
        'cost.model': 'gpt-5',
        'cost.num_prompt_tokens': 1000,
      });
      assertHas(of('Agent response'), {
        'gen_ai.operation.name': 'chat',
        'gen_ai.request.model': 'gpt-5',
        'gen_ai.system': 'openai',
      });
      assert.equal(messagesOf(of('Agent response'), 'output')[0].parts[0].content, 'said-reply');
      assert.deepEqual(
        [sumOf(spans, 'ai.observability.cost.num_tokens'), sumOf(spans, 'gen_ai.usage.input_tokens')],
        [1050, 1000],
      );
    });

    await t.test('introspection gets content only in the keys that it encrypts', () => {
      const { spans, request, span, of } = sentTo(machine, 'introspection');
      assert.equal(request.url, '/v1/traces');
      assertHas(request.headers, { authorization: `Bearer ${KEY}`, 'content-type': 'application/x-protobuf' });
      const inClear = JSON.stringify(spans, (key, value) => (/^gen_ai\.(in|out)put\.messages$/.test(key) ? 0 : value));
      assert.doesNotMatch(inClear, /said|a\.js/);
      assertHas(spans[0].resource, {
        'service.name': 'cursor',
        'introspection.plugin.host': 'cursor',
        'introspection.plugin.host_version': '3.24.18',
      });
      assert.deepEqual([span('Cursor turn').name, span('Shell').name], ['invoke_agent cursor', 'execute_tool Shell']);
      assertHas(of('Cursor turn'), { 'gen_ai.operation.name': 'invoke_agent', 'identity.user.id': 'ada' });
      assert.match(of('Cursor turn')['gen_ai.response.id'], /^\w+$/);
      assert.deepEqual(messagesOf(of('Shell'), 'input')[0].parts[0].arguments, { command: 'said-input' });
      assert.equal(messagesOf(of('MCP:find'), 'output')[0].finish_reason, 'error');
      assert.deepEqual(eventsOf(span('MCP:find')), [['exception', 'exception.type=error']]);
      assert.equal(sumOf(spans, 'gen_ai.usage.input_tokens'), 1000);
    });

    await t.test('futureagi', () => {
      const { span, of } = sentTo(machine, 'futureagi');
      assertHas(of('Cursor turn'), { 'user.id': 'ada', 'tag.tags': ['red', 'blue'], metadata: '{"team":"core"}' });
      assertHas(of('Cursor session'), { 'input.value': 'said-prompt [REDACTED]', 'output.value': 'said-reply' });
      assert.deepEqual(span('MCP:find').status, { code: 2, message: 'said-error' });
    });

    await t.test('show --file reads the same names and tokens in each', async () => {
      for (const name of HTTP_DESTINATIONS) {
        const file = write(path.join(machine.folder, name), machine.bodiesFor(name).join('\n'));
        const { stdout } = await machine.run(['show', '--file', file, 'chat-1']);
        assert.match(stdout, /Cursor turn.*Agent response.*Tokens +1,000 in/s, name);
        assert.doesNotMatch(stdout, /execute_tool|skill:deploy +\d|2,000/, name);
      }
    });
  });

  test("a model call's input, requested calls, cache and speed", async (t) => {
    const machine = await machineForAll(t, { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_MAX_CONTENT_CHARS: '200' });
    const session = claudeSession(keepSendersAway(machine));
    const usage = {
      ...{ input_tokens: 10, output_tokens: 90, cache_creation_input_tokens: 300, cache_read_input_tokens: 0 },
      ...{ cache_creation: { ephemeral_1h_input_tokens: 200 }, speed: 'fast', service_tier: 'priority' },
    };
    const asking = (id, command) => {
      const row = JSON.parse(session.call(id, 'Bash', { command }));
      Object.assign(row.message, { model: 'claude-opus-4-8', usage });
      row.message.content.unshift({ type: 'text', text: 'Looking.' });
      return `${JSON.stringify(row)}\n`;
    };
    await session.begin('turn', 'Count them');
    session.append(asking('short', 'ls') + session.result('turn', 'short', 'three files'));
    session.append(asking('long', `echo ${'word '.repeat(100)}`) + session.result('turn', 'long'));
    await session.stop('turn');
    await machine.flush();
    const [otlp, langfuse, futureagi] = ['otlp', 'langfuse', 'futureagi'].map((name) =>
      ['ask-short', 'ask-long'].map(
        (id) =>
          sentTo(machine, name).spans.find(({ attributes }) => attributes['gen_ai.response.id'] === id).attributes,
      ),
    );

    const requested = { type: 'tool_call', id: 'short', name: 'Bash', arguments: { command: 'ls' } };
    assert.deepEqual(messagesOf(otlp[0], 'output'), [
      { role: 'assistant', parts: [{ type: 'text', content: 'Looking.' }, requested], finish_reason: 'tool_call' },
    ]);
    assertHas(messagesOf(otlp[1], 'output')[0].parts[1], { type: 'tool_call', id: 'long', name: 'Bash' });
    assert.match(messagesOf(otlp[1], 'output')[0].parts[1].arguments, /^\{"command":"echo word.*…$/);
    assert.deepEqual(JSON.parse(langfuse[0]['langfuse.observation.output']), {
      role: 'assistant',
      content: 'Looking.',
      tool_calls: [{ id: 'short', type: 'function', function: { name: 'Bash', arguments: '{"command":"ls"}' } }],
    });
    assertLangfuse(langfuse[0], {
      'model.parameters': '{"speed":"fast","service_tier":"priority"}',
      usage_details:
        '{"input":10,"input_cached_tokens":0,"input_cache_creation":100,"input_cache_creation_1h":200,"output":90,"total":400}',
    });

    assert.deepEqual(
      otlp.map((call) => messagesOf(call, 'input')),
      [
        [{ role: 'user', parts: [{ type: 'text', content: 'Count them' }] }],
        [{ role: 'tool', parts: [{ type: 'tool_call_response', id: 'short', response: 'three files' }] }],
      ],
    );
    assert.deepEqual(
      langfuse.map((call) => call['langfuse.observation.input']),
      ['Count them', '[{"role":"tool","tool_call_id":"short","name":"Bash","content":"three files"}]'],
    );
    assert.deepEqual(
      futureagi.map((call) => call['input.value']),
      ['Count them', 'Bash: three files'],
    );
  });

  test("TruLens: a retrieval's query and contexts, and names set for one session", async (t) => {
    const { machine } = await machineFor(t, 'snowflake', {
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_HOOK_MAX_CONTENT_CHARS: '64',
      FI_HOOK_SYNC: '1',
    });
    const search = (id, contexts) => ({ type: 'retrieval', id, name: id, turn: 'turn', query: 'refunds', contexts });
    const events = [
      search('whole', ['Five "days".', 'A,B']),
      search('cut', ['a\nb', 'c '.repeat(99), 'd']),
      { type: 'turn', id: 'turn' },
    ];
    await machine.hook('custom', undefined, { session: 'plain', version: '1', events });
    await sendTurn(machine, {}, { TRULENS_APP_NAME: 'shop', TRULENS_APP_VERSION: 'v2', TRULENS_RUN_NAME: 'nightly' });
    const of = (name) => machine.dumped().find((span) => span.name === name).attributes;
    assertTrulens(of('whole'), {
      span_type: 'retrieval',
      'retrieval.query_text': 'refunds',
      'retrieval.num_contexts': 2,
      'retrieval.retrieved_contexts': ['Five "days".', 'A,B'],
    });
    assert.match(of('cut')['ai.observability.retrieval.retrieved_contexts'].join('|'), /^a\nb\|[c ]+…$/);
    const seen = ofScope(machine.dumped(), 'turn').map(({ attributes }) =>
      ['app_name', 'app_version', 'run.name'].map((key) => attributes[`ai.observability.${key}`]).join(),
    );
    assert.deepEqual(seen.sort(), ['custom,1,plain', 'shop,v2,nightly']);
  });

  test('a compaction between turns is no TruLens record and no Langfuse trace', async (t) => {
    const machine = await machineForAll(t, { FI_HOOK_DESTINATION: 'snowflake,langfuse' });
    await replay(keepSendersAway(machine), 'compaction', 'claude-code');
    const [trulens, langfuse] = ['snowflake', 'langfuse'].map((name) => sentTo(machine, name));
    const turns = ofScope(langfuse.spans, 'turn').length;
    for (const { spans, span } of [trulens, langfuse]) {
      assertTrees(spans, turns);
      assert.ok(span('Context compaction').parentSpanId);
    }
    const valuesOf = (key) => trulens.spans.map(({ attributes }) => attributes[`ai.observability.${key}`]);
    assert.equal(new Set(valuesOf('record_id')).size, turns);
    assert.equal(valuesOf('span_type').filter((type) => type === 'record_root').length, turns);
  });

  const encoded = (name, span, labels = {}) => {
    const spans = [{ traceId: 't', spanId: 's', name: 'n', start: 1, end: 2, attributes: {}, ...span }];
    const batch = {
      app: 'app',
      session: 's',
      scope: 'turn',
      options: { labels, content: [], maxChars: 4096 },
      resource: {},
      spans,
    };
    return spansIn(encodeJson([batch], findDestination(name)))[0].attributes;
  };

  test("langfuse: an aborted turn is a warning, and OpenAI's fast mode is a tier", () => {
    assertLangfuse(encoded('langfuse', { type: 'turn', status: 'aborted' }), { level: 'WARNING' });
    const fast = { type: 'llm', model: 'gpt-5.5', attributes: { 'coding_agent.service_tier': 'fast' } };
    assertLangfuse(encoded('langfuse', fast), { 'model.parameters': '{"service_tier":"fast"}' });
  });

  test('langfuse: an environment is never one that it would file under default', () => {
    const sent = (environment) => encoded('langfuse', { type: 'turn' }, { environment })['langfuse.environment'];
    assert.deepEqual(['Langfuse trial', 'x'.repeat(41)].map(sent), ['env-langfuse-trial', 'x'.repeat(40)]);
  });

  test('requested calls are found in several rows, and in a list that redaction broke', () => {
    const toolCalls =
      '[{"id":"a","name":"one","input":{"pin":[REDACTED]}},{"name":"two"}]\n[{"id":"c","name":"three","input":"x"}]';
    assert.deepEqual(messagesOf(encoded('otlp', { type: 'llm', content: { toolCalls } }), 'output')[0].parts, [
      { type: 'tool_call', id: 'a', name: 'one', arguments: '{"pin":[REDACTED]}' },
      { type: 'tool_call', name: 'two' },
      { type: 'tool_call', id: 'c', name: 'three', arguments: 'x' },
    ]);
  });

  test("a session's title is a key of its own, except where that is not encrypted", () => {
    for (const name of [...HTTP_DESTINATIONS, 'local', 'trulens']) {
      const title = encoded(name, { type: 'session', content: { title: 'Fix it' } })['coding_agent.session.title'];
      assert.equal(title, name === 'introspection' ? undefined : 'Fix it', name);
    }
  });

  test('cost reaches each one once', () => {
    const figures = { traceId: 't', name: 'n', start: 1, end: 2, status: 'ok', costUsd: 0.25, attributes: {} };
    const spans = [
      { ...figures, type: 'turn', spanId: 'a' },
      { ...figures, type: 'llm', spanId: 'b', parentSpanId: 'a', inTurnTotal: true },
    ];
    for (const [name, key, value = 0.25] of [
      ['futureagi', 'gen_ai.cost.total'],
      ['local', 'gen_ai.cost.total'],
      ['otlp', 'gen_ai.usage.cost'],
      ['introspection', 'gen_ai.cost.usd'],
      ['trulens', 'ai.observability.cost.cost'],
      ['snowflake', 'ai.observability.cost.cost'],
      ['langfuse', 'langfuse.observation.cost_details', '{"total":0.25}'],
    ]) {
      for (const scope of ['turn', 'session']) {
        const batch = { app: 'app', session: 's', scope, options: { labels: {}, content: [] }, resource: {}, spans };
        const costs = spansIn(encodeJson([batch], findDestination(name))).flatMap((span) => span.attributes[key] ?? []);
        assert.deepEqual(costs, [value], `${name}, ${scope}`);
      }
    }
  });
});
