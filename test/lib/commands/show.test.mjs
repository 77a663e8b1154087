import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { encodeJson } from '../../../lib/delivery/otlp.ts';
import { DESTINATIONS } from '../../../lib/destinations/index.ts';
import { replay } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { KEYS, newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { loadRecording, playRecording } from '../../support/playback.mjs';
import { managedMachine } from '../../support/policy.mjs';
import { until } from '../../support/receiver.mjs';
import { assertGroupsAddUp, shown, shownJson, storeSession, usage } from '../../support/store.mjs';
import { recording, recordingFile, scenariosOf } from '../../support/traces.mjs';

const T0 = Date.UTC(2026, 2, 1, 10);
const DAY = 86_400;
/** Times are seconds after T0. */
const work = (scope, name, from, to, more) => ({ scope, name, start: T0 + from * 1000, end: T0 + to * 1000, ...more });
const turn = (from, to, children, more) => work('turn', 'Turn', from, to, { children, ...more });
const call = (at, ...figures) => work('llm', 'Reply', at, at, { attributes: usage(...figures) });
const pick = (object, ...keys) => keys.map((key) => object[key]);
const localMachine = (t) => newMachine(t, { FI_HOOK_DESTINATION: 'local', TZ: 'UTC' });

function assertTruth(totals, { turns, tools, subagents, tokens, detail }) {
  const optional = totals.tools - tools.length;
  assert.ok(optional >= 0 && optional <= detail.optional_tools.length, `${totals.tools} tools`);
  assert.deepEqual(pick(totals, 'sessions', 'turns', 'subagents', 'failedTools', 'turnsWithoutUsage'), [
    1,
    turns,
    subagents,
    tools.filter(({ failed }) => failed).length,
    detail.turns.filter((one) => !one.tokens).length,
  ]);
  assert.deepEqual(
    pick(totals, 'inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'),
    pick(tokens ?? {}, 'input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'),
  );
}

/** Traces one of Cursor's recordings, and returns the dump of what was sent. */
async function traceCursor(t, scenario, settings) {
  const { machine } = await tracedMachine(t, settings);
  const dump = (machine.env.FI_HOOK_DUMP_FILE = path.join(machine.folder, 'dump.jsonl'));
  await replay(machine, scenario);
  return { machine, dump, truth: recording('cursor', scenario).truth };
}

describe('totals equal the truth', { concurrency: 4 }, () => {
  for (const scenario of scenariosOf('cursor')) {
    test(`${scenario}: in show, --json and a dump of two destinations`, async (t) => {
      const { machine, dump, truth } = await traceCursor(t, scenario, { FI_HOOK_DESTINATION: 'local,futureagi' });
      const { totals } = await shownJson(machine);
      assertTruth(totals, truth);
      assertTruth((await shownJson(machine, ['--file', dump])).totals, truth);
      const text = await shown(machine);
      assert.match(
        text,
        new RegExp(`1 session, ${truth.turns} turn.* ${totals.tools} tool calls? \\(${totals.failedTools} failed`),
      );
      const input = truth.tokens?.input_tokens?.toLocaleString('en');
      assert.equal(/^Tokens +([\d,]+) in/m.exec(text)?.[1], input);
    });
  }

  for (const destinations of ['futureagi', 'local', 'futureagi,local']) {
    test(`with a trace for each turn, in a dump of ${destinations}`, async (t) => {
      const settings = { FI_HOOK_DESTINATION: destinations, FI_HOOK_TRACE_SCOPE: 'turn' };
      const { machine, dump, truth } = await traceCursor(t, 'multi-turn', settings);
      const lines = fs.readFileSync(dump, 'utf8').trim().split('\n');
      for (const order of [lines, lines.toReversed()]) {
        write(dump, order.join('\n'));
        const { totals, groups } = await shownJson(machine, ['--file', dump, '--by', 'model']);
        assertTruth(totals, truth);
        assert.ok(groups.length > 0 && groups.every(({ name }) => !name.startsWith('(')));
      }
    });
  }
});

test('a dump gives the same figures in every dialect', async (t) => {
  const machine = localMachine(t);
  const attributes = { 'session.id': 's', 'coding_agent.app': 'codex', 'coding_agent.scope': 'llm' };
  const figures = { model: 'm', usage: { input: 1000, output: 50, cacheRead: 700, cacheWrite: 100 }, costUsd: 0.5 };
  const span = { traceId: 'aa', spanId: 'bb', type: 'llm', name: 'Reply', start: T0, end: T0, attributes, ...figures };
  const options = { labels: {}, content: [] };
  const batch = { app: 'codex', session: 's', scope: 'turn', options, resource: {}, spans: [span] };
  const lines = new Map(DESTINATIONS.map((destination) => [destination.name, encodeJson([batch], destination)]));
  for (const [name, text] of [...lines, ['all', [...lines.values()].join('\n')]]) {
    const file = write(path.join(machine.folder, name), text);
    const [group] = (await shownJson(machine, ['--file', file, '--by', 'model'])).groups;
    const found = pick(group, 'name', 'inputTokens', 'outputTokens', 'cacheReadTokens', 'costUsd');
    assert.deepEqual(found, ['m', 1000, 50, 700, 0.5], name);
  }
});

test('each moment counts once, and untimed work is not called model time', async (t) => {
  const machine = localMachine(t);
  const agent = work('subagent', 'Subagent', 31, 49, {
    children: [work('llm', 'Reply', 32, 40), work('tool', 'Grep', 38, 43)],
  });
  storeSession(machine.data, 'codex', 'one', [
    turn(0, 60, [
      work('llm', 'Reply', 0, 10),
      work('tool', 'Read', 10, 14),
      work('tool', 'Read', 12, 16),
      work('tool', 'Shell', 25, 27, { attributes: { 'coding_agent.tool.approval_wait_ms': 7000 } }),
      work('tool', 'Task', 30, 50, { children: [agent] }),
    ]),
    turn(160, 170, [call(170, 'm', 1, 1)]),
    turn(7370, 7371, []),
  ]);
  const { totals } = await shownJson(machine);
  assert.deepEqual(
    pick(totals, 'modelMs', 'toolMs', 'approvalMs', 'unattributedMs', 'betweenTurnsMs', 'awayMs'),
    [16, 13, 7, 35, 100, 7200].map((seconds) => seconds * 1000),
  );
});

test('unknown is not zero, and an estimate is marked', async (t) => {
  const machine = localMachine(t);
  storeSession(machine.data, 'cursor', 'silent', [turn(0, 1, [])]);
  assert.deepEqual(pick((await shownJson(machine)).totals, 'inputTokens', 'costUsd'), [undefined, undefined]);
  storeSession(machine.data, 'codex', 'priced', [
    turn(10, 11, [call(11, 'a', 1000, 10, 900, 1.5)]),
    turn(12, 13, [call(13, 'b', 3000, 20, undefined, 0.25, true)]),
    turn(14, 15, [call(15, 'c', 500, 5)]),
  ]);
  const text = await shown(machine);
  assert.match(text, /^silent .* – +– +– +–$/m);
  assert.match(text, /4,500 in, 90% cached, 35 out, ~\$1\.75/);
  assert.match(text, /1 of 4 turns had no usage\.\nNo price for 1 call to c\. .*FI_HOOK_PRICES/);
  assert.match(await shown(machine, ['--by', 'model']), /^a .* \$1\.50\nb .* ~\$0\.25\nc .* –$/m);
});

test('--by tool gives the median and 95th percentile of the calls that were timed', async (t) => {
  const machine = localMachine(t);
  const calls = Array.from({ length: 20 }, (_, index) =>
    work('tool', 'Shell', index, 2 * index + 1, { failed: index < 5 }),
  );
  const untimed = [
    work('tool', 'Shell', 50, 950, { attributes: { 'coding_agent.incomplete': true } }),
    work('tool', '__proto__', 51, 51),
  ];
  storeSession(machine.data, 'codex', 'one', [turn(0, 40, calls.slice(0, 7))]);
  storeSession(machine.data, 'codex', 'two', [turn(0, 950, [...calls.slice(7), ...untimed])]);
  const { groups } = await shownJson(machine, ['--by', 'TOOL']);
  assert.deepEqual(
    groups.map((group) => pick(group, 'name', 'sessions', 'tools', 'failedTools', 'medianMs', 'p95Ms')),
    [
      ['Shell', 2, 21, 5, 10_500, 19_000],
      ['__proto__', 1, 1, 0, undefined, undefined],
      ['(none)', 2, 0, 0, undefined, undefined],
    ],
  );
});

test('--by, --app and --since divide the same totals', async (t) => {
  const machine = localMachine(t);
  const attributes = { 'vcs.repository.name': 'shop' };
  storeSession(machine.data, 'codex', 'long', [
    turn(0, 1, [call(1, 'a', 1, 0)], { attributes }),
    turn(DAY, DAY + 1, [call(DAY + 1, 'b', 20, 0)]),
  ]);
  storeSession(machine.data, 'cursor', 'short', [turn(5, 6, [call(6, 'a', 300, 0)])]);
  const inputs = async (args, env) =>
    Object.fromEntries((await shownJson(machine, args, env)).groups.map((group) => [group.name, group.inputTokens]));
  assert.deepEqual(await inputs(['--by', 'app']), { codex: 21, cursor: 300 });
  assert.deepEqual(await inputs(['--by', 'model']), { a: 301, b: 20 });
  assert.deepEqual(await inputs(['--by', 'repo']), { shop: 21, '(unknown)': 300 });
  assert.deepEqual(await inputs(['--by', 'day']), { '2026-03-01': 301, '2026-03-02': 20 });
  assert.deepEqual(await inputs(['--by', 'day'], { TZ: 'Pacific/Pago_Pago' }), { '2026-02-28': 301, '2026-03-01': 20 });
  assert.deepEqual(await inputs(['--by', 'model', '--app', 'Cursor']), { a: 300 });
  assert.deepEqual(await inputs(['--by', 'app', '--since', '2026-03-02']), { codex: 20 });
  const now = (Date.now() - T0) / 1000;
  storeSession(machine.data, 'kiro', 'recent', [turn(now - 7200, now - 7199, [call(now - 7199, 'c', 7, 0)])]);
  assert.deepEqual(await inputs(['--by', 'app', '--app', 'kiro', '--since', '1d']), { kiro: 7 });
  assert.deepEqual(await inputs(['--by', 'app', '--app', 'kiro', '--since', '90m']), {});
});

/** Two sessions that have some of everything. Each call's input is a different power of ten. */
function busyMachine(t) {
  const machine = localMachine(t);
  const tool = (name, at, attributes, more) => work('tool', name, at, at + 1, { attributes, ...more });
  const haiku = (at, input, read, more) =>
    work('llm', 'Reply', at, at, { attributes: { ...usage('claude-haiku-4-5', input, 0, read), ...more } });
  const explore = work('subagent', 'Subagent', 41, 49, {
    attributes: { 'gen_ai.agent.name': 'explore' },
    children: [call(42, 'small', 100, 0, 0, 4), tool('Read', 43, { 'coding_agent.tool.result_chars': 50_000 })],
  });
  const first = [
    call(1, 'large', 1, 0, 0, 1),
    tool('Bash', 20, { 'coding_agent.tool.approval_wait_ms': 15_000 }, { failed: true }),
    tool('Skill', 30, { 'coding_agent.skill': 'review' }),
    call(35, 'large', 10, 0, 0, 2),
    work('tool', 'Task', 40, 50, { children: [explore] }),
  ];
  const second = [
    call(DAY + 1, 'large', 1000, 0, 0, 8),
    tool(
      'search',
      DAY + 2,
      { 'coding_agent.mcp.server': 'docs', 'exception.message': 'Quota spent' },
      { failed: true },
    ),
  ];
  const inRepo = (name) => ({ 'vcs.repository.name': name, 'vcs.ref.head.name': 'main' });
  storeSession(
    machine.data,
    'claude-code',
    'shop-session',
    [
      turn(0, 60, first, { attributes: { 'input.value': '=Fix the\n checkout' } }),
      turn(DAY, DAY + 9, second, { attributes: { 'vcs.ref.head.name': 'fix', 'input.value': 'Add paging' } }),
    ],
    inRepo('shop'),
  );
  const april = 31 * DAY;
  const third = [
    haiku(april + 1, 100_000, 90_000),
    haiku(april + 2, 1_000_000, 0, { 'coding_agent.cache.lost': true }),
    ...[3, 5].map((at) => tool('Bash', april + at, { 'coding_agent.lines.added': at }, { failed: true })),
  ];
  const attributes = { 'coding_agent.session.title': 'Tidy up', 'input.value': 'not the title' };
  storeSession(
    machine.data,
    'codex',
    'infra-session',
    [turn(april, april + 9, third, { attributes })],
    inRepo('infra'),
  );
  return machine;
}

describe('where it went', { concurrency: 4 }, () => {
  test('every grouping adds up to the total, and a filter on a name gives its row', async (t) => {
    const machine = busyMachine(t);
    const expected = {
      app: { 'claude-code': 1111, codex: 1_100_000 },
      repo: { shop: 1111, infra: 1_100_000 },
      branch: { 'shop fix': 1000, 'shop main': 111, 'infra main': 1_100_000 },
      model: { large: 1011, small: 100, 'claude-haiku-4-5': 1_100_000 },
      skill: { '(none)': 1_101_001, review: 110 },
      subagent: { '(main agent)': 1_101_011, explore: 100 },
      mcp: { '(none)': 1_101_111, docs: undefined },
      // 1 March 2026 is a Sunday.
      week: { '2026-02-23': 111, '2026-03-02': 1000, '2026-03-30': 1_100_000 },
      month: { '2026-03': 1111, '2026-04': 1_100_000 },
    };
    const found = await assertGroupsAddUp(machine, [...Object.keys(expected), 'tool', 'day', 'hour']);
    for (const [by, inputs] of Object.entries(expected)) {
      const named = found[by].map(({ repo, name, inputTokens }) => [repo ? `${repo} ${name}` : name, inputTokens]);
      assert.deepEqual(named, Object.entries(inputs), by);
    }
    for (const by of ['repo', 'branch', 'model', 'tool', 'mcp', 'skill', 'subagent']) {
      const { name, repo, ...group } = found[by][1];
      const { totals } = await shownJson(machine, [`--${by}`, name.toUpperCase(), ...(repo ? ['--repo', repo] : [])]);
      assert.deepEqual({ ...group, ...totals }, group, `${by} ${name}`);
      assert.deepEqual(pick(totals, 'tools', 'costUsd'), pick(group, 'tools', 'costUsd'));
    }
  });

  test('times, --failed, --search and --sort choose the work and its order', async (t) => {
    const machine = busyMachine(t);
    for (const [args, ids, inputTokens, tools] of [
      [['--until', '2026-03-01'], 'shop', 111, 4],
      [['--since', '2026-03-01T10:00:30', '--until', '2026-03-01 10:00:42'], 'shop', 10, 1],
      [['--failed'], 'infra shop', undefined, 4],
      [['--search', 'PAGING quota'], 'shop', 1111, 5],
      [['--search', 'paging tidy'], '', undefined, 0],
      [['--model', 'small, claude-haiku-4-5', '--sort', 'cost'], 'shop infra', 1_100_100, 3],
    ]) {
      const { sessions, totals } = await shownJson(machine, args);
      const found = sessions.map(({ id }) => id.replace('-session', '')).join(' ');
      assert.deepEqual([found, totals.inputTokens, totals.tools], [ids, inputTokens, tools], args.join(' '));
    }
  });

  test('the list has repositories and titles, and ends with the findings', async (t) => {
    const machine = busyMachine(t);
    const text = await shown(machine);
    assert.match(text, /^infra-se +codex +infra .* ~\$1\.02 +Tidy up\nshop-ses .* \$15\.00 +=Fix the checkout$/m);
    assert.match(text, /\+8 -0 lines/);
    assert.deepEqual(text.split('Findings\n')[1].trimEnd().split('\n'), [
      '  The prompt cache was lost once, which cost ~$0.09 extra. See: show infra-se',
      '  Bash failed most: 3 of 3 calls (100%). See: show infra-se',
      '  The largest tool results: Read 50.0k characters. See: show shop-ses',
      '  Agents waited 15.0 s for approval, 100% of it for Bash. See: show shop-ses',
    ]);
    assert.match(
      await shown(machine, ['shop']),
      /Turn .* \$7\.00\n[^]*Skill .* skill: review\n[^]*Subagent .* \$4\.00\n/,
    );
    const narrow = await shown(machine, [], { COLUMNS: 90 });
    assert.match(narrow, /\$15\.00 +=Fix the checkout/);
    for (const line of narrow.split('\n\n')[0].split('\n')) assert.ok(line.length <= 90, line);
  });

  test('a cell of --csv is never a formula', async (t) => {
    const machine = busyMachine(t);
    assert.match(
      await shown(machine, ['--csv']),
      /^app,id,repo,branch,title,.*\n.*\nclaude-code,.*,'=Fix the checkout,/,
    );
    const names = ['\t=1+1', '+1', '-1', '@SUM(A1)', 'a,"b"\r\n=c', 'x;=1', '＝1'];
    const calls = names.map((name, index) => work('tool', name, index, index + 1));
    storeSession(machine.data, 'kiro', 'odd', [turn(0, 9, calls)]);
    const lines = (await shown(machine, ['--csv', '--by', 'tool', '--app', 'kiro'])).split('\n');
    assert.deepEqual(
      lines.slice(1, -2).map((line) => line.replace(/,1,0,0,1,.*/, '')),
      ["' =1+1", "'+1", "'-1", "'@SUM(A1)", '"a,""b""  =c"', `"x;'=1"`, "'＝1"],
    );
  });

  test('a running call that only a transcript tells of is shown', async (t) => {
    const machine = localMachine(t);
    const recorded = loadRecording('claude-code', 'basic');
    recorded.rows.length = recorded.rows.findIndex(({ event }) => event === 'PreToolUse');
    for (const lines of Object.values(recorded.files))
      lines.length = lines.findIndex((line) => line.includes('"type":"tool_use"')) + 1;
    const [transcript] = Object.values(recorded.files);
    const request = transcript.pop();
    const [file] = await playRecording(machine, recorded);
    const last = async () => (await machine.run(['show', 'last'])).stdout;
    await until('the turn', async () => /turn .* open/.test(await last()));
    const row = { ...JSON.parse(request.replaceAll('/home/dev', machine.home)), timestamp: new Date().toISOString() };
    fs.appendFileSync(file, `${JSON.stringify(row)}\n`);
    await until('the call', async () => /(Bash|Read) .* open/.test(await last()));
  });

  test('a running command is shown as it goes, until its session ends', async (t) => {
    const machine = localMachine(t);
    const chat = cursorSession();
    const watch = (args) => {
      const running = Object.assign(machine.run(['show', '--follow', ...args]), { text: '' });
      running.child.stdout.on('data', (text) => (running.text += text));
      t.after(() => running.child.kill());
      return running;
    };
    const anyone = watch([]);
    await until('the first frame', () => anyone.text.includes('Waiting for a session'));
    const { payload } = chat.tool('t', 'call');
    await machine.play('cursor', [
      chat.prompt('t'),
      chat.row('preToolUse', 't', { ...payload, hook_event_name: 'preToolUse', duration: undefined }),
    ]);
    await until('the open call', () => /Shell .* open/.test(anyone.text));
    const startedBy = Date.now();
    const named = watch(['last']);
    const { spans } = await shownJson(machine, ['last']);
    assert.ok(spans.find(({ name }) => name === 'Shell').end >= startedBy, 'its clock runs');
    await until('the named session', () => /Shell .* open/.test(named.text));
    await machine.play('cursor', [chat.tool('t', 'call'), chat.stop('t'), chat.end()]);
    const { code, stdout } = await named;
    assert.equal(code, 0);
    assert.match(
      stdout.split('cursor  chat-1').at(-1),
      /Shell .*█\n\nTotal +1 session, 1 turn, 1 tool call \(0 failed\)\n/,
    );
  });
});

test('a listed id, or last, names a session', async (t) => {
  const machine = localMachine(t);
  for (let index = 0; index < 22; index++)
    storeSession(machine.data, 'codex', `0199aaaa-${index + 10}-ffff`, [turn(index, index + 1, [])]);
  const listed = (await shown(machine)).match(/^0199\S+/gm);
  assert.deepEqual([listed.length, listed[0]], [20, '0199aaaa-31']);
  assert.equal((await shown(machine, ['--all'])).match(/^0199/gm).length, 22);
  assert.match(await shown(machine, [listed[1].toUpperCase()]), /^codex {2}0199aaaa-30-ffff .*\n.*session.*\n└─ Turn/);
  assert.equal((await shownJson(machine, ['last'])).spans[1].attributes['session.id'], '0199aaaa-31-ffff');
});

test('the waterfall marks failed and open work, and fits the terminal', async (t) => {
  const machine = localMachine(t);
  const agent = work('subagent', 'Subagent', 2, 9, {
    running: true,
    children: [work('tool', '検索'.repeat(40), 3, 4, { failed: true })],
  });
  storeSession(machine.data, 'codex', 'live', [turn(0, 9, [call(1, 'm', 1200, 34), agent], { running: true })]);
  assert.match(
    await shown(machine, ['last']),
    /└─ Turn .* open\n.*Reply +– .* 1200 in, 34 out\n.*Subagent .* open\n {6}└─ 検索.* failed: exit_code\n/,
  );
  assert.deepEqual(pick((await shownJson(machine)).totals, 'turns', 'subagents', 'unfinished'), [1, 1, 2]);
  for (const columns of [40, 60, 80, 200]) {
    const lines = (await shown(machine, ['last'], { COLUMNS: columns }))
      .split('\n')
      .filter((line) => line.includes('█'));
    assert.equal(lines.length, 5);
    for (const line of lines) assert.ok(line.replace(/[検索]/g, '..').length <= columns, line);
  }
});

test('captured text cannot drive the terminal', async (t) => {
  const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local', FI_HOOK_CAPTURE_CONTENT: '1' });
  const text = 'mark\x1b[2J\x9b31m\x07\r\u202e';
  const chat = cursorSession(text);
  await machine.play('cursor', [chat.prompt('t', text), chat.tool('t', 'c', { tool_name: text }), chat.stop('t')]);
  await machine.flush();
  for (const args of [[], ['last'], ['--attributes'], ['--by', 'tool'], ['last', '--json']]) {
    const output = await shown(machine, args);
    assert.match(output, /mark/);
    assert.doesNotMatch(output.replaceAll('\n', ''), /[\p{Cc}\p{Bidi_Control}]/u, args.join(' '));
  }
  assert.match(await shown(machine, ['--attributes']), /input\.value = mark/);
});

test('a dump reads the same with a BOM, CRLF and no last newline', async (t) => {
  const machine = localMachine(t);
  const { file } = storeSession(machine.data, 'codex', 'one', [turn(0, 2, [call(1, 'm', 5, 6)])]);
  const saved = write(
    path.join(machine.folder, 'saved'),
    `\ufeff${fs.readFileSync(file, 'utf8').trim().replace('\n', '\r\n\r\n')}`,
  );
  assert.equal(await shown(machine, ['--file', saved]), await shown(machine, ['one']));
});

test('spans that name each other as parents are still shown', async (t) => {
  const machine = localMachine(t);
  const span = (spanId, parentSpanId) => ({
    traceId: 'aa',
    spanId,
    parentSpanId,
    name: `span-${spanId}`,
    startTimeUnixNano: '1000',
    endTimeUnixNano: '2000',
  });
  const request = { resourceSpans: [{ scopeSpans: [{ spans: [span('01', '02'), span('02', '01')] }] }] };
  const file = write(path.join(machine.folder, 'dump'), JSON.stringify(request));
  assert.match(await shown(machine, ['--file', file]), /span-01.*\n└─ span-02/);
});

test('an empty store gets the advice that fits the settings', async (t) => {
  for (const [env, advice] of [
    [{}, /Run import.* run install\.$/m],
    [{ FI_HOOK_DESTINATION: 'auto' }, /Run import.* use an agent/],
    // Plain "local" would stop what the keys alone have turned on.
    [KEYS, /set FI_HOOK_DESTINATION=futureagi,local in \/.*env\.$/m],
    [{ ...KEYS, FI_HOOK_DESTINATION: 'futureagi' }, /set FI_HOOK_DESTINATION=futureagi,local in the environment/],
  ]) {
    assert.match(await shown(newMachine(t, env)), advice);
  }
  const managed = await shown((await managedMachine(t)).machine);
  assert.match(managed, /The policy in \/etc\/fi-hook-to-otlp\/env does not have local/);
  assert.doesNotMatch(managed, /Run import/);
});

test('bad input is refused with its cause', async (t) => {
  const machine = localMachine(t);
  assert.match(await shown(machine), /No sessions are stored/);
  assert.deepEqual(fs.readdirSync(machine.home), []);
  const [{ file }] = ['abc1', 'abc2'].map((id) => storeSession(machine.data, 'codex', id, [turn(0, 1, [])]));
  for (const [args, message] of [
    [['show', 'abc'], /matches 2 sessions[^]*codex abc\d/],
    [['show', 'zzz'], /no session's id starts with "zzz"/],
    [['show', 'a', 'b'], /one session at most/],
    [['show', '--by', 'constructor'], /app, repo, branch, model/],
    [['show', '--since', '2026-02-30'], /--since must be/],
    [['show', '--until', '7'], /--until must be/],
    [['show', '--since', '1d', '--until', '2d'], /--until must be later/],
    [['show', '--sort', 'size'], /--sort must be one of cost/],
    [['show', '--csv', '--json'], /not both/],
    [['show', '--follow', '--by', 'day'], /not --by/],
    [['show', 'last', '--tool', 'Shell'], /for --tool: \(none\)/],
    [['show', '--file', 'missing'], /missing: no such file/],
    [['show', '--file', machine.home], /not a regular file/],
    [['show', '--file', recordingFile('cursor', 'basic.jsonl')], /use replay/],
    [['report', '--app', 'kiro'], /There are sessions of codex/],
    [['report', '--out', machine.home], /regular file/],
    [['report', '--file', file, '--out', file], /being read/],
  ]) {
    const { code, stdout, stderr } = await machine.run(args);
    assert.deepEqual([code, stdout], [1, ''], args.join(' '));
    assert.match(stderr, message);
  }
});
