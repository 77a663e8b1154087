// The tests that Pi, Cline, Kilo and Grok Build share on their recordings.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { withMarkers } from './content-kinds.mjs';
import { succeed } from './installed.mjs';
import { newMachine } from './machine.mjs';
import { marker } from './markers.mjs';
import { assertMatches } from './matchers.mjs';
import { assertPrivate, replayed } from './recorded.mjs';
import { current, spansIn } from './receiver.mjs';
import { ofScope, recording, scenariosOf } from './traces.mjs';

/** The spans of a recording whose rows a test has changed. */
export async function replayRows(t, app, rows, settings) {
  const machine = newMachine(t, settings);
  const file = path.join(machine.home, 'rows.jsonl');
  fs.writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'));
  const output = await succeed(machine, ['replay', '--json', '--app', app, file]);
  return current(spansIn(output)).sort((a, b) => a.start - b.start);
}

/** `file` is where `install` writes, relative to the home folder. */
export function testRecorded(app, file) {
  describe(app, { concurrency: 3 }, () => {
    for (const scenario of scenariosOf(app)) {
      test(`${scenario} matches its truth, and is private`, async (t) => {
        const { truth } = recording(app, scenario);
        const spans = await replayed(t, app, scenario);
        // A replay lacks the end of the stream, which is what ends a plugin's session.
        delete ofScope(spans, 'session')[0].attributes['coding_agent.incomplete'];
        assertMatches(app, spans, truth);
        assertPrivate(JSON.stringify(spans), truth, '/home/dev');
      });
    }

    test('is installed, passes its self-test and is removed', async (t) => {
      const machine = newMachine(t);
      await succeed(machine, ['install', app]);
      const { agents } = JSON.parse((await machine.run(['status', '--json'])).stdout);
      const [{ file: written, selfTest }] = agents.find((agent) => agent.app === app).installs;
      assert.deepEqual([written, selfTest], [path.join(machine.home, file), 'passed']);
      await succeed(machine, ['uninstall', app]);
      assert.ok(!fs.existsSync(written));
    });
  });
}

/** With a marker in every text, a kind shows its own and no other. `kindOf(keys, payload)` is as for withMarkers. */
export function testMarkers(app, rows, kindOf) {
  const marked = rows.map((row) => ({
    ...row,
    payload: withMarkers(row.payload, (keys) => kindOf(keys, row.payload)),
  }));
  describe('a content kind shows only its own text', { concurrency: 3 }, () => {
    for (const kind of ['prompts', 'responses', 'tool-input', 'tool-output', 'files']) {
      test(kind, async (t) => {
        const spans = await replayRows(t, app, marked, { FI_HOOK_CAPTURE_CONTENT: kind });
        assert.deepEqual([...new Set(JSON.stringify(spans).match(/MARK_[a-z-]+_/g))], [marker(kind)]);
      });
    }
  });
}
