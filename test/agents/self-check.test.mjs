// Tests the rig, not the product. Unless two runs with no hooks are equal, a comparison with hooks means nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { apps } from './apps/index.mjs';
import { writeFile } from './files.mjs';
import { normalRequests, prepareHome, removeHome, runScenario, scenariosOf } from './harness.mjs';
import { selectedAgents } from './selection.mjs';

for (const agent of selectedAgents) {
  for (const name of scenariosOf(agent)) {
    test(`${agent} plays ${name} the same way twice`, async () => {
      const first = await runScenario(agent, name);
      const second = await runScenario(agent, name);
      assert.deepEqual(second.exitCodes, first.exitCodes);
      assert.deepEqual(normalRequests(second), normalRequests(first));
    });
  }
}

if (selectedAgents.includes('codex')) {
  test('a word that a hook prints makes the runs differ', async (t) => {
    const home = prepareHome('codex');
    t.after(() => removeHome(home));
    const files = apps.codex.recording.hooks((event) => (event === 'UserPromptSubmit' ? 'echo word' : 'true'));
    for (const [file, content] of Object.entries(files)) writeFile(`${home}/${file}`, content);
    const hooked = await runScenario('codex', 'basic', { home, args: ['--dangerously-bypass-hook-trust'] });
    assert.notDeepEqual(normalRequests(hooked), normalRequests(await runScenario('codex', 'basic')));
  });
}
