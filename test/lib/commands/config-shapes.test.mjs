// The setup contract: every real app, and each shape of config file that it allows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { findHooks, withHooks, withoutHooks } from '../../../lib/commands/install/entries.ts';
import { agentsOf } from '../../../lib/commands/install/agents.ts';
import { loadSettings } from '../../../lib/settings/settings.ts';
import { newRepository, read, succeed } from '../../support/installed.mjs';
import { newMachine, write } from '../../support/machine.mjs';

const settings = loadSettings({ HOME: '/nonexistent' });

const apps = agentsOf(settings).map(({ app }) => app.name);

for (const scope of [[], ['--project']]) {
  test(`${['install', ...scope].join(' ')}: every app passes the self-test and uninstalls`, async (t) => {
    const machine = newMachine(t);
    const cwd = newRepository(machine);
    await machine.exec('git', ['init', '-q'], { cwd });
    await succeed(machine, ['install', ...apps, ...scope], { cwd });
    const { agents, problems } = JSON.parse((await machine.run(['status', ...apps, '--json'], { cwd })).stdout);
    assert.deepEqual(
      agents.map(({ app, installs }) => [app, ...installs.map(({ selfTest }) => selfTest)]),
      apps.map((app) => [app, 'passed']),
      problems.join('\n'),
    );
    await succeed(machine, ['uninstall', ...scope], { cwd });
    const files = agents.map(({ installs }) => installs[0].file);
    assert.deepEqual([...files, ...files.map(path.dirname)].filter(fs.existsSync), []);
    assert.deepEqual(fs.readdirSync(cwd), ['.git']);
  });
}

test('an old Claude Code gets only the events that it knows, and status follows its release', async (t) => {
  const machine = newMachine(t);
  machine.env.PATH = `${machine.folder}:${machine.env.PATH}`;
  const release = (version) =>
    write(path.join(machine.folder, 'claude'), `#!/bin/sh\necho '${version} (Claude Code)'`, 0o755);
  const install = async () => {
    await succeed(machine, ['install', 'claude-code']);
    return Object.keys(JSON.parse(read(path.join(machine.home, '.claude/settings.json'))).hooks);
  };
  const status = async () => (await machine.run(['status'])).stdout;
  release('2.1.112');
  assert.ok((await install()).includes('StopFailure'));
  release('2.1.37');
  assert.match(await status(), /ignores the whole of a file that has the hooks .*StopFailure/);
  assert.deepEqual(await install(), [
    'UserPromptSubmit',
    'PostToolUse',
    'SubagentStop',
    'SessionStart',
    'Stop',
    'SessionEnd',
  ]);
  assert.doesNotMatch(await status(), /ignores|missing/);
  release('10.0.0');
  assert.match(await status(), /hooks are missing: .*StopFailure/);
});

const siteOf = (setup) => ({
  app: { name: 'demo' },
  setup: { hooks: { Start: {}, Stop: {} }, ...setup },
  settings,
  file: '/nonexistent/.demo/hooks.json',
  scriptFolder: settings.dataFolder,
});
const positions = (text, site) => findHooks(text, site).map(({ event, position }) => `${event} ${position}`);

test('groups are appended, and one that another hook has joined keeps that hook', () => {
  const site = siteOf({ entry: (command) => ({ hooks: [{ type: 'command', command }] }) });
  const original = '{"hooks":{"Stop":[{"hooks":[{"command":"a"}]}]}}';
  const installed = withHooks(original, site, {});
  assert.deepEqual(positions(installed, site), ['Stop 1,0', 'Start 0,0']);
  assert.equal(withoutHooks(installed, original, site), original);

  const joined = withHooks(installed.replace('{"type"', '{"command":"b"},$&'), site, {
    handoff: false,
  });
  assert.deepEqual(positions(joined, site), ['Stop 1,1', 'Start 0,0']);
  assert.doesNotMatch(joined, /handoff/);
  assert.equal(withoutHooks(joined, original, site), original.replace(']}]', ']},{"hooks":[{"command":"b"}]}]'));
});

test('one list for all events, with a command for each shell', () => {
  const entry = (_command, _extra, { event, sh, powershell }) => ({ trigger: event, action: { sh, powershell } });
  const site = siteOf({ entry, eventKey: 'trigger', required: { version: 'v1' } });
  const installed = withHooks('', site, {});
  assert.deepEqual(positions(installed, site), ['Start 0', 'Stop 1']);
  assert.equal(withHooks(installed, site, {}), installed);
  assert.equal(withoutHooks(installed, undefined, site), undefined);
});

test("a plugin file is written whole, and never over somebody else's", () => {
  const site = siteOf({ plugin: ({ script }) => `start('${script}')` });
  const installed = withHooks('', site, {});
  assert.ok(installed.endsWith(`start('${settings.dataFolder}/emit.js')`));
  assert.equal(withoutHooks(installed, undefined, site), undefined);
  assert.throws(() => withHooks('theirs', site, {}), /not written by hook-to-otlp/);
  assert.equal(withoutHooks('theirs', undefined, site), 'theirs');
});
