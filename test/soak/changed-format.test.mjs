// An agent's format may change. Tokens that go missing must be flagged, and no total may be short.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { loadRecording } from '../support/playback.mjs';
import { traceRecording } from '../support/recorded.mjs';

const FLAG = 'coding_agent.transcript.unreadable';
const USAGE_ROWS = { 'claude-code': '"type":"assistant"', codex: '"type":"token_usage_record"' };
/** Each is given a row with a model call's usage, and whether it is the last such row. */
const CHANGES = {
  'a line is not JSON': (line, isLast) => (isLast ? `${line.slice(0, -9)}\n` : line),
  'one count is renamed': (line, isLast) => (isLast ? line.replaceAll('"output_tokens"', '"out"') : line),
  'the usage has moved': (line) => line.replaceAll('"usage"', '"tokens"'),
  'the rows have a new type': (line) => line.replace(/"type":"(assistant|token_usage_record)"/, '"type":"new"'),
};

for (const [app, mark] of Object.entries(USAGE_ROWS)) {
  describe(app, { concurrency: 3 }, () => {
    async function outcomeOf(t, change, settings) {
      const recorded = loadRecording(app, 'basic');
      for (const [file, lines] of Object.entries(recorded.files)) {
        const last = lines.findLastIndex((line) => line.includes(mark));
        recorded.files[file] = lines.map((line, at) => (line.includes(mark) ? change(line, at === last) : line));
      }
      const { spans } = await traceRecording(t, recorded, { settings, flush: ['--all'] });
      const { resource, attributes } = spans.find(({ scope }) => scope === 'turn');
      const totals = Object.entries(attributes).filter(([key]) => /usage\.(input|output)_tokens/.test(key));
      return { flagged: resource[FLAG], totals: totals.map(([, value]) => value) };
    }

    const asRecorded = (t, settings) => outcomeOf(t, (line) => line, settings);
    let whole;

    test('the format as recorded is not flagged', async (t) => {
      const { flagged, totals } = await (whole ??= asRecorded(t));
      assert.deepEqual([flagged, totals.length], [undefined, 2]);
    });
    for (const [name, change] of Object.entries(CHANGES)) {
      test(name, async (t) => {
        const { flagged, totals } = await outcomeOf(t, change);
        // Codex's running total makes up for a call that cannot be read.
        if (totals.length > 0) assert.deepEqual([app, totals], ['codex', (await (whole ??= asRecorded(t))).totals]);
        else assert.equal(flagged, true);
      });
    }
  });
}
