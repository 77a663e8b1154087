// What depends on where the agent works. Anyone may have written a repository's file, so it can only narrow and label.
import { fs, path } from '../system/node.ts';
import { aliasesOf, leavesOut } from './folder-lists.ts';
import { narrowContent, readLabels, readTranscripts } from './options.ts';
import type { Settings } from './settings.ts';
import { fileSource, Sources } from './sources.ts';

export const WORKSPACE_FILE = '.fi-hook.env';

const aliasesOfAll = (folders: string[]): string[][] => folders.filter((one) => path.isAbsolute(one)).map(aliasesOf);

/** The files in these folders and above them, nearest first. One that git does not track still binds every worktree. */
export function workspaceFiles(folders: string[]): string[] {
  const files = new Set<string>();
  for (const start of new Set(aliasesOfAll(folders).flat())) {
    for (let folder = start, below = ''; folder !== below; folder = path.dirname((below = folder))) {
      const file = path.join(folder, WORKSPACE_FILE);
      if (fs.existsSync(file)) files.add(file);
    }
  }
  return [...files];
}

export function narrowByFile(settings: Settings, file: string): Settings {
  const problems = [...settings.problems];
  const options = { ...settings.options };
  const own = fileSource(file, problems);
  narrowContent(options, new Sources([own], settings.home, problems));
  const sources = new Sources(settings.policy ? [settings.policy, own] : [own], settings.home, problems);
  if (sources.text('FI_HOOK_TRANSCRIPTS')) {
    const { transcripts, allTranscripts } = readTranscripts(sources);
    options.transcripts &&= transcripts;
    options.allTranscripts &&= allTranscripts;
  }
  options.localRepo &&= sources.switch('FI_HOOK_LOCAL_REPO', true, false);
  const labels = readLabels(sources);
  // A name such as @git-email would reveal who the user is.
  if (labels.user?.startsWith('@')) labels.user = undefined;
  options.labels = { ...options.labels, ...Object.fromEntries(Object.entries(labels).filter(([, value]) => value)) };
  const disabledBy = sources.switch('FI_HOOK_DISABLED', false, true) ? file : undefined;
  return { ...settings, problems, options, disabledBy: settings.disabledBy ?? disabledBy };
}

export function narrowToWorkspace(userSettings: Settings, folders: string[]): Settings {
  const settings = workspaceFiles(folders).reduceRight(narrowByFile, userSettings);
  const list = settings.options.folderLists?.find((each) => {
    const places = aliasesOfAll(folders);
    // Work in no known folder is not in a folder that may be traced.
    return places.length === 0 ? each.only || !each.folders : places.some(leavesOut(each));
  });
  return { ...settings, disabledBy: settings.disabledBy ?? list?.name };
}
