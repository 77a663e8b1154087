import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { check, dumpingMachine, failedFlush, replay, sendRows } from '../support/backends.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { ofScope, recording } from '../support/traces.mjs';
import { condaBin, listening, scratchFolder, startServer } from './programs.mjs';

const PORT = 5055;
const ADDRESS = `http://127.0.0.1:${PORT}`;
const PROTOBUF = { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf' };
const SETTINGS = {
  FI_HOOK_DESTINATION: 'otlp',
  FI_HOOK_TIMEOUT: '120',
  OTEL_EXPORTER_OTLP_ENDPOINT: ADDRESS,
  OTEL_EXPORTER_OTLP_HEADERS: 'x-mlflow-experiment-id=0',
};
let server;

before(async () => {
  const cwd = scratchFolder();
  const env = {
    PATH: `${condaBin('mlflow')}:/usr/bin:/bin`,
    HOME: cwd,
    MLFLOW_DISABLE_TELEMETRY: 'true',
    MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
  };
  const args = `server --host 127.0.0.1 --port ${PORT} --workers 1 --backend-store-uri sqlite:///ml.db`;
  server = startServer('mlflow', args.split(' '), { cwd, env });
  await listening(PORT);
});
after(() => server.stop());

async function readBack(traceId) {
  const reply = await fetch(`${ADDRESS}/api/3.0/mlflow/traces/get?allow_partial=true&trace_id=tr-${traceId}`);
  assert.equal(reply.status, 200);
  const { trace_info: info, spans } = (await reply.json()).trace;
  const hex = (id) => id && Buffer.from(id, 'base64').toString('hex');
  return { info, spans: spans.map((span) => [hex(span.span_id), hex(span.parent_span_id) || undefined, span.name]) };
}

test('a session with subagents reads back as its turns, with exact tokens', async (t) => {
  const machine = dumpingMachine(t, {
    ...SETTINGS,
    ...PROTOBUF,
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    FI_HOOK_CAPTURE_CONTENT: '1',
  });
  const { rows, truth } = recording('cursor', 'subagent');
  await sendRows(machine, rows);
  await machine.flush(['--all', '--timeout', '120']);
  const sent = machine.dumped();

  const names = [];
  for (const { id, tokens } of truth.detail.turns) {
    const { traceId } = ofScope(sent, 'turn').find(({ attributes }) => attributes['coding_agent.turn.id'] === id);
    const { info, spans } = await readBack(traceId);
    const expected = sent.filter((span) => span.traceId === traceId);
    assert.deepEqual(spans.sort(), expected.map((span) => [span.spanId, span.parentSpanId, span.name]).sort());
    assert.equal(info.state, 'OK');
    assert.ok(info.trace_metadata['mlflow.trace.session'].includes(truth.detail.session_id));
    const usage = JSON.parse(info.trace_metadata['mlflow.trace.tokenUsage']);
    assert.deepEqual([usage.input_tokens, usage.output_tokens], [tokens.input_tokens, tokens.output_tokens]);
    names.push(...spans.map(([, , name]) => name));
  }
  assert.equal(names.length, sent.length);
  assert.equal(names.filter((name) => /^invoke_agent(?! cursor$)/.test(name)).length, truth.subagents);
});

test('it refuses JSON, so the spans wait for protobuf', async (t) => {
  const machine = dumpingMachine(t, SETTINGS);
  assert.deepEqual((await check(machine)).remedy, PROTOBUF);
  assert.deepEqual(await check(machine, PROTOBUF), {});
  await machine.play('cursor', cursorSession('json').turn('turn'));
  assert.match(await failedFlush(machine), /2 spans still queued.*refuses JSON/);
  await machine.flush([], PROTOBUF);
  assert.equal((await readBack(machine.dumped()[0].traceId)).spans.length, 2);
});

test('without its experiment header, no span is blamed', async (t) => {
  const machine = dumpingMachine(t, { ...SETTINGS, ...PROTOBUF, OTEL_EXPORTER_OTLP_HEADERS: '' });
  await assert.rejects(replay(machine, 'basic'));
  assert.match(await failedFlush(machine), /^[^\n]*still queued \(http=422.*Check the headers[^\n]*\n$/);
});
