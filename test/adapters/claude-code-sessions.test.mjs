// Sessions in the shapes that other releases, gateways and features leave.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import claudeCode from '../../adapters/claude-code/index.ts';
import { newMachine } from '../support/machine.mjs';
import { current, spansIn } from '../support/receiver.mjs';
import { valuesOf } from '../support/recorded.mjs';
import { assertCounts, importedSpans, savedSession, tokensOf } from '../support/sessions.mjs';
import { assertTrees, ofScope, parentOf, recordingFile, sumOf } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

const APP = 'claude-code';
const PROJECT = '.claude/projects/garden';
const INPUT = 'gen_ai.usage.input_tokens';
const OUTPUT = 'gen_ai.usage.output_tokens';
const tokensIn = (spans) => [INPUT, OUTPUT].map((key) => sumOf(ofScope(spans, 'llm'), key));

async function replayedSpans(t, name) {
  const machine = newMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
  const { stdout, stderr } = await machine.run(['replay', '--json', '--app', APP, recordingFile(APP, `${name}.jsonl`)]);
  assert.equal(stderr, '');
  const spans = current(spansIn(stdout)).sort((a, b) => a.start - b.start);
  assertTrees(spans, ofScope(spans, 'session').length);
  return spans;
}

/** The same must hold of a session as it is traced and as it is imported. */
function bothWays(name, title, check) {
  const { truth, files } = savedSession(APP, name);
  test(`${title}: traced`, async (t) => check(await replayedSpans(t, name), truth));
  test(`${title}: imported`, async (t) => check(await importedSpans(t, files), truth));
}

describe('features and gateways', { concurrency: 3 }, () => {
  const feature = (name, title, check) =>
    bothWays(`cases/${name}`, title, (spans, { want }) => {
      if (want.calls) assert.equal(ofScope(spans, 'llm').length, want.calls);
      if (want.output) assert.deepEqual(tokensIn(spans), [want.input, want.output]);
      assert.deepEqual(new Set(spans.filter(({ scope }) => scope !== 'session').map(outcomeOf)), new Set(['ok']));
      check?.(spans);
    });
  const spawnerIn = (spans) => parentOf(spans, ofScope(spans, 'subagent')[0]);

  feature('advisor', "an advisor's call has its own model", (spans) => {
    const advice = spans.find(({ attributes }) => attributes[INPUT] === 50_000 && attributes[OUTPUT] === 4000);
    assert.equal(advice.attributes['gen_ai.request.model'], 'claude-opus-4-7');
  });
  feature('fork-subagent', "a fork's copy of its spawning reply is not counted", (spans) =>
    assert.deepEqual([spawnerIn(spans).name, parentOf(spans, spawnerIn(spans)).scope], ['Agent', 'turn']),
  );
  feature('workflow', "a workflow's agent is under its call", (spans) =>
    assert.equal(spawnerIn(spans).name, 'Workflow'),
  );
  feature('teammate-reply', "a teammate's message begins a turn, and is no prompt", (spans) =>
    assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'input.value'), ['Start a teammate.', '<teammate-message>']),
  );
  feature('gateway-same-id', 'replies with one id stay apart');
  feature('reused-tool-id', 'calls with one id stay apart', (spans) =>
    assert.deepEqual(
      valuesOf(ofScope(spans, 'tool'), 'input.value').map((input) => JSON.parse(input).command),
      ['echo one', 'echo two', 'echo three'],
    ),
  );
  feature('queued-prompt', 'a message in mid-turn adds to the prompt', (spans) =>
    assert.match(
      valuesOf(ofScope(spans, 'turn'), 'input.value').join(),
      /^Run something slow\.\s+Also mention bananas\.$/,
    ),
  );
  feature('placeholder-output', 'a placeholder is no count', (spans) => {
    const calls = ofScope(spans, 'llm').filter(({ attributes }) => attributes[OUTPUT] === undefined);
    assert.deepEqual(valuesOf(calls, 'coding_agent.usage.output_tokens_at_least'), [1]);
    assert.doesNotMatch(Object.keys(ofScope(spans, 'turn')[0].attributes).join(), /output_tokens\b/);
  });

  for (const [name, title] of [
    ['compacted-fork', "a fork's own compaction is counted, and the count that it inherits is not"],
    ['gateway', 'subagents that run side by side may be given the same ids'],
    ['nested-fork', "a subagent's fork counts none of that subagent's calls"],
  ]) {
    bothWays(`releases/2.1.358-${name}`, title, (spans, { modelCalls, toolCalls }) => {
      assertCounts(spans, tokensOf({ modelCalls }));
      assert.equal(ofScope(spans, 'llm').length, modelCalls.length);
      assert.equal(ofScope(spans, 'tool').length, toolCalls.length);
      assert.deepEqual(
        ofScope(spans, 'subagent')
          .map((span) => parentOf(spans, span).attributes['gen_ai.tool.call.id'])
          .sort(),
        toolCalls.flatMap(({ id, name }) => (name === 'Agent' ? id : [])),
      );
      assert.equal(ofScope(spans, 'event').length, modelCalls.filter(({ purpose }) => purpose === 'compaction').length);
    });
  }

  test("a turn with an automatic compaction states no total, since that call's tokens are in no row", async (t) => {
    const [[file, rows]] = Object.entries(savedSession(APP, 'resume').files);
    const compactedRows = rows.replace(/^.*"tool_result".*\n/m, (result) => {
      const { timestamp, sessionId } = JSON.parse(result);
      const boundary = { type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } };
      return `${result}${JSON.stringify({ ...boundary, uuid: 'boundary', timestamp, sessionId })}\n`;
    });
    const turns = ofScope(await importedSpans(t, { [file]: compactedRows }), 'turn');
    assert.deepEqual(valuesOf(turns, 'claude_code.usage.input_tokens').map(Boolean), [false, true]);
  });

  bothWays('releases/2.1.358-background', 'a retry, a title and a command that fails later', (spans) => {
    const [command, sleep] = ofScope(spans, 'tool');
    assert.deepEqual(
      [outcomeOf(command), command.attributes['process.exit.code'], outcomeOf(sleep)],
      ['failed', 3, 'ok'],
    );
    assert.ok(command.end - command.start >= 500);
    const calls = ofScope(spans, 'llm');
    assert.deepEqual(valuesOf(calls, 'coding_agent.retry.count'), [1, undefined, undefined]);
    assert.ok(calls[0].attributes['coding_agent.retry.wait_ms'] >= 500);
    assert.deepEqual(valuesOf(ofScope(spans, 'turn'), 'input.value'), ['Run it in the background.']);
    assert.deepEqual(valuesOf(ofScope(spans, 'session'), 'coding_agent.session.title'), ['Nightly check']);
  });
});

describe('older releases', { concurrency: 3 }, () => {
  for (const version of ['1.0.98', '2.0.37', '2.1.37', '2.1.112']) {
    bothWays(`releases/${version}-session`, version, (spans, { turns, toolCalls, modelCalls }) => {
      assert.deepEqual(
        ofScope(spans, 'turn').map((span) => [span.attributes['input.value'], outcomeOf(span)]),
        turns.map(({ prompt, outcome }) => [prompt, outcome]),
      );
      const tools = ofScope(spans, 'tool');
      assert.deepEqual(
        tools.map((span) => [span.attributes['gen_ai.tool.call.id'], outcomeOf(span), parentOf(spans, span).scope]),
        toolCalls.map(({ id, outcome, agent }) => [id, outcome, agent === 'main' ? 'turn' : 'subagent']),
      );
      assert.deepEqual(valuesOf(tools, 'coding_agent.lines.added').filter(Boolean), [2]);
      const spawned = ofScope(spans, 'subagent').filter((span) => parentOf(spans, span).scope === 'tool');
      assert.deepEqual(
        spawned.map((span) => [span.name, outcomeOf(span)]),
        [['Subagent: general-purpose', 'ok']],
      );

      const shown = new Map(
        ofScope(spans, 'llm').map(({ attributes }) => [attributes['gen_ai.response.id'], attributes]),
      );
      assert.equal(shown.size, ofScope(spans, 'llm').length);
      for (const { id, usage } of modelCalls.filter(({ id, purpose }) => purpose === 'agent' || shown.has(id))) {
        assert.equal(shown.get(id)[INPUT], usage.input);
        // These two write most replies before their count is known.
        const isPlaceholder = ['1.0.98', '2.1.37'].includes(version) && shown.get(id)[OUTPUT] === undefined;
        if (!isPlaceholder) assert.equal(shown.get(id)[OUTPUT], usage.output);
      }
    });
  }

  const folder = recordingFile(APP, 'imports');
  test('a copy under its own session id counts once, though only one file begins with a progress row', async (t) => {
    const id = '00000000-0000-4000-8000-000000000901';
    const rows = fs.readFileSync(path.join(folder, 'no-final-newline', `${id}.jsonl`), 'utf8');
    const progress = JSON.stringify({ type: 'progress', uuid: 'hook', timestamp: '2026-03-02T08:59:59Z' });
    const fork = id.replace('901', '902');
    const spans = await importedSpans(t, {
      [`${PROJECT}/${id}.jsonl`]: rows,
      [`${PROJECT}/${fork}.jsonl`]: `${progress}\n${rows.replaceAll(id, fork)}`,
    });
    assert.deepEqual(tokensIn(spans), [1000, 20]);
  });

  for (const name of fs.readdirSync(folder)) {
    test(name, async (t) => {
      const read = (file) => fs.readFileSync(path.join(folder, name, file), 'utf8');
      // In the order of their names, which makes a fork's file the older.
      const files = fs.readdirSync(path.join(folder, name)).filter((file) => file.endsWith('.jsonl'));
      const spans = await importedSpans(
        t,
        Object.fromEntries(files.sort().map((file) => [`${PROJECT}/${file}`, read(file)])),
      );
      const tools = ofScope(spans, 'tool');
      const [input, output] = tokensIn(spans);
      assert.deepEqual(
        {
          sessions: ofScope(spans, 'session').length,
          turns: ofScope(spans, 'turn').length,
          toolCalls: tools.length,
          failedTools: tools.filter(({ failed }) => failed).length,
          subagents: ofScope(spans, 'subagent').length,
          input,
          output,
          cacheRead: sumOf(ofScope(spans, 'llm'), 'gen_ai.usage.cache_read.input_tokens'),
          errorTypes: valuesOf(tools, 'error.type').filter(Boolean),
          unfinished: spans.filter((span) => span.scope !== 'session' && outcomeOf(span) === 'incomplete').length,
          toolMs: name === 'denial-unmarked' ? tools[0].end - tools[0].start : undefined,
        },
        { errorTypes: [], unfinished: 0, toolMs: undefined, ...JSON.parse(read('expected.json')) },
      );
      assert.ok(ofScope(spans, 'llm').every((span) => parentOf(spans, span).scope !== 'session'));
    });
  }
});

describe('the reader', () => {
  const user = (content, fields) => ({ type: 'user', message: { content }, ...fields });
  const reply = (id, content, { usage, stop_reason = 'end_turn', ...fields } = {}) => ({
    type: 'assistant',
    message: {
      id,
      model: 'claude-opus-4-6',
      content,
      stop_reason,
      usage: { input_tokens: 10, output_tokens: 50, ...usage },
    },
    ...fields,
  });
  const says = (text) => [{ type: 'text', text }];
  const asks = (id, name, input) => [{ type: 'tool_use', id, name, input }];
  const result = (tool_use_id, toolUseResult) => user([{ type: 'tool_result', tool_use_id }], { toolUseResult });

  /** The work of a type that these rows, a second apart, come to. */
  function workIn(rows, type) {
    const [memory, work] = [{}, new Map()];
    for (const [index, row] of rows.entries()) {
      const file = { path: '/projects/garden/one.jsonl' };
      const { events } = claudeCode.transcript.reader.read(
        { uuid: `row-${index}`, ...row },
        memory,
        file,
        1000 * (index + 1),
      );
      for (const event of events.filter((each) => each.type === type))
        work.set(event.id, { ...work.get(event.id), ...JSON.parse(JSON.stringify(event)) });
    }
    return [...work.values()];
  }

  test('tells replies with one id apart when no request is named', () => {
    const rows = [
      user('Look.'),
      reply('same', says('Looking.')),
      reply('same', asks('a', 'Bash', {}), { usage: { input_tokens: 12 } }),
      result('a'),
      reply('same', says('Seen.'), { usage: { input_tokens: 30 } }),
    ];
    assert.deepEqual(
      workIn(rows, 'llm').map(({ callId, usage }) => [callId, usage.input]),
      [
        ['same', 12],
        ['same', 30],
      ],
    );
  });

  test('doubts a count with no stop reason only if the reply cannot fit in it', () => {
    for (const [content, output_tokens, expected] of [
      [says('Yes.'), 4, 4],
      [says('word '.repeat(100)), 8, undefined],
      [asks('a', 'Bash', {}), 25, undefined],
      [asks('a', 'Bash', {}), 60, 60],
    ]) {
      const rows = [user('Go.'), reply('one', content, { stop_reason: null, usage: { output_tokens } })];
      assert.equal(workIn(rows, 'llm')[0].usage.output, expected);
    }
  });

  test('names the provider and the speed', () => {
    const usage = { speed: 'fast', service_tier: 'standard' };
    const rows = ['msg_bdrk_1', 'msg_vrtx_1', 'msg_1'].flatMap((id) => [
      user('Go.'),
      reply(id, says('Gone.'), { usage }),
    ]);
    assert.deepEqual(
      workIn(rows, 'llm').map(({ provider, attributes }) => [provider, attributes['coding_agent.service_tier']]),
      ['aws.bedrock', 'gcp.vertex_ai', 'anthropic'].map((provider) => [provider, 'fast']),
    );
  });

  test('follows subagents of 1.0 that run side by side', () => {
    const aside = (row, uuid, parentUuid) => ({ ...row, isSidechain: true, uuid, parentUuid });
    const rows = [
      user('Delegate.'),
      reply('ask', asks('short', 'Task', { prompt: 'Weed.' })),
      reply('ask', asks('long', 'Task', { prompt: 'Water the beds.' })),
      aside(user('Water the beds.'), 'water', null),
      aside(user('Weed.'), 'weed', null),
      aside(reply('watered', says('Watered.')), 'one', 'water'),
      aside(reply('weeded', says('Weeded.')), 'two', 'weed'),
    ];
    assert.deepEqual(
      workIn(rows, 'subagent').map(({ spawnedBy, content }) => [spawnedBy, content.response]),
      [
        ['long', 'Watered.'],
        ['short', 'Weeded.'],
      ],
    );
  });

  test('fails a background command when the model asks how it ended', () => {
    for (const ending of [
      { task: { task_id: 'b1', status: 'failed', exitCode: 2 } },
      { shellId: 'b1', status: 'failed', exitCode: 2 },
    ]) {
      const rows = [user('Go.'), result('run', { backgroundTaskId: 'b1' }), result('ask', ending)];
      const [{ status, exitCode }] = workIn(rows, 'tool');
      assert.deepEqual([status, exitCode], ['error', 2]);
    }
  });

  test('ends a background subagent that was stopped', () => {
    const notice = '<task-notification>\n<task-id>a1</task-id>\n<status>killed</status>\n</task-notification>';
    const rows = [
      user('Go.'),
      result('run', { status: 'async_launched', agentId: 'a1', prompt: 'Dig.' }),
      user(notice),
    ];
    const [{ phase, status }] = workIn(rows, 'subagent');
    assert.deepEqual([phase, status], ['end', 'aborted']);
  });

  test('skips an attachment by the start of its line, but no part of one that the user typed', () => {
    const { ignores } = claudeCode.transcript.reader;
    const lineOf = (type) => JSON.stringify({ parentUuid: 'one', attachment: { type } });
    assert.match(lineOf('skill_listing'), ignores);
    const typed = lineOf('queued_command');
    for (let length = 1; length <= typed.length; length++) assert.doesNotMatch(typed.slice(0, length), ignores);
  });

  test("leaves an editor's selection out of the prompt", () => {
    const rows = [user([...says('<ide_selection>const key = 1;</ide_selection>'), ...says('Explain this.')])];
    assert.equal(workIn(rows, 'turn')[0].content.prompt, 'Explain this.');
  });

  test('gives the answer to a ! command a turn of its own', () => {
    const rows = [
      user('Hello.', { promptId: 'typed' }),
      reply('one', says('Hello.')),
      user('<bash-input>ls</bash-input>', { promptId: 'command' }),
      reply('two', says('One file.')),
    ];
    assert.deepEqual(
      workIn(rows, 'llm').map(({ turn }) => turn),
      ['typed', 'command'],
    );
  });

  test("leaves out the compaction that a fork's history begins with", () => {
    const boundary = { type: 'system', subtype: 'compact_boundary' };
    assert.deepEqual(
      workIn([boundary, user('Go on.'), boundary], 'event').map(({ id }) => id),
      ['row-2'],
    );
  });
});
