// Agents whose turns are told by their times, with hooks that repeat or go missing and rows that come late.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import copilot from '../../adapters/copilot/index.ts';
import gemini from '../../adapters/gemini/index.ts';
import qwen from '../../adapters/qwen/index.ts';
import { readIfThere } from '../support/machine.mjs';
import { installedBy, loadRecording } from '../support/playback.mjs';
import { traceRecording } from '../support/recorded.mjs';
import { assertTrees, ofScope } from '../support/traces.mjs';
import { assertMatchesTruth, CONVENTIONS, outcomeOf } from '../support/truth.mjs';

for (const adapter of [copilot, gemini, qwen]) {
  const app = adapter.name;
  const select = installedBy(adapter);
  const isPrompt = (row) => select(row) && row.payload.prompt && row.event !== 'AfterAgent';
  const check = (spans, { truth }) => assertMatchesTruth(spans, truth, CONVENTIONS[app]);

  describe(app, { concurrency: 4 }, () => {
    for (const FI_HOOK_TRANSCRIPTS of ['1', '0']) {
      const settings = { FI_HOOK_TRANSCRIPTS };

      test(`hooks that come twice count once, with FI_HOOK_TRANSCRIPTS=${FI_HOOK_TRANSCRIPTS}`, async (t) => {
        const prepare = (machine) => ({
          async deliver({ event }, payload) {
            await machine.hook(app, event, payload);
            await machine.hook(app, event, payload);
          },
        });
        const { spans } = await traceRecording(t, loadRecording(app, 'parallel'), { settings, prepare });
        assert.deepEqual(ofScope(spans, 'turn').map(outcomeOf), ['ok']);
        assert.deepEqual(ofScope(spans, 'tool').map(outcomeOf), Array(5).fill('ok'));
      });
    }

    // Gemini CLI writes its rows before its hooks.
    if (adapter !== gemini)
      test('a turn waits for rows that are written after its stop', async (t) => {
        const recorded = loadRecording(app, 'basic');
        const [[file, lines]] = Object.entries(recorded.files);
        const lastCall = lines.findLastIndex((line) => /usage_record|api_response/.test(line));
        const prepare = (machine) => {
          const target = path.resolve(machine.home, `.${app}`, file.replace('/home/dev', machine.home));
          let rest;
          return {
            async deliver({ event }, payload) {
              if (/stop$/i.test(event)) {
                const written = readIfThere(target).split(/(?<=\n)/);
                rest = written.splice(lastCall).join('');
                fs.truncateSync(target, Buffer.byteLength(written.join('')));
              }
              await machine.hook(app, event, payload);
              if (!rest) return;
              await machine.flush();
              fs.appendFileSync(target, rest);
              rest = undefined;
            },
          };
        };
        check((await traceRecording(t, recorded, { select, prepare })).spans, recorded);
      });

    test('with no transcript on disk, the hooks give the calls', async (t) => {
      const { spans } = await traceRecording(t, { ...loadRecording(app, 'basic'), files: {} }, { select });
      assert.deepEqual(ofScope(spans, 'tool').map(outcomeOf), ['ok', 'ok', 'ok']);
      assert.deepEqual(ofScope(spans, 'turn').map(outcomeOf), ['ok']);
    });

    for (const [off, said, unsaid] of [
      [1, /second answer/, /first answer|echo one|First question/],
      [2, /first answer/, /second answer|hello world|Second question/],
    ]) {
      test(`nothing is taken from turn ${off} if tracing was off for it`, async (t) => {
        const recorded = loadRecording(app, 'interactive');
        const second = recorded.rows.findLastIndex(isPrompt);
        const { spans } = await traceRecording(t, recorded, {
          settings: { FI_HOOK_CAPTURE_CONTENT: '1' },
          select: (row, index) => select(row) && (/sessionEnd/i.test(row.event) || index < second === (off === 2)),
        });
        assert.deepEqual(
          ['turn', 'tool', 'llm'].map((scope) => ofScope(spans, scope).length),
          [1, 1, 2],
        );
        assert.match(JSON.stringify(spans), said);
        assert.doesNotMatch(JSON.stringify(spans), unsaid);
      });
    }

    test('a session that is resumed after its state has gone repeats no span', async (t) => {
      const recorded = loadRecording(app, 'resume');
      const second = recorded.rows.findLastIndex(isPrompt);
      const prepare = (machine) => ({
        async deliver({ event }, payload, index) {
          if (index === second) {
            await machine.flush();
            await machine.stopSenders();
            fs.rmSync(machine.state, { recursive: true, maxRetries: 5 });
          }
          await machine.hook(app, event, payload);
        },
      });
      const { spans } = await traceRecording(t, recorded, { select, prepare });
      assertTrees(spans);
      check(spans, recorded);
    });
  });
}
