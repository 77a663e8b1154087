import { unusedKeys } from '../destinations/futureagi/index.ts';
import type { Settings } from '../settings/settings.ts';
import type { Route } from '../state/routes.ts';
import { summarise, summariseFolder } from '../state/summary.ts';
import { sleep } from '../system/node.ts';
import { SETTLE_MS } from '../trace/session.ts';
import { DEFAULT_TIMEOUT_SECONDS, deliver, queuesByOtherWays, usableRoutes } from './deliver.ts';
import { loadHookSettings } from './install/plugin.ts';
import { otherRoutes, whyStranded } from './status/delivery.ts';
import type { Command } from './ui/command.ts';
import { print, printJson, warn } from './ui/terminal.ts';
import { plural } from './view/format.ts';

function hasDelivered(routes: Route[], { options: { parent } }: Settings): boolean {
  const isWanted = ({ traceId }: { traceId: string }): boolean => !parent || traceId === parent.traceId;
  return routes.length > 0 && routes.every((route) => summarise(route).delivered.some(isWanted));
}

function whyLeftToOthers(route: Route): string[] {
  const waiting = queuesByOtherWays(route)
    .map(summariseFolder)
    .filter(({ queued }) => queued > 0);
  return waiting.map(
    ({ queued, failure }) =>
      `${route.destination.name}: ${plural(queued, 'span')} still queued${failure ? ` (${failure.message})` : ''} ` +
      "by sessions with another proxy, certificate or env file. Run flush with those, or use this shell's with flush --adopt.",
  );
}

export const flush: Command = {
  usage: '[--all]',
  summary: 'Deliver what is queued now, and exit 1 if anything remains',
  flags: {
    all: { help: 'First close open work as incomplete' },
    adopt: { help: 'Also send what was recorded for another endpoint, account or proxy' },
    'require-spans': { help: 'Also exit 1 if no span has been delivered, under FI_HOOK_TRACEPARENT if that is set' },
    timeout: { value: 'SECONDS', help: `How long to keep trying (default ${DEFAULT_TIMEOUT_SECONDS})` },
    json: { help: 'Print the result as JSON' },
  },
  async run(words, flags) {
    if (words.length > 0) throw new Error('flush takes only options. See flush --help.');
    const settings = loadHookSettings();
    const remaining: string[] = [];
    const routes = usableRoutes(settings, (problem) => void remaining.push(problem));
    // A hook that was handed off may not have stored its event yet.
    await sleep(SETTLE_MS);
    remaining.push(...(await deliver(routes, settings, flags, true)));
    remaining.push(...routes.flatMap(whyLeftToOthers), ...otherRoutes(routes, settings).flatMap(whyStranded));
    if (flags['require-spans'] && !hasDelivered(routes, settings)) {
      remaining.push(
        'no span was delivered: the hooks did not fire, no destination is set, or it rejected them. Run status.',
      );
    }
    const targets = routes.map(({ target }) => target);
    const unused = flags['require-spans'] && unusedKeys(settings, targets);
    if (unused && routes.every(({ destination }) => destination.staysLocal)) remaining.push(unused);
    else if (unused) warn(unused);
    if (flags.json) printJson({ ok: remaining.length === 0, remaining });
    else if (remaining.length > 0) remaining.forEach(warn);
    else print(routes.length > 0 ? 'Nothing is left to deliver.' : 'No destination is set, and nothing is queued.');
    return remaining.length > 0 ? 1 : 0;
  },
};
