// What today's settings allow of a stored session, given the folders that it ran in.
import { readLabels, withoutTraceContext } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { narrowByFile, workspaceFiles } from '../../settings/workspace.ts';
import { privacyRules } from '../../state/privacy-rules.ts';
import type { Route } from '../../state/routes.ts';
import { findOnDisk, leavesOutStored, storedFolders } from '../../store/folders.ts';
import type { StoredSpan } from '../../store/read.ts';
import { entryOf } from '../../store/totals.ts';
import type { Flags } from '../ui/command.ts';
import type { Target } from './spans.ts';

export const REASONS = {
  sent: 'already sent',
  imported: 'from import, when tracing may have been off (--imported sends them)',
  running: 'in turns that are still running',
  folder: 'in folders that a folder list leaves out',
  workspace: 'in folders that a .fi-hook.env leaves out',
  unlisted: 'in folders that cannot be searched for a .fi-hook.env (--unknown-folders sends them)',
  unknownFolder: 'in unknown folders, which your folder list may leave out (--unknown-folders sends them)',
  policy: "in unknown folders, which the policy's folder list may leave out",
};

export type Reason = keyof typeof REASONS;

interface Rules {
  target: Target;
  /** Why all of the session stays here, if it does. One folder that is left out is enough. */
  keepsAll?: Reason;
  /** Why the part that came from `import` does. */
  keepsImported?: Reason;
}

function listReason(folders: string[][], { options, policy }: Settings, flags: Flags): Reason | undefined {
  const tests = (options.folderLists ?? []).map(leavesOutStored);
  if (tests.length === 0) return undefined;
  if (folders.length > 0) return tests.some((isLeftOut) => folders.some(isLeftOut)) ? 'folder' : undefined;
  if (policy?.values.FI_HOOK_ONLY_PATHS || policy?.values.FI_HOOK_EXCLUDE_PATHS) return 'policy';
  return flags['unknown-folders'] ? undefined : 'unknownFolder';
}

function rulesIn(folders: string[][], route: Route, settings: Settings, flags: Flags): Rules {
  const found = folders.map((marks) => findOnDisk(marks, settings.home));
  const deepestFirst = found.flatMap(({ places }) => places).sort((a, b) => b.length - a.length);
  const here = workspaceFiles(deepestFirst).reduceRight(narrowByFile, settings);
  const options = withoutTraceContext(here.options);
  if (route.target.contentOffBy) options.content = [];
  const isUnlisted = found.some(({ isUnlisted }) => isUnlisted) && !flags['unknown-folders'];
  const barsTranscripts = settings.options.transcripts && !options.transcripts;
  return {
    target: {
      options,
      privacy: privacyRules(here, options, [route]),
      workspace: found.flatMap(({ folder }) => folder ?? []),
      fixedLabels: readLabels(settings.sources.only((source) => source === settings.policy)),
      scope: options.scope ?? route.destination.scope,
      resource: route.target.resource,
    },
    keepsAll: here.disabledBy
      ? 'workspace'
      : (listReason(folders, settings, flags) ?? (isUnlisted ? 'unlisted' : undefined)),
    keepsImported: barsTranscripts ? 'workspace' : flags.imported ? undefined : 'imported',
  };
}

/** Gives the rules for a session's spans. Many sessions share their folders, which are looked for once. */
export function sessionRules(route: Route, settings: Settings, flags: Flags): (spans: StoredSpan[]) => Rules {
  const known = new Map<string, Rules>();
  return (spans) => {
    const folders = storedFolders(spans);
    return entryOf(known, folders.join(' '), () => rulesIn(folders, route, settings, flags));
  };
}
