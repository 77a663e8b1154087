// What Codex's hooks and transcripts both say about tool calls.
import { inputContent, isMcpFileTool, mcpServerOf, skillIn } from '../common.ts';
import type { Event, Place } from '../contract.ts';
import { object, text } from '../values.ts';

export const PATCH_TOOL = 'apply_patch';

/** A patch can also come inside a command, and a script can call any tool. */
const CHANGES_FILE = /apply_patch|\*\*\* Begin Patch|__(write|edit|create)_\w{0,32}file/;

export function mayHoldFile(name: string, input: unknown): boolean {
  return name === PATCH_TOOL || isMcpFileTool(name) || CHANGES_FILE.test(text(object(input).command ?? input) ?? '');
}

/** An approval request has no call id, nor has a patch that failed inside a script. */
export function subjectOf(name: string, input: unknown, { agent }: Place): unknown {
  return [name, agent, name === 'Bash' ? object(input).command : undefined];
}

export function callStart(hookName: string, id: string | undefined, input: unknown, place: Place): Event {
  // Hooks run a tool's namespace and name together.
  const name = hookName.replace(/^(collaboration|multi_agent_v1|clock|goals|message_user)(?=\w)/, '');
  return {
    type: 'tool',
    phase: 'start',
    id,
    turn: place.turn,
    agent: place.agent,
    name,
    match: subjectOf(name, input, place),
    mcpServer: mcpServerOf(name),
    skill: name === 'Bash' || name === 'exec' ? skillIn(object(input).command ?? input, 'command') : undefined,
    content: inputContent(mayHoldFile(name, input), input),
  };
}
