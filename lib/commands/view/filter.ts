// One selection of work, which every total, group and finding follows. The page bundles this file.
import type { Labels, Summary } from '../../store/totals.ts';

/** Each label, and what stands for it on work that has none. */
export const LABELS = {
  app: '(unknown)',
  repo: '(unknown)',
  branch: '(unknown)',
  model: '(unknown)',
  tool: '(none)',
  mcp: '(none)',
  skill: '(none)',
  subagent: '(main agent)',
};

export type Label = keyof typeof LABELS;

/** A label's value is one name, or a comma list. */
export interface Filter extends Partial<Record<Label, string>> {
  /** Epoch milliseconds. Work counts if it ended at or after `since`, and before `until`. */
  since?: number;
  until?: number;
  failed?: boolean;
  /** Words, all of which a session must have. */
  search?: string;
}

const MINUTES: Record<string, number> = { M: 1, H: 60, D: 24 * 60, W: 7 * 24 * 60 };

export function nameOf(label: Label, summary: Summary, labels: Labels): string {
  if (label === 'app') return summary.app;
  return labels[label] ?? (label === 'repo' || label === 'branch' ? summary[label] : undefined) ?? LABELS[label];
}

/** Epoch milliseconds. A date with no zone is local, and as `until` it takes in its whole day. */
export function parseTime(value: string, bound: 'since' | 'until'): number {
  const when = value.trim().toUpperCase();
  const dayHours = bound === 'until' ? 24 : 0;
  if (when === 'TODAY') return new Date().setHours(dayHours, 0, 0, 0);
  const [, amount, unit = ''] = /^(\d+) ?([MHDW])$/.exec(when) ?? [];
  if (amount) return Math.max(Date.now() - Number(amount) * Number(MINUTES[unit]) * 60_000, 0);
  const [, day = '', clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(when) ?? [];
  const time = clock ? Date.parse(`${day}T${clock}`) : new Date(`${day}T12:00`).setHours(dayHours);
  // Date.parse takes 30 February for a day in March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return time;
  throw new Error(`--${bound} must be a date such as 2026-03-01, today, or a time ago such as 90m, 12h, 7d or 4w`);
}

/** From the command line's options, or the same names in the page's address. Throws if a time is not understood. */
export function parseFilter(options: Record<string, string | boolean | undefined>): Filter {
  const filter: Filter = options.failed ? { failed: true } : {};
  for (const name of [...(Object.keys(LABELS) as Label[]), 'search'] as const) {
    if (options[name]) filter[name] = String(options[name]);
  }
  for (const bound of ['since', 'until'] as const) {
    if (options[bound] !== undefined) filter[bound] = parseTime(String(options[bound]), bound);
  }
  if (Number(filter.since) >= Number(filter.until)) throw new Error('--until must be later than --since');
  return filter;
}

export function namesOf(label: Label, summaries: Summary[]): Set<string> {
  const names = new Set<string>();
  for (const summary of summaries) for (const fact of summary.facts) names.add(nameOf(label, summary, fact));
  return names;
}

/** Letter case counts only where it tells two names apart, as with one agent's `Read` and another's `read`. */
function namesMeant(value: string, known: Set<string>): Set<string> {
  const asked = known.has(value) ? [value] : value.split(',').map((name) => name.trim());
  const alike = (name: string): string[] => [...known].filter((other) => other.toLowerCase() === name.toLowerCase());
  return new Set(asked.flatMap((name) => (known.has(name) ? name : alike(name))));
}

/** Tests a fact or a span against all of the filter but its search. */
export function matcherOf(filter: Filter, all: Summary[]): (summary: Summary, work: Labels, end: number) => boolean {
  const { since = 0, until = Infinity, failed } = filter;
  const wanted = (Object.keys(LABELS) as Label[]).flatMap((label) => {
    const value = filter[label];
    return value ? { label, names: namesMeant(value, namesOf(label, all)) } : [];
  });
  return (summary, work, end) =>
    end >= since &&
    end < until &&
    (!failed || work.failed === true) &&
    wanted.every(({ label, names }) => names.has(nameOf(label, summary, work)));
}

export const wordsOf = (search = ''): string[] => search.toLowerCase().match(/\S+/g) ?? [];

function hasWords(summary: Summary, words: string[]): boolean {
  const { app, id, repo, branch, title, text, facts } = summary;
  const names = new Set(
    facts.flatMap((fact) => [fact.repo, fact.branch, fact.model, fact.tool, fact.skill, fact.subagent]),
  );
  const searched = [app, id, repo, branch, title, ...names, text].join('\n').toLowerCase();
  return words.every((word) => searched.includes(word));
}

/** The sessions with any matching work, each with only that work. */
export function applyFilter(all: Summary[], filter: Filter): Summary[] {
  if (Object.keys(filter).length === 0) return all;
  const matches = matcherOf(filter, all);
  const words = wordsOf(filter.search);
  return all.flatMap((summary) => {
    const facts = summary.facts.filter((fact) => matches(summary, fact, fact.at));
    return facts.length > 0 && (words.length === 0 || hasWords(summary, words)) ? { ...summary, facts } : [];
  });
}
