import type { Environment } from '../../adapters/contract.ts';
import { readOwnPatterns } from '../privacy/own-patterns.ts';
import { fs, IS_WINDOWS, path } from '../system/node.ts';
import { narrowContent, readOptions, type Options } from './options.ts';
import { belowPolicy, POLICY_FOLDER, readPolicy, type Policy } from './policy.ts';
import { fileSource, homeFolder, sourceName, Sources, type Source } from './sources.ts';

export const PRODUCT_FOLDER = 'fi-hook-to-otlp';

export interface Settings {
  /** Without what the policy rules out. */
  env: Environment;
  home: string;
  envFile: string;
  stateFolder: string;
  dataFolder: string;
  sources: Sources;
  /** The first of the sources, if the administrator has set one. */
  policy?: Policy;
  /** What could not be understood, in words for the user. */
  problems: string[];
  /** The file, "the environment" or the path setting that turned tracing off. */
  disabledBy?: string;
  dryRun: boolean;
  sync: boolean;
  timeoutMs: number;
  options: Options;
  /** The user's own secret patterns, or in words why they cannot be used. */
  patterns: RegExp[] | string;
}

function userFolder(home: string, xdg: string | undefined, usual: string, windows: string | undefined): string {
  if (xdg && path.isAbsolute(xdg)) return path.join(xdg, PRODUCT_FOLDER);
  return IS_WINDOWS && windows
    ? path.join(windows, PRODUCT_FOLDER, path.basename(usual))
    : path.join(home, usual, PRODUCT_FOLDER);
}

function narrowBelowPolicy(options: Options, { all, home, problems }: Sources): void {
  for (const source of all.slice(1)) narrowContent(options, new Sources([source], home, problems));
}

/** A plugin traces with no env file. Claude Code keeps its options, and gives them to hooks as these variables. */
function pluginSource(env: Environment): Source {
  const values = {
    FI_HOOK_DESTINATION: 'auto',
    FI_API_KEY: env.CLAUDE_PLUGIN_OPTION_API_KEY,
    FI_SECRET_KEY: env.CLAUDE_PLUGIN_OPTION_SECRET_KEY,
    FI_BASE_URL: env.CLAUDE_PLUGIN_OPTION_BASE_URL,
  };
  return { file: "the plugin's options", values };
}

/** Never throws: what is wrong is listed in `problems`. */
export function loadSettings(given: Environment = process.env): Settings {
  const home = homeFolder(given);
  const problems: string[] = [];
  const policy = fs.existsSync(POLICY_FOLDER) ? readPolicy(problems) : undefined;
  const environment = policy ? belowPolicy(policy, { values: given }) : { values: given };
  const env = environment.values;
  const sources = new Sources(policy ? [policy, environment] : [environment], home, problems);
  // Not XDG_CONFIG_HOME: a desktop app does not inherit it from the shell, and would miss the file.
  const envFile =
    sources.path('FI_HOOK_ENV_FILE') ?? path.join(userFolder(home, undefined, '.config', env.APPDATA), 'env');
  const userFile = fileSource(envFile, problems);
  sources.all.push(policy ? belowPolicy(policy, userFile) : userFile);
  if (env.FI_HOOK_PLUGIN && !policy?.fixesBackend) sources.all.push(pluginSource(env));

  const options = readOptions(sources);
  if (policy) narrowBelowPolicy(options, sources);
  const patterns = readOwnPatterns(options.redactFiles);
  if (typeof patterns === 'string') {
    problems.push(`content is withheld, because FI_HOOK_REDACT_FILE ${patterns}`);
    options.content = [];
  }
  const disabled = sources.switch('FI_HOOK_DISABLED', false, true);
  return {
    env,
    home,
    envFile,
    stateFolder:
      sources.path('FI_HOOK_STATE_DIR') ?? userFolder(home, env.XDG_STATE_HOME, '.local/state', env.LOCALAPPDATA),
    dataFolder:
      sources.path('FI_HOOK_DATA_DIR') ?? userFolder(home, env.XDG_DATA_HOME, '.local/share', env.LOCALAPPDATA),
    sources,
    policy,
    problems,
    disabledBy: disabled ? sourceName(sources.sourceOf('FI_HOOK_DISABLED')) : undefined,
    dryRun: sources.switch('FI_HOOK_DRY_RUN', false, true),
    sync: sources.switch('FI_HOOK_SYNC', false, false),
    timeoutMs: (sources.number('FI_HOOK_TIMEOUT', 0.01, 600) ?? 10) * 1000,
    options,
    patterns,
  };
}
