// A span's captured content, as plain text and as the calls, results and passages in it.
import { isObject, text, unwrap } from '../../adapters/values.ts';
import { cut } from '../privacy/content.ts';
import type { Batch, Span } from '../trace/span.ts';

interface RequestedCall {
  id?: string;
  name: string;
  /** As text, if it was cut. */
  input?: unknown;
}

interface ToolResult {
  id?: string;
  name?: string;
  response: string;
}

/** How each call begins in the `toolCalls` slot. */
const CALL_HEAD = /[[,]\{(?:"id":"([^"]*)",)?"name":"([^"]+)"(?:,"input":)?/g;
const JSON_STRING = /"([^"\\]*(?:\\.[^"\\]*)*)"?/g;

function join({ options }: Batch, ...parts: (string | undefined)[]): string | undefined {
  return cut(parts.filter(Boolean).join('\n\n'), options.maxChars) || undefined;
}

export function inputOf(span: Span, batch: Batch): string | undefined {
  const { summary, prompt, toolInput, fileInput } = span.content ?? {};
  const results = resultsOf(span).map(({ name, response }) => (name ? `${name}: ${response}` : response));
  return join(batch, summary, ...results, prompt, toolInput, fileInput);
}

export function outputOf({ content = {} }: Span, batch: Batch): string | undefined {
  return join(batch, content.response ?? content.thinking, content.toolCalls, content.toolOutput, content.fileOutput);
}

/** Thinking that is not the span's output already. */
export function thinkingOf({ content = {} }: Span): string | undefined {
  return content.response && content.thinking;
}

export function errorTextOf({ content = {} }: Span): string | undefined {
  return content.toolError ?? content.error;
}

/** What a model wrote beside its thinking and its calls. */
export function replyOf(span: Span, batch: Batch): string | undefined {
  const toolCalls = callsOf(span).length > 0 ? undefined : span.content?.toolCalls;
  return outputOf({ ...span, content: { ...span.content, thinking: undefined, toolCalls } }, batch);
}

/** The cap or a redaction can leave a list that is no longer JSON. Each call still begins in the same way. */
function callsInBrokenList(line: string): RequestedCall[] {
  const heads = [...line.matchAll(CALL_HEAD)];
  return heads.map(({ 0: head, 1: id, 2: name = '', index }, position) => {
    const input = line.slice(index + head.length, heads[position + 1]?.index).replace(/\}\]?$/, '');
    return { id, name, input: unwrap(input) || undefined };
  });
}

/** The tool calls that a model asked for. A reply that came in several rows has a list on each line. */
export function callsOf({ content = {} }: Span): RequestedCall[] {
  return (content.toolCalls?.split('\n') ?? []).flatMap((line) => {
    const calls = unwrap(line);
    if (!Array.isArray(calls)) return callsInBrokenList(line);
    return calls.filter(isObject).flatMap(({ id, name, input, arguments: given }) => {
      return typeof name === 'string' ? { id: text(id), name, input: input ?? given } : [];
    });
  });
}

/** The tool results that were new to a model call. */
export function resultsOf({ content = {} }: Span): ToolResult[] {
  return [content.toolResults, content.fileResults]
    .flatMap((lines) => lines?.split('\n') ?? [])
    .map((line) => {
      const result = unwrap(line);
      return isObject(result)
        ? { id: text(result.id), name: text(result.name), response: text(result.response) ?? '' }
        : { response: line };
    });
}

/** The passages that a retrieval found. Of a list that was cut, those before the cut. */
export function contextsOf({ content: { toolOutput } = {} }: Span): string[] | undefined {
  if (!toolOutput) return undefined;
  const found = unwrap(toolOutput);
  if (Array.isArray(found)) return found.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
  if (!toolOutput.startsWith('["')) return [toolOutput];
  return [...toolOutput.matchAll(JSON_STRING)].map(([, inner = '']) => {
    const passage = unwrap(`"${inner}"`);
    return passage === `"${inner}"` ? inner : String(passage);
  });
}
