// Each conversation becomes a run of an External Agent, and each turn a record of that run.
import type { Json } from '../../../adapters/contract.ts';
import { text } from '../../../adapters/values.ts';
import type { Outcome, Shipment } from '../../delivery/contract.ts';
import { encodeJson, otlpSpan, spansOf, STATUS, type OtlpSpan } from '../../delivery/otlp.ts';
import { blocked } from '../../delivery/outcome.ts';
import { encodeSpanStream } from '../../delivery/protobuf.ts';
import { makeFolder, PRIVATE_FILE, readJson, replaceFile } from '../../system/files.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { fs, path } from '../../system/node.ts';
import type { Batch } from '../../trace/span.ts';
import { appOf, isRecordRoot, recordIdOf, runNameOf } from '../trulens/dialect.ts';
import { runSql, SnowError, type SnowTarget } from './snow.ts';
import * as sql from './statements.ts';

/** Several times what one request holds, since a request is repeated before any later one goes. */
const REMEMBERED = 4000;
/** The event table shows an upload only after a while. */
const EVENT_LAG_MS = 30_000;
const NO_SCHEMA =
  'The connection has no database and schema. Set TRULENS_SNOWFLAKE_DATABASE and TRULENS_SNOWFLAKE_SCHEMA.';
const NOT_STARTED =
  'Snowflake has the trace, but did not start its ingestion, which needs CREATE TASK and EXECUTE TASK.';

/** What Snowflake already has. It takes a span as often as it is given one. */
interface Progress {
  version: 1;
  /** With the fingerprints of the versions and runs that exist there. Forgotten after any failure. */
  registered?: sql.Schema & { names: string[] };
  /** Fingerprints of spans. */
  uploaded: string[];
  /** Those whose upload has not answered. */
  inDoubt: string[];
}

/** Those of a record's spans that are in this shipment. */
interface RecordPart {
  id: string;
  run: sql.Run;
  spans: OtlpSpan[];
  hasRoot: boolean;
}

const keyOf = (...parts: unknown[]): string => fingerprint(JSON.stringify(parts));

/** The spans have to name the agent as the statements do. */
function withQuotableNames(batch: Batch): Batch {
  const { app_name: name, app_version: version } = appOf(batch);
  const names = {
    'ai.observability.app_name': sql.quotable(name),
    'ai.observability.app_version': sql.quotable(version),
  };
  return { ...batch, resource: { ...batch.resource, ...names } };
}

function recordsIn({ batches, destination }: Shipment): RecordPart[] {
  const records = new Map<string, RecordPart>();
  for (const batch of batches) {
    const { app_name: agent, app_version: version } = appOf(batch);
    const run = { agent: agent.toUpperCase(), version, name: runNameOf(batch), label: batch.app };
    for (const span of spansOf(batch, destination)) {
      const id = recordIdOf(span, batch);
      const key = JSON.stringify([run, id]);
      const record = records.get(key) ?? { id, run, spans: [], hasRoot: false };
      records.set(key, record);
      const isRoot = isRecordRoot(span, batch);
      record.hasRoot ||= isRoot;
      // As TruLens writes a span for the stage, where Snowflake reads its name from an attribute.
      const encoded = otlpSpan(isRoot ? { ...span, parentSpanId: undefined } : span, batch, destination);
      encoded.attributes.push({ key: 'name', value: { stringValue: encoded.name } });
      record.spans.push({ ...encoded, links: undefined, status: { code: STATUS.unset } });
    }
  }
  return [...records.values()];
}

/** Gives the error of a statement that Snowflake refused, and throws any other. */
function refusalOf(error: unknown): string {
  if (error instanceof SnowError && error.refusal) return error.refusal;
  throw error;
}

class Uploader {
  private readonly progressFile: string;
  private readonly stagedFolder: string;
  private readonly progress: Progress;
  private dumped = false;

  constructor(private readonly shipment: Shipment & { target: SnowTarget }) {
    this.progressFile = path.join(shipment.folder, 'snowflake.json');
    this.stagedFolder = path.join(shipment.folder, 'staged');
    this.progress = { version: 1, uploaded: [], inDoubt: [], ...readJson<Partial<Progress>>(this.progressFile) };
  }

  async send(): Promise<Outcome> {
    const starts: string[] = [];
    try {
      for (const record of recordsIn(this.shipment)) {
        const schema = await this.register(record.run);
        await this.settleDoubt(record, schema);
        await this.upload(record, schema);
        if (record.hasRoot && this.shipment.target.snow?.managesRuns)
          starts.push(sql.startIngestion(record.run, schema));
      }
    } catch (error) {
      if (!(error instanceof SnowError)) throw error;
      this.save({ registered: undefined });
      return { ...error.outcome, ...(this.progress.inDoubt.length > 0 && { afterMs: EVENT_LAG_MS }) };
    } finally {
      // With it goes whatever a killed sender left.
      fs.rmSync(this.stagedFolder, { recursive: true, force: true });
    }
    // Starting twice does no harm.
    const refusal = starts.length > 0 && (await this.run(...starts).then(() => undefined, refusalOf));
    return refusal
      ? { kind: 'delivered', detail: 'uploaded warning=ingestion-not-started', problem: `${NOT_STARTED} ${refusal}` }
      : { kind: 'delivered', detail: 'uploaded' };
  }

  private run(...statements: string[]): Promise<Json[]> {
    return runSql(statements, this.shipment.target, this.shipment.settings);
  }

  private save(changes: Partial<Progress>): void {
    makeFolder(this.shipment.folder);
    replaceFile(this.progressFile, JSON.stringify(Object.assign(this.progress, changes)));
  }

  /** Another machine may have made it since we looked. */
  private async create(statement: string): Promise<void> {
    await this.run(statement).catch((error) => {
      if (!refusalOf(error).includes('already exists')) throw error;
    });
  }

  /** Looks first, since a role that may use an agent need not be allowed to create or alter one. */
  private async registerVersion(run: sql.Run): Promise<sql.Schema> {
    const rows = await this.run(sql.CURRENT_SCHEMA, sql.SHOW_AGENTS);
    const schema = schemaIn(rows);
    const isHere = (row: Json): boolean =>
      (row.database_name ?? schema.database) === schema.database &&
      (row.schema_name ?? schema.schema) === schema.schema;
    if (!rows.some((row) => row.name === run.agent && isHere(row))) await this.create(sql.createAgent(run));
    const versions = await this.run(sql.showVersions(run));
    if (!versions.some(({ name }) => name === run.version)) await this.create(sql.addVersion(run));
    return schema;
  }

  private async register(run: sql.Run): Promise<sql.Schema> {
    const [versionKey, runKey] = [keyOf(run.agent, run.version), keyOf(run)];
    let { registered } = this.progress;
    if (!registered?.names.includes(versionKey)) {
      registered = { ...(await this.registerVersion(run)), names: [...(registered?.names ?? []), versionKey] };
    }
    if (this.shipment.target.snow?.managesRuns && !registered.names.includes(runKey)) {
      await this.create(sql.createRun(run));
      registered.names = [...registered.names, runKey].slice(-REMEMBERED);
    }
    return (this.progress.registered = registered);
  }

  /** Asks the event table about spans in doubt. If we may not look, a second copy is better than none. */
  private async settleDoubt({ id, run, spans }: RecordPart, schema: sql.Schema): Promise<void> {
    const doubted = spans.map(({ spanId }) => keyOf(run, spanId)).filter((key) => this.progress.inDoubt.includes(key));
    if (doubted.length === 0) return;
    const rows = await this.run(sql.storedSpans(run, schema, id)).catch((error) => (refusalOf(error), []));
    const stored = rows.map((row) => keyOf(run, row.span_id));
    this.settle(doubted, stored);
  }

  private settle(keys: string[], arrived: string[]): void {
    const { uploaded, inDoubt } = this.progress;
    this.save({
      uploaded: [...uploaded, ...arrived].slice(-REMEMBERED),
      inDoubt: inDoubt.filter((key) => !keys.includes(key)),
    });
  }

  private async upload({ run, spans }: RecordPart, schema: sql.Schema): Promise<void> {
    const missing = spans.filter(({ spanId }) => !this.progress.uploaded.includes(keyOf(run, spanId)));
    if (missing.length === 0) return;
    const { batches, destination, dump } = this.shipment;
    if (!this.dumped) dump(encodeJson(batches, destination));
    this.dumped = true;
    const file = path.join(this.stagedFolder, `${crypto.randomUUID()}.pb`);
    makeFolder(this.stagedFolder);
    fs.writeFileSync(file, encodeSpanStream(missing), { mode: PRIVATE_FILE });
    const keys = missing.map(({ spanId }) => keyOf(run, spanId));
    this.save({ inDoubt: [...this.progress.inDoubt, ...keys].slice(-REMEMBERED) });
    try {
      await this.run(...sql.upload(run, schema, file));
    } catch (error) {
      if (error instanceof SnowError && error.refusal) this.settle(keys, []);
      throw error;
    }
    this.settle(keys, keys);
  }
}

function schemaIn([row]: Json[]): sql.Schema {
  const [database, schema] = [text(row?.database), text(row?.schema)];
  if (!database || !schema) throw new SnowError(blocked(NO_SCHEMA));
  return { database, schema };
}

export async function sendToExternalAgent(shipment: Shipment): Promise<Outcome> {
  const { target, settings } = shipment;
  const batches = shipment.batches.map(withQuotableNames);
  try {
    if (batches.length === 0) {
      schemaIn(await runSql([sql.CURRENT_SCHEMA], target, settings));
      return { kind: 'delivered', detail: 'connected' };
    }
    return await new Uploader({ ...shipment, batches }).send();
  } catch (error) {
    if (error instanceof SnowError) return error.outcome;
    throw error;
  }
}
