// The OTLP endpoint of a Cortex AI Gateway.
import type { Destination } from '../../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, groupOf, missingFrom, urlUnder } from '../../settings/group.ts';
import { trulensDialect } from '../trulens/dialect.ts';
import { NAME_ASKS, trulensNames } from '../trulens/index.ts';

const NAMES = ['SNOWFLAKE_GATEWAY_URL', 'SNOWFLAKE_PAT'];

const snowflake: Destination = {
  name: 'snowflake',
  dialect: trulensDialect,
  scope: 'turn',
  asks: [
    ...NAMES.map((setting) => ({ setting, secret: setting.endsWith('_PAT') })),
    ...NAME_ASKS,
    ...CLIENT_CERTIFICATE_ASKS,
  ],
  target(settings) {
    const group = groupOf(settings, NAMES);
    const [gateway, token] = NAMES.map((name) => group.text(name));
    if (!gateway || !token) return missingFrom(group, NAMES);
    return {
      endpoint: urlUnder(gateway, '/telemetry/v1/traces'),
      // The URL names the account, so a token renewed in its file keeps the queue. Two environments may be two users.
      account: group.all[0]?.file ?? token,
      headers: { Authorization: `Bearer ${token}` },
      secrets: [token],
      protocol: 'http/protobuf',
      resource: trulensNames(group),
    };
  },
};

export default snowflake;
