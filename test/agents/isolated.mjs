import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { cacheDir } from './programs.mjs';

/** Runs a command with no network but loopback and an empty environment, and gives its exit code. */
export function runIsolated(command, env) {
  const flags = process.getuid() === 0 ? '-mn' : '-rmn';
  const ownEtc = env.HOOK_TEST_ETC ? 'mount --bind "$HOOK_TEST_ETC" /etc && ' : '';
  const script = `PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && ${ownEtc}exec "$@"`;
  const { status, error } = spawnSync('unshare', [flags, 'sh', '-c', script, 'sh', ...command], {
    cwd: path.join(import.meta.dirname, '../..'),
    env: { PATH: process.env.PATH, HOOK_TEST_CACHE: cacheDir, ...env },
    stdio: 'inherit',
  });
  if (error) throw new Error(`these tests need Linux and its "unshare" command (${error.message})`);
  return status ?? 1;
}
