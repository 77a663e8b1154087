import type { Destination, Target } from '../../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, missingFrom, savedForElsewhere, urlUnder } from '../../settings/group.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Sources } from '../../settings/sources.ts';
import { futureAgiDialect } from './dialect.ts';

const KEYS = ['FI_API_KEY', 'FI_SECRET_KEY'];
const ADDRESSES = ['FI_BASE_URL', 'FI_OTLP_ENDPOINT'];
const TURN_ADVICE =
  'Each session is one trace. With FI_HOOK_TRACE_SCOPE=turn, Future AGI also lists tokens and cost, and charts each span once.';

export function hasKeys(sources: Sources): boolean {
  return KEYS.every((name) => sources.text(name));
}

/** Where each key and address is read. Future AGI's SDK reads the same names, so the environment's may be an application's. */
export function futureAgiSettings({ sources, policy }: Settings): Record<string, Sources> {
  // No application names our destination, so keys beside that are meant for us.
  const chosen = sources.only(({ file }) => !file).text('FI_HOOK_DESTINATION');
  const isChosenHere = chosen?.toLowerCase().includes('futureagi');
  const keys = hasKeys(sources.saved()) && !isChosenHere ? sources.saved() : sources;
  // A saved key goes only to the address saved with it, or else to the policy's or the default.
  const savedIn = KEYS.map((name) => keys.sourceOf(name)).find((source) => source?.file);
  const addresses = savedIn ? sources.only((source) => source === savedIn || source === policy) : sources;
  return { FI_API_KEY: keys, FI_SECRET_KEY: keys, FI_BASE_URL: addresses, FI_OTLP_ENDPOINT: addresses };
}

/** Says so if the environment has keys that none of these targets uses. */
export function unusedKeys({ sources, envFile }: Settings, targets: Target[]): string | undefined {
  const environment = sources.only(({ file }) => !file);
  if (!hasKeys(environment) || targets.some(({ account }) => account === environment.text('FI_API_KEY')))
    return undefined;
  return `${KEYS.join(' and ')} in the environment are not used, since they may be an application's. To use them, set FI_HOOK_DESTINATION=futureagi beside them, or save them in ${envFile} with install --to futureagi.`;
}

const futureagi: Destination = {
  name: 'futureagi',
  dialect: futureAgiDialect,
  scope: 'session',
  tokensOnTurn: true,
  advice: ({ options }) => (options.scope === 'turn' ? undefined : TURN_ADVICE),
  asks: [
    { setting: 'FI_API_KEY', secret: true },
    { setting: 'FI_SECRET_KEY', secret: true },
    { setting: 'FI_BASE_URL', optional: true },
    { setting: 'FI_OTLP_ENDPOINT', optional: true },
    ...CLIENT_CERTIFICATE_ASKS,
  ],
  alsoReads: ['FI_HOOK_DESTINATION'],
  target(settings) {
    const places = futureAgiSettings(settings);
    const read = (name: string): string | undefined => places[name]?.text(name);
    const [key = '', secret = ''] = KEYS.map(read);
    if (!settings.dryRun && !(key && secret)) return missingFrom(settings.sources, KEYS);
    const endpoint =
      read('FI_OTLP_ENDPOINT') ?? urlUnder(read('FI_BASE_URL') ?? 'https://api.futureagi.com', '/tracer/v1/traces');
    const misplaced = savedForElsewhere(places.FI_SECRET_KEY?.sourceOf('FI_SECRET_KEY'), ADDRESSES, endpoint);
    if (misplaced) return misplaced;
    return {
      endpoint,
      account: key,
      headers: { 'X-Api-Key': key, 'X-Secret-Key': secret },
      secrets: [key, secret],
    };
  },
};

export default futureagi;
