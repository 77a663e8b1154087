// Runs an installed command as the agent would, with a payload that makes the script write a log line and no span.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';
import { fs, IS_WINDOWS, path, sleep } from '../../system/node.ts';
import { installCommand, type Site } from '../install/agents.ts';
import { nodeFolderOf, scriptIn } from '../install/hook-command.ts';
import { LAUNCHER, SCRIPT } from '../install/script.ts';
import { portableQuote, wordsOf } from '../install/shell-words.ts';
import { readText } from '../install/user-files.ts';

const PATIENCE_MS = 20_000;

function run(program: string, args: string[], options: SpawnSyncOptions): SpawnSyncReturns<string> {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return spawnSync(program, args, { ...options, encoding: 'utf8', timeout: PATIENCE_MS, windowsHide: true });
}

function nodeProblem(command: string, site: Site): string | undefined {
  const { env, home } = site.settings;
  const folder = path.resolve(home, nodeFolderOf(site));
  const node =
    wordsOf(command).find((word, at, words) => path.isAbsolute(word) && words[at + 1]?.endsWith(SCRIPT)) ?? 'node';
  const { stdout, status } = run(node, ['-p', 'process.getBuiltinModule ? "" : process.version'], {
    // Windows looks for a program in the working folder first.
    cwd: home,
    env: command.includes(path.basename(folder)) ? { ...env, PATH: [folder, env.PATH].join(path.delimiter) } : env,
  });
  const fix = `Run ${installCommand(site)} with Node 20.16 or later (22.3 on Node 22).`;
  if (status !== 0 && node !== 'node') return `the hooks run ${node}, which cannot be started. ${fix}`;
  if (status !== 0) return `the hooks find no Node that starts, where it was or on the PATH. ${fix}`;
  return stdout.trim() ? `the hooks run Node ${stdout.trim()}, which is too old. ${fix}` : undefined;
}

async function commandProblem(command: string, site: Site, { waits }: { waits: boolean }): Promise<string | undefined> {
  const { app, setup, settings, plugin } = site;
  const root = plugin ? site.scriptFolder : site.root;
  // An agent puts a plugin's folder into the text, where fish would not take its variable.
  const shell = IS_WINDOWS ? 'cmd.exe' : setup.shell || (!plugin && settings.env.SHELL) || '/bin/sh';
  const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule('node:os').tmpdir(), 'fi-hook-'));
  const logFile = path.join(scratch, 'self-test.log');
  const rootVariable = plugin ? setup.marketplace?.rootVariable : /^\$(\w+)$/.exec(setup.projectRoot ?? '')?.[1];
  // cmd.exe does not expand the agent's word for the repository's root, and would run a node.cmd that it found there.
  const script = portableQuote(path.join(site.scriptFolder, SCRIPT));
  const runnable = IS_WINDOWS && root ? command.replace(/^(.*; )?node .*emit\.js"?/, () => `node ${script}`) : command;
  try {
    const { stdout, status, error } = run(runnable, [], {
      shell,
      input: JSON.stringify({ fi_hook_self_test: scratch }),
      cwd: IS_WINDOWS ? scratch : (root ?? path.dirname(site.file)),
      env: { ...settings.env, ...(rootVariable && { [rootVariable]: root }), FI_HOOK_SYNC: waits ? '1' : '0' },
    });
    const deadline = Date.now() + (status === 0 && !waits ? PATIENCE_MS : 0);
    while (!readText(logFile) && Date.now() < deadline) await sleep(20);
    const line = readText(logFile);
    if (line?.includes('skipped=disabled') && status === 0 && stdout.trim() === app.answer) return undefined;
    const seen = /error=.*/.exec(line ?? '')?.[0] ?? (line ? 'it gave the wrong answer' : 'the script did not run');
    const cause = status === null ? error?.message : status ? `exit code ${status}` : seen;
    return `the hook command failed its self-test in ${shell} (${cause}). Run ${installCommand(site)} again.`;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** Undefined if the command reached the script with its payload. */
export async function selfTest(command: string, site: Site): Promise<string | undefined> {
  // In the background a failure shows only as a long silence, so the launcher is first made to wait, if it can be.
  const script = scriptIn(command, site) ?? '';
  const waits = !script.endsWith(LAUNCHER) || readText(script)?.includes('FI_HOOK_SYNC') === true;
  const failure = await commandProblem(command, site, { waits });
  if (failure) return nodeProblem(command, site) ?? failure;
  return command.includes(LAUNCHER) ? commandProblem(command, site, { waits: false }) : undefined;
}
