// What different agents have in common.
import type { Event } from './contract.ts';
import { isObject } from './values.ts';

export const COMPACTION = { type: 'event', name: 'Context compaction' } as const;

/** For a hook that an app has and that tells us nothing. */
export const ignore = (): Event[] => [];

// Listing what is not a body means that an unknown argument of a file tool counts as one.
const NOT_BODY = /path$|^(file|workdir|offset|limit|replace_?all|view_range|(start|end)_?line)$/i;

const isBody = ([key]: [string, unknown]): boolean => !NOT_BODY.test(key);

/** Splits a read, write or edit tool's input, because file bodies and diffs are a content kind of their own. */
export function inputContent(holdsFile: boolean, input: unknown): NonNullable<Event['content']> {
  if (!holdsFile) return { toolInput: input };
  if (!isObject(input)) return { fileInput: input };
  const entries = Object.entries(input);
  const bodies = entries.filter(isBody);
  return {
    toolInput: Object.fromEntries(entries.filter((entry) => !isBody(entry))),
    fileInput: bodies.length > 0 ? Object.fromEntries(bodies) : undefined,
  };
}

/** A file tool's error can quote the file. */
export function outputContent(holdsFile: boolean, output: unknown, failed?: unknown): NonNullable<Event['content']> {
  return holdsFile ? { fileOutput: output } : failed ? { toolError: output } : { toolOutput: output };
}

/** What a model said. A call's input is shown without file bodies. */
export function replyContent(response: unknown, thinking: unknown, calls: Partial<Event>[]): Event['content'] {
  const toolCalls = calls.map(({ id, name, content }) => ({ id, name, input: content?.toolInput }));
  return { response, thinking, toolCalls: calls.length > 0 ? toolCalls : undefined };
}

/** A path or a URL, also after a provider's prefix as in openai//models/x. */
const PLACE = /^([~.]*[\\/]|[A-Z]:[\\/])|[\\/:][\\/]|[\\/:](Users|home)[\\/]/i;
const HOME_FOLDER = /[\\/](Users|home)[\\/][^\\/]*[\\/]?$/i;
const LAST_PART = /([^\\/@?#]+)[\\/]*([?#].*)?$/;
const AWS_ACCOUNT = /(arn(?::|%3A)aws[\w-]*(?::|%3A)[\w-]+(?::|%3A)[\w-]*(?::|%3A))\d+/i;
const GOOGLE_PROJECT = /\bprojects\/[^/]+\/locations\/[^/]+\//;

/** A local model is named by its file, and a cloud's by an address that holds the account. */
export function withoutOwner(name: string): string {
  if (!/[\\/:%]/.test(name)) return name;
  if (HOME_FOLDER.test(name)) return '~';
  if (PLACE.test(name)) return LAST_PART.exec(name)?.[1] ?? '';
  return name.replace(AWS_ACCOUNT, '$1').replace(GOOGLE_PROJECT, '');
}

/** The server of a tool named mcp__server__tool. */
export function mcpServerOf(name: string | undefined): string | undefined {
  return name?.startsWith('mcp__') ? name.split('__', 2)[1] : undefined;
}

/** Whether a name ends as file servers name reading, writing and editing. Each agent prefixes it in its own way. */
export function isMcpFileTool(name: string): boolean {
  // MCP allows a name 128 characters.
  return /(^|[_:-])(read|write|edit|create)_\w{0,128}files?$/.test(name);
}

/** Cursor keeps its built-in skills in skills-cursor. A skill may be in a group's folder, as in skills/.system/NAME. */
const SKILL_FILE = /\/skills(?:-cursor)?\/(?:[\w.-]{1,64}\/){0,3}?([\w.-]{1,64})\/SKILL\.md/;
/** Any project may have skills/NAME/scripts, so this has to be in an agent's own dot folder. */
const SKILL_SCRIPT =
  /\/\.\w{1,16}\/(?:[\w.@-]{1,64}\/){0,5}?skills(?:-cursor)?\/(?:[\w.-]{1,64}\/){0,3}?([\w.-]{1,64})\/scripts\//;
const SKILL_SEARCH_CHARS = 4096;

/** The skill whose SKILL.md a path names, or whose SKILL.md or scripts a command names. */
export function skillIn(value: unknown, kind: 'path' | 'command'): string | undefined {
  if (typeof value !== 'string' || !value.includes('skills')) return undefined;
  const paths = `/${value.slice(0, SKILL_SEARCH_CHARS)}`.replaceAll('\\', '/').replace(/[\s"']/g, ' /');
  return (SKILL_FILE.exec(paths) ?? (kind === 'command' ? SKILL_SCRIPT.exec(paths) : undefined))?.[1];
}
