// Our messages against the types that are generated from the GenAI conventions' JSON schema.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { machineForAll, replay } from '../support/backends.mjs';
import { ROOT, write } from '../support/machine.mjs';
import { messageTypesFolder } from './programs.mjs';

const RECORDINGS = [
  ['claude-code', ['parallel', 'failing-tool', 'api-error', 'interrupt']],
  ['codex', ['parallel', 'mcp']],
  ['cursor', ['failures']],
];

/** The schema allows any value under two keys, which its types make objects, and they predate the reasoning part. */
function inTypesTerms(key, value) {
  return key === 'arguments' || key === 'response' ? {} : key === 'type' && value === 'reasoning' ? 'text' : value;
}

test('every message has the shape that the conventions require', async (t) => {
  const machine = await machineForAll(t, {
    FI_HOOK_DESTINATION: 'otlp,introspection,snowflake',
    FI_HOOK_CAPTURE_CONTENT: '1',
  });
  for (const [app, scenarios] of RECORDINGS) for (const scenario of scenarios) await replay(machine, scenario, app);
  const declarations = ['Input', 'Output'].flatMap((side) => {
    const lists = machine
      .dumped()
      .flatMap(({ attributes }) => attributes[`gen_ai.${side.toLowerCase()}.messages`] ?? []);
    assert.ok(lists.length > 20 && lists.join().includes('"type":"tool_call'), side);
    return [
      `import type { ${side}Messages } from '${messageTypesFolder}/opentelemetry${side}Messages';`,
      ...lists.map((list) => `(${JSON.stringify(JSON.parse(list), inTypesTerms)}) satisfies ${side}Messages;`),
    ];
  });

  const compile = (lines) => {
    const file = write(path.join(machine.folder, 'messages.ts'), lines.join('\n'));
    return machine.exec(path.join(ROOT, 'node_modules/.bin/tsc'), ['--noEmit', '--strict', file]);
  };
  assert.deepEqual(await compile(declarations), { code: 0, stdout: '', stderr: '' });
  const unfinished = declarations.map((line) => line.replace('"finish_reason"', '"other"'));
  assert.match((await compile(unfinished)).stdout, /'finish_reason' is missing/);
});
