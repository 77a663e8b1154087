// Checks an agent's recordings of other releases, its small cases, and transcripts that a test writes itself.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { imported, storedCopies } from './history.mjs';
import { newMachine, write } from './machine.mjs';
import { current, spansIn } from './receiver.mjs';
import { assertTrees, ofScope, recordingFile, scenariosOf, sumOf } from './traces.mjs';

const CONTENT = { FI_HOOK_CAPTURE_CONTENT: '1' };
const readText = (file) => fs.readFileSync(file, 'utf8');

function inTrees(copies) {
  const spans = current(copies).sort((a, b) => a.start - b.start);
  assertTrees(spans, ofScope(spans, 'session').length);
  return spans;
}

/** `files` has each transcript's text, or its rows, by its path in the home folder. */
export async function importedSpans(t, files, settings = CONTENT) {
  const machine = newMachine(t, settings);
  for (const [file, rows] of Object.entries(files)) {
    const text = Array.isArray(rows) ? rows.map((row) => `${JSON.stringify(row)}\n`).join('') : rows;
    write(path.join(machine.home, file), text);
  }
  await imported(machine);
  return inTrees(storedCopies(machine));
}

/** A recording's truth, and the `files` for importedSpans. */
export function savedSession(app, name) {
  const truthFile = recordingFile(app, `${name}.truth.json`);
  const truth = JSON.parse(readText(truthFile));
  const files = Object.entries(truth.recording.files).map(([file, copy]) => [
    path.relative('/home/dev', path.resolve(`/home/dev/.${app}`, file)),
    readText(path.join(path.dirname(truthFile), copy)),
  ]);
  return { truth, files: Object.fromEntries(files) };
}

/** Gives `check` the spans of each recording in a folder, imported and, unless it has no hooks, replayed. */
export function testFolder(app, folder, check, { notReplayed = [] } = {}) {
  describe(`${app}'s ${folder}`, { concurrency: 3 }, () => {
    for (const name of scenariosOf(`${app}/${folder}`)) {
      const { truth, files } = savedSession(app, `${folder}/${name}`);
      test(`${name}: imported`, async (t) => check(await importedSpans(t, files), structuredClone(truth), 'imported'));

      const hooks = recordingFile(app, `${folder}/${name}.jsonl`);
      if (!fs.existsSync(hooks) || notReplayed.includes(name)) continue;
      test(`${name}: traced`, async (t) => {
        const machine = newMachine(t, CONTENT);
        const { stdout, stderr } = await machine.run(['replay', '--json', '--app', app, hooks]);
        assert.equal(stderr, '');
        check(inTrees(spansIn(stdout)), structuredClone(truth), 'traced');
      });
    }
  });
}

/** Compares the figures that `want` names. */
export function assertCounts(spans, want) {
  const [calls, tools] = [ofScope(spans, 'llm'), ofScope(spans, 'tool')];
  const counts = {
    sessions: ofScope(spans, 'session').length,
    turns: ofScope(spans, 'turn').length,
    subagents: ofScope(spans, 'subagent').length,
    calls: calls.length,
    tools: tools.length,
    failedTools: tools.filter(({ failed }) => failed).length,
    incomplete: spans.filter((span) => span.parentSpanId && span.attributes['coding_agent.incomplete']).length,
    input: sumOf(calls, 'gen_ai.usage.input_tokens'),
    output: sumOf(calls, 'gen_ai.usage.output_tokens'),
    cacheRead: sumOf(calls, 'gen_ai.usage.cache_read.input_tokens'),
    unaccounted: calls
      .filter(({ attributes }) => attributes['coding_agent.unaccounted'])
      .map(({ attributes }) => attributes['gen_ai.usage.input_tokens']),
    tiers: calls.map(({ attributes }) => attributes['coding_agent.service_tier']),
    lines: ['added', 'removed'].map((kind) => sumOf(tools, `coding_agent.lines.${kind}`)),
  };
  assert.deepEqual(Object.fromEntries(Object.keys(want).map((key) => [key, counts[key]])), want);
}

/** The sums of what the scripted model counted. */
export function tokensOf({ modelCalls }) {
  const sum = (key) => modelCalls.reduce((total, { usage }) => total + (usage?.[key] ?? 0), 0);
  return { input: sum('input'), output: sum('output'), cacheRead: sum('cacheRead') };
}
