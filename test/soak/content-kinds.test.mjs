// Every Cursor recording with a marker in each text, under each content setting.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { KEYS, tracedMachine } from '../support/machine.mjs';
import { markCursorRows, marker } from '../support/markers.mjs';
import { recording, scenariosOf } from '../support/traces.mjs';
import { AUDIT, watch } from '../support/watch.mjs';

const KINDS = ['prompts', 'responses', 'tool-input', 'tool-output', 'files'];

describe('by default no text, path or email is kept or sent', { concurrency: 3 }, () => {
  for (const scenario of scenariosOf('cursor')) {
    test(scenario, async (t) => {
      const traced = await tracedMachine(t, AUDIT);
      const { disk, wire } = await watch(traced, markCursorRows(recording('cursor', scenario).rows));
      assert.ok(wire.includes('Cursor turn') && disk.includes('Cursor turn'));
      assert.doesNotMatch(disk + wire, /MARK_|\/home\/dev|example\.com/);
      for (const key of Object.values(KEYS)) assert.ok(!(disk + wire).includes(key));
    });
  }
});

describe('content', { concurrency: 3 }, () => {
  for (const kind of [...KINDS, '1']) {
    test(`${kind} shows that and nothing else`, async (t) => {
      const rows = ['basic', 'failures', 'subagent-legacy'].flatMap((scenario) => recording('cursor', scenario).rows);
      const { disk, wire } = await watch(
        await tracedMachine(t, { ...AUDIT, FI_HOOK_CAPTURE_CONTENT: kind }),
        markCursorRows(rows),
      );
      for (const text of [disk, wire]) {
        assert.deepEqual(
          [...KINDS, 'never'].filter((one) => text.includes(marker(one))),
          kind === '1' ? KINDS : [kind],
        );
        assert.doesNotMatch(text, /\/home\/dev|example\.com/);
      }
    });
  }
});
