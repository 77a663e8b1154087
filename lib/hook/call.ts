// What becomes of one hook call: it is stored for each route, which is sure to have a sender, or it is refused.
import type { Attributes } from '../../adapters/contract.ts';
import { deliverNow } from '../sender/foreground.ts';
import { localRepoAttributes } from '../settings/repo.ts';
import type { Settings } from '../settings/settings.ts';
import { narrowToWorkspace } from '../settings/workspace.ts';
import { openState, writeHookProblem } from '../state/folders.ts';
import { writeRecord } from '../state/inbox.ts';
import { privacyRules } from '../state/privacy-rules.ts';
import { routesOf, whyNotFor, type Route } from '../state/routes.ts';
import { ensureSender } from '../state/senders.ts';
import { folderAttributes } from '../store/folders.ts';
import { log, type LogFields } from '../system/log.ts';
import type { HookRecord } from '../trace/record.ts';
import { toRecord, type HookCall, type When } from './record.ts';

/** `localOnly` are resource attributes for the destinations that stay on this machine. */
export function storeRecord(record: HookRecord, routes: Route[], localOnly: Attributes = {}): void {
  for (const { id, destination, target, workFolder } of routes.filter((route) => !whyNotFor(record.app, route))) {
    const resource = { ...record.resource, ...target.resource, ...(destination.staysLocal && localOnly) };
    const own = { ...record, options: { ...record.options, route: id }, resource };
    // The dump is an audit of what leaves the machine, so a copy that stays here is left out of it.
    if (destination.staysLocal && routes.length > 1) own.options.dumpFile = undefined;
    if (target.contentOffBy) {
      own.options.content = [];
      own.events = record.events.map((event) => ({ ...event, content: undefined }));
    }
    writeRecord(workFolder, own);
  }
}

export async function storeCall(call: HookCall, when: When, userSettings: Settings): Promise<void> {
  const { folders } = call.report;
  const settings = narrowToWorkspace(userSettings, folders);
  const routes = settings.disabledBy ? [] : routesOf(settings, settings.problems);
  const events = routes.length > 0 ? call.report.events.length : 0;
  if (events > 0) {
    openState(settings);
    const privacy = privacyRules(settings, settings.options, routes);
    const isStoredHere = routes.some(({ destination }) => destination.staysLocal);
    const place = isStoredHere
      ? { ...localRepoAttributes(settings, folders[0]), ...folderAttributes(settings.options, folders) }
      : {};
    storeRecord(toRecord(call, when, settings, privacy), routes, place);
    if (settings.sync) await deliverNow(routes, settings);
    else for (const route of routes) ensureSender(route, settings);
  }
  const skipped = settings.disabledBy ? 'disabled' : routes.length === 0 ? 'no-destination' : undefined;
  const fields = { app: call.app.name, event: call.hook, events, skipped, error: settings.problems[0] };
  log(settings.options.logFile, 'hook', fields);
}

export function refuse(settings: Settings, fields: LogFields, reason: string): void {
  log(settings.options.logFile, 'hook', { ...fields, error: reason });
  if (settings.disabledBy || routesOf(settings).length === 0) return;
  writeHookProblem(settings, `${fields.app} ${fields.event ?? 'hook'}: ${reason}`);
}
