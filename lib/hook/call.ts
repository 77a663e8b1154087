// What becomes of one hook call: it is stored for each route, which is sure to have a sender, or it is refused.
import { routesOf } from '../destinations/routes.ts';
import { log, type LogFields } from '../log.ts';
import { attempt } from '../node.ts';
import { privacyRules } from '../privacy/rules.ts';
import type { Settings } from '../settings/settings.ts';
import { narrowToWorkspace } from '../settings/workspace.ts';
import { keepCompiledCode, openState, writeHookProblem } from '../state/folders.ts';
import { ensureSender } from '../state/senders.ts';
import { storeRecord, toRecord, type HookCall, type When } from './record.ts';

export async function trace(call: HookCall, when: When, userSettings: Settings): Promise<void> {
  const settings = narrowToWorkspace(userSettings, call.report.folders);
  const routes = settings.disabledBy ? [] : await routesOf(settings, settings.problems);
  const events = routes.length > 0 ? call.report.events.length : 0;
  if (events > 0) {
    openState(settings);
    const redactor = settings.options.content.length > 0 ? await import('../privacy/redact.ts') : undefined;
    const privacy = privacyRules(settings, settings.options, routes, redactor?.redactAndCut);
    storeRecord(await toRecord(call, when, settings, privacy), routes);
    if (settings.sync) await (await import('../sender/foreground.ts')).deliverNow(routes, settings);
    else for (const route of routes) ensureSender(route, settings);
    attempt(() => keepCompiledCode(settings));
  }
  const skipped = settings.disabledBy ? 'disabled' : routes.length === 0 ? 'no-destination' : undefined;
  const fields = { app: call.app.name, event: call.hook, events, skipped, error: settings.problems[0] };
  log(settings.options.logFile, 'hook', fields);
}

export async function refuse(settings: Settings, fields: LogFields, reason: string): Promise<void> {
  log(settings.options.logFile, 'hook', { ...fields, error: reason });
  if (settings.disabledBy || (await routesOf(settings)).length === 0) return;
  writeHookProblem(settings, `${fields.app} ${fields.event ?? 'hook'}: ${reason}`);
}
