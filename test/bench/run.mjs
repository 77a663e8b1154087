// npm run bench [GROUP...]. It prints figures and fails no build: timings are not tests.
import os from 'node:os';
import { besideCcusage } from './ccusage.mjs';
import * as hooks from './hooks.mjs';
import * as sender from './sender.mjs';
import { benchImport } from './import.mjs';
import { benchStore } from './store.mjs';

const GROUPS = {
  hook: [hooks.oneHook, hooks.longOutput, hooks.largePayload],
  fleet: ['off', 'on'].map(hooks.fleetHook),
  session: [hooks.cursorWait, hooks.claudeCodeWait],
  growth: [hooks.longSession],
  sender: [sender.backlog, sender.waiting],
  store: [benchStore],
  import: [() => benchImport()],
  ccusage: [besideCcusage],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
if (!names.every((name) => name in GROUPS)) throw new Error(`the groups are ${Object.keys(GROUPS).join(', ')}`);

console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`);
console.log('| Measure | Result | Target |\n| --- | --- | --- |');
for (const benchmark of names.flatMap((name) => GROUPS[name])) {
  for (const { measure, value, target, atLeast } of await benchmark()) {
    const missed = atLeast ? value < target : value > target;
    const result = typeof value === 'string' ? value : value.toFixed(value < 20 ? 2 : 0) + (missed ? ' (missed)' : '');
    const aim = typeof target === 'string' ? target : `${atLeast ? 'at least' : 'at most'} ${target}`;
    console.log(`| ${measure} | ${result} | ${aim} |`);
  }
}
