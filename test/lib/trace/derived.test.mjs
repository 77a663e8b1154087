// What the tracer works out for itself, by way of Claude Code.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { claudeSession } from '../../support/claude-code.mjs';
import { imported, storedCopies } from '../../support/history.mjs';
import { newMachine, tracedMachine } from '../../support/machine.mjs';
import { current, until } from '../../support/receiver.mjs';
import { replayed, valuesOf } from '../../support/recorded.mjs';
import { assertSentOnce, assertTrees, ofScope, parentOf, sumOf } from '../../support/traces.mjs';
import { isUnaccounted } from '../../support/truth.mjs';

const ID = '00000000-0000-4000-8000-000000000001';
const INPUT = 'gen_ai.usage.input_tokens';
const CONTENT = { FI_HOOK_CAPTURE_CONTENT: '1' };

const totalsRow = (inputs, startTime = 1e12) => {
  const models = Object.entries(inputs).map(([model, inputTokens]) => [model, { inputTokens, outputTokens: 0 }]);
  return `${JSON.stringify({ type: 'cost-state', sessionId: ID, startTime, modelUsage: Object.fromEntries(models) })}\n`;
};

/** The spans that `import` makes of these rows, a second apart. */
async function importOf(t, rowsOf, settings) {
  const machine = newMachine(t, settings);
  const chat = claudeSession(machine, ID);
  let at = Date.now() - 7 * 86_400_000;
  const rows = rowsOf(chat).flat().join('');
  chat.append(rows.replace(/(?<="timestamp":")[^"]+/g, () => new Date((at += 1000)).toISOString()));
  await imported(machine, ['claude-code']);
  return current(storedCopies(machine)).sort((a, b) => a.end - b.end);
}

const shortTurn = (chat, id) => [chat.prompt(id, `Ask ${id}`), chat.answer(id), chat.stopped()];

describe("the agent's own totals", { concurrency: 4 }, () => {
  // Each turn has one call of 10 tokens to the model "opus".
  const cases = {
    'add what no call accounts for, once': [[{ opus: 25 }, { opus: 25 }], [{ opus: 40 }], ['opus 15', 'opus 5']],
    'add nothing when they are lower': [[{ opus: 4 }], [{ opus: 14 }], []],
    'may spell a model otherwise': [[{ 'opus[1m]': 10, haiku: 3 }], [{ 'opus[1m]': 20, haiku: 3 }], ['haiku 3']],
  };
  for (const [name, [first, second, wanted]] of Object.entries(cases)) {
    test(name, async (t) => {
      const rows = (totals) => totals.map((inputs) => totalsRow(inputs));
      const spans = await importOf(t, (chat) => [
        shortTurn(chat, 'a'),
        rows(first),
        shortTurn(chat, 'b'),
        rows(second),
      ]);
      const added = spans
        .filter(isUnaccounted)
        .map(({ attributes }) => `${attributes['gen_ai.request.model']} ${attributes[INPUT]}`);
      assert.deepEqual(added, wanted);
    });
  }

  test('may begin again from zero', async (t) => {
    const spans = await importOf(t, (chat) => [
      shortTurn(chat, 'a'),
      totalsRow({ opus: 30 }),
      shortTurn(chat, 'b'),
      totalsRow({ opus: 12 }, 1.1e12),
    ]);
    assert.equal(sumOf(spans, INPUT), 42);
  });

  test("are read when they come after the session's end, and count nothing from before tracing was on", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const chat = claudeSession(machine);
    const earlier = shortTurn(chat, 'old')
      .join('')
      .replace(/"timestamp":"\d{4}/g, '"timestamp":"2020');
    const totals = (opus) => totalsRow({ opus }).replace(ID, 'session-1');
    chat.append(earlier + totals(500));
    await chat.turn('one');
    await chat.hook('SessionEnd', 'one');
    await machine.flush();
    chat.append(totals(527));
    await machine.flush();
    assert.deepEqual(valuesOf(receiver.spans().filter(isUnaccounted), INPUT), [7]);
    assert.equal(sumOf(receiver.spans(), INPUT), 27);
  });
});

describe('a model call', { concurrency: 4 }, () => {
  const withResults = (chat) => [
    chat.prompt('one', 'ASKED'),
    chat.call('a'),
    chat.result('one', 'a', `PRINTED${'"\n'.repeat(500)}`),
    chat.call('b', 'Read', { file_path: 'notes' }),
    chat.result('one', 'b', 'FILE_TEXT'),
    chat.answer('last'),
  ];
  const inputsOf = async (t, settings) =>
    valuesOf(ofScope(await importOf(t, withResults, settings), 'llm'), 'input.value');
  const marksIn = (inputs) => inputs.map((input) => input?.match(/ASKED|PRINTED|FILE_TEXT/g).join());

  test('has as its input only what is new, within the cap', async (t) => {
    const inputs = await inputsOf(t, { ...CONTENT, FI_HOOK_MAX_CONTENT_CHARS: '200' });
    assert.deepEqual(marksIn(inputs), ['ASKED', 'PRINTED', 'FILE_TEXT']);
    assert.ok(inputs.every((input) => input.length <= 200));
  });

  test('has each part of its input under its own kind', async (t) => {
    assert.deepEqual(marksIn(await inputsOf(t, { FI_HOOK_CAPTURE_CONTENT: 'tool-output' })), [
      undefined,
      'PRINTED',
      undefined,
    ]);
    assert.deepEqual(marksIn(await inputsOf(t, { FI_HOOK_CAPTURE_CONTENT: 'prompts,files' })), [
      'ASKED',
      undefined,
      'FILE_TEXT',
    ]);
  });

  test('has lost its cache if it is large and reads none, after one that did', async (t) => {
    const usages = [
      [50_000, 0],
      [10, 50_000],
      [500, 0],
      [50_000, 0],
      [10, 50_000],
    ];
    const call = (chat, [input, cached], index) =>
      chat
        .call(`c${index}`)
        .replace('"input_tokens":10', `"input_tokens":${input},"cache_read_input_tokens":${cached}`);
    const spans = await importOf(t, (chat) => [
      chat.prompt('one', 'Go'),
      usages.map((usage, index) => call(chat, usage, index)),
    ]);
    assert.deepEqual(valuesOf(ofScope(spans, 'llm'), 'coding_agent.cache.lost').map(Boolean), [
      false,
      false,
      false,
      true,
      false,
    ]);
  });
});

test('an id that is reused more often than calls are remembered loses none', async (t) => {
  const call = (chat, id, n) => [chat.call(id).replace(`ask-${id}`, `ask-${n}`), chat.result('one', id)];
  const ids = ['Bash_7', ...Array(700).fill('Bash_0'), 'Bash_7'];
  const spans = await importOf(t, (chat) => [chat.prompt('one', 'Go'), ids.flatMap((id, n) => call(chat, id, n))]);
  assert.deepEqual(valuesOf(ofScope(spans, 'tool'), 'gen_ai.tool.call.id'), ids);
});

test("the session's span goes with its first child, each turn's end and its own, with the first prompt and last reply", async (t) => {
  const { machine, receiver } = await tracedMachine(t, CONTENT);
  const chat = claudeSession(machine);
  await chat.begin('one', 'FIRST');
  for (const [index, call] of ['a', 'b', 'c'].entries()) {
    await chat.use('one', call);
    await until('the call', () => receiver.spans('tool').length > index);
  }
  await chat.stop('one');
  await machine.flush();
  await chat.turn('two', 'LAST');
  await machine.flush();
  await chat.hook('SessionEnd', 'two');
  await machine.flush();
  const copies = ofScope(receiver.received(), 'session');
  assert.deepEqual(valuesOf(copies, 'input.value'), Array(4).fill('FIRST'));
  assert.deepEqual(valuesOf(copies, 'output.value'), [undefined, 'Done.', 'LAST', 'LAST']);
  assertSentOnce(receiver.received());
});

test('in the turn scope, a compaction between turns and its tokens join the turn before', async (t) => {
  const spans = await replayed(t, 'claude-code', 'compaction', { FI_HOOK_TRACE_SCOPE: 'turn' });
  assertTrees(spans, 2);
  const between = [...ofScope(spans, 'event'), ...spans.filter(isUnaccounted)];
  const [first] = ofScope(spans, 'turn');
  assert.deepEqual(
    between.map((span) => parentOf(spans, span)),
    [first, first],
  );
});
