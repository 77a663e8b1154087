import path from 'node:path';
import { commonScenarios } from './common-scenarios.mjs';

export const MCP_FILE = {
  mcpServers: { demo: { command: 'node', args: [path.join(import.meta.dirname, 'mcp-server.mjs')] } },
};

/** The common scenarios of these names, for an agent that has a short suite. */
export function someScenarios(tools, ...names) {
  const all = commonScenarios({ subagent: () => ({}), ...tools });
  return Object.fromEntries(names.map((name) => [name, all[name]]));
}
