// Every figure is a ratio between things that ran in turn in the same run, so that load on the machine cancels out.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { write } from '../support/machine.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Stands in for a test's context: runs `job`, then the clean-ups that it registered. */
export async function withCleanup(job) {
  const cleanups = [];
  try {
    return await job({ after: (cleanup) => cleanups.push(cleanup) });
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}

export const guarded = (script, words) => `(node '${script}' ${words} 2>/dev/null || true)`;

export const emptyScript = (machine) => write(path.join(machine.folder, 'empty.js'), '');

// Node takes 2 ms to start any child, which is as long as a whole hand-off. So a small shell holds the stopwatch.
const STOPWATCH =
  'start=$EPOCHREALTIME; /bin/sh -c "$0" 3>&- || exit; end=$EPOCHREALTIME; read -r own _ </proc/$$/schedstat; echo $start $end $own >&3';
let stopwatchCpuMs = 0;

/** The milliseconds for which an agent would wait on this command. */
export function timeCommand(machine, command, input) {
  const { status, output } = spawnSync('/bin/bash', ['--norc', '-c', STOPWATCH, command], {
    input,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    cwd: machine.home,
    env: machine.env,
  });
  if (status !== 0) throw new Error(`${command} exited with ${status}`);
  const [start, end, ownNs] = String(output[3]).split(' ').map(Number);
  stopwatchCpuMs += ownNs / 1e6;
  return (end - start) * 1000;
}

/** Runs the contestants in turn, and gives each one's median over the first's. */
export async function ratios(rounds, contestants) {
  const times = contestants.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contestant] of contestants.entries()) {
      times[index].push(await contestant(round));
      // Lets the receiver, which is in this process, answer.
      await new Promise(setImmediate);
    }
  }
  return times.slice(1).map((own) => median(own) / median(times[0]));
}

/** A running process's CPU time, over all its threads. */
export function cpuMsOf(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, id) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8')) / 1e6,
    0,
  );
}

/** The CPU time of all timed commands that have ended, in steps of 10 ms. */
export function childrenCpuMs() {
  const fields = fs.readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10 - stopwatchCpuMs;
}
