// Where settings come from, and how each kind of value is spelt.
import type { Environment } from '../../adapters/contract.ts';
import { errorMessage, fs, IS_WINDOWS, path } from '../system/node.ts';
import { readEnvFile } from './env-file.ts';
import { SETTING_NAMES } from './table.ts';

export interface Source {
  /** Absent for the environment. */
  file?: string;
  values: Environment;
  /** What the policy took out of `values`. */
  ignored?: Environment;
}

const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off', 'none'];

export function parseSwitch(value: string): boolean | undefined {
  const lower = value.toLowerCase();
  return ON.includes(lower) ? true : OFF.includes(lower) ? false : undefined;
}

export function splitList(value = ''): string[] {
  return value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export function homeFolder(env: Environment): string {
  return (IS_WINDOWS ? env.USERPROFILE : env.HOME) || process.getBuiltinModule('node:os').homedir();
}

/** No shell expands a value in a file. */
export function expandHome(value: string, home: string): string {
  return value.replace(/^(~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, () => home);
}

export function sourceName(source?: Pick<Source, 'file'>): string {
  return source?.file ?? 'the environment';
}

/** A file that cannot be understood may have been meant to turn tracing off, so an unreadable one does. */
export function fileSource(file: string, problems: string[]): Source {
  const exists = (written: string): boolean =>
    fs.existsSync(path.resolve(path.dirname(file), expandHome(written, homeFolder(process.env))));
  try {
    const { values = {}, strayLines = [] } = readEnvFile(file, exists) ?? {};
    if (strayLines.length > 0) problems.push(`${file}, line ${strayLines[0]}: expected NAME=value`);
    return { file, values };
  } catch (error) {
    problems.push(`${file} cannot be read, so tracing is off: ${errorMessage(error)}`);
    return { file, values: { FI_HOOK_DISABLED: '1' } };
  }
}

/** Sources in order of precedence. An empty value counts as unset. */
export class Sources {
  constructor(
    readonly all: Source[],
    readonly home: string,
    readonly problems: string[],
  ) {}

  only(isWanted: (source: Source) => unknown): Sources {
    return new Sources(this.all.filter(isWanted), this.home, this.problems);
  }

  /** Without the environment. */
  saved(): Sources {
    return this.only(({ file }) => file);
  }

  sourceOf(name: string): Source | undefined {
    // Or `status` would call it a typo, and a policy would not know what it can do.
    if (name.startsWith('FI_') && !SETTING_NAMES.includes(name)) throw new Error(`${name} needs a row in table.ts`);
    return this.all.find((source) => source.values[name]?.trim());
  }

  text(name: string): string | undefined {
    return this.sourceOf(name)?.values[name]?.trim();
  }

  /** Notes a bad value without repeating it, since it may be a misplaced key. */
  reject(name: string, expected: string): void {
    this.problems.push(`${name} in ${sourceName(this.sourceOf(name))} must be ${expected}`);
  }

  /** `safe` is the side that a value which cannot be understood falls on. */
  switch(name: string, fallback: boolean, safe: boolean): boolean {
    const value = this.text(name);
    const parsed = value === undefined ? fallback : parseSwitch(value);
    if (parsed === undefined) this.reject(name, '1 or 0');
    return parsed ?? safe;
  }

  number(name: string, min: number, max: number): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (Number(value) >= min && Number(value) <= max) return Number(value);
    this.reject(name, `a number from ${min} to ${max}`);
    return undefined;
  }

  /** Relative to the file that set it, because the hook's working folder varies. */
  path(name: string, source = this.sourceOf(name)): string | undefined {
    const value = source?.values[name]?.trim();
    if (!value || path.isAbsolute(value)) return value || undefined;
    const expanded = expandHome(value, this.home);
    return source?.file ? path.resolve(path.dirname(source.file), expanded) : path.resolve(expanded);
  }
}
