// The two tables as TruLens 2.13 creates them, and what must be true of our rows in either database.
import assert from 'node:assert/strict';
import { cursorSession } from './cursor.mjs';
import { recording } from './traces.mjs';

export const TABLES = `
  CREATE TABLE trulens_apps (app_id VARCHAR(256) PRIMARY KEY, app_name VARCHAR(1024) NOT NULL,
    app_version VARCHAR(1024) NOT NULL, app_json TEXT NOT NULL);
  CREATE TABLE trulens_events (event_id VARCHAR(256) PRIMARY KEY, record JSON NOT NULL,
    record_attributes JSON NOT NULL, record_type VARCHAR(256) NOT NULL, resource_attributes JSON NOT NULL,
    start_timestamp TIMESTAMP NOT NULL, timestamp TIMESTAMP NOT NULL, trace JSON NOT NULL);`;

export const attribute = (event, name) => event.record_attributes[`ai.observability.${name}`];

const AWKWARD = `it's \\'; SELECT 1; --\n\\echo :USER :'USER' $$ ? \\u0000 é😀`;
export const awkward = {
  rows: cursorSession(`chat-'\\`).turn('turn-1', `${AWKWARD}\0\ud800`),
  stored: `${AWKWARD}\ufffd\ufffd`,
};

/** The rows for Cursor's "subagent" recording. */
export function assertRecords(events, apps) {
  const { truth } = recording('cursor', 'subagent');
  const roots = events.filter((event) => attribute(event, 'span_type') === 'record_root');
  const tokensOf = (root) =>
    events
      .filter((event) => attribute(event, 'record_id') === attribute(root, 'record_id'))
      .reduce((sum, event) => sum + (attribute(event, 'cost.num_tokens') ?? 0), 0);
  assert.deepEqual(
    Object.fromEntries(roots.map((root) => [attribute(root, 'input_id'), tokensOf(root)])),
    Object.fromEntries(truth.detail.turns.map(({ id, tokens }) => [id, tokens.input_tokens + tokens.output_tokens])),
  );
  assert.equal(
    events.filter((event) => attribute(event, 'span_type') === 'agent').length,
    truth.subagents + roots.length,
  );
  assert.equal(events.filter(({ record }) => record.status === 'STATUS_CODE_ERROR').length, 1);

  const [{ app_json, ...app }, another] = apps;
  assert.equal(another, undefined);
  assert.deepEqual(JSON.parse(app_json), { ...app, metadata: {}, tags: '' });
  for (const event of events) {
    const parent = events.find(({ event_id }) => event_id === event.trace.parent_id);
    assert.match(`${event.event_id} ${event.trace.trace_id}`, /^\d+ \d+$/);
    assert.equal(attribute(parent ?? event, 'record_id'), attribute(event, 'record_id'));
    assert.equal(parent === undefined, roots.includes(event));
    assert.equal(event.resource_attributes['ai.observability.app_id'], app.app_id);
  }
}
