// Our requests against what each hosted backend is known to read. No test here reaches a real account.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { encodeJson } from '../../../lib/delivery/otlp.ts';
import { findDestination } from '../../../lib/destinations/index.ts';
import {
  assertHas,
  check,
  dumpingMachine,
  failedFlush,
  HTTP_DESTINATIONS,
  KEY,
  machineFor,
  replay,
  settingsFor,
  variablesFor,
} from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, newMachine, write } from '../../support/machine.mjs';
import { spansIn, startReceiver, until } from '../../support/receiver.mjs';
import { assertTrees, ofScope, recording, sumOf } from '../../support/traces.mjs';

const chat = cursorSession();
const LABELS = {
  FI_HOOK_USER_ID: 'ada',
  FI_HOOK_TAGS: 'red, blue',
  FI_HOOK_METADATA: 'team=core',
  FI_HOOK_ENVIRONMENT: 'ci',
  FI_HOOK_RELEASE: '1.2',
};
const MODEL = { model_id: 'model-1', model_params: [{ id: 'effort', value: 'high' }] };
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

/** `of` gives the attributes of the span with a name. */
async function fullTurn(t, name, settings) {
  const { machine, receiver } = await machineFor(t, name, { FI_HOOK_CAPTURE_CONTENT: '1', ...LABELS, ...settings });
  await machine.play('cursor', FULL_TURN);
  await machine.flush();
  const spans = machine.dumped();
  assertTrees(spans);
  const text = machine.bodies().join();
  for (const piece of JSON.stringify(FULL_TURN).match(/said-\w+/g)) assert.ok(text.includes(piece), piece);
  assert.ok(!(text + machine.disk()).includes(KEY), 'the key is neither sent as content nor stored');
  return { spans, request: receiver.requests[0], of: (name) => spans.find((span) => span.name === name).attributes };
}

describe('dialects', { concurrency: 3 }, () => {
  test('otlp', async (t) => {
    const { spans, of } = await fullTurn(t, 'otlp');
    assertHas(spans[0].resource, { 'service.version': '1.2', 'deployment.environment.name': 'ci' });
    assertHas(of('Cursor turn'), {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': 'cursor',
      'gen_ai.input.messages': '[{"role":"user","parts":[{"type":"text","content":"said-prompt [REDACTED]"}]}]',
      'gen_ai.usage.input_tokens': undefined,
      'user.id': 'ada',
      'coding_agent.tags': ['red', 'blue'],
      'coding_agent.metadata.team': 'core',
    });
    assertHas(of('Agent response'), {
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': 'model-1',
      'gen_ai.usage.input_tokens': 1000,
      'gen_ai.usage.cache_creation.input_tokens': 200,
    });
    assertHas(of('Shell'), { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.call.result': 'said-output' });
  });

  test('langfuse', async (t) => {
    const { spans, request, of } = await fullTurn(t, 'langfuse');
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
        'langfuse.environment': 'ci',
        'langfuse.release': '1.2',
      });
      assert.deepEqual(attributes['langfuse.trace.tags'].slice(0, 3), ['cursor', 'red', 'blue']);
    }
    assert.equal(of('Cursor turn')['langfuse.trace.tags'][3], 'skill:deploy');
    const has = (name, fields) =>
      Object.entries(fields).forEach(([key, value]) => assert.equal(of(name)[`langfuse.observation.${key}`], value));
    has('Cursor turn', { type: 'agent', output: 'said-reply', usage_details: undefined, 'model.name': undefined });
    has('Agent thought', { type: 'generation', output: 'said-thinking', 'model.name': undefined });
    has('Agent response', {
      type: 'generation',
      'model.name': 'model-1',
      'model.parameters': '{"effort":"high"}',
      usage_details: '{"input":100,"input_cached_tokens":700,"input_cache_creation":200,"output":50,"total":1050}',
    });
    has('Shell', { type: 'tool', input: '{"command":"said-input"}', output: 'said-output', level: undefined });
    has('MCP:find', { level: 'ERROR', status_message: 'said-error' });
    assert.match(of('Write')['langfuse.observation.output'], /said-hunk/);
  });

  test('langfuse: an aborted turn is a warning', async (t) => {
    const { machine, receiver } = await machineFor(t, 'langfuse');
    await machine.play('cursor', [chat.prompt('turn'), chat.stop('turn', { status: 'aborted' })]);
    await machine.flush();
    assert.equal(receiver.spans('turn')[0].attributes['langfuse.observation.level'], 'WARNING');
  });

  test('snowflake', async (t) => {
    const { spans, request, of } = await fullTurn(t, 'snowflake');
    assert.equal(request.url, '/telemetry/v1/traces');
    assertHas(request.headers, { authorization: `Bearer ${KEY}`, 'content-type': 'application/x-protobuf' });
    const has = (attributes, fields) =>
      Object.entries(fields).forEach(([key, value]) => assert.equal(attributes[`ai.observability.${key}`], value));
    const md5 = (text) => createHash('md5').update(text).digest('hex');
    for (const { attributes } of spans) {
      has(attributes, {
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
    has(of('Cursor turn'), { span_type: 'record_root', 'record_root.output': 'said-reply' });
    has(of('Shell'), { span_type: 'tool', 'call.function': 'Shell', 'call.return': 'said-output' });
    has(of('MCP:find'), { span_type: 'MCP', 'mcp.server_name': 'docs', 'mcp.output_is_error': true });
    has(of('Agent response'), { span_type: 'generation', 'cost.model': 'model-1', 'cost.num_prompt_tokens': 1000 });
    assert.equal(sumOf(spans, 'ai.observability.cost.num_tokens'), 1050);
  });

  test('the TruLens names can be overridden for each session', async (t) => {
    const { machine } = await machineFor(t, 'snowflake');
    const names = { TRULENS_APP_NAME: 'shop', TRULENS_APP_VERSION: 'v2', TRULENS_RUN_NAME: 'nightly' };
    await machine.play('cursor', cursorSession('plain').turn('turn'));
    await machine.play('cursor', cursorSession('named').turn('turn'), names);
    await machine.flush();
    const seen = ofScope(machine.dumped(), 'turn').map(({ attributes }) =>
      ['app_name', 'app_version', 'run.name'].map((key) => attributes[`ai.observability.${key}`]).join(),
    );
    assert.deepEqual(seen.sort(), ['cursor,3.24.18,plain', 'shop,v2,nightly']);
  });

  test('introspection gets content only in the keys that it encrypts', async (t) => {
    const { spans, request, of } = await fullTurn(t, 'introspection');
    assert.equal(request.url, '/v1/traces');
    assertHas(request.headers, { authorization: `Bearer ${KEY}`, 'content-type': 'application/x-protobuf' });
    const inClear = JSON.stringify(spans, (key, value) => (/^gen_ai\.(in|out)put\.messages$/.test(key) ? 0 : value));
    assert.doesNotMatch(inClear, /said|a\.js/);
    assertHas(of('Cursor turn'), { 'gen_ai.operation.name': 'invoke_agent', 'identity.user.id': 'ada' });
    assert.match(of('Cursor turn')['gen_ai.response.id'], /^\w+$/);
    assert.equal(sumOf(spans, 'gen_ai.usage.input_tokens'), 1000);
  });

  test('futureagi gets the labels', async (t) => {
    const { of } = await fullTurn(t, 'futureagi', { FI_HOOK_TRACE_SCOPE: 'turn' });
    assertHas(of('Cursor turn'), { 'user.id': 'ada', 'tag.tags': ['red', 'blue'], metadata: '{"team":"core"}' });
  });

  test('each gets only its own keys', async (t) => {
    const owners = { 'fi.': 'futureagi', 'langfuse.': 'langfuse', 'ai.observability.': 'snowflake' };
    for (const name of HTTP_DESTINATIONS) {
      const { machine } = await machineFor(t, name);
      await replay(machine, 'basic');
      for (const [prefix, owner] of Object.entries(owners)) {
        assert.equal(machine.bodies().join().includes(`"key":"${prefix}`), name === owner, `${prefix} for ${name}`);
      }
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

describe('accounts', { concurrency: 3 }, () => {
  for (const name of HTTP_DESTINATIONS) {
    test(`${name}: two sessions at once each reach only their own account`, async (t) => {
      const { machine, receiver } = await machineFor(t, name);
      const play = (who) =>
        machine.play(
          'cursor',
          cursorSession(`chat-of-${who}`).turn('t'),
          variablesFor(name, receiver.url, `${who}-key`),
        );
      await Promise.all(['ada', 'bob'].map(play));
      await until('both turns', () => receiver.requests.filter(({ body }) => body.includes('Cursor turn')).length > 1);
      for (const { headers, body } of receiver.requests) {
        const key = headers['x-api-key'] ?? headers.authorization.replace(/^Basic (.*)/, (_, pair) => atob(pair));
        assert.deepEqual([...new Set(body.match(/(?<=chat-of-).../g))], key.match(/ada|bob/g));
      }
    });

    test(`${name}: the check tells good keys from bad, and sends no span`, async (t) => {
      const { machine, receiver } = await machineFor(t, name);
      assert.deepEqual(await check(machine), {});
      receiver.answer = 401;
      assert.match((await check(machine)).problem, /refused the keys \(http=401\)/);
      if (name === 'langfuse') assert.equal(receiver.requests[0].url, '/api/public/projects');
      assert.ok(receiver.requests.every(({ body }) => !body.includes('spanId')));
    });
  }

  for (const name of HTTP_DESTINATIONS.filter((name) => name !== 'futureagi')) {
    test(`${name}: the application's variables turn nothing on, and draw nothing away`, async (t) => {
      const [ours, theirs] = [await startReceiver(t), await startReceiver(t)];
      const machine = newMachine(t, {
        ...variablesFor(name, theirs.url, 'their-key'),
        OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: theirs.url,
        OTEL_SERVICE_NAME: 'their-service',
      });
      await machine.play('cursor', chat.turn('off'));
      assert.deepEqual(filesIn(machine.home), []);
      machine.writeSettings(settingsFor(name, ours.url));
      await machine.play('cursor', chat.turn('on'));
      await machine.flush();
      assert.deepEqual([theirs.requests.length, ours.requests.length > 0], [0, true]);
      assert.doesNotMatch(JSON.stringify(ours.requests), /their-/);
    });
  }

  for (const [name, endpoint] of [
    ['otlp', 'OTEL_EXPORTER_OTLP_ENDPOINT'],
    ['langfuse', 'LANGFUSE_BASE_URL'],
    ['snowflake', 'SNOWFLAKE_GATEWAY_URL'],
  ]) {
    test(`${name}: keys in the file never go to an endpoint from the environment`, async (t) => {
      const { machine, receiver } = await machineFor(t, name);
      machine.writeSettings(variablesFor(name, '', 'our-own-key'));
      await machine.play('cursor', chat.turn('turn'));
      assert.ok((await failedFlush(machine)).includes(`${endpoint} is not set in ${machine.envFile}`));
      assert.deepEqual(receiver.requests, []);
    });
  }

  for (const [name, secret] of [
    ['langfuse', 'LANGFUSE_SECRET_KEY'],
    ['snowflake', 'SNOWFLAKE_PAT'],
  ]) {
    test(`${name}: a corrected secret delivers what was queued`, async (t) => {
      const receiver = await startReceiver(t, 401);
      const machine = newMachine(t);
      machine.writeSettings({ ...settingsFor(name, receiver.url), [secret]: 'mistyped' });
      await machine.play('cursor', chat.turn('turn'));
      assert.match(await failedFlush(machine), /http=401/);
      machine.writeSettings(settingsFor(name, receiver.url));
      receiver.answer = ({ headers }) =>
        headers.authorization === receiver.requests[0].headers.authorization ? 401 : 200;
      await machine.flush();
      assert.ok(receiver.requests.some(({ status, body }) => status === 200 && body.includes('Cursor turn')));
    });
  }

  test('a destination that hangs delays no other, and catches up', async (t) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const [slow, quick] = [await startReceiver(t, () => held), await startReceiver(t)];
    const machine = newMachine(t, {
      ...variablesFor('langfuse', slow.url),
      ...variablesFor('otlp', quick.url),
      FI_HOOK_DESTINATION: 'langfuse,otlp',
      FI_HOOK_TIMEOUT: '600',
    });
    const { rows, truth } = recording('cursor', 'multi-turn');
    await machine.play('cursor', rows);
    await until('every turn', () => quick.spans('turn').length === truth.turns && slow.requests.length > 0);
    assert.deepEqual(slow.received(), []);
    release(200);
    await machine.flush();
    assertTrees(slow.received(), truth.turns);
  });

  test("introspection: the CLI's login is only read, and spans wait while it is expired", async (t) => {
    const receiver = await startReceiver(t);
    const machine = dumpingMachine(t, { FI_HOOK_DESTINATION: 'introspection' });
    const file = path.join(machine.home, '.introspection/credentials.json');
    const logIn = (project, seconds) => {
      const claims = { org_id: 'org', project_id: project, exp: Math.floor(Date.now() / 1000) + seconds };
      const token = `head.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`;
      const login = JSON.stringify({ version: 2, access_token: token, expires_at: claims.exp, dp_url: receiver.url });
      fs.renameSync(write(`${file}.new`, login), file);
      return { token, login };
    };
    assert.match(await failedFlush(machine), /introspection login/);
    logIn('ours', -5);
    await machine.play('cursor', chat.turn('turn'));
    assert.match(await failedFlush(machine), /2 spans still queued.*The login has expired/);
    logIn('another', 3600);
    assert.match(await failedFlush(machine), /wait for another endpoint or account/);
    assert.deepEqual(receiver.requests, []);

    const { token, login } = logIn('ours', 3600);
    await machine.flush();
    assertTrees(machine.dumped());
    assert.ok(receiver.requests.every(({ headers }) => headers.authorization === `Bearer ${token}`));
    assert.equal(fs.readFileSync(file, 'utf8'), login);
  });
});
