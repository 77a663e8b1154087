const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 };
export type Colour = keyof typeof COLOURS;

const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Text that we did not write, made unable to move the cursor, change colours or reverse the line. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => (/\s/.test(character) ? ' ' : '\ufffd'));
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

export function warn(message: string): void {
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

export function plural(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** JSON.stringify leaves some characters that a terminal obeys as they are. */
export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value).replace(UNSAFE, escape));
}

export function terminalWidth(otherwise = 100): number {
  return process.stdout.columns || Math.max(Math.floor(Number(process.env.COLUMNS)), 0) || otherwise;
}

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}\p{EPres}]/gu;

/** In a terminal's cells. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text.replace(/\p{Mn}/gu, '').replace(WIDE, '..')].length;
}

/** Cut or padded to a width. */
export function fit(text: string, width: number): string {
  let kept = text;
  if (widthOf(text) > width) {
    const characters = [...text.slice(0, 2 * width)].slice(0, Math.max(width - 1, 0));
    while (characters.length > 0 && widthOf(characters.join('')) >= width) characters.pop();
    kept = `${characters.join('')}…`;
  }
  return kept + ' '.repeat(Math.max(width - widthOf(kept), 0));
}

export function widest(texts: string[]): number {
  return texts.reduce((width, text) => Math.max(width, widthOf(text)), 0);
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
