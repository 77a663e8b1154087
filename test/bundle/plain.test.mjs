// What a reviewer of dist/emit.js and of the source's map relies on.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { LAYERS } from '../../.ci/layers.mjs';
import { SETTING_NAMES } from '../../lib/settings/table.ts';
import { EMIT, ROOT } from '../support/machine.mjs';

const doc = (name) => fs.readFileSync(path.join(ROOT, 'docs', name), 'utf8');

test('the bundle compiles and loads nothing at run time', () => {
  const lines = fs.readFileSync(EMIT, 'utf8').split('\n');
  const loads = /\b(eval|import|require|Function)\(|node:(vm|module)|WebAssembly/;
  assert.deepEqual(
    lines.filter((line) => loads.test(line)),
    [],
  );
});

test('the bundle is ASCII, since one other character makes every hook decode it to two bytes each', () => {
  assert.deepEqual(fs.readFileSync(EMIT, 'utf8').match(/.{0,40}[^\0-~]/g), null);
});

test('the map of the source has the folders of lib/, in the order that the linter enforces', () => {
  assert.deepEqual(doc('development.md').match(/(?<=^\| `lib\/)\w+/gm), LAYERS);
  assert.deepEqual(fs.readdirSync(path.join(ROOT, 'lib')), LAYERS.toSorted());
});

test('the docs have a row for every setting, and for nothing else', () => {
  const firstCells = doc('settings.md')
    .match(/^\| `[^|]*/gm)
    .join();
  assert.deepEqual(firstCells.match(/\bFI_\w+/g).sort(), SETTING_NAMES.toSorted());
});
