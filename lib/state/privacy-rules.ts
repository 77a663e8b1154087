import { DESTINATIONS } from '../destinations/index.ts';
import type { Privacy } from '../privacy/content.ts';
import { readOwnPatterns } from '../privacy/own-patterns.ts';
import { redactAndCut } from '../privacy/redact.ts';
import { namesHiddenPath } from '../settings/named-paths.ts';
import type { Options } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { readSalt } from './folders.ts';
import type { Route } from './routes.ts';

const SECRET_SETTINGS = DESTINATIONS.flatMap(({ asks }) => asks.filter(({ secret }) => secret));

function ourSecrets({ sources }: Settings, routes: Route[]): string[] {
  // From every source: a key that the environment overrides is still a key.
  const configured = sources.all.flatMap(({ values, ignored }) =>
    SECRET_SETTINGS.map(({ setting }) => (values[setting] ?? ignored?.[setting])?.trim() ?? ''),
  );
  return [...new Set([...configured, ...routes.flatMap(({ target }) => target.secrets ?? [])])].filter(Boolean);
}

export function privacyRules(settings: Settings, options: Options, routes: Route[]): Privacy {
  // A sender also serves sessions whose environment names other files than its own does.
  const hasSameFiles = String(options.redactFiles) === String(settings.options.redactFiles);
  const patterns = hasSameFiles ? settings.patterns : readOwnPatterns(options.redactFiles);
  let salt: string | undefined;
  let secrets: string[] | undefined;
  const redact = (value: unknown): string => {
    if (typeof patterns === 'string') return '';
    secrets ??= ourSecrets(settings, routes);
    return redactAndCut(value, { maxChars: options.maxChars, secrets, home: settings.home, patterns });
  };
  return {
    // Without the user's patterns, content could show what they were meant to hide.
    kinds: typeof patterns === 'string' ? [] : options.content,
    redact,
    maxChars: options.maxChars,
    hasFolderLists: options.folderLists !== undefined,
    namesHiddenPath: (call) => namesHiddenPath({ ...settings, options }, call),
    salt: () => (salt ??= readSalt(settings)),
  };
}
