// Finds, adds and removes our entries in the text of a config file.
import type { Json } from '../../../adapters/contract.ts';
import type { FoundHook, HookSetup, Syntax } from '../../../adapters/setup.ts';
import { isObject, list, object } from '../../../adapters/values.ts';
import type { Settings } from '../../settings/settings.ts';
import { fs, IS_WINDOWS, path } from '../../system/node.ts';
import type { Agent, Site } from './agents.ts';
import { defaultSyntax, nodeFolderOf, relativePath, scriptIn, spellings } from './hook-command.ts';
import { append, parse, remove, set, type Path } from './jsonc.ts';
import { SCRIPT } from './script.ts';

const PLUGIN_MARK = '// Written by hook-to-otlp install, which replaces any changes.';

export interface Form {
  handoff?: boolean;
  syntax?: Syntax;
}

export interface Found extends FoundHook {
  /** What is ours alone: the list item, or just the handler if its group is shared. */
  path: Path;
  shared: boolean;
}

const isOurPlugin = (text: string): boolean => text.includes(PLUGIN_MARK);
const same = (a: unknown, b: unknown): boolean => process.getBuiltinModule('node:util').isDeepStrictEqual(a, b);
const listPath = (setup: HookSetup, event: string): Path => (setup.eventKey ? ['hooks'] : ['hooks', event]);
export const valueAt = (value: unknown, steps: Path): unknown =>
  steps.reduce((inner, step) => (inner as Json | undefined)?.[step], value);

/** Another tool may have an emit.js too, so a command that `install` did not write counts only if its script is ours. */
function isOurs(command: string, site: Site): boolean {
  const script = scriptIn(command, site);
  if (!script) return false;
  if (/node-link|NODE_OPTIONS= /.test(command) || /\b(fi-hook|hook-to-otlp)(\Wdist)?\W[\w.]+$/.test(script))
    return true;
  const isFile = fs.statSync(script, { throwIfNoEntry: false })?.isFile();
  return Boolean(isFile) && fs.readFileSync(script, 'utf8').slice(0, 100).includes(' hook-to-otlp');
}

export function findHooks(text: string, site: Site): Found[] {
  const { setup } = site;
  if ('plugin' in setup) return [];
  const commandIn = (value: unknown): Pick<Found, 'command' | 'handler'> | undefined => {
    const handler = object(value);
    const values = [IS_WINDOWS && handler.powershell, ...Object.values(handler)];
    const command = values.find((inner): inner is string => typeof inner === 'string' && isOurs(inner, site));
    return command ? { command, handler } : values.filter(isObject).map(commandIn).find(Boolean);
  };
  const { hooks } = object(parse(text));
  const lists: [string, unknown][] = setup.eventKey ? [['', hooks]] : Object.entries(object(hooks));
  return lists.flatMap(([key, items]) =>
    list(items).flatMap((item, index) => {
      const event = setup.eventKey ? String(object(item)[setup.eventKey]) : key;
      const group = list(object(item).hooks);
      const shared = group.length > 1;
      return (group.length > 0 ? group : [item]).flatMap((member, inner) => {
        const found = commandIn(member);
        const position = group.length > 0 ? [index, inner] : [index];
        const steps = [...listPath(setup, key), index, ...(shared ? ['hooks', inner] : [])];
        return found ? [{ ...found, event, position, shared, path: steps }] : [];
      });
    }),
  );
}

export function hasHooks(text: string, site: Site): boolean {
  return 'plugin' in site.setup ? isOurPlugin(text) : findHooks(text, site).length > 0;
}

/** The only events that the app on this machine can take, if it is that old. */
export function eventsOfOldRelease({ setup, settings }: Agent): string[] | undefined {
  if ('plugin' in setup || !setup.oldReleases) return undefined;
  const { program, before, events } = setup.oldReleases;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  // Through a shell, since on Windows npm installs a .cmd file.
  const options = { shell: true, cwd: settings.home, env: settings.env, timeout: 10_000, windowsHide: true };
  const version = /^\d+\.\d+\.\d+/m.exec(String(spawnSync(`${program} --version`, options).stdout))?.[0];
  return version && version.localeCompare(before, 'en', { numeric: true }) < 0 ? events : undefined;
}

export function wantedHooks(setup: HookSetup, settings: Settings, only?: string[]): Record<string, Json> {
  const all = Object.entries({ ...setup.hooks, ...setup.hooksFor?.(settings.options) });
  return Object.fromEntries(all.filter(([event]) => only?.includes(event) ?? true));
}

/** Takes out the hooks that `unwanted` picks, and the containers that this empties unless `original` had them. */
function removeHooks(
  text: string,
  original: string,
  site: Site,
  unwanted: (hook: Found, all: Found[]) => boolean,
): string {
  const found = findHooks(text, site);
  const hook = found.findLast((each) => unwanted(each, found));
  if (!hook) return text;
  text = remove(text, hook.path);
  for (let steps = hook.path.slice(0, -1); steps.length > 0; steps = steps.slice(0, -1)) {
    const isEmpty = Object.keys(valueAt(parse(text), steps) as object).length === 0;
    if (isEmpty && valueAt(parse(original), steps) === undefined) text = remove(text, steps);
  }
  return removeHooks(text, original, site, unwanted);
}

export function withHooks(text: string, site: Site, form: Form): string {
  const { setup, settings, root, file, scriptFolder } = site;
  if ('plugin' in setup) {
    if (text && !isOurPlugin(text)) throw new Error('it was not written by hook-to-otlp');
    const absolute = path.join(scriptFolder, SCRIPT);
    const script = root ? relativePath(path.dirname(file), absolute) : absolute;
    return `${PLUGIN_MARK}\n${setup.plugin({ script, nodeFolder: nodeFolderOf(site) })}`;
  }
  const wanted = wantedHooks(setup, settings, site.managed ? undefined : eventsOfOldRelease(site));
  const found = findHooks(text, site);
  const syntax = form.syntax ?? defaultSyntax(site);
  const handoff = form.handoff ?? !settings.sync;

  for (const [key, value] of Object.entries(setup.required ?? {})) {
    if (valueAt(parse(text), [key]) === undefined) text = set(text, [key], value as Json);
  }
  for (const [event, extra] of Object.entries(wanted)) {
    const commands = spellings(site, event, handoff);
    const entry = setup.entry(commands[syntax], extra, { ...commands, event, syntax });
    const old = found.find((hook) => hook.event === event);
    const value = old?.shared ? object(list(entry.hooks)[0]) : entry;
    if (!old) text = append(text, listPath(setup, event), entry);
    else if (!same(valueAt(parse(text), old.path), value)) text = set(text, old.path, value);
  }
  const isSpare = (hook: Found, all: Found[]): boolean =>
    !Object.hasOwn(wanted, hook.event) || all.find(({ event }) => event === hook.event) !== hook;
  return removeHooks(text, '', site, isSpare);
}

/** Undefined if the file should go. `original` is its text before the install, if it had any that we know of. */
export function withoutHooks(text: string, original: string | undefined, site: Site): string | undefined {
  const { setup } = site;
  if ('plugin' in setup) return isOurPlugin(text) ? undefined : text;
  const edited = removeHooks(text, original ?? '', site, () => true);
  if (edited === text || valueAt(parse(edited), ['hooks'])) return edited;
  const added = Object.keys(setup.required ?? {}).filter((key) => valueAt(parse(original ?? ''), [key]) === undefined);
  const bare = added.reduce((rest, key) => remove(rest, [key]), edited);
  return original === undefined && /^\s*\{\s*\}\s*$/.test(bare) ? undefined : bare;
}
