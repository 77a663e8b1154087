// The tests for an app whose hooks have no call ids.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { configuredMachine, hooksHaveEnded, newRepository, read, succeed } from './installed.mjs';
import { write } from './machine.mjs';
import { replayed } from './recorded.mjs';
import { assertSentOnce, assertTrees, ofScope, parentOf, recording } from './traces.mjs';

/**
 * `files` are the user's and the project's hook file, `commandsIn(config, event)` finds an event's commands in one,
 * `stamp(payload)` gives a payload as the app would send it now, and `toolEvent` is a hook that ends a call.
 */
export function testWithoutIds(app, { files, commandsIn, stamp = (payload) => payload, toolEvent }) {
  const { rows, truth } = recording(app, 'basic');
  const [prompt, call] = [/prompt/i, new RegExp(toolEvent)].map((name) => rows.find(({ event }) => name.test(event)));

  function assertBasic(spans) {
    assertTrees(spans);
    assert.equal(ofScope(spans, 'turn').length, truth.turns);
    const tools = ofScope(spans, 'tool').sort((a, b) => a.end - b.end);
    assert.deepEqual(
      tools.map(({ name }) => name),
      truth.tools.map(({ name }) => name),
    );
    assert.ok(tools.every((tool) => parentOf(spans, tool).scope === 'turn' && !tool.status.code));
    assert.doesNotMatch(JSON.stringify(spans.filter(({ scope }) => scope !== 'session')), /usage|incomplete/);
  }

  /** `play` runs each row's installed commands, one after the other or `atOnce`. */
  async function installed(t, places, atOnce) {
    const { machine, receiver } = await configuredMachine(t);
    const cwd = newRepository(machine);
    const flagsOf = { user: [], project: ['--project'] };
    const run = async (command) => {
      for (const place of places) await succeed(machine, [command, app, ...flagsOf[place]], { cwd });
    };
    await run('install');
    const paths = places.map((place) => path.join(place === 'user' ? machine.home : cwd, files[place]));
    async function play(played) {
      for (const { event, payload } of played) {
        const input = JSON.stringify(stamp(payload));
        const results = [];
        for (const command of paths.flatMap((file) => commandsIn(JSON.parse(read(file)), event))) {
          results.push(machine.exec('bash', ['-c', command], { input, cwd }));
          if (!atOnce) await results.at(-1);
        }
        for (const result of await Promise.all(results)) assert.deepEqual(result, { code: 0, stdout: '', stderr: '' });
        await hooksHaveEnded(machine);
      }
      await machine.flush(['--all']);
      assertSentOnce(receiver.received());
      return receiver.spans();
    }
    return { machine, cwd, paths, run, play };
  }

  describe(app, { concurrency: 3 }, () => {
    test('the recording replays to its truth, with the durations that the optional hooks give', async (t) => {
      const spans = await replayed(t, app, 'basic');
      assertBasic(spans);
      assert.equal(Math.round(Math.max(...ofScope(spans, 'tool').map(({ start, end }) => end - start))), 2300);
    });

    for (const [name, ...how] of [
      ['user', ['user']],
      ['project', ['project']],
      ['user and project, run in turn', ['user', 'project']],
      ['user and project, run at once', ['user', 'project'], true],
    ]) {
      test(`${name}: install, status, trace and uninstall`, async (t) => {
        const { machine, cwd, paths, run, play } = await installed(t, ...how);
        assertBasic(await play(rows));
        const { agents } = JSON.parse(await succeed(machine, ['status', '--json'], { cwd }));
        const { installs } = agents.find((agent) => agent.app === app);
        assert.deepEqual(
          installs.map(({ selfTest }) => selfTest),
          paths.map(() => 'passed'),
        );
        await run('uninstall');
        assert.deepEqual(paths.filter(fs.existsSync), []);
      });

      test(`${name}: identical calls in a row stay separate`, async (t) => {
        const { play } = await installed(t, ...how);
        assert.equal(ofScope(await play([prompt, call, call, call]), 'tool').length, 3);
      });
    }

    test('a session that is resumed after its state has gone repeats no span id', async (t) => {
      const { machine, play } = await installed(t, ['user']);
      await play(rows);
      machine.killSenders();
      fs.rmSync(machine.state, { recursive: true, maxRetries: 5 });
      // Where the app has turn ids, a later turn has a new one.
      const spans = await play(JSON.parse(JSON.stringify(rows).replaceAll('"execution_id":"', '$&later-')));
      assertTrees(spans);
      assert.deepEqual([ofScope(spans, 'turn').length, ofScope(spans, 'tool').length], [4, 2 * truth.tools.length]);
    });

    test("the workspace's opt-out is obeyed", async (t) => {
      const { cwd, play } = await installed(t, ['user']);
      write(path.join(cwd, '.fi-hook.env'), 'FI_HOOK_DISABLED=1\n');
      assert.deepEqual(await play(JSON.parse(JSON.stringify(rows).replaceAll('/home/dev/project', cwd))), []);
    });
  });
}
