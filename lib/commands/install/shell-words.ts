// Puts words into a command line, and takes them out again.

/** Backslashes go outside the quotes too, where fish and sh read them alike. */
export const shQuote = (text: string): string => `'${text.replace(/['\\]/g, "'\\$&'")}'`;

/** Whether bash, PowerShell and cmd.exe all take this as it stands between double quotes. */
export const isPortable = (file: string): boolean => !/[`"\u201c-\u201e]|\$[^/\\]|%.*%/.test(file);

/**
 * A path as bash, PowerShell and cmd.exe all read it. Some agents garble quotes on the way to cmd.exe, so there are
 * none without need. They open after the drive, since PowerShell takes a command that starts with one for a string.
 */
export function portableQuote(file: string): string {
  const slashed = file.replaceAll('\\', '/');
  return /^[\w:./-]+$/.test(slashed) ? slashed : slashed.replace(/^(\w:)?(.*)/, '$1"$2"');
}

export function wordsOf(command: string): string[] {
  const words = (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\();])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"|\\(\W)/g, '$1$2$3'),
  );
  return words.flatMap((word, index) => (words[index - 1] === '-c' ? wordsOf(word) : word));
}
