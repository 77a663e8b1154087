// `import` and `show` beside ccusage, on the transcripts in the home folder that BENCH_HOME names,
// or else on invented ones.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cacheDir } from '../agents/programs.mjs';
import { EMIT, newMachine } from '../support/machine.mjs';
import { inventTranscripts, PEAK } from './import.mjs';
import { ratios, withCleanup } from './measure.mjs';

const VERSION = '20.0.24';
const ROUNDS = 7;
const INVENTED_BYTES = { 'claude-code': 130e6, codex: 70e6 };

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
    const ccusage = installCcusage();
    const folders = { CLAUDE_CONFIG_DIR: '.claude', CODEX_HOME: '.codex' };
    const machine = newMachine(t);
    if (!BENCH_HOME)
      for (const [app, bytes] of Object.entries(INVENTED_BYTES)) inventTranscripts(machine.home, app, bytes);
    for (const [name, folder] of Object.entries(folders))
      machine.env[name] = path.resolve(BENCH_HOME ?? machine.home, folder);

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
    const firstMs = async (env) => {
      forget();
      const start = performance.now();
      assert.equal((await machine.run(['import'], { env })).code, 0);
      return performance.now() - start;
    };
    const withContent = (await firstMs({ FI_HOOK_CAPTURE_CONTENT: '1' })) / (await firstMs({}));
    const input = BENCH_HOME ? "BENCH_HOME's transcripts" : 'invented transcripts';
    return [
      { measure: `import and show of ${input} with nothing new, against ccusage's time`, value: again, target: 0.5 },
      { measure: 'The same, the first time', value: first, target: 4 },
      { measure: "That import's peak memory, MB", value: megabytes, target: 200 },
      {
        measure: 'That import with content on, against its time without (one run)',
        value: withContent,
        target: 'none',
      },
    ];
  });
