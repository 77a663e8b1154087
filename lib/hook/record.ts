// From a payload to what may be stored about it.
import type { Adapter, Environment, HookReport, Json } from '../../adapters/contract.ts';
import { text, word } from '../../adapters/values.ts';
import { saltedFingerprint, toStored, type Privacy } from '../privacy/content.ts';
import { describeRepo } from '../settings/repo.ts';
import type { Settings } from '../settings/settings.ts';
import type { HookRecord } from '../trace/record.ts';

export interface HookCall {
  app: Adapter;
  hook: string;
  report: HookReport;
}

export type When = Pick<HookRecord, 'at' | 'order'>;

export function readCall(app: Adapter, eventName: string | undefined, payload: Json, env: Environment): HookCall {
  const names = Object.keys(app.hooks);
  const named = eventName ?? text(payload[app.eventField]) ?? (names.length === 1 ? names[0] : undefined);
  const hook = names.find((name) => name.toLowerCase() === named?.toLowerCase());
  const read = hook && app.hooks[hook];
  if (!read) throw new Error(named ? `${app.name} has no event "${word(named) ?? '?'}"` : 'the event is not named');
  return { app, hook, report: { ...app.envelope(payload, env, hook), events: read(payload) } };
}

export function toRecord(
  { app, hook, report }: HookCall,
  when: When,
  settings: Settings,
  privacy: Privacy,
): HookRecord {
  const { options, env, home } = settings;
  const [folder = ''] = report.folders;
  const events = [...report.events];
  if (folder && options.content.includes('repo')) {
    events.push({ type: 'session', phase: 'update', content: describeRepo(folder, home) });
  }
  const files = options.transcripts ? report.transcripts : undefined;
  const named = files?.[0]?.path ?? '';
  const untimed = named && options.allTranscripts ? app.untimedTranscript : undefined;
  const folders = options.content.length > 0 ? report.folders : undefined;
  return {
    ...when,
    app: app.name,
    hook,
    session: report.session,
    workspace: saltedFingerprint(folder, privacy),
    copy: events.some(({ distinct }) => distinct) ? saltedFingerprint(process.argv[1], privacy) : undefined,
    maybeThread: report.maybeThread,
    options,
    resource: report.resource,
    transcripts: files && app.transcript && { folder: app.transcript.folder(env, home), files },
    untimed: untimed && { folder: untimed.folder(env, home), path: named, folders },
    events: events.map((event) => toStored(event, privacy, report.folders)),
  };
}
