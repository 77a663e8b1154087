import type { ParseArgsConfig } from 'node:util';
import { errorCode, errorMessage } from '../../system/node.ts';

export interface Command {
  /** What follows the command's name. */
  usage: string;
  summary: string;
  /** Each flag with its line of help. A flag with a `value` takes one. */
  flags: Record<string, { value?: string; help: string }>;
  /** Returns the exit code. A thrown error is printed and exits 1, so its message should give the fix. */
  run(words: string[], flags: Flags): Promise<number> | number;
}

export type Flags = Record<string, string | boolean | undefined>;

export function parseCommandLine(command: Command, args: string[]): { words: string[]; flags: Flags } {
  const options: ParseArgsConfig['options'] = { help: { type: 'boolean', short: 'h' } };
  for (const [name, { value }] of Object.entries(command.flags)) options[name] = { type: value ? 'string' : 'boolean' };
  const { parseArgs } = process.getBuiltinModule('node:util');
  const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
  return { words: positionals, flags: values as Flags };
}

/** Reads a file that the user named, and names it in any error. */
export function readNamed<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const reason = errorCode(error) === 'ENOENT' ? 'no such file' : errorMessage(error);
    throw new Error(`cannot read ${file}: ${reason}`, { cause: error });
  }
}
