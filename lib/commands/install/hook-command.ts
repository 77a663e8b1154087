// The text of a hook command. Some agents tie their trust to it, so it holds no version and no path of Node's.
import type { Syntax } from '../../../adapters/setup.ts';
import { expandHome } from '../../settings/sources.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import type { Site } from './agents.ts';
import { CMD_LAUNCHER, LAUNCHER, nodeFolder, SCRIPT } from './script.ts';
import { isPortable, portableQuote, shQuote, wordsOf } from './shell-words.ts';

export const SYNTAXES: Syntax[] = ['sh', 'fish', 'powershell'];
/** Relative to the home folder. A shared file cannot know where else a user keeps it. */
const USUAL_NODE_FOLDER = '.local/share/fi-hook-to-otlp/node-link';

export const relativePath = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/');

export function defaultSyntax({ root, setup, managed, settings }: Site): Syntax {
  if (IS_WINDOWS) return 'powershell';
  // Every shell reads the spelling for fish, so it also suits tcsh, Nushell and a file that a team shares.
  const isPosix = /^(a|ba|da|k|z)?sh$/.test(path.basename(settings.env.SHELL || 'sh'));
  return !setup.shell && (root || managed || !isPosix) ? 'fish' : 'sh';
}

export function nodeFolderOf({ root, settings }: Site): string {
  return root ? USUAL_NODE_FOLDER : nodeFolder(settings);
}

/** With full paths and no NODE_OPTIONS, a repository's environment cannot choose the code that runs. */
function managedRun({ node, script }: NonNullable<Site['program']>, args: string, handoff: boolean): string {
  const direct = `NODE_OPTIONS= ${shQuote(node)} ${shQuote(script)} ${args} 2>/dev/null || true`;
  const launcher = shQuote(path.join(path.dirname(script), LAUNCHER));
  // A machine that was given only the script is still traced.
  return handoff
    ? `NODE_OPTIONS= fi_node=${shQuote(node)} /bin/sh ${launcher} ${args} 2>/dev/null || ${direct}`
    : direct;
}

/** Shell text for the project's root. Git cannot give that of a folder that is no repository. */
function rootInShell({ setup: { projectRoot = '.' }, root = '' }: Site): string {
  return projectRoot.startsWith('$(git ') && !fs.existsSync(path.join(root, '.git')) ? '.' : projectRoot;
}

function ownRun(site: Site, args: string, handoff: boolean): string {
  const { settings, root, scriptFolder } = site;
  const inHome = (file: string): string => {
    const relative = relativePath(settings.home, path.resolve(settings.home, file));
    return /^(?!\.\.)[\w./-]+$/.test(relative) ? `"$HOME/${relative}"` : shQuote(file);
  };
  const file = path.join(scriptFolder, handoff ? LAUNCHER : SCRIPT);
  const quoted = root ? `"${rootInShell(site)}/${relativePath(root, file)}"` : inHome(file);
  return `PATH=${inHome(nodeFolderOf(site))}:"$PATH" ${handoff ? '/bin/sh' : 'node'} ${quoted} ${args} 2>/dev/null || true`;
}

/**
 * An agent on Windows may use Git Bash, PowerShell or cmd.exe, and exit code 2, which bash gives for a syntax error,
 * blocks the prompt. So this is one command for all three. To cmd.exe its end is three spare arguments.
 */
export const windowsCommand = (...words: string[]): string => `${words.join(' ')} ; exit 0`;

/** A POSIX shell leaves at `eval`. PowerShell knows neither that nor the first command, and goes on to the second. */
export const forEverySystem = (posix: string, windows: string): string => `${posix}; eval exit 0; ${windows}`;

function windowsSpelling(site: Site, args: string): string {
  const { program, setup, root, scriptFolder } = site;
  if (program) return windowsCommand(portableQuote(program.node), portableQuote(program.script), args);
  if (IS_WINDOWS && setup.usesCmd && !root)
    return windowsCommand(portableQuote(path.join(scriptFolder, CMD_LAUNCHER)), args);
  const script = path.join(scriptFolder, SCRIPT);
  // In braces, Claude Code rewrites its variable for PowerShell.
  const base = rootInShell(site).replace(/^\$(\w+)$/, '${$1}');
  return windowsCommand('node', portableQuote(root ? `${base}/${relativePath(root, script)}` : script), args);
}

/** Throws if a path would mean something else to one of Windows's shells. */
export function checkWindowsPaths(site: Site, syntax = defaultSyntax(site)): void {
  const { program, root, scriptFolder, settings } = site;
  const unfit = (program ? Object.values(program) : root ? [] : [scriptFolder]).find((file) => !isPortable(file));
  if (!unfit || syntax !== 'powershell') return;
  const remedy = program ? 'Choose another' : `Set FI_HOOK_DATA_DIR to another folder in ${settings.envFile}`;
  throw new Error(`${unfit} has a $, %, backtick or quote, which a shell on Windows would misread. ${remedy}.`);
}

export function spellings(site: Site, event: string, handoff: boolean): Record<Syntax, string> {
  const { app, setup, settings, root, program } = site;
  const args = `${app.name} ${event}`;
  const run = program ? managedRun(program, args, handoff) : ownRun(site, args, handoff);
  // Without a locale fish 3 garbles accents in the environment, though not in a command.
  const home = !root && !program && /[^ -~]/.test(settings.home) ? `HOME=${shQuote(settings.home)}; ` : '';
  const fish = `/bin/sh -c ${shQuote(home + run)}`;
  const powershell = windowsSpelling(site, args);
  // Either group takes a here-document that an agent appends. Braces spare bash a process.
  const group = handoff ? `{ ${run}; }` : `(${run})`;
  // A project's file may reach Windows, where PowerShell would print what is in braces, and the model would read it.
  return { sh: root && setup.shell ? forEverySystem(fish, powershell) : group, fish, powershell };
}

/** The script or launcher that a command runs for this app, if it has that shape. Of two, the one that it cannot lack. */
export function scriptIn(
  command: string,
  { app, settings, root, file, plugin, scriptFolder }: Site,
): string | undefined {
  const script = wordsOf(command).findLast(
    (word, index, words) =>
      [SCRIPT, LAUNCHER, CMD_LAUNCHER].includes(path.basename(word)) && words[index + 1]?.toLowerCase() === app.name,
  );
  // Any other variable stands for the root of the repository or the plugin.
  const base = plugin ? scriptFolder : (root ?? path.dirname(file));
  return script && path.resolve(base, expandHome(script, settings.home).replace(/^\$[^/]+/, '.'));
}
