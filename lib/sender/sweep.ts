// What earlier senders left behind.
import type { Settings } from '../settings/settings.ts';
import { routesFolder, stateRoot } from '../state/folders.ts';
import { updateHealth } from '../state/health.ts';
import { inboxFolder } from '../state/inbox.ts';
import { countSpans, MAX_AGE_MS, parcelsIn } from '../state/outbox.ts';
import type { Route } from '../state/routes.ts';
import { claimsIn, isLive } from '../state/senders.ts';
import { forgetOldSessions } from '../state/sessions.ts';
import { namesIn } from '../system/files.ts';
import { fs, path } from '../system/node.ts';

export function routeFolders(settings: Settings): string[] {
  const folders = namesIn(routesFolder(settings)).map((name) => path.join(routesFolder(settings), name));
  // A file manager leaves files of its own.
  return folders.filter((folder) => fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory());
}

/** Only a process with a route's keys can deliver for it, so one that is no longer configured can only expire. */
function expireIfAbandoned(folder: string, now: number): void {
  const lastUsed = fs.statSync(inboxFolder(folder), { throwIfNoEntry: false })?.mtimeMs ?? now;
  if (now - lastUsed < MAX_AGE_MS || claimsIn(folder).some(isLive)) return;
  const spans = countSpans([...parcelsIn(folder, 'outbox'), ...parcelsIn(folder, 'refused')]);
  for (const part of ['outbox', 'refused', 'sessions', 'staging', 'inbox']) {
    fs.rmSync(path.join(folder, part), { recursive: true, force: true });
  }
  if (spans === 0) return;
  updateHealth(folder, (health) => {
    health.dropped += spans;
    health.lastError = { at: now, message: `${spans} spans were dropped: their account was not used for 14 days` };
  });
}

export function sweep(route: Route, settings: Settings): void {
  const now = Date.now();
  // Version 0.1 kept compiled code here.
  fs.rmSync(path.join(stateRoot(settings), 'code'), { recursive: true, force: true });
  for (const folder of routeFolders(settings)) {
    if (folder !== route.folder) expireIfAbandoned(folder, now);
    forgetOldSessions(folder);
  }
}
