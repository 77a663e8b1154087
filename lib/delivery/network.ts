// The proxies and certificates that the settings choose for every destination.
import { fileThatSets, groupOf } from '../settings/group.ts';
import type { Settings } from '../settings/settings.ts';
import type { Network } from './contract.ts';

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
