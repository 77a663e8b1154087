import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { newMachine, write } from '../../support/machine.mjs';

test('status says what is wrong with the price file', async (t) => {
  const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local', FI_HOOK_PRICES: '~/prices.json' });
  const problem = async () =>
    /FI_HOOK_PRICES names.*used: ([^.]*)/.exec((await machine.run(['status', '--json'])).stdout)?.[1];
  assert.equal(await problem(), 'no such file');
  const file = write(path.join(machine.home, 'prices.json'), '{"a": {"input": 1}}');
  assert.equal(await problem(), 'no model in it has a number as input_cost_per_token');
  write(file, '{"a": {"input_cost_per_token": 1}}');
  assert.equal(await problem(), undefined);
});
