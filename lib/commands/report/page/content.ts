// Makes captured content readable. It is stored as text, in which a tool's arguments and results are often JSON.

export const CONTENT = {
  input: 'input.value',
  output: 'output.value',
  thinking: 'coding_agent.thinking',
  error: 'exception.message',
} as const;

/** A piece of content, with its name if it was a field of an object. */
export type Field = [name: string, text: string];

const GIST_CHARS = 240;
const MAX_DEPTH = 3;
/** The fields that say most about a call's arguments or its result, best first. */
const TELLING = 'command cmd pattern query url file_path filePath path description stdout output text 0.text';

function parsed(line: string): unknown {
  // Parsing would round so long a number.
  if (/[:,[]-?\d{16}/.test(line)) return undefined;
  // Content that was cut short usually stops within a string.
  for (const ending of /^[[{]/.test(line) ? ['', '"}', '"}]', '"}}'] : []) {
    try {
      return JSON.parse(line + ending);
    } catch {
      continue;
    }
  }
  return undefined;
}

function fieldsIn(value: unknown, name: string): Field[] {
  if (typeof value === 'string' && value) return [[name, value]];
  const items = Object.entries(typeof value === 'object' ? (value ?? {}) : {});
  if (items.length === 0 || name.split('.').length > MAX_DEPTH) return [[name, JSON.stringify(value)]];
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return [[name, value.join('\n')]];
  return items.flatMap(([key, item]) => fieldsIn(item, name ? `${name}.${key}` : key));
}

/** The store joins a call's slots with an empty line, and JSON has none of its own. */
export function fieldsOf(content: string): Field[] {
  const fields: Field[] = [];
  for (const part of content.split('\n\n')) {
    const value = part.includes('\n') ? undefined : parsed(part);
    const last = fields.at(-1);
    if (value !== undefined) for (const field of fieldsIn(value, '')) fields.push(field);
    else if (last?.[0] === '') last[1] += `\n\n${part}`;
    else fields.push(['', part]);
  }
  return fields;
}

export function gistOf(content: string): string {
  const fields = fieldsOf(content);
  const best = TELLING.split(' ')
    .map((key) => fields.find(([name]) => name === key))
    .find(Boolean);
  const words = best?.[1] ?? fields.map(([name, text]) => (name ? `${name}: ${text}` : text)).join(', ');
  return words.trim().slice(0, GIST_CHARS).replace(/\s+/g, ' ');
}

/** A model's output ends with the calls that it asked for, which are steps of their own. */
export function spokenPart(output = ''): string {
  return output.replace(/(^|\n\n)\[\{"(id|name)":[^\n]*$/, '');
}
