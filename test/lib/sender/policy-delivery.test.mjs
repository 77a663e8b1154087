// Node reads NODE_EXTRA_CA_CERTS as it starts, before a policy can take it out of the environment.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { test } from 'node:test';
import { KEYS } from '../../support/machine.mjs';
import { managedMachine, writePolicy } from '../../support/policy.mjs';

test("under a policy, a synchronous hook and flush trust its CA and not the environment's", async (t) => {
  const { machine, etc, session } = await managedMachine(t, {});
  const pem = path.join(machine.folder, 'server.pem');
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext';
  const args = [...request.split(' '), 'subjectAltName=IP:127.0.0.1', '-out', pem, '-keyout', `${pem}.key`];
  execFileSync('openssl', args, { stdio: 'pipe' });
  const keys = [];
  const server = https.createServer(
    { cert: fs.readFileSync(pem), key: fs.readFileSync(`${pem}.key`) },
    (got, reply) => {
      keys.push(got.headers['x-api-key']);
      got.resume().on('end', () => reply.end('{}'));
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());

  const policy = { ...KEYS, FI_BASE_URL: `https://127.0.0.1:${server.address().port}` };
  writePolicy(etc, policy);
  const env = { NODE_EXTRA_CA_CERTS: pem, FI_HOOK_SYNC: '1' };
  await machine.play('cursor', session.turn('one'), env);
  assert.deepEqual([(await machine.run(['flush', '--timeout', '3'], { env })).code, keys], [1, []]);

  writePolicy(etc, { ...policy, NODE_EXTRA_CA_CERTS: pem });
  await machine.flush();
  assert.equal(keys[0], KEYS.FI_API_KEY);
});

test('a key that the policy overrules is still redacted', async (t) => {
  const { machine, receiver, session } = await managedMachine(t, { FI_HOOK_CAPTURE_CONTENT: 'prompts' });
  await machine.play('cursor', session.turn('one', 'try plum-5521-kite'), { FI_SECRET_KEY: 'plum-5521-kite' });
  await machine.flush();
  assert.equal(receiver.spans('turn')[0].attributes['input.value'], 'try [REDACTED]');
});
