// FI_HOOK_USER_ID's @ names. They are looked up just before sending, so that hooks do not pay and no queue holds them.
import { pathOutsideProject } from '../destinations/program.ts';
import { loadSettings } from '../settings/settings.ts';
import { PROGRAM_FOLDERS } from '../system/files.ts';
import { IS_WINDOWS, path } from '../system/node.ts';
import { hashOf } from '../trace/span.ts';

function gitEmail(): string | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  // The session that started this sender may have had no git on its PATH, and the others still need it.
  const folders = [...pathOutsideProject(loadSettings()), ...(IS_WINDOWS ? [] : PROGRAM_FOLDERS)];
  const git = spawnSync('git', ['config', '--global', '--includes', 'user.email'], {
    env: { ...process.env, PATH: folders.join(path.delimiter) },
    encoding: 'utf8',
    timeout: 10_000,
    windowsHide: true,
  });
  return git.stdout?.trim() || undefined;
}

function accountName(): string | undefined {
  try {
    return process.getBuiltinModule('node:os').userInfo().username;
  } catch {
    // A container's user often has no entry in the password file.
    return process.env.USER;
  }
}

function pseudonym(): string {
  const person = gitEmail()?.toLowerCase() ?? `${accountName()}@${process.getBuiltinModule('node:os').hostname()}`;
  return hashOf('user', person).slice(0, 16);
}

const LOOK_UPS = new Map([
  ['@os', accountName],
  ['@git-email', gitEmail],
  ['@hash', pseudonym],
]);
const found = new Map<string, string | undefined>();

export function resolveUser(label: string | undefined): string | undefined {
  const name = label?.toLowerCase() ?? '';
  const lookUp = LOOK_UPS.get(name);
  if (lookUp && !found.has(name)) found.set(name, lookUp());
  return lookUp ? found.get(name) : label;
}
