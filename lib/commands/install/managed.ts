// System-wide hooks, which an administrator pushes. Nothing here writes a file.
import { object } from '../../../adapters/values.ts';
import type { Settings } from '../../settings/settings.ts';
import { namesIn } from '../../system/files.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import type { Agent, Site } from './agents.ts';
import { withHooks, type Form } from './entries.ts';
import { checkWindowsPaths } from './hook-command.ts';
import { parse } from './jsonc.ts';
import { SCRIPT } from './script.ts';

export const isManageable = ({ setup }: Agent): boolean => setup.managedFile !== undefined;

/** The app's system-wide files on this machine, weakest first. Files in `NAME.d` add to `NAME.json`. */
export function managedFiles({ setup }: Agent): string[] {
  const file = setup.managedFile?.[IS_WINDOWS ? 'Windows' : process.platform === 'darwin' ? 'macOS' : 'Linux'];
  const folder = path.dirname(file ?? '');
  if (!folder.endsWith('.d')) return file ? [file] : [];
  const dropIns = namesIn(folder).filter((name) => /^[^.].*\.json$/.test(name));
  return [folder.replace(/d$/, 'json'), ...dropIns.sort().map((name) => path.join(folder, name))];
}

export const managedSite = (agent: Agent, file: string): Site => ({ ...agent, file, scriptFolder: '', managed: true });

/** The path is for other machines, so it need not exist on this one. */
function sharedPath(flag: string, file: string, { home }: Settings, { syntax }: Form): string {
  const { isAbsolute } = syntax === 'powershell' ? path.win32 : path;
  if (isAbsolute(file) && !file.startsWith(path.join(home, path.sep)) && !/\p{Cc}/u.test(file)) return file;
  throw new Error(`${file} would not serve every user. Give --${flag} a full path outside the home folder.`);
}

/** One app's file, or for several an object that has each one's under its name. */
export function managedConfig(
  agents: Agent[],
  settings: Settings,
  form: Form,
  { node = process.execPath, script = fs.realpathSync(process.argv[1] ?? '') },
): string {
  const program = {
    node: sharedPath('node', node, settings, form),
    script: sharedPath('script', script, settings, form),
  };
  if (path.win32.basename(script) !== SCRIPT) throw new Error(`--script must end in ${SCRIPT}, for status to know it.`);
  const configs = agents.map((agent) => {
    const site = { ...managedSite(agent, ''), program };
    checkWindowsPaths(site, form.syntax);
    const text = withHooks('', site, form);
    return [agent.app.name, object(parse(text))] as const;
  });
  return JSON.stringify(configs.length > 1 ? Object.fromEntries(configs) : configs[0]?.[1], null, 2);
}
