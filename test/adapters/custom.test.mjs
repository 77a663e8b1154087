import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { testHookContentKinds } from '../support/content-kinds.mjs';
import { blocksIn, treeOf } from '../support/examples.mjs';
import { read } from '../support/installed.mjs';
import { EMIT, tracedMachine } from '../support/machine.mjs';
import { assertTrees } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

const blocks = blocksIn('agents/custom.md');
const listExample = blocks.find(({ language }) => language === 'json').code;

async function loggingMachine(t, settings) {
  const { machine, receiver } = await tracedMachine(t, settings);
  machine.env.FI_HOOK_LOG_FILE = path.join(machine.folder, 'log');
  fs.copyFileSync(EMIT, path.join(machine.home, 'emit.js'));
  return { machine, receiver, log: () => read(machine.env.FI_HOOK_LOG_FILE) };
}

async function traced(t, payloads, settings) {
  const { machine, receiver, log } = await loggingMachine(t, settings);
  for (const payload of payloads) assert.equal(await machine.hook('custom', undefined, payload), '');
  await machine.flush();
  assert.doesNotMatch(log(), /error=/);
  return Object.fromEntries(receiver.spans().map((span) => [span.name, span]));
}

describe('each example in the docs gives what the block after it shows', { concurrency: 3 }, () => {
  const runners = {
    sh: (machine, code) => machine.exec('sh', ['-ec', code]),
    js: (machine, code) => machine.exec(process.execPath, ['--input-type=module', '-e', code]),
    json: (machine, input) => machine.run(['custom'], { input }),
  };
  for (const [index, { language, code }] of blocks.entries()) {
    if (language === 'text') continue;
    test(`block ${index + 1}, ${language}`, async (t) => {
      const { machine, receiver, log } = await loggingMachine(t);
      assert.deepEqual(await runners[language](machine, code), { code: 0, stdout: '', stderr: '' });
      await machine.flush();
      assert.equal(/error=.*\n/.exec(log())?.[0] ?? treeOf(receiver.spans()), blocks[index + 1].code);
    });
  }
});

test("a list keeps the caller's times, figures and attributes, and counts once if sent twice", async (t) => {
  const spans = await traced(t, [listExample, listExample], { FI_HOOK_CAPTURE_CONTENT: '1' });
  assertTrees(Object.values(spans));
  const { 'Custom turn': turn, 'Agent response': call, 'Search the handbook': search, lookup_order: tool } = spans;
  const seconds = ({ start, end }) =>
    [start, end].map((time) => Math.round(time - Date.parse('2026-03-02T10:00Z')) / 1000);
  assert.deepEqual([turn, search, call].map(seconds), [
    [0, 9],
    [0.6, 1],
    [1, 4],
  ]);
  const pick = ({ attributes }, ...keys) => keys.map((key) => attributes[key]);
  assert.deepEqual(pick(turn, 'custom.usage.input_tokens', 'custom.tenant', 'gen_ai.usage.input_tokens'), [
    1200,
    'acme',
    undefined,
  ]);
  assert.deepEqual(
    pick(call, 'gen_ai.usage.input_tokens', 'gen_ai.usage.cache_read.input_tokens', 'gen_ai.cost.total'),
    [1200, 1000, 0.002],
  );
  assert.deepEqual(
    pick(
      search,
      'fi.span.kind',
      'gen_ai.operation.name',
      'gen_ai.data_source.id',
      'coding_agent.retrieval.document_count',
      'input.value',
    ),
    ['RETRIEVER', 'retrieval', 'handbook', 2, 'refund policy'],
  );
  assert.deepEqual([outcomeOf(tool), ...pick(tool, 'error.type')], ['failed', 'timeout']);
  assert.equal(turn.resource['coding_agent.app.version'], '2.1.0');
});

test('own attributes cannot replace ours', async (t) => {
  const attributes = { 'session.id': 'theirs', 'gen_ai.tool.name': 'theirs', 'input.value': 'theirs' };
  const { step } = await traced(t, [{ session: 's', type: 'tool', id: 1, name: 'step', status: null, attributes }]);
  const theirs = Object.keys(step.attributes).filter((key) => step.attributes[key] === 'theirs');
  assert.deepEqual(
    theirs,
    Object.keys(attributes).map((key) => `custom.${key}`),
  );
});

test('the end of one turn does not end another', async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  await machine.hook('custom', undefined, { session: 's', type: 'turn', phase: 'start', id: 'long' });
  await machine.hook('custom', undefined, { session: 's', type: 'turn', id: 'short' });
  await machine.flush();
  assert.deepEqual(
    receiver.spans('turn').map(({ attributes }) => attributes['coding_agent.turn.id']),
    ['short'],
  );
});

test('a wrong event is logged with its field and without its value, and nothing of its payload is sent', async (t) => {
  const { machine, receiver, log } = await loggingMachine(t);
  const good = { type: 'llm', id: 'a' };
  const one = (fields) => ({ session: 's', ...good, ...fields });
  const cases = [
    ['session', good],
    ['cwd', one({ cwd: 'SECRET' })],
    ['version', one({ version: ['SECRET'] })],
    ['type', one({ type: 'SECRET' })],
    ['type', { session: 's' }],
    ['phase', one({ phase: 'SECRET' })],
    ['id', one({ id: undefined })],
    ['name', one({ name: 'SECRET\nSECRET' })],
    ['errorType', one({ errorType: 'a SECRET sentence' })],
    ['at', one({ at: 1772445600 })],
    ['at', one({ at: '2026-03-02T10:00:00' })],
    ['startedAt', one({ startedAt: 1772445600001, at: 1772445600000 })],
    ['durationMs', one({ durationMs: -1 })],
    ['usage', one({ type: 'turn', usage: { input: 1 } })],
    ['usage.input', one({ usage: { input: 'SECRET' } })],
    ['usage.input', one({ usage: { input: 5, cacheRead: 6 } })],
    ['usage.output', one({ usage: { output: 5, reasoning: 6 } })],
    ['usage.prompt_tokens', one({ usage: { prompt_tokens: 5 } })],
    ['prompt', one({ prompt: 'SECRET' })],
    ['constructor', one({ constructor: 'SECRET' })],
    ['?', one({ 'a SECRET key': 1 })],
    ['content', one({ content: 'SECRET' })],
    ['content.repoName', one({ content: { repoName: 'SECRET' } })],
    ['attributes.nested', one({ attributes: { nested: { a: 'SECRET' } } })],
    ['attributes.tool.name', one({ attributes: { 'tool.name': 'SECRET' } })],
    ['attributes.usage.input_tokens', one({ attributes: { 'usage.input_tokens': 1 } })],
    ['attributes.gen_ai.usage.input_tokens', one({ attributes: { 'gen_ai.usage.input_tokens': 1 } })],
    ['events', { session: 's', events: Array(1001).fill(good) }],
    ['events[1]', { session: 's', events: [good, 'SECRET'] }],
    ['events[1].status', { session: 's', events: [good, { ...good, status: 'SECRET' }] }],
  ];
  // All but the first go through one process.
  const [alone, ...streamed] = cases.map(([, payload]) => payload);
  await machine.hook('custom', undefined, alone);
  await machine.hook('custom', '--stream', streamed.map((payload) => JSON.stringify({ payload })).join('\n'));
  await machine.flush();
  assert.deepEqual(
    log().match(/(?<=error=")\S+/g),
    cases.map(([field]) => field),
  );
  assert.doesNotMatch(log() + machine.disk(machine.state), /SECRET/);
  assert.deepEqual(receiver.requests, []);
});

const SLOT_KINDS = {
  prompt: 'prompts',
  response: 'responses',
  thinking: 'responses',
  error: 'responses',
  toolCalls: 'tool-input',
  toolInput: 'tool-input',
  toolOutput: 'tool-output',
  toolError: 'tool-output',
  fileInput: 'files',
  fileOutput: 'files',
};
const content = Object.fromEntries(Object.keys(SLOT_KINDS).map((slot) => [slot, 'text']));
const events = ['turn', 'tool', 'llm', 'subagent', 'retrieval', 'event'].map((type) => ({ type, id: 'a', content }));

testHookContentKinds('custom', [{ payload: { session: 's', cwd: '/home/dev', events } }], (keys) =>
  keys === 'cwd' ? 'never' : SLOT_KINDS[keys.split('.')[3]],
);

test('a later event adds to the usage and keeps the name that an earlier one gave', async (t) => {
  const events = [
    { type: 'llm', phase: 'start', id: 'm', name: 'call', usage: { input: 100, cacheRead: 50 } },
    { type: 'llm', id: 'm', usage: { output: 5 } },
    { type: 'retrieval', phase: 'start', id: 'named', name: 'search' },
    { type: 'retrieval', id: 'named' },
    { type: 'retrieval', phase: 'end', id: 'unnamed' },
  ];
  const spans = await traced(t, [{ session: 's', events }]);
  assert.deepEqual(Object.keys(spans).sort(), ['Custom session', 'Retrieval', 'call', 'search']);
  const keys = ['input_tokens', 'cache_read.input_tokens', 'output_tokens'];
  assert.deepEqual(
    keys.map((key) => spans.call.attributes[`gen_ai.usage.${key}`]),
    [100, 50, 5],
  );
});
