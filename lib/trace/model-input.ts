// A model call's input is what is new since the call before it: a prompt, or the results of tool calls.
import { cut, type Content } from '../privacy/content.ts';
import { hasOwnId, type ToolResult, type Work } from './session.ts';

const MAX_RESULTS = 50;

export function keepPrompt(owner: Work, prompt: string): void {
  owner.unanswered = { prompt, results: owner.unanswered?.results ?? [] };
}

const responseOf = ({ content }: Partial<Work>): string | undefined =>
  content?.fileOutput ?? content?.toolError ?? content?.toolOutput;

/** A later report of the call replaces the result, unless a model call has had it. `before` is the call as it was. */
export function keepResult(owner: Work, call: Work, before: Partial<Work>): void {
  const { id, name, start, content } = call;
  const isNew = before.state !== 'ended' || responseOf(before) === undefined;
  const { prompt, results: all = [] } = owner.unanswered ?? {};
  const results = all.filter((result) => result.id !== id).slice(-MAX_RESULTS);
  const response = responseOf(call);
  if (response !== undefined && (isNew || all.some((result) => result.id === id))) {
    const callId = call.callId ?? (hasOwnId(call) ? id : undefined);
    results.push({ id, callId, name, start, isFile: content?.fileOutput !== undefined, response });
  }
  if (owner.unanswered || results.length > 0) owner.unanswered = { prompt, results };
}

/** JSON Lines that fit the cap. The results share the room, and one that needs less leaves the rest to the others. */
function linesOf(results: ToolResult[], maxChars: number): string {
  const lines = new Map<ToolResult, string>();
  let room = maxChars;
  for (const result of results.toSorted((a, b) => a.response.length - b.response.length)) {
    const share = Math.floor(room / (results.length - lines.size));
    const lineOf = (chars: number): string =>
      JSON.stringify({ id: result.callId, name: result.name, response: cut(result.response, chars) });
    let chars = result.response.length;
    // Escapes make a line longer than its text.
    while (chars > 0 && lineOf(chars).length > share) chars = Math.floor((chars * share) / lineOf(chars).length);
    lines.set(result, lineOf(chars));
    room -= lineOf(chars).length + 1;
  }
  return cut(results.map((result) => lines.get(result)).join('\n'), maxChars);
}

/** Codex records a model call only after the tools that it asked for, so those wait for the next. */
export function takeInput(owner: Work, call: Work, maxChars: number): void {
  // Qwen Code gives a subagent's task in a note, before the subagent exists.
  const { prompt, results } = owner.unanswered ?? { prompt: owner.content?.prompt, results: [] };
  if (prompt === undefined && results.length === 0) return;
  const seen = results.filter(({ start }) => start <= call.start);
  owner.unanswered = { results: results.filter((result) => !seen.includes(result)) };
  const input: Content = prompt === undefined ? {} : { prompt };
  for (const slot of ['toolResults', 'fileResults'] as const) {
    const own = seen.filter(({ isFile }) => isFile === (slot === 'fileResults'));
    if (own.length > 0) input[slot] = linesOf(own, maxChars);
  }
  if (Object.keys(input).length > 0) call.content = { ...input, ...call.content };
}
