// Leaves a recording's transcripts in a machine's home, as the agent did.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { filesIn, write } from './machine.mjs';
import { current, spansIn } from './receiver.mjs';
import { storeOf } from './store.mjs';
import { ofScope, parentOf } from './traces.mjs';
import { outcomeOf } from './truth.mjs';

const TIMES = /(?<="(?:timestamp|event\.timestamp|startTime)":")[^"]+|(?<="(?:started|completed)_at_ms":)\d+/g;
export const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

/** The session is made to begin at `at`. `edit(lines, file)` may change a file. Returns the files' paths. */
export function leaveTranscripts(
  machine,
  { app, files, startedAt },
  { at = Date.now() - WEEK_MS, edit = (all) => all } = {},
) {
  const moved = (text) => text.replaceAll('/home/dev', machine.home);
  const shifted = (time) =>
    Number(time) ? Number(time) + at - startedAt : new Date(Date.parse(time) + at - startedAt).toISOString();
  return Object.entries(files).map(([file, lines]) =>
    write(
      path.resolve(machine.home, `.${app}`, moved(file)),
      moved(edit(lines, file).join('')).replace(TIMES, shifted),
    ),
  );
}

/** What `import` prints, having checked that it had nothing to complain of. */
export async function imported(machine, args = [], env = {}) {
  const { code, stdout, stderr } = await machine.run(['import', ...args], { env });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  return stdout;
}

/** Every copy of every span in the store. */
export const storedCopies = (machine) =>
  filesIn(storeOf(machine.data)).flatMap((file) => fs.readFileSync(file, 'utf8').trim().split('\n').flatMap(spansIn));

const CALL_ID = 'gen_ai.tool.call.id';
const COMPARED = /^(gen_ai\.(usage\.|tool\.name|agent\.id|response\.id)|error\.type|coding_agent\.unaccounted)/;

/** Each span with its place in the tree. Only hooks know true times, and some calls' ids and exit codes. */
function outline(spans, callIds) {
  const turns = ofScope(spans, 'turn').sort((a, b) => a.start - b.start);
  const describe = (span) => {
    if (!span || span.scope === 'session') return 'session';
    const facts = Object.entries(span.attributes).filter(
      ([key, value]) => COMPARED.test(key) || (key === CALL_ID && callIds.includes(value)),
    );
    const own = span.scope === 'turn' ? turns.indexOf(span) + 1 : facts.sort().map(([, value]) => value);
    return `${describe(parentOf(spans, span))} > ${span.scope} ${own} ${outcomeOf(span)}`;
  };
  return spans.map(describe).sort();
}

/** A session that was traced from start to end is what `import` makes of its transcripts. */
export async function assertEqualsImport(machine, app, live) {
  const data = path.join(machine.folder, 'imported');
  // Two days on, import takes work that never ended as abandoned.
  const later = machine.preload('later', 'const { now } = Date; Date.now = () => now() + 2 * 86_400_000;');
  await imported(machine, [app], { ...later, FI_HOOK_DATA_DIR: data });
  const spans = current(storedCopies({ data }));
  const callIds = spans.map(({ attributes }) => attributes[CALL_ID]);
  assert.deepEqual(outline(live, callIds), outline(spans, callIds));
}
