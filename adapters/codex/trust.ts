// Which of our hooks Codex trusts. Trust is the user's to give, so config.toml is only ever read.
import type { FoundHook, Installed } from '../setup.ts';
import { list, object } from '../values.ts';

function snakeCase(event: string): string {
  return event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
}

/** What Codex stores for a hook that it trusts, where the hook is as plain as those that `install` writes. */
function hashOf({ event, command, handler, position }: FoundHook, { config }: Installed): string | undefined {
  const group = object(list(object(config.hooks)[event])[position[0] ?? 0]);
  if (Object.keys(handler).sort().join() !== 'command,timeout,type') return undefined;
  const hooks = [{ async: false, command, timeout: handler.timeout, type: 'command' }];
  const json = JSON.stringify({ event_name: snakeCase(event), hooks, matcher: group.matcher });
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(json).digest('hex');
}

/** The text of the table under one of these keys, unless it says that it is not enabled. */
function enabledTable(keys: string[], toml: string): string | undefined {
  const names = keys.flatMap((key) => [JSON.stringify(key), `'${key}'`]);
  // A table starts at its header or, written inline, at its quoted key.
  const tables = toml.replace(/^[ \t]*#.*/gm, '').split(/^(?=[ \t]*[["'])/m);
  return tables.find((text) => names.some((name) => text.includes(name)) && !/\benabled\s*=\s*false/.test(text));
}

export const isPluginOn = (id: string, toml: string): boolean => enabledTable([id], toml) !== undefined;

export function untrustedEvents(installed: Installed, toml: string): string[] {
  const { file, realFile, plugin, hooks } = installed;
  const sources = plugin ? [`${plugin.id}:hooks/codex.json`] : [file, realFile];
  const isTrusted = (hook: FoundHook): boolean | undefined => {
    const keys = sources.map((source) => [source, snakeCase(hook.event), ...hook.position].join(':'));
    return enabledTable(keys, toml)?.includes(`sha256:${hashOf(hook, installed) ?? ''}`);
  };
  return hooks.filter((hook) => !isTrusted(hook)).map(({ event }) => event);
}
