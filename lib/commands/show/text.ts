// The tables of `show`, and the lines beneath them.
import { texts } from '../../../adapters/values.ts';
import type { StoredSpan } from '../../store/read.ts';
import type { Summary, Totals } from '../../store/totals.ts';
import type { WorkRow } from '../../store/work.ts';
import { table } from '../ui/columns.ts';
import { paint, printable } from '../ui/terminal.ts';
import { findingsOf, gapsOf } from '../view/findings.ts';
import { cost, count, duration, plural, share, time, timeUses, tokens, UNKNOWN, type Column } from '../view/format.ts';
import { isOfTools, totalOf, type Group, type Grouping, type SessionRow } from '../view/groups.ts';
import { drawWork } from './waterfall.ts';

const SHORT_ID = 8;

const WORK_COLUMNS: Column<Totals>[] = [
  ['Turns', (row) => count(row.turns)],
  ['Tools', (row) => count(row.tools)],
  ['Failed', (row) => count(row.failedTools)],
  ['Input', (row) => tokens(row.inputTokens)],
  ['Cached', (row) => share(row.cacheReadTokens, row.cacheKnownTokens)],
  ['Output', (row) => tokens(row.outputTokens)],
  ['Cost', cost],
];

const TOOL_COLUMNS: Column<Group>[] = [
  ['Calls', (row) => count(row.tools)],
  ['Median', (row) => duration(row.medianMs)],
  ['95th', (row) => duration(row.p95Ms)],
  ['Failed', (row) => count(row.failedTools)],
  ['Rate', (row) => share(row.failedTools, row.tools)],
  ['Characters', (row) => tokens(row.resultChars)],
];

/** Gives the shortest start of an id that `show` would accept. Ids that begin with a time share a long one. */
function shortener(all: Summary[]): (id: string) => string {
  const sorted = [...new Set(all.map(({ id }) => id))].sort();
  const places = new Map(sorted.map((id, index) => [id, index]));
  return (id) => {
    const index = Number(places.get(id));
    let length = SHORT_ID;
    const isShared = (other?: string): boolean | undefined => other?.startsWith(id.slice(0, length));
    while (length < id.length && (isShared(sorted[index - 1]) || isShared(sorted[index + 1]))) length++;
    return id.slice(0, length);
  };
}

export function sessionTable(rows: SessionRow[], all: Summary[]): string[] {
  const shortId = shortener(all);
  const columns: Column<SessionRow>[] = [
    ['Session', ({ id }) => shortId(id)],
    ['App', ({ app }) => app],
    ['Repo', ({ repo }) => repo ?? UNKNOWN],
    ['Start', ({ start }) => time(start)],
    ['Duration', ({ start, end }) => duration(end - start)],
    ...WORK_COLUMNS,
  ];
  return table(rows, columns, 4, ['Title', ({ title }) => title ?? UNKNOWN]);
}

export function groupTable(groups: Group[], by: Grouping): string[] {
  const columns: Column<Group>[] = [
    [by === 'mcp' ? 'MCP server' : by.replace(/./, (first) => first.toUpperCase()), ({ name }) => name],
    ['Repo', ({ repo }) => repo ?? UNKNOWN],
    ['Sessions', ({ sessions }) => count(sessions)],
  ];
  if (!isOfTools(by)) return table(groups, [...columns, ...WORK_COLUMNS], 2);
  const called = groups.filter(({ tools }) => tools);
  return called[0] ? table(called, [...columns, ...TOOL_COLUMNS], 2) : ['No tool was called.'];
}

function attributeLines(pairs: object): string[] {
  return Object.entries(pairs).map(([key, value]) => paint('dim', printable(`      ${key} = ${value}`)));
}

export function headingLines({ app, id, start, repo, branch, title }: Summary): string[] {
  return texts(texts(app, id, time(start), repo, branch).join('  '), title).map((line) =>
    paint('bold', printable(line)),
  );
}

export function sessionLines(summary: Summary, work: WorkRow[], withAttributes: boolean): string[] {
  const shown = new Set<string>();
  const below = ({ attributes, resource }: StoredSpan): string[] => {
    const shared = attributeLines(resource).filter((line) => !shown.has(line) && shown.add(line));
    return [...shared, ...attributeLines(attributes)];
  };
  return [...headingLines(summary), ...drawWork(work, withAttributes ? below : undefined)];
}

export function totalLines(totals: Totals): string[] {
  const { inputTokens, outputTokens, cacheReadTokens, cacheKnownTokens, failedTurns, unfinished } = totals;
  const uses = timeUses(totals).filter(([, ms]) => ms);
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
      (totals.linesAdded || totals.linesRemoved) && `+${count(totals.linesAdded)} -${count(totals.linesRemoved)} lines`,
    ),
    ...line(
      'Tokens',
      inputTokens !== undefined && `${count(inputTokens)} in`,
      cacheKnownTokens && `${share(cacheReadTokens, cacheKnownTokens)} cached`,
      outputTokens !== undefined && `${totals.callsWithPartialOutput ? 'at least ' : ''}${count(outputTokens)} out`,
      totals.costUsd !== undefined && cost(totals),
    ),
    ...line('Time', ...uses.map(([use, ms]) => `${use.toLowerCase()} ${duration(ms)}`)),
  ];
}

/** The totals, what they leave out, and the findings. */
export function footer(sessions: Summary[], all: Summary[], caveats: string[]): string[] {
  const totals = totalOf(sessions);
  const shortId = shortener(all);
  const findings = findingsOf(sessions, totals).map(({ text, session }) => `  ${text} See: show ${shortId(session)}`);
  return [
    ...totalLines(totals),
    ...[...gapsOf(sessions, totals), ...caveats].map((gap) => paint('dim', printable(gap))),
    ...(findings[0] ? ['', paint('bold', 'Findings'), ...findings.map(printable)] : []),
  ];
}
