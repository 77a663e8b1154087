// Asks a destination whether it would take our spans, without giving it any.
import type { Check, Outcome } from '../delivery/contract.ts';
import { withDeadline, exchange } from '../delivery/exchange.ts';
import { postOtlp } from '../delivery/http.ts';
import type { Settings } from '../settings/settings.ts';
import { publicAddress } from '../state/health.ts';
import type { Route } from '../state/routes.ts';
import { errorMessage } from '../system/node.ts';

/** The first that matches an outcome's detail explains it. */
const EXPLANATIONS: [RegExp, string, string][] = [
  [/^http=40[13]|^grpc=(7|16)$/, 'refused the keys', 'Check them.'],
  [/^http=3/, 'answers with a redirect, which is never followed', 'Give the final address.'],
  [/^http=429|^grpc=8$/, 'is over its quota or rate limit', "Check the account's usage, or try again later."],
  [/^http=5|^grpc=14$/, 'is failing', 'Try again later.'],
  [/^http=400/, 'refused a request with no spans', 'Some backends always do; otherwise check the address.'],
  [/no-grpc-reply/, 'does not answer in gRPC', 'Check the port and the protocol.'],
  [/^error=proxy-/, 'is unreachable through the proxy', 'Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.'],
  [/WRONG_VERSION|PACKET_LENGTH/, 'does not answer in TLS', 'Check the port, and whether it is http://.'],
  [/ALERT|OSSL|PEM/, 'refused the TLS handshake', 'Check the client certificate and its key.'],
  [/CERT|SIGNATURE/, 'has a certificate that is not trusted', 'For a private CA, set NODE_EXTRA_CA_CERTS.'],
  [/^error=/, 'is unreachable', 'Check the address.'],
];

function ask({ destination, target, folder }: Route, settings: Settings): Promise<Outcome> {
  if (destination.checkUrl)
    return withDeadline({ ...target, endpoint: destination.checkUrl(target) }, settings, exchange);
  return (destination.send ?? postOtlp)({ batches: [], destination, target, settings, folder, dump: () => undefined });
}

/** `inconclusive` if the backend may object only to the lack of spans. */
export async function checkRoute(route: Route, settings: Settings): Promise<Check & { inconclusive?: boolean }> {
  const where = publicAddress(route.target.endpoint);
  try {
    const { kind, detail, problem, remedy } = await ask(route, settings);
    if (kind === 'delivered') return {};
    if (problem) return { problem: `${where}: ${problem}`, remedy };
    const [, cause = 'did not accept a test request', fix = 'Check the address.'] =
      EXPLANATIONS.find(([pattern]) => pattern.test(detail)) ?? [];
    return { problem: `${where} ${cause} (${detail}). ${fix}`, inconclusive: kind === 'refused' };
  } catch (error) {
    return { problem: `${where} cannot be used: ${errorMessage(error)}` };
  }
}
