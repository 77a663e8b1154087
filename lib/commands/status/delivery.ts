// Whether each destination takes our spans, and what is waiting for it.
import { texts } from '../../../adapters/values.ts';
import type { Settings } from '../../settings/settings.ts';
import { openState, readHookProblem, routeFolders, stateRoot } from '../../state/folders.ts';
import { publicAddress } from '../../state/health.ts';
import { isSameKind, type Route } from '../../state/routes.ts';
import { foldersOf, summarise, summariseFolder, type RouteSummary } from '../../state/summary.ts';
import { assertOurs } from '../../system/log.ts';
import { attempt, errorMessage, fs, sleep } from '../../system/node.ts';
import { checkRoute } from '../check-route.ts';
import { plural } from '../view/format.ts';
import { timeOf, type Findings } from './findings.ts';

export interface RouteStatus extends RouteSummary {
  destination: string;
  /** Absent if it was not checked. */
  connected?: boolean;
}

const SENDER_START_MS = 1000;

/** What has gone wrong with real spans, which a check that sends none cannot see. */
function queueProblem(summary: RouteSummary): string | undefined {
  const { refused, dropped, failure, lastError, delivered, stalled } = summary;
  if (failure) return `delivery failed (${failure.message}). Run flush to retry now.`;
  if (stalled)
    return 'work is waiting, but its sender was stopped. Run flush. If it recurs, set FI_HOOK_SYNC=1 and run install.';
  const isLatest = lastError && lastError.at >= (delivered[0]?.at ?? 0);
  if (dropped > 0 && refused === 0 && isLatest)
    return `${lastError.message}. See the backend's log, then send a prompt.`;
  return undefined;
}

async function checkOne(route: Route, settings: Settings, { problems, notes }: Findings): Promise<RouteStatus> {
  const { name } = route.destination;
  if (summarise(route).stalled) await sleep(SENDER_START_MS);
  const summary = summarise(route);
  const { refused, lastError, delivered } = summary;
  const answer = settings.disabledBy || route.dryRun ? undefined : await checkRoute(route, settings);
  const check = answer?.inconclusive && delivered.length > 0 ? undefined : answer;
  const remedy = Object.entries(check?.remedy ?? {}).map(([setting, value]) => ` Try ${setting}=${value}.`);
  const problem = check?.problem ? check.problem + remedy.join('') : queueProblem(summary);
  if (problem) problems.push(`${name}: ${problem}`);
  if (refused > 0) {
    problems.push(
      `${name} refused ${plural(refused, 'span')} (${lastError?.message}). They are offered again from time to time, and by flush.`,
    );
  }
  const { overruled = [] } = route.target;
  if (overruled.length > 0)
    notes.push(`The policy's headers overrule ${overruled.join(' and ')} in ${settings.envFile}.`);
  const endpoint = publicAddress(route.target.endpoint);
  return { ...summary, destination: name, endpoint, connected: check && !check.problem };
}

/** The routes that other settings have left in the state folder. */
export function otherRoutes(routes: Route[], settings: Settings): RouteSummary[] {
  const own = routes.flatMap(foldersOf);
  return routeFolders(settings)
    .filter((folder) => !own.includes(folder))
    .map(summariseFolder);
}

/** What waits under other settings counts only if nobody is delivering it. */
export function whyStranded({ id, endpoint = id, queued, events, stalled, failure }: RouteSummary): string[] {
  if (!stalled && !(failure && queued > 0)) return [];
  const waiting = texts(queued > 0 && plural(queued, 'span'), events > 0 && plural(events, 'event')).join(' and ');
  return [
    `${endpoint}: ${waiting} queued under other settings, for another endpoint or account. ` +
      'Run flush with those settings, or send them to the current account with flush --adopt.',
  ];
}

function checkOwnFiles({ options }: Settings, { problems }: Findings): void {
  for (const [name, file] of Object.entries({
    FI_HOOK_DUMP_FILE: options.dumpFile,
    FI_HOOK_LOG_FILE: options.logFile,
  })) {
    const error = file && attempt(() => assertOurs(file));
    if (error) problems.push(`${name}: ${errorMessage(error)}. Name a new file.`);
  }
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
  for (const other of others) {
    const canAdopt = routes.some((route) => isSameKind(route, other.id));
    found[canAdopt ? 'problems' : 'notes'].push(...whyStranded(other));
    if (other.dropped > 0)
      found.notes.push(`${other.endpoint ?? other.id}: ${other.dropped} dropped under other settings.`);
  }
  checkOwnFiles(settings, found);
  const refusal = readHookProblem(settings);
  if (refusal) found.notes.push(`The last hook that failed, at ${timeOf(refusal.at)}: ${refusal.message}`);
  return [await Promise.all(routes.map((route) => checkOne(route, settings, found))), others];
}
