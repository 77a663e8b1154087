// Writes to a TruLens database. Its tables are left for TruLens to create, so that its migrations keep working.
import type { Outcome, Shipment } from '../../delivery/contract.ts';
import { encodeJson } from '../../delivery/otlp.ts';
import { blocked } from '../../delivery/outcome.ts';
import { makeFolder, PRIVATE_FILE } from '../../system/files.ts';
import { errorCode, errorMessage, fs, IS_WINDOWS, path } from '../../system/node.ts';
import { runProgram } from '../program.ts';
import type { PostgresTarget } from './index.ts';
import { toSql } from './sql.ts';

const WRITTEN: Outcome = { kind: 'delivered', detail: 'stored' };
const NOT_CREATED =
  'TruLens has not created this database yet. In Python, run: ' +
  "from trulens.core import TruSession; TruSession(database_url='<your TRULENS_DATABASE_URL>')";
/** Short, because SQLite holds up the whole process while it waits. */
const BUSY_MS = 2000;

function writeSqlite(file: string, sql: string): Outcome {
  // Node 22 warns that the module is experimental, and a hook must keep stderr empty.
  process.removeAllListeners('warning');
  const sqlite = process.getBuiltinModule('node:sqlite');
  if (!sqlite) return blocked(`SQLite needs Node 22.13 or later, and this is ${process.version}. Use a newer Node.`);
  if (!fs.existsSync(file)) return blocked(NOT_CREATED);
  let database;
  try {
    database = new sqlite.DatabaseSync(file);
    database.exec(`PRAGMA busy_timeout = ${BUSY_MS};\n${sql}`);
    return WRITTEN;
  } catch (error) {
    const { errstr = errorCode(error) } = error as { errstr?: string };
    if (errorMessage(error).startsWith('no such table')) return blocked(NOT_CREATED);
    if (errstr?.includes('locked')) return { kind: 'retry', detail: 'error=database-locked' };
    return blocked(`SQLite cannot write to this file (${errstr}). Check TRULENS_DATABASE_URL.`);
  } finally {
    database?.close();
  }
}

function psqlOutcome(stderr: string): Outcome {
  const [, state] = /^[^\n]*: {2}([\dA-Z]{5})$/m.exec(stderr) ?? [];
  if (state === '42P01') return blocked(NOT_CREATED);
  // Classes 22 and 54: a value that the database cannot hold.
  if (state && /^(22|54)/.test(state)) return { kind: 'refused', detail: `sqlstate=${state}` };
  if (state) return blocked(`PostgreSQL refused the write (SQLSTATE ${state}). Check the user's rights on the tables.`);
  // Without a state it never connected, and its message quotes no data.
  return blocked(`${stderr.split('\n')[0]?.slice(0, 200)}. Check TRULENS_DATABASE_URL.`);
}

/** An open file that has lost its name before anything is in it, so nothing stays behind after a kill. */
function namelessFile(folder: string, text: string): number {
  const file = path.join(folder, `${crypto.randomUUID()}.tmp`);
  makeFolder(folder);
  const descriptor = fs.openSync(file, 'wx+', PRIVATE_FILE);
  fs.unlinkSync(file);
  fs.writeSync(descriptor, text, 0);
  return descriptor;
}

async function writePostgres(
  { target, settings }: Shipment & { target: PostgresTarget },
  sql: string,
): Promise<Outcome> {
  const flags = ['--no-psqlrc', '--no-password', '--quiet', '--set=ON_ERROR_STOP=1', '--set=VERBOSITY=sqlstate'];
  const env = { PATH: target.programPath, PGPASSWORD: target.password, PGCLIENTENCODING: 'UTF8' };
  // libpq has no variable for these. It takes them from a service file, of which it uses only one.
  const lines = Object.entries(target.secretParameters ?? {}).map((pair) => pair.join('='));
  if (lines[0] && (IS_WINDOWS || /[?&]service=/.test(target.endpoint) || /[\r\n]/.test(lines.join()))) {
    return blocked('Move sslpassword and the like from TRULENS_DATABASE_URL to a service in pg_service.conf.');
  }
  const service = lines[0] ? [namelessFile(settings.stateFolder, ['[hook]', ...lines, ''].join('\n'))] : [];
  const running = runProgram(
    {
      program: 'psql',
      args: [...flags, `--dbname=${target.endpoint}`],
      // The literals count on a backslash being an ordinary character.
      input: `SET standard_conforming_strings = on;\n${sql}\n`,
      env: lines[0] ? { ...env, PGSERVICE: 'hook', PGSERVICEFILE: '/dev/fd/3' } : env,
      timeoutMs: settings.timeoutMs,
      descriptors: service,
    },
    settings,
  );
  service.forEach((descriptor) => fs.closeSync(descriptor));
  const exit = await running;
  return 'kind' in exit ? exit : exit.code === 0 ? WRITTEN : psqlOutcome(exit.stderr);
}

export async function writeToDatabase(shipment: Shipment): Promise<Outcome> {
  const { batches, destination, target, dump } = shipment;
  const sql = toSql(batches, destination);
  const isPostgres = target.endpoint.startsWith('postgresql://');
  const outcome = isPostgres ? await writePostgres(shipment, sql) : writeSqlite(target.endpoint, sql);
  if (outcome.kind !== 'retry') dump(encodeJson(batches, destination));
  return outcome;
}
