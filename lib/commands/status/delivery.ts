// Whether each destination takes our spans, and what is waiting for it.
import { routeFolders } from '../../sender/sweep.ts';
import type { Settings } from '../../settings/settings.ts';
import { openState, readHookProblem, stateRoot } from '../../state/folders.ts';
import { publicAddress } from '../../state/health.ts';
import type { Route } from '../../state/routes.ts';
import { summarise, type RouteSummary } from '../../state/summary.ts';
import { errorMessage, fs, sleep } from '../../system/node.ts';
import { checkRoute } from '../check-route.ts';
import { plural } from '../ui/terminal.ts';
import { timeOf, type Findings } from './findings.ts';

export interface RouteStatus extends RouteSummary {
  destination: string;
  /** Absent if it was not checked. */
  connected?: boolean;
}

const SENDER_START_MS = 1000;
const isStalled = ({ events, queued, senderPid }: RouteSummary): boolean => events + queued > 0 && !senderPid;

/** What has gone wrong with real spans, which a check that sends none cannot see. */
function queueProblem(summary: RouteSummary): string | undefined {
  const { queued, refused, dropped, failure, lastError, delivered } = summary;
  if (failure && queued > 0) return `delivery failed (${failure.message}). Run flush to retry now.`;
  if (isStalled(summary))
    return 'work is waiting, but its sender was stopped. Run flush. If it recurs, set FI_HOOK_SYNC=1.';
  const isLatest = lastError && lastError.at >= (delivered[0]?.at ?? 0);
  if (dropped > 0 && refused === 0 && isLatest)
    return `${lastError.message}. See the backend's log, then send a prompt.`;
  return undefined;
}

async function checkOne(route: Route, settings: Settings, { problems }: Findings): Promise<RouteStatus> {
  const { name } = route.destination;
  if (isStalled(summarise(route.folder))) await sleep(SENDER_START_MS);
  const summary = summarise(route.folder);
  const { refused, lastError, delivered } = summary;
  const answer = settings.disabledBy || route.dryRun ? undefined : await checkRoute(route, settings);
  const check = answer?.inconclusive && delivered.length > 0 ? undefined : answer;
  const remedy = Object.entries(check?.remedy ?? {}).map(([setting, value]) => ` Try ${setting}=${value}.`);
  const problem = check?.problem ? check.problem + remedy.join('') : queueProblem(summary);
  if (problem) problems.push(`${name}: ${problem}`);
  if (refused > 0) {
    problems.push(`${name} refused ${plural(refused, 'span')} (${lastError?.message}). Run flush to offer them again.`);
  }
  const endpoint = publicAddress(route.target.endpoint);
  return { ...summary, destination: name, endpoint, connected: check && !check.problem };
}

/** The routes that other settings have left in the state folder. */
export function otherRoutes(routes: Route[], settings: Settings): RouteSummary[] {
  return routeFolders(settings)
    .map(summarise)
    .filter(({ id }) => !routes.some((route) => route.id === id));
}

/** Gives the routes in use, and the others. */
export async function checkDelivery(
  routes: Route[],
  settings: Settings,
  found: Findings,
): Promise<[RouteStatus[], RouteSummary[]]> {
  try {
    if (routes.length > 0) {
      openState(settings);
      fs.accessSync(stateRoot(settings), fs.constants.W_OK);
    }
  } catch (error) {
    found.problems.push(`Hooks cannot store events (${errorMessage(error)}). Correct that, or set FI_HOOK_STATE_DIR.`);
    return [[], []];
  }
  const others = otherRoutes(routes, settings);
  for (const { id, endpoint = id, queued } of others.filter(({ queued }) => queued > 0)) {
    found.notes.push(`${endpoint}: ${plural(queued, 'span')} queued under other settings. See flush --adopt.`);
  }
  const refusal = readHookProblem(settings);
  if (refusal) found.notes.push(`The last hook that failed, at ${timeOf(refusal.at)}: ${refusal.message}`);
  return [await Promise.all(routes.map((route) => checkOne(route, settings, found))), others];
}
