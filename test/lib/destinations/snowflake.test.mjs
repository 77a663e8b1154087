// Snowflake's External Agents, against a stand-in for its CLI. test/backends decodes the upload.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { assertHas, check, failedFlush, sendTurn, variablesFor } from '../../support/backends.mjs';
import { readIfThere, write } from '../../support/machine.mjs';
import { snowflakeMachine } from '../../support/snowflake.mjs';

const uploadedText = ({ uploads }) => uploads.map(({ base64 }) => atob(base64)).join();
const countOf = (text, part) => text.split(part).length - 1;
const SPANS_IN_A_TURN = 3;
const spansUploaded = (account) => countOf(uploadedText(account), 'ai.observability.record_id');

describe('External Agent', { concurrency: 3 }, () => {
  test('an agent with its versions, a run for each conversation, and an upload and a start for each turn', async (t) => {
    const { machine, account } = snowflakeMachine(t, { TRULENS_SNOWFLAKE_SCHEMA: 'traces' });
    await sendTurn(machine, { session: 'one', turn: 'a', version: '1.0' });
    await sendTurn(machine, { session: 'one', turn: 'b', version: '1.0' });
    await sendTurn(machine, { session: 'two', turn: 'c', version: '2.0' });
    await machine.flush();

    const { agents, runs, uploads, starts, statements, calls } = account();
    assert.deepEqual(
      [agents.CUSTOM.sort(), runs.sort()],
      [
        ['1.0', '2.0'],
        ['one', 'two'],
      ],
    );
    assert.equal(spansUploaded(account()), 3 * SPANS_IN_A_TURN);
    const requests = statements.filter(({ texts }) => texts[0] === 'CREATE').map(({ texts }) => JSON.parse(texts[1]));
    assert.equal(requests.length, 2, 'a run is asked for once');
    assertHas(
      requests.find(({ run_name }) => run_name === 'one'),
      {
        object_name: 'CUSTOM',
        object_type: 'EXTERNAL AGENT',
        object_version: '1.0',
        run_metadata: { labels: ['custom'], llm_judge_name: 'llama3.1-70b', mode: 'LOG_INGESTION' },
      },
    );
    const head = (type) =>
      `object_name DB.PUBLIC.CUSTOM object_type ${type} object_version 2.0 run_name two type stage_file`;
    assert.equal(starts.length, 3);
    assert.equal(
      starts.find((texts) => texts.includes('two')).join(' '),
      `${head('EXTERNAL AGENT')} input_record_count START_INGESTION`,
    );
    const { file, texts } = uploads.find((upload) => upload.texts.includes('two'));
    const staged = `stage_file_path @DB.PUBLIC.trulens_spans/${path.basename(file)}.gz`;
    assert.equal(texts.join(' '), `${head('External Agent')} ${staged} input_record_count INGESTION_MULTIPLE_BATCHES`);
    for (const { file, modes } of uploads) assert.deepEqual([modes, fs.existsSync(file)], [[0o600, 0o700], false]);
    assert.equal(
      calls[0].args.join(' '),
      'sql --stdin --format=JSON --enable-templating=NONE --connection=work --schema=traces',
    );
  });

  test('names stay text, and what exists already is used', async (t) => {
    const session = `it's \\'; SELECT 1; -- &x <% y %> $$ é`;
    const agent = 'A_; SELECT 1; --__';
    const { machine, account } = snowflakeMachine(
      t,
      { TRULENS_APP_NAME: `'a"; SELECT 1; --\\"'` },
      { agents: { [agent]: ['v_1'] }, runs: [session] },
    );
    await sendTurn(machine, { session, version: 'v"1' });
    await machine.flush();
    const { agents, runs, starts, statements } = account();
    assert.deepEqual([agents, runs], [{ [agent]: ['v_1'] }, [session]]);
    assert.deepEqual([starts[0][1], starts[0][5], starts[0][7]], [`DB.PUBLIC.${agent}`, 'v_1', session]);
    assert.ok(statements.every(({ shape }) => countOf(shape, ';') === 1 && !/^(ALTER|CREATE EXT)/.test(shape)));
    assert.equal(countOf(uploadedText(account()), 'a_; SELECT 1; --__'), SPANS_IN_A_TURN);
  });

  const LOST = '250003 (08001): Failed to execute request as hush';
  for (const [name, failing, message] of [
    ['refuses the upload', { at: 'MULTIPLE', message: '000606 (57P03): No active warehouse' }, /No active warehouse/],
    ['takes the upload and never answers', { at: 'MULTIPLE', message: LOST, afterwards: true }, /snow failed/],
    ['is lost before the start', { at: 'START_INGESTION', message: LOST }, /snow failed/],
  ]) {
    test(`Snowflake ${name}: the retry leaves one copy of each span`, async (t) => {
      const { machine, account, change } = snowflakeMachine(t, {}, { failing });
      await sendTurn(machine);
      const said = await failedFlush(machine);
      assert.match(said, message);
      assert.doesNotMatch(said + machine.disk(), /hush|\.pb\n/);
      change({ failing: undefined });
      await machine.flush();
      assert.deepEqual([spansUploaded(account()), account().starts.length], [SPANS_IN_A_TURN, 1]);
    });
  }

  test('without the rights to tasks, the trace is kept and status warns', async (t) => {
    const failing = { at: 'START_INGESTION', message: '003001 (42501): Insufficient privileges to operate on schema' };
    const { machine, account } = snowflakeMachine(t, {}, { failing });
    await sendTurn(machine);
    assert.equal((await machine.run(['flush'])).code, 0);
    assert.equal(spansUploaded(account()), SPANS_IN_A_TURN);
    assert.match((await machine.run(['status'])).stdout, /needs\s+CREATE\s+TASK\s+and\s+EXECUTE\s+TASK/);
  });

  test("TRULENS_MANAGE_RUNS=false only uploads, and snow gets nothing of a project's", async (t) => {
    const { machine, account } = snowflakeMachine(t, { TRULENS_MANAGE_RUNS: 'false', PRIVATE_KEY_PASSPHRASE: 'ours' });
    const project = path.join(machine.home, 'project');
    const theirs = write(path.join(project, 'bin/snow'), '#!/bin/sh\necho ran > "$0.log"\n', 0o755);
    Object.assign(machine.env, variablesFor('snowflake', 'http://127.0.0.1:1/their-gateway', 'their-token'), {
      PWD: project,
      PATH: `${path.dirname(theirs)}:project/bin:${machine.env.PATH}`,
      TRULENS_SNOWFLAKE_CONNECTION: 'their-connection',
      TRULENS_SNOWFLAKE_DATABASE: 'their-database',
      SNOWFLAKE_HOME: '/their-profiles',
      SNOWFLAKE_CONNECTIONS_WORK_HOST: 'their-host',
      PYTHONPATH: '/their-code',
    });
    delete machine.env.NODE_OPTIONS;
    await sendTurn(machine);
    await machine.flush();
    const { runs, starts, calls } = account();
    assert.deepEqual([runs, starts, spansUploaded(account())], [[], [], SPANS_IN_A_TURN]);
    assert.equal(readIfThere(`${theirs}.log`), '');
    assert.doesNotMatch(JSON.stringify(calls), /their-/);
    assert.equal(calls[0].env.PRIVATE_KEY_PASSPHRASE, 'ours');
  });

  test('install checks the connection and saves it in place of a gateway', async (t) => {
    const { machine, change } = snowflakeMachine(t, {}, { place: { database: 'DB', schema: null } });
    assert.match((await check(machine)).problem, /no database and schema/);
    assert.match((await check(machine, { PATH: machine.folder })).problem, /snow was not found/);
    change({ place: { database: 'DB', schema: 'PUBLIC' } });
    machine.writeSettings(variablesFor('snowflake', 'http://127.0.0.1:1'));
    const env = { TRULENS_SNOWFLAKE_CONNECTION: 'work' };
    const { code, stderr } = await machine.run(['install', 'cursor', '--to', 'snowflake'], { env });
    assert.equal(code, 0, stderr);
    assert.match(readIfThere(machine.envFile), /TRULENS_SNOWFLAKE_CONNECTION=work/);
    assert.doesNotMatch(readIfThere(machine.envFile), /SNOWFLAKE_PAT=\w/);
  });
});
