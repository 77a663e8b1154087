// The live tests of Pi, Cline, Kilo and Grok Build: each scenario once, and one of them again with no hooks.
import { describe, test } from 'node:test';
import { assertMatches } from '../support/matchers.mjs';
import { assertPrivate } from '../support/recorded.mjs';
import { runScenario, scenariosOf } from './harness.mjs';
import { assertUndisturbed, installedHome, traceScenario } from './tracing.mjs';

/**
 * By scenario name, `cases` may give `install` (flags), `prepare(installed)`, `args` for the agent and
 * `check(traced, installed)`. `always` is a check for every scenario.
 */
export function testShortSuite(agent, cases, always) {
  describe(agent, { concurrency: 2 }, () => {
    for (const name of scenariosOf(agent)) {
      test(name, async (t) => {
        const { install, prepare, args, check } = cases[name] ?? {};
        const installed = await installedHome(t, agent, { install });
        const { home, machine, receiver } = installed;
        await prepare?.(installed);
        const traced = await traceScenario(installed, name, { args });
        assertMatches(agent, traced.spans, traced.truth);
        assertPrivate(
          machine.disk(machine.state) + receiver.requests.map(({ body }) => body).join(),
          traced.truth,
          home,
        );
        if (name === 'basic') assertUndisturbed(traced, await runScenario(agent, name, { args }));
        await always?.(traced, installed);
        await check?.(traced, installed);
      });
    }
  });
}
