// Turns a recording of hook calls into what those hooks would have stored.
import type { Adapter, Json } from '../../../adapters/contract.ts';
import { appNames, APPS, findApp } from '../../../adapters/index.ts';
import { amount, isObject, object, text, time, unwrap } from '../../../adapters/values.ts';
import { readCall, toRecord } from '../../hook/record.ts';
import type { Privacy } from '../../privacy/content.ts';
import type { Settings } from '../../settings/settings.ts';
import { errorMessage, fs, path } from '../../system/node.ts';
import type { HookRecord } from '../../trace/record.ts';
import type { Saved } from '../../trace/session.ts';
import { readNamed } from '../ui/command.ts';
import { warn } from '../ui/terminal.ts';

interface Row {
  line: number;
  offsetMs: number;
  event?: string;
  payload: Json;
}

const textOf = (file: string): string => new TextDecoder().decode(readNamed(file, () => fs.readFileSync(file)));

export function readRecording(file: string): Row[] {
  const lines = textOf(file).split('\n');
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    const row = unwrap(line);
    if (!isObject(row) || !isObject(row.payload)) {
      throw new Error(`${file}, line ${index + 1}: expected {"t_ms": ..., "event": ..., "payload": {...}}`);
    }
    return { line: index + 1, offsetMs: amount(row.t_ms) ?? 0, event: text(row.event), payload: row.payload };
  });
}

export function appOf(file: string, rows: Row[], named: string | undefined): Adapter {
  const host = APPS.map((app) => app.hostOf?.(rows[0]?.payload ?? {}, {})).find((name) => name && findApp(name));
  const app = findApp(named?.toLowerCase() ?? host ?? path.basename(path.dirname(path.resolve(file))));
  if (!app) throw new Error(`name the app with --app: ${appNames.join(', ')}`);
  return app;
}

/** The copies of its transcripts that are saved beside a recording, by the paths that they had. */
function savedTranscripts(file: string, start: number): Saved {
  const truthFile = file.replace(/(\.jsonl)?$/, '.truth.json');
  const truth = fs.existsSync(truthFile) ? unwrap(textOf(truthFile)) : {};
  if (!isObject(truth)) warn(`${truthFile} is not a JSON object, so no transcript is used`);
  const { files, first_hook_at } = object(object(truth).recording);
  const folder = path.dirname(path.resolve(file));
  const copies = Object.entries(object(files)).map(([named, copy]) => [
    path.resolve(folder, named),
    path.resolve(folder, String(copy)),
  ]);
  return { folder, copies: Object.fromEntries(copies), shiftMs: start - (time(first_hook_at) ?? start) };
}

/** No other file is opened than the saved copies. */
function useSavedTranscripts(records: HookRecord[], saved: Saved): void {
  for (const record of records) {
    const files = record.transcripts?.files.filter((named) => path.resolve(saved.folder, named.path) in saved.copies);
    record.untimed = undefined;
    record.transcripts = files && { folder: saved.folder, files, saved };
  }
}

/** Times that the payloads state move with the hooks, or the session would last from then until now. */
function moveStatedTimes(records: HookRecord[]): void {
  const [shiftMs = 0] = records.flatMap((record) => record.events.flatMap(({ at }) => (at ? record.at - at : [])));
  for (const event of records.flatMap(({ events }) => events)) {
    if (event.at) event.at += shiftMs;
    if (event.startedAt) event.startedAt += shiftMs;
  }
}

/** The recording's hooks, as if its last had just fired. */
export function recordsOf(file: string, rows: Row[], app: Adapter, settings: Settings, privacy: Privacy): HookRecord[] {
  const start = Date.now() - rows.reduce((last, { offsetMs }) => Math.max(last, offsetMs), 0);
  const records: HookRecord[] = [];
  for (const { line, offsetMs, event, payload } of rows) {
    try {
      const call = readCall(app, event, payload, {});
      if (call.report.events.length > 0) records.push(toRecord(call, { at: start + offsetMs }, settings, privacy));
    } catch (error) {
      warn(`line ${line}: ${errorMessage(error)}`);
    }
  }
  moveStatedTimes(records);
  useSavedTranscripts(records, savedTranscripts(file, start));
  return records;
}
