// The copy of dist/ that an agent has installed as a plugin. It is the agent's, so we only read it.
import { name } from '../../../package.json';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { namesIn } from '../../system/files.ts';
import { fs, path } from '../../system/node.ts';
import { agentsOf, projectRoot, type Agent, type Site } from './agents.ts';
import { appFiles, orElse } from './app-files.ts';

/** A folder that we cannot list holds no plugin that the agent could run. */
const readableNamesIn = (folder: string): string[] => orElse([], () => namesIn(folder));

/** Not hooks/hooks.json, which every agent would load. */
export const pluginHooksFile = ({ app }: Agent): string => `hooks/${app.name}.json`;

/** The newest copy, if the plugin is switched on. */
export function pluginSite(agent: Agent): Site | undefined {
  const { marketplace } = agent.setup;
  if (!marketplace) return undefined;
  const files = appFiles(projectRoot(agent.settings));
  const copies = marketplace.stores.flatMap((store) =>
    readableNamesIn(store).map((market) => ({ id: `${name}@${market}`, folder: path.join(store, market, name) })),
  );
  const clone = marketplace.clone?.(files);
  if (clone) copies.push({ id: `${name}@${name}`, folder: path.join(clone, 'dist') });
  const sites = copies
    .filter(({ id, folder }) => fs.existsSync(folder) && (marketplace.isOn?.(id, files) ?? true))
    .flatMap(({ id, folder }) =>
      ['', ...readableNamesIn(folder)].flatMap((version) => {
        const scriptFolder = path.join(folder, version);
        const file = path.join(scriptFolder, pluginHooksFile(agent));
        return fs.existsSync(file)
          ? { ...agent, file, scriptFolder, plugin: { id, at: fs.statSync(file).ctimeMs } }
          : [];
      }),
    );
  return sites.sort((a, b) => b.plugin.at - a.plugin.at)[0];
}

/** The settings as a plugin's hooks have them, if there is one. Those have a destination even with no env file. */
export function loadHookSettings(): Settings {
  if (agentsOf(loadSettings()).some(pluginSite)) process.env.FI_HOOK_PLUGIN = '1';
  return loadSettings();
}
