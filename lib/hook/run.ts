// One hook process: read, answer, trace. Whatever goes wrong, it exits 0 with an empty stderr.
import type { Adapter, Json } from '../../adapters/contract.ts';
import { APPS, findApp } from '../../adapters/index.ts';
import { object, word } from '../../adapters/values.ts';
import { loadSettings, type Settings } from '../settings/settings.ts';
import { log } from '../system/log.ts';
import { attempt, errorMessage, fs } from '../system/node.ts';
import { refuse, storeCall } from './call.ts';
import { readPayload } from './payload.ts';
import { readCall } from './record.ts';

/** Some agents also run the hooks that were registered for another, and want their own answer. */
function callerOf(named: Adapter | undefined, payload: Json): Adapter | undefined {
  const candidates = named ? [named] : APPS;
  const host = candidates.map((app) => app.hostOf?.(payload, process.env)).find(Boolean);
  return host && host !== named?.name ? findApp(host) : named;
}

/** The self-test of `status` is told by its payload, since a repository could set a variable for real hooks too. */
function settingsFor({ fi_hook_self_test: scratch }: Json): Settings {
  const settings = loadSettings();
  if (typeof scratch === 'string') {
    settings.disabledBy = 'the self-test';
    settings.options.logFile = `${scratch}/self-test.log`;
  }
  return settings;
}

/** Returns only if this was no hook call: an unknown word with no payload is a mistyped command. */
export async function runHook(appName: string, args: string[]): Promise<void> {
  // The hand-off launcher adds its process id as the last argument.
  const when = { at: Date.now() - process.uptime() * 1000, order: Number(args.at(-1)) || undefined };
  process.noDeprecation = true;
  const named = findApp(appName);
  if (!named && process.getBuiltinModule('node:tty').isatty(0)) return;
  const input = attempt(readPayload);
  if (!named && (!input || input instanceof Error)) return;

  const payload = input instanceof Error ? {} : object(input);
  const app = callerOf(named, payload);
  if (app?.answer) attempt(() => fs.writeSync(1, app.answer));
  const ownName = payload[app?.eventField ?? ''];
  // Another app's name for the event counts only if the payload has none.
  const eventName = (app === named || !ownName) && !Number(args[0]) ? args[0] : undefined;
  const handle = async (settings: Settings): Promise<void> => {
    try {
      if (!named) throw new Error('unknown app');
      if (input !== payload) throw input ?? new Error('the payload is empty');
      if (app) await storeCall(readCall(app, eventName, payload, process.env), when, settings);
      else log(settings.options.logFile, 'hook', { app: named.name, skipped: 'other-agent' });
    } catch (error) {
      refuse(settings, { app: word(appName), event: word(eventName ?? ownName) }, errorMessage(error));
    }
  };
  try {
    await handle(settingsFor(payload));
  } finally {
    process.exit(0);
  }
}
