import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { EMIT, filesIn, KEYS, newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { startReceiver, until } from '../../support/receiver.mjs';
import { assertTrees } from '../../support/traces.mjs';

const chat = cursorSession();
const COMMAND = '(node emit.js cursor Stop || true)';
const STOP = JSON.stringify(chat.stop('one', { input_tokens: 9, output_tokens: 2 }).payload);
const logOf = (machine) => fs.readFileSync(path.join(machine.home, 'hook.log'), 'utf8');
const LOG = { FI_HOOK_LOG_FILE: '~/hook.log' };

describe('the guarded command, with the file copied alone', { concurrency: 3 }, () => {
  const deliveries = {
    stdin: [COMMAND, STOP],
    heredoc: [`${COMMAND} <<'CURSOR_HOOK_EOF'\n${STOP}\nCURSOR_HOOK_EOF`, ''],
  };
  for (const type of ['module', 'commonjs', undefined]) {
    for (const [delivery, [command, input]] of Object.entries(deliveries)) {
      test(`package type ${type}, payload on ${delivery}`, async (t) => {
        const receiver = await startReceiver(t);
        const machine = newMachine(t);
        machine.writeSettings({ ...KEYS, FI_BASE_URL: receiver.url });
        fs.copyFileSync(EMIT, path.join(machine.home, 'emit.js'));
        if (type) write(path.join(machine.home, 'package.json'), JSON.stringify({ type }));
        for (const shell of ['sh', 'bash']) {
          assert.deepEqual(await machine.exec(shell, ['-c', command], { input }), {
            code: 0,
            stdout: '{}',
            stderr: '',
          });
        }
        await until('the trace', () => receiver.spans().length === 3);
        assertTrees(receiver.spans());
      });
    }
  }

  test('a copy saved with CRLF line ends works too', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    write(path.join(machine.home, 'emit.js'), fs.readFileSync(EMIT, 'utf8').replaceAll('\n', '\r\n'));
    assert.deepEqual(await machine.exec('sh', ['-c', COMMAND], { input: STOP }), { code: 0, stdout: '{}', stderr: '' });
    await until('the trace', () => receiver.spans().length === 3);
  });
});

describe('bad input does the agent no harm', { concurrency: 3 }, () => {
  const refusals = {
    empty: ['stop', '', 'the payload is empty'],
    'cut off': ['stop', STOP.slice(0, -9), 'not a whole JSON object'],
    'a list': ['stop', `[${STOP}]`, 'not a whole JSON object'],
    'a number': ['stop', '7', 'not a whole JSON object'],
    null: ['stop', 'null', 'not a whole JSON object'],
    'not text': ['stop', Buffer.from([0xff, 0, 0x7b, 0xfe]), 'not a whole JSON object'],
    'an unknown event': ['afterLunch', STOP, 'cursor has no event \\"afterLunch\\"'],
    'an event named like a built-in': ['constructor', STOP, 'cursor has no event'],
    'no event name': [undefined, '{"conversation_id":"a"}', 'the event is not named'],
  };
  for (const [name, [event, payload, cause]] of Object.entries(refusals)) {
    test(`${name}: logged with its cause`, async (t) => {
      const { machine } = await tracedMachine(t, LOG);
      assert.equal(await machine.hook('cursor', event, payload), '{}');
      assert.ok(logOf(machine).includes(cause), logOf(machine));
      assert.ok(machine.disk(machine.state).includes(cause));
      assert.deepEqual(machine.senders(), []);
    });
  }

  const bom = '\ufeff';
  const readable = {
    'a BOM': `${bom}${STOP}`,
    'two BOMs, no roots and CRLF': `${bom}${bom}${JSON.stringify(chat.stop('one', { workspace_roots: [] }).payload)}\r\n`,
    'a garbled BOM': `ï»¿${STOP}`,
    'deep nesting': `${STOP.slice(0, -1)},"model_params":${'['.repeat(99_000)}${']'.repeat(99_000)}}`,
  };
  for (const [name, payload] of Object.entries(readable)) {
    test(`${name}: traced`, async (t) => {
      const { machine, receiver } = await tracedMachine(t);
      assert.equal(await machine.hook('CURSOR', undefined, payload), '{}');
      await machine.flush();
      assert.equal(receiver.spans('turn').length, 1);
    });
  }

  test('wrongly typed fields are left out, and the rest is traced', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    const wrong = {
      model: 7,
      model_params: 'x',
      workspace_roots: {},
      duration: '12',
      tool_input: 3,
      tool_output: [],
      cursor_version: [],
    };
    const tokens = { input_tokens: -1, output_tokens: 1.5, cache_read_tokens: '4', status: {} };
    await machine.play('cursor', [
      chat.tool('one', 17, { ...wrong, tool_name: null }),
      chat.tool('one', 'b', { tool_name: 'half \ud83d' }),
      chat.stop('one', { ...wrong, ...tokens }),
    ]);
    await machine.flush();
    assertTrees(receiver.spans());
    assert.deepEqual(
      receiver
        .spans()
        .map(({ name }) => name)
        .sort(),
      ['Cursor session', 'Cursor turn', 'Unknown tool', 'half \ufffd'],
    );
    assert.doesNotMatch(receiver.requests.map(({ body }) => body).join(), /token|null|NaN/);
  });

  test('a call with no id and a deeply nested input is traced', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    const payload = JSON.stringify(chat.tool('one', '', { tool_name: 'MCP:deep', tool_input: { a: 'HERE' } }).payload);
    await machine.hook('cursor', 'postToolUse', payload.replace('"HERE"', '['.repeat(99_000) + ']'.repeat(99_000)));
    await machine.flush();
    assert.equal(receiver.spans('tool').length, 1);
  });

  test('an event with no session and no open turn is logged, and opens no session', async (t) => {
    const { machine, receiver } = await tracedMachine(t, LOG);
    await machine.play('cursor', [cursorSession('').tool('', 'a')]);
    await machine.flush(['--all']);
    assert.deepEqual(receiver.requests, []);
    assert.match(logOf(machine), /postToolUse has no session id/);
  });

  test('an unknown app is logged, and Cursor still gets its answer', async (t) => {
    const { machine } = await tracedMachine(t, LOG);
    assert.equal(await machine.hook('cursr', 'stop', STOP), '{}');
    assert.equal(await machine.hook('other', 'Stop', '{"session_id":"a"}'), '');
    assert.equal(logOf(machine).match(/error="unknown app"/g).length, 2);
  });

  test('a mistyped command says so, and does not exit 2', async (t) => {
    for (const args of [['flsuh'], ['flush', '--nope'], ['--nope'], ['replay'], ['replay', 'missing.jsonl']]) {
      const { code, stderr } = await newMachine(t).run(args);
      assert.equal(code, 1);
      assert.match(stderr, /^hook-to-otlp: \S/);
    }
  });

  test('a state folder that cannot be written is logged', async (t) => {
    const { machine } = await tracedMachine(t, LOG);
    const FI_HOOK_STATE_DIR = path.join(write(path.join(machine.home, 'a-file'), ''), 'state');
    assert.equal(await machine.hook('cursor', 'stop', STOP, { FI_HOOK_STATE_DIR }), '{}');
    assert.match(logOf(machine), /ENOTDIR/);
  });

  test("another user's state folder is not used", { skip: process.getuid() !== 0 }, async (t) => {
    const { machine } = await tracedMachine(t, LOG);
    fs.mkdirSync(machine.state, { recursive: true });
    fs.chownSync(machine.state, 12345, 12345);
    assert.equal(await machine.hook('cursor', 'stop', STOP), '{}');
    assert.match(logOf(machine), /belongs to another user/);
    assert.deepEqual(fs.readdirSync(machine.state), []);
  });

  test('stdin that never closes, in the guarded command', async (t) => {
    const { machine, receiver } = await tracedMachine(t, LOG);
    const hooks = [STOP, ''].map((payload) => {
      const running = machine.exec('sh', ['-c', '(node "$0" cursor stop || true)', EMIT], { input: null });
      running.child.stdin.write(payload);
      return running;
    });
    for (const result of await Promise.all(hooks)) assert.deepEqual(result, { code: 0, stdout: '{}', stderr: '' });
    await until('the trace', () => receiver.spans().length === 3);
    assert.match(logOf(machine), /the payload is empty/);
  });

  test('a workspace file that is a FIFO turns tracing off, and hangs nothing', async (t) => {
    const { machine } = await tracedMachine(t, LOG);
    execFileSync('mkfifo', [path.join(machine.home, '.fi-hook.env')]);
    await machine.play('cursor', [chat.stop('one', { workspace_roots: [machine.home] })]);
    assert.match(logOf(machine), /skipped=disabled.*not a regular file/);
  });

  test('a Node without getBuiltinModule', async (t) => {
    const machine = newMachine(t);
    const env = {
      NODE_OPTIONS: `--require ${write(path.join(machine.home, 'old.cjs'), 'delete process.getBuiltinModule')}`,
    };
    assert.equal(await machine.hook('cursor', 'stop', STOP, env), '{}');
    assert.match((await machine.run(['flush'], { env })).stderr, /needs Node 20\.16/);
  });
});

describe('off means off', () => {
  const cases = {
    'nothing configured': {},
    'one key': { FI_API_KEY: 'a' },
    disabled: { ...KEYS, FI_BASE_URL: 'http://127.0.0.1:9', FI_HOOK_DISABLED: 'Yes' },
    'disabled with a word that is not understood': {
      ...KEYS,
      FI_BASE_URL: 'http://127.0.0.1:9',
      FI_HOOK_DISABLED: 'please',
    },
  };
  for (const [name, settings] of Object.entries(cases)) {
    test(`${name}: nothing is stored`, async (t) => {
      const machine = newMachine(t, settings);
      for (const payload of [STOP, 'garbage'])
        assert.equal(await machine.hook('cursor', 'subagentStart', payload), '{}');
      assert.deepEqual(filesIn(machine.home), []);
    });
  }
});

test('a hook works on a Node without process.binding', async (t) => {
  const { machine, receiver } = await tracedMachine(t);
  await machine.hook('cursor', 'stop', STOP, machine.preload('no-binding', 'delete process.binding'));
  await until('the trace', () => receiver.spans().length === 3);
});

test('a mistyped command says so whatever is piped to it, and never exits 2', async (t) => {
  for (const input of ['', 'y\n', '[1]']) {
    const { code, stderr } = await newMachine(t).run(['unistall', '--purge'], { input });
    assert.deepEqual([code, stderr], [1, 'hook-to-otlp: "unistall" is not a command or an app. See --help.\n']);
  }
});
