import { texts } from '../../../adapters/values.ts';
import { loadSettings } from '../../settings/settings.ts';
import type { StoredSpan } from '../../store/read.ts';
import type { Summary, Totals } from '../../store/summary.ts';
import { treeRows } from '../../store/tree.ts';
import { table } from '../ui/columns.ts';
import type { Command, Flags } from '../ui/command.ts';
import { paint, print, printable, printJson, say, warn } from '../ui/terminal.ts';
import { format, type Column } from '../view/format.ts';
import { groupBy, GROUPINGS, rowOf, totalOf, type Group, type Grouping } from '../view/groups.ts';
import { select, SELECTION_FLAGS, type Selection } from '../view/selection.ts';
import { waterfall } from './waterfall.ts';

const RECENT = 20;
const SHORT_ID = 8;
const { columns, count, duration, plural, share } = format;

function footer(totals: Totals, notes: string[]): string[] {
  const { inputTokens, outputTokens, cacheReadTokens, cacheKnownTokens, failedTurns, unfinished } = totals;
  const uses = format.timeUses(totals).filter(([, ms]) => ms);
  const line = (label: string, ...parts: unknown[]): string[] =>
    parts.some(Boolean) ? [paint('bold', label.padEnd(8)) + texts(...parts).join(', ')] : [];
  return [
    '',
    ...line(
      'Total',
      plural(totals.sessions, 'session'),
      plural(totals.turns, 'turn') + (failedTurns ? ` (${count(failedTurns)} failed)` : ''),
      `${plural(totals.tools, 'tool call')} (${count(totals.failedTools)} failed)`,
      unfinished && `${count(unfinished)} unfinished`,
    ),
    ...line(
      'Tokens',
      inputTokens !== undefined && `${count(inputTokens)} in`,
      cacheKnownTokens && `${share(cacheReadTokens, cacheKnownTokens)} cached`,
      outputTokens !== undefined && `${count(outputTokens)} out`,
      totals.costUsd !== undefined && format.cost(totals),
    ),
    ...line('Time', ...uses.map(([use, ms]) => `${use.toLowerCase()} ${duration(ms)}`)),
    ...texts(totals.unattributedMs && format.unattributed, ...format.gaps(totals), ...notes).map((note) =>
      paint('dim', note),
    ),
  ];
}

/** The shortest start of each id that `show` would accept. Ids that begin with a time share a long one. */
function shortIds(ids: string[]): Map<string, string> {
  const sorted = [...new Set(ids)].sort();
  return new Map(
    sorted.map((id, index) => {
      let length = SHORT_ID;
      const isShared = (other?: string): boolean | undefined => other?.startsWith(id.slice(0, length));
      while (length < id.length && (isShared(sorted[index - 1]) || isShared(sorted[index + 1]))) length++;
      return [id, id.slice(0, length)];
    }),
  );
}

function listLines({ summaries, ids, notes }: Selection, flags: Flags): string[] {
  const short = shortIds(ids);
  const rows = (flags.all ? summaries : summaries.slice(0, RECENT)).map(rowOf);
  const lines = table(rows, [['Session', ({ id }) => short.get(id) ?? id], ...columns.session], 3);
  if (rows.length < summaries.length) lines.push(`and ${count(summaries.length - rows.length)} more (--all)`);
  return [...lines, ...footer(totalOf(summaries), notes)];
}

function groupLines(groups: Group[], by: Grouping): string[] {
  const sessions: Column<Group> = ['Sessions', (row) => count(row.sessions)];
  const figures = by === 'tool' ? columns.tool : [sessions, ...(by === 'model' ? [] : columns.work), ...columns.usage];
  return table(groups, [[by.replace(/./, (first) => first.toUpperCase()), ({ name }) => name], ...figures], 1);
}

function attributeLines(pairs: object): string[] {
  return Object.entries(pairs).map(([key, value]) => paint('dim', printable(`      ${key} = ${value}`)));
}

function sessionLines(summary: Summary, spans: StoredSpan[], flags: Flags): string[] {
  const heading = texts(summary.app, summary.id, format.time(summary.start), summary.repo).join('  ');
  const shown = new Set<string>();
  const below = ({ attributes, resource }: StoredSpan): string[] => {
    const shared = attributeLines(resource).filter((line) => !shown.has(line) && shown.add(line));
    return [...shared, ...attributeLines(attributes)];
  };
  return [paint('bold', printable(heading)), ...waterfall(spans, flags.attributes ? below : undefined)];
}

function groupingOf(flags: Flags): Grouping | undefined {
  const by = flags.by?.toString().toLowerCase();
  if (by === undefined || Object.hasOwn(GROUPINGS, by)) return by as Grouping | undefined;
  throw new Error(`--by must be one of ${Object.keys(GROUPINGS).join(', ')}`);
}

export const show: Command = {
  usage: '[SESSION]',
  summary: "List stored sessions, or print one's waterfall (the start of its id, or last)",
  flags: {
    ...SELECTION_FLAGS,
    by: { value: 'KEY', help: `Add up by ${Object.keys(GROUPINGS).join(', ')}` },
    all: { help: `List every session, not only the last ${RECENT}` },
    attributes: { help: "Print waterfalls with each span's attributes and captured content" },
    json: { help: 'Print JSON' },
  },
  run(named, flags) {
    const by = groupingOf(flags);
    const selection = select(named, flags, loadSettings());
    const { summaries, problems, notes, whyEmpty, spansOf } = selection;
    problems.forEach(warn);
    const [first] = summaries;
    if (named.length > 0 && !first) throw new Error(whyEmpty);
    const totals = totalOf(summaries);
    const groups = by && groupBy(summaries, by);
    if (flags.json) {
      const spans = first && named.length > 0 && !by ? treeRows(spansOf(first)).map(({ span }) => span) : undefined;
      printJson({ totals, sessions: by ? undefined : summaries.map(rowOf), groups, spans, problems });
    } else if (!first) say(whyEmpty);
    else if (groups) print([...groupLines(groups, by), ...footer(totals, notes)].join('\n'));
    else if (named.length > 0 || flags.attributes || (flags.file && summaries.length === 1)) {
      for (const summary of summaries) print(sessionLines(summary, spansOf(summary), flags).join('\n'));
      print(...footer(totals, notes));
    } else print(listLines(selection, flags).join('\n'));
    return 0;
  },
};
