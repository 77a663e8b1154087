// The settings that keep Codex from running hooks.
import type { Installed } from '../setup.ts';
import { texts } from '../values.ts';
import { untrustedEvents } from './trust.ts';

/** The `hooks` feature, in a table, a dotted key or an inline table. `codex_hooks` is its older name. */
function hooksFeature(toml: string): string | undefined {
  const tables = toml.replace(/#.*/g, '').split(/^(?=[ \t]*\[)/m);
  const table = tables.find((each) => /^\s*\[features\]/.test(each)) ?? '';
  const features = [table, ...(tables[0]?.match(/^[ \t]*features\b.*/gm) ?? [])].join('\n');
  return /\b(?:codex_)?hooks\s*=\s*(true|false)/.exec(features)?.[1];
}

export function whyOff(installed: Installed, userConfig: string): string[] {
  const { file, config, managed, managedFiles, plugin, project, readText } = installed;
  const system = (name: string): string => `${managedFiles[0]?.replace(/hooks\.json$/, name)}.toml`;
  const requirements = system('requirements');
  const projectConfig = project ? [`${project}/.codex/config.toml`] : [];
  const layers = [system('config'), userConfig, ...projectConfig, system('managed_config'), requirements];
  const deciding = layers.findLast((layer) => hooksFeature(readText(layer)));
  // Managed hooks need no trust.
  const untrusted = managed ? [] : untrustedEvents(installed, readText(userConfig));
  const stray = Object.keys(config).find((key) => key !== 'hooks' && key !== 'description');
  return texts(
    deciding &&
      hooksFeature(readText(deciding)) === 'false' &&
      `the hooks feature is off in ${deciding}. Remove "hooks = false".`,
    !managed &&
      /^[ \t]*allow_managed_hooks_only\s*=\s*true/m.test(readText(requirements)) &&
      `only managed hooks run while allow_managed_hooks_only is set in ${requirements}. Have an administrator use install --managed --print.`,
    untrusted.length > 0 &&
      `these hooks are not trusted, so Codex skips them: ${untrusted.join(', ')}. Start codex and trust them with /hooks.`,
    // Its trust in a plugin also covers the files, by a hash that it does not document.
    untrusted.length === 0 &&
      plugin?.hasFired === false &&
      'no hook has fired since the plugin was installed or updated, and after each update Codex wants it trusted again. Start codex, trust it with /hooks, and send a prompt.',
    stray !== undefined && `Codex ignores all of ${file} because of its key "${stray}". Remove that key.`,
  );
}
