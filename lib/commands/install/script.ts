// The copy of the script that hooks run, with its launcher and its way to Node.
import type { Settings } from '../../settings/settings.ts';
import { makeFolder, replaceFile } from '../../system/files.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import type { Agent } from './agents.ts';
import { shQuote } from './shell-words.ts';

export const SCRIPT = 'emit.js';
export const LAUNCHER = 'handoff.sh';
export const CMD_LAUNCHER = 'emit.cmd';

export const CMD_LAUNCHER_TEXT = `@rem Written by hook-to-otlp. cmd.exe would run a node.cmd or node.js in the working folder in place of Node.
@setlocal
@for %%n in (node.cmd node.exe) do @if not "%%~$PATH:n"=="" set "fi_node=%%~$PATH:n"
@"%fi_node%" "%~dp0${SCRIPT}" %*
@exit /b 0
`;

export const ownScript = (): string => fs.readFileSync(process.argv[1] ?? '', 'utf8');
export const nodeFolder = (settings: Settings): string => path.join(settings.dataFolder, 'node-link');

/** Read from the text, because a repository's copy is not safe to run. */
export function versionIn(folder: string): string | undefined {
  const file = path.join(folder, SCRIPT);
  return fs.existsSync(file) ? /^var version = "([\w.+-]+)"/m.exec(fs.readFileSync(file, 'utf8'))?.[1] : undefined;
}

export function launcherText(agents: Agent[]): string {
  const answers = agents
    .filter(({ app }) => app.answer)
    .map(({ app, setup }) => {
      const hosted = 'signature' in setup ? ` | *'${setup.signature}'*` : '';
      return `'${app.name} '*${hosted}) printf %s '${app.answer}' ;; `;
    });
  const run = `"\${fi_node:-node}" "\${0%/*}/${SCRIPT}" "$@"`;
  return `# Written by hook-to-otlp. Takes the payload, answers the agent, and leaves Node to work in the background.
case $FI_HOOK_SYNC in 1 | [Tt]* | [Yy]* | [Oo][Nn]) exec ${run} ;; esac
# An agent may kill the hook's process group once it returns. Bash can leave that group by itself, and dash cannot.
[ -z "$BASH_VERSINFO$fi_left" ] && [ -x /usr/bin/setsid ] && fi_left=1 exec /usr/bin/setsid /bin/sh "$0" "$@"
# An exported payload would not fit in Node's environment. A closing terminal can end Node's first try.
set +a; trap '' HUP; unset fi_in fi_left
fi_in=$(PATH=/usr/bin:/bin:$PATH; exec cat)
case "$1 $fi_in" in ${answers.join('')}esac
[ -z "$BASH_VERSINFO" ] || set -m
(trap '' HUP INT TERM; for i in 1 2; do printf %s "$fi_in" | ${run} $$ && break; done) </dev/null >/dev/null 2>&1 &
`;
}

export function copyScript(folder: string, agents: Agent[]): void {
  replaceFile(path.join(folder, SCRIPT), ownScript(), 0o755);
  replaceFile(path.join(folder, LAUNCHER), launcherText(agents), 0o644);
}

/** This Node's own path, and then the links to it, such as Homebrew's, which lead to its successor after an upgrade. */
function namesOfNode({ env }: Settings): Set<string> {
  const onPath = (env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'node'));
  const leadsHere = (file: string): boolean =>
    path.isAbsolute(file) && fs.existsSync(file) && fs.realpathSync(file) === process.execPath;
  return new Set([process.execPath, ...[process.argv0, ...onPath].filter(leadsHere)]);
}

/** Commands put its folder first on the PATH, so that a desktop app finds Node. Those for Windows use the PATH alone. */
export function writeNodeFinder(settings: Settings): void {
  makeFolder(settings.dataFolder);
  if (IS_WINDOWS) return replaceFile(path.join(settings.dataFolder, CMD_LAUNCHER), CMD_LAUNCHER_TEXT);
  const text = `#!/bin/sh
# Written by hook-to-otlp. A Node that has gone or cannot start leaves the payload unread for the next one.
# One that a signal ended may have read it, so that is for the launcher to try again.
for node in ${[...namesOfNode(settings)].map(shQuote).join(' ')}; do
  "$node" "$@" && exit
  case $? in 129 | 130 | 143) exit 1 ;; esac
done
case $PATH in *:*) PATH=\${PATH#*:} exec node "$@" ;; *) exit 127 ;; esac
`;
  makeFolder(nodeFolder(settings));
  replaceFile(path.join(nodeFolder(settings), 'node'), text, 0o755);
}
