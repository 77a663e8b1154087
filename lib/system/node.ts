// No import and no require: the bundle has to run both as ESM and as CommonJS.
// Node has these two loaded already. Ask for any other module where it is used, so that hooks do not pay for it.
// On a Node too old for getBuiltinModule they are undefined, and emit.ts says so.
export const fs = process.getBuiltinModule?.('node:fs');
export const path = process.getBuiltinModule?.('node:path');

export const IS_WINDOWS = process.platform === 'win32';

type Variables = Record<string, string | undefined>;

/** What programs need to know about the user's account and the system. */
const ACCOUNT_VARIABLES =
  /^(HOME|USER(NAME|PROFILE|DOMAIN)?|LOGNAME|TMPDIR|TE?MP|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|(LOCAL)?APPDATA|SYSTEM(ROOT|DRIVE)|PROGRAM(DATA|FILES)|WINDIR|COMSPEC|PATHEXT)$/i;

/** Those that have a value, sorted by name. */
export function variablesNamed(env: Variables, pattern: RegExp): Variables {
  const names = Object.keys(env).filter((name) => pattern.test(name) && env[name]);
  return Object.fromEntries(names.sort().map((name) => [name, env[name]]));
}

export function accountVariables(env: Variables): Variables {
  return variablesNamed(env, ACCOUNT_VARIABLES);
}

export function sleep(ms: number): Promise<void> {
  return process.getBuiltinModule('node:timers/promises').setTimeout(ms);
}

export function attempt<T>(action: () => T): T | Error {
  try {
    return action();
  } catch (error) {
    return error as Error;
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message || (errorCode(error) ?? error.name) : String(error);
}
