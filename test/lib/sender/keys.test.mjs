// A new key changes where spans go, and never what they are.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { dumpingMachine, settingsFor, variablesFor } from '../../support/backends.mjs';
import { cursorSession } from '../../support/cursor.mjs';
import { filesIn, newMachine, readIfThere, write } from '../../support/machine.mjs';
import { loadRecording, playRecording } from '../../support/playback.mjs';
import { withOwnEtc, writePolicy } from '../../support/policy.mjs';
import { spansIn, startReceiver, until } from '../../support/receiver.mjs';
import { failureOf, keepSendersAway, statusOf, storeTurn, withoutSender } from '../../support/state.mjs';
import { assertSentOnce, assertTrees } from '../../support/traces.mjs';

const HEADERS = 'OTEL_EXPORTER_OTLP_HEADERS';
const COMMAND = 'FI_HOOK_HEADERS_COMMAND';
const accepting = (key) => (request) => (JSON.stringify(request.headers).includes(key) ? 200 : 401);
const turnsSentWith = ({ requests }, key) => {
  const spans = requests.filter((request) => accepting(key)(request) === 200).flatMap(({ body }) => spansIn(body));
  return [...new Set(spans.flatMap(({ attributes }) => attributes['coding_agent.turn.id'] ?? []))];
};

async function savedMachine(t, name, answer) {
  const receiver = await startReceiver(t, answer);
  const machine = newMachine(t);
  const save = (key, more) => machine.writeSettings({ ...settingsFor(name, receiver.url, key), ...more });
  save('first-key');
  return { machine, receiver, save };
}

const ownersOfWork = ({ state }) => filesIn(`${state}/v1/work`).filter((file) => file.endsWith('.owner')).length;

describe('a key that changes', { concurrency: 4 }, () => {
  for (const name of ['futureagi', 'otlp']) {
    test(`${name}: during a turn, which keeps all its model calls and tokens`, async (t) => {
      const { machine, receiver, save } = await savedMachine(t, name, 200);
      const recorded = loadRecording('claude-code', 'failing-tool');
      const firstResult = recorded.rows.findIndex(({ event }) => event.startsWith('PostToolUse'));
      await playRecording(machine, recorded, {
        select: ({ event }, index) => index === firstResult || ['UserPromptSubmit', 'Stop'].includes(event),
        async deliver({ event }, payload, index) {
          await machine.hook('claude-code', event, payload);
          if (index !== firstResult) return;
          await machine.flush();
          save('second-key');
        },
      });
      await machine.flush();
      assertTrees(receiver.spans(), 1);
      assertSentOnce(receiver.received());
      const calls = recorded.truth.model_calls;
      const output = receiver.spans('llm').map(({ attributes }) => attributes['gen_ai.usage.output_tokens']);
      assert.deepEqual(output.sort(), calls.map(({ usage }) => usage.output_tokens).sort());
      assert.deepEqual(
        receiver.spans('turn').map(({ attributes }) => attributes['coding_agent.incomplete']),
        [undefined],
      );
      assert.equal(turnsSentWith(receiver, 'second-key').length, 1);
    });
  }

  for (const place of ['env file', 'policy']) {
    test(`a revoked token is replaced in the ${place}, and the queue drains by itself`, async (t) => {
      const receiver = await startReceiver(t, accepting('second-key'));
      const machine = newMachine(t);
      const save = place === 'policy' ? writePolicy.bind(null, withOwnEtc(machine)) : machine.writeSettings;
      save(settingsFor('otlp', receiver.url, 'first-key'));
      await storeTurn(machine);
      await until('a refusal', () => failureOf(machine));
      save(settingsFor('otlp', receiver.url, 'second-key'));
      await until('the turn', () => receiver.spans().length === 2);
    });
  }

  const accounts = {
    'the API key': ['futureagi', () => ({})],
    'a tenant header': ['otlp', (key) => ({ [HEADERS]: `authorization=token,x-tenant=${key}` })],
    'a Basic user name': ['otlp', (key) => ({ [HEADERS]: `x-api-key=${key},authorization=Basic ${btoa(`${key}:a`)}` })],
  };
  for (const [what, [name, more]] of Object.entries(accounts)) {
    test(`${what} names another account: finished turns stay, and status gives the remedy`, async (t) => {
      const { machine, receiver, save } = await savedMachine(t, name, accepting('second-key'));
      save('first-key', more('first-key'));
      await storeTurn(machine, { turn: 'queued' });
      await until('a refusal', () => failureOf(machine));
      await withoutSender(machine, () => storeTurn(machine, { turn: 'untraced' }));
      save('second-key', more('second-key'));
      await storeTurn(machine, { turn: 'later' });
      await until('the later turn', () => receiver.spans('turn').length > 0);
      assert.match((await statusOf(machine)).problems.join(), /queued under other settings.*flush --adopt/);
      assert.deepEqual(turnsSentWith(receiver, 'second-key'), ['later']);
      await machine.flush(['--adopt']);
      assert.equal(receiver.spans('turn').length, 3);
      assertSentOnce(receiver.received());
    });
  }

  test('keys that move from the environment to the env file keep the open turn', async (t) => {
    const { machine, receiver, save } = await savedMachine(t, 'futureagi', 200);
    const [chat, env] = [cursorSession(), settingsFor('futureagi', receiver.url, 'first-key')];
    fs.rmSync(machine.envFile);
    await machine.play('cursor', [chat.prompt('one')], { ...env, FI_HOOK_CAPTURE_CONTENT: '1' });
    save('first-key');
    await machine.play('cursor', [chat.stop('one')], { FI_HOOK_CAPTURE_CONTENT: '1' });
    await until('the turn', () => receiver.spans('turn').length > 0);
    assert.equal(receiver.spans('turn')[0].attributes['input.value'], 'Hello');
  });

  const changes = {
    'away from it': [['own-key', 'other-key'], { FI_HOOK_DESTINATION: 'futureagi' }, 'own-key'],
    'to one that takes its place': [[undefined, 'other-key'], {}, 'other-key'],
    'to none': [['other-key', undefined], {}, 'own-key'],
    'to one, and back to none': [[undefined, 'other-key', undefined], {}, 'own-key'],
  };
  for (const [change, [savedKeys, chosen, lastKey]] of Object.entries(changes)) {
    test(`the environment names an account, and the file's changes ${change}: the turn stays whole`, async (t) => {
      const { machine, receiver, save } = await savedMachine(t, 'futureagi', 200);
      const env = { ...variablesFor('futureagi', receiver.url, 'own-key'), ...chosen, FI_HOOK_CAPTURE_CONTENT: '1' };
      const chat = cursorSession();
      const saveOrRemove = (key) => (key ? save(key) : machine.writeSettings({ FI_HOOK_DESTINATION: 'futureagi' }));
      for (const [index, key] of savedKeys.entries()) {
        saveOrRemove(key);
        await machine.play('cursor', [index === 0 ? chat.prompt('one') : chat.tool('one', `call-${index}`)], env);
        await until('the event to be traced', () => !machine.disk().includes('/inbox/'));
        await until('each sender to have its work back', () => ownersOfWork(machine) === machine.senders().length);
      }
      await machine.play('cursor', [chat.stop('one')], env);
      await until('the turn', () => receiver.spans('turn').length > 0);
      assert.equal(receiver.spans('turn')[0].attributes['input.value'], 'Hello');
      assert.deepEqual(turnsSentWith(receiver, lastKey), ['one']);
      assert.equal(filesIn(machine.state).filter((file) => file.includes('/sessions/')).length, 1);
    });
  }

  test("a session that chose the environment's account keeps its turn beside one that did not", async (t) => {
    const { machine, receiver } = await savedMachine(t, 'futureagi', 200);
    const unused = { ...variablesFor('futureagi', receiver.url, 'own-key'), FI_HOOK_CAPTURE_CONTENT: '1' };
    const [chat, chosen] = [cursorSession('chosen'), { ...unused, FI_HOOK_DESTINATION: 'futureagi' }];
    await machine.play('cursor', [chat.prompt('one')], chosen);
    await storeTurn(machine, { turn: 'beside' }, unused);
    await until('the other turn', () => receiver.spans('turn').length === 1);
    await machine.play('cursor', [chat.stop('one')], chosen);
    await until('both turns', () => receiver.spans('turn').length === 2);
    assert.equal(receiver.spans('turn')[1].attributes['input.value'], 'Hello');
    assert.deepEqual(turnsSentWith(receiver, 'own-key'), ['one']);
  });

  test('a session that narrows the saved account keeps its open turn when another environment takes up the work', async (t) => {
    const machine = dumpingMachine(t);
    machine.writeSettings(settingsFor('introspection', (await startReceiver(t)).url));
    const [chat, env] = [cursorSession('narrow'), { INTROSPECTION_PLUGIN_TELEMETRY: 'on' }];
    keepSendersAway(machine);
    await machine.play('cursor', [chat.prompt('one')], env);
    await machine.flush([], env);
    await storeTurn(machine);
    await machine.flush();
    await machine.play('cursor', [chat.stop('one')], env);
    await machine.flush(['--all'], env);
    await machine.flush(['--all']);
    assertSentOnce(machine.dumped());
    assert.doesNotMatch(machine.bodies().join(), /coding_agent.incomplete/);
    assertTrees(machine.dumped(), 2);
  });

  test("a backend's own off switch in the env file stops a running sender", async (t) => {
    const { machine, receiver, save } = await savedMachine(t, 'langfuse', 503);
    await storeTurn(machine);
    await until('a failure', () => failureOf(machine));
    save('first-key', { LANGFUSE_TRACING_ENABLED: 'false' });
    await until('the sender to notice', () => /turns it off/.test(failureOf(machine)?.message));
    receiver.answer = 200;
    const { at } = failureOf(machine);
    await until('its next try', () => failureOf(machine).at > at);
    assert.deepEqual(receiver.spans(), []);
  });
});

describe('headers from a command', { concurrency: 4 }, () => {
  /** Its command prints `token-1`, `token-2` and so on, and then what the environment holds as LEAKED. */
  async function commandMachine(t, answer) {
    const { machine, receiver, save } = await savedMachine(t, 'otlp', answer);
    const script = `echo >>runs; printf '{"Authorization": "Bearer token-%s"}\\r\\n' "$(wc -l <runs)$LEAKED"`;
    const command = write(`${machine.home}/print-headers`, script, 0o700);
    const use = (line, more) => save('first-key', { [COMMAND]: line, [HEADERS]: 'x-team=ours', ...more });
    use(command);
    return { machine, receiver, command, use, runs: () => readIfThere(`${machine.home}/runs`).length };
  }

  test('are kept in memory, and asked for again after a 401', async (t) => {
    const { machine, receiver, runs } = await commandMachine(t, accepting('token-1"'));
    const deliver = async (turn) => {
      await storeTurn(machine, { turn }, { LEAKED: 'from-a-project' });
      await until(turn, () => receiver.spans('turn').at(-1)?.attributes['coding_agent.turn.id'] === turn);
    };
    await deliver('one');
    await deliver('two');
    assert.deepEqual([runs(), receiver.requests[0].headers['x-team']], [1, 'ours']);
    receiver.answer = accepting('token-2"');
    await deliver('three');
    assert.equal(runs(), 2);
    assert.doesNotMatch(machine.disk(), /token-\d/);
  });

  test('spans wait while it fails, hangs or prints something else, and status says why', async (t) => {
    const { machine, receiver, command, use } = await commandMachine(t, 200);
    use('echo hush >&2; exit 3');
    await storeTurn(machine);
    await until('a failure', () => /exit code 3/.test(failureOf(machine)?.message));
    for (const [line, reason] of [
      ['sleep 60; sleep 60', /FI_HOOK_HEADERS_COMMAND did not finish in 0.3 s/],
      ['echo hush', /FI_HOOK_HEADERS_COMMAND did not print a JSON object/],
    ]) {
      use(line, { FI_HOOK_TIMEOUT: line.startsWith('sleep') ? 0.3 : 10 });
      const { problems } = await statusOf(machine);
      assert.match(problems.join(), reason);
      assert.doesNotMatch(problems.join() + machine.disk(machine.state), /hush/);
    }
    assert.deepEqual(receiver.requests, []);
    use(command);
    await machine.flush();
    assert.equal(receiver.spans().length, 2);
  });

  test("the environment can neither give the command nor draw a file's headers to its endpoint", async (t) => {
    const { machine, receiver, command, runs } = await commandMachine(t, 200);
    const env = { ...settingsFor('otlp', receiver.url), [COMMAND]: command };
    machine.writeSettings({ [COMMAND]: command });
    assert.match((await statusOf(machine, env)).problems.join(), /ENDPOINT is not set in/);
    fs.rmSync(machine.envFile);
    await statusOf(machine, env);
    assert.deepEqual([runs(), receiver.requests.length], [0, 1]);
  });

  test("install keeps the command from a new endpoint, and saves a user's headers under a policy's", async (t) => {
    const { machine, receiver, runs } = await commandMachine(t, 200);
    const install = async (env) => {
      const { code, stderr } = await machine.run(['install', 'cursor', '--to', 'otlp'], { env });
      assert.equal(code, 0, stderr);
      return [receiver.requests.at(-1).url, receiver.requests.at(-1).headers.authorization, runs()];
    };
    assert.deepEqual(await install({ OTEL_EXPORTER_OTLP_ENDPOINT: `${receiver.url}/new` }), [
      '/new/v1/traces',
      undefined,
      0,
    ]);
    fs.rmSync(machine.envFile);
    writePolicy(withOwnEtc(machine), { FI_HOOK_DESTINATION: 'otlp', OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url });
    assert.deepEqual(await install({ [HEADERS]: 'authorization=mine' }), ['/v1/traces', 'mine', 0]);
    assert.match(readIfThere(machine.envFile), /authorization=mine/);
  });

  test('a policy fixes the endpoint, and leaves the headers to the user or overrules them', async (t) => {
    const { machine, receiver, command } = await commandMachine(t, 200);
    const etc = withOwnEtc(machine);
    const policy = { FI_HOOK_DESTINATION: 'otlp', OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url };
    const sent = async (fixed, own) => {
      writePolicy(etc, { ...policy, ...fixed });
      machine.writeSettings(own);
      const { notes } = await statusOf(machine, { [HEADERS]: 'authorization=a-project' });
      return [receiver.requests.at(-1).headers.authorization, notes.some((note) => /headers overrule/.test(note))];
    };
    const mine = { [HEADERS]: 'authorization=mine' };
    assert.deepEqual(await sent({}, mine), ['mine', false]);
    assert.deepEqual(await sent({}, { [COMMAND]: command }), ['Bearer token-1', false]);
    assert.deepEqual(await sent({ [COMMAND]: command }, mine), ['Bearer token-2', true]);
    const savedForAnother = { ...mine, OTEL_EXPORTER_OTLP_ENDPOINT: `${receiver.url}/other` };
    assert.deepEqual(await sent({}, savedForAnother), [undefined, false]);
  });
});
