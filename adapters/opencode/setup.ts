import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';
import { text } from '../values.ts';
import { pluginText } from './plugin.ts';

export function setup(env: Environment, home: string): Setup {
  const folder = `${text(env.XDG_CONFIG_HOME) ?? `${home}/.config`}/opencode`;
  return {
    folder,
    // OpenCode passes over a .mjs file.
    userFile: `${folder}/plugins/hook-to-otlp.js`,
    projectFile: '.opencode/plugins/hook-to-otlp.js',
    notice: 'With any plugin, OpenCode fetches a package when it starts. Offline, set npm_config_offline=true.',
    plugin: pluginText,
  };
}
