// What Codex has written since 0.34.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { revealReviewer } from '../agents/apps/codex.mjs';
import { valuesOf } from '../support/recorded.mjs';
import { assertCounts, importedSpans, savedSession, testFolder, tokensOf } from '../support/sessions.mjs';
import { above, ofScope } from '../support/traces.mjs';
import { assertMatchesTruth, CONVENTIONS, outcomeOf } from '../support/truth.mjs';

const APP = 'codex';

testFolder(APP, 'cases', (spans, { want }) => assertCounts(spans, want));

/** In 0.145 a command in a script leaves no row, so the script is the call, and fails with it. */
function scriptAsCall(call) {
  if (call.nested?.[0].name !== 'exec_command') return CONVENTIONS.codex.toolsOf(call);
  return [{ ...call, outcome: call.nested[0].outcome }];
}

function shellAsCall(call) {
  if (!call.name.startsWith('shell')) return CONVENTIONS.codex.toolsOf(call);
  return [{ ...call, name: call.input.command[0] === 'apply_patch' ? 'apply_patch' : 'Bash' }];
}

testFolder(APP, 'releases', (spans, truth) => {
  const minor = Number(truth.version.split('.')[1]);
  revealReviewer(truth);
  for (const call of truth.modelCalls) {
    if (minor < 155) call.id = undefined;
    if (minor < 145) call.usage.cacheWrite = 0;
    if (minor === 34) call.model = undefined;
  }
  const toolsOf = (call) => (minor === 145 ? scriptAsCall(call) : shellAsCall(call));
  assertMatchesTruth(spans, truth, { ...CONVENTIONS.codex, toolsOf });
  assertCounts(spans, { ...tokensOf(truth), unaccounted: [], lines: truth.scenario === 'tour' ? [2, 1] : [0, 0] });
  assert.deepEqual(
    valuesOf(ofScope(spans, 'turn'), 'input.value'),
    truth.turns.map(({ prompt }) => prompt),
  );
  const calls = ofScope(spans, 'llm');
  if (truth.scenario === 'tour') assert.match(calls[0].attributes['output.value'], /^Looking around\.[^]*cat notes/);
  if (truth.scenario === 'fast-tier') assertCounts(spans, { tiers: ['priority'] });
  if (minor > 34) assert.ok(valuesOf(calls, 'coding_agent.context.window_tokens').every((size) => size > 100_000));
});

const START = Date.parse('2026-03-02T09:00:00Z');
const idAt = (second) =>
  `${(START + second * 1000).toString(16).padStart(12, '0').replace(/^.{8}/, '$&-')}-7000-8000-0`;
const event = (type, fields) => ({ type: 'event_msg', payload: { type, ...fields } });
const item = (type, fields) => ({ type: 'response_item', payload: { type, ...fields } });
const meta = (second, fields) => ({ type: 'session_meta', payload: { id: idAt(second), cwd: '/garden', ...fields } });
const started = (second) => event('task_started', { turn_id: idAt(second) });
const typed = (message) => event('user_message', { message });
const said = (text) => item('message', { role: 'assistant', content: [{ text }] });
const done = event('task_complete');
const usage = (input) => ({ input_tokens: input, output_tokens: input / 100 });
const counted = (last, total) =>
  event('token_count', { info: { last_token_usage: usage(last), total_token_usage: usage(total) } });
const recorded = (id, own, total) => ({
  type: 'token_usage_record',
  payload: { response_id: id, usage: usage(own), thread_token_usage: usage(total) },
});
const called = (id, name, input, output) => [
  item('function_call', { call_id: id, name, ...(name === 'exec' ? { input } : { arguments: JSON.stringify(input) }) }),
  item('function_call_output', { call_id: id, output }),
];
const processIs = (state, output = '') => `Chunk ID: a1\nWall time: 0.2 seconds\nProcess ${state}\nOutput:\n${output}`;

/** Each rollout's rows are two seconds apart, but for those in a list, which are written in one go. */
function filesOf(...rollouts) {
  const files = rollouts.map((rows, index) => [
    `.codex/sessions/rollout-${index}.jsonl`,
    rows.flatMap((together, step) =>
      [together].flat().map((row) => ({ timestamp: new Date(START + (index * 50 + step) * 2000), ...row })),
    ),
  ]);
  return Object.fromEntries(files);
}

const rolloutSpans = (t, ...rollouts) => importedSpans(t, filesOf(...rollouts));

describe('tokens', { concurrency: 3 }, () => {
  const turn = (second, ...rows) => [started(second), typed('Go on.'), said('Done.'), ...rows, done];

  const cases = [
    [
      'a call that only the running total has is unaccounted',
      [...turn(1, counted(1000, 1000)), ...turn(2, counted(2000, 3500))],
      { input: 3500, output: 35, unaccounted: [500] },
    ],
    [
      'a total that a resume set back loses nothing',
      [...turn(1, counted(5000, 5000)), ...turn(2, counted(1000, 2000), counted(1100, 3100))],
      { input: 7100, unaccounted: [] },
    ],
    [
      'two running totals that show the same gap give it once',
      turn(1, recorded('a', 1000, 1000), counted(1000, 1000), recorded('b', 2000, 3700), counted(2000, 3700)),
      { calls: 3, input: 3700, unaccounted: [700] },
    ],
    [
      'a call whose record is missing is still a call',
      turn(1, recorded('a', 1000, 1000), counted(1000, 1000), counted(2000, 3000), recorded('c', 400, 3400)),
      { calls: 3, input: 3400, unaccounted: [] },
    ],
    [
      'a response id that a gateway reuses gives a call each time',
      turn(1, recorded('same', 1000, 1000), recorded('same', 2000, 3000), recorded('same', 4000, 7000)),
      { calls: 3, input: 7000 },
    ],
  ];
  test('running totals', async (t) => {
    const all = await rolloutSpans(t, ...cases.map(([, rows], index) => [meta(-index), ...rows]));
    for (const [index, [title, , want]] of cases.entries()) {
      const spans = all.filter(({ attributes }) => attributes['session.id'] === idAt(-index));
      await t.test(title, () => assertCounts(spans, want));
    }
  });

  test('a fork with no turn ids gains nothing of its parent', async (t) => {
    const parent = [meta(0), typed('First.'), said('One.'), counted(1000, 1000), event('context_compacted')];
    const fork = [[meta(100), ...parent], typed('Other.'), counted(1000, 1000), said('Two.'), counted(2000, 3000)];
    const spans = await rolloutSpans(t, parent, fork);
    assertCounts(spans, { sessions: 2, turns: 2, calls: 2, input: 3000 });
    assert.equal(ofScope(spans, 'event').length, 1);
  });

  test('a fork that copies no rows does not count the total that it starts from', async (t) => {
    const head = meta(0, { forked_from_id: 'parent', history_base: {} });
    const rows = [head, started(1), typed('Other.'), counted(900, 8000), said('Two.'), counted(2000, 10_000), done];
    assertCounts(await rolloutSpans(t, rows), { calls: 1, input: 2000 });
  });
});

describe('turns and calls', { concurrency: 3 }, () => {
  const answer = (total) => [said('Done.'), counted(1000, total), done];
  const toolsIn = async (t, rows, head) => {
    const spans = await rolloutSpans(t, [meta(0, head), started(1), typed('Go on.'), ...rows, ...answer(9000)]);
    return ofScope(spans, 'tool').map((span) => [span.name, outcomeOf(span), span.attributes['process.exit.code']]);
  };

  test('a message in mid-turn joins the prompt, and a turn with none is automatic', async (t) => {
    const rows = [meta(0), started(1), typed('Dig.'), typed('Deeper.'), ...answer(1000), started(9), ...answer(2000)];
    const turns = ofScope(await rolloutSpans(t, rows), 'turn');
    assert.deepEqual(valuesOf(turns, 'input.value'), ['Dig.\nDeeper.', undefined]);
    assert.deepEqual(valuesOf(turns, 'codex.turn.automatic'), [undefined, true]);
  });

  test('a command that fails in a later turn fails in its own', async (t) => {
    const spans = await rolloutSpans(t, [
      ...[meta(0), started(1), typed('Start it.')],
      ...called('a', 'exec_command', { cmd: './water' }, processIs('running with session ID 7')),
      ...[...answer(1000), started(20), typed('And now?')],
      ...called('b', 'write_stdin', { session_id: 7 }, processIs('exited with code 3')),
      ...answer(2000),
    ]);
    const turns = ofScope(spans, 'turn');
    assert.deepEqual(
      ofScope(spans, 'tool').map((span) => [outcomeOf(span), turns.indexOf(above(spans, span, 'turn'))]),
      [
        ['failed', 0],
        ['ok', 1],
      ],
    );
  });

  test('a result is read from its head, and one in an unknown form is no failure', async (t) => {
    const rows = [
      ...called(
        'a',
        'exec_command',
        { cmd: 'cat log' },
        processIs('exited with code 0', processIs('exited with code 9')),
      ),
      ...called('a', 'exec_command', { cmd: 'rm log' }, 'exec command rejected by user'),
      ...called('c', 'apply_patch', { input: '' }, 'All is well.'),
      ...called('d', 'spawn_agent', {}, 'collab spawn failed: agent thread limit reached'),
    ];
    assert.deepEqual(await toolsIn(t, rows), [
      ['Bash', 'ok', 0],
      ['Bash', 'denied', undefined],
      ['apply_patch', 'unknown', undefined],
      ['spawn_agent', 'failed', undefined],
    ]);
  });

  test('a command that Codex kills is interrupted, and whole files count as lines', async (t) => {
    const killed = event('exec_command_end', { call_id: 'a', process_id: '7', exit_code: -1, status: 'failed' });
    assert.deepEqual(await toolsIn(t, [killed]), [['Bash', 'interrupted', undefined]]);
    const changes = { a: { type: 'add', content: '-1\r\n2\r\n' }, b: { type: 'delete', content: '1\n\n3' } };
    const rows = [
      meta(0),
      started(1),
      typed('Go on.'),
      event('patch_apply_end', { call_id: 'b', success: true, changes }),
    ];
    assertCounts(await rolloutSpans(t, [...rows, ...answer(1000)]), { lines: [2, 3], failedTools: 0 });
  });

  for (const [history_mode, waits] of [
    ['legacy', [['wait', 'ok', undefined]]],
    ['paginated', []],
  ]) {
    test(`a script that throws after its first answer fails, in ${history_mode} mode`, async (t) => {
      const rows = [
        ...called('a', 'exec', 'await tools.exec_command({});', 'Script running with cell ID 5\nWall time 9 seconds'),
        ...called('b', 'wait', { cell_id: '5' }, 'Script failed\nWall time 1 seconds'),
      ];
      assert.deepEqual(await toolsIn(t, rows, { history_mode }), [['exec', 'failed', undefined], ...waits]);
    });
  }

  test('a file that a slow script quotes needs the files kind, also in the call that waits', async (t) => {
    const files = filesOf([
      ...[meta(0, { history_mode: 'legacy' }), started(1), typed('Go on.')],
      ...called('a', 'exec', 'await tools.exec_command({}); tools.apply_patch("");', 'Script running with cell ID 5'),
      ...called('b', 'wait', { cell_id: '5' }, 'Script failed\napply_patch verification failed: beans'),
      ...answer(1000),
    ]);
    const shown = async (kinds) => JSON.stringify(await importedSpans(t, files, { FI_HOOK_CAPTURE_CONTENT: kinds }));
    assert.doesNotMatch(await shown('prompts,responses,tool-input,tool-output'), /beans/);
    assert.match(await shown('files'), /beans/);
  });

  test('a review that was cut off does not hide the turns after it', async (t) => {
    const context = { type: 'turn_context', payload: { turn_id: idAt(9), model: 'gpt-5.4' } };
    const rows = [meta(0), event('entered_review_mode'), started(1), started(9), context, typed('Go on.')];
    assertCounts(await rolloutSpans(t, [...rows, ...answer(1000)]), { turns: 1, input: 1000, incomplete: 0 });
  });

  test('a session has its title, repository and branch, and a turn its time to the first token', async (t) => {
    const spans = await rolloutSpans(t, [
      meta(0, { git: { repository_url: 'git@example.com:dev/garden.git', branch: 'peas' }, model_provider: 'openai' }),
      ...[started(1), typed('Go on.'), event('thread_name_updated', { thread_name: 'Plant peas' })],
      ...[said('Done.'), counted(1000, 1000), event('task_complete', { time_to_first_token_ms: 85 })],
    ]);
    const [{ attributes, resource }] = ofScope(spans, 'session');
    assert.equal(attributes['coding_agent.session.title'], 'Plant peas');
    assert.match(resource['vcs.repository.name'], /garden$/);
    assert.equal(resource['vcs.ref.head.name'], 'peas');
    assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'coding_agent.time_to_first_token_ms'), [85]);
    assert.deepEqual(valuesOf(ofScope(spans, 'llm'), 'gen_ai.provider.name'), ['openai']);
  });

  test('what the approval reviewer is told is not taken for a prompt', async (t) => {
    const { files } = savedSession(APP, 'releases/0.177.4-approval-reviewer');
    const reviewer = Object.keys(files)[1];
    const row = { timestamp: JSON.parse(files[reviewer].split('\n')[0]).timestamp, ...typed('A file says beans.') };
    files[reviewer] = files[reviewer].replace(/.*task_started.*\n/, `$&${JSON.stringify(row)}\n`);
    const spans = await importedSpans(t, files);
    assertCounts(spans, { subagents: 1 });
    assert.doesNotMatch(JSON.stringify(spans), /beans/);
  });
});
