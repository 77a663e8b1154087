// How an app's hooks are registered: what `install`, `uninstall` and `status` need to know about it.
import type { Json } from './contract.ts';

/** The ways in which a command is spelt. `sh` also serves bash and zsh, and `powershell` every shell on Windows. */
export type Syntax = 'sh' | 'fish' | 'powershell';

/** One hook's command, for entries that need more than the command for this machine. */
interface HookCommands extends Record<Syntax, string> {
  event: string;
  /** Which of the spellings is the command for this machine. */
  syntax: Syntax;
}

/** One of our commands in a config file. */
export interface FoundHook {
  event: string;
  command: string;
  /** The object that holds the command, with its timeout and so on. */
  handler: Json;
  /** Its index in the event's list, then its index in that item's own `hooks` list if it is in a group. */
  position: number[];
}

export interface AppFiles {
  /** The repository in which `status` runs. */
  project?: string;
  /** Another file of the app's. One that is missing or cannot be understood is empty. */
  readText(file: string): string;
  /** The last of these JSON files that has a key, and its value there. `key` may have dots. */
  lookUp(key: string, files: string[]): { file: string; value: unknown } | undefined;
}

export interface Installed extends AppFiles {
  /** Absolute, with symbolic links not followed. */
  file: string;
  /** The same with them followed. */
  realFile: string;
  config: Json;
  hooks: FoundHook[];
  /** Whether `file` is one of `managedFiles`. */
  managed: boolean;
  /** The app's system-wide files on this machine, weakest first. They need not exist. */
  managedFiles: string[];
  /** Set for a plugin's hooks: its NAME@MARKETPLACE, and whether a hook has fired since it was installed or updated. */
  plugin?: { id: string; hasFired: boolean };
}

interface Common {
  /** The app is on this machine if this folder exists. */
  folder: string;
  userFile: string;
  /** Relative to the repository's root. */
  projectFile: string;
  /** Where an administrator puts hooks for every user, in the same shape. */
  managedFile?: Record<'Linux' | 'macOS' | 'Windows', string>;
  /** Sentences that `install` and `status` print, such as a trust step. They mention transcripts by themselves. */
  notice?: string;
  /** Why the app will not run these hooks, each with its fix. Any entry fails `status`. */
  diagnose?(installed: Installed): string[];
  /** What runs a command on a POSIX system, if not the user's own shell. */
  shell?: 'sh' | 'bash';
  /** Whether cmd.exe may be what runs a command on Windows. */
  usesCmd?: boolean;
  /** If project hooks may run outside the repository's root: shell text that gives it, as `$NAME` or `$(command)`. */
  projectRoot?: string;
  marketplace?: Marketplace;
}

/** dist/ as a plugin that the app installs by itself. .ci/plugins.mjs writes the files. */
interface Marketplace {
  /** The folder in dist/ where the app looks for plugin.json. */
  manifestFolder: string;
  /** What that file has for this app alone. */
  manifest?: Json;
  /** The variable that stands for the plugin's folder in a command. */
  rootVariable: string;
  /** The handler's key for its command on Windows, if it has one. */
  windowsKey?: string;
  /** The folders in which the app keeps its copy, as MARKETPLACE/NAME or MARKETPLACE/NAME/VERSION. */
  stores: string[];
  /** The clone from which the app runs the plugin without a copy, if any. */
  clone?(files: AppFiles): string | undefined;
  /** Whether the plugin NAME@MARKETPLACE is switched on. A copy can outlast its removal. */
  isOn?(id: string, files: AppFiles): boolean;
}

/** Our entries are appended to a JSON file, and keep their place and their commands from then on. */
export interface HookSetup extends Common {
  /** The fewest hooks that give a full trace, each with any extra keys for its entry. */
  hooks: Record<string, Json>;
  /** Hooks that only some settings need. `content` holds kinds such as `files`. */
  hooksFor?(settings: { content: readonly string[]; transcripts: boolean }): Record<string, Json>;
  /** Releases of `program` before this one ignore their whole config file if it has an event that is not among these. */
  oldReleases?: { program: string; before: string; events: string[] };
  /** The list item under `hooks.<event>` that runs a command. It may be a group: `{ hooks: [{ command }] }`. */
  entry(command: string, extra: Json, commands: HookCommands): Json;
  /** Set if `hooks` is one list for all events: the key under which an entry names its event. */
  eventKey?: string;
  /** Top-level keys that the file must have. */
  required?: Json;
  /** Release 0.1.0 gave this app the guarded command unasked, so finding that is no sign that the user wants it. */
  wasGuarded?: boolean;
  /** Text found only in this app's payloads, if it runs other apps' hooks and needs its own answer from them. */
  signature?: string;
}

/** The whole file is ours: JavaScript that starts the script itself. */
export interface PluginSetup extends Common {
  /**
   * `script` is absolute or relative to the plugin's folder. `nodeFolder` is absolute or relative to the home folder,
   * and goes first on the PATH on which `node` is looked up.
   */
  plugin(paths: { script: string; nodeFolder: string }): string;
}

export type Setup = HookSetup | PluginSetup;

/** For Gemini CLI, Qwen Code and Copilot CLI, where one key in settings.json turns hooks off. The project's value wins. */
export function switchedOff(
  { project, lookUp }: AppFiles,
  userFolder: string,
  projectFolder: string,
  key: string,
  off: boolean,
): string[] {
  const folders = project ? [userFolder, `${project}/${projectFolder}`] : [userFolder];
  const files = folders.map((folder) => `${folder}/settings.json`);
  const found = lookUp(key, files);
  return found?.value === off ? [`no hook runs while "${key}" is ${off} in ${found.file}. Remove it.`] : [];
}
