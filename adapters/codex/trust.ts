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

function isTrusted(hook: FoundHook, installed: Installed, tables: string[]): boolean {
  const names = [installed.file, installed.realFile].flatMap((file) => {
    const key = [file, snakeCase(hook.event), ...hook.position].join(':');
    return [JSON.stringify(key), `'${key}'`];
  });
  const table = tables.find((text) => names.some((name) => text.includes(name))) ?? '';
  return table.includes(`sha256:${hashOf(hook, installed) ?? ''}`) && !/\benabled\s*=\s*false/.test(table);
}

export function untrustedEvents(installed: Installed, toml: string): string[] {
  // A table starts at its header or, written inline, at its quoted key.
  const tables = toml.replace(/^[ \t]*#.*/gm, '').split(/^(?=[ \t]*[["'])/m);
  return installed.hooks.filter((hook) => !isTrusted(hook, installed, tables)).map(({ event }) => event);
}
