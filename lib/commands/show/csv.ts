// Rows of `show` for a spreadsheet.
import { printable } from '../ui/terminal.ts';
import { time } from '../view/format.ts';
import { isOfTools, type Grouping, type Row } from '../view/groups.ts';

const FIGURES = [
  'turns',
  'failedTurns',
  'tools',
  'failedTools',
  'subagents',
  'modelCalls',
  'callsWithoutPrice',
  'inputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'outputTokens',
  'costUsd',
  'estimatedUsd',
  'lostCaches',
  'lostCacheUsd',
  'retries',
  'resultChars',
  'linesAdded',
  'linesRemoved',
  'modelMs',
  'toolMs',
  'approvalMs',
  'unattributedMs',
] as const;

/** Also after a semicolon, at which a spreadsheet in many countries starts a new cell, quotes or not. */
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])/g;

function cellOf(value: string | number | undefined): string {
  if (typeof value !== 'string') return value === undefined ? '' : String(Number(value.toFixed(6)));
  const text = printable(value).replace(FORMULA_START, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function namingKeys(by: Grouping | undefined): (keyof Row)[] {
  if (!by) return ['app', 'id', 'repo', 'branch', 'title', 'start', 'end'];
  return by === 'branch' ? ['name', 'repo', 'sessions'] : ['name', 'sessions'];
}

/** The headings are the keys of `--json`. An unknown figure is an empty cell. */
export function csvLines(rows: Row[], by: Grouping | undefined): string[] {
  const timings = isOfTools(by) ? (['medianMs', 'p95Ms'] as const) : [];
  const keys = [...namingKeys(by), ...FIGURES, ...timings];
  const valueOf = (row: Row, key: keyof Row): string | number | undefined =>
    key === 'start' || key === 'end' ? time(Number(row[key])) : row[key];
  return [keys.join(), ...rows.map((row) => keys.map((key) => cellOf(valueOf(row, key))).join())];
}
