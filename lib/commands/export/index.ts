// Sends stored sessions to a backend that came later, through its usual queue.
import { destinationNames, findDestination } from '../../destinations/index.ts';
import { loadSettings, type Settings } from '../../settings/settings.ts';
import { openState } from '../../state/folders.ts';
import { Lock } from '../../state/lock.ts';
import { enqueue } from '../../state/outbox.ts';
import { whyNotFor, type Route } from '../../state/routes.ts';
import { summarise } from '../../state/summary.ts';
import type { Summary } from '../../store/totals.ts';
import { path } from '../../system/node.ts';
import { combine, type Batch } from '../../trace/span.ts';
import { deliver, usableRoutes } from '../deliver.ts';
import type { Command, Flags } from '../ui/command.ts';
import { ask, say, showProgress, warn } from '../ui/terminal.ts';
import { namesOf } from '../view/filter.ts';
import { count, plural, time } from '../view/format.ts';
import { FILTER_FLAGS, select } from '../view/selection.ts';
import { planner, type LeftOut, type Plan } from './plan.ts';
import { REASONS } from './rules.ts';
import { rootBatch, treeBatch } from './spans.ts';

/** Queued and delivered at a time, so that the queue never nears its limit. */
const SLICE_SPANS = 2000;

interface Survey {
  sessions: Summary[];
  spans: number;
  /** Of content that any of them may have. */
  kinds: Set<string>;
  leftOut: LeftOut;
}

function routeTo(name: string): { route: Route; settings: Settings } {
  const backends = destinationNames.filter((one) => !findDestination(one)?.staysLocal);
  if (!backends.includes(name)) throw new Error(`--to must be one of ${backends.join(', ')}`);
  const settings = loadSettings({ ...process.env, FI_HOOK_DESTINATION: name });
  const route = usableRoutes(settings).find(({ destination }) => destination.name === name);
  if (!route) throw new Error(`${name} is not among the destinations in ${settings.policy?.file}`);
  return { route, settings };
}

const sendsRoot = ({ root, trees, target }: Plan): boolean => !!root && !!trees[0] && target.scope === 'session';

function survey(sessions: Summary[], planOf: (summary: Summary) => Plan): Survey {
  const found: Survey = { sessions: [], spans: 0, kinds: new Set(), leftOut: {} };
  for (const [index, summary] of sessions.entries()) {
    showProgress(`Reading session ${index + 1} of ${sessions.length}`);
    const plan = planOf(summary);
    if (plan.trees.length > 0) {
      found.sessions.push(summary);
      for (const kind of plan.target.privacy.kinds) found.kinds.add(kind);
    }
    found.spans += plan.trees.reduce((sum, { missing }) => sum + missing.length, Number(sendsRoot(plan)));
    for (const [reason, spans] of Object.entries(plan.leftOut) as [keyof LeftOut, number][]) {
      found.leftOut[reason] = (found.leftOut[reason] ?? 0) + spans;
    }
  }
  showProgress('');
  return found;
}

function surveyLines({ sessions, spans, kinds, leftOut }: Survey, { destination, target }: Route): string[] {
  const reasons = Object.entries(leftOut).map(
    ([reason, amount]) => `Left out: ${plural(amount, 'span')} ${REASONS[reason as keyof LeftOut]}.`,
  );
  if (spans === 0) return [...reasons, `Nothing to send to ${destination.name}.`];
  const host = URL.canParse(target.endpoint) && new URL(target.endpoint).host;
  const days = [sessions[0]?.start, sessions.reduce((last, { end }) => Math.max(last, end), 0)].map((at = 0) =>
    time(at).slice(0, 10),
  );
  return [
    `To send to ${destination.name}${host ? ` at ${host}` : ''}: ${plural(spans, 'span')} of ${plural(sessions.length, 'session')}, ${[...new Set(days)].join(' to ')}.`,
    `Content: ${[...kinds].join(', ') || 'none'}.`,
    `From these repositories: ${[...namesOf('repo', sessions)].sort().join(', ')}.`,
    ...reasons,
  ];
}

function* batchesOf(sessions: Summary[], planOf: (summary: Summary) => Plan): Generator<Batch> {
  for (const summary of sessions) {
    const plan = planOf(summary);
    // First, because a later run sends it only beside other new spans.
    if (plan.root && sendsRoot(plan)) yield rootBatch(plan, plan.root, plan.isWhole);
    for (const tree of plan.trees) yield treeBatch(plan, tree);
  }
}

/** Throws if the queue could not be emptied. Returns what else there is to say, as of spans that were refused. */
async function emptyQueue(route: Route, settings: Settings, { timeout }: Flags): Promise<string[]> {
  const remaining = await deliver([route], settings, { timeout });
  // One line tells of refused spans, which are set aside and hold up nothing.
  if (remaining.length <= Math.min(summarise(route).refused, 1)) return remaining;
  showProgress('');
  throw new Error(`${remaining.join('\n')}\nNothing is lost. Run export again to go on from here.`);
}

async function exportTo(route: Route, settings: Settings, named: string[], flags: Flags): Promise<number> {
  const selection = select(named, flags, settings, { storedOnly: true });
  selection.problems.forEach(warn);
  if (selection.sessions.length === 0) throw new Error(selection.whyEmpty);
  const refusals = selection.sessions.flatMap(({ app }) => whyNotFor(app, route) ?? []);
  for (const refusal of new Set(refusals)) say(`Left out: ${refusal}.`);
  const sessions = selection.sessions.filter(({ app }) => !whyNotFor(app, route)).sort((a, b) => a.start - b.start);

  const drainedAt = Date.now();
  await emptyQueue(route, settings, flags);
  const planOf = planner(selection, route, settings, flags, drainedAt);
  const found = survey(sessions, planOf);
  say(...surveyLines(found, route));
  if (found.spans === 0) return 0;
  const answer = flags.yes ? 'yes' : await ask('Send them? [y/N] ');
  if (answer === undefined) throw new Error('nothing was sent. There is no terminal to ask on, so add --yes.');
  if (!/^y(es)?$/i.test(answer)) throw new Error('nothing was sent.');

  let slice: Batch[] = [];
  let [queued, sent] = [0, 0];
  const sendSlice = (): Promise<string[]> => {
    showProgress(`Sending: ${count(sent)} of ${plural(found.spans, 'span')}`);
    enqueue(route, combine(slice));
    [slice, sent] = [[], queued];
    return emptyQueue(route, settings, flags);
  };
  for (const batch of batchesOf(found.sessions, planOf)) {
    slice.push(batch);
    queued += batch.spans.length;
    if (queued - sent >= SLICE_SPANS) await sendSlice();
  }
  const remaining = await sendSlice();
  showProgress('');
  remaining.forEach(warn);
  if (remaining.length > 0) return 1;
  say(route.dryRun ? `Dry run: ${plural(sent, 'span')} would have been sent.` : `Sent ${plural(sent, 'span')}.`);
  return 0;
}

export const exportCommand: Command = {
  usage: '--to DESTINATION [SESSION]',
  summary: 'Send stored sessions to a backend that does not have them yet',
  flags: {
    to: { value: 'DESTINATION', help: 'The backend. Its keys are read as for live tracing' },
    ...FILTER_FLAGS,
    imported: { help: 'Also send what import stored' },
    'unknown-folders': { help: 'Also send sessions whose folder the store does not know, despite your folder lists' },
    yes: { help: 'Do not ask first' },
    timeout: { value: 'SECONDS', help: `Give up when ${SLICE_SPANS} spans take longer than this` },
  },
  async run(named, flags) {
    const { route, settings } = routeTo(String(flags.to).trim().toLowerCase());
    openState(settings);
    const lock = new Lock(path.join(settings.stateFolder, 'export'));
    if (!(await lock.acquire())) throw new Error('another export is running. Try again when it has ended.');
    try {
      return await exportTo(route, settings, named, flags);
    } finally {
      lock.release();
    }
  },
};
