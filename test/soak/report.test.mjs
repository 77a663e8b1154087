// The report in Firefox, and with a year's store in both browsers.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { cost, count } from '../../lib/commands/view/format.ts';
import { inventSessions } from '../bench/sessions.mjs';
import { CHROMIUM, FIREFOX, needs, startBrowser } from '../support/browser.mjs';
import { newMachine } from '../support/machine.mjs';
import { checkPage, countUnpacked, reportOf } from '../support/report-page.mjs';
import { shownJson, storeSession } from '../support/store.mjs';

test('the page, in Firefox', needs(FIREFOX), (t) => checkPage(t, FIREFOX));

test(
  'past the limit of its size, the page counts a session and says that its steps are left out',
  needs(CHROMIUM),
  async (t) => {
    const machine = newMachine(t);
    const turn = (start, results) => ({
      scope: 'turn',
      start,
      end: start + 99,
      children: results.map((result, index) => ({
        scope: 'tool',
        name: 'Read',
        start: start + index,
        end: start + index,
        attributes: { 'output.value': result },
      })),
    });
    storeSession(machine.data, 'codex', 'huge', [
      turn(
        1e12,
        Array.from({ length: 61 }, () => randomBytes(1e6).toString('base64')),
      ),
    ]);
    storeSession(machine.data, 'codex', 'older', [turn(9e11, ['small'])]);
    const { open, texts, visit } = await startBrowser(t);
    await open(await reportOf(machine), '#search=older&list=tools');
    assert.deepEqual(await texts('#list-tools, .note'), [
      'Tool calls 1',
      'The calls of 1 older session are left out to keep this page small.',
    ]);
    await visit('#session=codex:older');
    assert.match((await texts('.note'))[0], /steps are left out.* report older/);
  },
);

// The benchmark times the same page.
test('2,000 sessions and 500,000 spans', needs(CHROMIUM && FIREFOX), async (t) => {
  const machine = newMachine(t);
  assert.equal(
    inventSessions(machine.data, { sessions: 2000, spansEach: 250, days: 365, until: Date.UTC(2026, 2) }),
    500_000,
  );
  const file = await reportOf(machine);
  const { totals, sessions } = await shownJson(machine);

  for (const program of [CHROMIUM, FIREFOX]) {
    await t.test(program, async (t) => {
      const browser = await startBrowser(t, { program });
      const { open, texts, visit } = browser;
      await open(file);
      const [paid, , , tools] = await texts('.tiles b');
      assert.deepEqual([paid, tools], [cost(totals), count(totals.tools)]);
      for (const order of ['tools&sort=-Time&tool=Bash', 'tools&sort=Name', 'models&sort=Cached']) {
        const unpacked = await countUnpacked(browser, () => visit(`#list=${order}`));
        assert.equal((await texts('tbody tr')).length, 50);
        assert.ok(unpacked > 0 && unpacked <= 56, `${order} unpacked ${unpacked} sessions`);
      }

      const { app, id, turns } = sessions.at(-1);
      await visit(`#session=${app}:${id}`);
      assert.equal((await texts('.prompt')).length, turns);
      assert.match((await texts('.note'))[0], new RegExp(`attributes are left out.* report ${id}`));
    });
  }
});
