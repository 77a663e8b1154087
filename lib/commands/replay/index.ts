import { text } from '../../../adapters/values.ts';
import { otlpRequest } from '../../delivery/otlp.ts';
import local from '../../destinations/local.ts';
import { storeRecord } from '../../hook/call.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { openState } from '../../state/folders.ts';
import { privacyRules } from '../../state/privacy-rules.ts';
import { routesOf } from '../../state/routes.ts';
import { spansIn } from '../../store/read.ts';
import type { HookRecord } from '../../trace/record.ts';
import { combine } from '../../trace/span.ts';
import { deliver, usableRoutes } from '../deliver.ts';
import { waterfall } from '../show/waterfall.ts';
import type { Command } from '../ui/command.ts';
import { print, printJson, warn } from '../ui/terminal.ts';
import { appOf, readRecording, recordsOf } from './recording.ts';
import { trace } from './trace.ts';

async function send(records: HookRecord[], settings: Settings): Promise<number> {
  const routes = usableRoutes(settings);
  if (routes.length === 0)
    throw new Error('--send needs a destination: set FI_API_KEY and FI_SECRET_KEY, or FI_HOOK_DESTINATION');
  for (const record of records) storeRecord({ ...record, replayed: true }, routes);
  const remaining = await deliver(routes, settings);
  remaining.forEach(warn);
  return remaining.length > 0 ? 1 : 0;
}

export const replay: Command = {
  usage: 'FILE',
  summary: 'Trace a recording of hook calls and print its tree',
  flags: {
    app: { value: 'APP', help: "The app that was recorded, if neither the payloads nor the file's folder say" },
    send: { help: 'Also deliver the trace to the configured destinations' },
    json: { help: 'Print OTLP JSON instead of the tree' },
  },
  async run([file, ...others], flags) {
    if (!file || others.length > 0) throw new Error('replay takes one file. See replay --help.');
    const rows = readRecording(file);
    const settings = loadSettings();
    // Without --send nothing is stored, not even a salt.
    const privacy = {
      ...privacyRules(settings, settings.options, routesOf(settings)),
      ...(!flags.send && { salt: () => '' }),
    };
    if (flags.send) openState(settings);
    const records = recordsOf(file, rows, appOf(file, rows, text(flags.app)), settings, privacy);
    const request = otlpRequest(combine(trace(structuredClone(records), privacy)), local);
    const spans = spansIn(request);
    if (spans.length === 0) throw new Error(`${file} holds no agent activity`);
    if (flags.json) printJson(request);
    else print(waterfall(spans).join('\n'));
    return flags.send ? send(records, settings) : 0;
  },
};
