// dist/ as a plugin. test/agents/plugins.test.mjs installs it with the real programs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../support/cursor.mjs';
import { hooksHaveEnded, pluginCommand, read, succeed } from '../support/installed.mjs';
import { filesIn, newMachine, ROOT, tracedMachine, write } from '../support/machine.mjs';

const DIST = path.join(ROOT, 'dist');
const json = (file) => JSON.parse(read(file));

describe('the plugin', { concurrency: 3 }, () => {
  test("every manifest has the package's version", () => {
    const manifests = filesIn(DIST).filter((file) => file.endsWith('plugin.json'));
    const listed = json(path.join(ROOT, '.claude-plugin/marketplace.json')).plugins;
    assert.deepEqual(
      [...listed, ...manifests.map(json)].map(({ version }) => version),
      Array(5).fill(json(path.join(ROOT, 'package.json')).version),
    );
  });

  test("Cursor's takes a here-document, stays local whatever keys are exported, and is known to status", async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const root = path.join(machine.home, '.cursor/plugins/local/hook-to-otlp');
    fs.cpSync(DIST, root, { recursive: true });
    for (const { event, payload } of cursorSession().turn('turn-1')) {
      const command = pluginCommand('cursor', event, root);
      const result = await machine.exec('/bin/sh', ['-c', `${command} <<'END'\n${JSON.stringify(payload)}\nEND`]);
      assert.deepEqual(result, { code: 0, stdout: '{}', stderr: '' });
    }
    await hooksHaveEnded(machine);
    await machine.flush();
    assert.match(await succeed(machine, ['show', 'last']), /Cursor turn/);
    const status = await succeed(machine, ['status']);
    assert.match(status, /hooks\/cursor\.json, self-test passed/);
    assert.doesNotMatch(status, /come from this shell/);
    assert.match(await succeed(machine, ['uninstall']), /the plugin goes on tracing/);
    assert.deepEqual(receiver.requests, []);
  });

  test('status knows the clone that Copilot CLI runs in place, while it is enabled', async (t) => {
    const machine = newMachine(t);
    const extraKnownMarketplaces = { 'hook-to-otlp': { source: { source: 'directory', path: ROOT } } };
    for (const isOn of [true, false]) {
      const settings = { extraKnownMarketplaces, enabledPlugins: { 'hook-to-otlp@hook-to-otlp': isOn } };
      write(path.join(machine.home, '.copilot/settings.json'), JSON.stringify(settings));
      assert.equal((await machine.run(['status'])).stdout.includes('copilot.json, self-test passed'), isOn);
    }
  });

  test('no command exits 2 or prints anything once its folder has gone', async (t) => {
    const machine = newMachine(t);
    const commands = filesIn(path.join(DIST, 'hooks')).flatMap((file) => {
      const [[entry]] = Object.values(json(file).hooks);
      const { command, commandWindows, powershell } = entry.hooks?.[0] ?? entry;
      return [command, commandWindows ?? powershell ?? []].flat();
    });
    assert.equal(commands.length, 6);
    for (const shell of ['dash', 'bash']) {
      for (const command of commands) {
        const { code, stdout } = await machine.exec(shell, ['-c', command.replaceAll(/\$\{\w+\}/g, "/it's gone")]);
        assert.deepEqual([code, stdout], [0, ''], command);
      }
    }
  });
});
