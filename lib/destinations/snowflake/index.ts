// Two Snowflake products: AI Observability's External Agents, through the CLI, and a Cortex AI Gateway, over OTLP.
import type { Destination, Target } from '../../delivery/contract.ts';
import { postOtlp } from '../../delivery/http.ts';
import { CLIENT_CERTIFICATE_ASKS, groupOf, missingFrom, urlUnder } from '../../settings/group.ts';
import type { Sources } from '../../settings/sources.ts';
import { savedPath } from '../program.ts';
import { trulensDialect } from '../trulens/dialect.ts';
import { NAME_ASKS, trulensNames } from '../trulens/index.ts';
import { sendToExternalAgent } from './external-agent.ts';
import type { SnowTarget } from './snow.ts';

const GATEWAY = ['SNOWFLAKE_GATEWAY_URL', 'SNOWFLAKE_PAT'];
const CONNECTION = 'TRULENS_SNOWFLAKE_CONNECTION';
/** By the CLI's flag. */
const PLACE = { connection: CONNECTION, database: 'TRULENS_SNOWFLAKE_DATABASE', schema: 'TRULENS_SNOWFLAKE_SCHEMA' };
const MANAGE_RUNS = 'TRULENS_MANAGE_RUNS';
const PROFILES = 'SNOWFLAKE_HOME';
const PASSPHRASE = 'PRIVATE_KEY_PASSPHRASE';

function externalAgent(group: Sources): SnowTarget {
  const place = Object.entries(PLACE).map(([flag, setting]) => ({ flag, value: group.text(setting) ?? '' }));
  const env = { PATH: savedPath(group), [PROFILES]: group.path(PROFILES), [PASSPHRASE]: group.text(PASSPHRASE) };
  return {
    endpoint: urlUnder(`snow://${place.map(({ value }) => encodeURIComponent(value)).join('/')}`, ''),
    account: env[PROFILES] ?? '',
    secrets: [env[PASSPHRASE] ?? ''],
    program: 'snow',
    snow: {
      flags: place.flatMap(({ flag, value }) => (value ? `--${flag}=${value}` : [])),
      env,
      managesRuns: group.switch(MANAGE_RUNS, true, true),
    },
  };
}

function gateway(group: Sources): Target | string {
  const [url, token] = GATEWAY.map((name) => group.text(name));
  if (!url || !token) return `${missingFrom(group, GATEWAY)}${url || token ? '' : `, and neither is ${CONNECTION}`}`;
  return {
    endpoint: urlUnder(url, '/telemetry/v1/traces'),
    // The URL names the account, so a token renewed in its file keeps the queue. Two environments may be two users.
    account: group.all[0]?.file ?? token,
    headers: { Authorization: `Bearer ${token}` },
    secrets: [token],
    protocol: 'http/protobuf',
  };
}

const snowflake: Destination = {
  name: 'snowflake',
  dialect: trulensDialect,
  scope: 'turn',
  asks: [
    ...GATEWAY.map((setting) => ({ setting, secret: setting.endsWith('_PAT'), unless: CONNECTION })),
    ...[...Object.values(PLACE), MANAGE_RUNS, PROFILES].map((setting) => ({ setting, optional: true })),
    { setting: PASSPHRASE, secret: true, optional: true },
    ...NAME_ASKS,
    ...CLIENT_CERTIFICATE_ASKS,
  ],
  target(settings) {
    const group = groupOf(settings, [...GATEWAY, CONNECTION]);
    const target = group.text(CONNECTION) ? externalAgent(group) : gateway(group);
    return typeof target === 'string' ? target : { ...target, resource: trulensNames(group) };
  },
  send: (shipment) => ('snow' in shipment.target ? sendToExternalAgent(shipment) : postOtlp(shipment)),
};

export default snowflake;
