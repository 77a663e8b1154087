// `import` and `show` beside ccusage, on the transcripts in the home folder that BENCH_HOME names.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cacheDir } from '../agents/programs.mjs';
import { EMIT, newMachine } from '../support/machine.mjs';
import { ratios, withCleanup } from './measure.mjs';

const VERSION = '20.0.24';
const ROUNDS = 7;
const PEAK = "process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

function installCcusage() {
  const folder = path.join(cacheDir, `ccusage-${VERSION}`);
  const program = path.join(folder, 'node_modules/.bin/ccusage');
  const flags = ['--ignore-scripts', '--no-package-lock', '--silent'];
  if (!fs.existsSync(program)) execFileSync('npm', ['install', '--prefix', folder, ...flags, `ccusage@${VERSION}`]);
  return program;
}

export const besideCcusage = () =>
  withCleanup(async (t) => {
    const { BENCH_HOME } = process.env;
    if (!BENCH_HOME) return [{ measure: 'Beside ccusage', value: 'not run', target: 'needs BENCH_HOME' }];
    const ccusage = installCcusage();
    const folders = { CLAUDE_CONFIG_DIR: '.claude', CODEX_HOME: '.codex' };
    const machine = newMachine(t);
    for (const [name, folder] of Object.entries(folders)) machine.env[name] = path.resolve(BENCH_HOME, folder);

    async function timed(...commands) {
      const start = performance.now();
      for (const args of commands) assert.equal((await machine.exec(process.execPath, args)).code, 0);
      return performance.now() - start;
    }
    const forget = () => fs.rmSync(machine.data, { recursive: true, force: true });
    const ours = () => timed([EMIT, 'import'], [EMIT, 'show', '--by', 'day']);
    const [first, again] = await ratios(ROUNDS, [
      () => timed([ccusage, 'daily', '--offline']),
      () => (forget(), ours()),
      ours,
    ]);
    forget();
    const { stderr } = await machine.run(['import'], { env: machine.preload('peak', PEAK) });
    const megabytes = (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6;
    return [
      { measure: "import and show with nothing new, against ccusage's time", value: again, target: 0.5 },
      { measure: 'The same, the first time', value: first, target: 4 },
      { measure: "That import's peak memory, MB", value: megabytes, target: 200 },
    ];
  });
