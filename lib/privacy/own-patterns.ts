import { errorCode, fs } from '../system/node.ts';

/** JavaScript would take these for plain letters, and never match: POSIX's classes, and \A, \z, \h and \Q. */
const OTHER_DIALECT = /\[:[a-z]+:\]|(?<!\\)\\[AzZhQ]/;

function compile(source: string, givenFlags = ''): RegExp {
  if (OTHER_DIALECT.test(source)) throw new Error('another dialect');
  // JavaScript has no (?i), but most lists of secret patterns use it.
  const ignoresCase = source.startsWith('(?i)') || givenFlags.includes('i');
  const flags = `gm${ignoresCase ? 'i' : ''}${/\\p\{/i.test(source) ? 'u' : ''}`;
  return new RegExp(source.replace(/^\(\?i\)/, ''), flags);
}

/** A comment after a pattern, or quotes or slashes around it, could also be part of it. Both readings hide text. */
function readingsOf(line: string): RegExp[] {
  const [uncommented = line] = line.split(/(?<!\s)\s+#\s/);
  const [, , wrapped, flags] = /^(["'/])(.+)\1([gimsu]*)$/.exec(uncommented) ?? [];
  const whole = [...new Set([line, uncommented])].map((source) => compile(source));
  return wrapped ? [...whole, compile(wrapped, flags)] : whole;
}

/** The patterns in FI_HOOK_REDACT_FILE, one a line, or in words why they cannot be used. */
export function readOwnPatterns(files: string[] = []): RegExp[] | string {
  const patterns: RegExp[] = [];
  for (const file of files) {
    let text: string;
    try {
      if (!fs.statSync(file).isFile()) return `${file} is not a regular file`;
      text = fs.readFileSync(file, 'utf8');
    } catch (error) {
      return `${file} cannot be read (${errorCode(error)})`;
    }
    for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
      const line = raw.trim();
      if (line === '' || line.startsWith('#')) continue;
      if (/[\0\ufffd]/.test(line)) return `${file} is not UTF-8`;
      try {
        patterns.push(...readingsOf(line));
      } catch {
        // A pattern may spell out the secret, so the line is not quoted.
        return `${file}, line ${index + 1}, is not a regular expression of JavaScript's`;
      }
    }
  }
  return patterns;
}
