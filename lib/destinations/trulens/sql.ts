// Spans as rows of the TruLens tables, in SQL that SQLite and PostgreSQL both take.
import { LATEST_MS } from '../../../adapters/values.ts';
import type { Destination } from '../../delivery/contract.ts';
import { attributesOf, resourceOf, spansOf } from '../../delivery/otlp.ts';
import type { Batch, Span } from '../../trace/span.ts';
import { appOf, isRecordRoot } from './dialect.ts';

type Row = Record<string, string | object>;

/** PostgreSQL stores a NUL or half a surrogate pair in JSON, and then fails every query that looks inside. */
function storableJson(value: object): string {
  return JSON.stringify(value).replace(/\\(u0000|ud[89a-f]..|\\)/g, (escape) =>
    escape === '\\\\' ? escape : '\ufffd',
  );
}

function literal(value: Row[string]): string {
  const text = typeof value === 'string' ? value.replaceAll('\0', '') : storableJson(value);
  return `'${text.replaceAll("'", "''")}'`;
}

function insert(table: string, row: Row): string {
  const columns = Object.keys(row).map((column) => `"${column}"`);
  return `INSERT INTO ${table} (${columns}) VALUES (${Object.values(row).map(literal)}) ON CONFLICT DO NOTHING;`;
}

/** TruLens writes ids in decimal, and times as local time without a zone. */
const decimal = (hex: string | undefined): string => (hex ? BigInt(`0x${hex}`).toString() : '');

function localTime(given: number): string {
  // A date that cannot be written would hold up every span behind it.
  const ms = Math.min(Math.max(given, 0), LATEST_MS);
  const shifted = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace('T', ' ').replace('Z', '000');
}

function eventRow(span: Span, batch: Batch, destination: Destination): Row {
  const parent = isRecordRoot(span, batch) ? '' : decimal(span.parentSpanId);
  const status = span.status === 'error' ? 'STATUS_CODE_ERROR' : 'STATUS_CODE_UNSET';
  return {
    event_id: decimal(span.spanId),
    record: { name: span.name, kind: 'SPAN_KIND_TRULENS', parent_span_id: parent, status },
    record_attributes: attributesOf(span, batch, destination),
    record_type: 'SPAN',
    resource_attributes: resourceOf(batch, destination),
    start_timestamp: localTime(span.start),
    timestamp: localTime(span.end),
    trace: { span_id: decimal(span.spanId), trace_id: decimal(span.traceId), parent_id: parent },
  };
}

/** One transaction, which fails on a database without the tables even if there is nothing to write. */
export function toSql(batches: Batch[], destination: Destination): string {
  const inserts = batches.flatMap((batch) => {
    const app = appOf(batch);
    return [
      // The dashboard lists only apps that have a row, and fails on one without tags.
      insert('trulens_apps', { ...app, app_json: { ...app, metadata: {}, tags: '' } }),
      ...spansOf(batch, destination).map((span) => insert('trulens_events', eventRow(span, batch, destination))),
    ];
  });
  return ['SELECT 1 FROM trulens_apps, trulens_events LIMIT 0;', 'BEGIN;', ...inserts, 'COMMIT;'].join('\n');
}
