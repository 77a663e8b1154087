import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redactAndCut } from '../../../lib/privacy/redact.ts';
import { cursorSession } from '../../support/cursor.mjs';
import { tracedMachine } from '../../support/machine.mjs';
import { HIDE, KEEP } from './redact-lines.mjs';

const redact = (value) => redactAndCut(value, { maxChars: 4096, secrets: [], home: '/home/me', patterns: [] });

const VALUES = {
  secret: 'vQ7xLm2RkT9bWz4HnY',
  hex: '9f2c41d7a0b85e36'.repeat(2),
  base64: 'Zk3+Qw8/Jr5uXc1Vb7Nd0Ty6Hs2Lp9Ge4A==',
  pw: 'Autumn2031!',
};
const fill = (line) => line.replace(/\{(secret|hex|base64|pw)\}/g, (_, kind) => VALUES[kind]);
const survivors = (text) =>
  Object.values(VALUES)
    .flatMap((value) => [value.slice(0, 5), value.slice(-5)])
    .filter((part) => text.includes(part));
/** As it is, as a tool's input, and as JSON inside JSON. */
const forms = (text) => [text, JSON.stringify({ command: text }), JSON.stringify({ body: JSON.stringify([text]) })];

for (const [family, lines] of Object.entries(HIDE)) {
  test(`secrets are hidden: ${family}`, () => {
    for (const line of lines.map(fill)) {
      for (const text of [...forms(line), ...forms(`first line\n${line}\nlast line`)])
        assert.deepEqual(survivors(redact(text)), [], redact(text));
    }
  });
}

test('a line break that is escaped in a string ends an unquoted secret', () => {
  const texts = (value) => [...forms(`A_PASSWORD=${value}\nPORT=1`), ...forms(`printf 'A_PASSWORD=${value}\\nPORT=1'`)];
  assert.deepEqual(texts(VALUES.pw).map(redact), texts('[REDACTED]'));
});

test('harmless text is unchanged', () => {
  for (const text of KEEP.flatMap(forms)) assert.equal(redact(text), text);
});

test('the shipped file sends and stores no secret, and leaves code alone', async (t) => {
  const { machine, receiver } = await tracedMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
  const code = 'self.api_key = api_key';
  const prompt = [code, ...Object.values(HIDE).map(([line]) => fill(line))].join('\n\n');
  await machine.play('cursor', cursorSession().turn('one', prompt));
  await machine.flush();
  const sent = receiver.spans('turn')[0].attributes['input.value'];
  assert.ok(sent.startsWith(code));
  assert.deepEqual(survivors(sent + machine.disk()), []);
});
