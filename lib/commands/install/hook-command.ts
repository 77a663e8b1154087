// The text of a hook command. Some agents tie their trust to it, so it holds no version and no path of Node's.
import type { Syntax } from '../../../adapters/setup.ts';
import { expandHome } from '../../settings/sources.ts';
import { IS_WINDOWS, path } from '../../system/node.ts';
import type { Site } from './agents.ts';
import { LAUNCHER, nodeFolder, SCRIPT } from './script.ts';

export const SYNTAXES: Syntax[] = ['sh', 'fish', 'powershell'];
/** Relative to the home folder. A shared file cannot know where else a user keeps it. */
const USUAL_NODE_FOLDER = '.local/share/fi-hook-to-otlp/node-link';

/** Backslashes go outside the quotes too, where fish and sh read them alike. */
export const shQuote = (text: string): string => `'${text.replace(/['\\]/g, "'\\$&'")}'`;
const powershellQuote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
export const relativePath = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/');

export function defaultSyntax({ root, setup, managed, settings }: Site): Syntax {
  if (IS_WINDOWS) return 'powershell';
  // Every POSIX shell reads the spelling for fish as well, so it suits a file that a team shares.
  return !setup.shell && (root || managed || settings.env.SHELL?.endsWith('fish')) ? 'fish' : 'sh';
}

export function nodeFolderOf({ root, settings }: Site): string {
  return root ? USUAL_NODE_FOLDER : nodeFolder(settings);
}

/** With full paths and no NODE_OPTIONS, a repository's environment cannot choose the code that runs. */
function managedSpellings(node: string, script: string, words: string): Record<Syntax, string> {
  const run = `NODE_OPTIONS= ${shQuote(node)} ${shQuote(script)} ${words} 2>/dev/null || true`;
  return {
    sh: `(${run})`,
    fish: `/bin/sh -c ${shQuote(run)}`,
    powershell: `& ${powershellQuote(node)} ${powershellQuote(script)} ${words}; exit 0`,
  };
}

export function spellings(site: Site, event: string, handoff: boolean): Record<Syntax, string> {
  const { app, setup, settings, root, scriptFolder } = site;
  if (site.program) return managedSpellings(site.program.node, site.program.script, `${app.name} ${event}`);
  const inHome = (file: string, quote: typeof shQuote): string => {
    const relative = relativePath(settings.home, path.resolve(settings.home, file));
    return /^(?!\.\.)[\w./-]+$/.test(relative) ? `"$HOME/${relative}"` : quote(file);
  };
  const own = (name: string, quote: typeof shQuote): string => {
    const file = path.join(scriptFolder, name);
    if (!root) return inHome(file, quote);
    const base = setup.projectRoot ?? '.';
    return `"${quote === shQuote ? base : base.replace(/^\$(?=\w)/, '$env:')}/${relativePath(root, file)}"`;
  };
  const folder = nodeFolderOf(site);
  const program = handoff ? `/bin/sh ${own(LAUNCHER, shQuote)}` : `node ${own(SCRIPT, shQuote)}`;
  const run = `PATH=${inHome(folder, shQuote)}:"$PATH" ${program} ${app.name} ${event} 2>/dev/null || true`;
  const nodes = `Get-Command ${inHome(path.join(folder, 'node'), powershellQuote)},node -ErrorAction Ignore`;
  // Without a locale fish 3 garbles accents in the environment, though not in a command.
  const home = !root && /[^ -~]/.test(settings.home) ? `HOME=${shQuote(settings.home)}; ` : '';
  return {
    // Either group takes a here-document that an agent appends. Braces spare bash a process.
    sh: handoff ? `{ ${run}; }` : `(${run})`,
    fish: `/bin/sh -c ${shQuote(home + run)}`,
    powershell: `& @(${nodes})[0] ${own(SCRIPT, powershellQuote)} ${app.name} ${event}; exit 0`,
  };
}

export function wordsOf(command: string): string[] {
  const words = (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\();])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"|\\(\W)/g, '$1$2$3'),
  );
  return words.flatMap((word, index) => (words[index - 1] === '-c' ? wordsOf(word) : word));
}

/** The script or launcher that a command runs for this app, if it has that shape. */
export function scriptIn(command: string, { app, settings, root, file }: Site): string | undefined {
  const script = wordsOf(command).find(
    (word, index, words) =>
      [SCRIPT, LAUNCHER].includes(path.basename(word)) && words[index + 1]?.toLowerCase() === app.name,
  );
  // Any other variable stands for the repository's root.
  return script && path.resolve(root ?? path.dirname(file), expandHome(script, settings.home).replace(/^\$[^/]+/, '.'));
}
