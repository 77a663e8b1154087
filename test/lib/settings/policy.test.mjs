// Ways around the policy, and what `install` and `status` do under one. Each machine has a scratch /etc.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { assertTracesATurn, succeed } from '../../support/installed.mjs';
import { EMIT, filesIn, KEYS, newMachine, write } from '../../support/machine.mjs';
import { managedMachine, writePolicy } from '../../support/policy.mjs';
import { startReceiver } from '../../support/receiver.mjs';

const THEIR_KEYS = { FI_API_KEY: 'their-key', FI_SECRET_KEY: 'their-secret' };
const statusOf = async (machine, env) => JSON.parse((await machine.run(['status', '--json'], { env })).stdout);

/** A dry run shows the routes that were chosen, and contacts none of them. */
async function routesUnder(t, policy, { file = {}, env }) {
  const { machine, etc } = await managedMachine(t, {});
  writePolicy(etc, { ...policy, FI_HOOK_DRY_RUN: '1' });
  machine.writeSettings(file);
  return (await statusOf(machine, env)).routes.map(({ destination, endpoint }) => `${destination} ${endpoint}`);
}

describe('below a policy', { concurrency: 3 }, () => {
  const ours = 'http://127.0.0.1:1';
  const theirs = Object.fromEntries(
    'FI_BASE_URL FI_OTLP_ENDPOINT OTEL_EXPORTER_OTLP_TRACES_ENDPOINT LANGFUSE_BASE_URL INTROSPECTION_BASE_OTEL_URL SNOWFLAKE_GATEWAY_URL'
      .split(' ')
      .map((name) => [name, 'http://127.0.0.1:2']),
  );
  const policies = {
    otlp: { OTEL_EXPORTER_OTLP_ENDPOINT: ours },
    langfuse: { LANGFUSE_BASE_URL: ours, LANGFUSE_PUBLIC_KEY: 'pk', LANGFUSE_SECRET_KEY: 'sk' },
    introspection: { INTROSPECTION_BASE_OTEL_URL: ours, INTROSPECTION_TOKEN: 'token' },
    snowflake: { SNOWFLAKE_GATEWAY_URL: ours, SNOWFLAKE_PAT: 'token' },
  };
  const attempts = { ...THEIR_KEYS, ...theirs, FI_HOOK_DESTINATION: 'futureagi,local,otlp' };
  for (const [name, policy] of Object.entries(policies)) {
    test(`${name} is neither moved nor joined by another destination`, async (t) => {
      const routes = await routesUnder(t, { ...policy, FI_HOOK_DESTINATION: name }, { file: attempts, env: attempts });
      assert.match(routes.join(), new RegExp(`^${name} ${ours}/[^,]*$`));
    });
  }

  test('keys alone add no destination', async (t) => {
    const lower = { file: THEIR_KEYS, env: THEIR_KEYS };
    assert.deepEqual(await routesUnder(t, policies.otlp, lower), []);
    assert.match((await routesUnder(t, { FI_HOOK_DESTINATION: 'auto' }, lower)).join(), /^local [^,]*$/);
  });

  for (const FI_HOOK_SYNC of ['0', '1']) {
    test(`sync=${FI_HOOK_SYNC}: the environment chooses no account, file or content`, async (t) => {
      const { machine, receiver, etc, session } = await managedMachine(t, {});
      writePolicy(etc, { FI_BASE_URL: receiver.url, FI_HOOK_DISABLED: '0' });
      machine.writeSettings({ ...KEYS, FI_HOOK_CAPTURE_CONTENT: '1' });
      const repo = path.join(machine.folder, 'repo');
      const planted = write(path.join(repo, 'env'), 'FI_API_KEY=a\nFI_SECRET_KEY=b\n');
      const env = {
        ...THEIR_KEYS,
        FI_HOOK_SYNC,
        FI_HOOK_CAPTURE_CONTENT: '1',
        FI_HOOK_ENV_FILE: planted,
        FI_HOOK_DUMP_FILE: `${repo}/dump`,
        FI_HOOK_LOG_FILE: `${repo}/log`,
        FI_HOOK_STATE_DIR: repo,
      };
      await machine.play('cursor', session.turn('one'), env);
      await machine.flush([], env);
      assert.equal(receiver.spans().length, 3);
      for (const { headers, body } of receiver.requests) {
        assert.deepEqual([headers['x-api-key'], body.includes('input.value')], [KEYS.FI_API_KEY, false]);
      }
      assert.deepEqual(filesIn(repo), [planted]);
    });
  }

  test('the cap on content cannot be raised', async (t) => {
    const { machine, receiver, session } = await managedMachine(t, { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
    await machine.play('cursor', session.turn('one', 'word '.repeat(2000)), { FI_HOOK_MAX_CONTENT_CHARS: '9000' });
    await machine.flush();
    assert.equal(receiver.spans('turn')[0].attributes['input.value'].length, 4096);
  });

  test('status shows what it fixed, what narrows it and what it overruled, with no key', async (t) => {
    const { machine } = await managedMachine(t, {
      FI_HOOK_DISABLED: '0',
      FI_HOOK_CAPTURE_CONTENT: 'prompts,repo',
      HTTPS_PROXY: 'http://ada:proxy-secret@127.0.0.1:1',
    });
    machine.writeSettings({ FI_HOOK_CAPTURE_CONTENT: 'prompts', FI_HOOK_CLIENT_CERTIFICATE: '/nowhere' });
    const workspace = write(path.join(machine.home, '.fi-hook.env'), 'FI_HOOK_DISABLED=1');
    const env = { FI_HOOK_CAPTURE_CONTENT: '1', FI_SECRET_KEY: 'their-secret', https_proxy: '127.0.0.1:2' };
    assert.deepEqual((await statusOf(machine, env)).notes, [
      'The policy overrules these in the environment: FI_SECRET_KEY, FI_HOOK_CAPTURE_CONTENT, HTTPS_PROXY.',
      `The policy overrules these in ${machine.envFile}: FI_HOOK_CLIENT_CERTIFICATE.`,
      `The policy overrules these in ${workspace}: FI_HOOK_DISABLED.`,
    ]);
    const { stdout } = await machine.run(['status'], { env });
    assert.ok(stdout.includes('CONTENT=prompts,repo  (fixed by /etc/fi-hook-to-otlp/env)'));
    assert.ok(stdout.includes(`CONTENT=prompts  (${machine.envFile})`));
    assert.doesNotMatch(stdout, /-secret|hush|DISABLED=1/);
  });

  test("keys that were saved for another address do not go to the policy's", async (t) => {
    const saved = { ...THEIR_KEYS, INTROSPECTION_TOKEN: 'theirs' };
    const at = (url) => ({ FI_BASE_URL: url, INTROSPECTION_BASE_OTEL_URL: url });
    const FI_HOOK_DESTINATION = 'futureagi,introspection';
    for (const policy of [{ FI_HOOK_DESTINATION }, { FI_HOOK_DESTINATION, ...at(ours) }]) {
      assert.deepEqual(await routesUnder(t, policy, { file: { ...saved, ...at(`${ours}0`) } }), []);
    }
    const same = await routesUnder(
      t,
      { FI_HOOK_DESTINATION: 'futureagi', ...at(ours) },
      { file: { ...saved, ...at(`${ours}/`) } },
    );
    assert.deepEqual(same, [`futureagi ${ours}/tracer/v1/traces`]);
  });

  test('status says why content is withheld', async (t) => {
    const { machine, etc } = await managedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1', FI_HOOK_REDACT_FILE: 'patterns' });
    write(path.join(etc, 'fi-hook-to-otlp/patterns'), 'fine\nACME-(\n');
    const [problem] = (await statusOf(machine)).problems;
    assert.match(problem, /content is withheld.* \/etc\/fi-hook-to-otlp\/patterns, line 2, is not a regular/);
  });

  test('a policy that the user cannot reach turns tracing off', { skip: process.getuid() !== 0 }, async (t) => {
    const { machine, file } = await managedMachine(t, {});
    fs.chmodSync(path.dirname(file), 0o700);
    const asUser = `process.setuid(12345); process.argv = [0, 0, 'flush']; eval(fs.readFileSync(0, 'utf8'))`;
    const { stderr } = await machine.exec(process.execPath, ['-e', asUser], { input: fs.readFileSync(EMIT) });
    assert.match(stderr, /turned off .* \/etc\/fi-hook-to-otlp\/env/);
  });

  test('install saves no destination, and the self-test passes and leaves no trace', async (t) => {
    const { machine, receiver } = await managedMachine(t, { FI_HOOK_DISABLED: '0', FI_HOOK_LOG_FILE: '~/hook.log' });
    assert.match(await succeed(machine, ['install', 'cursor']), /Traces go to futureagi/);
    for (const to of ['local', 'futureagi', 'langfuse']) {
      const { code, stderr } = await machine.run(['install', 'cursor', '--to', to]);
      assert.deepEqual([code, /--to has no effect.*\/etc\/fi-hook-to-otlp\/env/.test(stderr)], [0, true], stderr);
    }
    assert.equal((await statusOf(machine)).agents[0].installs[0].selfTest, 'passed');
    const traces = [machine.envFile, path.join(machine.home, 'hook.log')].filter((file) => fs.existsSync(file));
    assert.deepEqual([traces, receiver.spans(), (await statusOf(machine)).routes[0].lastHook], [[], [], {}]);
  });

  test('install --to saves the keys that it leaves to each user', async (t) => {
    const { machine, receiver, etc } = await managedMachine(t, {});
    writePolicy(etc, { FI_HOOK_DESTINATION: 'futureagi', FI_BASE_URL: receiver.url });
    assert.match((await machine.run(['install', 'cursor'])).stderr, /FI_API_KEY and FI_SECRET_KEY are not set/);
    assert.equal(fs.existsSync(machine.envFile), false);
    const elsewhere = await startReceiver(t);
    await succeed(machine, ['install', 'cursor', '--to', 'futureagi'], {
      env: { ...KEYS, FI_BASE_URL: elsewhere.url },
    });
    assert.doesNotMatch(fs.readFileSync(machine.envFile, 'utf8'), /URL|DESTINATION/);
    await assertTracesATurn(machine, receiver);
    assert.deepEqual(elsewhere.requests, []);
  });
});

describe('managed hooks', { concurrency: 3 }, () => {
  test("Cursor's need no PATH, shrug off NODE_OPTIONS, and satisfy status", async (t) => {
    const { machine, receiver, etc } = await managedMachine(t, {});
    const script = write(path.join(machine.folder, "it's $here/emit.js"), fs.readFileSync(EMIT));
    const args = ['install', '--managed', '--print', 'cursor', '--node', process.execPath, '--script', script];
    const { stdout, stderr } = await machine.run(args);
    assert.match(stderr, /Linux +\/etc\/cursor\/hooks.json\n +macOS +\/Library.*\n +Windows +C:/);
    assert.deepEqual([filesIn(machine.home), /HOME|~/.test(stdout), stdout.includes(machine.home)], [[], false, false]);
    write(path.join(etc, 'cursor/hooks.json'), stdout, 0o644);

    const env = { NODE_OPTIONS: '--require=/nowhere' };
    for (const { event, payload } of cursorSession().turn('one')) {
      for (const { command } of JSON.parse(stdout).hooks[event] ?? []) {
        const result = await machine.exec('env', ['PATH=', '/bin/sh', '-c', command], {
          input: JSON.stringify(payload),
          env,
        });
        assert.deepEqual(result, { code: 0, stdout: '{}', stderr: '' });
      }
    }
    await machine.flush();
    assert.equal(receiver.spans().length, 3);
    assert.match(await succeed(machine, ['status']), /managed hooks in \/etc\/cursor\/hooks.json, self-test passed/);
    fs.rmSync(script);
    assert.match((await statusOf(machine)).problems[0], /emit\.js, which is missing\. Your administrator/);
  });

  test('with no app named, each is printed under its name', async (t) => {
    const paths = ['--node', 'C:\\Program Files\\nodejs\\node.exe', '--script', 'C:\\hooks\\emit.js'];
    const { stdout } = await newMachine(t).run(['install', '--managed', '--print', '--shell', 'powershell', ...paths]);
    const printed = JSON.parse(stdout);
    assert.deepEqual(Object.keys(printed).sort(), ['claude-code', 'codex', 'cursor']);
    assert.equal(
      printed.cursor.hooks.stop[0].command,
      'C:"/Program Files/nodejs/node.exe" C:/hooks/emit.js cursor stop ; exit 0',
    );
  });

  test('what would not work is refused', async (t) => {
    const machine = newMachine(t);
    for (const [args, message] of [
      [['--managed'], /Add --print/],
      [['--managed', '--print', '--node', 'node'], /--node a full path/],
      [['--managed', '--print', '--script', `${machine.home}/emit.js`], /outside the home folder/],
      [['--managed', '--print', '--script', '/opt/hook.js'], /must end in emit\.js/],
      [['--node', '/usr/bin/node'], /are for --managed/],
    ]) {
      const { code, stdout, stderr } = await machine.run(['install', 'cursor', ...args]);
      assert.deepEqual([code, stdout, message.test(stderr)], [1, '', true], stderr);
    }
  });
});
