// The stated limits on a payload, tried on both sides, in processes that get 512 MB more than an empty Node.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, readIfThere, tracedMachine } from '../support/machine.mjs';
import { assertSentOnce } from '../support/traces.mjs';

const CAP_KB = 512 * 1024;
/** The cap counts address space that an empty Node reserves and never uses, which differs by version. */
const RESERVED_KB = Number(
  /VmData:\s*(\d+)/.exec(execFileSync(process.execPath, ['-p', 'fs.readFileSync("/proc/self/status", "utf8")']))[1],
);
const MAX_BYTES = 64 * 2 ** 20;
const SETTINGS = { FI_HOOK_LOG_FILE: '~/log', FI_HOOK_CAPTURE_CONTENT: '1' };
const chat = cursorSession();

const capped = (machine, args, options) =>
  machine.exec('sh', ['-c', `ulimit -d ${RESERVED_KB + CAP_KB}; exec node "$@"`, 'sh', ...args], options);
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const valuesIn = (value) =>
  Object.values(typeof value === 'object' ? value : {}).reduce((sum, item) => sum + 1 + valuesIn(item), 0);

/** Each fills the "HERE" of a text, `depth` levels down, so that the whole is at its limit or `extra` past it. */
const LIMITS = {
  'larger than 64 MB': (text, _, extra) => `"${'x'.repeat(MAX_BYTES + extra - text.length + 'HERE'.length)}"`,
  'nested more than 100,000 deep': (_, depth, extra) => nested(100_000 + extra - depth),
  'more than 1,000,000 values': (text, _, extra) =>
    `{${Array.from({ length: 1e6 + extra - valuesIn(JSON.parse(text)) }, (_, index) => `"k${index}":0.5`)}}`,
};
/** Within the size limit, and gigabytes once parsed. */
const FAR_PAST = {
  'nested more than 100,000 deep': () => nested(30e6),
  'more than 1,000,000 values': () => `[${'{},'.repeat(20e6)}0]`,
};

const FORMS = {
  hook: {
    depth: 2,
    wrap: ({ payload }) => JSON.stringify(payload),
    async run(machine, texts) {
      for (const input of texts) {
        assert.deepEqual(await capped(machine, [EMIT, 'cursor'], { input }), { code: 0, stdout: '{}', stderr: '' });
      }
    },
  },
  '--stream': {
    depth: 3,
    wrap: (row) => JSON.stringify(row),
    async run(machine, texts) {
      const result = await capped(machine, [EMIT, 'cursor', '--stream'], { input: texts.join('\n') });
      assert.deepEqual(result, { code: 0, stdout: '', stderr: '' });
    },
  },
};

async function assertOutcome({ machine, receiver }, calls, refusals) {
  await machine.flush(['--all']);
  const arrived = receiver.spans('tool').map(({ attributes }) => attributes['gen_ai.tool.call.id']);
  assert.deepEqual(arrived.sort(), calls);
  assertSentOnce(receiver.received());
  const logged = readIfThere(path.join(machine.home, 'log')).match(/(?<=error="the payload (is|has) )[^"]+/g);
  assert.deepEqual(logged ?? [], refusals);
  if (logged) assert.match((await machine.run(['status'])).stdout, RegExp(`last hook that failed.*${refusals[0]}`));
}

test('the memory cap holds', async (t) => {
  const { machine } = await tracedMachine(t);
  const { stderr } = await capped(machine, ['-e', `Buffer.alloc(${1.125 * CAP_KB * 1024})`]);
  assert.match(stderr, /allocat/i);
});

for (const [form, { depth, wrap, run }] of Object.entries(FORMS)) {
  describe(form, () => {
    const call = (id) => wrap(chat.tool('one', id, { tool_input: { command: 'ls', more: 'HERE' } }));
    for (const [refusal, fill] of Object.entries(LIMITS)) {
      test(`a payload at the limit is traced, and one ${refusal} is refused, logged and shown`, async (t) => {
        const traced = await tracedMachine(t, SETTINGS);
        const sized = (id, extra) => call(id).replace('"HERE"', fill(call(id), depth, extra));
        const far = FAR_PAST[refusal] ? [call('far').replace('"HERE"', FAR_PAST[refusal])] : [];
        const past = [sized('past', 1), ...far];
        await run(traced.machine, [sized('at', 0), ...past, call('next')]);
        await assertOutcome(
          traced,
          ['at', 'next'],
          past.map(() => refusal),
        );
      });
    }
  });
}

test('--stream keeps nothing of a line that is larger than its memory', async (t) => {
  const traced = await tracedMachine(t, SETTINGS);
  const stream = capped(traced.machine, [EMIT, 'cursor', '--stream'], { input: null });
  const piece = Buffer.alloc(2 ** 20, 'x');
  for (let kb = 0; kb <= CAP_KB; kb += 1024) await new Promise((resolve) => stream.child.stdin.write(piece, resolve));
  stream.child.stdin.end(`\n${JSON.stringify(chat.tool('one', 'next'))}\n`);
  assert.deepEqual(await stream, { code: 0, stdout: '', stderr: '' });
  await assertOutcome(traced, ['next'], ['larger than 64 MB']);
});

test('text counts as one value, also if it is JSON that would be past a limit', async (t) => {
  const traced = await tracedMachine(t, SETTINGS);
  const outputs = [nested(30e6), '\\"[,'.repeat(5e6)];
  const rows = outputs.map((tool_output, id) => chat.tool('one', `${id}`, { tool_name: 'MCP:read', tool_output }));
  await FORMS.hook.run(traced.machine, rows.map(FORMS.hook.wrap));
  await assertOutcome(traced, ['0', '1'], []);
});

// Each is the start of something that the redactor looks for. Quadratic work on any would take minutes.
const HOSTILE = [
  ...'a a. a@ a@a. a: a:// ://a: eyJ eyJa. sk- token= token=" "token": password a_key --token /home/ /home/a'.split(
    ' ',
  ),
  ...['-home-', '~a', '%2f', '\\', '\\"', '"', "'", ' ', '\n', 'Bearer ', 'curl -u ', 'curl ', 'token ', 'secret:\n '],
  ...['-----BEGIN PRIVATE KEY-----', '-----BEGIN ', 'Cookie: ', '<password>', 'Authorization: ', 'mysql -p'],
  ...['aB3', 'aB3/', 'aB3-', 'env.a'],
];

test('redaction keeps up with hostile text', { timeout: 120_000 }, async (t) => {
  const { machine, receiver } = await tracedMachine(t, { ...SETTINGS, FI_HOOK_MAX_CONTENT_CHARS: '500000' });
  const rows = HOSTILE.map((unit, id) => chat.tool('one', `${id}`, { tool_output: unit.repeat(4e5 / unit.length) }));
  const input = rows.map((row) => JSON.stringify(row)).join('\n');
  await machine.run(['cursor', '--stream'], { input, signal: t.signal });
  await machine.flush(['--all']);
  const lengths = receiver.spans('tool').map(({ attributes }) => attributes['output.value'].length);
  assert.equal(lengths.length, HOSTILE.length);
  assert.ok(Math.max(...lengths) >= 4e5);
});
