import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { check, failedFlush, replay } from '../support/backends.mjs';
import { newMachine, write } from '../support/machine.mjs';
import { until } from '../support/receiver.mjs';
import { assertRecords, attribute, awkward, TABLES } from '../support/trulens.mjs';
import { postgresBin, scratchFolder, startServer } from './programs.mjs';

const PASSWORD = "p@ss:w/rd'?";
const urlOf = (database, password = PASSWORD) =>
  `postgresql+psycopg2://ada:${encodeURIComponent(password)}@127.0.0.1:5544/${database}`;
let server, client;

function query(database, sql) {
  const env = { PATH: process.env.PATH, PGPASSWORD: PASSWORD, PGCLIENTENCODING: 'UTF8' };
  return execFileSync('psql', ['-XAtq', '-h127.0.0.1', '-p5544', '-Uada', database, '-c', sql], { env }).toString();
}
const rows = (database, table) => JSON.parse(query(database, `SELECT json_agg(t ORDER BY t::text) FROM ${table} t`));

before(async () => {
  const cwd = scratchFolder();
  // PostgreSQL does not run as root.
  const owner = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  fs.chownSync(cwd, owner.uid ?? -1, owner.gid ?? -1);
  write(path.join(cwd, 'password'), PASSWORD, 0o644);
  const init = ['-Ddata', '-Uada', '--pwfile=password', '-Ascram-sha-256', '-EUTF8', '--no-sync'];
  execFileSync(path.join(postgresBin(), 'initdb'), init, { cwd, ...owner });
  // One certificate serves both sides. The client's copy of its key is encrypted.
  const openssl = (...args) => execFileSync('openssl', args, { cwd, ...owner, stdio: 'ignore' });
  openssl('req', '-x509', '-nodes', '-subj', '/CN=ada', '-keyout', 'data/server.key', '-out', 'data/server.crt');
  const encrypt = ['pkey', '-in', path.join(cwd, 'data/server.key'), '-aes256', '-passout', `pass:${PASSWORD}`];
  client = { certificate: path.join(cwd, 'data/server.crt'), key: execFileSync('openssl', encrypt) };
  // The old meaning of a backslash, which our literals must not depend on.
  const args = ['-Ddata', '-p5544', '-h127.0.0.1', '-k', cwd, '-cssl=on', '-cstandard_conforming_strings=off'];
  server = startServer(path.join(postgresBin(), 'postgres'), args, { cwd, ...owner });
  await until('PostgreSQL', () => server.output.includes('ready to accept'));
});
after(() => server.stop('SIGQUIT'));

function machineWith(t, database, settings) {
  query('postgres', `CREATE DATABASE ${database}`);
  return newMachine(t, { FI_HOOK_DESTINATION: 'trulens', TRULENS_DATABASE_URL: urlOf(database), ...settings });
}

test('one record for each turn, and writing twice changes nothing', async (t) => {
  const machine = machineWith(t, 'twice');
  query('twice', TABLES);
  const tables = () => [rows('twice', 'trulens_events'), rows('twice', 'trulens_apps')];
  await replay(machine, 'subagent');
  const first = tables();
  assertRecords(...first);
  await machine.stopSenders();
  for (const name of ['v1/routes', 'v1/work']) {
    fs.rmSync(path.join(machine.state, name), { recursive: true });
  }
  await replay(machine, 'subagent');
  assert.deepEqual(tables(), first);
});

test('spans wait for the right password and for the tables, and text stays text', async (t) => {
  const machine = machineWith(t, 'waits', { FI_HOOK_CAPTURE_CONTENT: '1', PGHOSTADDR: '127.0.0.9' });
  const wrong = { TRULENS_DATABASE_URL: urlOf('waits', 'mistyped') };
  await machine.play('cursor', awkward.rows, wrong);
  assert.match(await failedFlush(machine, [], wrong), /2 spans still queued.*password authentication failed/);
  assert.match(await failedFlush(machine), /2 spans still queued.*TruSession/);
  assert.match((await check(machine, { PATH: machine.home })).problem, /psql was not found/);
  query('waits', TABLES);
  assert.deepEqual(await check(machine), {});
  await machine.flush();

  const root = rows('waits', 'trulens_events').find((event) => attribute(event, 'span_type') === 'record_root');
  assert.equal(attribute(root, 'record_root.input'), awkward.stored);
  const lookInside = `SELECT count(record_attributes ->> 'ai.observability.record_id') FROM trulens_events`;
  assert.equal(query('waits', lookInside), '3\n');
  assert.doesNotMatch(machine.disk(), /mistyped|p@ss|p%40ss/);
});

test('sslpassword opens an encrypted client key, and is not stored', async (t) => {
  const machine = machineWith(t, 'tls');
  query('tls', TABLES);
  const key = write(path.join(machine.folder, 'client.key'), client.key);
  const withPassword = (password) => ({
    TRULENS_DATABASE_URL: `${urlOf('tls')}?sslmode=require&sslcert=${client.certificate}&sslkey=${key}&sslpassword=${encodeURIComponent(password)}`,
  });
  await machine.play('cursor', awkward.rows, withPassword('mistyped'));
  assert.match(await failedFlush(machine, [], withPassword('mistyped')), /2 spans still queued.*private key/);
  await machine.flush([], withPassword(PASSWORD));
  assert.equal(rows('tls', 'trulens_events').length, 3);
  assert.doesNotMatch(machine.disk(), /mistyped|p@ss|p%40ss/);
});
