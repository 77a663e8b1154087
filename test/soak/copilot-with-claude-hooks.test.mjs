// Copilot CLI also runs a project's Claude Code hooks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import claudeCode from '../../adapters/claude-code/index.ts';
import copilot from '../../adapters/copilot/index.ts';
import { installedBy, loadRecording } from '../support/playback.mjs';
import { traceRecording, valuesOf } from '../support/recorded.mjs';
import { assertMatchesTruth, CONVENTIONS } from '../support/truth.mjs';

for (const installed of [[claudeCode], [claudeCode, copilot]]) {
  test(`with hooks for ${installed.map(({ name }) => name).join(' and ')}, the trace is Copilot's, once`, async (t) => {
    const recorded = loadRecording('copilot', 'subagent');
    const prepare = (machine) => ({
      async deliver(row, payload) {
        for (const app of installed) if (installedBy(app)(row)) await machine.hook(app.name, row.event, payload);
      },
    });
    const { spans, machine } = await traceRecording(t, recorded, { settings: { COPILOT_CLI: '1' }, prepare });
    assertMatchesTruth(spans, recorded.truth, CONVENTIONS.copilot);
    assert.doesNotMatch(machine.disk(machine.state), /copilot hook: the event is not named/);
    assert.deepEqual([...new Set(valuesOf(spans, 'coding_agent.app'))], ['copilot']);
  });
}
