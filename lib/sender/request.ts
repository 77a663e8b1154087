// One request to a destination, with its line in the log and its mark on the route's health.
import type { Outcome } from '../delivery/contract.ts';
import { postOtlp } from '../delivery/http.ts';
import { encodeJson } from '../delivery/otlp.ts';
import type { Options } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { noteError, noteLoss, publicAddress, updateHealth } from '../state/health.ts';
import type { Route } from '../state/routes.ts';
import { noteSent } from '../state/sent.ts';
import { appendToDump, log } from '../system/log.ts';
import { attempt, errorCode, errorMessage } from '../system/node.ts';
import type { Batch } from '../trace/span.ts';

const TRACES_REMEMBERED = 20;
/** The one refusal that is sure to be the span's fault. */
export const UNENCODABLE: Outcome = { kind: 'refused', detail: 'error="a span cannot be encoded"' };

async function send(batches: Batch[], route: Route, settings: Settings, options: Options): Promise<Outcome> {
  const { destination, target, folder } = route;
  const dump = (body: string): void => {
    const error = attempt(() => appendToDump(options.dumpFile, body));
    if (!error) return;
    const message = `the dump file cannot be written: ${errorMessage(error)}`;
    log(options.logFile, 'sender', { error: message });
    noteError(folder, message);
  };
  try {
    if (!route.dryRun)
      return await (destination.send ?? postOtlp)({ batches, destination, target, settings, folder, dump });
    dump(encodeJson(batches, destination));
    return { kind: 'delivered', detail: 'dry-run' };
  } catch (error) {
    if (attempt(() => encodeJson(batches, destination)) instanceof Error) return UNENCODABLE;
    return { kind: 'retry', detail: `error=${errorCode(error) ?? 'internal'}`, lasting: true };
  }
}

export async function request(batches: Batch[], route: Route, settings: Settings, options: Options): Promise<Outcome> {
  const outcome = await send(batches, route, settings, options);
  const spans = batches.reduce((sum, batch) => sum + batch.spans.length, 0);
  log(options.logFile, `request destination=${route.destination.name} spans=${spans} ${outcome.detail}`);
  return outcome;
}

/** `retryAt` is given while delivery is failing. */
export function recordOutcome(outcome: Outcome, batches: Batch[], route: Route, retryAt: number | undefined): void {
  const at = Date.now();
  const traces = batches.flatMap(({ app, spans }) => spans.map(({ traceId }) => ({ at, app, traceId })));
  const rejected = (outcome.kind === 'delivered' && outcome.rejectedSpans) || 0;
  const isAccepted = outcome.kind === 'delivered' && rejected < traces.length;
  if (isAccepted) noteSent(route, batches);
  updateHealth(route.folder, (health) => {
    const error = outcome.kind === 'delivered' ? outcome.problem : outcome.detail;
    if (error) health.lastError = { at, message: error };
    health.endpoint = publicAddress(route.target.endpoint);
    health.failure = retryAt === undefined ? undefined : { at, message: outcome.detail, retryAt };
    if (!isAccepted) return;
    const newestLast = new Map([...health.delivered.reverse(), ...traces].map((trace) => [trace.traceId, trace]));
    health.delivered = [...newestLast.values()].sort((a, b) => b.at - a.at).slice(0, TRACES_REMEMBERED);
  });
  if (rejected)
    noteLoss(route.folder, rejected, `the backend rejected ${rejected} spans of a request that it accepted`);
}
