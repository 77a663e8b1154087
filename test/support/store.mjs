// Writes sessions into a store in its documented format, without the product's writer.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { write } from './machine.mjs';

const hash = (...parts) => createHash('sha256').update(parts.join('\x1f')).digest('hex');
const anyValue = (value) =>
  Number.isInteger(value)
    ? { intValue: String(value) }
    : { [{ string: 'stringValue', boolean: 'boolValue', number: 'doubleValue' }[typeof value]]: value };
const pairs = (attributes) =>
  Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : { key, value: anyValue(value) }));

export const storeOf = (data) => path.join(data, 'traces/v1');

/** `work` is `{ scope, id, name, start, end, failed, attributes, children, running }`. Children come first, as they end first. */
function spansOf(app, session, work, parentSpanId, turn) {
  const { scope, id = `${work.start}-${work.name}`, name = scope, start, end, children = [] } = work;
  const spanId = hash('span', app, session, scope, id).slice(0, 16);
  if (scope === 'turn') turn = id;
  const span = {
    traceId: hash('trace', app, session).slice(0, 32),
    spanId,
    parentSpanId,
    name,
    kind: 1,
    startTimeUnixNano: `${Math.round(start)}000000`,
    endTimeUnixNano: `${Math.round(end)}000000`,
    attributes: pairs({
      'session.id': session,
      'gen_ai.conversation.id': session,
      'coding_agent.app': app,
      'coding_agent.scope': scope,
      'coding_agent.turn.id': turn,
      'gen_ai.tool.name': scope === 'tool' ? name : undefined,
      'error.type': work.failed ? 'exit_code' : undefined,
      ...work.attributes,
    }),
    status: { code: work.failed ? 2 : 1 },
  };
  const below = children.flatMap((child) => spansOf(app, session, child, spanId, turn));
  return work.running ? below : [...below, span];
}

/** As live tracing leaves it: a line for each span, each with the session's span again. */
export function storeSession(data, app, id, children, shared = {}) {
  const [start, end] = [children[0].start, Math.max(...children.map((work) => work.end))];
  const spans = spansOf(app, id, { scope: 'session', id: '', name: `${app} session`, start, end, children });
  const root = spans.pop();
  const resource = {
    attributes: pairs({ 'service.name': app, 'coding_agent.app': app, project_name: app, ...shared }),
  };
  const lines = spans.map(
    (span) => `${JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: [root, span] }] }] })}\n`,
  );
  const file = write(path.join(storeOf(data), `${app}-${root.traceId}.jsonl`), lines.join(''));
  return { file, spans: spans.length + 1 };
}

export const usage = (model, input, output, cacheRead, cost, estimated) => ({
  'gen_ai.request.model': model,
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
  'gen_ai.usage.cache_read.input_tokens': cacheRead,
  'gen_ai.cost.total': cost,
  'coding_agent.cost.estimated': estimated,
});

/** What `show` prints, having checked that it had nothing to complain of. */
export async function shown(machine, args = [], env = {}) {
  const { code, stdout, stderr } = await machine.run(['show', ...args], { env });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  return stdout;
}

export const shownJson = async (machine, args = [], env) => JSON.parse(await shown(machine, [...args, '--json'], env));

/** Every figure of the groups adds up to the total. Returns the groups of each grouping. */
export async function assertGroupsAddUp(machine, groupings, args = []) {
  const found = {};
  for (const by of groupings) {
    const { totals, groups } = await shownJson(machine, ['--by', by, ...args]);
    for (const [key, total] of Object.entries(totals).filter(([key]) => key !== 'sessions')) {
      const sum = groups.reduce((all, group) => all + (group[key] ?? 0), 0);
      assert.ok(Math.abs(sum - total) < 1e-9, `${key} by ${by}: ${sum} of ${total}`);
    }
    found[by] = groups;
  }
  return found;
}
