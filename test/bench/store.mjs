// `show`, `report` and `export` on a year's store: 2,000 sessions and 500,000 spans, laid out as live tracing leaves them.
/* global document, location, requestAnimationFrame, MutationObserver */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { sessionFile } from '../../lib/store/layout.ts';
import { CHROMIUM, startBrowser } from '../support/browser.mjs';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, newMachine, write } from '../support/machine.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { shownJson, storeOf } from '../support/store.mjs';
import { emptyScript, median, ratios, withCleanup } from './measure.mjs';
import { inventSessions } from './sessions.mjs';

const SESSIONS = 2000;
const ROUNDS = 9;
const PEAK = "process.on('exit', () => console.error(process.resourceUsage().maxRSS));";
const ONLY_PARSE = `const fs = require('node:fs');
process.chdir(process.argv[2]);
for (const name of fs.readdirSync('.')) fs.readFileSync(name).toString().trim().split('\\n').forEach((line) => JSON.parse(line));`;
const FILTERS = [
  'app=claude-code',
  'repo=billing',
  'search=flaky',
  'tool=Bash&failed=1&list=tools',
  'list=sessions',
  '',
];
const SORTS = [
  'models&sort=Cost',
  'models&sort=Cached',
  'tools&sort=-Time',
  'tools&sort=Name',
  'tools&sort=Time&tool=Read',
];

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function succeeded(running, output = /(?:)/) {
  const result = await running;
  assert.equal(result.code, 0, result.stderr);
  assert.match(result.stdout, output);
  return result;
}

/** In the page: the milliseconds from a change of address until the new view is painted. */
function timeToShow(hash) {
  const start = performance.now();
  return new Promise((resolve) => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    new MutationObserver(painted).observe(document.querySelector('main'), { childList: true });
    location.hash = hash;
  });
}

async function pageRows(t, file) {
  if (!CHROMIUM) return [{ measure: "The report's page", value: 'not run', target: 'needs Chromium' }];
  const { open, evaluate } = await startBrowser(t);
  await open(file);
  const openMs = await evaluate(() => performance.now());
  async function slowest(hashes) {
    const times = hashes.map(() => []);
    for (let round = 0; round < 3; round++) {
      for (const [index, hash] of hashes.entries()) times[index].push(await evaluate(timeToShow, hash));
    }
    return Math.max(...times.map(median));
  }
  return [
    { measure: 'Opening its page in Chromium, ms', value: openMs, target: 2000 },
    { measure: 'The slowest of six filters there, ms', value: await slowest(FILTERS), target: 200 },
    {
      measure: 'The slowest of five sorts of all calls, ms',
      value: await slowest(SORTS.map((sort) => `list=${sort}`)),
      target: 500,
    },
  ];
}

export const benchStore = () =>
  withCleanup(async (t) => {
    const machine = newMachine(t, { FI_HOOK_DESTINATION: 'local' });
    const year = { sessions: SESSIONS, spansEach: 250, days: 365, until: Date.now() - 864e5 };
    assert.equal(inventSessions(machine.data, year), 500_000);
    const cold = await succeeded(machine.run(['report'], { env: machine.preload('peak', PEAK) }));

    const tenth = path.join(machine.folder, 'tenth');
    fs.mkdirSync(storeOf(tenth), { recursive: true });
    for (const { app, id } of (await shownJson(machine)).sessions.slice(0, SESSIONS / 10)) {
      fs.copyFileSync(sessionFile(storeOf(machine.data), app, id), sessionFile(storeOf(tenth), app, id));
    }
    await shownJson(machine, [], { FI_HOOK_DATA_DIR: tenth });

    const node = (...args) => timed(() => succeeded(machine.exec(process.execPath, args)));
    const show = (args, env) => timed(() => succeeded(machine.run(['show', ...args], { env }), /^Total/m));
    async function traceTurn(round, env) {
      await machine.play('cursor', cursorSession(`live-${round}`).turn('t1'), env);
      await machine.flush([], env);
    }
    const { url } = await startReceiver(t);
    function exportDays(env) {
      const args = ['export', '--to', 'otlp', '--since', '3d', '--yes'];
      return timed(() => succeeded(machine.run(args, { env: { ...env, OTEL_EXPORTER_OTLP_ENDPOINT: url } }), /^Sent/m));
    }
    async function firstFrame(env) {
      await machine.play('cursor', [cursorSession().prompt('t')], env);
      await machine.flush([], env);
      await machine.stopSenders();
      return timed(() => {
        const following = machine.run(['show', '--follow'], { env });
        following.child.stdout.on('data', (text) => text.includes('open') && following.child.kill());
        return following;
      });
    }
    /** Its time on the whole store, over that on the newest tenth of it. */
    async function growth(timeIn, rounds = ROUNDS) {
      const inStore = (FI_HOOK_DATA_DIR) => (round) =>
        timeIn({ FI_HOOK_DATA_DIR, FI_HOOK_STATE_DIR: fs.mkdtempSync(path.join(machine.folder, 'state-')) }, round);
      const [ratio] = await ratios(rounds, [tenth, machine.data].map(inStore));
      await machine.stopSenders();
      return ratio;
    }

    const [exporting, showing] = [await growth(exportDays, 5), await growth((env) => show([], env))];
    const [reporting] = await ratios(1, [
      () => node(write(path.join(machine.folder, 'parse.cjs'), ONLY_PARSE), storeOf(machine.data)),
      () => node(EMIT, 'report'),
    ]);
    const empty = emptyScript(machine);
    const [plain, all, byTool, afterTracing] = await ratios(ROUNDS, [
      () => node(empty),
      ...[[], ['--all'], ['--by', 'tool']].map((args) => () => show(args)),
      (round) => traceTurn(round).then(() => show([])),
    ]);
    const tracing = await growth((env, round) => timed(() => traceTurn(`again-${round}`, env)), 5);
    const page = cold.stdout.trim();
    return [
      { measure: 'show on 500,000 spans, in empty starts', value: plain, target: 10 },
      { measure: 'The same with --all', value: all, target: 10 },
      { measure: 'The same with --by tool', value: byTool, target: 10 },
      { measure: 'The same, just after a turn was traced', value: afterTracing, target: 10 },
      { measure: 'show, against a tenth of the store', value: showing, target: 10 },
      { measure: 'Tracing a turn into it, against a tenth', value: tracing, target: 1.5 },
      { measure: 'export of its last three days, against a tenth', value: exporting, target: 1.5 },
      { measure: 'show --follow to its first frame, against a tenth', value: await growth(firstFrame), target: 1.5 },
      { measure: "report of it, against only parsing the store's JSON", value: reporting, target: 3 },
      { measure: 'Its peak memory with no summaries, MB', value: (Number(cold.stderr) * 1024) / 1e6, target: 300 },
      { measure: 'Its size, MB', value: fs.statSync(page).size / 1e6, target: 100 },
      ...(await pageRows(t, page)),
    ];
  });
