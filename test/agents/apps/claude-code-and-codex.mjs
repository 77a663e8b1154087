// The scenarios that Claude Code and Codex share, each with its own tools.
import { httpError, say, turn } from '../steps.mjs';

export function twoTurns({ use, shell }) {
  return [
    turn('Print the word one.', [use(shell('echo one')), say('Printed one.')]),
    turn('Now print the word two.', [use(shell('echo two')), say('Printed two.')]),
  ];
}

export function sharedScenarios({ use, shell }) {
  const [first, second] = twoTurns({ use, shell });
  const serverError = turn('Hit a server error.', [use(shell('echo before')), httpError(500)], { outcome: 'error' });
  const slow = use(shell('touch started; timeout 60 tail -f /dev/null', 'interrupted'));
  const interrupt = { actions: [{ file: 'started' }, { key: 'Escape' }], outcome: 'interrupted' };
  return {
    resume: { turns: [first, second] },
    'multi-turn': { interactive: true, turns: [first, second, turn('/clear'), turn('Say hi.', [say('Hi.')])] },
    'api-error': { turns: [serverError] },
    'api-error-interactive': { interactive: true, turns: [serverError, second] },
    'rate-limit': { turns: [turn('Hit a rate limit.', [httpError(429)], { outcome: 'error' })] },
    interrupt: { interactive: true, turns: [turn('Run something slow.', [slow], interrupt), second] },
  };
}

export const GREETING_SKILL = '---\nname: greet\ndescription: Greets the user\n---\nGreet the user warmly.\n';

/** A hooks file's content that has the recorder take these events. */
export function recordingHooks(events, commandFor) {
  const entry = (event) => [event, [{ hooks: [{ type: 'command', command: commandFor(event) }] }]];
  return { hooks: Object.fromEntries(events.map(entry)) };
}
