// The OpenTelemetry Collector's own OTLP receiver.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { check, dumpingMachine, KEY, settingsFor } from '../support/backends.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { until } from '../support/receiver.mjs';
import { listening, startCollector } from './programs.mjs';

const PORTS = { 'http/json': 4318, 'http/protobuf': 4318, grpc: 4317 };
let collector;

before(async () => {
  collector = startCollector([], { AUTH_TOKEN: KEY });
  await Promise.all(Object.values(PORTS).map(listening));
});
after(() => collector.stop());

for (const [protocol, port] of Object.entries(PORTS)) {
  const settings = (key) => ({
    ...settingsFor('otlp', `http://127.0.0.1:${port}`, key),
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  });

  for (const compression of ['none', 'gzip']) {
    test(`${protocol}, compression ${compression}`, async (t) => {
      const service = `${protocol}-${compression}`;
      const machine = dumpingMachine(t, {
        ...settings(KEY),
        OTEL_EXPORTER_OTLP_COMPRESSION: compression,
        OTEL_SERVICE_NAME: service,
        FI_HOOK_CAPTURE_CONTENT: '1',
        FI_HOOK_MAX_CONTENT_CHARS: '300000',
      });
      await machine.play('cursor', cursorSession(service).turn('turn', 'é😀 '.repeat(50_000)));
      await machine.flush();
      await until(service, () => new RegExp(`${service}.*invoke_agent cursor`).test(collector.screen()));
    });
  }

  test(`${protocol}: a wrong token is reported, and not repeated`, async (t) => {
    assert.deepEqual(await check(dumpingMachine(t, settings(KEY))), {});
    const { problem } = await check(dumpingMachine(t, settings('mistyped')));
    assert.match(problem, /refused the keys/);
    assert.doesNotMatch(problem, /mistyped/);
  });
}

test('install finds out that port 4317 wants gRPC, and saves that', async (t) => {
  const machine = dumpingMachine(t, settingsFor('otlp', `http://127.0.0.1:${PORTS.grpc}`));
  assert.match((await check(machine)).problem, /looks like gRPC/);
  assert.equal((await machine.run(['install', 'cursor', '--to', 'otlp'])).code, 0);
  assert.deepEqual(await check(machine), {});
});
