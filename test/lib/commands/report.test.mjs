import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { CHROMIUM, startBrowser } from '../../support/browser.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { newMachine, write } from '../../support/machine.mjs';
import { storeSession } from '../../support/store.mjs';
import { recording } from '../../support/traces.mjs';

const needsBrowser = { skip: !CHROMIUM && process.env.CI !== 'true' && 'chromium is not on PATH' };
const MARKUP = '</script><!--<script><img src=x onerror="document.title=1"><b id=injected>';

async function reportOf(machine, ...args) {
  const { code, stdout, stderr } = await machine.run(['report', ...args]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  return stdout.trim();
}

const emptyTurn = (start) => ({ scope: 'turn', start, end: start + 1 });

test('the report is private, even where it replaces a file that was not', async (t) => {
  const machine = newMachine(t);
  storeSession(machine.data, 'codex', 'one', [emptyTurn(1e12)]);
  const chosen = write(path.join(machine.home, 'my report.html'), 'old', 0o644);
  assert.equal(await reportOf(machine, '--out', 'my report.html'), chosen);
  assert.equal(await reportOf(machine), path.join(machine.data, 'report.html'));
  for (const file of [chosen, path.join(machine.data, 'report.html')]) {
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    assert.match(fs.readFileSync(file, 'utf8'), /^<!doctype html>/);
  }
});

test('the page notes a damaged line without its path, and nothing of the settings', async (t) => {
  const machine = newMachine(t);
  machine.writeSettings({ FI_HOOK_TIMEOUT: 'long' });
  const { file } = storeSession(machine.data, 'codex', 'one', [emptyTurn(1e12)]);
  fs.appendFileSync(file, '{\n');
  const { stdout, stderr } = await machine.run(['report']);
  assert.match(stderr, /FI_HOOK_TIMEOUT/);
  const { notes } = JSON.parse(
    /type="application\/json">(.*)<\/script>/.exec(fs.readFileSync(stdout.trim(), 'utf8'))[1],
  );
  assert.deepEqual(notes, [`${path.basename(file)}: skipped damaged line 2`]);
});

test('in a browser', needsBrowser, async (t) => {
  const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local', FI_HOOK_CAPTURE_CONTENT: '1' });
  const chat = cursorSession('marked-up');
  const { rows, truth } = recording('cursor', 'failures');
  await machine.play('cursor', [
    chat.prompt('t', MARKUP),
    chat.tool('t', 'c', { tool_name: MARKUP }),
    chat.stop('t'),
    ...rows,
  ]);
  await machine.flush(['--all']);
  const file = await reportOf(machine);
  const browser = await startBrowser(t);
  const { texts, evaluate, press } = browser;
  await browser.open(file);

  await t.test('the overview shows the true totals', async () => {
    const tokens = `${((truth.tokens.input_tokens + truth.tokens.output_tokens) / 1000).toFixed(1)}k`;
    const [sessions, , tools, ...usage] = await texts('.tiles b');
    assert.deepEqual([sessions, tools, ...usage], ['2', String(truth.tools.length + 1), tokens, '–']);
    assert.match((await texts('.notes'))[0], /3 of 4 turns had no usage/);
  });

  await t.test('the keyboard filters, and opens a session and a span', async () => {
    assert.equal((await texts('summary')).length, 2);
    await press('Tab');
    await browser.type('CURSOR onerror');
    assert.deepEqual(await texts('[role=status]'), ['1 of 2 sessions']);
    assert.equal((await texts('summary')).length, 1);
    await press('Tab');
    await press('Enter');
    await browser.waitFor('.name');
    assert.deepEqual(await texts('.name'), ['Cursor session', `Cursor turn ${MARKUP}`, MARKUP]);
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await press(key);
    assert.ok((await texts('dd')).includes(MARKUP));
    const visible = () =>
      evaluate(`[...document.querySelectorAll('.name')].filter((name) => name.checkVisibility()).length`);
    assert.equal(await visible(), 3);
    await evaluate(`document.querySelectorAll('button.fold')[1].focus()`);
    await press('Enter');
    assert.equal(await visible(), 2);
  });

  await t.test('markup stays text, and nothing else is loaded', async () => {
    assert.ok((await texts('[role=cell]')).includes(MARKUP));
    assert.deepEqual([await texts('img, #injected'), await evaluate('document.title')], [[], 'Coding agent report']);
    assert.deepEqual([browser.requests, browser.errors], [[pathToFileURL(file).href], []]);
  });

  await t.test('it follows the light or dark setting', async () => {
    for (const scheme of ['light', 'dark']) {
      await browser.scheme(scheme);
      const [red] = (await evaluate('getComputedStyle(document.body).backgroundColor')).match(/\d+/);
      assert.equal(red > 128 ? 'light' : 'dark', scheme);
    }
  });

  await t.test('a large store says which waterfalls are left out', async () => {
    const large = newMachine(t);
    const children = Array.from({ length: 2000 }, (_, index) => ({
      scope: 'tool',
      name: 'Read',
      start: 1e12 + index,
      end: 1e12 + index,
    }));
    for (let index = 0; index < 50; index++)
      storeSession(large.data, 'codex', `big-${index}`, [{ ...emptyTurn(1e12), children }]);
    storeSession(large.data, 'codex', 'oldest', [emptyTurn(9e11)]);
    await browser.send('Page.navigate', { url: 'about:blank' });
    await browser.open(await reportOf(large));
    assert.match((await texts('.notes'))[0], /Waterfalls are included for the latest 50/);
    assert.equal((await texts('.tiles b'))[2], '100,000');
    await evaluate(`document.querySelector('.more').click(), [...document.querySelectorAll('summary')][50].click()`);
    await browser.waitFor('.waterfall p');
    assert.match((await texts('.waterfall'))[0], /report oldest/);
  });
});
