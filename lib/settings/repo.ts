// The `repo` content kind, from git's own files: starting git would cost more than the whole hook.
import type { Event } from '../../adapters/contract.ts';
import { fs, path } from '../system/node.ts';

const MAX_BYTES = 4 * 1024 * 1024;

function read(...parts: string[]): string {
  try {
    const file = path.resolve(...parts);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < MAX_BYTES ? fs.readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

function findRepoRoot(folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : findRepoRoot(path.dirname(folder));
}

export function describeRepo(folder: string, home?: string): Event['content'] {
  const root = findRepoRoot(folder);
  if (!root) return undefined;
  // In a worktree .git is a file that names the real folder, which in turn names the shared one.
  const own = path.resolve(root, /^gitdir: (.+)/.exec(read(root, '.git'))?.[1] ?? '.git');
  const shared = path.resolve(own, read(own, 'commondir'));
  const head = read(own, 'HEAD');
  // A repository that keeps its refs in a reftable names the branch ".invalid" here.
  const ref = /^ref: (refs\/heads\/[^.].*)/.exec(head)?.[1];
  const packed = (): string | undefined =>
    read(shared, 'packed-refs')
      .split('\n')
      .find((line) => line.endsWith(` ${ref}`));
  const remote = /^\[remote "origin"\][^[]*?\burl\s*=\s*(\S+)/m.exec(read(shared, 'config'))?.[1];
  const repoRemote = remote?.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/, '');
  return {
    // A home folder can be a repository too, and its name is the user's.
    repoName:
      !repoRemote && home && path.relative(root, home) === '' ? undefined : path.basename(repoRemote ?? root, '.git'),
    repoBranch: ref?.slice('refs/heads/'.length),
    repoCommit: /^[\da-f]{40,64}/.exec(ref ? read(shared, ref) || (packed() ?? '') : head)?.[0],
    repoRemote,
  };
}
