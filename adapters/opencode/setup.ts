import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';
import { text } from '../values.ts';
import { pluginText } from './plugin.ts';

export function setupOf(app: string, env: Environment, home: string): Setup {
  const folder = `${text(env.XDG_CONFIG_HOME) ?? `${home}/.config`}/${app}`;
  return {
    folder,
    // A .mjs file is passed over.
    userFile: `${folder}/plugins/hook-to-otlp.js`,
    projectFile: `.${app}/plugins/hook-to-otlp.js`,
    notice: 'With any plugin, it fetches a package when it starts. Offline, set npm_config_offline=true.',
    plugin: (paths) => pluginText(app, paths),
  };
}
