// What the agent waits for, with the commands that `install` writes.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findApp } from '../../adapters/index.ts';
import { cursorSession } from '../support/cursor.mjs';
import { EMIT, filesIn, KEYS, newMachine, readIfThere, ROOT, write } from '../support/machine.mjs';
import { installedBy, loadRecording, playRecording } from '../support/playback.mjs';
import { startReceiver, until } from '../support/receiver.mjs';
import { recording } from '../support/traces.mjs';
import { childrenCpuMs, cpuMsOf, emptyScript, guarded, ratios, timeCommand, withCleanup } from './measure.mjs';

const RECORDED_HOME = '/home/dev';
const HOOK_GAP_MS = 60;
const EARLIER_HOOKS = 5000;
const ROUNDS = { hook: 151, fleet: 601, wait: 15, cpu: 5 };

/** A machine set up by its env file, as a user's is. */
async function benchMachine(t, settings) {
  const receiver = await startReceiver(t);
  const machine = newMachine(t, {}, RECORDED_HOME.slice(1));
  machine.writeSettings({ ...KEYS, FI_BASE_URL: receiver.url, ...settings });
  const empty = guarded(emptyScript(machine), '');
  return { machine, receiver, empty, ours: (app, event = '') => guarded(EMIT, `${app} ${event}`) };
}

/** The paths in a user's payloads are in that user's own home folder. */
const inputFor = ({ home }, payload) => JSON.stringify(payload).replaceAll(RECORDED_HOME, home);

/** Installs, and gives the command for each event. */
async function installed(machine, app, form) {
  await machine.run(['install', app, form]);
  const { hooks } = JSON.parse(fs.readFileSync(findApp(app).setup({}, machine.home).userFile, 'utf8'));
  return (event) => (hooks[event][0].hooks?.[0] ?? hooks[event][0]).command;
}

/** The CPU that a sender has used by the time that it leaves. */
async function lifetimeCpuMs(pid) {
  for (let used = 0; ; await sleep(2)) {
    try {
      used = Math.max(used, cpuMsOf(pid));
      if (!readIfThere(`/proc/${pid}/cmdline`)) return used;
    } catch {
      return used;
    }
  }
}

/** Plays one session with a sender of its own. Gives the agent's wait, or the CPU of waiting hooks and the sender. */
async function playSession({ machine, receiver, empty }, play, commandOf, figure) {
  // After a long wait for a sender, the first starts of Node are slow.
  for (let start = 0; start < 5; start++) timeCommand(machine, empty, '');
  const cpuBefore = childrenCpuMs();
  let wait = 0;
  await play(async ({ event }, payload) => {
    wait += timeCommand(machine, commandOf?.(event) ?? empty, payload);
    await sleep(HOOK_GAP_MS);
  });
  let cpu = childrenCpuMs() - cpuBefore;
  if (commandOf) await until('a turn', () => receiver.spans().some(({ name }) => name.endsWith(' turn')));
  for (const pid of figure === 'cpu' ? machine.senders() : []) cpu += await lifetimeCpuMs(pid);
  await sleep(500);
  receiver.requests.length = 0;
  machine.killSenders();
  await until('the sender to go', () => machine.senders().length === 0);
  for (const used of [
    ...['v1/routes', 'v1/work'].map((part) => path.join(machine.state, part)),
    path.join(machine.home, '.claude/projects'),
  ]) {
    fs.rmSync(used, { recursive: true, force: true });
  }
  return { wait, cpu }[figure];
}

const playRows = (rows) => async (deliver) => {
  for (const row of rows) await deliver(row, JSON.stringify(row.payload));
};

export const cursorWait = () =>
  withCleanup(async (t) => {
    const [plain, handing] = [await benchMachine(t), await benchMachine(t)];
    const rows = recording('cursor', 'multi-turn').rows.filter(installedBy(findApp('cursor')));
    // The unit is the smallest set of hooks that gives a full trace, which leaves out thoughts.
    const fewest = rows.filter(({ event }) => event !== 'afterAgentThought');
    const commands = [
      await installed(plain.machine, 'cursor', '--no-handoff'),
      await installed(handing.machine, 'cursor', '--handoff'),
    ];
    const compare = (figure, contestants) =>
      ratios(ROUNDS[figure], [
        () => playSession(plain, playRows(fewest), undefined, figure),
        ...contestants.map((bench, index) => () => playSession(bench, playRows(rows), commands[index], figure)),
      ]);
    const [guardedWait, handedWait] = await compare('wait', [plain, handing]);
    const [cpu] = await compare('cpu', [plain]);
    return [
      { measure: "Agent's wait on cursor/multi-turn, guarded command", value: guardedWait, target: 2 },
      { measure: 'The same as installed', value: handedWait, target: 0.2 },
      { measure: 'CPU for that session, guarded, sender included', value: cpu, target: 2.4 },
    ];
  });

/** The basic recording with its first tool call, and the model call that asked for it, repeated. */
function longTurn(calls) {
  const recorded = loadRecording('claude-code', 'basic');
  const [[file, lines]] = Object.entries(recorded.files);
  const [first, second] = recorded.rows.filter(({ event }) => event === 'PostToolUse');
  const prompt = recorded.rows.find(({ event }) => event === 'UserPromptSubmit');
  const requests = lines.flatMap((line, index) => (line.startsWith('{"type":"api-request",') ? index : []));
  const step = lines.slice(requests[0], requests[1]);
  const stepMs = second.t_ms - first.t_ms;
  const copy = (text, index) =>
    text
      .replace(/\b(toolu|msg|req)_\w+/g, `$&x${index}`)
      .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) + index * stepMs).toISOString());
  const indexes = Array.from({ length: calls }, (_, index) => index);
  const ends = recorded.rows.filter(({ event }) => event === 'Stop' || event === 'SessionEnd');
  const hooks = indexes.map((index) => ({
    ...JSON.parse(copy(JSON.stringify(first), index)),
    t_ms: first.t_ms + index * stepMs,
    cut: first.cut + index * step.length,
  }));
  return {
    ...recorded,
    rows: [prompt, ...hooks, ...ends.map((row) => ({ ...row, t_ms: first.t_ms + calls * stepMs, cut: Infinity }))],
    files: {
      [file]: [...lines.slice(0, requests[0]), ...indexes.flatMap((index) => step.map((line) => copy(line, index)))],
    },
  };
}

export const claudeCodeWait = () =>
  withCleanup(async (t) => {
    const select = installedBy(findApp('claude-code'));
    const compare = async (recorded, rounds, form, figure) => {
      const bench = await benchMachine(t);
      const commandOf = await installed(bench.machine, 'claude-code', form);
      const play = (deliver) => playRecording(bench.machine, recorded, { select, deliver });
      const [own] = await ratios(rounds, [
        () => playSession(bench, play, undefined, figure),
        () => playSession(bench, play, commandOf, figure),
      ]);
      return own;
    };
    const basic = await compare(loadRecording('claude-code', 'basic'), ROUNDS.wait, '--handoff', 'wait');
    const long = await compare(longTurn(200), 3, '--no-handoff', 'cpu');
    return [
      { measure: "Agent's wait on claude-code/basic, as installed", value: basic, target: 0.2 },
      {
        measure: 'CPU for each call of a 200-tool Claude Code turn, guarded, sender included',
        value: long,
        target: 2.4,
      },
    ];
  });

/** A hook that reports a finished tool call, as each app sends it. */
function toolHookOf(app) {
  const { rows } = recording(app.name, 'basic');
  return rows.filter(installedBy(app)).findLast(({ event }) => /tool|command/i.test(event));
}

async function hookAgainstEmpty(t, app, { event, payload }, settings) {
  const { machine, empty, ours } = await benchMachine(t, settings);
  const input = inputFor(machine, payload);
  const [ratio] = await ratios(
    ROUNDS.hook,
    [empty, ours(app, event)].map((command) => () => timeCommand(machine, command, input)),
  );
  if (machine.senders().length === 0) throw new Error(`the ${app} hook stored nothing`);
  return ratio;
}

export async function oneHook() {
  const rows = [];
  for (const app of ['cursor', 'claude-code', 'codex'].map(findApp)) {
    for (const content of ['off', 'on']) {
      const value = await withCleanup((t) =>
        hookAgainstEmpty(t, app.name, toolHookOf(app), { FI_HOOK_CAPTURE_CONTENT: content }),
      );
      rows.push({ measure: `One guarded hook: ${app.name}, content ${content}`, value, target: 2 });
    }
  }
  return rows;
}

/** The recordings' outputs are short. These are the redactor's worst: source code full of words like key and token. */
export async function longOutput() {
  const output = fs.readFileSync(path.join(ROOT, 'test/lib/settings/keys.test.mjs'), 'utf8');
  const row = cursorSession().tool('turn', 'call', { tool_output: JSON.stringify({ output, exitCode: 0 }) });
  const value = await withCleanup((t) => hookAgainstEmpty(t, 'cursor', row, { FI_HOOK_CAPTURE_CONTENT: 'on' }));
  return [{ measure: 'One guarded hook: cursor, content on, code about keys', value, target: 2 }];
}

export const fleetHook = (content) => () =>
  withCleanup(async (t) => {
    const { machine, empty, ours } = await benchMachine(t, {
      FI_HOOK_CAPTURE_CONTENT: content,
      FI_HOOK_USER_ID: '@hash',
      FI_HOOK_ONLY_PATHS: '~',
      FI_HOOK_EXCLUDE_PATHS: '~/own',
      FI_HOOK_REDACT_FILE: '~/patterns',
      FI_HOOK_DISABLED: '0',
    });
    write(path.join(machine.home, 'patterns'), 'ACME-\\d+\n(?i)project falcon\n');
    const etc = path.join(machine.folder, 'etc');
    write(path.join(etc, 'fi-hook-to-otlp/env'), fs.readFileSync(machine.envFile), 0o644);
    fs.rmSync(machine.envFile);
    // The timing runs inside a private mount namespace, where the scratch folder is /etc.
    const job = {
      home: machine.home,
      env: machine.env,
      commands: [empty, ours('cursor')],
      input: inputFor(machine, toolHookOf(findApp('cursor')).payload),
    };
    const script = `
      import { ratios, timeCommand } from ${JSON.stringify(import.meta.resolve('./measure.mjs'))};
      const job = ${JSON.stringify(job)};
      console.log(...(await ratios(${ROUNDS.fleet}, job.commands.map((command) => () => timeCommand(job, command, job.input)))));`;
    const inside = [
      'sh',
      '-c',
      'mount --bind "$0" /etc && exec "$@"',
      etc,
      process.execPath,
      '--input-type=module',
      '-e',
      script,
    ];
    const { stdout, stderr } = await machine.exec('unshare', ['--mount', '--map-root-user', ...inside]);
    if (machine.senders().length === 0) throw new Error(`the hook stored nothing: ${stderr}`);
    return [
      {
        measure: `One guarded hook under a policy with own patterns, paths and @hash, content ${content}`,
        value: Number(stdout),
        target: 2,
      },
    ];
  });

export async function longSession() {
  const rows = [];
  for (const collector of ['up', 'down']) {
    const [value] = await withCleanup(async (t) => {
      const [young, old] = [await benchMachine(t), await benchMachine(t)];
      if (collector === 'down') await old.receiver.stop();
      const call = ({ machine, ours }, session, id) =>
        timeCommand(machine, ours('cursor'), JSON.stringify(cursorSession(session).tool('turn', id).payload));
      // One process stores the earlier calls, as 5,000 hooks would. It stays open, or the session would end.
      const log = path.join(old.machine.folder, 'earlier.log');
      const { child } = old.machine.run(['cursor', '--stream'], { input: null, env: { FI_HOOK_LOG_FILE: log } });
      t.after(() => child.kill('SIGKILL'));
      for (let index = 0; index < EARLIER_HOOKS; index++) {
        child.stdin.write(`${JSON.stringify(cursorSession('old').tool('turn', `earlier-${index}`))}\n`);
      }
      await until('the earlier calls', () => readIfThere(log).match(/ hook /g)?.length === EARLIER_HOOKS);
      const inboxes = () => filesIn(old.machine.state).filter((file) => file.includes('/inbox/'));
      await until('the sender to catch up', () => inboxes().length === 0);
      return ratios(ROUNDS.hook, [
        (round) => call(young, `young-${Math.floor(round / 5)}`, `${round}`),
        (round) => call(old, 'old', `${round}`),
      ]);
    });
    rows.push({ measure: `Hook 5,000 of a session against hook 5, collector ${collector}`, value, target: 1.05 });
  }
  return rows;
}

export const largePayload = () =>
  withCleanup(async (t) => {
    const { machine, ours } = await benchMachine(t, { FI_HOOK_CAPTURE_CONTENT: '1' });
    const reader = write(path.join(machine.folder, 'read.js'), "JSON.parse(require('fs').readFileSync(0, 'utf8'))");
    const body = 'const total = items.reduce(sum, 0); // "a line" of a large file\n'.repeat(150_000);
    const shapes = {
      'file that is written': { tool_name: 'Write', tool_input: { file_path: '/a', content: body } },
      "command's output": { tool_output: JSON.stringify({ output: body, exitCode: 0 }) },
    };
    const rows = [];
    for (const [shape, fields] of Object.entries(shapes)) {
      const input = JSON.stringify(cursorSession().tool('turn', 'call', fields).payload);
      const [value] = await ratios(
        31,
        [guarded(reader, ''), ours('cursor')].map((command) => () => timeCommand(machine, command, input)),
      );
      rows.push({ measure: `A 10 MB ${shape} against a script that only reads and parses it`, value, target: 1.3 });
    }
    return rows;
  });
