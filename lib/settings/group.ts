// Variables that the user's own programs read too. Mixing two places could send our keys to their endpoint.
import type { Settings } from './settings.ts';
import { Sources, type Source } from './sources.ts';

export const CLIENT_CERTIFICATE_ASKS = [
  { setting: 'FI_HOOK_CLIENT_CERTIFICATE', optional: true },
  { setting: 'FI_HOOK_CLIENT_KEY', optional: true },
];

export function fileThatSets({ sources }: Settings, names: string[]): Source | undefined {
  return sources.all.find(({ file, values }) => file && names.some((name) => values[name]?.trim()));
}

/** The first file that sets one of these names, or else the environment. */
export function groupOf(settings: Settings, names: string[]): Sources {
  const { sources } = settings;
  const source = fileThatSets(settings, names) ?? sources.all.find(({ file }) => !file);
  return new Sources(source ? [source] : [], sources.home, sources.problems);
}

/** In words, which of these names the group lacks. */
export function missingFrom(group: Sources, names: string[]): string {
  const missing = names.filter((name) => !group.text(name));
  const file = group.all[0]?.file;
  return `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not set${file ? ` in ${file}` : ''}`;
}

/** Says so if a policy has overruled the address beside a file's keys, which then must not go to `endpoint`. */
export function savedForElsewhere(
  source: Source | undefined,
  addresses: string[],
  endpoint: string,
): string | undefined {
  const overruled = addresses.find((name) => {
    const saved = source?.file && source.ignored?.[name];
    return saved && !urlUnder(endpoint, '/').startsWith(urlUnder(saved, '/'));
  });
  return (
    overruled &&
    `the keys in ${source?.file} are for its ${overruled}, and the policy sends elsewhere. Remove that line, and save keys for the policy's address`
  );
}

export function urlUnder(base: string, path: string): string {
  return base.replace(/\/+$/, '') + path;
}
