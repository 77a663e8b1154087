// Runs windows.test.mjs with Windows's own Node under Wine, in a scratch home and with no network but loopback.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runIsolated } from '../agents/isolated.mjs';
import { cacheDir } from '../agents/programs.mjs';

const nodeFolder = path.join(cacheDir, 'node-windows');
const node = path.join(nodeFolder, 'node.exe');
// A Unix pipe or terminal is no valid stream for that Node, so it writes to a file.
const IN_WINE = `wine winecfg -v win10 >/dev/null 2>&1 && timeout 300 wine "$@" </dev/null >"$HOME/log" 2>"$HOME/errors"
code=$?; wineserver -k; wineserver -w; cat "$HOME/errors" "$HOME/log"; exit $code`;

if (!fs.existsSync(node)) {
  const args = ['create', '-qy', '-p', nodeFolder, '--platform', 'win-64', '-c', 'conda-forge', 'nodejs=22'];
  execFileSync('micromamba', args, { stdio: 'inherit' });
}
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'wine-home-'));
try {
  const flags = ['--test-reporter=spec', '--test-force-exit', ...process.argv.slice(2)];
  const test = [node, ...flags, 'test/windows/windows.test.mjs'];
  // With no Mono and no Gecko, Wine does not offer to fetch them.
  const env = { HOME: home, LANG: 'C.UTF-8', WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=' };
  // With random addresses, a process's heap now and then lands on a page that Wine needs, and it cannot start.
  process.exitCode = runIsolated(['setarch', '--addr-no-randomize', 'sh', '-c', IN_WINE, 'sh', ...test], env);
} finally {
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
