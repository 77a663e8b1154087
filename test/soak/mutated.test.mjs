// Seeded damage to the files that others write and we read: our recorded transcripts, and agents' config files.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { APPS } from '../../adapters/index.ts';
import { leaveTranscripts, storedCopies } from '../support/history.mjs';
import { newMachine, readIfThere, tracedMachine, write } from '../support/machine.mjs';
import { mutate, pick, WRONG_VALUES } from '../support/mutate.mjs';
import { loadRecording, playRecording } from '../support/playback.mjs';
import { seededRandom } from '../support/random.mjs';
import { assertSentOnce, assertTrees, ofScope, scenariosOf } from '../support/traces.mjs';
import { assertMatchesTruth, CONVENTIONS } from '../support/truth.mjs';

const SEED = Number(process.env.SEED ?? 0);
const COPIES = 70;
const NO_HANG = { timeout: 180_000 };
const SETTINGS = { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_LOG_FILE: '~/log' };
const EXTREMES = [Number.MAX_SAFE_INTEGER, 4e12, -1, 0.5, null, '1970-01-01T00:00:00.001Z', '9999-12-31T00:00:00Z'];
const HUGE = ['x'.repeat(300_000), Array(20_000).fill({}), 'DEEP'];
const VALUES = [...WRONG_VALUES, ...EXTREMES, ...HUGE, '__proto__', 'constructor', '\0', '\ud800', '../..'];
const TIME_FIELD = /(?<="(?:timestamp|event\.timestamp|startTime|\w+_ms|\w*[dD]uration\w*)":)("[^"]*"|\d+)/g;
const COUNT_FIELD = /(?<="\w*(?:[tT]okens?\w*|input|output|cached)":)\d+/g;

/** Times and counts are few among a row's fields, and decide the most. */
const DAMAGE = [
  (line, random) => mutate(line, random, VALUES),
  (line, random) => mutate(line, random, VALUES),
  ...[TIME_FIELD, COUNT_FIELD].map(
    (field) => (line, random) =>
      line.replace(field, (same) => (random() < 0.5 ? same : JSON.stringify(pick(EXTREMES, random)))),
  ),
  (line, random) => line.slice(0, random() * line.length),
  (line) => `${line}\n${line}`,
  () => '',
];

function stretchDurations(file) {
  write(file, readIfThere(file).replace(/(?<="duration\w*":)\d+/g, Number.MAX_SAFE_INTEGER));
}

function damageLines(file, random) {
  const rate = pick([0.05, 0.2, 0.6], random);
  const lines = file.endsWith('.jsonl') ? readIfThere(file).split('\n').filter(Boolean) : [readIfThere(file)];
  const changed = lines.map((line) => (random() < rate ? pick(DAMAGE, random)(line, random) : line));
  for (let swaps = 3 * random(); swaps > 1 && lines.length > 0; swaps--) {
    const [a, b] = [random(), random()].map((share) => Math.floor(share * lines.length));
    [changed[a], changed[b]] = [changed[b], changed[a]];
  }
  const text = changed.join('\n').replaceAll('"DEEP"', '['.repeat(20_000) + ']'.repeat(20_000));
  write(file, random() < 0.1 ? text : `${text}\n`);
}

/** Recordings of every scenario, each with ids of its own and the damage to do to its files. */
function copiesOf(app) {
  const scenarios = scenariosOf(app);
  return Array.from({ length: COPIES }, (_, copy) => {
    const renamed = (id) => createHash('sha1').update(`${copy}${id}`).digest('hex').slice(0, 8);
    const text = JSON.stringify(loadRecording(app, scenarios[copy % scenarios.length]));
    const recorded = JSON.parse(text.replace(/\b[\da-f]{8}(?=-[\da-f]{4}-|\.json)/g, renamed));
    const random = seededRandom(SEED * COPIES + copy);
    return { recorded, damage: copy < scenarios.length ? stretchDurations : (file) => damageLines(file, random) };
  });
}

/** Valid OTLP in whole trees, with the intact session as it should be and work from the damaged ones too. */
function assertSound(spans, intact) {
  assertTrees(spans, spans.filter((span) => !span.parentSpanId).length);
  for (const { name, startTimeUnixNano, endTimeUnixNano, attributes } of spans) {
    assert.ok(typeof name === 'string' && name.length > 0 && name.length < 1000);
    for (const time of [startTimeUnixNano, endTimeUnixNano])
      assert.ok(BigInt(time) > 0 && BigInt(time) < 2n ** 63n, time);
    for (const [key, value] of Object.entries(attributes)) {
      assert.ok(value !== null && JSON.stringify(value).length < 30_000, key);
      if (/usage\.\w*tokens$|token_count/.test(key))
        assert.ok(Number.isInteger(value) && value >= 0 && value < 2 ** 63, key);
    }
  }
  const ids = JSON.stringify(intact.rows[0].payload);
  const own = spans.filter(({ attributes }) => ids.includes(`"${attributes['session.id']}"`));
  assertMatchesTruth(own, intact.truth, CONVENTIONS[intact.app]);
  assert.ok(ofScope(spans, 'llm').length > COPIES / 2);
}

for (const { name: app, transcript } of APPS.filter(({ name, transcript }) => transcript && CONVENTIONS[name])) {
  test(`${app}: damaged transcripts, followed live, harm no other session`, NO_HANG, async (t) => {
    const { machine, receiver } = await tracedMachine(t, SETTINGS);
    const intact = loadRecording(app, 'basic');
    // One process takes the damaged sessions' hooks, which keeps this quick.
    const stream = machine.run([app, '--stream'], { input: null });
    t.after(() => stream.child.kill());
    const play = async ({ recorded, damage }) => {
      let calls = '';
      const deliver = ({ event }, payload) => void (calls += `{"event":"${event}","payload":${payload}}\n`);
      for (const file of await playRecording(machine, recorded, { deliver })) damage(file);
      stream.child.stdin.write(calls);
    };
    const copies = copiesOf(app).values();
    const lanes = Array.from({ length: 4 }, async () => {
      for (const copy of copies) await play(copy);
    });
    await Promise.all(lanes);
    stream.child.stdin.end();
    await playRecording(machine, intact);
    assert.deepEqual(await stream, { code: 0, stdout: '', stderr: '' });
    await machine.flush(['--all', '--timeout', '120']);

    assertSound(receiver.spans(), intact);
    assertSentOnce(receiver.received());
    const errors = new Set(readIfThere(path.join(machine.home, 'log')).match(/(?<=error=).*/g));
    assert.ok(errors.delete(`"${app}: a transcript could not be read: a line is not a JSON object"`));
    assert.deepEqual(
      [...errors].filter((error) => !/has no (token counts|model call)"$/.test(error)),
      [],
    );
  });

  if (!transcript.history) continue;
  test(`${app}: damaged transcripts, imported, harm no other session`, NO_HANG, async (t) => {
    const machine = newMachine(t, SETTINGS);
    const intact = loadRecording(app, 'basic');
    leaveTranscripts(machine, intact);
    for (const { recorded, damage } of copiesOf(app))
      for (const file of leaveTranscripts(machine, recorded)) damage(file);
    const { code, stderr } = await machine.run(['import', app], { signal: t.signal });
    assert.equal(code, 0, stderr);
    assert.match(stderr, /damaged/);
    assert.deepEqual(
      stderr.split('\n').filter((line) => line && !/damaged|not a transcript in a known format/.test(line)),
      [],
    );
    assertSound(storedCopies(machine), intact);
    for (const command of ['show', 'report']) assert.equal((await machine.run([command])).stderr, '');
  });
}

describe('a damaged config file is refused untouched, or comes back as it was', { concurrency: 2 }, () => {
  const theirs = { type: 'command', command: './their-hook' };
  const configs = {
    cursor: ['.cursor/hooks.json', { version: 1, hooks: { stop: [theirs], postToolUse: [] } }],
    'claude-code': ['.claude/settings.json', { model: 'opus', hooks: { Stop: [{ matcher: '', hooks: [theirs] }] } }],
  };
  for (const [app, [name, config]] of Object.entries(configs)) {
    test(app, async (t) => {
      const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
      const random = seededRandom(SEED);
      const outcomes = new Set();
      for (let round = 0; round < 25; round++) {
        const text = mutate(JSON.stringify(config), random);
        const file = write(path.join(machine.home, name), text);
        const { code, stderr } = await machine.run(['install', app]);
        outcomes.add(code);
        if (code === 0) {
          assert.match(JSON.stringify(JSON.parse(readIfThere(file))), /emit\.js|handoff\.sh/, text);
          assert.equal((await machine.run(['uninstall', app])).code, 0, text);
        } else assert.ok(stderr.includes(path.basename(name)) && !/\n +at /.test(stderr), stderr);
        assert.equal(fs.readFileSync(file, 'utf8'), text);
      }
      assert.deepEqual([...outcomes].sort(), [0, 1]);
    });
  }
});
