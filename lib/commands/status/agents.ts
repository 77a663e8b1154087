// Whether each agent has our hooks, and whether they run.
import type { FoundHook, Installed } from '../../../adapters/setup.ts';
import { object, texts } from '../../../adapters/values.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import {
  installCommand,
  isOnMachine,
  agentsOf,
  noticesOf,
  projectRoot,
  siteOf,
  type Agent,
  type Site,
} from '../install/agents.ts';
import { appFiles } from '../install/app-files.ts';
import { eventsOfOldRelease, findHooks, hasHooks, wantedHooks } from '../install/entries.ts';
import { defaultSyntax, scriptIn, spellings } from '../install/hook-command.ts';
import { parse } from '../install/jsonc.ts';
import { managedFiles, managedSite } from '../install/managed.ts';
import { pluginSite } from '../install/plugin.ts';
import { LAUNCHER, launcherText, ownScript, SCRIPT } from '../install/script.ts';
import { readText, realFile, unusable } from '../install/user-files.ts';
import type { Findings } from './findings.ts';
import { selfTest } from './self-test.ts';

interface Install {
  file: string;
  managed?: boolean;
  /** NAME@MARKETPLACE, if these are a plugin's hooks. */
  plugin?: string;
  events: string[];
  selfTest: 'passed' | 'failed' | 'not run';
}

export interface AgentStatus {
  app: string;
  found: boolean;
  installs: Install[];
  notices: string[];
  lastHook?: number;
}

/** A cloned repository chooses its commands and its script, so only what this install would write is run. */
function isSafeToRun({ command, event }: Pick<FoundHook, 'command' | 'event'>, site: Site): boolean {
  const own = [true, false].flatMap((handoff) => Object.values(spellings(site, event, handoff)));
  const holds = (name: string, text: string): boolean => readText(path.join(site.scriptFolder, name)) === text;
  const isOwnText = holds(SCRIPT, ownScript()) && holds(LAUNCHER, launcherText(agentsOf(site.settings)));
  return Object.hasOwn(site.app.hooks, event) && own.includes(command) && isOwnText;
}

function installedAt(site: Site, text: string, hooks: FoundHook[], lastHook: number): Installed {
  return {
    ...appFiles(projectRoot(site.settings)),
    file: site.file,
    realFile: realFile(site.file),
    config: 'plugin' in site.setup ? {} : object(parse(text)),
    hooks,
    managed: site.managed === true,
    managedFiles: managedFiles(site),
    plugin: site.plugin && { id: site.plugin.id, hasFired: lastHook > site.plugin.at },
  };
}

async function checkSite(site: Site, lastHook: number, { problems, notes }: Findings): Promise<Install[]> {
  const { app, setup, file, root, managed, plugin } = site;
  const text = readText(file) ?? '';
  if (!hasHooks(text, site)) return [];
  const hooks = findHooks(text, site);
  const [event = ''] = Object.keys(app.hooks);
  // This is how the script is started by OpenCode's plugin, which has no command, and by any plugin on Windows.
  const direct = { event, command: spellings(site, event, false)[defaultSyntax(site)] };
  const first = plugin && IS_WINDOWS ? direct : (hooks[0] ?? direct);
  const scripts = [first, ...hooks].map(({ command }) => scriptIn(command, site) ?? '');
  const script = path.join(path.dirname(scripts[0] ?? ''), SCRIPT);
  const missing = [...scripts, script].find((each) => !fs.existsSync(each));
  // Release 0.1.0 wrote this on Windows.
  const isPowerShellOnly = hooks.some(({ command }) => command.startsWith('&'));
  const runs = !missing && !isPowerShellOnly && (!root || isSafeToRun(first, site));
  const failure = runs && (await selfTest(first.command, site));

  const reinstall = installCommand(site);
  const cure = managed ? `Your administrator has to put ${SCRIPT} there` : `Run ${reinstall} again`;
  const causes = texts(
    failure,
    isPowerShellOnly &&
      `the hooks in ${file} are of an old form that only PowerShell reads. In Git Bash they block every prompt. Run ${reinstall} again.`,
    missing && `the hooks run ${missing}, which is missing. ${cure}.`,
    ...(setup.diagnose?.(installedAt(site, text, hooks, lastHook)) ?? []),
  );
  problems.push(...causes.map((cause) => `${app.title}: ${cause}`));
  if (!missing && !isPowerShellOnly && (!runs || readText(script) !== ownScript())) {
    const updater = managed ? 'Your administrator' : plugin ? "The agent's plugin command" : reinstall;
    notes.push(`${app.title}: ${file} runs another script than this one. ${updater} updates it.`);
  }
  const events = hooks.map((hook) => hook.event);
  return [{ file, managed, plugin: plugin?.id, events, selfTest: !runs ? 'not run' : failure ? 'failed' : 'passed' }];
}

function eventProblems(agent: Agent, installs: Install[]): string[] {
  const { app, setup, settings } = agent;
  if ('plugin' in setup) return [];
  const known = eventsOfOldRelease(agent);
  const installed = [...new Set(installs.flatMap(({ events }) => events))];
  const absent = Object.keys(wantedHooks(setup, settings, known)).filter((event) => !installed.includes(event));
  const unknown = installed.filter((event) => known && !known.includes(event));
  const reinstall = installCommand({ app, managed: installs.some(({ managed }) => managed) });
  return texts(
    absent.length > 0 && `${app.title}: these hooks are missing: ${absent.join(', ')}. Run ${reinstall} again.`,
    unknown.length > 0 &&
      `${app.title}: this release ignores the whole of a file that has the hooks ${unknown.join(', ')}. Upgrade it, or run ${reinstall} again.`,
  );
}

/** `lastHook` is when one of its hooks last fired, under any settings. */
export async function checkAgent(agent: Agent, lastHook: number, found: Findings): Promise<AgentStatus> {
  const { app, settings } = agent;
  const installs: Install[] = [];
  const isManaged = (): boolean => installs.some(({ managed }) => managed);
  const sites = [...managedFiles(agent).map((file) => managedSite(agent, file)), siteOf(agent)];
  const root = projectRoot(settings);
  if (root) sites.push(siteOf(agent, root));
  for (const site of [...sites, pluginSite(agent) ?? []].flat()) {
    // The faults of spare hooks stop nothing.
    const isSpare = site.plugin ? installs.length > 0 : isManaged() && !site.managed;
    const problems = isSpare ? found.notes : found.problems;
    try {
      installs.push(...(await checkSite(site, lastHook, { problems, notes: found.notes })));
    } catch (error) {
      problems.push(`${app.title}: ${unusable(site.file, error)}`);
    }
  }
  if (installs.length > 0) found.problems.push(...eventProblems(agent, installs));
  const notices = installs.length > 0 ? noticesOf(agent, isManaged()) : [];
  return { app: app.name, found: isOnMachine(agent), installs, notices };
}
