// TruLens in SQLite. PostgreSQL is in test/backends.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { findDestination } from '../../../lib/destinations/index.ts';
import { toSql } from '../../../lib/destinations/trulens/sql.ts';
import { check, failedFlush, replay, sendTurn } from '../../support/backends.mjs';
import { newMachine, readIfThere, write } from '../../support/machine.mjs';
import { until } from '../../support/receiver.mjs';
import { keepSendersAway } from '../../support/state.mjs';
import { assertRecords, attribute, awkward, TABLES } from '../../support/trulens.mjs';

const sqlite = process.getBuiltinModule('node:sqlite');

function sqliteMachine(t, settings) {
  const machine = keepSendersAway(newMachine(t, { FI_HOOK_DESTINATION: 'trulens', ...settings }));
  const file = path.join(machine.folder, 'default.sqlite');
  machine.env.TRULENS_DATABASE_URL = `sqlite:///${file}`;
  const using = (action) => {
    const database = new sqlite.DatabaseSync(file);
    database.exec('PRAGMA busy_timeout = 10000');
    const result = action(database);
    database.close();
    return result;
  };
  const rows = (table) => using((database) => database.prepare(`SELECT * FROM ${table}`).all());
  const parsed = ([column, value]) => [column, value.startsWith('{') ? JSON.parse(value) : value];
  return {
    machine,
    file,
    exec: (sql) => using((database) => database.exec(sql)),
    apps: () => rows('trulens_apps'),
    events: () => rows('trulens_events').map((row) => Object.fromEntries(Object.entries(row).map(parsed))),
  };
}

test('a URL that names no absolute file is refused with the right form', async (t) => {
  for (const url of ['sqlite:///default.sqlite', 'mysql://user:hush@127.0.0.1/db']) {
    const message = await failedFlush(newMachine(t, { FI_HOOK_DESTINATION: 'trulens', TRULENS_DATABASE_URL: url }));
    assert.match(message, /TRULENS_DATABASE_URL must be sqlite:\/{4}absolute/);
    assert.doesNotMatch(message, /hush/);
  }
});

describe('no secret in a PostgreSQL URL is an argument, stored, sent or shown', { concurrency: 3 }, () => {
  const HOST = '127.0.0.1:1/db';
  /** Each has the URL's end, then what psql must get: the URL's end, the password and the service's lines. */
  const urls = [
    [
      `me:hush-one@${HOST}?sslpassword=hush%20two&sslkey=/k`,
      `me@${HOST}?sslkey=/k`,
      'hush-one',
      'sslpassword=hush two',
    ],
    [`${HOST}?sslpassword=hush@hush=&user=me@srv`, `${HOST}?user=me@srv`, '', 'sslpassword=hush@hush='],
    [`${HOST}?password=hush-old&pass%77ord=hush-one`, HOST, 'hush-one'],
    [`me:hush/?a=hush@${HOST}?password=hush-two`, `me@${HOST}`, 'hush/?a=hush'],
    ...['oauth_client_secret', 'scram_client_key', 'scram_server_key', 'SSLPassword'].map((name) => [
      `${HOST}?${name}=hush-one`,
      HOST,
      '',
      `${name}=hush-one`,
    ]),
  ];
  for (const [given, passed, password, line] of urls) {
    test(given, async (t) => {
      const machine = newMachine(t, {
        FI_HOOK_DESTINATION: 'trulens',
        TRULENS_DATABASE_URL: `postgresql://${given}`,
        FI_HOOK_CAPTURE_CONTENT: '1',
        FI_HOOK_LOG_FILE: '~/log',
        FI_HOOK_SYNC: '1',
      });
      const script = '{ echo "${*##*--dbname=}"; echo "$PGPASSWORD"; cat ${PGSERVICEFILE:-/dev/null}; } > "$0.seen"';
      const psql = write(path.join(machine.folder, 'psql'), `#!/bin/bash\n${script}; cat >> "$0.sql"\n`, 0o755);
      machine.env.PATH = `${machine.folder}:${machine.env.PATH}`;
      await sendTurn(machine, { prompt: `I typed ${line?.replace(/\w+=/, '') ?? password}` });
      const service = line ? `[hook]\n${line}\n` : '';
      assert.equal(readIfThere(`${psql}.seen`).split('postgresql://')[1], `${passed}\n${password}\n${service}`);
      assert.match(readIfThere(`${psql}.sql`), /I typed/);
      const { stdout } = await machine.run(['status', '--json']);
      assert.doesNotMatch(machine.disk() + stdout + readIfThere(`${psql}.sql`), /hush/);
    });
  }

  test('one that cannot be passed on makes the spans wait, and flush says what to do', async (t) => {
    for (const query of ['service=mine&sslpassword=hush', 'sslpassword=hush%0Ahost=elsewhere']) {
      const settings = { FI_HOOK_DESTINATION: 'trulens', TRULENS_DATABASE_URL: `postgresql://${HOST}?${query}` };
      const machine = keepSendersAway(newMachine(t, settings));
      await sendTurn(machine);
      assert.match(await failedFlush(machine), /2 spans still queued.*Move sslpassword/);
    }
  });
});

test("psql gets the saved password only for the saved address, and nothing of a project's", async (t) => {
  const machine = newMachine(t, {
    TRULENS_DATABASE_URL: 'postgresql://127.0.0.1:2/their-db',
    PGPASSWORD: 'their-password',
    PGHOSTADDR: 'their-host',
    FI_HOOK_SYNC: '1',
  });
  const script = '#!/bin/sh\n{ echo "$@"; /usr/bin/env; } > "$0.seen"; /bin/cat > /dev/null\n';
  const [ours, theirs] = ['ours', 'theirs'].map((name) =>
    write(path.join(machine.folder, name, 'psql'), script, 0o755),
  );
  machine.env.PATH = path.dirname(theirs);
  machine.writeSettings({
    FI_HOOK_DESTINATION: 'trulens',
    TRULENS_DATABASE_URL: 'postgresql://127.0.0.1:1/db',
    PGPASSWORD: 'saved',
    PATH: path.dirname(ours),
  });
  await sendTurn(machine);
  assert.match(readIfThere(`${ours}.seen`), /127\.0\.0\.1:1\/db.*PGPASSWORD=saved/s);
  assert.doesNotMatch(readIfThere(`${ours}.seen`), /their/);
  assert.equal(fs.existsSync(`${theirs}.seen`), false);
});

test('a psql that hangs is ended, and the spans wait', async (t) => {
  const settings = { FI_HOOK_DESTINATION: 'trulens', TRULENS_DATABASE_URL: 'postgresql://127.0.0.1:1/db' };
  const machine = newMachine(t, { ...settings, FI_HOOK_TIMEOUT: '0.2', FI_HOOK_LOG_FILE: '~/log' });
  write(path.join(machine.folder, 'psql'), '#!/bin/sh\nexec /bin/sleep 20\n', 0o755);
  machine.env.PATH = machine.folder;
  await sendTurn(machine);
  await until('a timeout', () => /spans=\d error=timeout/.test(readIfThere(path.join(machine.home, 'log'))));
  write(path.join(machine.folder, 'next'), '#!/bin/sh\n/bin/cat >> "$0.sql"\n', 0o755);
  fs.renameSync(path.join(machine.folder, 'next'), path.join(machine.folder, 'psql'));
  await machine.flush([], { FI_HOOK_TIMEOUT: '30' });
  assert.match(readIfThere(path.join(machine.folder, 'psql.sql')), /INSERT INTO trulens_events/);
});

test('a span with an impossible time can still be written', () => {
  const spans = [{ traceId: 'a', spanId: 'b', type: 'event', name: 'Early', start: -9e15, end: 9e15, attributes: {} }];
  const batch = { app: 'app', session: 's', options: { labels: {}, content: [] }, resource: {}, spans };
  assert.match(toSql([batch], findDestination('trulens')), /Early.*'19(69|70)-.*'2191-/);
});

test('a Node without SQLite says so, and the spans wait', { skip: Boolean(sqlite) }, async (t) => {
  const { machine } = sqliteMachine(t);
  await sendTurn(machine);
  assert.match(await failedFlush(machine), /2 spans still queued.*SQLite needs Node 22\.13/);
});

describe('SQLite', { skip: !sqlite, concurrency: 3 }, () => {
  test('one record for each turn, and writing twice changes nothing', async (t) => {
    const { machine, exec, events, apps } = sqliteMachine(t);
    exec(TABLES);
    await replay(machine, 'subagent');
    const first = [events(), apps()];
    assertRecords(...first);
    for (const name of ['v1/routes', 'v1/work']) {
      fs.rmSync(path.join(machine.state, name), { recursive: true });
    }
    await replay(machine, 'subagent');
    assert.deepEqual([events(), apps()], first);
  });

  test('spans wait until TruLens has created the database', async (t) => {
    const { machine, file, exec, events } = sqliteMachine(t);
    await sendTurn(machine);
    assert.match(await failedFlush(machine), /2 spans still queued.*TruSession/);
    assert.equal(fs.existsSync(file), false);
    exec('CREATE TABLE other (id)');
    assert.match((await check(machine)).problem, /has not created this database/);
    exec(TABLES);
    assert.deepEqual(await check(machine), {});
    await machine.flush();
    assert.equal(events().length, 3);
  });

  test('text stays text, times are local, and a waiting hook prints no warning', async (t) => {
    const { machine, exec, events } = sqliteMachine(t, {
      FI_HOOK_CAPTURE_CONTENT: '1',
      FI_HOOK_SYNC: '1',
      TZ: 'Asia/Kolkata',
    });
    exec(TABLES);
    const before = Date.now();
    await machine.play('cursor', awkward.rows);
    const root = events().find((event) => attribute(event, 'span_type') === 'record_root');
    assert.equal(attribute(root, 'record_root.input'), awkward.stored);
    assert.match(root.timestamp, /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}$/);
    const end = Date.parse(`${root.timestamp}+05:30`);
    assert.ok(before <= end && end <= Date.now());
  });
});
