// Node reads NODE_EXTRA_CA_CERTS as it starts, before a policy can take it out of the environment.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import https from 'node:https';
import { test } from 'node:test';
import { sendTurn } from '../../support/backends.mjs';
import { selfSigned } from '../../support/certificate.mjs';
import { KEYS } from '../../support/machine.mjs';
import { managedMachine, writePolicy } from '../../support/policy.mjs';
import { storeTurn } from '../../support/state.mjs';

test("under a policy, a synchronous hook and flush trust its CA and not the environment's", async (t) => {
  const { machine, etc } = await managedMachine(t, {});
  const { file: pem, identity } = selfSigned(machine.folder);
  const keys = [];
  const server = https.createServer(identity, (got, reply) => {
    keys.push(got.headers['x-api-key']);
    got.resume().on('end', () => reply.end('{}'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());

  const policy = { ...KEYS, FI_BASE_URL: `https://127.0.0.1:${server.address().port}` };
  writePolicy(etc, policy);
  const env = { NODE_EXTRA_CA_CERTS: pem, FI_HOOK_SYNC: '1' };
  await storeTurn(machine, {}, env);
  assert.deepEqual([(await machine.run(['flush', '--timeout', '3'], { env })).code, keys], [1, []]);

  writePolicy(etc, { ...policy, NODE_EXTRA_CA_CERTS: pem });
  await machine.flush();
  assert.equal(keys[0], KEYS.FI_API_KEY);
});

test('a key that the policy overrules is still redacted', async (t) => {
  const { machine, receiver } = await managedMachine(t, { FI_HOOK_CAPTURE_CONTENT: 'prompts', FI_HOOK_SYNC: 1 });
  await sendTurn(machine, { prompt: 'try plum-5521-kite' }, { FI_SECRET_KEY: 'plum-5521-kite' });
  assert.equal(receiver.spans('turn')[0].attributes['input.value'], 'try [REDACTED]');
});
