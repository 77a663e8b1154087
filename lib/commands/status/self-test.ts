// Runs an installed command as the agent would, with a payload that makes the script write a log line and no span.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';
import { fs, IS_WINDOWS, path, sleep } from '../../system/node.ts';
import { installCommand, type Site } from '../install/agents.ts';
import { nodeFolderOf, wordsOf } from '../install/hook-command.ts';
import { LAUNCHER, SCRIPT } from '../install/script.ts';
import { readText } from '../install/user-files.ts';

const PATIENCE_MS = 20_000;

function run(program: string, args: string[], options: SpawnSyncOptions): SpawnSyncReturns<string> {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return spawnSync(program, args, { ...options, encoding: 'utf8', timeout: PATIENCE_MS, windowsHide: true });
}

function nodeProblem(command: string, site: Site): string | undefined {
  const { env, home } = site.settings;
  const folder = nodeFolderOf(site);
  const node =
    wordsOf(command).find((word, at, words) => path.isAbsolute(word) && words[at + 1]?.endsWith(SCRIPT)) ?? 'node';
  const linked = command.includes(path.basename(folder)) ? [path.resolve(home, folder)] : [];
  const { stdout, error } = run(node, ['-p', 'process.getBuiltinModule ? "" : process.version'], {
    env: { ...env, PATH: [...linked, env.PATH].join(path.delimiter) },
  });
  const fix = `Run ${installCommand(site)} with Node 20.16 or later (22.3 on Node 22).`;
  if (error && node !== 'node') return `the hooks run ${node}, which cannot be started. ${fix}`;
  if (error) return `the hooks find no Node: the one that installed them has gone, and none is on the PATH. ${fix}`;
  return stdout.trim() ? `the hooks run Node ${stdout.trim()}, which is too old. ${fix}` : undefined;
}

/** Undefined if the command reached the script with its payload. */
export async function selfTest(command: string, site: Site): Promise<string | undefined> {
  const { app, setup, settings, root } = site;
  const noNode = nodeProblem(command, site);
  if (noNode) return noNode;

  const powershell = IS_WINDOWS ? 'powershell' : command.startsWith('&') && 'pwsh';
  const shell = powershell || setup.shell || settings.env.SHELL || '/bin/sh';
  const rootVariable = /^\$(\w+)$/.exec(setup.projectRoot ?? '')?.[1];
  const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule('node:os').tmpdir(), 'fi-hook-'));
  const logFile = path.join(scratch, 'self-test.log');
  try {
    const { stdout, status, error } = run(shell, ['-c', command], {
      input: JSON.stringify({ fi_hook_self_test: scratch }),
      cwd: root ?? path.dirname(site.file),
      env: { ...settings.env, ...(rootVariable && { [rootVariable]: root }) },
    });
    // Only the launcher returns before the script has run.
    const deadline = Date.now() + (status === 0 && command.includes(LAUNCHER) ? PATIENCE_MS : 0);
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
