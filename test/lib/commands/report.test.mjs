import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { fieldsOf, gistOf } from '../../../lib/commands/report/page/content.ts';
import { CHROMIUM, needs } from '../../support/browser.mjs';
import { newMachine, write } from '../../support/machine.mjs';
import { checkPage, reportOf } from '../../support/report-page.mjs';
import { storeSession } from '../../support/store.mjs';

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
  const [, packed] = /id="report">([^<]*)/.exec(fs.readFileSync(stdout.trim(), 'utf8'));
  const { caveats } = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')));
  assert.deepEqual(caveats, [`${path.basename(file)}: skipped damaged line 2`]);
});

test('content is read as fields where it is JSON, and else stays as it is', () => {
  for (const [content, fields, gist] of [
    ['one\n\n[two]\n\n{three', { '': 'one\n\n[two]\n\n{three' }, 'one [two] {three'],
    ['{"file_path":"a.ts"}\n\n{"content":"x\\ny"}', { file_path: 'a.ts', content: 'x\ny' }, 'a.ts'],
    ['{"n":1,"command":"echo cut sho', { n: '1', command: 'echo cut sho' }, 'echo cut sho'],
    ['[{"type":"text","text":"hi"}]', { '0.type': 'text', '0.text': 'hi' }, 'hi'],
    ['{"id":7,"tags":["a","b"]}', { id: '7', tags: 'a\nb' }, 'id: 7, tags: a b'],
    ['{"a":"","b":null,"c":[]}', { a: '""', b: 'null', c: '[]' }, 'a: "", b: null, c: []'],
    ['{"id":12345678901234567890}', { '': '{"id":12345678901234567890}' }, '{"id":12345678901234567890}'],
    ['[]', { '': '[]' }, '[]'],
  ]) {
    assert.deepEqual([Object.fromEntries(fieldsOf(content)), gistOf(content)], [fields, gist]);
  }
});

test('the page, in Chromium', needs(CHROMIUM), (t) => checkPage(t, CHROMIUM));
