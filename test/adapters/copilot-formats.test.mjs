// What Copilot CLI has written since 1.0.60.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { imported, storedCopies } from '../support/history.mjs';
import { newMachine, tracedMachine, write } from '../support/machine.mjs';
import { current, until } from '../support/receiver.mjs';
import { installedBy, loadRecording } from '../support/playback.mjs';
import copilot from '../../adapters/copilot/index.ts';
import { traceRecording, valuesOf } from '../support/recorded.mjs';
import { assertCounts, importedSpans, testFolder, tokensOf } from '../support/sessions.mjs';
import { above, ofScope } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

const APP = 'copilot';

testFolder(APP, 'cases', (spans, { want }) => assertCounts(spans, want));

function assertTour(spans, truth) {
  assertCounts(spans, { ...tokensOf(truth), sessions: 1, turns: 2, subagents: 1, incomplete: 0, lines: [2, 1] });
  const idsWith = (scope, key, fact) =>
    Object.fromEntries(
      ofScope(spans, scope).flatMap((span) => (span.attributes[key] ? [[span.attributes[key], fact(span)]] : [])),
    );
  const whose = (span) => (above(spans, span, 'subagent') ? 'subagent-1' : 'main');
  assert.deepEqual(
    idsWith('tool', 'gen_ai.tool.call.id', (span) => [outcomeOf(span), whose(span)]),
    Object.fromEntries(truth.toolCalls.map(({ id, outcome, agent }) => [id, [outcome, agent]])),
  );
  assert.deepEqual(
    idsWith('llm', 'gen_ai.response.id', whose),
    Object.fromEntries(truth.modelCalls.filter(({ usage }) => usage).map(({ id, agent }) => [id, agent])),
  );
  const totals = valuesOf(ofScope(spans, 'turn'), 'copilot.usage.input_tokens');
  assert.deepEqual(totals, truth.version === '1.0.102' ? [14_196, 4126] : [undefined, undefined]);
}

// Only the environment, which a replay lacks, tells that a hook of 1.0.85 may be a subagent's.
testFolder(APP, 'releases', assertTour, { notReplayed: ['1.0.85-tour'] });

test('1.0.85 gives a subagent a session id of its own, and that makes no session', async (t) => {
  const recorded = { ...loadRecording(`${APP}/releases`, '1.0.85-tour'), app: APP };
  const settings = { COPILOT_CLI_BINARY_VERSION: '1.0.85' };
  assertTour((await traceRecording(t, recorded, { settings, select: installedBy(copilot) })).spans, recorded.truth);
});

test('with 1.0.85, a second session in a busy folder is sent at once', async (t) => {
  const { machine, receiver } = await tracedMachine(t, { COPILOT_CLI_BINARY_VERSION: '1.0.85' });
  const hook = (event, sessionId, more) =>
    machine.hook(APP, event, { sessionId, cwd: machine.home, timestamp: Date.now(), ...more });
  for (const id of ['busy', 'second']) {
    write(path.join(machine.home, `.copilot/session-state/${id}/events.jsonl`), '');
    await hook('userPromptSubmitted', id, { prompt: 'Dig.' });
  }
  await hook('agentStop', 'second');
  await until('the turn', () => receiver.spans('turn').length > 0);
  assert.deepEqual(valuesOf(receiver.spans('turn'), 'session.id'), ['second']);
});

const START = Date.parse('2026-03-02T09:00:00Z');
const usage = (input) => ({ model: 'gpt-5.4', inputTokens: input, outputTokens: input / 100 });
const typed = (content, more) => ['user.message', { content, ...more }];
const record = (input, more) => ['session.usage_record', { usage: { ...usage(input), ...more } }];
const said = (more) => ['assistant.message', { model: 'gpt-5.4', content: 'Done.', ...more }];
const answer = (input) => [record(input), said(), ['assistant.turn_end', {}]];
const shutdown = (input, count) => [
  'session.shutdown',
  { modelMetrics: { 'gpt-5.4': { requests: { count }, usage: usage(input) } } },
];
const called = (toolCallId, toolName, content) => [
  ['tool.execution_start', { toolCallId, toolName, model: 'gpt-5.4' }],
  ['tool.execution_complete', { toolCallId, success: true, result: { content } }],
];

/** The rows are a second apart. A fork's first `copied` rows are from before its start. */
function sessionSpans(t, rows, { copied = 0, context } = {}) {
  const timeOf = (second) => new Date(START + second * 1000);
  const startTime = timeOf(copied);
  const start = { type: 'session.start', timestamp: startTime, data: { sessionId: 'one', startTime, context } };
  const rest = rows.map(([type, data], index) => ({ type, data, id: `row-${index}`, timestamp: timeOf(index + 0.5) }));
  return importedSpans(t, { '.copilot/session-state/one/events.jsonl': [start, ...rest] });
}

describe('sessions', { concurrency: 3 }, () => {
  const first = [typed('Dig.'), ...answer(1000)];
  const resumed = ['session.resume', {}];
  const compacted = ['session.compaction_complete', { success: true, compactionTokensUsed: usage(700) }];

  for (const [title, rows, want, copied] of [
    [
      'what the metrics have beyond the calls is unaccounted, once across resumes',
      [...first, shutdown(1500, 2), resumed, typed('More.'), ...answer(2000), shutdown(3500, 3)],
      { input: 3500, unaccounted: [500] },
    ],
    [
      'a run that crashed does not make the next one count the first again',
      [...first, shutdown(1000, 1), resumed, ...first, ...first, resumed, ...first, shutdown(2000, 2)],
      { input: 4000, unaccounted: [] },
    ],
    [
      'metrics that begin again at a resume are added, also if they have more calls than the first',
      [typed('Dig.'), said(), shutdown(1000, 1), resumed, typed('More.'), said(), said(), shutdown(5000, 2)],
      { input: 6000, unaccounted: [1000, 5000] },
    ],
    [
      'a compaction, which the metrics leave out, hides nothing in them',
      [...first, compacted, shutdown(1500, 2)],
      { input: 2200, unaccounted: [500] },
    ],
    [
      'a fork counts neither the records nor the metrics that it copied',
      [...first, shutdown(1500, 2), ...first, compacted, typed('Other.'), ...answer(4000), shutdown(6500, 4)],
      { turns: 1, calls: 1, input: 4000 },
      10,
    ],
    [
      'a reply in two messages is one call',
      [typed('Dig.'), said({ apiCallId: 'a', outputTokens: 10 }), said({ apiCallId: 'a' }), ['assistant.turn_end', {}]],
      { calls: 1, output: 10 },
    ],
  ]) {
    test(title, async (t) => assertCounts(await sessionSpans(t, rows, { copied }), want));
  }

  for (const [how, rows, looks] of [
    ['a notice', [['system.notification', { kind: { type: 'shell_completed', shellId: '0', exitCode: 4 } }]], []],
    ['a look at it', called('b', 'read_bash', 'dry\n<shellId: 0 completed with exit code 4>'), ['ok']],
  ]) {
    test(`a background command fails when ${how} says so`, async (t) => {
      const begun = called('a', 'bash', '<command started in background with shellId: 0>');
      const tools = ofScope(await sessionSpans(t, [typed('Dig.'), ...begun, ...rows, ...answer(1000)]), 'tool');
      assert.deepEqual(tools.map(outcomeOf), ['failed', ...looks]);
      assert.equal(tools[0].attributes['process.exit.code'], 4);
    });
  }

  test('a message in mid-turn joins the prompt, and the text of a skill does not', async (t) => {
    const rows = [
      typed('Dig.'),
      typed('A skill.', { source: 'skill-dig' }),
      typed('Deeper.', { delivery: 'steering' }),
    ];
    const spans = await sessionSpans(t, [...rows, ...answer(1000)]);
    assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'input.value'), ['Dig.\nDeeper.']);
  });

  test('a call has its provider, window and time to the first token, and the session its repository', async (t) => {
    const call = record(1000, { isByok: true, providerType: 'openai', maxPromptTokens: 9000, timeToFirstTokenMs: 33 });
    const context = { cwd: '/garden', repository: 'dev/garden', branch: 'peas' };
    const spans = await sessionSpans(t, [typed('Dig.'), call, ...answer(0).slice(1)], { context });
    const [{ attributes, resource }] = ofScope(spans, 'llm');
    const keys = ['gen_ai.provider.name', 'coding_agent.context.window_tokens', 'coding_agent.time_to_first_token_ms'];
    assert.deepEqual(
      keys.map((key) => attributes[key]),
      ['openai', 9000, 33],
    );
    assert.match(resource['vcs.repository.name'], /garden$/);
    assert.equal(resource['vcs.ref.head.name'], 'peas');
  });
});

test('tracing that comes on long after the prompt has the rest of the turn, and an import fills it in', async (t) => {
  const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
  const file = write(path.join(machine.home, '.copilot/session-state/one/events.jsonl'), '');
  let count = 0;
  const append = (rows, at = Date.now()) => {
    for (const [type, data] of rows)
      fs.appendFileSync(file, `${JSON.stringify({ type, data, id: `row-${count++}`, timestamp: new Date(at) })}\n`);
  };
  const hook = (event) => machine.hook(APP, event, { sessionId: 'one', cwd: machine.home, timestamp: Date.now() });
  append([typed('Dig.'), record(1000)], Date.now() - 60_000);
  await hook('postToolUse');
  append([...called('a', 'view', 'soil'), ...answer(2000)]);
  await hook('agentStop');
  await machine.flush(['--all']);
  const live = current(storedCopies(machine));
  assertCounts(live, { turns: 1, tools: 1, input: 2000 });
  assert.deepEqual(valuesOf(ofScope(live, 'turn'), 'copilot.usage.input_tokens'), [undefined]);
  await imported(machine);
  assertCounts(current(storedCopies(machine)), { turns: 1, tools: 1, input: 3000 });
});
