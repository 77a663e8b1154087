// What git's own files say about a folder. Starting git would cost more than the whole hook.
import type { Attributes, Event } from '../../adapters/contract.ts';
import { text } from '../../adapters/values.ts';
import { fs, path } from '../system/node.ts';
import type { Settings } from './settings.ts';

const MAX_BYTES = 4 * 1024 * 1024;

interface Checkout {
  root: string;
  /** Its git folder. */
  own: string;
  /** The git folder that all the repository's worktrees share. */
  shared: string;
}

function read(...parts: string[]): string {
  try {
    const file = path.resolve(...parts);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < MAX_BYTES ? fs.readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

function checkoutAround(root: string): Checkout | undefined {
  if (!fs.existsSync(path.join(root, '.git'))) {
    return path.dirname(root) === root ? undefined : checkoutAround(path.dirname(root));
  }
  // In a worktree or a submodule .git is a file that names the real folder.
  const own = path.resolve(root, /^gitdir: (.+)/.exec(read(root, '.git'))?.[1] ?? '.git');
  return { root, own, shared: path.resolve(own, read(own, 'commondir')) };
}

/** A bare repository has no checkout of its own, and stands for itself. */
function mainRootOf({ root, own, shared }: Checkout): string {
  if (own === shared) return root;
  return path.basename(shared).startsWith('.') ? path.dirname(shared) : shared;
}

/** The same place in the main checkout, if this one is in a git worktree. */
export function mainCheckoutOf(place: string): string | undefined {
  const checkout = checkoutAround(place);
  if (!checkout) return undefined;
  const { root, own, shared } = checkout;
  if (own !== shared) return path.join(mainRootOf(checkout), path.relative(root, place));
  // A submodule or a nested clone may itself be in a worktree.
  const outer = path.dirname(root) === root ? undefined : mainCheckoutOf(path.dirname(root));
  return outer && path.join(outer, path.relative(path.dirname(root), place));
}

const withoutCredentials = (remote?: string): string | undefined =>
  remote?.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/, '');

/** A home folder can be a repository too, and its name is the user's. */
function nameOf(remote: string | undefined, root: string, home: string): string | undefined {
  // A remote can be a relative path, such as `.` or `..git`, which names nothing.
  const named = remote
    ?.split(/[\\/:]|\.git(?=[\\/]*$)/)
    .findLast(Boolean)
    ?.replace(/^\.+$/, '');
  if (named) return named;
  return path.relative(root, home) === '' ? undefined : path.basename(root, '.git');
}

/** The `repo` content kind. */
export function describeRepo(folder: string, home: string): Event['content'] {
  const checkout = checkoutAround(folder);
  if (!checkout) return undefined;
  const { own, shared } = checkout;
  const head = read(own, 'HEAD');
  // A repository that keeps its refs in a reftable names the branch ".invalid" here.
  const ref = /^ref: (refs\/heads\/[^.].*)/.exec(head)?.[1];
  const packed = (): string | undefined =>
    read(shared, 'packed-refs')
      .split('\n')
      .find((line) => line.endsWith(` ${ref}`));
  const repoRemote = withoutCredentials(
    /^\[remote "origin"\][^[]*?\burl\s*=\s*(\S+)/m.exec(read(shared, 'config'))?.[1],
  );
  return {
    repoName: nameOf(repoRemote, mainRootOf(checkout), home),
    repoBranch: ref?.slice('refs/heads/'.length),
    repoCommit: /^[\da-f]{40,64}/.exec(ref ? read(shared, ref) || (packed() ?? '') : head)?.[0],
    repoRemote,
  };
}

/** Agents keep their worktrees here, and delete them when the work is done. */
const AGENT_WORKTREE = /[\\/](?:\.\w+[\\/]|\.)worktrees[\\/].*/;

/**
 * The repository's name and branch, for the local store only. For past work `stated` is what its transcript says:
 * the folder may have gone since, or have moved on to another branch.
 */
export function localRepoAttributes(
  { options, home }: Pick<Settings, 'options' | 'home'>,
  folder: string | undefined,
  stated?: { remote?: string; branch?: string },
): Attributes {
  if (!options.localRepo || !folder) return {};
  const now = path.isAbsolute(folder) ? describeRepo(folder, home) : undefined;
  const remote = withoutCredentials(stated?.remote);
  // The folder may be from a machine with the other kind of path.
  const guess = stated?.branch && nameOf(undefined, folder.replace(AGENT_WORKTREE, '').replaceAll('\\', '/'), home);
  return {
    'vcs.repository.name': remote ? nameOf(remote, folder, home) : (text(now?.repoName) ?? text(guess)),
    'vcs.ref.head.name': stated ? stated.branch : text(now?.repoBranch),
  };
}
