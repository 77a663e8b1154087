// Cursor's transcript: prompts and replies in order, with no ids, times, results or tokens.
import { isFileTool } from '../calls.ts';
import { inputContent, replyContent } from '../common.ts';
import type { Json, UntimedTranscript, UntimedTurn } from '../contract.ts';
import { list, object, prose, text } from '../values.ts';
import { SPAWNING_TOOLS, subjectOf } from './calls.ts';

export const responseId = (turn: string | undefined): string => `${turn ?? ''}\x1fresponse`;

/** A transcript has the model's names for tools, which differ by model. So any tool but these may hold a file. */
const WITHOUT_FILES = 'Shell Grep Glob rg SemanticSearch WebSearch WebFetch TodoWrite Task Subagent'.split(' ');

/** The `match` of the call's hook. Hooks call every edit a Write, and its `path` a `file_path`. */
function hookMatch(name: string, input: Json): unknown {
  if (SPAWNING_TOOLS.includes(name)) return input.prompt;
  const hookName = name === 'Read' || name === 'ReadFile' ? 'Read' : isFileTool(name) ? 'Write' : name;
  return subjectOf(hookName, { file_path: input.path, ...input });
}

function replyIn(blocks: unknown[]): UntimedTurn['replies'][0] {
  const uses = blocks.map(object).filter(({ type }) => type === 'tool_use');
  const calls = uses.map((use) => ({ name: text(use.name) ?? 'Unknown tool', input: object(use.input) }));
  // A subagent's task is a prompt.
  const shown = calls.map(({ name, input }) => ({
    name,
    content: inputContent(!WITHOUT_FILES.includes(name), { ...input, prompt: undefined }),
  }));
  // Cursor writes this mark in place of the model's thinking.
  const response = prose(blocks)?.replace(/\s*\[REDACTED\]$/, '');
  return {
    calls: calls.map(({ name, input }) => hookMatch(name, input)),
    facts: {
      name: 'Agent response',
      details: { 'llm.part': 'response' },
      content: replyContent(response, undefined, shown),
    },
  };
}

function turnsIn(rows: Json[]): UntimedTurn[] {
  const turns: UntimedTurn[] = [];
  for (const { role, type, message } of rows) {
    const blocks = list(object(message).content);
    const turn = turns.at(-1);
    if (role === 'user') {
      const written = prose(blocks) ?? '';
      const [start, end] = [written.indexOf('<user_query>'), written.lastIndexOf('</user_query>')];
      const typed = start < 0 || end < 0 ? written : written.slice(start + '<user_query>'.length, end);
      turns.push({ match: typed.trim(), replies: [], isEnded: false });
    } else if (turn && role === 'assistant') turn.replies.push(replyIn(blocks));
    else if (turn && type === 'turn_ended') turn.isEnded = true;
  }
  return turns;
}

export const untimedTranscript: UntimedTranscript = {
  folder: (_env, home) => `${home}/.cursor`,
  threadFile: (path, thread) => `${path.replace(/[^\\/]*$/, '')}subagents/${thread}.jsonl`,
  turnsIn,
  lastReplyId: responseId,
};
