// Prompts and tool results as Gemini CLI writes them, and so its fork Qwen Code.
import type { Result } from '../calls.ts';
import type { Attributes } from '../contract.ts';
import { lineCounts } from '../counts.ts';
import { count, object, prose, text } from '../values.ts';

const TRAILER_CHARS = 2000;
/** How they name a command that they began in the background, or that the user moved there. */
const IN_BACKGROUND = [
  /^Background shell started\.\nid: ([\w-]{1,64})/,
  /^Foreground command "[^]{0,2000}?" promoted to background as ([\w-]{1,64})/,
  /^(?:<\w+>\n)?Command (?:is running in|moved to) background\W+PID: (\d{1,10})/,
];

/** The user can change an edit before accepting it, and then the model's counts are not the file's. */
export function editedLines(stat: unknown): Attributes | undefined {
  const { model_added_lines, model_removed_lines, user_added_lines, user_removed_lines } = object(stat);
  if (user_added_lines || user_removed_lines) return undefined;
  return lineCounts(count(model_added_lines), count(model_removed_lines));
}

/** They tell how a command ended only in lines after its output, which `display` holds alone. */
export function resultOf(name: string, output: unknown, display?: unknown): Result {
  const all = name === 'run_shell_command' && prose(output);
  if (!all) return { output, lines: editedLines(object(display).diffStat) };
  const shell = IN_BACKGROUND.map((form) => form.exec(all)?.[1]).find(Boolean);
  if (shell) return { output, shell };
  const shown = text(display) ?? '';
  const start = all.indexOf(`Output: ${shown}`);
  const trailer = all.slice(start < 0 ? 0 : start + `Output: ${shown}`.length).slice(-TRAILER_CHARS);
  const code = [...trailer.matchAll(/^Exit Code: (-?\d{1,10})$/gm)].at(-1)?.[1];
  const cancelled = /^(?:<\w+>\n)?Command (was cancelled by user|was automatically cancelled|timed out)/.exec(all)?.[1];
  const killed = !code && /^Signal: [1-9A-Z]/m.test(trailer) ? 'error' : undefined;
  return {
    output,
    exitCode: code && !cancelled ? Number(code) : undefined,
    errorType: cancelled ? (cancelled.endsWith('user') ? 'interrupted' : 'timeout') : killed,
  };
}

/** They append the files that a prompt names with @. */
export function typedPrompt(prompt: unknown): string | undefined {
  return prose(prompt)?.split(/\n?--- Content from referenced/, 1)[0];
}
