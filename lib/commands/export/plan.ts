// Which stored work an export sends, and why the rest stays.
import type { Settings } from '../../settings/settings.ts';
import type { Route } from '../../state/routes.ts';
import { alreadySent } from '../../state/sent.ts';
import { openWorkIn } from '../../state/sessions.ts';
import { scopeOf } from '../../store/read.ts';
import { extentOf } from '../../store/time.ts';
import type { Summary } from '../../store/totals.ts';
import { OPEN } from '../../store/tree.ts';
import type { WorkRow } from '../../store/work.ts';
import { IDLE_MS } from '../../trace/session.ts';
import type { Flags } from '../ui/command.ts';
import { matcherOf } from '../view/filter.ts';
import type { Selection } from '../view/selection.ts';
import { sessionRules, type Reason } from './rules.ts';
import type { ExportedSession, Tree } from './spans.ts';

export type LeftOut = Partial<Record<Reason, number>>;

export interface Plan extends ExportedSession {
  /** Those with something to send. */
  trees: Tree[];
  /** Nothing of the session is held back, other than what the destination has. */
  isWhole: boolean;
  leftOut: LeftOut;
}

/** The rows of each turn, and of each piece of work that is in no turn. */
function splitIntoTrees(rows: WorkRow[]): [WorkRow, ...WorkRow[]][] {
  const trees: [WorkRow, ...WorkRow[]][] = [];
  let topDepth = 0;
  for (const row of rows) {
    if (row.depth === 0) topDepth = scopeOf(row.span) === 'session' ? 1 : 0;
    if (row.depth === topDepth) trees.push([row]);
    else if (row.depth > topDepth) trees.at(-1)?.push(row);
  }
  return trees;
}

/** `drainedAt` is a time before which the route has taken in every hook. Later work may be on its way there. */
export function planner(
  { filter, all, workOf }: Selection,
  route: Route,
  settings: Settings,
  flags: Flags,
  drainedAt: number,
): (summary: Summary) => Plan {
  const matches = matcherOf(filter, all);
  const live = new Set(openWorkIn(route.workFolder).flatMap(({ spans }) => spans.map(({ spanId }) => spanId)));
  const sentOf = alreadySent(route);
  const rulesFor = sessionRules(route, settings, flags);

  return (summary) => {
    const { app, id } = summary;
    const rows = workOf(summary);
    const root = rows.find(({ span }) => scopeOf(span) === 'session');
    const { target, keepsAll, keepsImported } = rulesFor(rows.map(({ span }) => span));
    const plan: Plan = { app, id, root, target, trees: [], isWhole: true, leftOut: {} };
    const isSent = sentOf(app, id);
    for (const tree of splitIntoTrees(rows)) {
      const [{ span: top }] = tree;
      const { end } = extentOf(tree.map(({ span }) => span));
      const mayGoOn = drainedAt - end < IDLE_MS && tree.some(({ span }) => span.attributes[OPEN]);
      const isRunning = mayGoOn || live.has(top.spanId) || (end > drainedAt && end <= Date.now());
      const isChosen = tree.some(({ span, labels }) => matches(summary, labels, span.end));
      const [allowed, missing]: [WorkRow[], WorkRow[]] = [[], []];
      for (const row of isChosen ? tree.filter(({ span }) => !span.attributes[OPEN]) : []) {
        const asImported = row.span.resource['coding_agent.imported'] ? keepsImported : undefined;
        const kept = keepsAll ?? asImported ?? (isRunning ? 'running' : undefined);
        const reason = isSent(row.span) ? 'sent' : kept;
        if (!kept) allowed.push(row);
        if (reason) plan.leftOut[reason] = (plan.leftOut[reason] ?? 0) + 1;
        else missing.push(row);
      }
      plan.isWhole &&= allowed.length === tree.length;
      if (missing.length > 0) plan.trees.push({ top, allowed, missing });
    }
    return plan;
  };
}
