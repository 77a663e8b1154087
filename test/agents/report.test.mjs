// A real agent's failed MCP call, from its hooks to the report's page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CHROMIUM, FIREFOX, needs, startBrowser } from '../support/browser.mjs';
import { reportOf } from '../support/report-page.mjs';
import { installedHome, traceScenario } from './tracing.mjs';

test("Claude Code's failed MCP call is found on the page", needs(CHROMIUM && FIREFOX), async (t) => {
  const settings = () => ({ FI_HOOK_DESTINATION: 'local', FI_HOOK_CAPTURE_CONTENT: '1' });
  const installed = await installedHome(t, 'claude-code', { settings });
  await traceScenario(installed, 'mcp');
  const file = await reportOf(installed.machine);

  for (const program of [CHROMIUM, FIREFOX]) {
    await t.test(program, async (t) => {
      const { open, click, texts } = await startBrowser(t, { program });
      await open(file, '#by.tool=mcp');
      await click('td a[href*="mcp=demo"][href*=failed]');
      const [call, ...others] = await texts('tbody td:first-child');
      assert.match(call, /explode.*it exploded/);
      assert.deepEqual(others, []);
      await click('td a');
      assert.match((await texts('.target + div'))[0], /it exploded/);
      assert.deepEqual(await texts('.prompt, .reply'), ['Call the demo server.', 'One worked, one failed.']);
    });
  }
});
