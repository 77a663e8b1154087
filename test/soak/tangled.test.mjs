// Recordings whose ids are swapped and whose rows are dropped and moved, traced by `replay`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { APPS } from '../../adapters/index.ts';
import { newMachine, write } from '../support/machine.mjs';
import { pick, placesIn } from '../support/mutate.mjs';
import { seededRandom } from '../support/random.mjs';
import { spansIn } from '../support/receiver.mjs';
import { assertTrees, ofScope, recording, recordingFile, scenariosOf } from '../support/traces.mjs';

const TANGLED_SESSIONS = 24;
const SEED = Number(process.env.SEED ?? 0);
const ID_KEY = /(^|_)(id|uuid|parent)$|(Id|ID|Uuid)$/;
const SESSION_KEY = /^(session|conversation|trajectory)/i;

/** Gives some ids the values of others, so that work names itself or its children as parents, and drops and moves rows. */
function tangle(lists, random) {
  const places = placesIn(lists).filter(
    ([holder, key]) => ID_KEY.test(key) && !SESSION_KEY.test(key) && typeof holder[key] === 'string',
  );
  const ids = places.map(([holder, key]) => holder[key]);
  const rate = pick([0.03, 0.1, 0.4], random);
  for (const [holder, key] of places) if (random() < rate) holder[key] = pick(ids, random);
  for (const rows of lists) {
    for (let moves = rows.length * rate; moves >= 1; moves--) {
      const [row] = rows.splice(1 + random() * (rows.length - 1), 1);
      if (row && random() < 0.7) rows.splice(1 + random() * rows.length, 0, row);
    }
  }
}

/** Many recordings of an app as one, each with session ids of its own. */
function writeTangled(folder, app) {
  const [scenarios, hooks, files] = [scenariosOf(app), [], {}];
  const startedAt = Date.parse(recording(app, scenarios[0]).truth.recording?.first_hook_at);
  const linesIn = (text) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  for (let copy = 0; copy < TANGLED_SESSIONS; copy++) {
    const { rows, truth } = recording(app, scenarios[copy % scenarios.length]);
    const shift = startedAt - Date.parse(truth.recording?.first_hook_at) || 0;
    const own = (text) =>
      text
        .replace(/\b[\da-f]{2}(?=[\da-f]{6}(-[\da-f]{4}-|\.json))/g, String(copy).padStart(2, '0'))
        .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) + shift).toISOString())
        .replace(/(?<="(?:timestamp|agentTimestampMs)":)\d+/g, (time) => Number(time) + shift);
    const saved = Object.entries(truth.recording?.files ?? {}).map(([named, name]) => {
      const text = own(fs.readFileSync(recordingFile(app, name), 'utf8'));
      return [(files[own(named)] = `${copy}-${name}`), name.endsWith('.jsonl') ? linesIn(text) : [JSON.parse(text)]];
    });
    const calls = JSON.parse(own(JSON.stringify(rows)));
    tangle([calls, ...saved.map(([, lines]) => lines)], seededRandom(SEED * TANGLED_SESSIONS + copy));
    hooks.push(...calls.map((call, index) => ({ ...call, t_ms: rows[index].t_ms })));
    for (const [name, lines] of saved)
      write(path.join(folder, name), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
  write(path.join(folder, 'all.truth.json'), JSON.stringify({ recording: { files, first_hook_at: startedAt } }));
  return write(path.join(folder, 'all.jsonl'), hooks.map((row) => JSON.stringify(row)).join('\n'));
}

describe('every tree has a root and no cycle, whatever ids the agent gives', { concurrency: 2 }, () => {
  for (const { name: app, transcript } of APPS.filter(
    ({ name }) => fs.existsSync(recordingFile(name, '')) && scenariosOf(name).length > 0,
  )) {
    test(app, async (t) => {
      const machine = newMachine(t);
      const file = writeTangled(machine.home, app);
      for (const FI_HOOK_TRACE_SCOPE of ['session', 'turn']) {
        const { code, stdout, stderr } = await machine.run(['replay', file, '--json', '--app', app], {
          env: { FI_HOOK_TRACE_SCOPE },
        });
        assert.equal(code, 0, stderr);
        assert.doesNotMatch(stderr, /could not be traced/);
        const spans = spansIn(stdout);
        assertTrees(spans, spans.filter(({ parentSpanId }) => !parentSpanId).length);
        assert.ok(ofScope(spans, transcript ? 'llm' : 'turn').length >= (transcript ? TANGLED_SESSIONS / 2 : 1));
      }
    });
  }
});
