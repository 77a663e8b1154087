// The proxies and certificates that the settings choose for every destination.
import type { Environment } from '../../adapters/contract.ts';
import { fileThatSets, groupOf } from '../settings/group.ts';
import type { Settings } from '../settings/settings.ts';
import type { Network } from './contract.ts';

const CONNECTION_VARIABLES = [
  ...['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'NO_PROXY', 'no_proxy'],
  ...['NODE_EXTRA_CA_CERTS', 'NODE_USE_SYSTEM_CA', 'SSL_CERT_FILE', 'SSL_CERT_DIR'],
  ...['FI_HOOK_CLIENT_CERTIFICATE', 'FI_HOOK_CLIENT_KEY'],
];
const TRUST_OPTIONS = ['--use-system-ca', '--use-openssl-ca'];

/** The part of an environment that decides how a request travels and whom it trusts. */
export function connectionVariables(env: Environment): Environment {
  const variables = CONNECTION_VARIABLES.filter((name) => env[name]).map((name) => [name, env[name]]);
  const options = TRUST_OPTIONS.filter((option) => env.NODE_OPTIONS?.includes(option));
  return { ...Object.fromEntries(variables), NODE_OPTIONS: options.join(' ') || undefined };
}

export function networkOf(settings: Settings): Network {
  const { sources, env } = settings;
  const proxySetting = (name: string): string | undefined => {
    const values = fileThatSets(settings, [name, 'HTTPS_PROXY', 'HTTP_PROXY'])?.values ?? env;
    return values[name.toLowerCase()]?.trim() || values[name]?.trim();
  };
  const trust = groupOf(settings, ['NODE_EXTRA_CA_CERTS']);
  return {
    httpsProxy: proxySetting('HTTPS_PROXY'),
    httpProxy: proxySetting('HTTP_PROXY'),
    noProxy: proxySetting('NO_PROXY'),
    // Node itself reads the one in the environment.
    extraCa: trust.all[0]?.file && trust.path('NODE_EXTRA_CA_CERTS'),
    builtInRoots: settings.policy?.fixesBackend,
    clientCertificate: sources.path('FI_HOOK_CLIENT_CERTIFICATE'),
    clientKey: sources.path('FI_HOOK_CLIENT_KEY'),
  };
}
