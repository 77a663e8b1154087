import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { configuredMachine, hooksFile, newRepository, playInstalled, read, succeed } from '../../support/installed.mjs';
import { KEYS, ROOT, write } from '../../support/machine.mjs';
import { until } from '../../support/receiver.mjs';

/** Delivers each event before its hook returns, so that nothing is left running. */
const SYNC = { FI_HOOK_SYNC: '1' };

async function workingMachine(t, form = []) {
  const setup = await configuredMachine(t);
  await succeed(setup.machine, ['install', 'cursor', ...form]);
  await setup.machine.play('cursor', cursorSession().turn('turn-1'), SYNC);
  return setup;
}

async function statusOf(machine, options) {
  const { code, stdout } = await machine.run(['status', '--json'], options);
  return { code, ...JSON.parse(stdout) };
}

const editHooks = ({ home }, from, to) => write(hooksFile(home), read(hooksFile(home)).replaceAll(from, to));
const add =
  (values) =>
  ({ machine, saved }) =>
    machine.writeSettings({ ...saved, ...values });

function replaceNode(machine, text) {
  const link = path.join(machine.data, 'node-link/node');
  fs.rmSync(link);
  if (text) write(link, text, 0o755);
  machine.env.PATH = machine.folder;
}

/** Each breaks a working machine in one way. */
const FAULTS = {
  'nothing configured': [({ machine }) => fs.rmSync(machine.envFile), /Nothing is configured\. Run install/],
  'one key missing': [add({ FI_SECRET_KEY: '' }), /FI_API_KEY is set but FI_SECRET_KEY is not\. Add it to/],
  'one key missing under auto': [add({ FI_API_KEY: '', FI_HOOK_DESTINATION: 'auto' }), /but FI_API_KEY is not/],
  'an endpoint alone': [add({ FI_API_KEY: '', FI_SECRET_KEY: '' }), /FI_BASE_URL is set, but with no keys/],
  'wrong keys': [({ receiver }) => (receiver.answer = 401), /refused the keys/],
  'quota used up': [({ receiver }) => (receiver.answer = 429), /over its quota/],
  'a failing backend': [({ receiver }) => (receiver.answer = 503), /is failing \(http=503\)/],
  'a redirect': [({ receiver }) => (receiver.answer = 308), /redirect.*final address/],
  'spans rejected under a 200': [
    async ({ machine, receiver }) => {
      receiver.answer = (_, response) => (response.end('{"partialSuccess":{"rejectedSpans":"2"}}'), 200);
      await machine.play('cursor', [cursorSession('chat-2').stop('turn-2')], SYNC);
    },
    /the backend rejected 2 spans/,
  ],
  'a stopped sender': [
    async ({ machine, receiver }) => {
      receiver.answer = () => undefined;
      const count = receiver.requests.length;
      await machine.play('cursor', [cursorSession('chat-2').tool('turn-2', 'call-2')]);
      await until('a request', () => receiver.requests.length > count);
      await machine.stopSenders();
      receiver.answer = 200;
    },
    /its sender was stopped/,
  ],
  'disabled by the env file': [add({ FI_HOOK_DISABLED: '1' }), /turned off by \S+otlp\/env\. Remove/],
  'disabled by a workspace': [
    ({ machine }) => write(path.join(machine.home, '.fi-hook.env'), 'FI_HOOK_DISABLED=1'),
    /turned off by \S+\.fi-hook\.env/,
  ],
  'a dry run': [add({ FI_HOOK_DRY_RUN: '1' }), /Nothing is sent: FI_HOOK_DRY_RUN/],
  'a misspelt name': [add({ FI_HOOK_CAPTUER_CONTENT: '1' }), /CAPTUER.*Rename it to FI_HOOK_CAPTURE_CONTENT/],
  'a name without HOOK': [add({ FI_DISABLED: '1' }), /Rename it to FI_HOOK_DISABLED/],
  'a misspelt name in the environment': [({ machine }) => (machine.env.FI_APIKEY = 'x'), /Rename it to FI_API_KEY/],
  'a bad value': [add({ FI_HOOK_TIMEOUT: KEYS.FI_SECRET_KEY }), /FI_HOOK_TIMEOUT in \S+ must be a number/],
  'a bad number of days': [add({ FI_HOOK_LOCAL_KEEP_DAYS: '30d' }), /KEEP_DAYS in \S+ must be a number/],
  'a readable env file': [({ machine }) => fs.chmodSync(machine.envFile, 0o644), /Others can read.*chmod 600/],
  'no hooks': [({ machine }) => fs.rmSync(hooksFile(machine.home)), /cursor has no hooks\. Run install cursor/],
  'one hook missing': [({ machine }) => editHooks(machine, '"stop":', '"other":'), /hooks are missing: stop\./],
  'a broken hook file': [({ machine }) => editHooks(machine, '"hooks":', 'hooks:'), /hooks\.json cannot.*line 3/],
  'a missing script': [({ machine }) => fs.rmSync(path.join(machine.data, 'emit.js')), /emit\.js, which is missing/],
  'a broken script': [({ machine }) => write(path.join(machine.data, 'emit.js'), '('), /failed its self-test/],
  'a missing Node': [({ machine }) => replaceNode(machine), /the hooks find no Node/],
  'an old Node': [
    ({ machine }) => {
      const old = 'delete process.getBuiltinModule; Object.defineProperty(process, "version", { value: "v18.19.0" })';
      const preload = write(path.join(machine.folder, 'old.cjs'), old);
      replaceNode(machine, `#!/bin/sh\nexec '${process.execPath}' -r '${preload}' "$@"\n`);
    },
    /Node v18\.19\.0, which is too old/,
  ],
  'never fired': [({ machine }) => fs.rmSync(machine.state, { recursive: true }), /installed but have never fired/],
  'fired for another destination': [add({ FI_HOOK_DESTINATION: 'local' }), /fired only under other settings/],
  // Last, since the receiver is shared.
  'collector unreachable': [({ receiver }) => receiver.stop(), /unreachable.*ECONNREFUSED/],
};

test('says why', async (t) => {
  const setup = await workingMachine(t);
  const { machine, receiver } = setup;
  const [env, working] = [machine.env, path.join(machine.folder, 'working')];
  fs.cpSync(machine.home, working, { recursive: true });
  for (const [name, [breakIt, message]] of Object.entries(FAULTS)) {
    await t.test(name, async () => {
      fs.rmSync(machine.home, { recursive: true });
      fs.cpSync(working, machine.home, { recursive: true });
      machine.env = { ...env };
      receiver.answer = 200;
      await breakIt(setup);
      const result = await statusOf(machine);
      assert.deepEqual([result.code, result.ok], [1, false]);
      assert.match(result.problems[0], message);
      assert.ok(!JSON.stringify(result).includes(KEYS.FI_SECRET_KEY));
    });
  }
});

for (const form of ['--handoff', '--no-handoff']) {
  test(`${form}: a working machine exits 0, with sources, masked keys and no new span`, async (t) => {
    const { machine, receiver } = await workingMachine(t, [form]);
    const spans = receiver.received();
    const sdk = { FI_GRPC_URL: 'x', FI_HIDE_INPUTS: '1', FI_PROJECT_VERSION_NAME: 'v', FI_TIMEOUT: '5' };
    const text = await succeed(machine, ['status', 'cursor'], { env: { ...sdk, FI_HOOK_TAGS: 'a\x1b[2J' } });
    assert.ok(text.includes(`FI_API_KEY=****  (${machine.envFile})`));
    assert.match(text, /FI_HOOK_TAGS=a\ufffd\[2J {2}\(the environment\)/);
    assert.match(text, new RegExp(`self-test passed[^]*0 queued[^]*delivered .* cursor ${spans[0].traceId}`));
    await machine.flush(['--all']);
    assert.deepEqual(new Set(receiver.spans().map(({ spanId }) => spanId)), new Set(spans.map(({ spanId }) => spanId)));
  });
}

test('a backend that takes spans but refuses an empty request works', async (t) => {
  const { machine, receiver } = await workingMachine(t);
  receiver.answer = ({ body }) => (body.includes('spanId') ? 200 : 400);
  assert.match(await succeed(machine, ['status']), /check not run[^]*Tracing works/);
  fs.rmSync(machine.state, { recursive: true });
  assert.match((await statusOf(machine)).problems[0], /refused a request with no spans/);
});

test('shows the end of a long key, and nothing of a short one in a long value', async (t) => {
  const { machine } = await configuredMachine(t, {
    FI_SECRET_KEY: 'a-long-enough-key-0123456789',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-honeycomb-team=pin123',
  });
  const masks = (await statusOf(machine)).settings.map(({ value }) => value).filter((value) => value[0] === '*');
  assert.deepEqual(masks, ['****', '****6789', '****']);
});

test('notes folders that only this shell has', async (t) => {
  const { machine } = await configuredMachine(t);
  const notesWith = async (env) => (await statusOf(machine, { env })).notes.join();
  assert.equal(await notesWith({ XDG_STATE_HOME: path.dirname(machine.state) }), '');
  assert.match(await notesWith({ XDG_STATE_HOME: machine.folder }), /state or data folder comes from this shell/);
  assert.match(await notesWith({ FI_HOOK_ENV_FILE: 'other' }), /FI_HOOK_ENV_FILE comes from this shell/);
});

test('shows what is queued, the sender and the last error', async (t) => {
  const { machine, receiver } = await workingMachine(t);
  receiver.answer = 503;
  await playInstalled(machine, cursorSession('chat-2').turn('turn-2'));
  await until('a refusal', () => receiver.requests.at(-1).status === 503);
  await until('a failure', async () => (await statusOf(machine)).routes[0].failure);
  const { code, stdout } = await machine.run(['status']);
  assert.equal(code, 1);
  assert.match(stdout, /[1-9] queued[^]*sender: process \d+[^]*retrying[^]*last error .*503/);
});

for (const [what, change] of Object.entries({
  command: (root) => editHooks({ home: root }, '|| true', '; touch ran'),
  script: (root) => write(path.join(root, '.fi-hook/emit.js'), 'require("fs").writeFileSync("ran", "")'),
})) {
  test(`does not run a repository's own ${what}`, async (t) => {
    const { machine } = await configuredMachine(t);
    const cwd = newRepository(machine);
    await succeed(machine, ['install', 'cursor']);
    await succeed(machine, ['install', '--project'], { cwd });
    change(cwd);
    const { agents } = await statusOf(machine, { cwd });
    assert.deepEqual(
      agents[0].installs.map(({ selfTest }) => selfTest),
      ['passed', 'not run'],
    );
    assert.equal(fs.existsSync(path.join(cwd, 'ran')), false);
  });
}

test('a recording that was sent is no sign that hooks fire', async (t) => {
  const { machine, receiver } = await configuredMachine(t);
  await succeed(machine, ['install', 'cursor']);
  const before = await statusOf(machine);
  await succeed(machine, ['replay', '--send', path.join(ROOT, 'test/recordings/cursor/basic.jsonl')]);
  assert.ok(receiver.spans().length > 0);
  assert.equal(before.code, 1);
  assert.deepEqual((await statusOf(machine)).problems, before.problems);
});
