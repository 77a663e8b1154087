import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import local from '../../../lib/destinations/local.ts';
import { storedSpans } from '../../../lib/store/summaries.ts';
import { appendBatch } from '../../../lib/store/write.ts';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { shownJson, storeOf, storeSession } from '../../support/store.mjs';

const DAY_MS = 86_400_000;
const localMachine = (t, settings) => newMachine(t, { FI_HOOK_DESTINATION: 'local', ...settings });
const cacheOf = (machine) => `${storeOf(machine.data)}-cache`;

/** A whole turn with one tool call, in one hook. */
async function traceTurn(machine, id, prompt = 'Hello') {
  const events = [
    { type: 'tool', id: `${id}-call`, turn: id, name: 'Shell', status: 'ok', content: { toolInput: 'command' } },
    { type: 'turn', id, status: 'ok', content: { prompt } },
  ];
  await machine.hook('custom', undefined, { session: 'chat-1', events });
  await machine.flush();
}

/** One turn with three tool calls, a line each, last written some days ago. */
function oldSession(machine, id, days = 0) {
  const start = Date.now() - days * DAY_MS;
  const children = ['A', 'B', 'C'].map((name) => ({ scope: 'tool', name, start, end: start + 5 }));
  const { file } = storeSession(machine.data, 'codex', id, [{ scope: 'turn', start, end: start + 9, children }]);
  fs.utimesSync(file, start / 1000, start / 1000);
  return file;
}

test('a summary is never trusted once its session has changed', async (t) => {
  const machine = localMachine(t);
  const totals = async () => (await shownJson(machine)).totals;
  write(`${cacheOf(machine)}/summaries.json`, '{"edition":"0.1.0 1","entries":{"one":"chat-1"}}');
  await traceTurn(machine, 't1');
  assert.equal((await totals()).turns, 1);
  await traceTurn(machine, 't2');
  assert.equal((await totals()).turns, 2);

  const [file] = filesIn(storeOf(machine.data));
  const { atime, mtime } = fs.statSync(file);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('"code":1', '"code":2'));
  fs.utimesSync(file, atime, mtime);
  assert.equal((await totals()).failedTools, 2, 'the same size and time, but other text');
  for (const made of filesIn(machine.data)) assert.equal(fs.statSync(made).mode & 0o777, 0o600, made);
  fs.rmSync(file);
  assert.equal((await totals()).sessions, 0);
  assert.doesNotMatch(machine.disk(machine.data), /chat-1/);
});

test('summaries are used, and rebuilt when lost or damaged', async (t) => {
  const machine = localMachine(t);
  oldSession(machine, 'one');
  const expected = await shownJson(machine);
  const [part] = filesIn(cacheOf(machine));
  const cache = fs.readFileSync(part, 'utf8');
  const altered = cache.replace('"tools":1', '"tools":97');
  write(part, altered);
  assert.equal((await shownJson(machine)).totals.tools, 99);
  for (const text of [cache.slice(0, 99), 'null', altered.replace('"edition":"', '"edition":"older ')]) {
    write(part, text);
    assert.deepEqual(await shownJson(machine), expected);
  }
  fs.rmSync(part);
  fs.mkdirSync(part);
  assert.deepEqual(await shownJson(machine), expected, 'a cache that can be neither read nor written');
});

test('the writer summarises sessions that have gone quiet, and keeps no content there but a title', async (t) => {
  const machine = localMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
  oldSession(machine, 'quiet-one', 1);
  await traceTurn(machine, 't1');
  assert.match(machine.disk(cacheOf(machine)), /quiet-one/);
  assert.doesNotMatch(machine.disk(cacheOf(machine)), /chat-1/, 'a running session is not read back');
  await traceTurn(machine, 't2', 'Again');
  await shownJson(machine);
  assert.match(machine.disk(storeOf(machine.data)), /Hello[^]*Again/);
  assert.deepEqual(machine.disk(cacheOf(machine)).match(/Hello|Again|command/g), ['Hello']);
});

test('a damaged line costs that line, and is reported every time', async (t) => {
  const machine = localMachine(t);
  const file = oldSession(machine, 'one');
  const [a, b, ...rest] = fs.readFileSync(file, 'utf8').split('\n');
  const noTime = a.replace(/"endTimeUnixNano":"\d+"/, '"endTimeUnixNano":"soon"');
  write(file, [a, b.slice(0, 200), '\0\0\0', '{"resourceSpans":[7]}', noTime, ...rest].join('\n'));
  for (const args of [['show', '--json'], ['show', '--json'], ['report']]) {
    const { code, stdout, stderr } = await machine.run(args);
    assert.deepEqual([code, stderr], [0, `${file}: skipped damaged lines 2, 3, 4, 5\n`]);
    if (args[0] === 'show') assert.equal(JSON.parse(stdout).totals.tools, 2);
  }
});

test('a line cut short by a crash does not take the next with it', async (t) => {
  const machine = localMachine(t);
  await traceTurn(machine, 't1');
  fs.appendFileSync(filesIn(storeOf(machine.data))[0], '{"resourceSpans":[{"reso');
  await traceTurn(machine, 't2');
  const { totals, problems } = JSON.parse((await machine.run(['show', '--json'])).stdout);
  assert.deepEqual([totals.turns, totals.tools, totals.unfinished, problems.length], [2, 2, 0, 1]);
});

for (const [days, kept] of [
  [undefined, ['chat-1', 'recent', 'old']],
  ['30', ['chat-1', 'recent']],
  ['0', ['chat-1', 'recent', 'old']],
  ['a month', ['chat-1', 'recent', 'old']],
]) {
  test(`FI_HOOK_LOCAL_KEEP_DAYS=${days} keeps ${kept}`, async (t) => {
    const machine = localMachine(t);
    if (days) machine.writeSettings({ FI_HOOK_LOCAL_KEEP_DAYS: days });
    oldSession(machine, 'recent', 29);
    const copy = oldSession(machine, 'copied', 400);
    fs.renameSync(copy, `${copy}.saved.jsonl`);
    oldSession(machine, 'old', 31);
    await traceTurn(machine, 't1');
    assert.equal(machine.disk(machine.data).includes('"old"'), kept.includes('old'));
    const { stdout, stderr } = await machine.run(['show', '--json']);
    assert.deepEqual(
      JSON.parse(stdout).sessions.map(({ id }) => id),
      kept,
    );
    assert.equal(/FI_HOOK_LOCAL_KEEP_DAYS .* must be a number/.test(stderr), days === '0' || days === 'a month');
    assert.ok(fs.existsSync(`${copy}.saved.jsonl`), 'a file that is not ours');
  });
}

test('the store gets the repository and the folder, and a backend beside it gets neither', async (t) => {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_DESTINATION: 'local,futureagi' });
  const shop = path.join(machine.folder, 'shop');
  write(path.join(shop, '.git/HEAD'), 'ref: refs/heads/checkout\n');
  for (const [id, FI_HOOK_LOCAL_REPO] of Object.entries({ on: '', off: '0' })) {
    await machine.play('cursor', [cursorSession(id, { workspace_roots: [shop] }).stop('t')], { FI_HOOK_LOCAL_REPO });
  }
  await machine.flush();
  const placeOf = (id) => {
    const [{ resource }] = storedSpans(storeOf(machine.data), 'cursor', id);
    return [resource['vcs.repository.name'], resource['vcs.ref.head.name'], resource['coding_agent.folders']?.length];
  };
  assert.deepEqual(placeOf('on'), ['shop', 'checkout', 1]);
  assert.deepEqual(placeOf('off'), [undefined, undefined, undefined]);
  assert.equal(receiver.spans('turn').length, 2);
  assert.doesNotMatch(JSON.stringify(receiver.received()), /shop|checkout|folders/);
});

test("one session's FI_HOOK_LOCAL_KEEP_DAYS deletes no other session", async (t) => {
  const machine = localMachine(t);
  machine.env.FI_HOOK_LOCAL_KEEP_DAYS = '1';
  const file = oldSession(machine, 'old', 31);
  await traceTurn(machine, 't1');
  assert.ok(fs.existsSync(file));
  assert.match((await machine.run(['show'])).stderr, /KEEP_DAYS in the environment deletes nothing. Set it in/);
});

test('a whole session can be written twice, and asked for', async (t) => {
  const machine = localMachine(t);
  const folder = storeOf(machine.data);
  const attributes = { 'session.id': 'whole', 'coding_agent.app': 'codex', 'coding_agent.scope': 'tool' };
  const spans = Array.from({ length: 120 }, (_, index) => {
    const spanId = String(index + 1).padStart(16, '0');
    return { traceId: 'a'.repeat(32), spanId, type: 'tool', name: 'Read', start: 1000, end: 2000, attributes };
  });
  const batch = { app: 'codex', session: 'whole', scope: 'session', options: { labels: {}, content: [] }, spans };
  assert.deepEqual(storedSpans(folder, 'codex', 'whole'), []);
  appendBatch(folder, batch, local);
  appendBatch(folder, batch, local);
  assert.deepEqual(
    storedSpans(folder, 'codex', 'whole').map(({ spanId }) => spanId),
    spans.map(({ spanId }) => spanId),
  );
  assert.equal((await shownJson(machine)).totals.tools, 120);
  assert.match(path.basename(filesIn(folder)[0]), /^codex-[\da-f]{32}\.jsonl$/);
});
