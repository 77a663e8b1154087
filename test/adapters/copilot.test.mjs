import copilot from '../../adapters/copilot/index.ts';
import { testRecordings } from '../support/recorded.mjs';
import { testTimed } from '../support/timed.mjs';

testRecordings(copilot);
testTimed(copilot, {
  files: { user: '.copilot/hooks/hook-to-otlp.json', project: '.github/hooks/hook-to-otlp.json' },
  off: { disableAllHooks: true },
});
