// The report in Firefox, and with a year's store in both browsers.
/* global document, location, requestAnimationFrame, MutationObserver */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { cost, count } from '../../lib/commands/view/format.ts';
import { inventSessions } from '../bench/sessions.mjs';
import { CHROMIUM, FIREFOX, needs, startBrowser } from '../support/browser.mjs';
import { newMachine } from '../support/machine.mjs';
import { checkPage, reportOf } from '../support/report-page.mjs';
import { shownJson, storeSession } from '../support/store.mjs';

/** The aims are 2 s and 200 ms. The limits leave room for a busy machine, and the log has the figures. */
const LIMITS = { openMs: 10_000, filterMs: 1000 };
const FILTERS = [
  'app=claude-code',
  'repo=billing',
  'search=flaky',
  'tool=Bash&failed=1&list=tools',
  'list=models&sort=Cost',
  'list=sessions',
  '',
];

/** In the page: the milliseconds from a change of address until the new view is painted. */
function timeToShow(hash) {
  const start = performance.now();
  return new Promise((resolve) => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    new MutationObserver(painted).observe(document.querySelector('main'), { childList: true });
    location.hash = hash;
  });
}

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
    const { open, texts, evaluate } = await startBrowser(t);
    await open(await reportOf(machine), '#search=older&list=tools');
    assert.deepEqual(await texts('#list-tools, .note'), [
      'Tool calls 1',
      'The calls of 1 older session are left out to keep this page small.',
    ]);
    await evaluate(timeToShow, 'session=codex:older');
    assert.match((await texts('.note'))[0], /steps are left out.* report older/);
  },
);

test('2,000 sessions and 500,000 spans', needs(CHROMIUM && FIREFOX), async (t) => {
  const machine = newMachine(t);
  assert.equal(inventSessions(machine.data, { sessions: 2000, spansEach: 250, days: 365, until: Date.now() }), 500_000);
  const file = await reportOf(machine);
  const { totals, sessions } = await shownJson(machine);
  t.diagnostic(`the page has ${Math.round(fs.statSync(file).size / 1e6)} MB`);

  for (const program of [CHROMIUM, FIREFOX]) {
    await t.test(program, async (t) => {
      const { open, texts, evaluate } = await startBrowser(t, { program });
      await open(file);
      const openMs = Math.round(await evaluate(() => performance.now()));
      const [paid, , , tools] = await texts('.tiles b');
      assert.deepEqual([paid, tools], [cost(totals), count(totals.tools)]);
      const times = [];
      for (const filter of FILTERS) times.push(Math.round(await evaluate(timeToShow, filter)));
      t.diagnostic(`opens in ${openMs} ms; filters take ${times.join(', ')} ms`);
      const medianMs = times.toSorted((a, b) => a - b)[times.length >> 1];
      assert.ok(openMs < LIMITS.openMs && medianMs < LIMITS.filterMs);

      const { app, id, turns } = sessions.at(-1);
      await evaluate(timeToShow, `session=${app}:${id}`);
      assert.equal((await texts('.prompt')).length, turns);
      assert.match((await texts('.note'))[0], new RegExp(`attributes are left out.* report ${id}`));
    });
  }
});
