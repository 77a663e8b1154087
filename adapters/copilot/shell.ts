import { exitCodeIn } from '../calls.ts';
import { text } from '../values.ts';

const TRAILER_CHARS = 400;

/** A command that failed is a success to Copilot CLI. A note after its output says how it ended, or that it runs on. */
export function shellResult(name: string, output: unknown): { shell?: string; exitCode?: number } {
  if (!/^(read_|write_)?(bash|powershell)$/.test(name)) return {};
  const [, note = ''] = /<([^<>]*)>\s*$/.exec(text(output)?.slice(-TRAILER_CHARS) ?? '') ?? [];
  return { shell: /shellId: ([\w-]{1,64})/.exec(note)?.[1], exitCode: exitCodeIn(note, /exit code (-?\d{1,10})$/) };
}
