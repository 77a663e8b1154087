import type { Json } from '../../adapters/contract.ts';
import { amount, object, text, unwrap } from '../../adapters/values.ts';
import type { Destination } from '../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, groupOf, urlUnder } from '../settings/group.ts';
import { fs, path } from '../system/node.ts';
import { introspectionDialect } from './gen-ai.ts';

const TOKEN = 'INTROSPECTION_TOKEN';
const BASE_URL = 'INTROSPECTION_BASE_OTEL_URL';
/** Its CLI also counts a token as expired this long before it is. */
const MARGIN_SECONDS = 60;

/** Read only: renewing the token is the CLI's job. */
function readLogin(home: string): Json {
  try {
    return object(JSON.parse(fs.readFileSync(path.join(home, '.introspection', 'credentials.json'), 'utf8')));
  } catch {
    return {};
  }
}

/** The token decides the project, and is renewed often, so the queue belongs to the project where that is known. */
function accountOf(token: string, login: Json): string {
  const claims = object(unwrap(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()));
  const owner = [claims, login].find(({ project_id }) => text(project_id));
  return owner ? [owner.org_id, owner.project_id, owner.member_id].join() : token;
}

const introspection: Destination = {
  name: 'introspection',
  dialect: introspectionDialect,
  scope: 'turn',
  asks: [
    { setting: TOKEN, secret: true, optional: true },
    { setting: BASE_URL, optional: true },
    ...CLIENT_CERTIFICATE_ASKS,
  ],
  target(settings) {
    const group = groupOf(settings, [TOKEN, BASE_URL]);
    const login = group.text(TOKEN) ? {} : readLogin(settings.home);
    const token = group.text(TOKEN) ?? text(login.access_token);
    if (!token) return `run "introspection login", or set ${TOKEN}`;
    // A login to a regional or self-hosted deployment names that deployment.
    const base = group.text(BASE_URL) ?? text(login.dp_url) ?? 'https://otel.introspection.dev';
    const expired = (amount(login.expires_at) ?? Infinity) - MARGIN_SECONDS < Date.now() / 1000;
    return {
      endpoint: base.endsWith('/v1/traces') ? base : urlUnder(base, '/v1/traces'),
      account: accountOf(token, login),
      headers: { Authorization: `Bearer ${token}` },
      secrets: [token, text(login.refresh_token) ?? '', text(login.cp_session) ?? ''],
      protocol: 'http/protobuf',
      blocked: expired ? 'The login has expired. Run: introspection login' : undefined,
    };
  },
};

export default introspection;
