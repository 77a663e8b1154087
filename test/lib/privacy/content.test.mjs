import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, KEYS, newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { spansIn, startReceiver, until } from '../../support/receiver.mjs';
import { AUDIT, watch, wireOf } from '../../support/watch.mjs';
import { failureOf } from '../../support/state.mjs';

const chat = cursorSession();

describe('content', { concurrency: 3 }, () => {
  test("a subagent's task and a file's body need their own kinds, in whatever shape they come", async (t) => {
    const output = (id, tool_name, value) => chat.tool('one', id, { tool_name, tool_output: JSON.stringify(value) });
    const rows = [
      chat.row('preToolUse', 'one', { tool_name: 'Task', tool_use_id: 't', tool_input: { prompt: 'OWN_task' } }),
      chat.tool('one', 'a', { tool_name: 'MCP:write_file', tool_input: { path: 'a', content: 'OWN_written' } }),
      output('b', 'MCP:read_text_file', { content: [{ text: 'OWN_read' }] }),
      output('e', `MCP:read_${'a_'.repeat(55)}file`, { content: [{ text: 'OWN_long' }] }),
      output('c', 'Read', ['OWN_list']),
      output('d', 'Read', { OWN_pin: 1234 }),
      chat.end(),
    ];
    for (const [FI_HOOK_CAPTURE_CONTENT, shown] of [
      ['tool-input,tool-output', 0],
      ['prompts,files', 6],
    ]) {
      const { disk, wire } = await watch(await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT }), rows);
      for (const text of [disk + wire, wire]) assert.equal(new Set(text.match(/OWN_[a-z]+/g)).size, shown);
    }
  });

  test("a repository is not named after the user, nor a branch after git's placeholder", async (t) => {
    const traced = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: 'repo' });
    write(path.join(traced.machine.home, '.git/HEAD'), 'ref: refs/heads/.invalid\n');
    const workspace_roots = [path.join(traced.machine.home, 'notes')];
    const { wire } = await watch(traced, cursorSession('a', { workspace_roots }).turn('one'));
    assert.match(wire, /Cursor turn/);
    assert.doesNotMatch(wire, /vcs\./);
  });

  test('error text is content, and the failure type is not', async (t) => {
    const failure = chat.row('postToolUseFailure', 'one', {
      tool_name: 'Shell',
      tool_use_id: 'a',
      failure_type: 'timeout',
      error_message: 'Took too long',
    });
    for (const [FI_HOOK_CAPTURE_CONTENT, message] of [
      ['0', undefined],
      ['tool-output', 'Took too long'],
    ]) {
      const traced = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT });
      await watch(traced, [failure]);
      const [{ attributes, status }] = traced.receiver.spans('tool');
      assert.deepEqual(
        [attributes['exception.message'], attributes['error.type'], status],
        [message, 'timeout', { code: 2, message: message ?? 'timeout' }],
      );
    }
  });

  test('secrets, the email and user names are hidden before anything is stored', async (t) => {
    const receiver = await startReceiver(t);
    const settings = {
      ...KEYS,
      ...AUDIT,
      FI_BASE_URL: receiver.url,
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_HOOK_MAX_CONTENT_CHARS: '200',
    };
    const machine = newMachine(t, settings, 'Quentin Zed');
    const samples = [
      'mail quentin@example.org',
      '/Users/quentin/a /home/quentin/b C:\\Users\\quentin\\c ~quentin/d',
      `${machine.home}/notes`,
      `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\nquentinAAAAB3NzaC1\n-----END OPENSSH PRIVATE KEY-----`,
      `gh${'p'}_quentin${'a1B2'.repeat(8)}`,
      `eyJhbGciOiJIUzI1NiJ9.eyJquentin0123456789.${'s1G'.repeat(8)}`,
      'Authorization: Bearer quentin0123456789',
      'postgres://app:quentin@db/shop',
      'DB_PASSWORD=quentin',
      JSON.stringify({ body: JSON.stringify({ client_secret: 'quentin' }) }),
      `${'x '.repeat(92)}s${'k'}-ant-quentin${'a1B2'.repeat(12)}`,
      `${KEYS.FI_API_KEY} and ${KEYS.FI_SECRET_KEY}`,
    ];
    const rows = samples.flatMap((text, index) => [
      chat.prompt(`turn-${index}`, text),
      chat.tool(`turn-${index}`, `call-${index}`, {
        tool_input: { command: text },
        tool_output: JSON.stringify({ output: text }),
      }),
    ]);
    const { disk, wire } = await watch({ machine, receiver }, rows);
    // The state names the log and the dump, which here are in the home folder.
    assert.doesNotMatch(
      disk.replaceAll(/[^"\n]*Quentin Zed\/(\.local|hook\.log|dump\.jsonl)/g, '') + wire,
      /quentin|zed\b|hush-|account-/i,
    );
    const inputs = receiver.spans().flatMap(({ attributes }) => attributes['input.value'] ?? []);
    // The session's span repeats the first prompt.
    assert.equal(inputs.length, rows.length + 1);
    assert.ok(inputs.every((input) => input.length <= 200));
    assert.ok(inputs.includes('DB_PASSWORD=[REDACTED]') && inputs.includes('postgres://app:[REDACTED]@db/shop'));
  });

  test("the state keeps only a live session's first prompt, and no live file of an ended one", async (t) => {
    const { machine } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    await machine.play('cursor', [...chat.turn('first', 'FIRST'), chat.prompt('one', 'PLANTED')]);
    await machine.flush();
    assert.match(machine.disk(machine.state), /PLANTED/);
    await machine.play('cursor', [
      chat.row('afterFileEdit', 'one', { file_path: 'a', edits: ['PLANTED'] }),
      chat.stop('one'),
    ]);
    await machine.flush();
    assert.doesNotMatch(machine.disk(machine.state), /PLANTED/);
    await machine.play('cursor', [chat.prompt('two', 'PLANTED'), chat.end()]);
    await machine.flush();
    assert.doesNotMatch(machine.disk(machine.state), /FIRST|PLANTED|\/sessions\//);
  });

  test("the session's prompt is its first, also if the second turn begins before anything is sent", async (t) => {
    const machine = newMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    const rows = [...chat.turn('first', 'FIRST'), ...chat.turn('second', 'SECOND')];
    // At the fifth hook the first call is due to be sent, and its turn is not yet.
    const times = [0, 100, 300, 310, 650, 3000];
    const lines = rows.map((row, index) => JSON.stringify({ t_ms: times[index], ...row }));
    const file = write(path.join(machine.home, 'session.jsonl'), lines.join('\n'));
    const spans = spansIn((await machine.run(['replay', '--json', file])).stdout);
    assert.equal(spans.findLast(({ scope }) => scope === 'session').attributes['input.value'], 'FIRST');
  });

  test('files are 0600 and folders 0700, whatever the umask', async (t) => {
    const { machine } = await tracedMachine(t, AUDIT);
    write(path.join(machine.home, 'dump.jsonl'), '', 0o644);
    const umask = process.umask(0);
    t.after(() => process.umask(umask));
    await machine.play('cursor', chat.turn('one'));
    await machine.flush();
    for (const file of filesIn(machine.home)) {
      assert.equal(fs.statSync(file).mode & 0o777, 0o600, file);
      if (path.dirname(file) !== machine.home) assert.equal(fs.statSync(path.dirname(file)).mode & 0o777, 0o700, file);
    }
  });

  test('the repository is described only when asked for, and without credentials', async (t) => {
    for (const FI_HOOK_CAPTURE_CONTENT of ['1', 'repo']) {
      const traced = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT });
      const { home, env } = traced.machine;
      const git = (...args) => execFileSync('git', args, { cwd: home, env, encoding: 'utf8' }).trim();
      git('init', '-q', '-b', 'fix/cart');
      git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-q', '--allow-empty', '-m', 'a');
      git('remote', 'add', 'origin', 'https://me:hunter2@git.example.com/team/shop.git');
      git('pack-refs', '--all');
      await watch(traced, cursorSession('a', { workspace_roots: [path.join(home, 'src')] }).turn('one'));
      const described = Object.entries(traced.receiver.spans('turn')[0].attributes).filter(([key]) =>
        key.startsWith('vcs.'),
      );
      const expected = ['shop', 'https://git.example.com/team/shop.git', 'fix/cart', git('rev-parse', 'HEAD')];
      assert.deepEqual(
        described.map(([, value]) => value),
        FI_HOOK_CAPTURE_CONTENT === 'repo' ? expected : [],
      );
    }
  });
});

describe('narrowing also narrows what is queued', { concurrency: 3 }, () => {
  const ON = { FI_HOOK_CAPTURE_CONTENT: '1' };
  const ways = {
    'in the env file': {
      widen: (machine) => void machine.writeSettings(ON),
      narrow: (machine) => machine.writeSettings({ FI_HOOK_CAPTURE_CONTENT: 'tool-input' }),
    },
    'in the environment of the same session': {
      widen: () => ON,
      narrow: (machine, session) =>
        machine.play('cursor', session.turn('two'), { FI_HOOK_CAPTURE_CONTENT: 'tool-input' }),
    },
    'in the workspace': {
      widen: () => ON,
      async narrow(machine, session) {
        write(path.join(machine.home, '.fi-hook.env'), 'FI_HOOK_CAPTURE_CONTENT=tool-input');
        await machine.play('cursor', session.turn('two'), ON);
      },
    },
  };
  for (const [way, { widen, narrow }] of Object.entries(ways)) {
    test(way, async (t) => {
      const { machine, receiver } = await tracedMachine(t, {}, 503);
      const session = cursorSession('a', { workspace_roots: [machine.home] });
      await machine.play('cursor', session.turn('one', 'PLANTED'), widen(machine));
      await until('the prompt to be tried', () => wireOf(receiver).includes('PLANTED') && failureOf(machine));
      await narrow(machine, session);
      await until(
        'a narrower try',
        () => /Cursor turn/.test(receiver.requests.at(-1).body) && !receiver.requests.at(-1).body.includes('PLANTED'),
      );
      receiver.answer = 200;
      await until('the turn', () =>
        receiver.spans('turn').some(({ attributes }) => attributes['coding_agent.turn.id'] === 'one'),
      );
      assert.doesNotMatch(JSON.stringify(receiver.received()), /PLANTED/);
      assert.equal(receiver.spans('tool')[0].attributes['input.value'], '{"command":"ls"}');
    });
  }
});
