// Everything that `status` knows, as data.
import { version } from '../../../package.json';
import { narrowToWorkspace } from '../../settings/workspace.ts';
import { routesOf } from '../../state/routes.ts';
import type { RouteSummary } from '../../state/summary.ts';
import { agentsOf } from '../install/agents.ts';
import { loadHookSettings } from '../install/plugin.ts';
import { checkAgent, type AgentStatus } from './agents.ts';
import { checkDelivery, type RouteStatus } from './delivery.ts';
import type { Findings } from './findings.ts';
import { checkSettings } from './settings.ts';
import { checkSources, type ShownSetting } from './sources.ts';

export interface Status extends Findings {
  ok: boolean;
  version: string;
  node: string;
  /** The policy's file, if one is in force. */
  policy?: string;
  settings: ShownSetting[];
  agents: AgentStatus[];
  routes: RouteStatus[];
}

function lastHookOf(app: string, routes: RouteSummary[]): number | undefined {
  return Math.max(0, ...routes.map(({ lastHook }) => lastHook[app] ?? 0)) || undefined;
}

function whySilent({ app, installs, lastHook }: AgentStatus, otherRoutes: RouteSummary[]): string | undefined {
  if (installs.length === 0) return `${app} has no hooks. Run install ${app}.`;
  if (lastHook) return undefined;
  return lastHookOf(app, otherRoutes)
    ? `${app}'s hooks have fired only under other settings. Restart it, send a prompt and check again.`
    : `${app}'s hooks are installed but have never fired. Restart it, send a prompt and check again.`;
}

/** Only its hooks are given a plugin's options, so its queue is known by having been the last to send. */
function checkPluginRoute(app: string, otherRoutes: RouteSummary[], found: Findings): void {
  const sentAt = ({ delivered, lastError }: RouteSummary): number =>
    Math.max(delivered[0]?.at ?? 0, lastError?.at ?? 0);
  const [last] = otherRoutes.filter(({ endpoint }) => endpoint).sort((a, b) => sentAt(b) - sentAt(a));
  if (!last) return;
  const { endpoint, failure } = last;
  const where = `${app}'s plugin last sent to ${endpoint}, by options or settings that status cannot see`;
  if (failure) found.problems.push(`${where}. That fails (${failure.message}). Correct the options.`);
  else found.notes.push(`${where}.`);
}

const withCure = (cause: string): string =>
  cause.endsWith('turns it off') ? `${cause}. Change that to send there.` : `${cause}. Run install --to DESTINATION.`;

export async function readStatus(names: string[]): Promise<Status> {
  const settings = narrowToWorkspace(loadHookSettings(), [process.cwd()]);
  const candidates = agentsOf(settings, names);
  const unusable: string[] = [];
  const inUse = routesOf(settings, unusable);
  const found: Findings = { problems: [], notes: [] };
  checkSettings(settings, inUse, found);
  const shown = checkSources(settings, found);
  found.problems.push(...settings.problems, ...unusable.map(withCure));
  const [routes, otherRoutes] = await checkDelivery(inUse, settings, found);

  const agents: AgentStatus[] = [];
  for (const candidate of candidates) {
    const lastAnywhere = lastHookOf(candidate.app.name, [...routes, ...otherRoutes]);
    const agent = await checkAgent(candidate, lastAnywhere ?? 0, found);
    const isRelevant = names.length > 0 || agent.found || agent.installs.length > 0;
    const lastHere = lastHookOf(agent.app, routes);
    const hasOptions = lastAnywhere !== lastHere && agent.installs.some(({ plugin }) => plugin);
    if (hasOptions) checkPluginRoute(agent.app, otherRoutes, found);
    if (isRelevant) agents.push({ ...agent, lastHook: hasOptions ? lastAnywhere : lastHere });
  }
  const silences = agents.flatMap((agent) => whySilent(agent, otherRoutes) ?? []);
  // An app with no hooks to install calls the script by itself.
  const callers = routes.flatMap(({ lastHook }) => Object.keys(lastHook));
  const hasCaller = callers.some((name) => !candidates.some(({ app }) => app.name === name));
  // Few people use every agent that they have, so one that is traced is enough unless others were named.
  const isEnough = names.length === 0 && (hasCaller || silences.length < agents.length);
  (isEnough ? found.notes : found.problems).push(...silences);
  if (agents.length === 0 && !isEnough) found.problems.push('No agent was found on this machine. Run install APP.');

  const [problems, notes] = [[...new Set(found.problems)], [...new Set(found.notes)]];
  const about = { version, node: process.version, policy: settings.policy?.file };
  return { ok: problems.length === 0, ...about, problems, notes, settings: shown, agents, routes };
}
