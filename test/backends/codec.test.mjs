import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { machineFor, replay } from '../support/backends.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { snowflakeMachine } from '../support/snowflake.mjs';
import { recording, scenariosOf } from '../support/traces.mjs';
import { codecFile } from './programs.mjs';

const { proto } = createRequire(import.meta.url)(codecFile).opentelemetry;
const { ExportTraceServiceRequest } = proto.collector.trace.v1;

/** In the form of OTLP JSON, which differs from protobuf's own JSON by its hex ids. */
function asJson(type, message) {
  const request = type.toObject(message, { longs: String, bytes: String });
  const hexIds = (key, value) => (key.endsWith('Id') ? Buffer.from(value, 'base64').toString('hex') : value);
  return JSON.parse(JSON.stringify(request), hexIds);
}

for (const name of ['otlp', 'introspection', 'snowflake']) {
  test(`${name}: the official codec reads our protobuf as our JSON`, async (t) => {
    const { machine, receiver } = await machineFor(t, name, {
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_HOOK_TAGS: 'red,é😀',
      TRACEPARENT: '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01',
    });
    for (const scenario of scenariosOf('cursor')) await replay(machine, scenario);
    const chat = cursorSession();
    await machine.play('cursor', [
      chat.prompt('turn', 'half a pair \ud800, and \0'),
      chat.tool('turn', 'call', { duration: 1.5, tool_output: { exitCode: -9 } }),
      chat.stop('turn', { input_tokens: 2 ** 40, output_tokens: 0 }),
    ]);
    await machine.flush();

    const bodies = machine.bodies();
    for (const kind of [
      '"intValue":"-9"',
      '"intValue":"0"',
      'doubleValue',
      'boolValue":false',
      'arrayValue',
      'links',
    ]) {
      assert.ok(bodies.join().includes(kind), kind);
    }
    assert.deepEqual(
      receiver.requests.map(({ bytes }) => asJson(ExportTraceServiceRequest, ExportTraceServiceRequest.decode(bytes))),
      bodies.map((body) => JSON.parse(body)),
    );
  });
}

test("the official codec reads an External Agent's uploads as the spans of the dump, one record to a file", async (t) => {
  const { machine, account } = snowflakeMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
  await replay(machine, 'multi-turn');
  const { Span } = proto.trace.v1;
  const { Reader } = createRequire(codecFile)('protobufjs/minimal');
  const uploaded = account().uploads.flatMap(({ base64 }) => {
    const spans = [];
    for (const reader = Reader.create(Buffer.from(base64, 'base64')); reader.pos < reader.len;) {
      spans.push(asJson(Span, Span.decodeDelimited(reader)));
    }
    assert.equal(new Set(spans.map(({ traceId }) => traceId)).size, 1);
    return spans;
  });

  const dumped = machine
    .bodies()
    .flatMap((body) => JSON.parse(body).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans[0].spans));
  const expected = dumped.map((span) => ({
    ...span,
    attributes: [...span.attributes, { key: 'name', value: { stringValue: span.name } }],
    status: { code: 0 },
  }));
  const byId = (a, b) => a.spanId.localeCompare(b.spanId);
  assert.deepEqual(uploaded.sort(byId), expected.sort(byId));
  assert.equal(account().starts.length, recording('cursor', 'multi-turn').truth.turns);
});
