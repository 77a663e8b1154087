// The proxies and certificates that the settings choose for every destination.
import type { Environment } from '../../adapters/contract.ts';
import { fileThatSets, groupOf } from '../settings/group.ts';
import type { Settings } from '../settings/settings.ts';
import { variablesNamed } from '../system/node.ts';
import type { Network } from './contract.ts';

const CONNECTION_VARIABLES =
  /^((HTTPS?|NO)_PROXY|NODE_(EXTRA_CA_CERTS|USE_SYSTEM_CA)|SSL_CERT_(FILE|DIR)|FI_HOOK_(TIMEOUT|CLIENT_\w+))$/i;

/** The part of an environment that decides how a request travels and whom it trusts. */
export function connectionVariables(env: Environment): Environment {
  const trustOptions = env.NODE_OPTIONS?.match(/--use-(system|openssl)-ca/g)?.join(' ');
  return { ...variablesNamed(env, CONNECTION_VARIABLES), NODE_OPTIONS: trustOptions };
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
