import type { Command } from '../ui/command.ts';
import { parseTime } from '../view/filter.ts';
import { runImport } from './run.ts';

export const importCommand: Command = {
  usage: '[APP...]',
  summary: 'Fill the local store from the transcripts of past sessions. Nothing is sent',
  flags: {
    since: { value: 'WHEN', help: 'Only sessions active since a date (2026-03-01), today, or a time ago (12h, 7d)' },
  },
  async run(named, flags) {
    const since = flags.since === undefined ? 0 : parseTime(String(flags.since), 'since');
    const apps = named.map((name) => name.toLowerCase());
    await runImport(apps, since);
    return 0;
  },
};
