// What Codex's hooks and transcripts both say about tool calls.
import type { Event } from '../contract.ts';
import { fileToolInput, isMcpFileTool, mcpServerOf, skillIn } from '../tools.ts';
import { object, text } from '../values.ts';

export type Place = Pick<Event, 'turn' | 'agent'>;

export const PATCH_TOOL = 'apply_patch';
export const COMPACTION = { type: 'event', name: 'Context compaction' } as const;

/** A patch can also come inside a command, and a script can call any tool. */
function holdsFile(input: unknown): boolean {
  return /apply_patch|\*\*\* Begin Patch|__(write|edit|create)_\w{0,32}file/.test(text(input) ?? '');
}

export function mayHoldFile(name: string, input: unknown): boolean {
  return name === PATCH_TOOL || isMcpFileTool(name) || holdsFile(object(input).command ?? input);
}

/** An approval request has no call id, nor has a patch that failed inside a script. */
export function subjectOf(name: string, input: unknown, { agent }: Place): unknown {
  return [name, agent, name === 'Bash' ? object(input).command : undefined];
}

export function callOf(hookName: string, input: unknown, place: Place): Omit<Event, 'phase'> {
  // Hooks run a tool's namespace and name together.
  const name = hookName.replace(/^(collaboration|multi_agent_v1|clock|goals|message_user)(?=\w)/, '');
  return {
    type: 'tool',
    ...place,
    name,
    match: subjectOf(name, input, place),
    mcpServer: mcpServerOf(name),
    skill: name === 'Bash' ? skillIn(object(input).command, 'command') : undefined,
    content: mayHoldFile(name, input) ? fileToolInput(input) : { toolInput: input },
  };
}
