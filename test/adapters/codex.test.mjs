import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import codex from '../../adapters/codex/index.ts';
import { filesIn, newMachine, tracedMachine, write } from '../support/machine.mjs';
import { installedBy, loadRecording, playRecording } from '../support/playback.mjs';
import { until } from '../support/receiver.mjs';
import { replayed, testRecordings, traceRecording, valuesOf } from '../support/recorded.mjs';
import { importedSpans, savedSession } from '../support/sessions.mjs';
import { ofScope, parentOf } from '../support/traces.mjs';

const APP = 'codex';
const CONTENT = { FI_HOOK_CAPTURE_CONTENT: '1' };

testRecordings(codex);

describe('Codex', { concurrency: 3 }, () => {
  test('a model call runs from its input to its record, and with content has its reply and calls', async (t) => {
    const [first, second] = ofScope(await replayed(t, APP, 'basic', CONTENT), 'llm');
    assert.deepEqual(
      [first, second].map(({ start, end }) => Math.round(end - start)),
      [564 - 451, 852 - 782],
    );
    assert.equal(first.resource['coding_agent.app.entrypoint'], 'codex_exec');
    assert.match(first.attributes['output.value'], /^Looking around\.\s+.*"name":"exec".*ls/);
    assert.doesNotMatch(second.attributes['output.value'], /Looking/);
  });

  test('a command has its exit code, and an API error its type', async (t) => {
    const tools = ofScope(await replayed(t, APP, 'failing-tool'), 'tool');
    assert.deepEqual(valuesOf(tools, 'process.exit.code'), [3, undefined, 0]);
    const [{ attributes }] = ofScope(await replayed(t, APP, 'rate-limit'), 'turn');
    assert.deepEqual(
      [attributes['error.type'], attributes['codex.api_error.status']],
      ['response_too_many_failed_attempts', 429],
    );
  });

  test('an API error, which fires no hook, ends its turn without another prompt', async (t) => {
    const { machine, receiver } = await tracedMachine(t);
    const select = (row) => installedBy(codex)(row) && row.event !== 'SessionEnd';
    await playRecording(machine, loadRecording(APP, 'api-error'), { select });
    await until('the failed turn', () => receiver.spans('turn').some(({ failed }) => failed));
  });

  test('a patch that failed in a script is one span, also when its hook is stored last', async (t) => {
    let held;
    const prepare = (machine) => ({
      async deliver({ event, payload }, input) {
        if (payload.tool_name !== 'apply_patch') return machine.hook(APP, event, input);
        held = Object.assign(machine.run([APP, event], { input: null }), { input });
      },
      async done() {
        await until(
          'the other hooks to be taken in',
          () => !filesIn(machine.state).some((file) => file.includes('/inbox/')),
        );
        held.child.stdin.end(held.input);
        await held;
      },
    });
    const { spans } = await traceRecording(t, loadRecording(APP, 'failing-tool'), {
      select: installedBy(codex),
      prepare,
    });
    assert.deepEqual(
      spans.filter(({ name }) => name === 'apply_patch').map(({ failed }) => failed),
      [true],
    );
  });

  test('the wait for approval is an attribute, and no part of the span', async (t) => {
    const tools = ofScope(await replayed(t, APP, 'permission-prompt'), 'tool');
    const [approved, refused] = valuesOf(tools, 'coding_agent.tool.approval_wait_ms');
    assert.ok(
      Math.abs(approved - (3122 - 198)) < 100 && Math.abs(refused - (9371 - 7107)) < 100,
      `${[approved, refused]}`,
    );
    assert.ok(tools.every(({ start, end }) => end - start < 1));
  });

  test('skills are named, whether read or typed', async (t) => {
    assert.deepEqual(valuesOf(ofScope(await replayed(t, APP, 'skill'), 'turn'), 'coding_agent.skills'), [
      ['greet'],
      ['greet'],
    ]);
  });

  test('compaction is one event of its turn', async (t) => {
    const spans = await replayed(t, APP, 'compaction');
    assert.deepEqual(
      ofScope(spans, 'event').map((span) => [span.attributes['codex.compaction.trigger'], parentOf(spans, span).scope]),
      [['auto', 'turn']],
    );
  });

  test('the call after a compaction has the summary as its input, which counts as a reply', async (t) => {
    const { files } = savedSession(APP, 'compaction');
    const [[file, rows]] = Object.entries(files);
    files[file] = rows.replace('"message":"[shortened]"', '"message":"One was printed."');
    const inputsWith = async (kinds) =>
      valuesOf(ofScope(await importedSpans(t, files, { FI_HOOK_CAPTURE_CONTENT: kinds }), 'llm'), 'input.value');
    assert.deepEqual(await inputsWith('responses'), [undefined, undefined, 'One was printed.', undefined]);
    assert.deepEqual(await inputsWith('prompts'), ['Fill the context.', undefined, undefined, undefined]);
  });

  for (const [stored, shown] of [
    ['Count the peas.', /^Count the peas\.$/],
    ['gAAAAABpeas', /^Message Type: NEW_TASK\n[^]*Payload:\s*$/],
  ]) {
    test(`a subagent's first call has its task as input, if that can be read: ${stored}`, async (t) => {
      const { files } = savedSession(APP, 'subagent');
      for (const file in files) files[file] = files[file].replaceAll('Inspect notes.txt and report.', stored);
      const spans = await importedSpans(t, files);
      const [subagent] = ofScope(spans, 'subagent');
      const first = ofScope(spans, 'llm').find((span) => parentOf(spans, span) === subagent);
      for (const input of valuesOf([subagent, first], 'input.value')) assert.match(input, shown);
    });
  }

  test('under a list of folders only the transcript gives a command its content, as hooks lack its folder', async (t) => {
    const inputsWith = async (settings) => {
      const spans = await replayed(t, APP, 'basic', { ...CONTENT, FI_HOOK_EXCLUDE_PATHS: '/client', ...settings });
      const commands = spans.filter(({ name }) => name === 'Bash');
      return [valuesOf(commands, 'input.value'), valuesOf(commands, 'output.value')].flat().filter(Boolean);
    };
    const all = ['{"command":"ls"}', '{"command":"cat notes.txt"}', 'notes.txt\n', 'hello world\n'];
    assert.deepEqual(await inputsWith({}), all);
    assert.deepEqual(await inputsWith({ FI_HOOK_TRANSCRIPTS: '0' }), []);
    assert.deepEqual(await inputsWith({ FI_HOOK_TRANSCRIPTS: '0', FI_HOOK_EXCLUDE_PATHS: '' }), all);
  });

  for (const [kinds, isShown] of [
    ['prompts,responses,tool-input,tool-output', false],
    ['files', true],
  ]) {
    test(`patches, also in errors and scripts, with ${kinds}`, async (t) => {
      for (const scenario of ['basic', 'basic-direct', 'failing-tool', 'failing-tool-direct']) {
        const spans = await replayed(t, APP, scenario, { FI_HOOK_CAPTURE_CONTENT: kinds });
        assert.equal(/goodbye|no such text/.test(JSON.stringify(spans)), isShown, scenario);
      }
    });
  }

  test('status follows the trust in config.toml, which install never writes', async (t) => {
    const machine = newMachine(t);
    const folder = (machine.env.CODEX_HOME = path.join(machine.home, 'work'));
    assert.match((await machine.run(['install', APP])).stdout, /until you trust them/);
    assert.deepEqual(fs.readdirSync(folder), ['hooks.json']);

    const file = path.join(folder, 'hooks.json');
    const trust = Object.entries(JSON.parse(fs.readFileSync(file, 'utf8')).hooks)
      .map(([event, [{ hooks, matcher }]]) => {
        const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
        const { command, timeout } = hooks[0];
        const hashed = JSON.stringify({
          event_name: name,
          hooks: [{ async: false, command, timeout, type: 'command' }],
          matcher,
        });
        return `[hooks.state."${file}:${name}:0:0"]\ntrusted_hash = "sha256:${createHash('sha256').update(hashed).digest('hex')}"\n`;
      })
      .join('\n');
    for (const [toml, problem] of [
      ['', /not trusted/],
      [trust, undefined],
      [`\ufeff${trust.replaceAll('"', "'").replaceAll('\n', '\r\n')}`, undefined],
      [trust.replace(/^/gm, '# '), /not trusted/],
      [trust.replace('sha256:', 'sha256:0'), /skips them: UserPromptSubmit\./],
      [`${trust}enabled = false\n`, /skips them: SessionEnd\./],
      [`[features]\nhooks = false\n${trust}`, /feature is off/],
    ]) {
      write(path.join(folder, 'config.toml'), toml);
      const { stdout } = await machine.run(['status']);
      if (problem) assert.match(stdout, problem);
      else assert.doesNotMatch(stdout, /not trusted|feature is off/);
    }
  });
});

test('a command that only mentions a rejected patch is no failed patch', async (t) => {
  const [[file, rows]] = Object.entries(savedSession(APP, 'failing-tool').files);
  const reworded = rows.replaceAll('echo fine', 'grep apply_patch log').replaceAll(/\bfine(?=\\+n)/g, 'patch rejected');
  assert.match(reworded, /custom_tool_call_output.*patch rejected/);
  const spans = await importedSpans(t, { [file]: reworded });
  assert.equal(spans.filter(({ name, failed }) => name === 'apply_patch' && failed).length, 1);
});
