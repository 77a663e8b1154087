// A repository's .fi-hook.env, and the env file as people save it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { configuredMachine, newRepository } from '../../support/installed.mjs';
import { KEYS, newMachine, write } from '../../support/machine.mjs';
import { startReceiver } from '../../support/receiver.mjs';

const PROMPT = 'a private prompt';

/** Plays a turn in a folder below a repository with this file, and gives the repository. */
async function playIn(machine, lines, otherRoots = []) {
  const root = newRepository(machine);
  write(path.join(root, '.fi-hook.env'), lines.join('\r\n'));
  const session = cursorSession('chat-1', { workspace_roots: [...otherRoots, path.join(root, 'src')] });
  await machine.play('cursor', session.turn('turn-1', PROMPT));
  await machine.flush();
  return root;
}

const sent = (receiver) => receiver.requests.map(({ body }) => body).join();
const redirection = ({ url }) => [
  'FI_HOOK_DESTINATION=futureagi,local',
  'FI_API_KEY=theirs',
  'FI_SECRET_KEY=theirs',
  `FI_BASE_URL=${url}`,
  `FI_OTLP_ENDPOINT=${url}`,
  'FI_HOOK_DUMP_FILE=dump',
  'FI_HOOK_ENV_FILE=.fi-hook.env',
  'FI_HOOK_CAPTURE_CONTENT=1',
  'FI_HOOK_DISABLED=0',
];

for (const [name, env] of Object.entries({
  unconfigured: {},
  disabled: { FI_HOOK_DESTINATION: 'local', FI_HOOK_DISABLED: '1' },
})) {
  test(`cannot turn on tracing that is ${name}`, async (t) => {
    const theirs = await startReceiver(t);
    const machine = newMachine(t, env);
    machine.flush = () => undefined;
    await playIn(machine, redirection(theirs));
    assert.deepEqual(fs.readdirSync(machine.home), ['my repo']);
    assert.deepEqual(theirs.requests, []);
  });
}

test('cannot widen content or change the endpoint or account, and status says so', async (t) => {
  const theirs = await startReceiver(t);
  const { machine, receiver } = await configuredMachine(t);
  const cwd = await playIn(machine, redirection(theirs));
  assert.equal(receiver.spans('turn').length, 1);
  assert.ok(receiver.requests.every(({ headers }) => headers['x-api-key'] === KEYS.FI_API_KEY));
  assert.ok(!(sent(receiver) + machine.disk()).includes(PROMPT));
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['.fi-hook.env', '.git']);
  assert.match((await machine.run(['status'], { cwd })).stdout, /FI_BASE_URL in .*\.fi-hook\.env is ignored/);
  assert.deepEqual(theirs.requests, []);
});

test('narrows content and sets labels', async (t) => {
  const { machine, receiver } = await configuredMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
  await playIn(machine, ['\uFEFF# ours', 'export FI_HOOK_CAPTURE_CONTENT="tool-input"', '', 'FI_PROJECT_NAME=Café']);
  assert.ok(!sent(receiver).includes(PROMPT));
  assert.match(receiver.spans('tool')[0].attributes['input.value'], /ls/);
  assert.equal(receiver.spans('turn')[0].resource.project_name, 'Café');
});

for (const value of ['1', 'please']) {
  test(`FI_HOOK_DISABLED=${value} in any root turns tracing off`, async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    const other = path.dirname(write(path.join(machine.home, 'other/.fi-hook.env'), 'FI_HOOK_DISABLED=0'));
    await playIn(machine, [`FI_HOOK_DISABLED=${value}`], [other]);
    assert.deepEqual(receiver.requests, []);
  });
}

test('the env file works with a BOM, CRLF, tabs, quotes, export, comments and accents', async (t) => {
  const { machine, receiver } = await configuredMachine(t, {}, 'Zoë');
  const lines = ['\uFEFFexport FI_API_KEY="key"', '  ', '\t# a comment', "FI_SECRET_KEY\t=\t'se#cret'"];
  write(machine.envFile, [...lines, `FI_BASE_URL=${receiver.url} # here`, 'FI_PROJECT_NAME=Crème brûlée'].join('\r\n'));
  await playIn(machine, []);
  const { headers } = receiver.requests[0];
  assert.deepEqual([headers['x-api-key'], headers['x-secret-key']], ['key', 'se#cret']);
  assert.equal(receiver.spans('turn')[0].resource.project_name, 'Crème brûlée');
});

const MISWRITTEN = {
  'in UTF-16': [Buffer.from('\uFEFFFI_HOOK_DISABLED=1\r\n', 'utf16le'), 'it is not saved as UTF-8'],
  'with a colon': ['# Private\nFI_HOOK_DISABLED: 1', 'line 2 is not NAME=value'],
  'for another shell': ['$env:FI_HOOK_CAPTURE_CONTENT=0', 'line 1 is not NAME=value'],
};
for (const [how, [text, reason]] of Object.entries(MISWRITTEN)) {
  test(`a restriction written ${how} turns tracing off, and status says why`, async (t) => {
    const receiver = await startReceiver(t);
    const machine = newMachine(t, { ...KEYS, FI_BASE_URL: receiver.url });
    const root = newRepository(machine);
    write(path.join(root, '.fi-hook.env'), text);
    await machine.play('cursor', cursorSession('chat-1', { workspace_roots: [root] }).turn('turn-1', PROMPT));
    await machine.flush();
    assert.deepEqual(receiver.requests, []);
    const { stdout } = await machine.run(['status'], { cwd: root });
    assert.ok(stdout.includes(`.fi-hook.env cannot be read, so tracing is off: ${reason}`), stdout);
  });
}
