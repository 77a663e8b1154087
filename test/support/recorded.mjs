// The tests that every agent with transcripts has to pass on its recordings.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { normalTruth } from '../agents/truth.mjs';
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

/** The spans that `replay` prints for a recording, in the order of their ends. */
export async function replayed(t, app, scenario, settings) {
  const { stdout, stderr } = await newMachine(t, settings).run([
    'replay',
    '--json',
    recordingFile(app, `${scenario}.jsonl`),
  ]);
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

/** For a reader whose ids are its own: it gives every prompt, call and token of the script. */
function assertWholeWork(events, given) {
  const truth = normalTruth(given);
  const distinct = (isWanted) => [...new Map(events.filter(isWanted).map((event) => [event.id, event])).values()];
  assert.equal(distinct(({ type, phase }) => type === 'turn' && phase === 'start').length, truth.turns.length);
  assert.equal(distinct(({ type, id }) => type === 'tool' && id).length, truth.toolCalls.length);
  const inputs = distinct(({ usage }) => usage).map(({ usage }) => usage.input);
  for (const { purpose, usage } of truth.modelCalls)
    if (usage && purpose === 'agent') assert.ok(inputs.includes(usage.input));
}

/** `hasVersion` is whether the transcript has one. */
export function testRecordings(adapter, { hasVersion = true } = {}) {
  const app = adapter.name;
  const select = installedBy(adapter);
  const check = (spans, { truth }) => assertMatchesTruth(spans, truth, CONVENTIONS[app]);

  describe('recordings match their truth', { concurrency: 4 }, () => {
    for (const scenario of scenariosOf(app)) {
      const recorded = loadRecording(app, scenario);

      test(`${scenario}: as installed, and with no text or path kept or sent`, async (t) => {
        let disk = '';
        const prepare = (machine) => ({
          async deliver({ event }, payload) {
            assert.equal(await machine.hook(app, event, payload), adapter.answer);
            disk += machine.disk(machine.state);
          },
        });
        const { spans, machine, receiver } = await traceRecording(t, recorded, { select, prepare });
        check(spans, recorded);
        const version = hasVersion ? recorded.truth.version : undefined;
        assert.ok(spans.every(({ resource }) => resource['coding_agent.app.version'] === version));
        const wire = receiver.requests.map(({ body }) => body).join();
        assertPrivate(disk + machine.disk(machine.state) + wire, recorded.truth, machine.home);
        assert.ok(!wire.includes(machine.home));
      });

      test(`${scenario}: the reader alone gives whole work under the hooks' ids, and remembers no content`, () => {
        const { events, remembered } = readAlone(adapter, recorded);
        assertPrivate(remembered, recorded.truth, '/home/dev');
        if (adapter.turnsByTime) return assertWholeWork(events, recorded.truth);
        const ids = (from, type, phase) =>
          [...new Set(from.filter((one) => one.type === type && one.phase === phase).map(({ id }) => id))].sort();
        const hooked = recorded.rows.flatMap(({ event, payload }) => adapter.hooks[event](payload));
        for (const type of ['turn', 'subagent']) {
          for (const phase of ['start', 'end']) assert.deepEqual(ids(events, type, phase), ids(hooked, type, 'start'));
        }
        assert.ok(ids(hooked, 'tool', 'end').every((id) => ids(events, 'tool', 'end').includes(id)));
        const { isRecorded = ({ purpose }) => purpose === 'agent' } = CONVENTIONS[app];
        const calls = normalTruth(recorded.truth).modelCalls.filter((call) => call.usage && isRecorded(call));
        const counted = events.filter(({ usage }) => usage).map(({ id }) => id);
        assert.deepEqual([...new Set(counted)].sort(), calls.map(({ id }) => id).sort());
      });

      test(`${scenario}: replay`, async (t) => {
        check(await replayed(t, app, scenario), recorded);
      });
    }
  });
}
