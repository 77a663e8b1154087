// The statements with which TruLens's connector feeds AI Observability.
import { literal } from './snow.ts';

export interface Schema {
  database: string;
  schema: string;
}

/** A run of one version of an External Agent. */
export interface Run {
  agent: string;
  version: string;
  name: string;
  /** The coding agent. */
  label: string;
}

const STAGE = 'trulens_spans';
const AGENT_TYPE = 'EXTERNAL AGENT';

/** A name that is safe between double quotes. The CLI and the server disagree on a backslash there. */
export const quotable = (name: string): string => name.replace(/["\\\p{Cc}]/gu, '_');

export const CURRENT_SCHEMA = 'SELECT CURRENT_DATABASE() AS "database", CURRENT_SCHEMA() AS "schema"';
export const SHOW_AGENTS = 'SHOW EXTERNAL AGENTS';
export const createAgent = ({ agent, version }: Run): string =>
  `CREATE EXTERNAL AGENT "${agent}" WITH VERSION "${version}"`;
export const showVersions = ({ agent }: Run): string => `SHOW VERSIONS IN EXTERNAL AGENT "${agent}"`;
export const addVersion = ({ agent, version }: Run): string =>
  `ALTER EXTERNAL AGENT IF EXISTS "${agent}" ADD VERSION "${version}"`;

export function createRun({ agent, version, name, label }: Run): string {
  const columns = { input_id: 'input_id', 'record_root.input': 'input', 'record_root.output': 'output' };
  const request = {
    object_name: agent,
    object_type: AGENT_TYPE,
    object_version: version,
    run_name: name,
    description: `${label} conversation`,
    // The judge is TruLens's default. It is used only if someone asks for metrics.
    run_metadata: { labels: [label], llm_judge_name: 'llama3.1-70b', mode: 'LOG_INGESTION' },
    source_info: { name: 'client_hooks', column_spec: columns, source_type: 'DATAFRAME' },
  };
  return `SELECT SYSTEM$AIML_RUN_OPERATION('CREATE', ${literal(JSON.stringify(request))})`;
}

function objectOf(fields: Record<string, string | number>): string {
  const items = Object.entries(fields).flat();
  return `OBJECT_CONSTRUCT(${items.map((item) => (typeof item === 'string' ? literal(item) : item)).join(', ')})`;
}

function executeRun(run: Run, { database, schema }: Schema, phase: string, type: string, file?: string): string {
  const parameters = [
    objectOf({ object_name: `${database}.${schema}.${run.agent}`, object_type: type, object_version: run.version }),
    objectOf({ run_name: run.name }),
    objectOf({
      type: 'stage_file',
      ...(file && { stage_file_path: `@${database}.${schema}.${STAGE}/${file}.gz` }),
      input_record_count: 1,
    }),
    'ARRAY_CONSTRUCT()',
    `ARRAY_CONSTRUCT('${phase}')`,
  ];
  return `CALL SYSTEM$EXECUTE_AI_OBSERVABILITY_RUN(${parameters.join(', ')})`;
}

/** These belong in one session, since the stage ends with it. `PUT` compresses the file. */
export function upload(run: Run, schema: Schema, file: string): string[] {
  const portable = file.replaceAll('\\', '/');
  return [
    `CREATE TEMP STAGE IF NOT EXISTS ${STAGE}`,
    `PUT ${literal(`file://${portable}`)} @${STAGE}`,
    // TruLens spells the type this way in this one call.
    executeRun(run, schema, 'INGESTION_MULTIPLE_BATCHES', 'External Agent', portable.split('/').at(-1)),
  ];
}

export const startIngestion = (run: Run, schema: Schema): string =>
  executeRun(run, schema, 'START_INGESTION', AGENT_TYPE);

export function storedSpans({ agent }: Run, { database, schema }: Schema, record: string): string {
  const events = `SNOWFLAKE.LOCAL.GET_AI_OBSERVABILITY_EVENTS(${[database, schema, agent, AGENT_TYPE].map(literal)})`;
  const ofRecord = `RECORD_ATTRIBUTES:"ai.observability.record_id"::STRING = ${literal(record)}`;
  return `SELECT TRACE:"span_id"::STRING AS "span_id" FROM TABLE(${events}) WHERE ${ofRecord}`;
}
