import { fs } from '../system/node.ts';

const MAX_BYTES = 256 * 1024;
/** Skipping a line about one of these could trace more than its writer meant. */
const RESTRICTION =
  /FI_HOOK_(DISABLED|DRY_RUN|CAPTURE_CONTENT|MAX_CONTENT|REDACT_FILE|TRANSCRIPTS|ONLY_PATHS|EXCLUDE_PATHS)/i;

export interface EnvFile {
  values: Record<string, string>;
  /** Numbers of the lines that are neither a setting, a comment nor blank. */
  strayLines: number[];
}

/** Undefined if there is no such file. Throws if it cannot be read. */
export function readEnvFile(file: string): EnvFile | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isCharacterDevice()) return undefined;
  // A cloned repository chooses what its file is, and a FIFO would hang the hook.
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it is not a regular file of at most 256 KB');

  const { parseEnv } = process.getBuiltinModule('node:util');
  const parsed: EnvFile = { values: {}, strayLines: [] };
  const text = fs.readFileSync(file, 'utf8');
  // Windows PowerShell's `>` writes UTF-16, in which no line would count, not even one that turns tracing off.
  if (text.includes('\0')) throw new Error('it is not saved as UTF-8');
  const lines = text.split(/\r\n?|\n/);
  // One line at a time: on Node 20 a stray line makes parseEnv swallow the setting after it.
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (line === '' || line[0] === '#') continue;
    const [, name, given = ''] = /^(?:export\s+)?(\w+)\s*=\s*(.*)/is.exec(line) ?? [];
    if (!name && RESTRICTION.test(line)) throw new Error(`line ${index + 1} is not NAME=value`);
    if (!name) parsed.strayLines.push(index + 1);
    else {
      const { value = '' } = parseEnv(`value=${given}`) as { value?: string };
      parsed.values[name.toUpperCase()] = value.trim();
    }
  }
  return parsed;
}
