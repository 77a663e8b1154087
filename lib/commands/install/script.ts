// The copy of the script that hooks run, with its launcher and its link to Node.
import type { Settings } from '../../settings/settings.ts';
import { makeFolder, replaceFile } from '../../system/files.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import type { Agent } from './agents.ts';

export const SCRIPT = 'emit.js';
export const LAUNCHER = 'handoff.sh';

export const ownScript = (): string => fs.readFileSync(process.argv[1] ?? '', 'utf8');
export const nodeFolder = (settings: Settings): string => path.join(settings.dataFolder, 'node-link');

export function launcherText(agents: Agent[]): string {
  const answers = agents
    .filter(({ app }) => app.answer)
    .map(({ app, setup }) => {
      const hosted = 'signature' in setup ? ` | *'${setup.signature}'*` : '';
      return `'${app.name} '*${hosted}) printf %s '${app.answer}' ;; `;
    });
  return `# Written by hook-to-otlp. Takes the payload, answers the agent, and leaves Node to work in the background.
# An exported payload would not fit in Node's environment. A closing terminal can end Node's first try.
set +a; trap '' HUP; unset fi_in
fi_in=$(PATH=$PATH:/usr/bin:/bin; exec cat)
case "$1 $fi_in" in ${answers.join('')}esac
(trap '' HUP INT TERM; for i in 1 2; do printf %s "$fi_in" | node "\${0%/*}/${SCRIPT}" "$@" $$ && break; done) >/dev/null 2>&1 &
`;
}

export function copyScript(folder: string, agents: Agent[]): void {
  const script = ownScript();
  replaceFile(path.join(folder, SCRIPT), script, 0o755);
  replaceFile(path.join(folder, LAUNCHER), launcherText(agents), 0o644);
}

/** Commands put this folder first on the PATH, where a link to a Node that has gone is passed over. */
export function linkNode(settings: Settings): void {
  // Windows lets anyone link to a folder, but not to a file.
  const link = IS_WINDOWS ? nodeFolder(settings) : path.join(nodeFolder(settings), 'node');
  makeFolder(path.dirname(link));
  fs.rmSync(link, { force: true });
  fs.symlinkSync(IS_WINDOWS ? path.dirname(process.execPath) : process.execPath, link, 'junction');
}
