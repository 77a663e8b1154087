// What the report's page must do in every browser.
/* global document, history, location, getComputedStyle, scrollTo, innerWidth */
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { cost, count, duration, share, tokens } from '../../lib/commands/view/format.ts';
import { inventSessions } from '../bench/sessions.mjs';
import { startBrowser } from './browser.mjs';
import { newMachine } from './machine.mjs';
import { shownJson, storeSession, usage } from './store.mjs';

/** Half an hour off the hour, and not the zone that the report is made in. */
const ZONE = 'Asia/Kolkata';
const DAY_MS = 24 * 60 * 60 * 1000;
/** What the page takes for the present, so that every run has the same sessions on the same days. */
const NOW = Date.parse('2026-03-20T06:00Z');
const MARKUP = '</script><!--<script><img src=x onerror="document.title=1"><b id=injected>';
const STORY = '#session=claude-code:story';

export async function reportOf(machine, ...args) {
  const { code, stdout, stderr } = await machine.run(['report', ...args]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  return stdout.trim();
}

/** How many sessions' steps the page unpacks during `action`. */
export async function countUnpacked({ evaluate }, action) {
  await evaluate(() => {
    globalThis.unpacked = 0;
    document.getElementById = (id) => {
      if (id.startsWith('steps-')) globalThis.unpacked++;
      return Object.getPrototypeOf(document).getElementById.call(document, id);
    };
  });
  await action();
  return evaluate(() => globalThis.unpacked);
}

/** One session with one of everything. It starts at 23:45 in UTC, which is the next day in ZONE. */
function storeStory(data, day) {
  let now = Date.parse(`${day}T23:45Z`);
  const work = (scope, name, attributes, more) => ({
    scope,
    name,
    attributes,
    start: now,
    end: (now += 1000),
    ...more,
  });
  const around = (scope, name, attributes, children) => ({
    scope,
    name,
    attributes,
    children,
    start: children[0].start,
    end: now,
  });
  const call = (input, cached, more) =>
    work('llm', 'Agent response', { ...usage('claude-opus-4-5-20251101', input, 100, cached, 0.25), ...more });
  const said = (input, output) => ({ 'input.value': input, 'output.value': output });
  storeSession(data, 'claude-code', 'story', [
    around('turn', 'turn', said('Ship the release', 'It did not ship.'), [
      call(50_000, 0, { 'output.value': 'Building first.\n\n[{"id":"call-1","name":"Bash"}]' }),
      work(
        'tool',
        'Bash',
        said('{"timeout":5,"command":"make \\"all\\"\\nmake check"}', '{"stdout":"built\\nchecked"}'),
      ),
      work('tool', 'Deploy', { 'exception.message': 'quota exceeded in the west' }, { failed: true }),
      call(60_000, 0, { 'coding_agent.cache.lost': true }),
    ]),
    around('turn', 'turn', said('Now ask about zebras', MARKUP), [
      work('event', 'Context compaction'),
      call(9000, 8000),
      around('subagent', 'Subagent: scout', { 'gen_ai.agent.name': 'scout', 'input.value': 'Count the giraffes' }, [
        call(700_000, 0),
        work('tool', MARKUP, said(MARKUP, 'the lock is held'), { failed: true }),
      ]),
    ]),
  ]);
}

export async function checkPage(t, program) {
  const machine = newMachine(t, { TZ: 'UTC' });
  const dayAgo = (days) => new Date(NOW - days * DAY_MS).toISOString().slice(0, 10);
  inventSessions(machine.data, { sessions: 30, spansEach: 40, days: 14, until: NOW - DAY_MS });
  storeStory(machine.data, dayAgo(30));
  const [file, browser] = await Promise.all([reportOf(machine), startBrowser(t, { program, zone: ZONE })]);
  const { texts, evaluate, click, press, drawn, waitFor, afterMove, visit } = browser;
  await browser.open(file);
  await evaluate((now) => void (Date.now = () => now), NOW);

  const address = async () => Object.fromEntries(new URLSearchParams(await evaluate(() => location.hash.slice(1))));
  const box = () => evaluate(() => document.querySelector('[type=search]').value);
  async function search(words) {
    await click('[type=search]');
    await browser.type(words);
    await waitFor('the search', async () => (await address()).search === (await box()));
    await drawn();
  }
  const column = (number, within = '.list') => texts(`${within} td:nth-child(${number})`);
  const show = (options, ...more) =>
    shownJson(
      machine,
      [
        ...Object.entries(options).map(([name, value]) => (name === 'failed' ? '--failed' : `--${name}=${value}`)),
        ...more,
      ],
      { TZ: ZONE },
    );
  async function assertAsShow(options) {
    const { totals } = await show(options);
    assert.ok(totals.sessions > 0);
    assert.deepEqual(await texts('.tiles b, .tabs .dim'), [
      ...[totals.sessions, totals.turns, totals.tools, totals.modelCalls].map((value) => ` ${count(value)}`),
      cost(totals),
      tokens(totals.inputTokens && totals.inputTokens + totals.outputTokens),
      count(totals.sessions),
      count(totals.tools),
      duration((totals.modelMs ?? 0) + (totals.toolMs ?? 0) + (totals.unattributedMs ?? 0)),
    ]);
    return totals;
  }

  await t.test("each selection's totals are those of show", async () => {
    for (const options of [
      {},
      { since: dayAgo(9), until: dayAgo(3), app: 'claude-code,cursor' },
      { repo: 'storefront', branch: 'main', model: 'claude-sonnet-4-5' },
      { tool: 'Bash', failed: '1' },
      { search: 'tracker timed' },
    ]) {
      await visit(`#${new URLSearchParams(options)}`);
      await assertAsShow(options);
    }
  });

  await t.test("the tools' figures are those of show", async () => {
    await visit('#repo=storefront&rows.tool=99');
    const { groups } = await show({ repo: 'storefront' }, '--by=tool');
    const expected = groups
      .filter(({ tools }) => tools)
      .map((row) => [
        row.name,
        count(row.tools),
        duration(row.medianMs),
        duration(row.p95Ms),
        count(row.failedTools),
        share(row.failedTools, row.tools),
      ]);
    assert.ok(groups[0].medianMs > 0);
    assert.deepEqual(await texts('section:has([id="by.tool-tool"]) td'), expected.flat());
  });

  await t.test('a date can be picked', async () => {
    await visit('#');
    await click('.dates summary');
    await click('.menu a', 'Last 7 days');
    assert.match((await texts('.dates:not([open]) .on'))[0], / to now$/);
    await evaluate((value) => Object.assign(document.querySelector('[name=since]'), { value }).onchange(), dayAgo(5));
    await drawn();
    await assertAsShow({ since: dayAgo(5) });
  });

  await t.test('a name, a menu and a bar each narrow everything', async () => {
    await visit('#');
    await click('td a[href="#app=codex"]');
    await assertAsShow({ app: 'codex' });
    assert.deepEqual(await texts('.pill.on > span'), ['Agent: codex']);
    await click('#clear');
    await evaluate(() => Object.assign(document.querySelector('[name=repo]'), { value: 'billing' }).onchange());
    await click('.plot a[tabindex="0"]');
    const { since } = await address();
    assert.match(since, /^[\d-]{10}$/);
    await assertAsShow({ repo: 'billing', since, until: since });
    assert.ok((await texts('h2')).includes('Cost by hour'));
  });

  await t.test('an agent and a time ago in the search are filters', async () => {
    await visit('#');
    await search('Codex 9d');
    await press('Enter');
    await drawn();
    const options = await address();
    assert.deepEqual([Object.keys(options).sort(), await box()], [['app', 'since'], '']);
    assert.equal(options.since, `${dayAgo(9)}T11:30`);
    await assertAsShow(options);
  });

  await t.test("the search finds a later prompt, a subagent's task and an error", async () => {
    for (const word of ['zebras', 'giraffes', 'quota', 'lock']) {
      await visit('#list=sessions');
      await search(word);
      assert.deepEqual([await texts('td .title'), await texts('mark')], [['Ship the release'], [word]]);
    }
    await click('td a');
    assert.deepEqual(await texts('.match b'), [MARKUP]);
  });

  await t.test('a heading sorts sessions, and calls across all sessions', async () => {
    await visit('#list=sessions');
    const { sessions } = await show({}, '--sort=cost');
    await click('th a', 'Cost');
    assert.deepEqual(await column(8), sessions.map(cost));
    await click('th a', 'Cost');
    assert.deepEqual(await column(8), sessions.map(cost).reverse());

    await visit('#list=models&sort=Input');
    assert.equal((await column(4))[0], '700.0k');
    await visit('#list=tools&rows=5');
    await click('.list .more');
    assert.equal((await column(1)).length, 105);
  });

  await t.test('the first rows of a sorted list are those of the whole, and need few sessions unpacked', async () => {
    const sorted = () =>
      evaluate(() => {
        const index = document.querySelector('[aria-sort]').cellIndex;
        return [...document.querySelectorAll('tbody tr')].map(
          (row) => row.cells[index].firstChild.firstChild.textContent,
        );
      });
    for (const order of [
      'tools&sort=Time&tool=Edit',
      'tools&sort=-Result&tool=Bash',
      'tools&sort=Name&failed=1',
      `tools&tool=Read&until=${dayAgo(4)}`,
      'turns&sort=Tokens',
      'models&sort=Cached&repo=storefront',
    ]) {
      await visit(`#list=${order}&rows=9999`);
      const all = await sorted();
      assert.equal(` ${all.length}`, (await texts('.tabs [aria-current=true] .dim'))[0]);
      const unpacked = await countUnpacked(browser, () => visit(`#list=${order}&rows=5`));
      assert.deepEqual(await sorted(), all.slice(0, 5), order);
      assert.equal(unpacked, 8, order);
    }
  });

  await t.test('a rare tool that always fails is in view, and leads to its error', async () => {
    await visit('#');
    assert.ok((await texts('td a')).includes(MARKUP));
    await click('td a[href*="tool=Deploy"][href*=failed]');
    assert.deepEqual(await texts('td small.bad'), ['quota exceeded in the west']);
    await click('td a');
    assert.deepEqual(await texts('.target + div .error dd'), ['quota exceeded in the west']);
  });

  await t.test('a finding leads to its calls', async () => {
    await visit('#search=zebras');
    assert.match((await texts('.findings li'))[0], /cache was lost once/);
    await click('.findings a');
    assert.deepEqual([(await column(4))[0], await texts('[aria-sort]')], ['60.0k', ['Cache loss']]);
  });

  await t.test('a session reads from prompt to steps to reply, with figures on each turn', async () => {
    await visit(STORY);
    const first = '.passage:first-child';
    assert.deepEqual(await texts(`${first} :is(.prompt, .said, .what code, .outcome, .reply)`), [
      'Ship the release',
      'Building first.',
      'make "all" make check',
      'built checked',
      '',
      'quota exceeded in the west',
      'It did not ship.',
    ]);
    assert.deepEqual(await texts(`${first} .figures > *`), ['4.0 s', '110.2k tokens', '1 failed', '$0.50']);
    await click('.steps', `2 steps · ${MARKUP}`);
    await waitFor("the subagent's steps", async () => (await texts('.step b')).includes(MARKUP));
    await click('.step b', 'Bash');
    await waitFor('the step', async () => (await texts('dd')).length > 0);
    assert.deepEqual(await texts('.part dd'), ['5', 'make "all"\nmake check', 'built\nchecked']);
    await click('.part + details .raw');
    await waitFor('its attributes', async () => (await texts('dt')).includes('gen_ai.tool.name'));
  });

  await t.test("the context chart has the main agent's calls, the lost cache and the compaction", async () => {
    const bars = await evaluate(() =>
      [...document.querySelectorAll('.plot a')].map((bar) => [bar.ariaLabel, bar.className, bar.lastChild.className]),
    );
    assert.deepEqual(bars, [
      ['Call 1: 50.0k tokens · 0% cached', '', 'llm'],
      ['Call 2: 60.0k tokens · 0% cached · cache lost', '', 'failed'],
      ['Call 3: 9.0k tokens · 89% cached · after a compaction', 'compacted', 'llm'],
    ]);
  });

  await t.test('Back and a copied address give the same view, and the box agrees', async () => {
    await visit('#list=sessions');
    await search('flaky');
    await click('th a', 'Tokens');
    const listed = await texts('tr');
    await click('td a');
    await afterMove(() => history.back());
    assert.deepEqual([await texts('tr'), await box()], [listed, 'flaky']);
    const copied = await evaluate(() => location.hash);
    await afterMove(() => history.go(-2));
    assert.deepEqual([(await column(1)).length, await box()], [31, '']);
    await browser.open(file, copied);
    assert.deepEqual([await texts('tr'), await box()], [listed, 'flaky']);
  });

  await t.test("days are the reader's, named, and in words", async () => {
    await visit('#search=zebras&chart=Table');
    assert.deepEqual((await column(1, '.uneven'))[0], `${dayAgo(29)} 05:00`);
    assert.match((await texts('footer'))[0], /Times are in Asia\/(Kolkata|Calcutta)/);
  });

  await t.test('the keyboard reads the chart, sorts, and opens a session', async () => {
    const focused = () => evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    await visit('#');
    await evaluate(() => document.querySelector('#chart-Table').focus());
    await press('Tab');
    const peak = await focused();
    await press('ArrowLeft');
    assert.notEqual(await focused(), peak);
    assert.deepEqual(await texts('.caption'), [await focused()]);
    await visit('#list=sessions&search=zebras');
    await evaluate(() => document.querySelector('th:last-child a').focus());
    await press('Enter');
    await drawn();
    assert.deepEqual([await focused(), await texts('[aria-sort]')], ['Cost', ['Cost']]);
    await press('Tab');
    await press('Enter');
    await drawn();
    assert.deepEqual(await texts('h1'), ['Ship the release']);
  });

  await t.test('the search box and the headings stay in view', async () => {
    await visit('#list=tools');
    const tops = () =>
      evaluate(() => ['[type=search]', 'thead'].map((one) => document.querySelector(one).getBoundingClientRect().top));
    const [before] = await tops();
    await evaluate(() => scrollTo(0, 1200));
    const [after, headings] = await tops();
    assert.ok(after === before && headings > after, `${[before, after, headings]}`);
  });

  await t.test('at 390 px, no name or figure is out of view or cut', async () => {
    await browser.resize(390, 800);
    for (const hash of ['#', '#list=sessions', '#list=models', STORY]) {
      await visit(hash);
      const cut = await evaluate(() =>
        [...document.querySelectorAll('html, th, td, .metered a, .tiles b, .step > span, .pill')]
          .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth)
          .map((one) => one.textContent.slice(0, 40)),
      );
      assert.deepEqual(cut, [], hash);
    }
    await browser.resize(1280, 900);
  });

  await t.test('an address that cannot be shown says why', async () => {
    await visit('#since=2026-02-30');
    assert.match((await texts('.empty'))[0], /since must be a date/);
    await click('.empty a');
    assert.equal((await texts('.tiles b'))[2], '31');
  });

  await t.test('it follows the light or dark setting', async () => {
    for (const scheme of browser.scheme ? ['dark', 'light'] : ['dark']) {
      await browser.scheme?.(scheme);
      await waitFor(`a ${scheme} page`, async () => {
        const [red] = (await evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
        return scheme === (red > 128 ? 'light' : 'dark');
      });
    }
  });

  await t.test('markup stays text, and nothing else is loaded', async () => {
    await visit(`${STORY}&search=${encodeURIComponent(MARKUP)}`);
    assert.ok((await texts('.reply')).includes(MARKUP));
    assert.deepEqual(
      [await texts('img, #injected'), await evaluate(() => document.title)],
      [[], 'Coding agent report'],
    );
    // Chromium's own date picker has an icon in a data: address.
    const others = browser.requests.filter(
      (url) => !url.startsWith(pathToFileURL(file).href) && !url.startsWith('data:'),
    );
    assert.deepEqual([others, browser.errors], [[], []]);
  });

  await t.test("report SESSION opens it, and the command's own options hold for the lists", async () => {
    await browser.open(await reportOf(machine, 'story', '--failed'));
    assert.deepEqual(await texts('h1'), ['Ship the release']);
    await click('.back');
    await click('#list-tools');
    assert.deepEqual(await texts('td small.bad'), ['the lock is held', 'quota exceeded in the west']);
    assert.equal((await column(1)).length, 2);
    assert.match((await texts('footer'))[0], /with --failed/);
  });
}
