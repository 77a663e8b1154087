const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 };
export type Colour = keyof typeof COLOURS;

const replaceUnsafe = (text: string, replace: (character: string) => string): string =>
  text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, replace);

/** Text that we did not write, made unable to move the cursor, change colours or reverse the line. */
export function printable(text: string): string {
  return replaceUnsafe(text, (character) => (/\s/.test(character) ? ' ' : '\ufffd'));
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** For lines that hold paths, names or anything else that we did not write. */
export function say(...lines: string[]): void {
  print(...lines.map(printable));
}

/** Replaces the line of progress, which only a terminal gets. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(text)}`);
}

export function warn(message: string): void {
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

/** JSON.stringify leaves some characters that a terminal obeys as they are. */
export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(replaceUnsafe(JSON.stringify(value), escape));
}

/** Undefined without a terminal to ask on. */
export async function ask(question: string, hidden = false): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const { createInterface } = process.getBuiltinModule('node:readline');
  // With no output, what is typed is not shown.
  const lines = createInterface({ input: process.stdin, terminal: hidden });
  process.stderr.write(question);
  return new Promise((resolve, reject) => {
    lines.on('close', () => reject(new Error('cancelled. Nothing was changed.')));
    lines.once('line', (line) => {
      resolve(line.trim());
      lines.close();
      if (hidden) process.stderr.write('\n');
    });
  });
}
