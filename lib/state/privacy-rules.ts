import { DESTINATIONS } from '../destinations/index.ts';
import type { Privacy } from '../privacy/content.ts';
import { readOwnPatterns } from '../privacy/own-patterns.ts';
import { redactAndCut, type Redaction } from '../privacy/redact.ts';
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
  const patterns = options.redactFiles?.length ? readOwnPatterns(options.redactFiles) : [];
  let salt: string | undefined;
  let rules: Redaction | undefined;
  const redaction = (patterns: RegExp[]): Redaction => ({
    maxChars: options.maxChars,
    secrets: ourSecrets(settings, routes),
    home: settings.home,
    patterns,
  });
  return {
    kinds: Array.isArray(patterns) ? options.content : [],
    redact: (value) => redactAndCut(value, (rules ??= redaction(patterns as RegExp[]))),
    maxChars: options.maxChars,
    namesHiddenPath: (call) => namesHiddenPath({ ...settings, options }, call),
    salt: () => (salt ??= readSalt(settings)),
  };
}
