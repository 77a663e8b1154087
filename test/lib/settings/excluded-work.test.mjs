// Work in a folder that is left out or switched off stays on the machine, however the agent reaches it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { claudeSession } from '../../support/claude-code.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { imported, storedCopies, WEEK_MS } from '../../support/history.mjs';
import { newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { current, spansIn } from '../../support/receiver.mjs';

const CONTENT = { FI_HOOK_CAPTURE_CONTENT: '1' };

function repositoryWithWorktree({ home, env }) {
  const [repository, worktree] = ['client', 'elsewhere/fix'].map((name) => path.join(home, name));
  fs.mkdirSync(repository);
  const git = (...args) => execFileSync('git', args, { cwd: repository, env, stdio: 'ignore' });
  git('init');
  git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'First');
  git('worktree', 'add', worktree);
  return { repository, worktree };
}

async function isTracedIn(machine, folder) {
  const log = path.join(machine.folder, 'hook.log');
  fs.rmSync(log, { force: true });
  const env = { FI_HOOK_DESTINATION: 'local', FI_HOOK_LOG_FILE: log };
  await machine.play('cursor', [cursorSession('a', { workspace_roots: [folder] }).prompt('one')], env);
  return / hook .*events=1/.test(fs.readFileSync(log, 'utf8'));
}

describe('a worktree follows its repository', { concurrency: true }, () => {
  test('in both lists, also through a link and below its root', async (t) => {
    const machine = newMachine(t);
    const { repository, worktree } = repositoryWithWorktree(machine);
    const link = path.join(machine.home, 'link');
    fs.symlinkSync(worktree, link);
    machine.writeSettings({ FI_HOOK_EXCLUDE_PATHS: repository });
    for (const folder of [worktree, `${link}/src`]) assert.equal(await isTracedIn(machine, folder), false);
    machine.writeSettings({ FI_HOOK_ONLY_PATHS: repository });
    assert.equal(await isTracedIn(machine, worktree), true);
    assert.equal(await isTracedIn(machine, path.dirname(worktree)), false);
  });

  test('in a workspace file that git does not track', async (t) => {
    const machine = newMachine(t);
    const { repository, worktree } = repositoryWithWorktree(machine);
    write(path.join(repository, '.fi-hook.env'), 'FI_HOOK_DISABLED=1');
    assert.equal(await isTracedIn(machine, worktree), false);
  });
});

describe('an exclusion is never silently shortened', { concurrency: true }, () => {
  const NAME = 'FI_HOOK_EXCLUDE_PATHS';
  const understood = {
    'C#/client': [
      '~/C#/client',
      '~/C#/client # not ours, really',
      `"~/a", '~/C#/client' # two`,
      `~/C#/client\r\n${NAME}=~/a`,
    ],
    'Client #2': ['~/a,~/Client #2', '~/Client #2 # theirs'],
  };
  for (const [folder, values] of Object.entries(understood)) {
    for (const value of values) {
      test(JSON.stringify(value), async (t) => {
        const machine = newMachine(t);
        const client = path.dirname(write(path.join(machine.home, folder, 'file'), ''));
        write(machine.envFile, `${NAME}=${value}\n`);
        assert.deepEqual([await isTracedIn(machine, client), await isTracedIn(machine, machine.home)], [false, true]);
      });
    }
  }

  test('a name in another encoding stops tracing', async (t) => {
    const machine = newMachine(t);
    write(machine.envFile, Buffer.from(`${NAME}=~/Müller\n`, 'latin1'));
    assert.equal(await isTracedIn(machine, `${machine.home}/Müller`), false);
  });

  for (const value of ['/a /b', '/a;/b', '"/a" "/b"', '/home/$USER/b', '/my\\ client', '"/a']) {
    test(`${value} stops tracing, and the log says why`, async (t) => {
      const machine = newMachine(t);
      write(machine.envFile, `${NAME}=${value}\n`);
      assert.equal(await isTracedIn(machine, machine.home), false);
      assert.match(machine.disk(machine.folder), /FI_HOOK_EXCLUDE_PATHS in .* must list whole folder paths/);
    });
  }
});

describe('a call that names a hidden path keeps its span and loses its content', { concurrency: true }, () => {
  const shell = (command, output = 'TEXT') => ({ tool_name: 'Shell', tool_input: { command }, tool_output: output });
  const read = (file_path) => ({ tool_name: 'Read', tool_input: { file_path }, tool_output: 'TEXT' });
  const reaching = (home) => [
    read(`${home}/my client/plan.txt`),
    read('../my client/new/file.txt'),
    read(`${home}/work/link/plan.txt`),
    shell('cat ~/my\\ client/plan.txt'),
    shell('cd "$HOME/my client" && cat plan.txt'),
    shell(`bash -c "head -1 '../my client/plan.txt'"`),
    shell('diff --from-file=link/plan.txt notes'),
    shell('grep -r TEXT ..', '../my client/plan.txt:1:TEXT'),
    shell('cd .. && cat "my client/plan.txt"'),
    shell('cat ../*/plan.txt'),
    shell('grep -rh TEXT ~'),
    shell('git diff', '+++ b/link/plan.txt\n+TEXT'),
    shell('./search', '\x1b[35mlink/plan.txt\x1b[m:TEXT'),
    shell(Array.from({ length: 30_000 }, (_, word) => word).join(' ')),
    { tool_name: 'Write', tool_input: { changes: { [`${home}/my client/plan.txt`]: 'TEXT' } } },
    { tool_name: 'MCP:open', tool_input: { files: [{ uri: `file://${home}/my%20client/a` }] }, tool_output: 'TEXT' },
    { tool_name: 'ApplyPatch', tool_input: '*** Update File: ../my client/plan.txt\n+TEXT' },
  ];
  const harmless = (home) => [
    read(`${home}/work/notes`),
    shell('/usr/bin/curl https://example.com/a/b 2>/dev/null'),
    shell('ls -a', '.\n..\nTEXT'),
    shell('grep -r /api/users .', "src/a.ts:1:import TEXT from '../util';"),
    shell(`cd ${home}/work && cat *.md`),
  ];
  const hiders = {
    excluded: ({ home }) => ({ FI_HOOK_EXCLUDE_PATHS: `${home}/my client` }),
    'not listed': ({ home }) => ({ FI_HOOK_ONLY_PATHS: `${home}/work` }),
    'switched off': ({ home }) => void write(`${home}/my client/.fi-hook.env`, 'FI_HOOK_DISABLED=1'),
    'allowed shorter': ({ home }) => void write(`${home}/my client/.fi-hook.env`, 'FI_HOOK_MAX_CONTENT_CHARS=2'),
    'allowed less': ({ home }) => void write(`${home}/my client/.fi-hook.env`, 'FI_HOOK_CAPTURE_CONTENT=prompts'),
  };
  for (const [how, hide] of Object.entries(hiders)) {
    test(how, async (t) => {
      const machine = newMachine(t, CONTENT);
      const { home } = machine;
      write(`${home}/my client/plan.txt`, '');
      write(`${home}/work/notes`, '');
      fs.symlinkSync('../my client', `${home}/work/link`);
      const chat = cursorSession('a', { workspace_roots: [`${home}/work`] });
      const calls = [...reaching(home), ...harmless(home)].map((call, index) => chat.tool('one', `c${index}`, call));
      const rows = [chat.prompt('one'), ...calls, chat.stop('one')];
      const lines = rows.map((row, index) => JSON.stringify({ t_ms: index * 100, ...row }));
      const file = write(`${home}/session.jsonl`, lines.join('\n'));
      const { stdout } = await machine.run(['replay', '--json', file], { env: hide(machine) });
      const tools = current(spansIn(stdout)).filter(({ scope }) => scope === 'tool');
      assert.deepEqual(
        tools.sort((a, b) => a.end - b.end).map((span) => /TEXT|input\.value/.test(JSON.stringify(span))),
        [...reaching(home).map(() => false), ...harmless(home).map(() => true)],
      );
    });
  }

  test("also where a transcript's result row names no path, and in the model calls around it", async (t) => {
    const { machine, receiver } = await tracedMachine(t, { ...CONTENT, FI_HOOK_EXCLUDE_PATHS: '~/client' });
    const session = claudeSession(machine);
    await session.begin('one');
    session.append(session.call('hidden', 'Read', { file_path: `${machine.home}/client/merger.txt` }));
    session.append(session.result('one', 'hidden', 'the merger is on'));
    await session.use('one', 'shown', 'echo harmless');
    await session.stop('one');
    await machine.flush();
    assert.equal(receiver.spans('tool').length, 2);
    const everything = receiver.requests.map(({ body }) => body).join() + machine.disk(machine.state);
    assert.match(everything, /harmless/);
    assert.doesNotMatch(everything, /merger/);
  });
});

describe('in a transcript', { concurrency: true }, () => {
  const weekAgo = Date.now() - WEEK_MS;
  const linesOf = (rows) =>
    rows.map((row, index) => `${JSON.stringify({ ...row, timestamp: new Date(weekAgo + index * 1000) })}\n`).join('');
  async function assertOnlyHarmless(machine, calls) {
    await imported(machine);
    assert.equal(current(storedCopies(machine)).filter(({ scope }) => scope === 'tool').length, calls);
    assert.match(machine.disk(machine.data), /harmless/);
    assert.doesNotMatch(machine.disk(machine.data), /merger/);
  }

  for (const [line, calls] of [
    ['FI_HOOK_DISABLED=1', 1],
    ['FI_HOOK_CAPTURE_CONTENT=0', 2],
    ['FI_HOOK_MAX_CONTENT_CHARS=3', 2],
  ]) {
    test(`a row's folder has ${line}`, async (t) => {
      const machine = newMachine(t, CONTENT);
      write(`${machine.home}/client/.fi-hook.env`, line);
      const session = claudeSession(machine, crypto.randomUUID());
      const inFolder = (name, ...rows) => rows.map((row) => ({ ...JSON.parse(row), cwd: `${machine.home}/${name}` }));
      const use = (id, output) => [session.call(id), session.result('one', id, output)];
      session.append(
        linesOf([
          ...inFolder('work', session.prompt('one', 'Hello'), ...use('a', 'harmless')),
          ...inFolder('client', ...use('b', 'the merger is on')),
          ...inFolder('work', session.answer('last'), session.stopped()),
        ]),
      );
      await assertOnlyHarmless(machine, calls);
    });
  }

  test('live, Claude Code looks at a background command that reads a hidden folder', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { ...CONTENT, FI_HOOK_EXCLUDE_PATHS: '~/client' });
    const session = claudeSession(machine);
    await session.begin('one');
    session.append(session.call('tail', 'Bash', { command: 'tail -f ~/client/log' }));
    session.append(session.result('one', 'tail', 'Command running in background with ID: b1'));
    session.append(session.call('look', 'TaskOutput', { task_id: 'b1' }));
    await session.hook('PostToolUse', 'one', { tool_name: 'TaskOutput', tool_use_id: 'look', tool_response: 'merger' });
    session.append(session.result('one', 'look', 'merger'));
    await session.stop('one', 'harmless');
    await machine.flush(['--all']);
    assert.equal(receiver.spans('tool').length, 2);
    const sent = receiver.requests.map(({ body }) => body).join();
    assert.match(sent, /harmless/);
    assert.doesNotMatch(sent, /merger/);
  });

  test('Copilot CLI and Gemini CLI look at a running command', async (t) => {
    const machine = newMachine(t, { ...CONTENT, FI_HOOK_EXCLUDE_PATHS: '~/client' });
    const [id, startTime, command] = [crypto.randomUUID(), new Date(weekAgo), 'tail -f ~/client/log'];
    const copilotCall = (toolCallId, toolName, input, content) => [
      { type: 'tool.execution_start', data: { toolCallId, toolName, arguments: input, model: 'gpt-5.4' } },
      { type: 'tool.execution_complete', data: { toolCallId, success: true, result: { content } } },
    ];
    const copilot = [
      { type: 'session.start', data: { sessionId: id, startTime, context: { cwd: `${machine.home}/work` } } },
      { type: 'user.message', id: 'one', data: { content: 'harmless' } },
      ...copilotCall('a', 'bash', { command }, '<command started in background with shellId: 0>'),
      ...copilotCall('b', 'read_bash', { shellId: '0' }, 'merger'),
    ];
    write(`${machine.home}/.copilot/session-state/${id}/events.jsonl`, linesOf(copilot));
    const geminiCall = (name, args, output) => ({
      id: name,
      type: 'gemini',
      tokens: { input: 9, output: 1 },
      toolCalls: [
        { id: name, name, args, status: 'success', result: [{ functionResponse: { response: { output } } }] },
      ],
    });
    const gemini = [
      { sessionId: id, projectHash: 'a', startTime, kind: 'main' },
      { id: 'one', type: 'user', content: [{ text: 'harmless' }] },
      geminiCall('run_shell_command', { command }, 'Command is running in background. PID: 7.'),
      geminiCall('read_background_output', { pid: 7 }, 'merger'),
    ];
    write(`${machine.home}/.gemini/tmp/work/chats/session-2026-01-02T11-02-${id.slice(0, 8)}.jsonl`, linesOf(gemini));
    write(`${machine.home}/.gemini/tmp/work/.project_root`, `${machine.home}/work`);
    await assertOnlyHarmless(machine, 4);
  });

  test("a command of Codex's runs in a hidden folder, and is looked at while it runs", async (t) => {
    const machine = newMachine(t, { ...CONTENT, FI_HOOK_EXCLUDE_PATHS: '~/client' });
    const [id, cwd, client] = [
      '01a2d611-23d8-73a0-88ba-51307f47531e',
      `${machine.home}/work`,
      `${machine.home}/client`,
    ];
    const event = (type, fields) => ({ type: 'event_msg', payload: { type, turn_id: 'one', ...fields } });
    const use = (call_id, name, input, state, output) =>
      [
        { type: 'function_call', call_id, name, arguments: JSON.stringify(input) },
        { type: 'function_call_output', call_id, output: `Wall time: 1 seconds\nProcess ${state}\nOutput:\n${output}` },
      ].map((payload) => ({ type: 'response_item', payload }));
    const item = { type: 'CommandExecution', id: 'e', command: ['ls'], status: 'completed', exit_code: 0 };
    const rows = [
      { type: 'session_meta', payload: { id, cwd } },
      event('task_started'),
      event('user_message', { message: 'Hello' }),
      ...use('a', 'exec_command', { cmd: 'ls' }, 'exited with code 0', 'harmless'),
      ...use('b', 'exec_command', { cmd: 'cat merger.txt', workdir: client }, 'exited with code 0', 'the merger is on'),
      ...use('c', 'exec_command', { cmd: 'tail -f ../client/log' }, 'running with session ID 7', ''),
      ...use('d', 'write_stdin', { session_id: 7 }, 'exited with code 0', 'the merger is off'),
      event('item_completed', { item: { ...item, cwd: `file://${client}`, aggregated_output: 'merger.txt' } }),
      event('task_complete'),
    ];
    write(`${machine.home}/.codex/sessions/2026/01/02/rollout-2026-01-02T11-02-57-${id}.jsonl`, linesOf(rows));
    await assertOnlyHarmless(machine, 5);
  });
});
