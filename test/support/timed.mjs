// The tests for an agent whose turns are told by their times.
import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';
import { newRepository, succeed } from './installed.mjs';
import { newMachine, readIfThere, write } from './machine.mjs';
import { replayed, valuesOf } from './recorded.mjs';
import { ofScope } from './traces.mjs';
import { outcomeOf } from './truth.mjs';

/** `files` are the user's and the project's hook file, and `off` turns hooks off. */
export function testTimed(adapter, { files, off }) {
  const app = adapter.name;

  describe(app, { concurrency: 3 }, () => {
    for (const FI_HOOK_TRANSCRIPTS of ['1', '0']) {
      const settings = { FI_HOOK_TRANSCRIPTS };

      test(`a command that failed has its exit code, with FI_HOOK_TRANSCRIPTS=${FI_HOOK_TRANSCRIPTS}`, async (t) => {
        const tools = ofScope(await replayed(t, app, 'failing', settings), 'tool');
        assert.deepEqual(tools.map(outcomeOf), ['failed', 'failed', 'ok', 'failed']);
        assert.deepEqual(valuesOf(tools, 'process.exit.code'), [3, undefined, undefined, undefined]);
      });

      test(`parallel calls keep their own times, with FI_HOOK_TRANSCRIPTS=${FI_HOOK_TRANSCRIPTS}`, async (t) => {
        const tools = ofScope(await replayed(t, app, 'parallel', settings), 'tool');
        assert.deepEqual(tools.map(({ start, end }) => end - start > 1400).sort(), [false, false, false, false, true]);
      });

      test(`file bodies need the files kind, with FI_HOOK_TRANSCRIPTS=${FI_HOOK_TRANSCRIPTS}`, async (t) => {
        const shown = async (scenario, FI_HOOK_CAPTURE_CONTENT) =>
          JSON.stringify(await replayed(t, app, scenario, { ...settings, FI_HOOK_CAPTURE_CONTENT }));
        for (const scenario of ['basic', 'failing', 'subagent']) {
          const others = await shown(scenario, 'prompts,responses,tool-input,tool-output');
          assert.match(others, /echo \w+/);
          assert.doesNotMatch(others, /hello world|goodbye|absent text/, scenario);
          assert.match(await shown(scenario, 'files'), /hello world/, scenario);
        }
      });
    }

    test('with content on, turns, calls and replies have their text', async (t) => {
      const spans = await replayed(t, app, 'basic', { FI_HOOK_CAPTURE_CONTENT: '1' });
      const [{ attributes }] = ofScope(spans, 'turn');
      assert.match(attributes['input.value'], /^Greet, then update the notes\.$/);
      assert.match(attributes['output.value'], /^The notes are updated\.$/);
      assert.match(ofScope(spans, 'tool')[0].attributes['output.value'], /\bhi\b/);
      assert.match(ofScope(spans, 'llm')[0].attributes['output.value'], /echo hi/);
    });

    test('install, status and uninstall, for the user and a project', async (t) => {
      const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
      const cwd = newRepository(machine);
      await machine.exec('git', ['init', '-q'], { cwd });
      const paths = [path.join(machine.home, files.user), path.join(cwd, files.project)];
      for (const flags of [[], ['--project']]) await succeed(machine, ['install', app, ...flags], { cwd });
      for (const file of paths) {
        assert.match(readIfThere(file), /handoff\.sh/);
        assert.doesNotMatch(readIfThere(file), /Model|MessageDisplay|permission|(Before|pre)Tool/i);
      }
      const { agents } = JSON.parse((await machine.run(['status', '--json'], { cwd })).stdout);
      const { installs } = agents.find((agent) => agent.app === app);
      assert.deepEqual(
        installs.map(({ selfTest }) => selfTest),
        ['passed', 'passed'],
      );

      assert.doesNotMatch((await machine.run(['status'], { cwd })).stdout, /no hook runs while/);
      const settings = path.join(machine.home, `.${app}/settings.json`);
      write(settings, JSON.stringify({ ...JSON.parse(readIfThere(settings) || '{}'), ...off }));
      assert.match((await machine.run(['status'], { cwd })).stdout, /no hook runs while/);

      for (const flags of [[], ['--project']]) await succeed(machine, ['uninstall', app, ...flags], { cwd });
      for (const file of paths) assert.doesNotMatch(readIfThere(file), /handoff/);
      assert.deepEqual(JSON.parse(readIfThere(settings)), off);
    });
  });
}
