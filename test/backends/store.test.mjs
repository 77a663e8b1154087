// The OpenTelemetry Collector's otlpjsonfile receiver, on a file of the local store.
// otel-tui gives that receiver one file, `start_at: beginning`, and no other option.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { replay } from '../support/backends.mjs';
import { filesIn, newMachine, readIfThere } from '../support/machine.mjs';
import { spansIn, until } from '../support/receiver.mjs';
import { storeOf } from '../support/store.mjs';
import { startCollector } from './programs.mjs';

/** The names of the first trace's spans. Its time line is drawn once, so each look opens it again. */
async function namesShown({ press, screen }) {
  await until('a trace in the list', () => screen().includes('span count'));
  press('Enter');
  await until('the time line', () => screen().includes('Trace Timeline'));
  const names = [...screen().matchAll(/^││[ │└├▼]*(.+?) [\d.m]+[µm]?s *│/gm)].map(([, name]) => name);
  press('Escape');
  return names.sort();
}

for (const [index, app] of ['cursor', 'claude-code', 'codex'].entries()) {
  test(`reads every span of a ${app} turn once, with captured content`, async (t) => {
    const settings = { FI_HOOK_DESTINATION: 'local', FI_HOOK_TRACE_SCOPE: 'turn', FI_HOOK_CAPTURE_CONTENT: '1' };
    const machine = newMachine(t, settings);
    await replay(machine, 'basic', app);
    const [file] = filesIn(storeOf(machine.data));
    const stored = readIfThere(file).trim().split('\n').flatMap(spansIn);
    const names = stored.filter(({ traceId }) => traceId === stored[0].traceId).map(({ name }) => name);
    assert.ok(names.length > 3);

    // It listens too, beside the Collector of another test file.
    const collector = startCollector([
      '--from-json-file',
      file,
      '--http',
      `${14318 + index}`,
      '--grpc',
      `${15317 + index}`,
    ]);
    t.after(collector.stop);
    let shown;
    await until('every span', async () => (shown = await namesShown(collector)).length >= names.length);
    assert.deepEqual(shown, names.sort());
  });
}
