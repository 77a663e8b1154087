// Whose keys go where, and other tools' off switches.
import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession } from '../../support/cursor.mjs';
import { KEYS, newMachine, write } from '../../support/machine.mjs';
import { startReceiver } from '../../support/receiver.mjs';

const PROMPT = 'a private prompt';
const APP_KEYS = { FI_API_KEY: 'application-key', FI_SECRET_KEY: 'application-secret' };
const chat = cursorSession();
const TURN = [chat.prompt('one', PROMPT), chat.stop('one')];

/** `given` gets the addresses of two receivers, and gives the env file, the environment and other files in the home. */
async function trace(t, given) {
  const [ours, theirs] = [await startReceiver(t), await startReceiver(t)];
  const { saved, env, files = {} } = given(ours.url, theirs.url);
  const machine = newMachine(t, env);
  if (saved) machine.writeSettings({ FI_HOOK_CAPTURE_CONTENT: '1', ...saved });
  for (const [name, json] of Object.entries(files)) write(path.join(machine.home, name), JSON.stringify(json));
  await machine.play('cursor', TURN);
  await machine.run(['flush']);
  const status = async () => JSON.parse((await machine.run(['status', '--json'])).stdout);
  return { machine, ours, theirs, status };
}

const headersAt = ({ requests }, name) => [...new Set(requests.map(({ headers }) => headers[name]))];
const login = (dp_url) => ({ '.introspection/credentials.json': { version: 2, access_token: 'borrowed', dp_url } });
const langfuse = (url) => ({
  FI_HOOK_DESTINATION: 'langfuse',
  LANGFUSE_BASE_URL: url,
  LANGFUSE_PUBLIC_KEY: 'public',
  LANGFUSE_SECRET_KEY: 'private',
});

describe('saved keys go only to the address saved with them', { concurrency: true }, () => {
  const cases = {
    FI_BASE_URL: (ours, theirs) => ({ saved: { ...KEYS, FI_BASE_URL: ours }, env: { FI_BASE_URL: theirs } }),
    FI_OTLP_ENDPOINT: (ours, theirs) => ({ saved: { ...KEYS, FI_BASE_URL: ours }, env: { FI_OTLP_ENDPOINT: theirs } }),
    'one key saved': (ours, theirs) => ({
      saved: { FI_SECRET_KEY: KEYS.FI_SECRET_KEY, FI_BASE_URL: ours },
      env: { FI_API_KEY: KEYS.FI_API_KEY, FI_BASE_URL: theirs },
    }),
    "a plugin's option": (ours, theirs) => ({
      saved: { ...KEYS, FI_BASE_URL: ours },
      env: { FI_HOOK_PLUGIN: '1', CLAUDE_PLUGIN_OPTION_BASE_URL: theirs },
    }),
    langfuse: (ours, theirs) => ({ saved: langfuse(ours), env: { LANGFUSE_BASE_URL: theirs } }),
    otlp: (ours, theirs) => ({
      saved: { FI_HOOK_DESTINATION: 'otlp', OTEL_EXPORTER_OTLP_ENDPOINT: ours, OTEL_EXPORTER_OTLP_HEADERS: 'key=k' },
      env: { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: theirs },
    }),
    "Introspection's login": (ours, theirs) => ({
      saved: { FI_HOOK_DESTINATION: 'introspection' },
      env: { INTROSPECTION_BASE_OTEL_URL: theirs },
      files: login(ours),
    }),
  };
  for (const [name, given] of Object.entries(cases)) {
    test(name, async (t) => {
      const { ours, theirs } = await trace(t, given);
      assert.ok(ours.requests.length > 0);
      assert.deepEqual(theirs.requests, []);
    });
  }

  test('or to the default', async (t) => {
    const { status } = await trace(t, (_, theirs) => ({
      saved: { ...KEYS, FI_HOOK_DRY_RUN: '1' },
      env: { FI_BASE_URL: theirs },
    }));
    const { routes, settings } = await status();
    assert.equal(routes[0].endpoint, 'https://api.futureagi.com/tracer/v1/traces');
    assert.ok(!settings.some(({ name }) => name === 'FI_BASE_URL'));
  });
});

describe('keys in the environment', { concurrency: true }, () => {
  test('do not turn a plain install remote, and status and flush --require-spans say so', async (t) => {
    const { machine, theirs, status } = await trace(t, (_, url) => ({
      saved: { FI_HOOK_DESTINATION: 'auto' },
      env: { ...APP_KEYS, FI_BASE_URL: url },
    }));
    const { routes, notes } = await status();
    assert.deepEqual(
      routes.map(({ destination }) => destination),
      ['local'],
    );
    assert.match(notes.join(), /FI_API_KEY and FI_SECRET_KEY in the environment are not used/);
    const { code, stderr } = await machine.run(['flush', '--require-spans']);
    assert.equal(code, 1);
    assert.match(stderr, /in the environment are not used/);
    assert.deepEqual(theirs.requests, []);
  });

  const chosen = { FI_HOOK_DESTINATION: 'futureagi' };
  const cases = {
    'do not replace saved ones': [KEYS, (url) => ({ saved: { ...chosen, ...KEYS, FI_BASE_URL: url }, env: APP_KEYS })],
    'work with no env file': [APP_KEYS, (url) => ({ env: { ...APP_KEYS, FI_BASE_URL: url } })],
    'work where the file names the destination': [
      APP_KEYS,
      (url) => ({ saved: chosen, env: { ...APP_KEYS, FI_BASE_URL: url } }),
    ],
    'win where the environment names it': [
      APP_KEYS,
      (url) => ({ saved: { ...KEYS, FI_BASE_URL: url }, env: { ...chosen, ...APP_KEYS } }),
    ],
  };
  for (const [name, [keys, given]] of Object.entries(cases)) {
    test(name, async (t) => assert.deepEqual(headersAt((await trace(t, given)).ours, 'x-api-key'), [keys.FI_API_KEY]));
  }
});

describe("other tools' switches", { concurrency: true }, () => {
  const introspection = (env, consent) => (url) => ({
    saved: { FI_HOOK_DESTINATION: 'introspection,local' },
    env,
    files: { ...login(url), ...(consent && { '.introspection/telemetry.json': { version: 1, ...consent } }) },
  });
  const level = (value) => ({ INTROSPECTION_PLUGIN_TELEMETRY: value });
  const full = { enabled: true, content: 'full' };
  const cases = [
    [
      'nothing',
      /LANGFUSE_TRACING_ENABLED in the environment/,
      (url) => ({ saved: langfuse(url), env: { LANGFUSE_TRACING_ENABLED: 'False' } }),
    ],
    ['nothing', /INTROSPECTION_PLUGIN_TELEMETRY in the environment/, introspection(level('off'), full)],
    ['nothing', /telemetry\.json turns it off/, introspection(level('full'), { enabled: false, content: 'off' })],
    ['nothing', /telemetry\.json turns/, introspection({}, { ...full, version: 2 })],
    ['structure', /no content, because of INTROSPECTION_PLUGIN_TELEMETRY/, introspection(level('on'), full)],
    ['structure', /no content, because of .*telemetry\.json/, introspection(level('full'), { ...full, content: 'on' })],
    ['content', /^(?!.*(turns it off|no content))/, introspection({}, full)],
  ];
  for (const [expected, named, given] of cases) {
    test(`${named.source}: ${expected} is sent`, async (t) => {
      const { ours, status } = await trace(t, given);
      const sent = ours.requests.map(({ body }) => body).join();
      assert.equal(sent === '' ? 'nothing' : sent.includes(PROMPT) ? 'content' : 'structure', expected);
      const { problems, notes } = await status();
      assert.match([...problems, ...notes].join(), named);
    });
  }
});
