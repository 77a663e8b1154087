// Kilo, which is OpenCode under other names.
import * as opencode from './opencode.mjs';
import { someScenarios } from './common-scenarios.mjs';

export { terminal, tools } from './opencode.mjs';

// What differs from OpenCode: the plugin's folders, and a subagent's cost.
export const scenarios = (project) =>
  someScenarios(opencode.tools(project), 'basic subagent interactive interrupt', {
    interruptKeys: ['Escape', 'Escape'],
  });

export function launch(how) {
  const { env, args } = opencode.launch({ ...how, extraArgs: ['--auto', ...how.extraArgs] }, 'KILO');
  const quicker = {
    KILO_DISABLE_CODEBASE_INDEXING: '1',
    KILO_DISABLE_DEFAULT_PLUGINS: '1',
    KILO_TELEMETRY_LEVEL: 'off',
  };
  return { env: { ...env, ...quicker, KILO_NO_DAEMON: '1' }, args };
}
