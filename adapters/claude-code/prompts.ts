// Claude Code gives the model much besides prompts in the user's name. This tells them apart by their text.
import type { Event } from '../contract.ts';
import { list, object, prose, text, word } from '../values.ts';

export const INTERRUPT = '[Request interrupted by user';
export const STOP_REFUSED = 'Stop hook feedback:';
/** The rows of a command that Claude Code runs itself. */
export const LOCAL_COMMAND = /^<(command-name|local-command|bash-)/;

const FROM_AGENT = /^(?:[^\n<]{0,80}:\n)?(<(?:task-notification|teammate-message))[ >]/;
const ATTACHED = /^<(ide_\w+|system-reminder)>/;
const TYPED_SKILL =
  /^<command-message>[^<]*<\/command-message>\s*<command-name>\/?([^<]*)<\/command-name>\s*(?:<command-args>(.*)<\/command-args>)?/s;

/** A message's text, less the blocks that an editor adds, which can hold a file's. */
export function saidIn(content: unknown): string {
  const own = list(content).filter((block) => !ATTACHED.test(text(object(block).text) ?? ''));
  return text(content) ?? prose(own) ?? '';
}

/** A background task's notice and a teammate's message hold a model's reply, which is no prompt, so only the tag stays. */
export function promptOf(said: string): Pick<Event, 'automatic' | 'skill' | 'content'> {
  const tag = FROM_AGENT.exec(said)?.[1];
  if (tag) return { automatic: true, content: { prompt: `${tag}>` } };
  const [, skill, args = ''] = TYPED_SKILL.exec(said) ?? [];
  return { skill: word(skill), content: { prompt: skill ? `/${skill} ${args}`.trim() : said } };
}

/** What the notices in a message say of background tasks, in the shape of the TaskOutput tool's result. */
export function noticesIn(said: string): { task_id?: string; status?: string; exitCode?: number }[] {
  if (!FROM_AGENT.test(said)) return [];
  return said.split('</task-notification>').map((notice) => {
    const code = /exit code (-?\d{1,10})\)?<\/summary>/.exec(notice)?.[1];
    return {
      task_id: /<task-id>(\w+)</.exec(notice)?.[1],
      status: /<status>(\w+)</.exec(notice)?.[1],
      exitCode: code ? Number(code) : undefined,
    };
  });
}
