// What the tools of different agents have in common.
import type { Event } from './contract.ts';
import { isObject } from './values.ts';

// Listing what is not a body means that an unknown argument of a file tool counts as one.
const NOT_BODIES = ['file', 'offset', 'limit', 'replaceall', 'viewrange', 'startline', 'endline'];

function isBody([key]: [string, unknown]): boolean {
  const name = key.toLowerCase().replace('_', '');
  return !key.toLowerCase().endsWith('path') && !NOT_BODIES.includes(name);
}

/** Splits a read, write or edit tool's input, because file bodies and diffs are a content kind of their own. */
export function fileToolInput(input: unknown): NonNullable<Event['content']> {
  if (!isObject(input)) return { fileInput: input };
  const entries = Object.entries(input);
  const bodies = entries.filter(isBody);
  return {
    toolInput: Object.fromEntries(entries.filter((entry) => !isBody(entry))),
    fileInput: bodies.length > 0 ? Object.fromEntries(bodies) : undefined,
  };
}

/** The server of a tool named mcp__server__tool. */
export function mcpServerOf(name: string | undefined): string | undefined {
  return name?.startsWith('mcp__') ? name.split('__', 2)[1] : undefined;
}

/** Whether an MCP tool has one of the names that file servers give to reading, writing and editing. */
export function isMcpFileTool(name: string): boolean {
  return name.startsWith('mcp__') && /^mcp__.*__(read|write|edit|create)_\w*files?$/.test(name);
}

const SKILL_FILE = /[\\/]skills[\w-]{0,16}[\\/](?:[\w.-]{1,64}[\\/]){0,3}?([\w.-]{1,64})[\\/](SKILL\.md|scripts[\\/])/;
const SKILL_SEARCH_CHARS = 4096;

/**
 * The skill whose SKILL.md a path names, or whose SKILL.md or scripts a command names.
 * Only under a skills folder: elsewhere the name would be part of a private path.
 */
export function skillIn(value: unknown, kind: 'path' | 'command'): string | undefined {
  if (typeof value !== 'string' || !value.includes('skills')) return undefined;
  const found = SKILL_FILE.exec(`/${value.slice(0, SKILL_SEARCH_CHARS)}`.replace(/[\s"']/g, ' /'));
  return kind === 'command' || found?.[2] === 'SKILL.md' ? found?.[1] : undefined;
}
