// Plays a recording to the shipped file as the agent did: each hook finds the transcripts as they then were.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { recording, recordingFile } from './traces.mjs';

const RECORDED_HOME = '/home/dev';
const ROW_TIMES = /(?<="timestamp":")[^"]+/g;
const TIMES = /(?<="(?:timestamp|event\.timestamp|startTime)":")[^"]+|(?<="(?:started|completed)_at_ms":)\d+/g;

/**
 * A recording with its transcripts: `rows`, `truth`, `files` (lines by recorded path) and `startedAt`.
 * A row may have `cut`, the number of lines that its transcript had. Tests may change any of it before playing it.
 */
export function loadRecording(app, scenario) {
  const { rows, truth } = recording(app, scenario);
  const { files, transcript_lines_at_hook: cuts, first_hook_at } = truth.recording;
  const linesOf = (name) => fs.readFileSync(recordingFile(app, name), 'utf8').split(/(?<=\n)/);
  return {
    app,
    truth,
    startedAt: Date.parse(first_hook_at),
    rows: rows.map((row, index) => ({ ...row, cut: cuts && (cuts[index] ?? 0) })),
    files: Object.fromEntries(Object.entries(files).map(([file, name]) => [file, linesOf(name)])),
  };
}

/** Writes a recording's transcripts into a machine's home, bit by bit, with times that fit the hooks as played. */
class Transcripts {
  written = {};
  /** Pairs of a recorded time and the time at which it was played. */
  marks = [];

  stamps = new Map();

  constructor({ app, files, startedAt }, home) {
    Object.assign(this, { app, files, home });
    this.marks.push([startedAt - 60_000, Date.now() - 100]);
  }

  moved = (text) => text.replaceAll(RECORDED_HOME, this.home);

  pathOf = (file) => path.resolve(this.home, `.${this.app}`, this.moved(file));

  /** A payload's own time moves too, and hooks of one event share it. */
  stamped(payload, time) {
    if (payload.timestamp === undefined) return payload;
    if (!this.stamps.has(time)) this.stamps.set(time, this.played(time));
    const stamp = this.stamps.get(time);
    return { ...payload, timestamp: typeof payload.timestamp === 'number' ? stamp : new Date(stamp).toISOString() };
  }

  played(time) {
    const index = this.marks.findLastIndex(([recorded]) => recorded <= time);
    const [[from, playedFrom], next] = [this.marks[Math.max(index, 0)], this.marks[index + 1]];
    if (index < 0) return playedFrom - (from - time);
    return next ? Math.floor(playedFrom + ((next[1] - playedFrom) * (time - from)) / (next[0] - from)) : playedFrom;
  }

  writeUpTo(file, count) {
    const lines = this.files[file].slice(this.written[file] ?? 0, count);
    if (lines.length === 0) return;
    this.written[file] = Math.min(count, this.files[file].length);
    const retimed = (time) =>
      Number(time) ? this.played(Number(time)) : new Date(this.played(Date.parse(time))).toISOString();
    const target = this.pathOf(file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.appendFileSync(target, this.moved(lines.join('')).replace(TIMES, retimed));
  }

  /** The hook's own transcript is cut where the recording says, and the others by their rows' times. */
  writeFor({ event, payload, cut }, time) {
    const own = payload.agent_transcript_path ?? payload.transcript_path;
    for (const [file, lines] of Object.entries(this.files)) {
      const isDescription = !file.endsWith('.jsonl');
      if (file === own && cut !== undefined) this.writeUpTo(file, cut);
      else if (!isDescription)
        this.writeUpTo(
          file,
          lines.findLastIndex((line) => line.match(ROW_TIMES)?.every((at) => Date.parse(at) <= time)) + 1,
        );
      else if (event !== 'SubagentStart' && file.includes(payload.agent_id)) this.writeUpTo(file, Infinity);
    }
  }
}

/**
 * `deliver(row, payload, index)` runs a hook, by default with `machine.hook`. A row that `select` refuses runs none,
 * and the transcripts grow all the same. Returns their paths.
 */
export async function playRecording(machine, recorded, { select = () => true, deliver } = {}) {
  const transcripts = new Transcripts(recorded, machine.home);
  for (const [index, row] of recorded.rows.entries()) {
    const time = recorded.startedAt + row.t_ms;
    await sleep(5);
    transcripts.marks.push([time, Date.now()]);
    transcripts.writeFor(row, time);
    const payload = transcripts.moved(JSON.stringify(transcripts.stamped(row.payload, time)));
    if (select(row, index))
      await (deliver ? deliver(row, payload, index) : machine.hook(recorded.app, row.event, payload));
    transcripts.marks.push([time, Date.now()]);
  }
  for (const file of Object.keys(recorded.files)) transcripts.writeUpTo(file, Infinity);
  return Object.keys(recorded.files).map(transcripts.pathOf);
}

/** Whether `install` registers a row's hook under these settings. */
export function installedBy(adapter, settings = { content: [], transcripts: true }) {
  const { hooks, hooksFor } = adapter.setup({}, '');
  const all = { ...hooks, ...hooksFor?.(settings) };
  return ({ event, payload }) =>
    event in all && new RegExp(all[event].matcher ?? '').test(payload.tool_name ?? payload.source);
}
