import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, KEYS, newMachine, tracedMachine, write } from '../../support/machine.mjs';
import { managedMachine, writePolicy } from '../../support/policy.mjs';
import { startReceiver, until } from '../../support/receiver.mjs';

const chat = cursorSession();
const inputsOf = (receiver) =>
  receiver
    .spans()
    .filter(({ scope }) => scope !== 'session')
    .flatMap(({ attributes }) => attributes['input.value'] ?? [])
    .sort();

describe('policy', { concurrency: 3 }, () => {
  test("a repository's environment, the user's file and the workspace cannot beat it", async (t) => {
    const policy = { FI_HOOK_DISABLED: '0', FI_HOOK_CAPTURE_CONTENT: 'tool-input', FI_PROJECT_NAME: 'fleet' };
    const { machine, receiver, session } = await managedMachine(t, policy);
    const elsewhere = await startReceiver(t);
    const attempts = {
      FI_HOOK_DISABLED: '1',
      FI_HOOK_DRY_RUN: '1',
      FI_HOOK_DESTINATION: 'local',
      FI_HOOK_EXCLUDE_PATHS: '/',
      FI_HOOK_ONLY_PATHS: '/nowhere',
      FI_HOOK_STATE_DIR: '/dev/null/state',
      XDG_STATE_HOME: '/dev/null',
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_PROJECT_NAME: 'mine',
      FI_API_KEY: 'mine',
      FI_BASE_URL: elsewhere.url,
      FI_OTLP_ENDPOINT: elsewhere.url,
      http_proxy: elsewhere.url,
    };
    fs.copyFileSync(machine.writeSettings(attempts), path.join(machine.home, '.fi-hook.env'));
    await machine.play('cursor', session.turn('one'), attempts);
    await until('three spans', () => receiver.spans().length === 3);
    assert.deepEqual(inputsOf(receiver), ['{"command":"ls"}']);
    assert.deepEqual(
      [receiver.spans()[0].resource.project_name, receiver.requests[0].headers['x-api-key']],
      ['fleet', KEYS.FI_API_KEY],
    );
    assert.deepEqual([elsewhere.requests, filesIn(machine.data)], [[], []]);
  });

  test('below it content can be narrowed, and tracing turned off unless it forbids that', async (t) => {
    const { machine, receiver, session } = await managedMachine(t, {
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_HOOK_MAX_CONTENT_CHARS: '100',
    });
    machine.writeSettings({ FI_HOOK_CAPTURE_CONTENT: 'prompts,repo', FI_HOOK_MAX_CONTENT_CHARS: '4' });
    await machine.play('cursor', session.turn('one'), { FI_HOOK_CAPTURE_CONTENT: '1' });
    await machine.play('cursor', session.turn('two'), { FI_HOOK_DISABLED: '1' });
    await machine.flush();
    assert.deepEqual([receiver.spans('turn').length, inputsOf(receiver)], [1, ['Hel…']]);
  });

  test('a narrower policy narrows what is queued', async (t) => {
    const { machine, receiver, etc, session } = await managedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    receiver.answer = 503;
    await machine.play('cursor', session.turn('one'));
    await until('a try', () => receiver.requests.length > 0);
    writePolicy(etc, { ...KEYS, FI_BASE_URL: receiver.url, FI_HOOK_CAPTURE_CONTENT: '0' });
    receiver.answer = ({ body }) => (body.includes('input.value') ? 503 : 200);
    await until('three spans without content', () => receiver.spans().length === 3);
  });

  const untrusted = {
    'others can write it': (file) => fs.chmodSync(file, 0o666),
    'others can write its folder': (file) => fs.chmodSync(path.dirname(file), 0o777),
    ...(process.getuid() === 0 && { 'a user owns it': (file) => fs.chownSync(file, 12345, 0) }),
  };
  for (const [why, spoil] of Object.entries(untrusted)) {
    test(`it is ignored when ${why}`, async (t) => {
      const { machine, file, session } = await managedMachine(t, {});
      spoil(file);
      await machine.play('cursor', [session.prompt('one')], { FI_HOOK_LOG_FILE: '~/log' });
      assert.match(machine.disk(), /skipped=no-destination error="\/etc\/fi-hook-to-otlp\/env is ignored/);
    });
  }
});

describe('whose work', { concurrency: 3 }, () => {
  async function userOf(t, FI_HOOK_USER_ID, email, workspace = '') {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_USER_ID });
    write(path.join(machine.home, '.gitconfig'), email ? `[user]\n\temail = ${email}\n` : '');
    write(path.join(machine.home, '.fi-hook.env'), workspace);
    await machine.play('cursor', [cursorSession('a', { workspace_roots: [machine.home] }).tool('one', 'call')]);
    await machine.flush(['--all']);
    assert.doesNotMatch(machine.disk(machine.state), /example\.com/);
    const [user, ...others] = new Set(receiver.spans().map(({ attributes }) => attributes['user.id']));
    assert.deepEqual(others, []);
    return user;
  }

  test('nobody by default, and a workspace cannot change that', async (t) => {
    assert.equal(await userOf(t, undefined, 'a@example.com', 'FI_HOOK_USER_ID=@git-email'), undefined);
  });

  test('@os and @git-email', async (t) => {
    assert.equal(await userOf(t, '@os'), os.userInfo().username);
    assert.equal(await userOf(t, '@Git-Email', 'a@example.com'), 'a@example.com');
    assert.equal(await userOf(t, '@git-email'), undefined);
  });

  test('@hash is the same on every machine of one person, and differs between people', async (t) => {
    const [first, again, other, noEmail] = await Promise.all(
      ['a@example.com', 'A@example.com', 'b@example.com', ''].map((email) => userOf(t, '@hash', email)),
    );
    assert.match(first + noEmail, /^[\da-f]{32}$/);
    assert.deepEqual([again === first, other === first], [true, false]);
  });
});

describe('which work', { concurrency: 3 }, () => {
  const cases = [
    [{ FI_HOOK_ONLY_PATHS: '~/work/, /srv' }, ['work/shop'], true],
    [{ FI_HOOK_ONLY_PATHS: '~/work' }, ['workshop'], false],
    [{ FI_HOOK_ONLY_PATHS: '~/work' }, ['work/shop', 'own'], false],
    [{ FI_HOOK_ONLY_PATHS: '~/work' }, [], false],
    [{ FI_HOOK_EXCLUDE_PATHS: '/srv:~/own' }, ['work/shop', 'own'], false],
    [{ FI_HOOK_EXCLUDE_PATHS: '~/own' }, ['link-to-own'], false],
    [{ FI_HOOK_EXCLUDE_PATHS: '~/own' }, ['owned'], true],
    [{ FI_HOOK_EXCLUDE_PATHS: 'own' }, ['work'], false],
    [{ FI_HOOK_ONLY_PATHS: '~', FI_HOOK_EXCLUDE_PATHS: '$HOME/own' }, ['own/diary'], false],
  ];
  for (const [settings, roots, isTraced] of cases) {
    test(`${JSON.stringify(settings)} in [${roots}]: ${isTraced ? 'traced' : 'nothing stored'}`, async (t) => {
      // The environment's own list does not undo the file's.
      const { machine } = await tracedMachine(t, { FI_HOOK_EXCLUDE_PATHS: '/nowhere' });
      machine.writeSettings(settings);
      fs.mkdirSync(path.join(machine.home, 'own'));
      fs.symlinkSync('own', path.join(machine.home, 'link-to-own'));
      await machine.play('cursor', [
        cursorSession('a', { workspace_roots: roots.map((root) => path.join(machine.home, root)) }).prompt('one'),
      ]);
      assert.equal(fs.existsSync(machine.state), isTraced);
    });
  }
});

describe('own secrets', { concurrency: 3 }, () => {
  const cases = {
    'are hidden': [
      '\ufeff# ours\r\nACME-\\d+\r\n\r\n(?i)project falcon\r\n',
      ['[REDACTED] of [REDACTED]', '{"command":"ls"}'],
      /events=1\n/,
    ],
    'patterns as people write them': [
      '\ufeff^ACME-\\d+  # tickets\r/project \\p{L}+/i\r',
      ['[REDACTED] of [REDACTED]', '{"command":"ls"}'],
      /events=1\n/,
    ],
    'a pattern that JavaScript would misread withholds content': ['ACME-[[:digit:]]+', [], /withheld.*line 1/],
    'another encoding withholds content': [Buffer.from('Müller', 'latin1'), [], /withheld.*not UTF-8/],
    'a bad pattern withholds content': ['fine\nACME-(\n', [], /withheld.*line 2, is not a regular expression/],
    'a missing file withholds content': [undefined, [], /withheld.*cannot be read \(ENOENT\)/],
  };
  for (const [name, [patterns, inputs, logged]] of Object.entries(cases)) {
    test(name, async (t) => {
      const { machine, receiver } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_LOG_FILE: '~/log' });
      machine.writeSettings({ FI_HOOK_REDACT_FILE: '../../../patterns' });
      if (patterns) write(path.join(machine.folder, 'patterns'), patterns);
      await machine.play('cursor', chat.turn('one', 'ACME-123 of Project Falcon'));
      await machine.flush();
      assert.deepEqual([receiver.spans().length, inputsOf(receiver)], [3, inputs]);
      assert.match(machine.disk(), logged);
      assert.doesNotMatch(machine.disk(), /ACME/);
    });
  }

  test("a pattern meets no text but the user's", { timeout: 120_000 }, async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    // Quick on prose, and endless on a long run of spaces.
    const FI_HOOK_REDACT_FILE = write(path.join(machine.folder, 'patterns'), '(?<=badge(?:\\s+:?)+)\\d+');
    machine.writeSettings({ FI_HOOK_REDACT_FILE });
    const input = JSON.stringify(chat.prompt('one', 'My badge 4711').payload);
    await machine.run(['cursor'], { input, signal: t.signal });
    await machine.flush(['--all']);
    assert.equal(receiver.spans('turn')[0].attributes['input.value'], 'My badge [REDACTED]');
  });
});

describe('for operators', { concurrency: 3 }, () => {
  test('flush --require-spans fails until spans of this job have been delivered', async (t) => {
    const job = (digit) => ({ FI_HOOK_TRACEPARENT: `00-${digit.repeat(32)}-${digit.repeat(16)}-01` });
    const { machine } = await tracedMachine(t, job('a'));
    const flush = (env) => machine.run(['flush', '--all', '--require-spans'], { env });
    assert.match((await flush()).stderr, /no span was delivered/);
    await machine.play('cursor', chat.turn('one'));
    assert.deepEqual([(await flush()).code, (await flush(job('b'))).code], [0, 1]);
    assert.equal((await newMachine(t).run(['flush', '--require-spans'])).code, 1);
  });

  test('the backend learns how many spans were dropped', async (t) => {
    const { machine, receiver } = await tracedMachine(t, { FI_HOOK_SYNC: '1' }, (_, response) => {
      response.end(receiver.requests.length === 1 ? '{"partialSuccess":{"rejectedSpans":"2"}}' : '{}');
      return 200;
    });
    await machine.play('cursor', chat.turn('one'));
    assert.equal(receiver.spans('turn')[0].resource['coding_agent.spans_dropped'], 2);
  });
});

test('flush fails a job if one destination lacks its keys, or if every span was rejected', async (t) => {
  const rejectAll = (_, response) => (response.end('{"partialSuccess":{"rejectedSpans":"99"}}'), 200);
  for (const [settings, answer, message] of [
    [{ FI_HOOK_DESTINATION: 'futureagi,langfuse' }, 200, /LANGFUSE_SECRET_KEY are not set/],
    [{}, rejectAll, /no span was delivered/],
  ]) {
    const { machine } = await tracedMachine(t, settings, answer);
    await machine.play('cursor', cursorSession().turn('turn-1'));
    const { code, stderr } = await machine.run(['flush', '--all', '--require-spans']);
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
});
