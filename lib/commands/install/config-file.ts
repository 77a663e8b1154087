// Changes to an agent's config file, with what it takes to undo them.
import type { Settings } from '../../settings/settings.ts';
import { makeFolder, readJson, remove, replaceFile } from '../../system/files.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { path } from '../../system/node.ts';
import type { Site } from './agents.ts';
import { findHooks, withHooks, withoutHooks, type Form } from './entries.ts';
import { LAUNCHER } from './script.ts';
import { missingFolders, readText, realFile, removeIfEmpty, unusable, writeThroughLink } from './user-files.ts';

/** An absent text is a file that does not exist. */
export interface Change {
  site: Site;
  /** Absent for an uninstall. */
  form?: Form;
  before?: string;
  after?: string;
  /** The text that the file would have without our hooks. */
  original?: string;
  /** The folders that were created for the file, the deepest first. */
  madeFolders?: string[];
}

const RECORD_FORMAT = 2;

/** What is kept of the last change. Release 0.1.0 wrote no `format`. */
type ChangeRecord = Pick<Change, 'original' | 'after' | 'madeFolders'> & { format?: number };

export const backupFolder = (settings: Settings): string => path.join(settings.dataFolder, 'hook-backups');
const backupOf = ({ app, settings, file }: Site): string =>
  path.join(backupFolder(settings), `${app.name}-${fingerprint(file)}`);

/** An upgrade keeps the guarded command where the user chose it. */
function choseGuarded(text: string, site: Site, last?: ChangeRecord): boolean {
  const [hook] = findHooks(text, site);
  const wasDefault = 'wasGuarded' in site.setup && !last?.format;
  return hook !== undefined && hook.command.includes('|| true') && !hook.command.includes(LAUNCHER) && !wasDefault;
}

/** Works out an install, or without a `form` an uninstall. */
export function planChange(site: Site, form?: Form): Change {
  try {
    const before = readText(site.file);
    const last = readJson<ChangeRecord>(`${backupOf(site)}.json`);
    const untouched = last && last.after === before;
    const original = before && (untouched ? last.original : withoutHooks(before, last?.original, site));
    const kept = form && choseGuarded(before ?? '', site, last) ? false : undefined;
    const after = form ? withHooks(before ?? '', site, { ...form, handoff: form.handoff ?? kept }) : original;
    const madeFolders = before === undefined ? missingFolders(site.file) : last?.madeFolders;
    return { site, form, before, after, original, madeFolders };
  } catch (error) {
    throw new Error(`${unusable(site.file, error)} Nothing was changed.`, { cause: error });
  }
}

export function applyChange(planned: Change): void {
  // The agent may have saved the file while we waited for the user or the backend.
  const isCurrent = readText(planned.site.file) === planned.before;
  const { site, before, after, original, madeFolders } = isCurrent ? planned : planChange(planned.site, planned.form);
  const backup = backupOf(site);
  makeFolder(path.dirname(backup));
  if (before !== after) {
    if (before !== undefined) replaceFile(`${backup}.bak`, before);
    if (after === undefined) {
      remove(realFile(site.file));
      madeFolders?.forEach(removeIfEmpty);
    } else writeThroughLink(site.file, after);
  }
  if (after === original) remove(`${backup}.json`);
  else replaceFile(`${backup}.json`, JSON.stringify({ format: RECORD_FORMAT, original, after, madeFolders }));
}

/** Our hooks that go and those that come. The file's own lines may hold keys, even those that change. */
export function describeChange({ site, before, after }: Change): string[] {
  if (before === after) return [`${site.file} would not change.`];
  const [old = [], next = []] = [before, after].map((text = '') =>
    'plugin' in site.setup
      ? text.split('\n').filter(Boolean)
      : findHooks(text, site).map(({ event, command }) => `${event}: ${command}`),
  );
  const onlyIn = (sign: string, lines: string[], others: string[]): string[] =>
    lines.filter((line) => !others.includes(line)).map((line) => `${sign} ${line}`);
  return [`${site.file} would change:`, ...onlyIn('-', old, next), ...onlyIn('+', next, old)];
}
