// The tests that every agent with transcripts has to pass on its recordings.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { KEYS, newMachine, tracedMachine } from './machine.mjs';
import { installedBy, loadRecording, playRecording } from './playback.mjs';
import { current, spansIn } from './receiver.mjs';
import { assertSentOnce, recordingFile, scenariosOf } from './traces.mjs';
import { assertMatchesTruth, CONVENTIONS } from './truth.mjs';

// The dialect that puts tokens on model calls in both scopes.
const plainOtlp = (receiver) => ({
  FI_HOOK_DESTINATION: 'otlp',
  OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
  OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
});

/** Plays a recording and flushes. `deliver` and `select` are those of playRecording, and `prepare` gets the machine. */
export async function traceRecording(t, recorded, { settings = {}, prepare, flush = [], ...how } = {}) {
  const { machine, receiver } = await tracedMachine(t, settings);
  if (settings.FI_HOOK_TRACE_SCOPE === 'turn') Object.assign(machine.env, plainOtlp(receiver));
  const { done, ...prepared } = (await prepare?.(machine)) ?? {};
  await playRecording(machine, recorded, { ...how, ...prepared });
  await done?.();
  if (flush) await machine.flush(flush);
  assertSentOnce(receiver.received());
  if (settings.FI_HOOK_TRACE_SCOPE === 'turn') assert.equal(receiver.received().length, receiver.spans().length);
  return { machine, receiver, spans: receiver.spans() };
}

const replays = new Map();

/** The spans that `replay` prints for a recording, in the order of their ends. Tests share each run. */
export async function replayed(t, app, scenario, settings) {
  const key = JSON.stringify([app, scenario, settings]);
  const args = ['replay', '--json', recordingFile(app, `${scenario}.jsonl`)];
  if (!replays.has(key)) replays.set(key, newMachine(t, settings).run(args));
  const { stdout, stderr } = await replays.get(key);
  assert.equal(stderr, '');
  return current(spansIn(stdout)).sort((a, b) => a.end - b.end);
}

export const valuesOf = (spans, key) => spans.map(({ attributes }) => attributes[key]);

/** Every longer text in a truth that a user, the model or a tool wrote. */
function textsIn(value, key) {
  if (typeof value === 'string')
    return /^(prompt|command|cmd|message|input|old_string|new_string|result|content|text)$/.test(key) &&
      value.length > 7
      ? [JSON.stringify(value).slice(1, -1)]
      : [];
  return Object.entries(value ?? {}).flatMap(([name, item]) => textsIn(item, name));
}

/** Under default settings nothing that was said, no path and no key is in `text`. */
export function assertPrivate(text, truth, home) {
  const texts = textsIn(truth);
  assert.ok(texts.length > 0);
  for (const secret of [...texts, 'notes.txt', 'hello world', `${home}/project`, ...Object.values(KEYS)]) {
    assert.ok(!text.includes(secret), `"${secret}" was kept or sent`);
  }
}

/** The events that a reader gives by itself for a recording's transcripts, and all that it remembered on the way. */
export function readAlone(adapter, { files }) {
  const { reader } = adapter.transcript;
  const [events, memories] = [[], []];
  for (const [file, lines] of Object.entries(files).filter(([file]) => file.endsWith('.jsonl'))) {
    const memory = {};
    for (const line of lines.filter((line) => !reader.ignores?.test(line))) {
      const row = JSON.parse(line);
      events.push(...reader.read(row, memory, { path: file }, reader.timeOf(row)).events);
      memories.push(JSON.stringify(memory));
    }
  }
  return { events, remembered: memories.join() };
}

/** Plays a recording with the hooks that `install` registers, and checks that no text or path was kept or sent. */
export async function traceAsInstalled(t, adapter, recorded, how) {
  let disk = '';
  const prepare = (machine) => ({
    async deliver({ event }, payload) {
      assert.equal(await machine.hook(adapter.name, event, payload), adapter.answer);
      disk += machine.disk(machine.state);
    },
  });
  const traced = await traceRecording(t, recorded, { select: installedBy(adapter), prepare, ...how });
  const { machine, receiver, spans } = traced;
  assertMatchesTruth(spans, recorded.truth, CONVENTIONS[adapter.name]);
  const wire = receiver.requests.map(({ body }) => body).join();
  assertPrivate(disk + machine.disk(machine.state) + wire, recorded.truth, machine.home);
  assert.ok(!wire.includes(machine.home));
  return traced;
}

/**
 * The soak tests play every recording as hooks; these play one, and give its spans to `checkInstalled`.
 * `hasVersion` is whether the transcript has one.
 */
export function testRecordings(adapter, { hasVersion = true, checkInstalled } = {}) {
  const app = adapter.name;

  describe('recordings match their truth', { concurrency: 4 }, () => {
    test('subagent: as installed, and with no text or path kept or sent', async (t) => {
      const recorded = loadRecording(app, 'subagent');
      const { spans } = await traceAsInstalled(t, adapter, recorded);
      const version = hasVersion ? recorded.truth.version : undefined;
      assert.ok(spans.every(({ resource }) => resource['coding_agent.app.version'] === version));
      checkInstalled?.(spans);
    });

    for (const scenario of scenariosOf(app)) {
      const recorded = loadRecording(app, scenario);

      test(`${scenario}: its reader remembers no content, and its replay is right`, async (t) => {
        assertPrivate(readAlone(adapter, recorded).remembered, recorded.truth, '/home/dev');
        assertMatchesTruth(await replayed(t, app, scenario), recorded.truth, CONVENTIONS[app]);
      });
    }
  });
}
