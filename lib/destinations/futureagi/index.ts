import type { Destination } from '../../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, missingFrom, urlUnder } from '../../settings/group.ts';
import { futureAgiDialect } from './dialect.ts';

const futureagi: Destination = {
  name: 'futureagi',
  dialect: futureAgiDialect,
  scope: 'session',
  asks: [
    { setting: 'FI_API_KEY', secret: true },
    { setting: 'FI_SECRET_KEY', secret: true },
    { setting: 'FI_BASE_URL', optional: true },
    { setting: 'FI_OTLP_ENDPOINT', optional: true },
    ...CLIENT_CERTIFICATE_ASKS,
  ],
  target({ sources, dryRun }) {
    const key = sources.text('FI_API_KEY') ?? '';
    const secret = sources.text('FI_SECRET_KEY') ?? '';
    if (!dryRun && !(key && secret)) return missingFrom(sources, ['FI_API_KEY', 'FI_SECRET_KEY']);
    const base = sources.text('FI_BASE_URL') ?? 'https://api.futureagi.com';
    return {
      endpoint: sources.text('FI_OTLP_ENDPOINT') ?? urlUnder(base, '/tracer/v1/traces'),
      account: key,
      headers: { 'X-Api-Key': key, 'X-Secret-Key': secret },
      secrets: [key, secret],
    };
  },
};

export default futureagi;
