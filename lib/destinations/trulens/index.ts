// Open-source TruLens has no OTLP receiver, so spans are written to its database.
import type { Attributes } from '../../../adapters/contract.ts';
import type { Destination, Target } from '../../delivery/contract.ts';
import { groupOf, missingFrom } from '../../settings/group.ts';
import type { Sources } from '../../settings/sources.ts';
import { path } from '../../system/node.ts';
import { savedPath } from '../program.ts';
import { writeToDatabase } from './database.ts';
import { trulensDialect } from './dialect.ts';

const URL_SETTING = 'TRULENS_DATABASE_URL';
const NAME_SETTINGS = {
  'ai.observability.app_name': 'TRULENS_APP_NAME',
  'ai.observability.app_version': 'TRULENS_APP_VERSION',
  'ai.observability.run.name': 'TRULENS_RUN_NAME',
};

export const NAME_ASKS = Object.values(NAME_SETTINGS).map((setting) => ({ setting, optional: true }));

export function trulensNames(group: Sources): Attributes {
  return Object.fromEntries(Object.entries(NAME_SETTINGS).map(([key, setting]) => [key, group.text(setting)]));
}

export interface PostgresTarget extends Target {
  password?: string;
  /** The secrets other than the password, by libpq's names. */
  secretParameters?: Record<string, string>;
  programPath?: string;
}

/** People leave @, / and ? unescaped in a user name or password. An @ after `host:port/db?name=` is in the query. */
const ADDRESS = /^(?:(?![^@]*(?:\]|:\d+)(?:\/[^@]*)?\?[\w%]+=)([^:/?]*)(?::([^@]*(?:@[^@/?]*)*))?@)?([^?]*)\??(.*)/s;
/** In libpq: password, sslpassword, oauth_client_secret and the two SCRAM keys. `sslkey` is a path. */
const SECRET_PARAMETER = /password|secret|token|_key$/i;

/** Secrets are taken out of the URL, which goes on a command line and names the queue. */
function postgres(address: string, group: Sources): Omit<PostgresTarget, 'account'> {
  const { unescape } = process.getBuiltinModule('node:querystring');
  const [, user, inUrl = '', place, query = ''] = ADDRESS.exec(address) ?? [];
  const hidden: Record<string, string> = {};
  const secrets = [inUrl];
  const isPublic = (parameter: string): boolean => {
    const [name = '', value = ''] = parameter.split(/=(.*)/s);
    if (!SECRET_PARAMETER.test(unescape(name))) return true;
    hidden[unescape(name)] = unescape(value);
    secrets.push(value, unescape(value));
    return false;
  };
  const others = query.split('&').filter(isPublic).join('&');
  const { password: inQuery, ...secretParameters } = hidden;
  const password = unescape(inUrl) || inQuery || group.text('PGPASSWORD');
  return {
    endpoint: `postgresql://${user ? `${user.replaceAll('@', '%40')}@` : ''}${place}${others && `?${others}`}`,
    program: 'psql',
    password,
    secretParameters,
    programPath: savedPath(group),
    secrets: [...secrets, password ?? ''],
  };
}

const trulens: Destination = {
  name: 'trulens',
  dialect: trulensDialect,
  scope: 'turn',
  asks: [{ setting: URL_SETTING, secret: true }, ...NAME_ASKS],
  alsoReads: ['PGPASSWORD'],
  target(settings) {
    const group = groupOf(settings, [URL_SETTING]);
    const url = group.text(URL_SETTING);
    if (!url) return missingFrom(group, [URL_SETTING]);
    const common = { account: '', resource: trulensNames(group) };
    // SQLAlchemy's form, which may name a driver.
    const [, kind, address = ''] = /^(sqlite|postgres)(?:ql)?(?:\+\w+)?:\/\/(.*)/s.exec(url) ?? [];
    if (kind === 'postgres') return { ...common, ...postgres(address, group) };
    const file = address.replace(/^\/|\?.*/g, '').replace(/^~(?=[\\/])/, () => settings.home);
    // A relative path would name another file in each workspace.
    if (kind && path.isAbsolute(file)) return { ...common, endpoint: file };
    return `${URL_SETTING} must be sqlite:////absolute/path (four slashes) or postgresql://user:password@host/database`;
  },
  send: writeToDatabase,
};

export default trulens;
