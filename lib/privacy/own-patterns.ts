import { errorCode, fs } from '../system/node.ts';

function compile(line: string): RegExp {
  // JavaScript has no (?i), but most lists of secret patterns use it.
  return line.startsWith('(?i)') ? new RegExp(line.slice(4), 'gi') : new RegExp(line, 'g');
}

/** The patterns in FI_HOOK_REDACT_FILE, one a line, or in words why they cannot be used. */
export function readOwnPatterns(files: string[]): RegExp[] | string {
  const patterns: RegExp[] = [];
  for (const file of files) {
    let number = 0;
    try {
      if (!fs.statSync(file).isFile()) return `${file} is not a regular file`;
      for (const line of fs
        .readFileSync(file, 'utf8')
        .split('\n')
        .map((raw) => raw.trim())) {
        number++;
        if (line.includes('\0')) return `${file} is not UTF-8`;
        if (line !== '' && !line.startsWith('#')) patterns.push(compile(line));
      }
    } catch (error) {
      // A pattern may spell out the secret, so the line is not quoted.
      return number > 0
        ? `${file}, line ${number}, is not a regular expression`
        : `${file} cannot be read (${errorCode(error)})`;
    }
  }
  return patterns;
}
