// Every setting of our own. docs/settings.md says what each means, and a destination lists its own in `asks`.

export type Trait =
  /** It limits tracing, so a line about it that cannot be understood turns tracing off. */
  | 'limit'
  /** A repository's own file may set it. */
  | 'workspace'
  /** It names files or folders, so a `#` or a backslash in it is an ordinary character. */
  | 'path'
  /** Every source's value applies, since it can only hide more. */
  | 'additive'
  /** It decides which files get spans or give settings. Under a policy the environment may not set it. */
  | 'location'
  /** It can stop spans from arriving, so a policy that keeps tracing on overrules it. */
  | 'silencer';

const SETTINGS: Record<string, Trait[]> = {
  FI_HOOK_DESTINATION: [],
  FI_API_KEY: [],
  FI_SECRET_KEY: [],
  FI_BASE_URL: [],
  FI_OTLP_ENDPOINT: [],
  FI_HOOK_HEADERS_COMMAND: [],
  FI_HOOK_TIMEOUT: ['silencer'],
  FI_HOOK_SYNC: [],
  FI_HOOK_PLUGIN: [],
  FI_HOOK_DISABLED: ['limit', 'workspace'],
  FI_HOOK_CLIENT_CERTIFICATE: ['path', 'silencer'],
  FI_HOOK_CLIENT_KEY: ['path', 'silencer'],

  FI_HOOK_CAPTURE_CONTENT: ['limit', 'workspace'],
  FI_HOOK_MAX_CONTENT_CHARS: ['limit', 'workspace'],
  FI_HOOK_REDACT_FILE: ['limit', 'path', 'additive'],
  FI_HOOK_TRANSCRIPTS: ['limit', 'workspace'],
  FI_HOOK_ONLY_PATHS: ['limit', 'path', 'additive', 'silencer'],
  FI_HOOK_EXCLUDE_PATHS: ['limit', 'path', 'additive', 'silencer'],
  FI_HOOK_LOCAL_REPO: ['limit', 'workspace'],

  FI_PROJECT_NAME: ['workspace'],
  FI_HOOK_USER_ID: ['workspace'],
  FI_HOOK_TAGS: ['workspace'],
  FI_HOOK_METADATA: ['workspace'],
  FI_HOOK_ENVIRONMENT: ['workspace'],
  FI_HOOK_RELEASE: ['workspace'],
  FI_HOOK_PRICES: ['path'],
  FI_HOOK_TRACE_SCOPE: [],
  FI_HOOK_TRACEPARENT: [],
  FI_HOOK_TRACE_SEED: [],

  FI_HOOK_LOG_FILE: ['path', 'location'],
  FI_HOOK_DUMP_FILE: ['path', 'location'],
  FI_HOOK_DRY_RUN: ['limit', 'silencer'],
  FI_HOOK_ENV_FILE: ['path', 'location'],
  FI_HOOK_STATE_DIR: ['path', 'location', 'silencer'],
  FI_HOOK_DATA_DIR: ['path', 'location', 'silencer'],
  FI_HOOK_LOCAL_KEEP_DAYS: ['silencer'],
};

/** Other programs' variables that we read too. */
const BORROWED: Record<string, Trait[]> = {
  HTTPS_PROXY: ['silencer'],
  HTTP_PROXY: [],
  NO_PROXY: ['silencer'],
  NODE_EXTRA_CA_CERTS: ['path'],
  XDG_STATE_HOME: ['location', 'silencer'],
  XDG_DATA_HOME: ['location', 'silencer'],
  OTEL_SDK_DISABLED: ['silencer'],
  LANGFUSE_TRACING_ENABLED: ['silencer'],
  INTROSPECTION_PLUGIN_TELEMETRY: ['silencer'],
};

export const SETTING_NAMES = Object.keys(SETTINGS);
export const BORROWED_NAMES = Object.keys(BORROWED);

export function hasTrait(name: string, trait: Trait): boolean {
  return (SETTINGS[name] ?? BORROWED[name])?.includes(trait) ?? false;
}
