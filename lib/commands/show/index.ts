import { loadSettings } from '../../settings/settings.ts';
import type { Command, Flags } from '../ui/command.ts';
import { print, printJson, say, warn } from '../ui/terminal.ts';
import { LABELS } from '../view/filter.ts';
import { findingsOf, unpricedModels } from '../view/findings.ts';
import { count } from '../view/format.ts';
import { groupBy, PERIODS, rowOf, sortRows, SORTS, totalOf } from '../view/groups.ts';
import { select, SELECTION_FLAGS } from '../view/selection.ts';
import { csvLines } from './csv.ts';
import { follow } from './follow.ts';
import { footer, groupTable, sessionLines, sessionTable } from './text.ts';

const LISTED = 20;
const GROUPINGS = { ...LABELS, ...PERIODS };

function choiceOf<Choices extends object>(flags: Flags, name: string, choices: Choices): keyof Choices | undefined {
  const value = flags[name]?.toString().toLowerCase();
  if (value === undefined || Object.hasOwn(choices, value)) return value as keyof Choices | undefined;
  throw new Error(`--${name} must be one of ${Object.keys(choices).join(', ')}`);
}

export const show: Command = {
  usage: '[SESSION]',
  summary: "List stored sessions and their cost, or print one's waterfall (the start of its id, or last)",
  flags: {
    by: { value: 'KEY', help: `Add up by ${Object.keys(GROUPINGS).join(', ')}` },
    sort: { value: 'KEY', help: `Put the largest first, by ${Object.keys(SORTS).join(', ')}` },
    ...SELECTION_FLAGS,
    all: { help: `List every session, not only ${LISTED}` },
    attributes: { help: "Print waterfalls with each span's attributes and captured content" },
    follow: { help: 'Draw the running session as it goes' },
    json: { help: 'Print JSON' },
    csv: { help: 'Print CSV, with a row for each session or group' },
  },
  run(named, flags) {
    if (flags.follow) return follow(named, flags, loadSettings());
    const by = choiceOf(flags, 'by', GROUPINGS);
    const sort = choiceOf(flags, 'sort', SORTS);
    if (flags.json && flags.csv) throw new Error('give --json or --csv, not both');
    const { sessions, all, problems, caveats, whyEmpty, workOf } = select(named, flags, loadSettings());
    problems.forEach(warn);
    const [first] = sessions;
    if (named.length > 0 && !first) throw new Error(whyEmpty);
    const order = sort ? [sort] : [];
    const groups = by && sortRows(groupBy(sessions, by), ...order);
    const limit = flags.all || flags.csv || flags.json ? Infinity : LISTED;
    const rows = by ? [] : sortRows((sort ? sessions : sessions.slice(0, limit)).map(rowOf), ...order).slice(0, limit);

    if (flags.csv) print(csvLines(groups ?? rows, by).join('\n'));
    else if (flags.json) {
      const totals = totalOf(sessions);
      const work = first && named.length > 0 && !by ? workOf(first) : undefined;
      printJson({
        totals,
        sessions: by ? undefined : rows,
        groups,
        spans: work?.map(({ span, total }) => ({ ...span, totals: total })),
        findings: findingsOf(sessions, totals),
        unpricedModels: unpricedModels(sessions),
        problems,
      });
    } else if (!first) say(whyEmpty);
    else {
      if (groups) print(groupTable(groups, by).join('\n'));
      else if (named.length > 0 || flags.attributes || (flags.file && sessions.length === 1)) {
        for (const session of sessions) print(sessionLines(session, workOf(session), !!flags.attributes).join('\n'));
      } else {
        print(sessionTable(rows, all).join('\n'));
        if (rows.length < sessions.length) print(`and ${count(sessions.length - rows.length)} more (--all)`);
      }
      print(...footer(sessions, all, caveats));
    }
    return 0;
  },
};
