import { loadSettings } from '../../settings/settings.ts';
import { remove } from '../../system/files.ts';
import { path } from '../../system/node.ts';
import type { Command } from '../ui/command.ts';
import { ask, say } from '../ui/terminal.ts';
import { agentsOf, sitesOf, type Site } from './agents.ts';
import { applyChange, describeChange, planChange } from './config-file.ts';
import { hasHooks } from './entries.ts';
import { pluginSite } from './plugin.ts';
import { ownPaths, purge } from './purge.ts';
import { LAUNCHER, SCRIPT } from './script.ts';
import { readText, removeIfEmpty } from './user-files.ts';

function removeUnusedScript(sites: Site[]): void {
  const [first] = sites;
  if (!first || sites.some((site) => hasHooks(readText(site.file) ?? '', site))) return;
  for (const name of [SCRIPT, LAUNCHER]) remove(path.join(first.scriptFolder, name));
  removeIfEmpty(first.scriptFolder);
}

export const uninstall: Command = {
  usage: '[APP...]',
  summary: 'Remove the hooks, from every agent unless some are named',
  flags: {
    project: { help: "Remove them from the repository's own hook files" },
    purge: { help: 'Also stop the sender and delete the settings, state and stored traces' },
    yes: { help: 'Purge without asking' },
    'dry-run': { help: 'Show the change and make none' },
  },
  async run(names, flags) {
    if (flags.purge && (names.length > 0 || flags.project)) {
      throw new Error('--purge deletes what all agents share, so it takes no app and no --project.');
    }
    const settings = loadSettings();
    const sites = sitesOf(agentsOf(settings, names), flags.project === true);
    const planned = sites.map((site) => planChange(site));
    const changes = planned.filter(({ before, after }) => before !== after);
    const doomed = flags.purge ? ownPaths(settings) : [];
    if (changes.length === 0) say(`No hooks of ours are in the ${flags.project ? "repository's" : "user's"} files.`);
    if (doomed.length > 0)
      say('To be deleted, with any keys and traces in them:', ...doomed.map((file) => `  ${file}`));
    if (flags['dry-run']) {
      for (const change of changes) say(...describeChange(change));
      return 0;
    }
    if (doomed.length > 0 && !flags.yes && !/^y(es)?$/i.test((await ask('Delete these? [y/N] ')) ?? '')) {
      throw new Error('nothing was changed. Answer y in a terminal, or add --yes.');
    }

    for (const change of changes) {
      applyChange(change);
      say(`${change.site.app.title}: hooks removed from ${change.site.file}`);
    }
    for (const { app } of flags.project ? [] : sites.filter(pluginSite)) {
      say(`${app.title}: the plugin goes on tracing. Remove it with the agent's own plugin command.`);
    }
    if (flags.project) removeUnusedScript(sitesOf(agentsOf(settings), true));
    if (flags.purge) await purge(settings);
    return 0;
  },
};
