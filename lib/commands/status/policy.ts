// What the policy makes of a setting from a source below it.
import { CONTENT_SETTING, readContentKinds, readMaxChars } from '../../settings/options.ts';
import type { Settings } from '../../settings/settings.ts';
import { Sources, type Source } from '../../settings/sources.ts';
import { hasTrait } from '../../settings/table.ts';

/** Whether a value applies beside that of a stronger source, since it can only hide more. */
export function narrows(name: string, source: Source, { policy }: Settings): boolean {
  if (!policy || hasTrait(name, 'additive')) return hasTrait(name, 'additive');
  const [fixed, own] = [new Sources([policy], '', []), new Sources([source], '', [])];
  if (name === 'FI_HOOK_MAX_CONTENT_CHARS') return (readMaxChars(own) ?? 0) <= (readMaxChars(fixed) ?? Infinity);
  return name === CONTENT_SETTING && readContentKinds(own).every((kind) => readContentKinds(fixed).includes(kind));
}

/** Names only, since a value may be a key. */
export function overruledIn(source: Source, known: string[], settings: Settings): string[] {
  const fixed = settings.policy?.values ?? {};
  return known.filter((name) => {
    const dropped = (source.ignored?.[name] ?? source.ignored?.[name.toLowerCase()])?.trim();
    const value = dropped ?? source.values[name]?.trim();
    return value && value !== fixed[name] && (dropped || (fixed[name] && !narrows(name, source, settings)));
  });
}
