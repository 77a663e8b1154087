// From a session's spans to the few facts that `show` and `report` filter and add up.
import { text, texts } from '../../adapters/values.ts';
import { cut } from '../privacy/content.ts';
import { scopeOf } from './read.ts';
import { extentOf, lengthOf, stretchesOf } from './time.ts';
import { add, entryOf, SLICE_MS, type Fact, type Labels, type Summary } from './totals.ts';
import type { WorkRow } from './work.ts';

const TITLE_CHARS = 200;
const SEARCHED_CHARS = 2000;

function titleOf(rows: WorkRow[]): string | undefined {
  const titleIn = ({ span }: WorkRow): string | undefined => text(span.attributes['coding_agent.session.title']);
  const promptIn = ({ span, own }: WorkRow): string | undefined =>
    own.turns ? text(span.attributes['input.value']) : undefined;
  const named = rows.filter(titleIn).sort((a, b) => b.span.end - a.span.end);
  const [title] = texts(...named.slice(0, 1).map(titleIn), rows.map(promptIn).find(Boolean));
  return title && cut(title.trim().replace(/\s+/g, ' '), TITLE_CHARS);
}

/** The session's prompts, its subagents' tasks and its errors, where they were captured. */
export function searchTextOf(rows: WorkRow[]): string {
  const found = rows.flatMap(({ span: { attributes, failed }, own }) =>
    texts(
      (own.turns || own.subagents) && attributes['input.value'],
      attributes['exception.message'],
      // Claude Code's Edit and MCP tools give their error as their result.
      failed && attributes['output.value'],
      attributes['error.type'],
    ),
  );
  return [...new Set(found.map((words) => cut(words, SEARCHED_CHARS)))].join('\n');
}

/** No fact has work from both sides of a time in `cuts`. */
export function summaryOf(session: Pick<Summary, 'app' | 'id'>, rows: WorkRow[], cuts: number[] = []): Summary {
  const spans = rows.map(({ span }) => span);
  const { start, end } = extentOf(spans);
  const repo = rows.findLast(({ labels }) => labels.repo)?.labels.repo;
  const branch = rows.findLast(({ labels }) => labels.branch)?.labels.branch;
  const facts = new Map<string, Fact>();
  const factOf = (labels: Labels, at: number): Fact => {
    const { model, tool, mcp, skill, subagent, failed } = labels;
    const place = {
      repo: labels.repo === repo ? undefined : labels.repo,
      branch: labels.branch === branch ? undefined : labels.branch,
    };
    const slice = Math.floor(at / SLICE_MS) + cuts.filter((time) => at >= time).length;
    const key = [slice, place.repo, place.branch, model, tool, mcp, skill, subagent, failed].join('\x1f');
    const fact = entryOf(facts, key, () => ({ ...labels, ...place, at, totals: {} }));
    fact.at = Math.max(fact.at, at);
    return fact;
  };

  for (const { span, labels, own } of rows) {
    if (scopeOf(span) === 'session' && rows.length > 1) continue;
    const fact = factOf(labels, Math.floor(span.end));
    add(fact.totals, own);
    const ms = own.tools && !own.unfinished ? lengthOf(span) : undefined;
    if (ms !== undefined) (fact.durations ??= []).push(Math.round(ms));
    if (own.resultChars) fact.largestResultChars = Math.max(fact.largestResultChars ?? 0, own.resultChars);
  }
  const labelsOf = new Map(rows.map(({ span, labels }) => [span, labels]));
  for (const { use, ms, end: at, span } of stretchesOf(spans)) {
    const labels = (span ? labelsOf.get(span) : rows[1]?.labels) ?? {};
    const isPause = use === 'betweenTurnsMs' || use === 'awayMs';
    const { totals } = factOf(isPause ? { repo: labels.repo, branch: labels.branch, model: labels.model } : labels, at);
    totals[use] = (totals[use] ?? 0) + ms;
  }
  return {
    app: session.app,
    id: session.id,
    repo,
    branch,
    title: titleOf(rows),
    start,
    end,
    facts: [...facts.values()],
  };
}
