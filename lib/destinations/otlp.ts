// Any OTLP backend, through OpenTelemetry's standard variables.
import type { Destination, Target } from '../delivery/contract.ts';
import { CLIENT_CERTIFICATE_ASKS, groupOf, missingFrom, urlUnder } from '../settings/group.ts';
import type { Settings } from '../settings/settings.ts';
import { splitList, type Source, type Sources } from '../settings/sources.ts';
import { genAiDialect } from './gen-ai.ts';

const GENERAL = 'OTEL_EXPORTER_OTLP_';
const TRACES = 'OTEL_EXPORTER_OTLP_TRACES_';
const OPTIONAL = ['PROTOCOL', 'COMPRESSION', 'TIMEOUT', 'INSECURE', 'CERTIFICATE', 'CLIENT_CERTIFICATE', 'CLIENT_KEY'];
/** Such a header says where spans go, and its value is an ordinary word in captured content. */
const ADDRESS_HEADER = /project|dataset|experiment|parent|source|orgid/;
const CREDENTIAL_HEADER = /auth|token|key|secret|password|cookie|licen[sc]e|dsn|honeycomb-team/;
const COMMAND = 'FI_HOOK_HEADERS_COMMAND';
const ENDPOINTS = [`${GENERAL}ENDPOINT`, `${TRACES}ENDPOINT`];
const CREDENTIALS = [`${GENERAL}HEADERS`, `${TRACES}HEADERS`, COMMAND];
const PAIRS = 'key=value,key=value with percent-encoded values';

type Pair = [key: string, value: string];

/** Undefined if any part is malformed. */
function pairsIn(text: string | undefined): Pair[] | undefined {
  try {
    return splitList(text).map((pair) => {
      const equals = pair.indexOf('=');
      if (equals < 1) throw new Error('no key');
      return [decodeURIComponent(pair.slice(0, equals).trim()), decodeURIComponent(pair.slice(equals + 1).trim())];
    });
  } catch {
    return undefined;
  }
}

function nameIn(group: Sources, option: string): string {
  return (group.text(TRACES + option) ? TRACES : GENERAL) + option;
}

function usersFile({ sources, envFile }: Settings): Sources {
  return sources.only(({ file }) => file === envFile);
}

/** A policy can fix the endpoint and leave these to each user. Those saved with another endpoint stay with that. */
function credentialsFor(group: Sources, settings: Settings): Sources {
  if (group.all[0] !== settings.policy || CREDENTIALS.some((name) => group.text(name))) return group;
  const isElsewhere = ({ ignored }: Source): boolean =>
    ENDPOINTS.some((name) => ignored?.[name] && ignored[name] !== group.text(name));
  return usersFile(settings).only((source) => !isElsewhere(source));
}

/** What a header says about whose spans these are: a tenant, a project, or the user name in Basic credentials. */
function accountNamedBy([key, value]: Pair): string[] {
  const [, basic] = /^basic +(.*)/i.exec(value) ?? [];
  if (basic) return [Buffer.from(basic, 'base64').toString().replace(/:.*/s, '')];
  return CREDENTIAL_HEADER.test(key) && !ADDRESS_HEADER.test(key) ? [] : [key, value];
}

function oneOf<T extends string>(group: Sources, name: string, choices: T[]): T | undefined {
  const value = group.text(name)?.toLowerCase();
  const choice = choices.find((known) => known === value);
  if (value && !choice) group.reject(name, choices.join(' or '));
  return choice;
}

function resourceOf(group: Sources): Target['resource'] {
  const pairs = pairsIn(group.text('OTEL_RESOURCE_ATTRIBUTES'));
  if (!pairs) group.reject('OTEL_RESOURCE_ATTRIBUTES', PAIRS);
  const service = group.text('OTEL_SERVICE_NAME');
  return { ...Object.fromEntries(pairs ?? []), ...(service && { 'service.name': service }) };
}

const otlp: Destination = {
  name: 'otlp',
  dialect: genAiDialect,
  scope: 'turn',
  asks: [
    { setting: `${GENERAL}ENDPOINT` },
    { setting: `${TRACES}ENDPOINT`, optional: true },
    ...[GENERAL, TRACES].flatMap((prefix) => [
      { setting: `${prefix}HEADERS`, secret: true, optional: true },
      ...OPTIONAL.map((option) => ({ setting: prefix + option, optional: true })),
    ]),
    { setting: COMMAND, optional: true },
    { setting: 'OTEL_SERVICE_NAME', optional: true },
    { setting: 'OTEL_RESOURCE_ATTRIBUTES', optional: true },
    ...CLIENT_CERTIFICATE_ASKS,
  ],
  target(settings) {
    const group = groupOf(settings, [...ENDPOINTS, ...CREDENTIALS]);
    const nameOf = (option: string): string => nameIn(group, option);
    const isTrue = (name: string): boolean => group.text(name)?.toLowerCase() === 'true';
    if (isTrue('OTEL_SDK_DISABLED')) return 'OTEL_SDK_DISABLED is true';
    // The standard default, localhost, may be a collector that belongs to the user's own application.
    let endpoint = group.text(nameOf('ENDPOINT'));
    if (!endpoint) return missingFrom(group, [`${GENERAL}ENDPOINT`]);
    const keys = credentialsFor(group, settings);
    const headersName = nameIn(keys, 'HEADERS');
    const pairs = pairsIn(keys.text(headersName))?.map(([key, value]): Pair => [key.toLowerCase(), value]);
    if (!pairs) return `${headersName} must be ${PAIRS}`;

    const protocol = oneOf(group, nameOf('PROTOCOL'), ['http/json', 'http/protobuf', 'grpc']);
    if (protocol === 'grpc') {
      if (!endpoint.includes('://')) endpoint = `${isTrue(nameOf('INSECURE')) ? 'http' : 'https'}://${endpoint}`;
    } else if (!group.text(`${TRACES}ENDPOINT`)) {
      endpoint = endpoint.replace(/^[^?#]*/, (base) => urlUnder(base, '/v1/traces'));
    }
    const clientCertificate = group.path(nameOf('CLIENT_CERTIFICATE'));
    // In an environment any header may name the account. In a file, a token that is replaced is a renewed one.
    const everyHeader = JSON.stringify([pairs.sort(), group.text(nameOf('CLIENT_CERTIFICATE'))]);
    const file = group.all[0]?.file;
    const belowPolicy = keys.all[0] === settings.policy ? usersFile(settings) : undefined;
    return {
      endpoint,
      account: file ? JSON.stringify([file, pairs.flatMap(accountNamedBy)]) : everyHeader,
      formerAccount: everyHeader,
      headers: Object.fromEntries(pairs),
      headersCommand: keys.saved().text(COMMAND),
      overruled: CREDENTIALS.filter((name) => belowPolicy?.text(name)),
      secrets: pairs.flatMap(([key, value]) => (ADDRESS_HEADER.test(key) ? [] : (value.match(/\S{8,}/g) ?? []))),
      protocol,
      protocolSetting: nameOf('PROTOCOL'),
      gzip: oneOf(group, nameOf('COMPRESSION'), ['gzip', 'none']) === 'gzip',
      timeoutMs: group.number(nameOf('TIMEOUT'), 0, 600_000) || undefined,
      network: {
        onlyCa: group.path(nameOf('CERTIFICATE')),
        ...(clientCertificate && { clientCertificate, clientKey: group.path(nameOf('CLIENT_KEY')) }),
      },
      resource: resourceOf(group),
    };
  },
};

export default otlp;
