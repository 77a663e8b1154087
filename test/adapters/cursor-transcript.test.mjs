// Cursor's transcript, which is opened only with FI_HOOK_TRANSCRIPTS=all.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorSession, storeHooks } from '../support/cursor.mjs';
import { tracedMachine, write } from '../support/machine.mjs';
import { assertSentOnce, assertTrees, parentOf, recording, recordingFile } from '../support/traces.mjs';

const ALL = { FI_HOOK_TRANSCRIPTS: 'all', FI_HOOK_CAPTURE_CONTENT: 'responses,tool-input' };
const fileIn = ({ home }, name = 'chat.jsonl') => path.join(home, '.cursor/projects/shop/agent-transcripts/chat', name);
const message = (role, ...content) => `${JSON.stringify({ role, message: { content } })}\n`;
const asked = (prompt) => message('user', { type: 'text', text: `<user_query>\n${prompt}\n</user_query>` });
const said = (text, ...uses) => message('assistant', { type: 'text', text }, ...uses);
const ENDED = '{"type":"turn_ended","status":"success"}\n';

async function repliesAfter({ machine, receiver }, env) {
  await machine.flush([], env);
  assertSentOnce(receiver.received());
  assertTrees(receiver.spans());
  return receiver
    .spans('llm')
    .filter(({ name }) => name === 'Agent response')
    .sort((a, b) => a.start - b.start || a.end - b.end);
}

async function playBasic(t, settings) {
  const traced = await tracedMachine(t, settings);
  const transcript_path = write(
    fileIn(traced.machine),
    fs.readFileSync(recordingFile('cursor', 'basic.transcript.jsonl')),
  );
  // The hooks are played back to back, so the recorded durations would overlap.
  const rows = recording('cursor', 'basic').rows.map(({ event, payload }) => ({
    event,
    payload: { ...payload, transcript_path, duration: 1 },
  }));
  await storeHooks(traced.machine, rows);
  return { ...traced, replies: await repliesAfter(traced) };
}

describe("Cursor's transcript", { concurrency: true }, () => {
  test('gives a span for each message, between its calls, with the tokens on the last', async (t) => {
    const { replies, receiver } = await playBasic(t, ALL);
    const outputs = replies.map(({ attributes }) => attributes['output.value']);
    const expected = [/Looking for the cart module\.[^]*Glob/, /Read/, /StrReplace/, /npm test/, /six tests pass/];
    assert.equal(outputs.length, expected.length);
    for (const [index, pattern] of expected.entries()) assert.match(outputs[index], pattern);
    assert.doesNotMatch(outputs.join(), /item\.price|REDACTED/);
    const counted = replies.map(({ attributes }) => 'gen_ai.usage.input_tokens' in attributes);
    assert.deepEqual(counted, [false, false, false, false, true]);
    const shell = receiver.spans('tool').find(({ name }) => name === 'Shell');
    assert.deepEqual([replies[3].end, replies[4].start], [shell.start, shell.end]);
    assert.ok(receiver.spans('turn')[0].attributes['cursor.usage.input_tokens'] > 0);
  });

  test('is not opened by default', async (t) => {
    const { replies, machine } = await playBasic(t, { ...ALL, FI_HOOK_TRANSCRIPTS: '1' });
    assert.equal(replies.length, 1);
    assert.doesNotMatch(machine.disk(machine.state), /agent-transcripts/);
  });

  test("may lag the stop, gives a subagent's messages, and nothing of turns that had no hook", async (t) => {
    const traced = await tracedMachine(t, ALL);
    const { machine } = traced;
    const file = write(fileIn(machine), asked('Private') + said('untraced') + ENDED + asked('Go'));
    write(fileIn(machine, 'subagents/child.jsonl'), asked('Look') + said('child') + ENDED);
    const chat = cursorSession('chat', { transcript_path: file });
    const subagent = { subagent_id: 's', task: 'Look', child_conversation_id: 'child', status: 'completed' };
    const hooks = ['subagentStart', 'subagentStop'].map((event) => chat.row(event, 'one', subagent));
    await storeHooks(machine, [chat.prompt('one', 'Go'), ...hooks, chat.stop('one')]);
    const stoppedAt = Math.ceil(Math.max(...machine.disk(machine.state).match(/(?<="at":)[\d.]+/g)));
    const rest =
      said('first', { type: 'tool_use', name: 'Task', input: { prompt: 'Look' } }) +
      said('last', { type: 'tool_use', name: 'edit_file', input: { code_edit: 'a body' } }) +
      ENDED;
    // The clock stands just after the stop until the transcript has been read once without its last turn.
    const lagging = `const fs = require('node:fs');
      const [{ now }, { openSync }] = [Date, fs];
      let looks = 0;
      Date.now = () => (looks < 2 ? ${stoppedAt} + 1000 : now());
      fs.openSync = (file, ...more) => {
        if (String(file).endsWith('/chat.jsonl') && ++looks === 2) fs.appendFileSync(file, ${JSON.stringify(rest)});
        return openSync(file, ...more);
      };`;
    const replies = await repliesAfter(traced, machine.preload('lagging', lagging));
    const spans = traced.receiver.spans();
    assert.deepEqual(
      replies.map((reply) => [/\w+/.exec(reply.attributes['output.value'])[0], parentOf(spans, reply).scope]),
      [
        ['first', 'turn'],
        ['child', 'subagent'],
        ['last', 'turn'],
      ],
    );
    assert.doesNotMatch(JSON.stringify(spans), /untraced|Look|a body/);
  });
});
