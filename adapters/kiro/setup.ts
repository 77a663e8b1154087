import type { Environment } from '../contract.ts';
import type { Setup } from '../setup.ts';
import { text } from '../values.ts';

export function setup(env: Environment, home: string): Setup {
  const folder = text(env.KIRO_HOME) ?? `${home}/.kiro`;
  return {
    folder,
    userFile: `${folder}/hooks/hook-to-otlp.json`,
    projectFile: '.kiro/hooks/hook-to-otlp.json',
    hooks: { SessionStart: {}, UserPromptSubmit: {}, PostToolUse: {}, Stop: {}, SessionEnd: {} },
    hooksFor: ({ content }) => ({
      ...(content.some((kind) => kind === 'tool-input' || kind === 'files') && { PreToolUse: {} }),
    }),
    eventKey: 'trigger',
    required: { version: 'v1' },
    entry: (command, _extra, { event }) => ({
      name: `hook-to-otlp ${event}`,
      trigger: event,
      action: { type: 'command', command },
      timeout: 30,
    }),
    shell: 'sh',
    usesCmd: true,
    wasGuarded: true,
  };
}
