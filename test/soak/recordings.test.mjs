// Every recording with transcripts, in the ways that are too slow for `npm test`.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { APPS } from '../../adapters/index.ts';
import { normalTruth } from '../agents/truth.mjs';
import { assertEqualsImport, imported, storedCopies } from '../support/history.mjs';
import { lateDelivery } from '../support/late.mjs';
import { installedBy, loadRecording } from '../support/playback.mjs';
import { traceAsInstalled, traceRecording } from '../support/recorded.mjs';
import { assertTrees, ofScope, scenariosOf } from '../support/traces.mjs';
import { assertMatchesTruth, CONVENTIONS, outcomeOf } from '../support/truth.mjs';

/** Scenarios whose last rows no hook follows. */
const UNHEARD = { qwen: ['api-error'] };

for (const adapter of APPS.filter(({ name, transcript }) => transcript && CONVENTIONS[name])) {
  const app = adapter.name;
  const select = installedBy(adapter);
  const unheard = UNHEARD[app] ?? [];
  const check = (spans, { truth }) => assertMatchesTruth(spans, truth, CONVENTIONS[app]);

  describe(`${app}'s recordings match their truth`, { concurrency: 4 }, () => {
    for (const scenario of scenariosOf(app)) {
      const recorded = loadRecording(app, scenario);

      test(`${scenario}: as installed, it keeps no text, equals its import, and gains nothing from one`, async (t) => {
        const settings = { FI_HOOK_DESTINATION: 'futureagi,local' };
        const { machine, spans } = await traceAsInstalled(t, adapter, recorded, { settings, flush: ['--all'] });
        await assertEqualsImport(machine, app, spans);
        const live = storedCopies(machine);
        await imported(machine, [app], { FI_HOOK_CAPTURE_CONTENT: '1' });
        assert.deepEqual(storedCopies(machine), live);
      });

      test(`${scenario}: every hook, a trace for each turn`, async (t) => {
        const settings = { FI_HOOK_TRACE_SCOPE: 'turn', FI_HOOK_CAPTURE_CONTENT: '1' };
        check((await traceRecording(t, recorded, { settings })).spans, recorded);
      });

      test(`${scenario}: FI_HOOK_SYNC`, async (t) => {
        const { spans, machine } = await traceRecording(t, recorded, {
          select,
          settings: { FI_HOOK_SYNC: '1' },
          flush: unheard.includes(scenario) && [],
        });
        check(spans, recorded);
        assert.deepEqual(machine.senders(), []);
      });

      test(`${scenario}: late and out of order`, async (t) => {
        const prepare = (machine) => lateDelivery(machine, app, scenario.length + Number(process.env.SEED ?? 0));
        const settings = { FI_HOOK_TRACE_SCOPE: 'turn' };
        check((await traceRecording(t, recorded, { select, prepare, settings })).spans, recorded);
      });

      test(`${scenario}: hooks alone claim nothing that they do not know`, async (t) => {
        const alone = installedBy(adapter, { content: [], transcripts: false });
        const settings = { FI_HOOK_TRANSCRIPTS: '0' };
        const { spans, machine } = await traceRecording(t, recorded, { select: alone, settings, flush: ['--all'] });
        assertTrees(spans, ofScope(spans, 'session').length);
        assert.ok(ofScope(spans, 'turn').length > 0);
        assert.doesNotMatch(JSON.stringify(spans) + machine.disk(machine.state), /usage\.|\.jsonl/);
        const truth = structuredClone(normalTruth(recorded.truth));
        CONVENTIONS[app].revealed?.(truth, spans);
        const tools = truth.toolCalls.flatMap(CONVENTIONS[app].toolsOf ?? ((call) => call));
        const ok = (items) => items.filter((outcome) => outcome === 'ok').length;
        for (const [scope, known] of Object.entries({ tool: tools, turn: truth.turns })) {
          assert.ok(ok(ofScope(spans, scope).map(outcomeOf)) <= ok(known.map(({ outcome }) => outcome)), scope);
        }
      });
    }
  });
}
