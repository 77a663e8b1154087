import type { Destination } from '../../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, groupOf, missingFrom, urlUnder } from '../../settings/group.ts';
import { parseSwitch, sourceName } from '../../settings/sources.ts';
import { langfuseDialect } from './dialect.ts';

const NAMES = ['LANGFUSE_BASE_URL', 'LANGFUSE_PUBLIC_KEY', 'LANGFUSE_SECRET_KEY'];
const SWITCH = 'LANGFUSE_TRACING_ENABLED';
const TRACES_PATH = 'otel/v1/traces';

const langfuse: Destination = {
  name: 'langfuse',
  dialect: langfuseDialect,
  scope: 'turn',
  asks: [...NAMES.map((setting) => ({ setting, secret: setting.endsWith('_KEY') })), ...CLIENT_CERTIFICATE_ASKS],
  target(settings) {
    const off = settings.sources.all.find(({ values }) => parseSwitch(values[SWITCH]?.trim() ?? '') === false);
    if (off) return `${SWITCH} in ${sourceName(off)} turns it off`;
    const group = groupOf(settings, NAMES);
    // No default URL: that would choose the region where the data is kept.
    const [base, key, secret] = NAMES.map((name) => group.text(name));
    if (!base || !key || !secret) return missingFrom(group, NAMES);
    const credentials = Buffer.from(`${key}:${secret}`).toString('base64');
    return {
      endpoint: urlUnder(base, `/api/public/${TRACES_PATH}`),
      account: key,
      // Without the version, spans can take ten minutes to show.
      headers: { Authorization: `Basic ${credentials}`, 'x-langfuse-ingestion-version': '4' },
      secrets: [key, secret, credentials],
    };
  },
  checkUrl: ({ endpoint }) => `${endpoint.slice(0, -TRACES_PATH.length)}projects`,
};

export default langfuse;
