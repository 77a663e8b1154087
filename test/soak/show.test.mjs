// What `show` makes of every recording. The adapters' own tests hold these spans to the recordings' truth.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { appNames } from '../../adapters/index.ts';
import { newMachine, write } from '../support/machine.mjs';
import { current, spansIn } from '../support/receiver.mjs';
import { assertGroupsAddUp, shownJson } from '../support/store.mjs';
import { ofScope, recordingFile, scenariosOf, sumOf } from '../support/traces.mjs';

describe("show's totals are the sums of the spans", { concurrency: 2 }, () => {
  for (const app of appNames.filter((name) => fs.existsSync(recordingFile(name, '')))) {
    test(app, async (t) => {
      const machine = newMachine(t);
      const lines = [];
      for (const scenario of scenariosOf(app)) {
        lines.push((await machine.run(['replay', '--json', recordingFile(app, `${scenario}.jsonl`)])).stdout);
      }
      const file = write(path.join(machine.folder, 'dump'), lines.join(''));
      const spans = current(lines.flatMap(spansIn));
      const [turns, tools, subagents, calls] = ['turn', 'tool', 'subagent', 'llm'].map((scope) =>
        ofScope(spans, scope),
      );
      const { totals } = await shownJson(machine, ['--file', file]);
      const expected = {
        turns: turns.length,
        tools: tools.length,
        failedTools: tools.filter(({ failed }) => failed).length,
        subagents: subagents.length,
        inputTokens: sumOf(calls, 'gen_ai.usage.input_tokens'),
        outputTokens:
          sumOf(calls, 'gen_ai.usage.output_tokens') + sumOf(calls, 'coding_agent.usage.output_tokens_at_least'),
        cacheReadTokens: sumOf(calls, 'gen_ai.usage.cache_read.input_tokens'),
        costUsd: sumOf(calls, 'gen_ai.cost.total'),
      };
      for (const [key, value] of Object.entries(expected)) assert.ok(Math.abs((totals[key] ?? 0) - value) < 1e-9, key);
      await assertGroupsAddUp(machine, ['model', 'mcp', 'skill', 'subagent'], ['--file', file]);
    });
  }
});
