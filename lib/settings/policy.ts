// The administrator's settings. A repository can set a hook's environment, so nothing here depends on it.
import { errorCode, fs, IS_WINDOWS } from '../system/node.ts';
import { CONTENT_SETTING, DEFAULT_MAX_CHARS } from './options.ts';
import { fileSource, parseSwitch, type Source } from './sources.ts';
import { hasTrait } from './table.ts';

export const POLICY_FOLDER = IS_WINDOWS ? 'C:\\ProgramData\\fi-hook-to-otlp' : '/etc/fi-hook-to-otlp';
const POLICY_FILE = `${POLICY_FOLDER}${IS_WINDOWS ? '\\' : '/'}env`;

export interface Policy extends Source {
  /** It names a destination, an address or a key, and so alone decides where spans go. */
  fixesBackend: boolean;
}

const ADDRESS = /_(DESTINATION|URL|ENDPOINT|CONNECTION)$/i;
const KEY = /_(KEY|TOKEN|PAT|PASSPHRASE|HEADERS|HEADERS_COMMAND)$/i;
/** With these, a policy's keys and spans could be drawn to another server. */
const REDIRECTS = ['HTTP_PROXY', 'NODE_EXTRA_CA_CERTS'];
/** Future AGI's keys turn it on by themselves. */
const FUTURE_AGI_KEYS = ['FI_API_KEY', 'FI_SECRET_KEY'];

function isAdministrators(): boolean {
  if (!IS_WINDOWS) {
    return [POLICY_FILE, POLICY_FOLDER]
      .map((one) => fs.statSync(one))
      .every(({ uid, mode }) => uid === 0 && !(mode & 0o022));
  }
  // Node cannot read an owner on Windows. A file that this user cannot write is not this user's.
  fs.closeSync(fs.openSync(POLICY_FILE, 'r+'));
  return false;
}

export function readPolicy(problems: string[]): Policy | undefined {
  try {
    if (!isAdministrators()) {
      problems.push(
        `${POLICY_FILE} is ignored: it and its folder must belong to the administrator, and be writable by nobody else`,
      );
      return undefined;
    }
  } catch (error) {
    // A policy in a folder that is closed to this user still counts, and turns tracing off.
    if (errorCode(error) === 'ENOENT') return undefined;
  }
  const { values } = fileSource(POLICY_FILE, problems);
  const fixesBackend = Object.keys(values).some((name) => values[name] && (ADDRESS.test(name) || KEY.test(name)));
  // What the policy leaves out is the default, and not an invitation to send more.
  const limits = (fixesBackend || values[CONTENT_SETTING]) && {
    [CONTENT_SETTING]: values[CONTENT_SETTING] || '0',
    FI_HOOK_MAX_CONTENT_CHARS: values.FI_HOOK_MAX_CONTENT_CHARS || String(DEFAULT_MAX_CHARS),
  };
  return { file: POLICY_FILE, values: { ...values, ...limits }, fixesBackend };
}

/** A lower source, with the settings that would get around the policy moved to `ignored`. */
export function belowPolicy({ values: fixed, fixesBackend }: Policy, { file, values: given }: Source): Source {
  const staysOn = parseSwitch(fixed.FI_HOOK_DISABLED ?? '') === false;
  const wantsFutureAgi =
    fixed.FI_BASE_URL || fixed.FI_OTLP_ENDPOINT || fixed.FI_HOOK_DESTINATION?.toLowerCase().includes('futureagi');
  const isIgnored = (written: string): boolean => {
    const name = written.toUpperCase();
    if (staysOn && hasTrait(name, 'silencer')) return true;
    if (!fixesBackend) return false;
    // The user may choose keys and files in the env file. The environment may be a repository's.
    if (!file && (KEY.test(name) || hasTrait(name, 'location'))) return true;
    return ADDRESS.test(name) || REDIRECTS.includes(name) || (!wantsFutureAgi && FUTURE_AGI_KEYS.includes(name));
  };
  // Views, because on Windows a copy of the environment would make letter case matter.
  const view = (ignored: boolean): Source['values'] =>
    new Proxy(given, {
      get: (_, name: string) => given[name] && (isIgnored(name) === ignored ? given[name] : undefined),
      ownKeys: () => Object.keys(given).filter((name) => isIgnored(name) === ignored),
    });
  return { file, values: view(false), ignored: view(true) };
}
