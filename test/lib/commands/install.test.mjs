import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import {
  assertTracesATurn,
  configuredMachine,
  hooksFile,
  hooksIn,
  newRepository,
  playInstalled,
  read,
  runOnTerminal,
  succeed,
} from '../../support/installed.mjs';
import { EMIT, filesIn, KEYS, newMachine, readIfThere, ROOT, write } from '../../support/machine.mjs';
import { startReceiver, until } from '../../support/receiver.mjs';
import { recording } from '../../support/traces.mjs';

const modeOf = (file) => fs.statSync(file).mode & 0o777;
const THEIRS = '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      { "command": "./audit.sh" }\n    ]\n  }\n}\n';
const SAVED_FORMS = {
  plain: THEIRS,
  'CRLF, a BOM and tabs': `\uFEFF${THEIRS.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`,
  'comments and trailing commas': `// café\n${THEIRS.replace('" }', '" }, // mine').replace(']', '], /* end */')}`,
  'one line': '{"hooks":{"stop":[{"command":"./audit.sh"}]}}',
  'empty containers': '{ "hooks": { "stop": [] } }',
  'an empty object': '{}',
  'an empty file': '',
  'only a comment': '// nothing yet',
};

describe('the config file', { concurrency: 3 }, () => {
  for (const [name, text] of Object.entries(SAVED_FORMS)) {
    test(`${name}: keeps what is there, is idempotent, and comes back byte for byte`, async (t) => {
      const machine = newMachine(t);
      const file = write(hooksFile(machine.home), text);
      await succeed(machine, ['install']);
      const installed = read(file);
      const commands = hooksIn(machine.home).stop.map(({ command }) => command.replace(/.* cursor stop .*/, 'ours'));
      assert.deepEqual(commands, text.includes('audit') ? ['./audit.sh', 'ours'] : ['ours']);
      for (const comment of text.match(/\/[/*] \S+/g) ?? []) assert.ok(installed.includes(comment));
      if (text.includes('\r')) assert.doesNotMatch(installed, /[^\r]\n|\n /);

      assert.match(await succeed(machine, ['install']), /up to date/);
      assert.equal(read(file), installed);
      await succeed(machine, ['install', '--no-handoff']);
      await succeed(machine, ['uninstall']);
      assert.equal(read(file), text);
    });
  }

  test('keeps edits made after the install, and our place in the list', async (t) => {
    const machine = newMachine(t);
    const file = write(hooksFile(machine.home), THEIRS);
    await succeed(machine, ['install']);
    const edit = (text) =>
      text.replace('"version": 1,', '"version": 1, // later').replace('\n    ]', ',\n      { "command": "z" }$&');
    write(file, edit(read(file)));
    await succeed(machine, ['install', '--no-handoff']);
    assert.deepEqual(
      hooksIn(machine.home).stop.map(({ command }) => command.includes('emit.js')),
      [false, true, false],
    );
    await succeed(machine, ['uninstall']);
    assert.equal(read(file), edit(THEIRS));
  });

  test('keeps what the agent saves while the keys are being checked', async (t) => {
    const machine = newMachine(t);
    const file = write(hooksFile(machine.home), '{}');
    const { url } = await startReceiver(t, () => (write(file, THEIRS), 200));
    await succeed(machine, ['install', '--to', 'otlp'], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: url } });
    assert.match(read(file), /audit\.sh[^]*cursor stop/);
    await succeed(machine, ['uninstall']);
    assert.equal(read(file), THEIRS);
  });

  test('a file that install made is removed, even without the record of it', async (t) => {
    const machine = newMachine(t);
    await succeed(machine, ['install', 'Cursor']);
    fs.rmSync(machine.data, { recursive: true });
    await succeed(machine, ['uninstall']);
    assert.equal(fs.existsSync(hooksFile(machine.home)), false);
  });

  test('folders that install made go again, unless something else is in them', async (t) => {
    const machine = newMachine(t);
    const inHome = (name) => path.join(machine.home, name);
    for (const theirs of ['.copilot', '.cursor']) fs.mkdirSync(inHome(theirs));
    const apps = ['copilot', 'cursor', 'kiro', 'windsurf'];
    await succeed(machine, ['install', ...apps]);
    await succeed(machine, ['install', ...apps, '--shell', 'fish']);
    write(inHome('.kiro/later.json'), '{}');
    await succeed(machine, ['uninstall']);
    assert.deepEqual(
      ['.copilot', '.cursor', '.kiro'].map((name) => fs.readdirSync(inHome(name))),
      [[], [], ['later.json']],
    );
    assert.equal(fs.existsSync(inHome('.codeium')), false);
  });

  test("takes over a pasted hook of ours, and leaves another tool's emit.js", async (t) => {
    const machine = newMachine(t);
    const other = { command: `node ${write(path.join(machine.home, 'other/emit.js'), '// theirs')} cursor stop` };
    const stop = [{ command: `(node "${EMIT}" cursor Stop || true)` }, other];
    write(hooksFile(machine.home), JSON.stringify({ hooks: { stop } }));
    await succeed(machine, ['install']);
    assert.deepEqual(hooksIn(machine.home).stop.slice(1), [other]);
    await succeed(machine, ['uninstall']);
    assert.deepEqual(hooksIn(machine.home), { stop: [other] });
  });

  test('follows a link, keeps the mode and makes a private backup', async (t) => {
    const machine = newMachine(t);
    const real = write(path.join(machine.home, 'dotfiles/hooks.json'), THEIRS);
    fs.chmodSync(real, 0o664);
    fs.mkdirSync(path.join(machine.home, '.cursor'));
    fs.symlinkSync('../dotfiles/hooks.json', hooksFile(machine.home));
    await succeed(machine, ['install']);
    assert.ok(fs.lstatSync(hooksFile(machine.home)).isSymbolicLink());
    assert.match(read(real), /cursor stop/);
    assert.equal(modeOf(real), 0o664);
    const backup = filesIn(machine.data).find((file) => file.endsWith('.bak'));
    assert.deepEqual([read(backup), modeOf(backup)], [THEIRS, 0o600]);
  });

  for (const [name, text, cause] of [
    ['a syntax error', '{\n  "hooks": {\n    "stop": [}\n', /line 3: expected a value/],
    ['a wrong shape', '{\n  "hooks": []\n}', /line 2: expected an object at "hooks"/],
    ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /not saved as UTF-8/],
    ['a huge file', ' '.repeat(2 ** 21), /at most 1 MB/],
  ]) {
    test(`refuses ${name} and changes nothing`, async (t) => {
      const machine = newMachine(t);
      write(hooksFile(machine.home), text);
      const before = machine.disk();
      const { code, stderr } = await machine.run(['install']);
      assert.equal(code, 1);
      assert.match(stderr, cause);
      assert.ok(stderr.includes(hooksFile(machine.home)));
      assert.equal(machine.disk(), before);
    });
  }

  test('registers afterFileEdit only while file content is captured', async (t) => {
    const machine = newMachine(t);
    await succeed(machine, ['install', 'cursor'], { env: { FI_HOOK_CAPTURE_CONTENT: 'files' } });
    assert.ok(hooksIn(machine.home).afterFileEdit);
    await succeed(machine, ['install']);
    assert.equal(hooksIn(machine.home).afterFileEdit, undefined);
  });
});

describe('the destination', { concurrency: 3 }, () => {
  test('with no account, traces go to the local store, from a copy of the script', async (t) => {
    const machine = newMachine(t);
    assert.match((await machine.run(['install'])).stderr, /no agent was found.*cursor/);
    fs.mkdirSync(path.join(machine.home, '.cursor'));
    const checkout = write(path.join(machine.folder, 'checkout/emit.js'), read(EMIT));
    const { stdout } = await machine.exec(process.execPath, [checkout, 'install']);
    fs.rmSync(checkout);
    assert.match(stdout, /Traces stay on this machine.* show\n/);
    assert.deepEqual([read(machine.envFile), modeOf(machine.envFile)], ['FI_HOOK_DESTINATION=auto\n', 0o600]);
    await playInstalled(machine, cursorSession().turn('turn-1'));
    await until('the store', () => machine.disk(path.join(machine.data, 'traces')).includes('Cursor turn'));
  });

  test('--to saves keys only if the backend takes them, and keeps the other lines', async (t) => {
    const receiver = await startReceiver(t, 401);
    const machine = newMachine(t);
    const mine = '\uFEFF# mine\r\nexport FI_API_KEY = "old"\r\n\r\nFI_PROJECT_NAME=café';
    write(machine.envFile, mine, 0o644);
    const env = { ...KEYS, FI_SECRET_KEY: 'with #hash', FI_BASE_URL: receiver.url };
    const before = machine.disk();
    const refused = await machine.run(['install', 'cursor', '--to', 'futureagi'], { env });
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /refused the keys/);
    assert.equal(machine.disk(), before);

    receiver.answer = ({ headers }) => (headers['x-secret-key'] === env.FI_SECRET_KEY ? 200 : 401);
    const printed = await succeed(machine, ['install', 'cursor', '--to', 'futureagi'], { env });
    assert.ok(!printed.includes(KEYS.FI_API_KEY));
    assert.ok(read(machine.envFile).startsWith(`${mine.replace(' = "old"', `=${KEYS.FI_API_KEY}`)}\r\n`));
    assert.equal(modeOf(machine.envFile), 0o600);
    await assertTracesATurn(machine, receiver);
  });

  test('--to says when it ends local storage, and plain install when keys go unused', async (t) => {
    const machine = newMachine(t, KEYS);
    const install = (...flags) => succeed(machine, ['install', 'cursor', '--no-verify', ...flags]);
    assert.match(await install(), /in the environment are not used/);
    assert.doesNotMatch(await install('--to', 'futureagi,local'), /no longer stored|not used/);
    assert.match(await install('--to', 'futureagi'), /no longer stored[^]*install --to futureagi,local/);
    assert.doesNotMatch(await install('--to', 'futureagi'), /no longer stored/);
  });

  test('--no-verify sends nothing, and missing keys are named', async (t) => {
    const receiver = await startReceiver(t, 401);
    const machine = newMachine(t, { FI_BASE_URL: receiver.url });
    const args = ['install', 'cursor', '--to', 'futureagi', '--no-verify'];
    assert.match((await machine.run(args)).stderr, /FI_API_KEY and FI_SECRET_KEY are not set/);
    await succeed(machine, args, { env: KEYS });
    assert.ok(read(machine.envFile).includes(KEYS.FI_SECRET_KEY));
    assert.deepEqual(receiver.requests, []);
  });

  test('--to another address drops what was saved for the old one', async (t) => {
    const [old, next] = [await startReceiver(t), await startReceiver(t)];
    const machine = newMachine(t);
    const args = ['install', 'cursor', '--to', 'otlp'];
    const env = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: old.url, OTEL_EXPORTER_OTLP_HEADERS: 'x-token=for-the-old' };
    await succeed(machine, args, { env });
    await succeed(machine, args, { env: { OTEL_EXPORTER_OTLP_ENDPOINT: next.url } });
    const tokens = [old, next].map(({ requests }) => requests.map(({ headers }) => headers['x-token']));
    assert.deepEqual(tokens, [['for-the-old'], [undefined]]);
    const { settings } = JSON.parse((await machine.run(['status', '--json'], { env })).stdout);
    assert.deepEqual(
      settings.map(({ value }) => value),
      ['otlp', next.url],
    );
  });

  test("--to keeps the env file's comments, and what was not saved for another address", async (t) => {
    const machine = newMachine(t);
    const kept = 'OTEL_SERVICE_NAME=mine\r\nFI_HOOK_CLIENT_CERTIFICATE=/me.pem\r\n';
    const file = (to, headers) =>
      `${kept}FI_HOOK_DESTINATION=${to} # why\r\nOTEL_EXPORTER_OTLP_HEADERS=${headers} # key\r\n`;
    write(machine.envFile, file('local', '"a=b #c"'));
    for (const [address, headers] of [
      ['http://127.0.0.1:1', '"a=b #c"'],
      ['http://127.0.0.1:2', ''],
    ]) {
      const env = { OTEL_EXPORTER_OTLP_ENDPOINT: address };
      const said = await succeed(machine, ['install', 'cursor', '--to', 'otlp', '--no-verify'], { env });
      assert.equal(said.includes('OTEL_EXPORTER_OTLP_HEADERS (cleared)'), !headers);
      assert.equal(read(machine.envFile), `${file('otlp', headers)}OTEL_EXPORTER_OTLP_ENDPOINT=${address}\r\n`);
    }
    assert.doesNotMatch((await machine.run(['status'])).stdout, /HEADERS/);
  });

  test('--to asks for the headers of an endpoint that is typed in', async (t) => {
    const receiver = await startReceiver(t, ({ headers }) => (headers['x-token'] === 'typed-in' ? 200 : 401));
    const answers = { 'ENDPOINT: ': receiver.url, 'HEADERS (Enter for none): ': 'x-token=typed-in' };
    const { code, stdout } = await runOnTerminal(newMachine(t), ['install', 'cursor', '--to', 'otlp'], answers);
    assert.deepEqual([code, stdout.includes('typed-in')], [0, false], stdout);
  });

  test('--to introspection asks for a token, and Enter uses the login', async (t) => {
    const receiver = await startReceiver(t);
    const args = ['install', 'cursor', '--to', 'introspection'];
    const question = 'INTROSPECTION_TOKEN (Enter for none): ';
    const [typed, loggedIn] = [newMachine(t), newMachine(t)];
    for (const { home } of [typed, loggedIn]) {
      const login = { access_token: 'from-the-login', dp_url: receiver.url };
      write(path.join(home, '.introspection/credentials.json'), JSON.stringify(login));
    }
    typed.writeSettings({ INTROSPECTION_BASE_OTEL_URL: receiver.url });
    for (const [machine, answer] of [
      [typed, 'typed-in'],
      [loggedIn, ''],
    ]) {
      const { code, stdout } = await runOnTerminal(machine, args, { [question]: answer });
      assert.deepEqual([code, stdout.includes(question), stdout.includes('typed-in')], [0, true, false], stdout);
    }
    assert.deepEqual(
      receiver.requests.map(({ headers }) => headers.authorization),
      ['Bearer typed-in', 'Bearer from-the-login'],
    );
    assert.match(read(typed.envFile), /^INTROSPECTION_TOKEN=typed-in$/m);
    assert.equal(read(loggedIn.envFile), 'FI_HOOK_DESTINATION=introspection\n');
  });

  test('--to introspection with neither a token nor a login says so, and saves nothing', async (t) => {
    const machine = newMachine(t);
    const args = ['install', 'cursor', '--to', 'introspection', '--no-verify'];
    const { code, stdout } = await runOnTerminal(machine, args, { '(Enter for none): ': '' });
    assert.match(stdout, /run "introspection login", or set INTROSPECTION_TOKEN/);
    assert.deepEqual([code, filesIn(machine.home)], [1, []]);
  });

  test('--print refuses --to, and neither asks the backend nor writes', async (t) => {
    const receiver = await startReceiver(t);
    const machine = newMachine(t, { ...KEYS, FI_BASE_URL: receiver.url });
    const { code, stdout, stderr } = await machine.run(['install', 'cursor', '--print', '--to', 'futureagi']);
    assert.match(stderr, /--print saves nothing, so it does not go with --to/);
    assert.deepEqual([code, stdout, receiver.requests, filesIn(machine.home)], [1, '', [], []]);
  });

  test('--to saves no bad value', async (t) => {
    const { url } = await startReceiver(t);
    const machine = newMachine(t, { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'protobuf' });
    const { code, stderr } = await machine.run(['install', 'cursor', '--to', 'otlp']);
    assert.match(stderr, /OTEL_EXPORTER_OTLP_PROTOCOL must be http\/json or/);
    assert.deepEqual([code, filesIn(machine.home)], [1, []]);
  });

  test('--to snowflake saves the TruLens names', async (t) => {
    const machine = newMachine(t);
    const env = { SNOWFLAKE_GATEWAY_URL: (await startReceiver(t)).url, SNOWFLAKE_PAT: 'pat', TRULENS_APP_NAME: 'mine' };
    await succeed(machine, ['install', 'cursor', '--to', 'snowflake'], { env });
    assert.match((await machine.run(['status'])).stdout, /TRULENS_APP_NAME=mine/);
  });

  test('--to trulens gives psql no part of a password as an argument', async (t) => {
    const machine = newMachine(t);
    const psql = write(path.join(machine.folder, 'psql'), '#!/bin/sh\necho "$* $PGPASSWORD" > "$0.seen"\n', 0o755);
    const env = { PATH: machine.folder, TRULENS_DATABASE_URL: 'postgresql://me@srv:p@ss@127.0.0.1:1/db?options=a@b' };
    await succeed(machine, ['install', 'cursor', '--to', 'trulens'], { env });
    assert.equal(read(`${psql}.seen`).split('--dbname=')[1], 'postgresql://me%40srv@127.0.0.1:1/db?options=a@b p@ss\n');
  });

  test('--to saves the remedy that the check finds', async (t) => {
    const receiver = await startReceiver(t, ({ headers }) => (headers['content-type'].includes('json') ? 415 : 200));
    const machine = newMachine(t, {
      OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    });
    await succeed(machine, ['install', 'cursor', '--to', 'otlp']);
    assert.match(read(machine.envFile), /PROTOCOL=http\/protobuf/);
  });

  test('on a terminal, keys are asked for and not shown', async (t) => {
    const { machine, receiver } = await configuredMachine(t, { FI_API_KEY: 'old', FI_SECRET_KEY: '' });
    const { code, stdout } = await runOnTerminal(machine, ['install', 'cursor', '--to', 'futureagi'], KEYS);
    assert.equal(code, 0, stdout);
    for (const key of Object.values(KEYS)) assert.ok(!stdout.includes(key) && read(machine.envFile).includes(key));
    assert.equal(receiver.requests[0].headers['x-api-key'], KEYS.FI_API_KEY);
  });
});

describe('--project', { concurrency: 3 }, () => {
  test('is fit to commit, works in a clone with no install, and uninstalls cleanly', async (t) => {
    const author = newMachine(t, KEYS);
    const root = newRepository(author);
    fs.mkdirSync(path.join(root, 'src'));
    await succeed(author, ['install', 'cursor', '--project'], { cwd: path.join(root, 'src') });
    for (const personal of [author.folder, process.execPath, KEYS.FI_API_KEY]) {
      assert.ok(!filesIn(root).map(read).join().includes(personal));
    }
    const { machine, receiver } = await configuredMachine(t);
    const clone = path.join(machine.home, 'clone');
    fs.cpSync(root, clone, { recursive: true });
    await assertTracesATurn(machine, receiver, { folders: [clone] });
    await succeed(machine, ['uninstall', '--project'], { cwd: clone });
    assert.deepEqual(filesIn(clone), []);
  });

  test("a repository's name cannot drive the terminal", async (t) => {
    const machine = newMachine(t);
    const cwd = path.join(machine.home, 'mark\x1b[2J\x9b31m');
    fs.mkdirSync(cwd);
    for (const args of ['install cursor --project', 'status --json', 'status', 'uninstall --project']) {
      const { stdout } = await machine.run(args.split(' '), { cwd });
      assert.match(stdout, /mark/);
      assert.doesNotMatch(stdout.replaceAll('\n', ''), /\p{Cc}/u, args);
    }
  });

  for (const scenario of ['basic', 'subagent', 'headless']) {
    test(`beside a user install, ${scenario} is traced once`, async (t) => {
      const [once, twice] = [await configuredMachine(t), await configuredMachine(t)];
      await succeed(once.machine, ['replay', '--send', path.join(ROOT, `test/recordings/cursor/${scenario}.jsonl`)]);
      const { machine } = twice;
      const root = newRepository(machine);
      await succeed(machine, ['install', 'cursor']);
      await succeed(machine, ['install', 'cursor', '--project'], { cwd: root });
      await playInstalled(machine, recording('cursor', scenario).rows, { folders: [machine.home, root] });
      await machine.flush(['--all']);
      const spansOf = ({ receiver }) =>
        receiver
          .spans()
          .map(({ name, attributes }) => `${name} ${attributes['gen_ai.usage.input_tokens']}`)
          .sort();
      assert.ok(spansOf(once).length > 2);
      assert.deepEqual(spansOf(twice), spansOf(once));
    });
  }
});

test('--dry-run and --print change nothing', async (t) => {
  const machine = newMachine(t);
  write(hooksFile(machine.home), THEIRS);
  const before = machine.disk();
  assert.match(
    await succeed(machine, ['install', '--dry-run']),
    /^\+ .*cursor stop[^]*Would save FI_HOOK_DESTINATION/m,
  );
  const snippet = await succeed(machine, ['install', '--print', 'cursor']);
  assert.equal(machine.disk(), before);
  fs.rmSync(hooksFile(machine.home));
  await succeed(machine, ['install']);
  assert.equal(read(hooksFile(machine.home)), snippet);
  assert.match(await succeed(machine, ['uninstall', '--dry-run']), /^- .*cursor stop/m);
  assert.equal(read(hooksFile(machine.home)), snippet);
});

test("--dry-run shows nothing of the user's own lines", async (t) => {
  const machine = newMachine(t);
  for (const text of ['{"env":{"KEY":"hush"}}', '{\n  "key": "hush"\n}\n']) {
    write(hooksFile(machine.home), text);
    for (const command of ['install', 'uninstall']) {
      const shown = await succeed(machine, [command, '--dry-run']);
      assert.deepEqual([shown.includes('cursor stop'), shown.includes('hush')], [true, false]);
      await succeed(machine, [command]);
    }
  }
});

describe('--purge', { concurrency: 3 }, () => {
  test('lists and asks, then stops the sender and leaves no file', async (t) => {
    const { machine, receiver } = await configuredMachine(t, { FI_HOOK_DESTINATION: 'futureagi,local' });
    await succeed(machine, ['install', 'cursor']);
    await assertTracesATurn(machine, receiver);
    // Hooks that overlap may each start a sender, so there can be more than one for each destination.
    await until('the senders', () => machine.senders().length >= 2);
    const senders = machine.senders();
    const unasked = await machine.run(['uninstall', '--purge']);
    assert.equal(unasked.code, 1);
    for (const kept of [machine.envFile, machine.state, machine.data]) {
      assert.ok(unasked.stdout.includes(kept) && fs.existsSync(kept));
    }
    assert.equal((await runOnTerminal(machine, ['uninstall', '--purge'], { '[y/N]': 'y' })).code, 0);
    await until('the senders to leave', () => senders.every((pid) => !readIfThere(`/proc/${pid}/cmdline`)));
    assert.deepEqual(filesIn(machine.home), []);
  });

  for (const late of ['hook', 'sender']) {
    test(`outlasts a ${late} that has read the settings, and writes once everything has gone`, async (t) => {
      const { machine } = await configuredMachine(t);
      await succeed(machine, ['install', 'cursor']);
      const held = path.join(machine.folder, 'held');
      const env = machine.preload(
        'hold',
        `const fs = require('fs'), { mkdirSync } = fs;
        if (process.argv.includes('--sender') === ${late === 'sender'}) fs.mkdirSync = (...args) => {
          fs.mkdirSync = mkdirSync;
          fs.writeFileSync('${held}', String(process.pid));
          while (['${machine.envFile}', '${machine.data}'].some((file) => fs.existsSync(file)))
            Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
          return mkdirSync(...args);
        };`,
      );
      const { event, payload } = cursorSession().prompt('turn-1');
      const { command } = hooksIn(machine.home)[event][0];
      await machine.exec('/bin/sh', ['-c', command], { input: JSON.stringify(payload), env });
      await until(`the ${late}`, () => readIfThere(held));
      await succeed(machine, ['uninstall', '--purge', '--yes']);
      await until(`the ${late} to leave`, () => !readIfThere(`/proc/${read(held)}/cmdline`));
      assert.deepEqual(filesIn(machine.home), []);
    });
  }

  test('spares a chosen folder that has our name, and a folder given as the env file', async (t) => {
    const machine = newMachine(t);
    const folder = path.join(machine.home, 'fi-hook-to-otlp');
    const theirs = write(path.join(folder, 'notes'), 'mine');
    for (const name of ['FI_HOOK_DATA_DIR', 'FI_HOOK_STATE_DIR', 'FI_HOOK_ENV_FILE']) {
      await succeed(machine, ['uninstall', '--purge', '--yes'], { env: { [name]: folder } });
      assert.deepEqual(filesIn(machine.home), [theirs], name);
    }
  });

  test("spares the user's files in folders that the user chose", async (t) => {
    const machine = newMachine(t);
    Object.assign(machine.env, { FI_HOOK_DATA_DIR: machine.home, FI_HOOK_STATE_DIR: machine.home });
    const theirs = ['bin/node', 'traces/mine'].map((name) => write(path.join(machine.home, name), 'mine'));
    await succeed(machine, ['install', 'cursor']);
    await playInstalled(machine, cursorSession().turn('turn-1'));
    await machine.flush();
    await succeed(machine, ['uninstall', '--purge', '--yes']);
    assert.deepEqual(filesIn(machine.home).sort(), theirs);
  });
});
