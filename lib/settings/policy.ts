// The administrator's settings. A repository can set a hook's environment, so nothing here depends on it.
import { errorCode, fs, IS_WINDOWS, path } from '../system/node.ts';
import { CONTENT_SETTING, DEFAULT_MAX_CHARS } from './options.ts';
import { fileSource, parseSwitch, type Source } from './sources.ts';

export const POLICY_FOLDER = IS_WINDOWS ? 'C:\\ProgramData\\fi-hook-to-otlp' : '/etc/fi-hook-to-otlp';
const POLICY_FILE = `${POLICY_FOLDER}${path?.sep}env`;

export interface Policy extends Source {
  /** It names a destination, an address or a key, and so alone decides where spans go. */
  fixesBackend: boolean;
}

// Names are matched by their last word, which costs a hook less than a regular expression.
const ADDRESSES = ['DESTINATION', 'URL', 'ENDPOINT'];
const KEYS = ['KEY', 'TOKEN', 'PAT', 'HEADERS'];
const lastWord = (name: string): string => name.slice(name.lastIndexOf('_') + 1);

/** With these, a policy's keys and spans could be drawn to another server. */
const REDIRECTS = ['HTTP_PROXY', 'NODE_EXTRA_CA_CERTS'];
const FOLDERS = ['FI_HOOK_STATE_DIR', 'FI_HOOK_DATA_DIR', 'XDG_STATE_HOME', 'XDG_DATA_HOME'];
/** The user may choose these in the env file. From a repository, they would put spans or settings in its own files. */
const USERS_FILES = ['FI_HOOK_ENV_FILE', 'FI_HOOK_DUMP_FILE', 'FI_HOOK_LOG_FILE', ...FOLDERS];
/** Each of these is another way to turn tracing off, or to make every request fail. */
const SILENCES = [
  ...FOLDERS,
  'FI_HOOK_DRY_RUN',
  'FI_HOOK_ONLY_PATHS',
  'FI_HOOK_EXCLUDE_PATHS',
  'FI_HOOK_TIMEOUT',
  'FI_HOOK_LOCAL_KEEP_DAYS',
  'FI_HOOK_CLIENT_CERTIFICATE',
  'FI_HOOK_CLIENT_KEY',
  'OTEL_SDK_DISABLED',
  'HTTPS_PROXY',
  'NO_PROXY',
];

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
  const fixesBackend = Object.keys(values).some(
    (name) => values[name] && (ADDRESSES.includes(lastWord(name)) || KEYS.includes(lastWord(name))),
  );
  // What the policy leaves out is the default, and not an invitation to send more.
  const limits = (fixesBackend || values[CONTENT_SETTING]) && {
    [CONTENT_SETTING]: values[CONTENT_SETTING] || '0',
    FI_HOOK_MAX_CONTENT_CHARS: values.FI_HOOK_MAX_CONTENT_CHARS || String(DEFAULT_MAX_CHARS),
  };
  return { file: POLICY_FILE, values: { ...values, ...limits }, fixesBackend };
}

/** A lower source, with the settings that would get around the policy moved to `ignored`. */
export function belowPolicy({ values: fixed, fixesBackend }: Policy, { file, values: given }: Source): Source {
  const names = [
    ...(fixesBackend ? REDIRECTS : []),
    ...(fixesBackend && !file ? USERS_FILES : []),
    ...(parseSwitch(fixed.FI_HOOK_DISABLED ?? '') === false ? SILENCES : []),
  ];
  const words = !fixesBackend ? [] : file ? ADDRESSES : [...ADDRESSES, ...KEYS];
  // These two keys turn Future AGI on by themselves, so they count only where the policy has chosen it.
  const wantsKeys =
    fixed.FI_BASE_URL || fixed.FI_OTLP_ENDPOINT || fixed.FI_HOOK_DESTINATION?.toLowerCase().includes('futureagi');
  if (fixesBackend && !wantsKeys) names.push('FI_API_KEY', 'FI_SECRET_KEY');

  const isIgnored = (name: string): boolean =>
    names.includes(name.toUpperCase()) || words.includes(lastWord(name).toUpperCase());
  // Views, because a copy of the environment costs a hook time, and on Windows would make letter case matter.
  const view = (ignored: boolean): Source['values'] =>
    new Proxy(given, {
      get: (_, name: string) => given[name] && (isIgnored(name) === ignored ? given[name] : undefined),
      ownKeys: () => Object.keys(given).filter((name) => isIgnored(name) === ignored),
    });
  return { file, values: view(false), ignored: view(true) };
}
