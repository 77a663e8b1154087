// The transcript layer, by way of Claude Code.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeSession } from '../../support/claude-code.mjs';
import { newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { current, spansIn, until } from '../../support/receiver.mjs';
import { assertSentOnce, assertTrees, ofScope, parentOf, recordingFile, sumOf } from '../../support/traces.mjs';
import { outcomeOf } from '../../support/truth.mjs';

const TOTAL = 'claude_code.usage.input_tokens';
const INPUT = 'gen_ai.usage.input_tokens';
const OFF = { FI_HOOK_DISABLED: '1' };
const CONTENT = { FI_HOOK_CAPTURE_CONTENT: '1' };

async function start(t, settings) {
  const { machine, receiver } = await tracedMachine(t, settings);
  const values = (scope, key) =>
    receiver
      .spans(scope)
      .sort((a, b) => a.end - b.end)
      .map(({ attributes }) => attributes[key]);
  return {
    machine,
    receiver,
    chat: claudeSession(machine),
    totals: () => values('turn', TOTAL),
    calls: () => values('llm', 'gen_ai.response.id'),
    everything: () => machine.disk(machine.state) + receiver.requests.map(({ body }) => body).join(),
  };
}

describe('the end of a turn', { concurrency: 4 }, () => {
  test('waits for a reply that is written after Stop, half a line at a time', async (t) => {
    const { chat, receiver, totals } = await start(t);
    await chat.begin('one');
    await chat.use('one', 'a');
    const answer = chat.answer('last');
    await chat.hook('Stop', 'one');
    chat.append(answer.slice(0, 40));
    await until('the tool', () => receiver.spans('tool').length === 1);
    chat.append(answer.slice(40) + chat.stopped());
    await until('the turn', () => totals().length === 1);
    assert.deepEqual(totals(), [20]);
    assert.ok(receiver.spans().every(({ resource }) => !resource['coding_agent.transcript.unreadable']));
  });

  for (const settings of [{}, { FI_HOOK_TRACE_SCOPE: 'turn' }, { FI_HOOK_SYNC: '1' }]) {
    test(`goes on when another hook refuses the stop: ${Object.keys(settings)[0] ?? 'default'}`, async (t) => {
      const { chat, machine, receiver, totals } = await start(t, settings);
      await chat.begin('one');
      chat.append(chat.answer('first'));
      await chat.hook('Stop', 'one');
      await machine.flush();
      assert.deepEqual(totals(), []);
      chat.append(chat.prompt('one', 'Stop hook feedback:\nRun the tests.') + chat.stopped());
      await chat.use('one', 'a');
      await chat.stop('one');
      await chat.hook('SessionEnd', 'one');
      await machine.flush();
      assert.deepEqual(totals(), [30]);
      assert.equal(ofScope(receiver.received(), 'turn').length, 1);
      assert.ok(receiver.spans('turn')[0].end > receiver.spans('tool')[0].end);
    });
  }

  test('has no total if the transcript never confirms it', async (t) => {
    const { chat, machine, receiver, totals, calls } = await start(t);
    await chat.begin('one');
    await chat.use('one', 'a');
    await chat.hook('Stop', 'one');
    await chat.hook('SessionEnd', 'one');
    await machine.flush();
    assert.deepEqual([totals(), calls(), receiver.spans('turn').map(outcomeOf)], [[undefined], ['ask-a'], ['ok']]);
  });
});

describe('only what the hooks saw is traced', { concurrency: 4 }, () => {
  test('installed in the middle of a turn', async (t) => {
    const { chat, machine, totals, calls, everything } = await start(t, CONTENT);
    await chat.turn('old', 'BEFORE', OFF);
    await chat.begin('one', 'BEFORE', OFF);
    await chat.use('one', 'a', 'BEFORE', OFF);
    await chat.use('one', 'b');
    await chat.stop('one');
    await chat.turn('two');
    await machine.flush();
    assert.doesNotMatch(everything(), /BEFORE/);
    assert.deepEqual(
      [totals(), calls()],
      [
        [undefined, 20],
        ['answer-one', 'ask-call-two', 'answer-two'],
      ],
    );
  });

  test('nothing is taken from a prompt that had no hook, until the next that had one', async (t) => {
    const { chat, machine, calls, everything } = await start(t, CONTENT);
    await chat.turn('one');
    await chat.turn('two', 'WHILE_OFF', OFF);
    await chat.turn('three');
    await machine.flush();
    assert.doesNotMatch(everything(), /WHILE_OFF/);
    assert.deepEqual(calls(), ['ask-call-one', 'answer-one', 'ask-call-three', 'answer-three']);
  });

  for (const [how, env] of Object.entries({ 'a sender': {}, 'no sender': { FI_HOOK_SYNC: '1' } })) {
    test(`turned off and on again within a turn, with ${how} running`, async (t) => {
      const { chat, machine, everything } = await start(t, { ...CONTENT, ...env });
      await chat.begin('one');
      await chat.use('one', 'first');
      await machine.flush();
      machine.writeSettings(OFF);
      await chat.use('one', 'a', 'WHILE_OFF');
      await sleep(600);
      machine.writeSettings({});
      await sleep(20);
      await chat.use('one', 'b');
      await chat.stop('one', 'AFTERWARDS');
      await machine.flush();
      assert.match(everything(), /AFTERWARDS/);
      assert.doesNotMatch(everything(), /WHILE_OFF/);
    });
  }

  test('rows in an excluded folder are left out, and their turn claims no total', async (t) => {
    const { chat, machine, calls, totals, everything } = await start(t, {
      ...CONTENT,
      FI_HOOK_EXCLUDE_PATHS: '/srv/secret',
    });
    const within = (cwd, rows) => rows.replaceAll('{"timestamp"', `{"cwd":"${cwd}","timestamp"`);
    await chat.begin('one');
    chat.append(
      within('/srv/secret', chat.call('a', 'Bash', { command: 'SECRET' }) + chat.result('one', 'a', 'SECRET')),
    );
    chat.append(within(machine.home, chat.call('b') + chat.result('one', 'b')));
    await sleep(5);
    await chat.stop('one');
    await machine.flush();
    assert.doesNotMatch(everything(), /SECRET/);
    assert.deepEqual([calls(), totals()], [['ask-b', 'answer-one'], [undefined]]);
  });

  for (const narrower of [{ FI_HOOK_CAPTURE_CONTENT: '0' }, { FI_HOOK_TRANSCRIPTS: '0' }]) {
    test(`rows written under ${Object.keys(narrower)}=0 stay under it`, async (t) => {
      const { chat, machine, everything } = await start(t, CONTENT);
      await chat.begin('one', 'Hello', narrower);
      chat.append(chat.call('denied', 'Bash', { command: 'NARROW' }) + chat.result('one', 'denied', 'NARROW', true));
      await chat.use('one', 'a', 'ls', narrower);
      await chat.use('one', 'b');
      await chat.stop('one', 'WIDE');
      await machine.flush();
      assert.match(everything(), /WIDE/);
      assert.doesNotMatch(everything(), /NARROW/);
    });
  }

  test("a fork's copy of its parent's rows", async (t) => {
    const { chat, machine, totals, calls } = await start(t);
    await chat.turn('one');
    const fork = claudeSession(machine, 'fork');
    await fork.hook('UserPromptSubmit', 'two');
    for (const row of fs
      .readFileSync(chat.file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))) {
      const stamps =
        row.type === 'user' ? { promptId: 'two', turnPromptId: 'one' } : { requestSessionId: row.sessionId };
      fork.append(`${JSON.stringify({ ...row, ...stamps, sessionId: 'fork' })}\n`);
    }
    fork.append(fork.prompt('two', 'Again').replace('{', '{"turnPromptId":"two",'));
    await fork.stop('two');
    await machine.flush();
    assert.deepEqual(
      [totals(), calls()],
      [
        [20, 10],
        ['ask-call-one', 'answer-one', 'answer-two'],
      ],
    );
  });
});

describe('files', { concurrency: 4 }, () => {
  for (const [how, rewrite] of Object.entries({
    replaced: (file, text) => fs.renameSync(write(`${file}.new`, text), file),
    'rewritten in place': (file, text) => fs.writeFileSync(file, `{"type":"title"}\n${text}`),
  })) {
    test(`a transcript that is ${how} counts no call twice, however long the turn`, async (t) => {
      const { chat, machine, receiver, totals } = await start(t);
      await chat.begin('one');
      for (let n = 0; n < 400; n++) {
        chat.append(chat.call(`call-${n}`) + chat.result('one', `call-${n}`));
        if (n % 50 === 0) await sleep(2);
      }
      await chat.use('one', 'a');
      await machine.flush();
      assert.equal(receiver.spans('llm').length, 400);
      rewrite(chat.file, fs.readFileSync(chat.file, 'utf8'));
      await chat.stop('one');
      await machine.flush();
      assertSentOnce(receiver.received());
      assert.deepEqual([totals(), sumOf(receiver.received(), 'gen_ai.usage.input_tokens')], [[4020], 4020]);
    });
  }

  test('damage in history that was not traced is no fault', async (t) => {
    const { chat, machine, receiver, totals } = await start(t);
    const old = `${JSON.stringify({ type: 'system', timestamp: '2020-01-01T00:00:00Z', pad: 'x'.repeat(999) })}\n`;
    for (const turn of ['one', 'two']) {
      chat.append(old);
      chat.append(`not JSON\n${old.repeat(200)}`);
      await chat.turn(turn);
      await machine.flush();
    }
    assert.deepEqual(totals(), [20, 20]);
    assert.ok(receiver.spans().every(({ resource }) => !resource['coding_agent.transcript.unreadable']));
  });

  for (const FI_HOOK_TRACE_SCOPE of ['session', 'turn']) {
    test(`a damaged line is reported, and its turn claims no total, in the ${FI_HOOK_TRACE_SCOPE} scope`, async (t) => {
      const { chat, machine, receiver, totals, calls } = await start(t, { FI_HOOK_TRACE_SCOPE });
      await chat.begin('one');
      await chat.use('one', 'a');
      await machine.flush();
      chat.append('{"type":"assistant","mess\n');
      await chat.stop('one');
      await machine.flush();
      assert.deepEqual([totals(), calls()], [[undefined], ['ask-a', 'answer-one']]);
      assert.equal(sumOf(receiver.spans('llm'), INPUT), 20);
      assert.equal(sumOf(receiver.spans(), INPUT), 20);
      assert.equal(receiver.spans('turn')[0].resource['coding_agent.transcript.unreadable'], true);
    });
  }

  test('a file that is unreadable for a moment is tried again', async (t) => {
    const { chat, machine, receiver, totals } = await start(t);
    await chat.begin('one');
    await chat.use('one', 'a');
    await machine.flush();
    fs.renameSync(chat.file, `${chat.file}.aside`);
    // A link to itself cannot be opened, even by root.
    fs.symlinkSync(chat.file, chat.file);
    await machine.flush();
    fs.renameSync(`${chat.file}.aside`, chat.file);
    await chat.stop('one');
    await machine.flush();
    assert.deepEqual(totals(), [20]);
    assert.ok(receiver.spans().every(({ resource }) => !resource['coding_agent.transcript.unreadable']));
  });

  test("a linked history folder is the agent's own", async (t) => {
    const { chat, machine, totals } = await start(t);
    for (const name of ['shared', '.claude']) fs.mkdirSync(path.join(machine.home, name));
    fs.symlinkSync(path.join(machine.home, 'shared'), path.join(machine.home, '.claude/projects'));
    await chat.turn('one');
    await machine.flush();
    assert.deepEqual(totals(), [20]);
  });

  test('CRLF and a byte order mark change nothing', async (t) => {
    const { chat, machine, totals } = await start(t);
    await chat.hook('UserPromptSubmit', 'one');
    const rows = chat.prompt('one', 'Hello') + chat.answer('last') + chat.stopped();
    chat.append(`\ufeff${rows.replaceAll('\n', '\r\n')}`);
    await chat.hook('Stop', 'one');
    await machine.flush();
    assert.deepEqual(totals(), [10]);
  });

  test("only regular files in the agent's folder are opened", async (t) => {
    const { chat, machine, receiver, calls } = await start(t);
    machine.env.CLAUDE_CODE_SESSION_ID = 'session-1';
    const outside = path.join(machine.home, 'private.jsonl');
    const [link, pipe, device] = ['link', 'pipe', 'device'].map((name) => path.join(path.dirname(chat.file), name));
    chat.append('');
    fs.symlinkSync(outside, link);
    fs.symlinkSync('/dev/zero', device);
    execFileSync('mkfifo', [pipe]);
    for (const [turn, transcript_path] of Object.entries({ outside, link, pipe, device, zero: '/dev/zero' })) {
      await chat.hook('UserPromptSubmit', turn, { transcript_path });
      chat.append(chat.prompt(turn, 'Hello') + chat.answer(turn), outside);
      await chat.hook('Stop', turn, { transcript_path });
    }
    await machine.flush();
    assert.deepEqual([calls(), receiver.spans('turn').length], [[], 5]);
    assertSentOnce(receiver.received());
  });

  test('replay reads the saved copies, and never the path in a payload', async (t) => {
    const machine = newMachine(t);
    const chat = claudeSession(machine);
    chat.append(chat.prompt('one', 'Hello') + chat.answer('real') + chat.stopped());
    const hooks = ['UserPromptSubmit', 'Stop'].map((event, n) =>
      JSON.stringify({ t_ms: n * 4000, event, payload: chat.payload('one') }),
    );
    const { stdout } = await machine.run([
      'replay',
      '--json',
      '--app',
      'claude-code',
      write(path.join(machine.home, 'hooks.jsonl'), hooks.join('\n')),
    ]);
    assert.deepEqual(
      current(spansIn(stdout))
        .map(({ scope }) => scope)
        .sort(),
      ['session', 'turn'],
    );

    const traced = await tracedMachine(t);
    await traced.machine.run(['replay', '--send', recordingFile('claude-code', 'subagent.jsonl')]);
    assert.equal(traced.receiver.spans('llm').length, 5);
  });
});

describe('subagents', { concurrency: 4 }, () => {
  async function runSubagent(chat, turn, agent, replyId) {
    const fields = { agent_id: agent, agent_type: 'explore' };
    await chat.hook('SubagentStart', turn, fields);
    chat.append(chat.prompt(turn, 'Look') + chat.answer(replyId), chat.agentFile(agent));
    await chat.hook('SubagentStop', turn, fields);
  }

  test('one that is given more to do has a second span, in the turn that asked', async (t) => {
    const { chat, machine, receiver, totals } = await start(t);
    for (const turn of ['one', 'two']) {
      await chat.begin(turn);
      await runSubagent(chat, turn, 'helper', `look-${turn}`);
      await chat.stop(turn);
      await machine.flush();
    }
    const spans = receiver.spans();
    assertTrees(spans);
    assert.deepEqual(totals(), [20, 20]);
    assert.deepEqual(
      ofScope(spans, 'subagent').map((span) => [
        span.attributes['gen_ai.agent.id'],
        parentOf(spans, span).attributes['coding_agent.turn.id'],
      ]),
      [
        ['helper', 'one'],
        ['helper', 'two'],
      ],
    );
  });

  test('a stop hook that starts three seconds late makes no second run', async (t) => {
    const { chat, machine, receiver } = await start(t);
    const fields = { agent_id: 'helper', agent_type: 'explore' };
    await chat.begin('one');
    await chat.hook('SubagentStart', 'one', fields);
    chat.append(chat.prompt('one', 'Look') + chat.answer('found'), chat.agentFile('helper'));
    const endedAt = Date.now();
    await chat.use('one', 'meanwhile');
    await until("the hook's time", () => Date.now() > endedAt + 3000);
    const late = machine.preload('late', `process.uptime = () => (Date.now() - ${endedAt + 3000}) / 1000;`);
    await chat.hook('SubagentStop', 'one', fields, late);
    await chat.stop('one');
    await machine.flush(['--all']);
    assert.equal(receiver.spans('subagent').length, 1);
  });

  test("a turn claims no total when a subagent's transcript is missing", async (t) => {
    const { chat, machine, totals } = await start(t);
    await chat.begin('one');
    for (const event of ['SubagentStart', 'SubagentStop'])
      await chat.hook(event, 'one', { agent_id: 'a', agent_type: 'explore' });
    await chat.stop('one');
    await machine.flush();
    assert.deepEqual(totals(), [undefined]);
  });
});
