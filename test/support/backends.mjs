// Settings that point each destination at a loopback URL, and sessions to send there.
import assert from 'node:assert/strict';
import path from 'node:path';
import { checkRoute } from '../../lib/commands/check-route.ts';
import { routesOf } from '../../lib/state/routes.ts';
import { loadSettings } from '../../lib/settings/settings.ts';
import { newMachine, readIfThere, write } from './machine.mjs';
import { spansIn, startReceiver } from './receiver.mjs';
import { recordingFile } from './traces.mjs';

const SETTINGS = {
  futureagi: (url, key) => ({ FI_BASE_URL: url, FI_API_KEY: key, FI_SECRET_KEY: 'hush-77d1e2b4' }),
  otlp: (url, key) => ({
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${key}`,
  }),
  langfuse: (url, key) => ({ LANGFUSE_BASE_URL: url, LANGFUSE_PUBLIC_KEY: key, LANGFUSE_SECRET_KEY: 'hush-77d1e2b4' }),
  introspection: (url, key) => ({ INTROSPECTION_BASE_OTEL_URL: url, INTROSPECTION_TOKEN: key }),
  snowflake: (url, key) => ({ SNOWFLAKE_GATEWAY_URL: url, SNOWFLAKE_PAT: key }),
};

/** What tells their bodies apart in one dump. */
const OWN_KEYS = {
  futureagi: 'fi.',
  langfuse: 'langfuse.',
  introspection: 'introspection.',
  snowflake: 'ai.observability.',
};

export const HTTP_DESTINATIONS = Object.keys(SETTINGS);
export const KEY = 'dummy-0f3a9c';
export const variablesFor = (name, url, key = KEY) => SETTINGS[name](url, key);
export const settingsFor = (name, url, key) => ({ FI_HOOK_DESTINATION: name, ...variablesFor(name, url, key) });

/** A sender may be in the middle of the last one. */
export const wholeLinesIn = (file) => readIfThere(file).split('\n').slice(0, -1);

/** A machine with `dumped()`: the spans of every body that it sent, whatever the encoding. */
export function dumpingMachine(t, settings) {
  const machine = newMachine(t, settings);
  machine.env.FI_HOOK_DUMP_FILE = path.join(machine.folder, 'dump.jsonl');
  machine.bodies = () => wholeLinesIn(machine.env.FI_HOOK_DUMP_FILE);
  machine.dumped = () => machine.bodies().flatMap(spansIn);
  return machine;
}

export async function machineFor(t, name, settings = {}, answer = 200) {
  const receiver = await startReceiver(t, answer);
  return { receiver, machine: dumpingMachine(t, { ...settingsFor(name, receiver.url), ...settings }) };
}

/** A machine that sends to every HTTP destination, with `receivers` and `bodiesFor(name)` by their names. */
export async function machineForAll(t, settings = {}) {
  const receivers = {};
  for (const name of HTTP_DESTINATIONS) receivers[name] = await startReceiver(t);
  const variables = HTTP_DESTINATIONS.map((name) => variablesFor(name, receivers[name].url));
  const machine = dumpingMachine(
    t,
    Object.assign({ FI_HOOK_DESTINATION: HTTP_DESTINATIONS.join() }, ...variables, settings),
  );
  const ownerOf = (body) => Object.keys(OWN_KEYS).find((name) => body.includes(`"key":"${OWN_KEYS[name]}`)) ?? 'otlp';
  return Object.assign(machine, {
    receivers,
    bodiesFor: (name) => machine.bodies().filter((body) => ownerOf(body) === name),
  });
}

/** Sends a recording at its own pace, in one process. */
export async function replay(machine, scenario, app = 'cursor') {
  const { code, stderr } = await machine.run(['replay', '--send', recordingFile(app, `${scenario}.jsonl`)]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  await machine.flush(['--all']);
}

/** Stores these hook calls at once and delivers them, so that no sender can act between two of them. */
export function sendRows(machine, rows) {
  const file = write(path.join(machine.folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  return machine.run(['replay', '--send', file]);
}

/** Asserts that spans remain, and returns what `flush` says about them. */
export async function failedFlush(machine, args = [], env) {
  const { code, stderr } = await machine.run(['flush', ...args], { env });
  assert.equal(code, 1, stderr);
  return stderr;
}

/** The check behind `install --to` and `status`. */
export async function check(machine, env) {
  const settings = loadSettings({ ...machine.env, ...env });
  const [route] = routesOf(settings);
  return checkRoute(route, settings);
}

export function assertHas(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])), expected);
}

/** A whole turn with one tool call, in a single hook of the `custom` app. */
export function sendTurn(machine, { session = 'chat-1', turn = 'turn', version, prompt } = {}, env) {
  const events = [
    { type: 'tool', id: `${turn}-call`, turn, name: 'make' },
    { type: 'turn', id: turn, content: { prompt } },
  ];
  return machine.hook('custom', undefined, { session, version, events }, env);
}
