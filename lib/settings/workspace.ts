// What depends on where the agent works. Anyone may have written a repository's file, so it can only narrow and label.
import { fs, path } from '../system/node.ts';
import { narrowContent } from './narrowing.ts';
import { readLabels } from './options.ts';
import { excludedBy, PATH_SETTINGS } from './paths.ts';
import type { Settings } from './settings.ts';
import { fileSource, Sources } from './sources.ts';

export const WORKSPACE_FILE = '.fi-hook.env';

/** The files in these folders and above them, nearest first. */
export function workspaceFiles(folders: string[]): string[] {
  const files: string[] = [];
  for (const start of folders) {
    if (!path.isAbsolute(start)) continue;
    for (let folder = path.resolve(start), below = ''; folder !== below; folder = path.dirname((below = folder))) {
      const file = path.resolve(folder, WORKSPACE_FILE);
      if (fs.existsSync(file) && !files.includes(file)) files.push(file);
    }
  }
  return files;
}

function applyFile(settings: Settings, file: string): Settings {
  const problems = [...settings.problems];
  const options = { ...settings.options };
  const own = fileSource(file, problems);
  narrowContent(options, new Sources([own], settings.home, problems));
  const sources = new Sources(settings.policy ? [settings.policy, own] : [own], settings.home, problems);
  options.transcripts &&= sources.switch('FI_HOOK_TRANSCRIPTS', true, false);
  const labels = readLabels(sources);
  // A name such as @git-email would reveal who the user is.
  if (labels.user?.startsWith('@')) labels.user = undefined;
  options.labels = { ...options.labels, ...Object.fromEntries(Object.entries(labels).filter(([, value]) => value)) };
  const disabledBy = sources.switch('FI_HOOK_DISABLED', false, true) ? file : undefined;
  return { ...settings, problems, options, disabledBy: settings.disabledBy ?? disabledBy };
}

export function narrowToWorkspace(userSettings: Settings, folders: string[]): Settings {
  const settings = workspaceFiles(folders).reduceRight(applyFile, userSettings);
  if (settings.disabledBy || !PATH_SETTINGS.some((name) => settings.sources.text(name))) return settings;
  const problems = [...settings.problems];
  return { ...settings, disabledBy: excludedBy(settings, folders, problems), problems };
}
