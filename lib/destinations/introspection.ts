import type { Json } from '../../adapters/contract.ts';
import { amount, list, object, text, unwrap } from '../../adapters/values.ts';
import type { Destination } from '../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, groupOf, savedForElsewhere, urlUnder } from '../settings/group.ts';
import type { Settings } from '../settings/settings.ts';
import { parseSwitch, sourceName } from '../settings/sources.ts';
import { attempt, errorCode, fs, path } from '../system/node.ts';
import { introspectionDialect } from './gen-ai.ts';

const TOKEN = 'INTROSPECTION_TOKEN';
const BASE_URL = 'INTROSPECTION_BASE_OTEL_URL';
const SWITCH = 'INTROSPECTION_PLUGIN_TELEMETRY';
/** Its CLI also counts a token as expired this long before it is. */
const MARGIN_SECONDS = 60;

interface Level {
  /** `off`, `on` or `full` */
  level: unknown;
  where: string;
}

/** One of its CLI's files, which we never write. Undefined if there is none, and empty if it cannot be understood. */
function readOwnFile(file: string): Json | undefined {
  const text = attempt(() => new TextDecoder().decode(fs.readFileSync(file)));
  return errorCode(text) === 'ENOENT' ? undefined : object(unwrap(text));
}

/** How much the user has told Introspection's own tools to send. */
function consentLevels({ sources }: Settings, consent: Json | undefined, file: string): Level[] {
  const stored = consent && {
    level: consent.version === 1 && consent.enabled === true && consent.content,
    where: file,
  };
  const overrides = sources.all.flatMap((source) => {
    const value = source.values[SWITCH]?.trim().toLowerCase();
    return value ? { level: parseSwitch(value) ? 'on' : value, where: `${SWITCH} in ${sourceName(source)}` } : [];
  });
  return stored ? [...overrides, stored] : overrides;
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
  alsoReads: [SWITCH],
  target(settings) {
    const folder = path.join(settings.home, '.introspection');
    const consentFile = path.join(folder, 'telemetry.json');
    const consent = readOwnFile(consentFile);
    const levels = consentLevels(settings, consent, consentFile);
    // `metadata` is the older name of `on`.
    const refusal = levels.find(({ level }) => level !== 'full' && level !== 'on' && level !== 'metadata');
    if (refusal) return `${refusal.where} turns it off`;
    const group = groupOf(settings, [TOKEN, BASE_URL]);
    const login = (!group.text(TOKEN) && readOwnFile(path.join(folder, 'credentials.json'))) || {};
    const token = group.text(TOKEN) ?? text(login.access_token);
    if (!token) return `run "introspection login", or set ${TOKEN}`;
    // A login is a saved key, so the environment cannot move it. A regional or self-hosted one names its deployment.
    const base =
      (group.text(TOKEN) ? group : group.saved()).text(BASE_URL) ??
      text(login.dp_url) ??
      'https://otel.introspection.dev';
    const endpoint = base.endsWith('/v1/traces') ? base : urlUnder(base, '/v1/traces');
    const misplaced = savedForElsewhere(group.sourceOf(TOKEN), [BASE_URL], endpoint);
    if (misplaced) return misplaced;
    const expired = (amount(login.expires_at) ?? Infinity) - MARGIN_SECONDS < Date.now() / 1000;
    // As in its own tools, an empty list covers every app.
    const apps = list(consent?.targets);
    return {
      endpoint,
      account: accountOf(token, login),
      headers: { Authorization: `Bearer ${token}` },
      secrets: [token, text(login.refresh_token) ?? '', text(login.cp_session) ?? ''],
      protocol: 'http/protobuf',
      contentOffBy: levels.find(({ level }) => level !== 'full')?.where,
      onlyApps: apps.length > 0 ? { names: apps, by: `targets in ${consentFile}` } : undefined,
      blocked: expired ? 'The login has expired. Run: introspection login' : undefined,
    };
  },
};

export default introspection;
