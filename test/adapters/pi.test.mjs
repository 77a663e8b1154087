import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { imported, leaveTranscripts, storedCopies } from '../support/history.mjs';
import { newMachine } from '../support/machine.mjs';
import { assertMatches } from '../support/matchers.mjs';
import { loadRecording } from '../support/playback.mjs';
import { current } from '../support/receiver.mjs';
import { replayed, valuesOf } from '../support/recorded.mjs';
import { replayRows, testMarkers, testRecorded } from '../support/replays.mjs';
import { ofScope, recording, scenariosOf } from '../support/traces.mjs';
import { outcomeOf } from '../support/truth.mjs';

testRecorded('pi', '.pi/agent/extensions/hook-to-otlp.js');

testMarkers('pi', recording('pi', 'basic').rows, (keys, { entry, toolName = entry?.message?.toolName }) => {
  if (/(^args|\.arguments)\./.test(keys)) return keys.endsWith('Text') ? 'files' : 'tool-input';
  if (/\.details\.|^cwd$/.test(keys)) return 'never';
  if (!keys.endsWith('.text')) return undefined;
  if (toolName) return toolName === 'bash' ? 'tool-output' : 'files';
  return entry.message.role === 'user' ? 'prompts' : 'responses';
});

test('an edit has its lines, and a failed command its exit code', async (t) => {
  const [basic, failing] = await Promise.all(['basic', 'failing'].map((name) => replayed(t, 'pi', name)));
  const { attributes } = ofScope(basic, 'tool').at(-1);
  assert.deepEqual([attributes['coding_agent.lines.added'], attributes['coding_agent.lines.removed']], [1, 1]);
  assert.deepEqual(valuesOf(ofScope(failing, 'tool'), 'process.exit.code'), [3, undefined, undefined, undefined]);
});

test('a failed reply fails its turn in a release that never says it has given up', async (t) => {
  const rows = recording('pi', 'api-error').rows.map((row) =>
    row.event === 'agent_settled' ? { ...row, event: 'session_shutdown' } : row,
  );
  assert.deepEqual(ofScope(await replayRows(t, 'pi', rows), 'turn').map(outcomeOf), ['error']);
});

/** `change` gets the session's entries. */
async function importOf(t, scenario, change = () => {}, settings = {}) {
  const machine = newMachine(t, settings);
  const recorded = loadRecording('pi', scenario);
  const edit = (lines) => {
    const entries = lines.map((line) => JSON.parse(line));
    change(entries);
    return entries.map((entry) => `${JSON.stringify(entry)}\n`);
  };
  leaveTranscripts(machine, recorded, { at: recorded.startedAt, edit });
  const later = machine.preload('later', `Date.now = ((now) => () => now() + 2 * 86_400_000)(Date.now);`);
  await imported(machine, ['pi'], later);
  return current(storedCopies(machine)).sort((a, b) => a.start - b.start);
}

describe('import', { concurrency: 3 }, () => {
  const PROMPTS = { FI_HOOK_CAPTURE_CONTENT: 'prompts' };
  const indexOf = (entries, role) => entries.findIndex(({ message }) => message?.role === role);
  const promptsOf = (spans) => valuesOf(ofScope(spans, 'turn'), 'input.value');

  for (const scenario of scenariosOf('pi')) {
    test(scenario, async (t) => assertMatches('pi', await importOf(t, scenario), loadRecording('pi', scenario).truth));
  }

  test('a fork leaves out the entries that it copied', async (t) => {
    const spans = await importOf(t, 'interrupt', (entries) => {
      const { timestamp } = entries.findLast(({ message }) => message?.role === 'user');
      Object.assign(entries[0], { parentSession: '/home/dev/other.jsonl', timestamp });
    });
    assert.deepEqual([ofScope(spans, 'turn').map(outcomeOf), ofScope(spans, 'llm').length], [['ok'], 2]);
  });

  for (const [name, typedMs, outcomes] of [
    ['a steering message joins its turn', -5, ['ok']],
    ['a prompt after a kill begins a new turn', 1, ['incomplete', 'ok']],
  ]) {
    test(name, async (t) => {
      const spans = await importOf(t, 'basic', (entries) => {
        const index = indexOf(entries, 'toolResult');
        const { timestamp } = entries[index];
        const message = { role: 'user', content: 'Go on.', timestamp: Date.parse(timestamp) + typedMs };
        entries.splice(index + 1, 0, { type: 'message', id: 'more', timestamp, message });
      });
      assert.deepEqual(ofScope(spans, 'turn').map(outcomeOf), outcomes);
    });
  }

  test("a prompt leaves out a file's body and a skill's text", async (t) => {
    const content =
      '<skill name="tidy" location="/s">\nSteps\n</skill>\n\n<file name="/a">\nx</file>y\n</file>\nFix it.';
    const spans = await importOf(
      t,
      'basic',
      (entries) => (entries[indexOf(entries, 'user')].message.content = content),
      PROMPTS,
    );
    assert.deepEqual(promptsOf(spans), ['Fix it.']);
  });

  test('a compaction and a warming of the cache have their tokens', async (t) => {
    const spans = await importOf(t, 'basic', (entries) => {
      const { timestamp } = entries.at(-1);
      const usage = { input: 5, output: 2, cacheRead: 70, cacheWrite: 0, cost: { total: 0.5 } };
      entries.push(
        { type: 'compaction', id: 'a', timestamp, usage },
        { type: 'usage', kind: 'cache_warm', id: 'b', timestamp, usage },
      );
    });
    const side = ofScope(spans, 'llm').filter(({ attributes }) => attributes['gen_ai.usage.input_tokens'] === 75);
    assert.deepEqual(side.map(({ name }) => name).sort(), ['Context compaction', 'cache_warm']);
  });
});
